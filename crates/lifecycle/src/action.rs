//! The change in the cluster that is due.

use trainyard_api::jobset::{JobSet, WITHHELD_TTL_ANNOTATION};
use trainyard_api::pod::Placements;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::{ConditionType, TrainJobStatus};

use crate::{ChildJob, Observed, placement, remedy};

/// One change. Each is safe to repeat, and none touches a JobSet that the job does not own.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Snapshot the runtime, render the JobSet and create it.
    CreateJobSet,
    /// Patch the JobSet.
    UpdateJobSet {
        /// Its new `suspend`.
        suspend: bool,
        /// The new placement of each job that has one.
        placements: Placements,
    },
    /// Delete these Jobs in the foreground, so that JobSet makes them again from its current template.
    DeleteJobs(Vec<ChildJob>),
    /// Give the JobSet its `ttlSecondsAfterFinished`.
    ReleaseTtl(i32),
    /// Delete the JobSet.
    DeleteJobSet,
}

/// `status` is the one about to be stored.
pub(crate) fn due(observed: &Observed, status: &TrainJobStatus) -> Option<Action> {
    if status.is_finished() {
        // The JobSet is the only other record of the result, so it stays until the result is stored.
        return clean_up(observed.live_jobset().filter(|_| observed.was_finished())?, status);
    }
    if observed.jobset.is_none() {
        return Some(Action::CreateJobSet);
    }
    let jobset = observed.live_jobset()?;
    let replaced = remedy::undeleted(observed, jobset);
    if !replaced.is_empty() && (jobset.is_suspended() || !observed.job.spec.suspend) {
        return Some(Action::DeleteJobs(replaced));
    }
    if jobset.is_suspended() {
        return prepare_to_resume(observed, jobset);
    }
    observed.job.spec.suspend.then(suspension)
}

fn suspension() -> Action {
    Action::UpdateJobSet { suspend: true, placements: Placements::new() }
}

fn prepare_to_resume(observed: &Observed, jobset: &JobSet) -> Option<Action> {
    let placements = placement::changes(observed.job, jobset, observed.placements?);
    let stale = placement::stale_children(jobset, &placements, observed.children);
    let unseen = placement::may_have_unseen_stale_child(jobset, &placements, observed.children);
    let suspend = observed.job.spec.suspend || !stale.is_empty() || unseen;
    if !suspend || !placements.is_empty() {
        return Some(Action::UpdateJobSet { suspend, placements });
    }
    let deletable: Vec<_> = stale.into_iter().filter(|child| child.idle && !child.deleting).cloned().collect();
    (!deletable.is_empty()).then_some(Action::DeleteJobs(deletable))
}

fn clean_up(jobset: &JobSet, status: &TrainJobStatus) -> Option<Action> {
    if jobset.result().is_none() {
        // Not deleted, which would take its claims along, and the checkpoints in them.
        if remedy::has_failed_for_stall(status) {
            return (!jobset.is_suspended()).then(suspension);
        }
        let failure = status.condition(ConditionType::Failed)?;
        return (failure.reason == Reason::DeadlineExceeded.to_string()).then_some(Action::DeleteJobSet);
    }
    let withheld = jobset.metadata.annotations.as_ref()?.get(WITHHELD_TTL_ANNOTATION)?.parse().ok()?;
    jobset.spec.ttl_seconds_after_finished.is_none().then_some(Action::ReleaseTtl(withheld))
}
