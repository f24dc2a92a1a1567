//! Reads when a job's running pods last logged, within limits that all jobs share.

use std::collections::HashSet;
use std::num::NonZeroU32;
use std::time::Duration;

use futures::future;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use k8s_openapi::jiff::Timestamp;
use tokio::sync::Semaphore;
use trainyard_lifecycle::{Evidence, LogTailRequest, Observed, log_tails_to_read};

use super::Pass;
use crate::client::logs::read_tail;

const PODS_PER_SECOND: NonZeroU32 = NonZeroU32::new(16).unwrap();
/// Nodes that do not answer must not tie up every reconcile.
const JOBS_AT_ONCE: usize = 4;
/// Before a job whose turn it was not asks again.
const PAUSE: Duration = Duration::from_secs(1);

pub(super) struct LogBudget {
    rate: DefaultDirectRateLimiter,
    readers: Semaphore,
}

impl Default for LogBudget {
    fn default() -> Self {
        Self { rate: RateLimiter::direct(Quota::per_second(PODS_PER_SECOND)), readers: Semaphore::new(JOBS_AT_ONCE) }
    }
}

impl Pass<'_> {
    /// One batch. What is still due then gets another look.
    pub(super) async fn check_logs(&mut self, observed: &Observed<'_>, evidence: &mut Evidence) {
        let (now, budget) = (Timestamp::now(), self.log_budget);
        let mut checks = log_tails_to_read(observed, evidence, now);
        if checks.is_empty() {
            return;
        }
        let turn = budget.readers.try_acquire();
        checks.retain(|_| turn.is_ok() && budget.rate.check().is_ok());
        let pods = self.cluster.within(self.namespace);
        let read = async |check: LogTailRequest| {
            let tail = read_tail(&pods, &check).await;
            let tail = tail.inspect_err(|error| tracing::info!(pod = check.pod, cause = %error, "cannot read a log"));
            (check, tail.ok())
        };
        let present: HashSet<_> = evidence.pods.iter().map(|pod| &pod.name).collect();
        evidence.log_activity.retain(|pod, _| present.contains(pod));
        for (check, tail) in future::join_all(checks.into_iter().map(read)).await {
            check.record(tail.as_ref(), now, &mut evidence.log_activity);
        }
        if !log_tails_to_read(observed, evidence, Timestamp::now()).is_empty() {
            self.pace.look_again_in(PAUSE);
        }
    }
}
