//! The reports that wait for their job's next status write. Only the latest of each job is kept.

use std::time::Duration;

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use moka::ops::compute::{CompResult, Op};
use moka::sync::Cache;
use parking_lot::Mutex;
use trainyard_api::trainjob::TrainerStatus;

use super::probe_inbox::ProbeInbox;
use super::supervisor::SupervisorInbox;

/// A report waits this long only if its job was deleted.
const KEPT_FOR: Duration = Duration::from_hours(1);
/// A lost report is remembered for longer than any progress timeout that someone would wait out.
const LOSS_KEPT_FOR: Duration = Duration::from_hours(30 * 24);

/// A report and when it arrived. A report that was refused has no content, but still shows that its job is alive.
pub type PendingReport = (Option<TrainerStatus>, Timestamp);

/// The maps are keyed by the job's UID.
pub struct Inbox {
    pub probes: ProbeInbox,
    pub supervisors: SupervisorInbox,
    pending: Cache<String, PendingReport>,
    /// When a report of the job was last lost by the operator's fault.
    last_loss: Cache<String, Timestamp>,
    /// Any job's reports may have been lost until this time.
    open_since: Mutex<Timestamp>,
}

impl Inbox {
    pub fn new() -> Self {
        Self {
            probes: ProbeInbox::new(),
            supervisors: SupervisorInbox::new(),
            pending: Cache::builder().time_to_live(KEPT_FOR).build(),
            last_loss: Cache::builder().time_to_live(LOSS_KEPT_FOR).build(),
            open_since: Timestamp::now().into(),
        }
    }

    /// Returns whether the job must be enqueued. If a report was pending already, a reconcile is on its way.
    pub(super) fn put(&self, job_uid: String, report: Option<TrainerStatus>) -> bool {
        let result = self.pending.entry(job_uid).and_compute_with(|earlier| {
            let content = report.or_else(|| earlier?.into_value().0);
            Op::Put((content, Timestamp::now()))
        });
        matches!(result, CompResult::Inserted(_))
    }

    pub fn clear(&self) {
        self.pending.invalidate_all();
        self.probes.clear();
        self.supervisors.clear();
    }

    pub fn peek(&self, job_uid: &str) -> Option<PendingReport> {
        self.pending.get(job_uid)
    }

    /// Drops a report that is now in the status. Returns whether a later one has taken its place.
    pub fn acknowledge(&self, job_uid: &str, stored: &PendingReport) -> bool {
        let result = self.pending.entry_by_ref(job_uid).and_compute_with(|latest| match latest {
            Some(latest) if latest.value() == stored => Op::Remove,
            _ => Op::Nop,
        });
        matches!(result, CompResult::Unchanged(_))
    }

    /// Returns the time since which no report of this job can have been lost by the operator's fault.
    pub fn open_since(&self, job_uid: &str) -> Timestamp {
        let for_all_jobs = *self.open_since.lock();
        self.last_loss.get(job_uid).map_or(for_all_jobs, |loss| loss.max(for_all_jobs))
    }

    /// Records that a request about this job could not be authenticated, so that its silence proves nothing.
    pub(super) fn record_loss(&self, job_uid: String) {
        self.last_loss.insert(job_uid, Timestamp::now());
    }

    /// Records that any job's reports may be lost from now on, for this long.
    pub fn expect_losses(&self, duration: SignedDuration) {
        let mut since = self.open_since.lock();
        *since = (Timestamp::now() + duration).max(*since);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_that_arrives_during_a_write_is_not_lost() {
        let inbox = Inbox::new();
        let report = |percentage| Some(TrainerStatus { progress_percentage: Some(percentage), ..<_>::default() });
        let put = |report| inbox.put("j".into(), report);
        assert!(put(report(1)));
        let first = inbox.peek("j").unwrap();
        assert!(!put(report(2)) && !put(report(3)) && !put(None) && inbox.acknowledge("j", &first));
        let latest = inbox.peek("j").unwrap();
        assert_eq!(latest.0, report(3));
        assert!(!inbox.acknowledge("j", &latest) && inbox.peek("j").is_none() && put(report(4)));
    }

    #[test]
    fn a_report_that_may_be_lost_excuses_only_its_own_job() {
        let inbox = Inbox { open_since: Timestamp::UNIX_EPOCH.into(), ..Inbox::new() };
        inbox.record_loss("j".into());
        assert_eq!(["j", "other"].map(|job| inbox.open_since(job) > Timestamp::UNIX_EPOCH), [true, false]);
    }
}
