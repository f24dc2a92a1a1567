//! JobSet cannot create a Job, a Service or a claim.

use k8s_openapi::jiff::Timestamp;

use super::Finding;
use crate::attempt::Attempt;
use crate::observed::MissingJob;

pub(crate) fn detect(attempt: &Attempt, now: Timestamp) -> Vec<Finding> {
    let Some(event) = attempt.job_refusal() else { return Vec::new() };
    vec![Finding::untimed(MissingJob::refused(&event.message), attempt, now)]
}
