//! Someone else's Service keeps the ranks from getting DNS names.

use k8s_openapi::jiff::{SignedDuration, Timestamp};

use super::Finding;
use crate::attempt::Attempt;
use crate::time::later;

/// A change to someone else's Service may not cause a reconcile of this job, so it is looked at this often.
const POLL_INTERVAL: SignedDuration = SignedDuration::from_secs(30);

pub(crate) fn detect(attempt: &Attempt, now: Timestamp) -> Vec<Finding> {
    let (Some(jobset), Some(service)) = (attempt.jobset, attempt.service()) else { return Vec::new() };
    let Some(cause) = service.conflict_with(jobset) else { return Vec::new() };
    vec![Finding { recheck_at: Some(later(now, POLL_INTERVAL)), ..Finding::untimed(cause, attempt, now) }]
}
