//! A JobSet has the job's name, and is someone else's or is being deleted.

use k8s_openapi::jiff::Timestamp;

use super::Finding;
use crate::attempt::Attempt;
use crate::cause::Cause;

pub(crate) fn detect(attempt: &Attempt, now: Timestamp) -> Vec<Finding> {
    let (Some(existing), None) = (attempt.observed.jobset, attempt.jobset) else { return Vec::new() };
    let ownership = attempt.observed.job.ownership_of(&existing.metadata);
    vec![Finding::untimed(Cause::name_taken("JobSet", existing.name(), ownership), attempt, now)]
}
