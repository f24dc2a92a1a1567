//! A sidecar keeps failing. That is worth a word, though the training goes on without it.

use k8s_openapi::jiff::Timestamp;

use super::Finding;
use crate::attempt::Attempt;
use crate::cause::Cause;

pub(crate) fn detect(attempt: &Attempt, now: Timestamp) -> Vec<Finding> {
    let repeated = attempt.failing.iter().find(|failing| failing.crash.is_of_sidecar() && failing.failures > 1);
    let Some(failing) = repeated else { return Vec::new() };
    vec![Finding::untimed(Cause::of_failure(&failing.crash.to_failure()), attempt, now)]
}
