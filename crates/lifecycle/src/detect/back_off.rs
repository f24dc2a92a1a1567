//! The job waits before its next attempt, because the last one ended in a failure that may pass.

use k8s_openapi::jiff::Timestamp;

use super::Finding;
use crate::attempt::Attempt;
use crate::cause::Cause;

pub(crate) fn detect(attempt: &Attempt, now: Timestamp) -> Vec<Finding> {
    let (Some(failure), Some(until)) = (&attempt.last_failure, &attempt.status.back_off_until) else {
        return Vec::new();
    };
    if until.0 <= now {
        return Vec::new();
    }
    let cause = Cause::of_failure(failure).and(&format!("that may pass, so the job waits until {}", until.0));
    vec![Finding { recheck_at: Some(until.0), ..Finding::untimed(cause, attempt, now) }]
}
