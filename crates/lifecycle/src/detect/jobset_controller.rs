//! The JobSet controller has not done what it should have by now.

use k8s_openapi::jiff::Timestamp;
use trainyard_api::jobset::Dependency;
use trainyard_api::reason::Reason;

use super::Finding;
use super::finding::startup::{self, StartupFault};
use crate::attempt::{Attempt, DEFAULT_STARTUP_TIMEOUT};
use crate::observed::{ChildJob, JobSetFacts, ReplicatedJobFacts};
use crate::time::{CONTROLLER_DELAY, later};

pub(crate) fn detect(attempt: &Attempt, now: Timestamp) -> Vec<Finding> {
    let Some(jobset) = attempt.jobset.filter(|jobset| jobset.is_run_by_jobset) else { return Vec::new() };
    let Some(start) = free_to_start(attempt, jobset, now) else { return Vec::new() };
    let children = attempt.observed.children;
    let fault = |task: &str, due: Timestamp| {
        // A controller that works on other JobSets has only not got to this one yet, as in a sweep.
        let last_worked = attempt.jobset_last_worked().unwrap_or(due);
        let since = last_worked.clamp(due, later(due, DEFAULT_STARTUP_TIMEOUT));
        StartupFault::of_job(Reason::JobSetNotResponding, format!("the JobSet controller has not {task}"))
            .after(since, CONTROLLER_DELAY)
    };

    let mut faults = Vec::new();
    // With `InOrder`, the condition stays until the last job has started, so the Jobs must be idle as well.
    if jobset.reports_suspended && children.iter().all(|child| child.idle || child.finished) {
        faults.push(fault("resumed the job", start));
    }
    if let Some(job) = overdue_job(jobset, children) {
        let last_change = children.iter().filter_map(|child| child.finished_at).fold(start, Timestamp::max);
        faults.push(fault(&format!("made the Jobs of {:?}", job.name), last_change));
    }
    for job in &jobset.replicated_jobs {
        if let Some(ended) = uncounted_end(attempt, job) {
            faults.push(fault(&format!("noticed the end of a Job of {:?}", job.name), start.max(ended)));
        }
    }
    startup::findings(faults, attempt, now)
}

/// Since when JobSet has been free to make the Jobs. A restart for a stall must first have removed the old ones.
fn free_to_start(attempt: &Attempt, jobset: &JobSetFacts, now: Timestamp) -> Option<Timestamp> {
    let created = jobset.metadata.creation_timestamp.as_ref().map(|time| time.0);
    let recovery = attempt.status.recovery.as_ref();
    let old_jobs_gone = recovery.map(|recovery| recovery.completion_time.as_ref().map_or(now, |time| time.0));
    created.max(attempt.resumed).max(old_jobs_gone)
}

/// A job that lacks its Jobs, among those for which the JobSet and its Jobs show since when they are due.
fn overdue_job<'a>(jobset: &'a JobSetFacts, children: &[ChildJob]) -> Option<&'a ReplicatedJobFacts> {
    // No object says when the Jobs of the last attempt were gone.
    if jobset.restarts() > 0 {
        return None;
    }
    // Only a job's pods say when it became ready, which the later jobs wait for with `InOrder` or such a dependency.
    let candidates = jobset.replicated_jobs.iter().take(if jobset.starts_in_order { 1 } else { usize::MAX });
    candidates
        .filter(|job| job.depends_on.iter().all(|dependency| dependency.status != Dependency::READY))
        .find(|job| jobset.lacks_jobs_of(job, children))
}

/// When the last Job of `job` ended, if JobSet's counters do not show all that have.
fn uncounted_end(attempt: &Attempt, job: &ReplicatedJobFacts) -> Option<Timestamp> {
    let own = attempt.jobs().filter(|child| child.replicated_job == job.name && child.attempt == attempt.number);
    let ends: Vec<_> = own.filter_map(|child| child.finished_at).collect();
    let counted = job.counts.as_ref().map_or(0, |counts| counts.succeeded.saturating_add(counts.failed));
    if usize::try_from(counted).ok()? >= ends.len() {
        return None;
    }
    ends.into_iter().max()
}
