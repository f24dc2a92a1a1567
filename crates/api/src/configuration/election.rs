//! How the replicas choose their leader.

use std::time::Duration;

use k8s_openapi::jiff::SignedDuration;
use serde::Deserialize;

const LEASE: &str = "trainer.kubeflow.org";
const LONGEST_LEASE: Duration = Duration::from_hours(1);

/// How the replicas choose their leader.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct LeaderElection {
    leader_elect: Option<bool>,
    resource_name: String,
    resource_namespace: String,
    resource_lock: String,
    lease_duration: String,
    renew_deadline: String,
    retry_period: String,
}

/// The times of an election. Each is shorter than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LeaseTimes {
    /// How long the others wait for a leader that does not renew.
    pub lease: Duration,
    /// How long a leader that cannot renew goes on writing.
    pub renew_deadline: Duration,
    /// The time between two tries to get or renew the lease.
    pub retry: Duration,
}

impl Default for LeaseTimes {
    fn default() -> Self {
        Self { lease: Duration::from_secs(15), renew_deadline: Duration::from_secs(10), retry: Duration::from_secs(2) }
    }
}

impl LeaderElection {
    /// Unlike in Kubeflow Trainer, the election is on by default, because the shipped Deployment has two replicas.
    pub fn is_enabled(&self) -> bool {
        self.leader_elect.unwrap_or(true)
    }

    /// The Lease's name.
    pub fn lease(&self) -> &str {
        if self.resource_name.is_empty() { LEASE } else { &self.resource_name }
    }

    /// The Lease's namespace, if not the operator's.
    pub fn namespace(&self) -> Option<&str> {
        Some(self.resource_namespace.as_str()).filter(|name| !name.is_empty())
    }

    /// The times in the file, or the defaults if those would not be safe.
    pub fn times(&self) -> LeaseTimes {
        self.written_times().unwrap_or_default()
    }

    fn written_times(&self) -> Option<LeaseTimes> {
        let read = |text: &str, default| {
            let written = if text.is_empty() { SignedDuration::ZERO } else { text.parse().ok()? };
            if written.is_zero() { Some(default) } else { Duration::try_from(written).ok() }
        };
        let default = LeaseTimes::default();
        let lease = read(&self.lease_duration, default.lease)?;
        let renew_deadline = read(&self.renew_deadline, default.renew_deadline)?;
        let retry = read(&self.retry_period, default.retry)?;
        let is_safe = LONGEST_LEASE >= lease && lease > renew_deadline && renew_deadline > retry;
        is_safe.then_some(LeaseTimes { lease, renew_deadline, retry })
    }

    pub(super) fn warnings(&self) -> Vec<&'static str> {
        let mut warnings = Vec::new();
        if !self.is_enabled() {
            return warnings;
        }
        if self.written_times().is_none() {
            warnings.push(
                "the timing of leaderElection has no effect: write durations with 1h >= leaseDuration > renewDeadline \
                 > retryPeriod",
            );
        }
        if !["", "leases"].contains(&self.resource_lock.as_str()) {
            warnings.push("leaderElection.resourceLock has no effect: the lock is always a Lease");
        }
        warnings
    }
}
