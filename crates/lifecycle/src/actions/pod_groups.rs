//! Decides when a job has PodGroups. One of Volcano's holds a share of its queue even while it has no pods, so only a
//! job that may run has one.

use trainyard_api::jobset::JobSet;
use trainyard_api::podgroup::{Scheduler, is_named_for};

use super::action::{Action, Sequence};
use super::inputs::{Desired, Inputs, Stored};
use crate::observed::JobSetFacts;

/// Returns the job's own groups that its pod templates name.
pub(super) fn named_by(jobset: &JobSetFacts) -> impl Iterator<Item = (Scheduler, &str)> {
    let pods = jobset.replicated_jobs.iter().map(|job| &job.pod_metadata);
    let named = pods.flat_map(|pod| Scheduler::ALL.into_iter().filter_map(|it| Some((it, it.group_of(pod)?))));
    named.filter(|(_, group)| is_named_for(group, jobset.name()))
}

pub(super) fn lacks_one(jobset: &JobSetFacts, stored: &Stored) -> bool {
    let exists = |scheduler, name| stored.pod_groups.iter().any(|it| it.scheduler == scheduler && it.name == name);
    named_by(jobset).any(|(scheduler, name)| !exists(scheduler, name))
}

/// Without this check, the groups would hold their share for as long as the JobSet is refused.
pub(super) fn check_jobset<'a>(jobset: &'a JobSet, desired: &Desired) -> Option<Action<'a>> {
    let will_reserve = !jobset.is_suspended() && desired.scheduler.is_some_and(Scheduler::reserves_for_idle_groups);
    will_reserve.then_some(Action::RequireValidJobSet(jobset))
}

pub(super) fn ensure(desired: &Desired) -> Vec<Action<'_>> {
    let Some(scheduler) = desired.scheduler else { return Vec::new() };
    if scheduler.reserves_for_idle_groups() && desired.jobset.as_ref().is_some_and(JobSet::is_suspended) {
        // The job learns now, and not after its time in a queue, that it could not start.
        return vec![Action::RequireScheduler(scheduler)];
    }
    // The first group has the `minResources`. It is made last, so that it reserves nothing if another is refused.
    desired.pod_groups.iter().rev().map(|group| Action::EnsurePodGroup(scheduler, group)).collect()
}

/// Gives back the share of a job that has finished, or whose suspension has reached its JobSet.
pub(super) fn release_if_idle<'a>(inputs: &Inputs<'a>) -> Sequence<'a> {
    let observed = &inputs.observed;
    let is_suspended = observed.job.suspend && observed.own_jobset().is_none_or(JobSetFacts::is_suspended);
    if is_suspended || observed.was_finished() { Sequence::blocking(release(inputs.stored)) } else { Sequence::empty() }
}

/// Returns the deletions that follow the suspension of a running JobSet, and that must wait for it to succeed.
pub(super) fn release_after_suspension<'a>(inputs: &Inputs<'a>) -> Vec<Action<'a>> {
    if release_if_idle(inputs).is_empty() { release(inputs.stored) } else { Vec::new() }
}

fn release(stored: &Stored) -> Vec<Action<'_>> {
    let reserving = stored.pod_groups.iter().filter(|it| it.scheduler.reserves_for_idle_groups() && !it.deleting);
    reserving.map(Action::DeletePodGroup).collect()
}
