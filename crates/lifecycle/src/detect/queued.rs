//! Kueue keeps the job suspended, as it does until it admits it.

use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Reason;

use super::Finding;
use crate::attempt::Attempt;
use crate::cause::Cause;

pub(crate) fn detect(attempt: &Attempt, now: Timestamp) -> Vec<Finding> {
    let job = attempt.observed.job;
    match &job.queue {
        Some(queue) if job.suspend => {
            let cause = Cause::plain(Reason::Queued, format!("the job waits for its queue {queue:?} to admit it"));
            vec![Finding::untimed(cause, attempt, now)]
        }
        _ => Vec::new(),
    }
}
