//! Decides every write that a reconcile makes.
//!
//! A caller asks [`wanted`] what must be rendered, passes the result to [`decide`], and applies the actions. It then
//! works out the new status, and applies what [`for_status`] returns.

mod action;
mod disruptions;
mod inputs;
pub(crate) mod jobset;
mod kept_logs;
mod owned_objects;
mod placement;
mod pod_groups;
mod predecessor;
mod runtime;
mod status;
mod ttl;

use k8s_openapi::jiff::Timestamp;

pub use self::action::{Action, ConfigMapKind, Sequence};
pub use self::disruptions::for_disruptions;
pub use self::inputs::{Desired, Inputs, Snapshot, Stored, StoredConfigMap, StoredPodGroup};
pub use self::jobset::JobSetChange;
pub use self::kept_logs::{LogsToKeep, failure_logs_to_keep, stall_logs_to_keep};
use self::owned_objects::for_snapshot;
pub use self::owned_objects::{Wanted, wanted};
pub use self::placement::PLACEMENT_GENERATION_ANNOTATION;
pub use self::runtime::{RuntimeFinalizers, has_finalizer_to_release, is_kept_only_for_kueue, release_runtime};
pub use self::status::for_status;

/// The writes that are due for one job.
#[derive(Clone, Debug, PartialEq)]
pub struct Actions<'a> {
    /// The sequences are applied in this order, and the failure of one does not stop the next.
    pub sequences: Vec<Sequence<'a>>,
    /// When the job's time to live ends, if that is still to come.
    pub requeue_at: Option<Timestamp>,
}

/// Returns the writes that are due, other than the status and its Events.
pub fn decide<'a>(inputs: &Inputs<'a>, now: Timestamp) -> Actions<'a> {
    let expires_at = ttl::expires_at(inputs.observed.job, inputs.settings);
    let mut sequences =
        vec![ttl::delete_job(inputs.observed.job, expires_at, now), runtime::hold_for_kueue(inputs, now)];
    if !inputs.jobset_is_unreadable {
        sequences.extend([
            predecessor::prompt_garbage_collector(&inputs.observed),
            owned_objects::refresh_authority(inputs),
            owned_objects::supply_probe(inputs),
            advance_jobset(inputs),
            pod_groups::release_if_idle(inputs),
        ]);
    }
    sequences.retain(|sequence| !sequence.is_empty());
    Actions { sequences, requeue_at: expires_at.filter(|time| *time > now) }
}

/// Returns the change to the JobSet, after the objects that its pods need.
fn advance_jobset<'a>(inputs: &Inputs<'a>) -> Sequence<'a> {
    let Inputs { observed, jobset_change, stored, desired, .. } = *inputs;
    let mut sequence = Sequence::blocking([]);
    sequence.blocks_job = wanted(&observed, jobset_change, stored).blocks_job;
    if desired.is_incomplete {
        sequence.actions.extend(for_snapshot(&desired.snapshot, stored));
        return sequence;
    }
    if desired.jobset.is_some() && inputs.may_have_run {
        // No job may run twice, and a cache that is behind may not show that this one has run.
        sequence.actions.push(Action::RequireCurrentJob);
    }
    sequence.actions.extend(for_snapshot(&desired.snapshot, stored));
    match owned_objects::before_start(inputs) {
        Ok(actions) => sequence.actions.extend(actions),
        Err(obstacle) => return Sequence { obstacle: Some(obstacle), ..sequence },
    }
    sequence.actions.extend(jobset_action(inputs));
    if observed.job.suspend && matches!(jobset_change, Some(JobSetChange::Update { suspend: true, .. })) {
        sequence.actions.extend(pod_groups::release_after_suspension(inputs));
    }
    sequence
}

fn jobset_action<'a>(inputs: &Inputs<'a>) -> Option<Action<'a>> {
    let jobset = inputs.observed.own_jobset();
    Some(match inputs.jobset_change? {
        JobSetChange::Create => Action::CreateJobSet(inputs.desired.jobset.as_ref()?),
        JobSetChange::Update { suspend, placements } => {
            Action::UpdateJobSet { jobset: jobset?, suspend: *suspend, placements }
        }
        JobSetChange::DeleteJobs(jobs) => Action::DeleteJobs(jobs),
        JobSetChange::SuspendOrDeleteJobs(jobs) => Action::SuspendOrDeleteJobs(jobset?, jobs),
        JobSetChange::CountRestarts(count) => Action::SetCountedRestarts(jobset?, *count),
        JobSetChange::ReleaseTtl(seconds) => Action::SetJobSetTtl(jobset?, *seconds),
        JobSetChange::Delete => Action::DeleteJobSet(jobset?),
    })
}
