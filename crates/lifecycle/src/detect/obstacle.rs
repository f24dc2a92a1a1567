//! The caller could not render the job, or the API server has refused one of its requests.

use k8s_openapi::jiff::Timestamp;

use super::Finding;
use crate::attempt::Attempt;

pub(crate) fn detect(attempt: &Attempt, now: Timestamp) -> Vec<Finding> {
    let Some(cause) = attempt.observed.obstacle else { return Vec::new() };
    vec![Finding::untimed(cause.clone(), attempt, now)]
}
