//! Decides the next change to a job's JobSet or to its Jobs.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::jobset::WITHHELD_TTL_ANNOTATION;
use trainyard_api::pod::Placements;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::{ConditionType, TrainJobStatus};

use super::placement;
use crate::observed::{ChildJob, JobSetFacts, Observed};
use crate::recovery;
use crate::time::CONTROLLER_DELAY;

/// A change that the JobSet needs. None touches a JobSet that the job does not own.
#[derive(Clone, Debug, PartialEq)]
pub enum JobSetChange {
    /// Snapshot the runtime, render the JobSet and create it.
    Create,
    /// Patch the JobSet.
    Update {
        /// Its new `suspend`.
        suspend: bool,
        /// The new placement of each job that has one.
        placements: Placements,
    },
    /// Delete these Jobs in the foreground, so that JobSet makes them again from its current template.
    DeleteJobs(Vec<ChildJob>),
    /// Suspend the JobSet. If that fails, as it does while JobSet's webhook is down, delete these Jobs.
    SuspendOrDeleteJobs(Vec<ChildJob>),
    /// Give the JobSet its `ttlSecondsAfterFinished`.
    ReleaseTtl(i32),
    /// Delete a JobSet that was stopped, and has outlived its `ttlSecondsAfterFinished`.
    Delete,
}

/// Returns the change that is due. `status` is the one that is about to be stored.
pub(crate) fn next_change(observed: &Observed, status: &TrainJobStatus, now: Timestamp) -> Option<JobSetChange> {
    if status.is_finished() {
        // The JobSet is the only other record of the result, so it stays until the result is stored.
        return clean_up(observed, status, now).filter(|_| observed.was_finished());
    }
    if observed.jobset.is_none() {
        return Some(JobSetChange::Create);
    }
    let jobset = observed.live_jobset()?;
    let replaced = recovery::jobs_to_delete(observed, jobset);
    if !replaced.is_empty() && (jobset.is_suspended() || !observed.job.suspend) {
        return Some(JobSetChange::DeleteJobs(replaced));
    }
    if jobset.is_suspended() {
        return prepare_to_resume(observed, jobset);
    }
    observed.job.suspend.then(suspension)
}

fn suspension() -> JobSetChange {
    JobSetChange::Update { suspend: true, placements: Placements::new() }
}

fn prepare_to_resume(observed: &Observed, jobset: &JobSetFacts) -> Option<JobSetChange> {
    let placements = placement::changes(observed.job, jobset, observed.placements?);
    let stale = placement::stale_children(jobset, &placements, observed.children);
    let unseen = placement::may_have_unseen_stale_child(jobset, &placements, observed.children);
    let suspend = observed.job.suspend || !stale.is_empty() || unseen;
    if !suspend || !placements.is_empty() {
        return Some(JobSetChange::Update { suspend, placements });
    }
    let deletable: Vec<_> = stale.into_iter().filter(|child| child.idle && !child.deleting).cloned().collect();
    (!deletable.is_empty()).then_some(JobSetChange::DeleteJobs(deletable))
}

fn clean_up(observed: &Observed, status: &TrainJobStatus, now: Timestamp) -> Option<JobSetChange> {
    let jobset = observed.live_jobset()?;
    if jobset.result().is_some() {
        let withheld = withheld_ttl(jobset).filter(|_| jobset.ttl_seconds_after_finished.is_none());
        return withheld.map(JobSetChange::ReleaseTtl);
    }
    let stop = Stop::of(observed, status)?;
    if stop.delete_jobset_at.is_some_and(|time| time <= now) {
        Some(JobSetChange::Delete)
    } else if stop.delete_jobs_at.is_some_and(|time| time <= now) {
        let jobs = unstopped(observed).cloned().collect();
        Some(if jobset.is_suspended() {
            JobSetChange::DeleteJobs(jobs)
        } else {
            JobSetChange::SuspendOrDeleteJobs(jobs)
        })
    } else {
        (!jobset.is_suspended()).then(suspension)
    }
}

/// Returns when the passing of time alone makes a clean-up due.
pub(crate) fn next_clean_up(observed: &Observed, status: &TrainJobStatus, now: Timestamp) -> Option<Timestamp> {
    let Stop { delete_jobs_at, delete_jobset_at } = Stop::of(observed, status)?;
    delete_jobs_at.into_iter().chain(delete_jobset_at).filter(|time| *time > now).min()
}

/// The end of a job that has failed while its JobSet has not. That is suspended, because a deletion would take its
/// claims along, and the checkpoints in them.
struct Stop {
    /// JobSet suspends no Job while it is down or fails to create another, so the Jobs that still run are deleted.
    delete_jobs_at: Option<Timestamp>,
    /// JobSet applies a time to live only to a JobSet that has finished.
    delete_jobset_at: Option<Timestamp>,
}

impl Stop {
    fn of(observed: &Observed, status: &TrainJobStatus) -> Option<Self> {
        let jobset = observed.live_jobset().filter(|jobset| jobset.result().is_none())?;
        let failed = status.condition(ConditionType::Failed).filter(|failed| {
            failed.reason == Reason::DeadlineExceeded.to_string() || recovery::has_failed_for_stall(status)
        })?;
        let after = |delay| failed.last_transition_time.0.checked_add(delay).ok();
        let ttl = jobset.ttl_seconds_after_finished.or_else(|| withheld_ttl(jobset));
        Some(Self {
            delete_jobs_at: unstopped(observed).next().and_then(|_| after(CONTROLLER_DELAY)),
            delete_jobset_at: ttl.and_then(|seconds| after(SignedDuration::from_secs(seconds.into()))),
        })
    }
}

fn unstopped<'a>(observed: &Observed<'a>) -> impl Iterator<Item = &'a ChildJob> {
    observed.children.iter().filter(|child| !child.idle && !child.finished && !child.deleting)
}

fn withheld_ttl(jobset: &JobSetFacts) -> Option<i32> {
    jobset.metadata.annotations.as_ref()?.get(WITHHELD_TTL_ANNOTATION)?.parse().ok()
}
