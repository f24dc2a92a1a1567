//! The reports that wait for their job's next status write. Only the latest of each job is kept.

use std::time::Duration;

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use trainyard_api::trainjob::TrainerStatus;

use crate::expiring::Expiring;

/// Only the report of a job that was deleted waits this long.
const KEPT_FOR: Duration = Duration::from_hours(1);

pub type Arrival = (TrainerStatus, Timestamp);

pub struct Inbox {
    /// By the job's UID.
    waiting: Mutex<Expiring<Arrival>>,
    open_since: Mutex<Timestamp>,
}

impl Inbox {
    pub fn new() -> Self {
        Self { waiting: Mutex::default(), open_since: Timestamp::now().into() }
    }

    /// Returns whether the job needs a look. With a report waiting already, it has one coming.
    pub(super) fn put(&self, job_uid: String, report: TrainerStatus) -> bool {
        let mut waiting = self.waiting.lock();
        let is_first = waiting.get(&job_uid).is_none();
        waiting.insert(job_uid, (report, Timestamp::now()), KEPT_FOR);
        is_first
    }

    pub fn peek(&self, job_uid: &str) -> Option<Arrival> {
        self.waiting.lock().get(job_uid).cloned()
    }

    /// Drops a report that is stored now. Returns whether a later one has taken its place.
    pub fn settle(&self, job_uid: &str, stored: &Arrival) -> bool {
        let mut waiting = self.waiting.lock();
        let is_outdated = waiting.get(job_uid).is_some_and(|latest| latest != stored);
        if !is_outdated {
            waiting.remove(job_uid);
        }
        is_outdated
    }

    /// Since when no report can have been lost by the operator's fault.
    pub fn open_since(&self) -> Timestamp {
        *self.open_since.lock()
    }

    /// Reports may be lost, now and for this long.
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
        let put = |percentage| {
            inbox.put("j".into(), TrainerStatus { progress_percentage: Some(percentage), ..<_>::default() })
        };
        assert!(put(1));
        let first = inbox.peek("j").unwrap();
        assert!(!put(2) && !put(3) && inbox.settle("j", &first));
        let latest = inbox.peek("j").unwrap();
        assert_eq!(latest.0.progress_percentage, Some(3));
        assert!(!inbox.settle("j", &latest) && inbox.peek("j").is_none() && put(4));
    }
}
