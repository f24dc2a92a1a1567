//! A pod of this attempt has failed, and the job has not recovered.

use k8s_openapi::jiff::Timestamp;

use super::Finding;
use crate::attempt::Attempt;
use crate::cause::Cause;

pub(crate) fn detect(attempt: &Attempt, now: Timestamp) -> Vec<Finding> {
    let Some(failure) = &attempt.last_failure else { return Vec::new() };
    let is_failing = attempt.failing.iter().any(|failing| !failing.crash.is_of_sidecar());
    if failure.attempt < attempt.number || !is_failing {
        return Vec::new();
    }
    let report_at = attempt.waits_for_peer_until().unwrap_or(now);
    vec![Finding { report_at, ..Finding::untimed(Cause::of_failure(failure), attempt, now) }]
}
