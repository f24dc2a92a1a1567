//! The job is being restarted, because of a failure in the attempt before.

use k8s_openapi::jiff::Timestamp;
use trainyard_api::trainjob::State;

use super::Finding;
use crate::attempt::Attempt;
use crate::cause::Cause;
use crate::time::{SETTLE_TIME, later};

pub(crate) fn detect(attempt: &Attempt, now: Timestamp) -> Vec<Finding> {
    let Some(failure) = &attempt.last_failure else { return Vec::new() };
    let is_in_place = attempt.launch().is_some_and(|it| it.start_time.as_ref() > Some(&failure.time));
    let is_of_attempt_before = attempt.number.saturating_sub(failure.attempt) == i32::from(!is_in_place);
    if attempt.state != State::Restarting || !is_of_attempt_before {
        return Vec::new();
    }
    // Once another cause has been shown during this restart, the failure does not come back.
    let delayed_until = attempt.waits_for_peer_until();
    let is_new = attempt.is_failure_new()
        || attempt.status.jobset_restarts() != Some(attempt.number)
        || delayed_until.is_some_and(|time| now <= later(time, SETTLE_TIME));
    if !is_new && !attempt.shows_crash() {
        return Vec::new();
    }
    let report_at = delayed_until.unwrap_or(now);
    vec![Finding { report_at, ..Finding::untimed(Cause::of_failure(failure), attempt, now) }]
}
