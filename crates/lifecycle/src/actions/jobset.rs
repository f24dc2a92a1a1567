//! Decides the next change to a job's JobSet or to its Jobs.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::jobset::WITHHELD_TTL_ANNOTATION;
use trainyard_api::pod::Placements;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::{ConditionType, TrainJobStatus};

use super::placement;
use crate::observed::{ChildJob, JobSetFacts, Observed};
use crate::recovery;
use crate::time::{CONTROLLER_DELAY, SETTLE_TIME, next_after};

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
    /// Count this many restarts against the JobSet's `maxRestarts`: to correct its count, or to use up all.
    CountRestarts(i32),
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
    let should_be_suspended = observed.job.suspend || end_of_back_off(observed, now).is_some();
    if jobset.is_suspended() {
        return prepare_to_resume(observed, jobset, should_be_suspended);
    }
    recount(observed, jobset).map(JobSetChange::CountRestarts).or(should_be_suspended.then(suspension))
}

/// JobSet knows nothing of a restart in place, and counts one for a node's fault if it gets there first.
fn recount(observed: &Observed, jobset: &JobSetFacts) -> Option<i32> {
    let stored = observed.job.status.as_ref()?;
    let charged = stored.charged_restarts?;
    let is_current = stored.jobset_restarts() == Some(jobset.restarts());
    let was_for_node = stored.restarts.is_some_and(|number| stored.node_to_blame(number - 1).is_some());
    let is_due = charged > jobset.counted_restarts || (charged < jobset.counted_restarts && is_current && was_for_node);
    is_due.then_some(charged)
}

/// The end of the stored wait before a restart, while that lasts.
fn end_of_back_off(observed: &Observed, now: Timestamp) -> Option<Timestamp> {
    let status = observed.job.status.as_ref().filter(|status| !status.is_finished())?;
    Some(status.back_off_until.as_ref()?.0).filter(|until| *until > now)
}

fn suspension() -> JobSetChange {
    JobSetChange::Update { suspend: true, placements: Placements::new() }
}

fn prepare_to_resume(observed: &Observed, jobset: &JobSetFacts, should_be_suspended: bool) -> Option<JobSetChange> {
    let placements = placement::changes(observed.job, jobset, observed.placements?);
    let stale = placement::stale_children(jobset, &placements, observed.children);
    let unseen = placement::may_have_unseen_stale_child(jobset, &placements, observed.children);
    let suspend = should_be_suspended || !stale.is_empty() || unseen;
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
        let jobs = unstopped(observed, status).cloned().collect();
        Some(if jobset.is_suspended() {
            JobSetChange::DeleteJobs(jobs)
        } else {
            JobSetChange::SuspendOrDeleteJobs(jobs)
        })
    } else if let Some(max_restarts) = stop.restarts_to_use_up {
        Some(JobSetChange::CountRestarts(max_restarts))
    } else {
        (!jobset.is_suspended() && stop.suspend_at.is_none_or(|time| time <= now)).then(suspension)
    }
}

/// Returns when the passing of time alone makes a change due.
pub(crate) fn next_change_at(observed: &Observed, status: &TrainJobStatus, now: Timestamp) -> Option<Timestamp> {
    let stop = Stop::of(observed, status).map(|stop| [stop.suspend_at, stop.delete_jobs_at, stop.delete_jobset_at]);
    next_after(now, stop.into_iter().flatten().chain([end_of_back_off(observed, now)]))
}

/// The end of a job that has finished while its JobSet has not. That is suspended, because a deletion would take its
/// claims along, and the checkpoints in them.
struct Stop {
    /// A restart would delete the pod that has failed, and with it the log that kubectl and the SDK read. A failure
    /// policy cannot be edited, so JobSet is told that it has no restart left.
    restarts_to_use_up: Option<i32>,
    /// A suspension would delete that pod too, if its node had not yet reported it as failed.
    suspend_at: Option<Timestamp>,
    /// JobSet suspends no Job while it is down or fails to create another, so the Jobs that still run are deleted.
    /// A complete job keeps them, since they have the pods with its logs.
    delete_jobs_at: Option<Timestamp>,
    /// JobSet applies a time to live only to a JobSet that has finished.
    delete_jobset_at: Option<Timestamp>,
}

impl Stop {
    fn of(observed: &Observed, status: &TrainJobStatus) -> Option<Self> {
        let jobset = observed.live_jobset().filter(|jobset| jobset.result().is_none())?;
        let is_for_repeat = recovery::has_failed_for_repeat(status);
        let failed = status.condition(ConditionType::Failed).filter(|failed| {
            failed.reason == Reason::DeadlineExceeded.to_string()
                || recovery::has_failed_for_stall(status)
                || is_for_repeat
        });
        let ended = failed.or(status.condition(ConditionType::Complete).filter(|_| jobset.min_nodes.is_some()))?;
        let keeps_pod = is_for_repeat && status.last_failure.as_ref().is_some_and(|it| it.attempt == jobset.restarts());
        let after = |delay| ended.last_transition_time.0.checked_add(delay).ok();
        let ttl = jobset.ttl_seconds_after_finished.or_else(|| withheld_ttl(jobset));
        Some(Self {
            restarts_to_use_up: jobset.unreached_max_restarts.filter(|_| keeps_pod),
            suspend_at: after(SETTLE_TIME).filter(|_| keeps_pod),
            delete_jobs_at: failed.and(unstopped(observed, status).next()).and_then(|_| after(CONTROLLER_DELAY)),
            delete_jobset_at: ttl.and_then(|seconds| after(SignedDuration::from_secs(seconds.into()))),
        })
    }
}

fn unstopped<'a>(observed: &Observed<'a>, status: &TrainJobStatus) -> impl Iterator<Item = &'a ChildJob> {
    // A Job that is about to fail stops its pods by itself, and has the one that failed.
    let keeps_pod = recovery::has_failed_for_repeat(status);
    let runs = move |child: &&ChildJob| !(child.idle || child.finished || (keeps_pod && child.pods_wanted == 0));
    observed.children.iter().filter(|child| !child.deleting).filter(runs)
}

fn withheld_ttl(jobset: &JobSetFacts) -> Option<i32> {
    jobset.metadata.annotations.as_ref()?.get(WITHHELD_TTL_ANNOTATION)?.parse().ok()
}
