//! What the JobSet controller should have done by now.

use crate::observed::ReplicatedJobFacts;
use k8s_openapi::jiff::Timestamp;
use trainyard_api::jobset::Dependency;
use trainyard_api::reason::Reason;

use super::{Look, Snag};
use crate::time::{CONTROLLER_DELAY, STARTUP};

pub(super) fn snags<'a>(look: &Look<'a>) -> Vec<Snag<'a>> {
    let Look { jobset, children, .. } = *look;
    let created = jobset.metadata.creation_timestamp.as_ref().map(|it| it.0);
    let Some(free) = created.max(look.resumed).max(look.emptied).filter(|_| jobset.is_run_by_jobset) else {
        return Vec::new();
    };
    let snag = |undone: String, since: Timestamp| {
        // A controller that works on other JobSets has only not got to this one, as in a sweep.
        let worked = look.evidence.jobset_last_worked.min(since.checked_add(STARTUP).ok());
        let since = worked.map_or(since, |worked| worked.max(since));
        Snag::new(Reason::JobSetNotResponding, None, format!("the JobSet controller has not {undone}"))
            .after(since, CONTROLLER_DELAY)
    };
    let mut snags = Vec::new();
    // With `InOrder`, the condition stays until the last job has started.
    if jobset.reports_suspended && children.iter().all(|child| child.idle || child.finished) {
        snags.push(snag("resumed the job".into(), free));
    }
    let last_change = children.iter().filter_map(|child| child.finished_at).fold(free, Timestamp::max);
    // No object says when the Jobs of the last attempt were gone. With `InOrder`, a job waits for the one before it.
    // Only its pods say when a job became ready, and `workers` asks those.
    let is_timed = |job: &ReplicatedJobFacts| {
        jobset.restarts() == 0 && job.depends_on.iter().all(|it| it.status != Dependency::READY)
    };
    let is_due = |job: &&ReplicatedJobFacts| is_timed(job) && jobset.lacks_jobs_of(job, children);
    let in_order = jobset.starts_in_order;
    if let Some(job) = jobset.replicated_jobs.iter().take(if in_order { 1 } else { usize::MAX }).find(is_due) {
        snags.push(snag(format!("made the Jobs of {:?}", job.name), last_change));
    }
    for job in &jobset.replicated_jobs {
        let own = children.iter().filter(|child| child.replicated_job == job.name && !child.deleting);
        let ends: Vec<_> =
            own.filter(|child| child.attempt == jobset.restarts()).filter_map(|it| it.finished_at).collect();
        let counted = job.counts.as_ref().map_or(0, |counts| counts.succeeded.saturating_add(counts.failed));
        if let Some(latest) = ends.iter().max().filter(|_| usize::try_from(counted).is_ok_and(|it| it < ends.len())) {
            snags.push(snag(format!("noticed the end of a Job of {:?}", job.name), free.max(*latest)));
        }
    }
    snags
}
