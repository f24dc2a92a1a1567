//! The latest report of each pod's probe, and how often reports make their job be reconciled.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use k8s_openapi::jiff::Timestamp;
use moka::ops::compute::{CompResult, Op};
use moka::sync::Cache;
use tokio::time::Instant;
use trainyard_api::probe::Report;
use trainyard_lifecycle::ProbeReport;
use trainyard_lifecycle::observed::PodFacts;

/// A probe reports every 2 s at most.
const LEAST_INTERVAL: Duration = Duration::from_secs(1);
/// A reconcile reads all of a job's reports, so one for each report would cost the square of the job's size.
const RECONCILE_INTERVAL: Duration = Duration::from_secs(15);
const URGENT_RECONCILE_INTERVAL: Duration = Duration::from_secs(1);
/// While a job is reconciled, that keeps the last report of a pod which has fallen silent.
const KEPT_UNREAD: Duration = Duration::from_mins(2);

pub struct ProbeInbox {
    /// The reports by their pod's UID.
    latest: Cache<String, Arc<ProbeReport>>,
    /// When each pod last sent a report, good or bad.
    requests: Cache<String, Instant>,
    /// When each job was last enqueued for a report.
    reconciles: Cache<String, Instant>,
}

impl ProbeInbox {
    pub(super) fn new() -> Self {
        Self {
            latest: Cache::builder().time_to_idle(KEPT_UNREAD).build(),
            requests: Cache::builder().time_to_live(LEAST_INTERVAL).build(),
            reconciles: Cache::builder().time_to_live(RECONCILE_INTERVAL).build(),
        }
    }

    /// False if the pod has sent a report a moment ago.
    pub(super) fn admits(&self, pod_uid: &str) -> bool {
        take_turn(&self.requests, pod_uid, LEAST_INTERVAL)
    }

    /// Returns whether the job must be enqueued. If not, a later report will have it enqueued.
    pub(super) fn put(&self, job_uid: &str, pod_uid: String, report: Report) -> bool {
        let previous = self.latest.get(&pod_uid);
        let report = ProbeReport::new(report, Timestamp::now(), previous.as_deref());
        let is_urgent = report.shows_standstill() || previous.is_some_and(|it| it.shows_standstill());
        self.latest.insert(pod_uid, Arc::new(report));
        take_turn(&self.reconciles, job_uid, if is_urgent { URGENT_RECONCILE_INTERVAL } else { RECONCILE_INTERVAL })
    }

    pub fn of(&self, pods: &[Arc<PodFacts>]) -> HashMap<String, Arc<ProbeReport>> {
        pods.iter().filter_map(|pod| Some((pod.uid.clone(), self.latest.get(&pod.uid)?))).collect()
    }

    pub(super) fn clear(&self) {
        self.latest.invalidate_all();
    }
}

/// Returns true, and notes the time, unless the key has had a turn within the interval.
pub(super) fn take_turn(turns: &Cache<String, Instant>, key: &str, interval: Duration) -> bool {
    let result = turns.entry_by_ref(key).and_compute_with(|last| match last {
        Some(last) if last.value().elapsed() < interval => Op::Nop,
        _ => Op::Put(Instant::now()),
    });
    !matches!(result, CompResult::Unchanged(_))
}
