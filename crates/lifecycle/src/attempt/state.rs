//! How far an attempt has come.

use trainyard_api::trainjob::{ConditionType, State, TrainJobStatus};

use super::{Attempt, FailingPod};
use crate::observed::{ChildJob, JobSetFacts, Observed, Phase, Role};

pub(super) fn of(attempt: &Attempt) -> State {
    if attempt.status.is(ConditionType::Suspended) {
        return State::Suspended;
    }
    let Some(jobset) = attempt.jobset else { return State::Pending };
    if is_being_replaced(attempt.observed) || has_only_old_pods(attempt) {
        return State::Restarting;
    }
    if let Some(state) = in_same_pods(attempt) {
        return state;
    }
    if jobset.trainer_is_up() {
        return State::Running;
    }
    if attempt.number > attempt.status.jobset_restarts().unwrap_or(0) {
        return State::Restarting;
    }
    let waits_in_place = attempt.failing.iter().any(waits_to_restart_in_place);
    match attempt.status.state {
        Some(State::Restarting) => State::Restarting,
        Some(State::Running) if waits_in_place => State::Restarting,
        // A pod that exits stops being ready before it counts as succeeded, and that is no step back.
        Some(State::Running) => State::Running,
        _ if is_initializing(jobset) => State::Initializing,
        _ if waits_in_place => State::Restarting,
        // These two states hide a restart that is under way, and the job returns to it when they end.
        Some(State::Stalled | State::Misconfigured) if has_restarted(attempt) => State::Restarting,
        _ => State::Pending,
    }
}

/// JobSet's counters show neither a restart in place, nor that an elastic job trains on some of its pods.
fn in_same_pods(attempt: &Attempt) -> Option<State> {
    let pods = attempt.supervision.as_ref()?;
    let launch = pods.launch.filter(|launch| launch.start_time.is_some())?;
    if pods.size == 0 {
        let placed =
            pods.pods.iter().filter(|it| it.is_active() && it.node.is_some() && attempt.lost_node_of(it).is_none());
        return Some(if Some(placed.count()) < attempt.jobset?.min_nodes { State::Pending } else { State::Restarting });
    }
    let is_starting = launch.message.is_some() && pods.members.iter().any(|pod| pod.awaits_ranks && pod.is_active());
    if is_starting { Some(State::Restarting) } else { launch.pods.is_some().then_some(State::Running) }
}

/// True while JobSet's counters may still be those of the Jobs that a restart for a stall replaces.
fn is_being_replaced(observed: &Observed) -> bool {
    let Some(recovery) = observed.stored_recovery().filter(|it| !it.job_uids.is_empty()) else { return false };
    let is_new_and_up = |child: &ChildJob| {
        let has_run = child.ready_pods > 0 || child.finished_at >= Some(recovery.start_time.0);
        has_run && !recovery.job_uids.contains(&child.uid)
    };
    let was_restarting = observed.job.status.as_ref().is_some_and(|stored| stored.state == Some(State::Restarting));
    recovery.is_under_way() || (was_restarting && !observed.children.iter().any(is_new_and_up))
}

/// True while JobSet's counters may still be those from before the restart for a disruption.
fn has_only_old_pods(attempt: &Attempt) -> bool {
    let mut old = attempt.observed.children.iter().filter(|job| job.attempt < attempt.number && !job.finished);
    // The counters can also outlast the old Jobs.
    let is_restarting = attempt.is_active && attempt.number > 0 && attempt.status.state == Some(State::Restarting);
    let has_no_new_pod = attempt.pods.iter().all(|pod| pod.attempt < attempt.number || pod.phase == Phase::Pending);
    (old.any(|job| job.ready_pods > 0 || job.deleting) || (is_restarting && has_no_new_pod))
        && !attempt.jobs().any(|job| job.ready_pods > 0 || job.finished)
}

fn is_initializing(jobset: &JobSetFacts) -> bool {
    let mut initializers = jobset.replicated_jobs.iter().filter(|job| job.is_initializer());
    initializers.any(|job| job.counts.as_ref().is_some_and(|counts| counts.active > 0))
}

fn waits_to_restart_in_place(FailingPod { crash, recovered_at, .. }: &FailingPod) -> bool {
    let is_regular_container = crash.container().is_some_and(|container| container.role == Role::Main);
    is_regular_container && crash.pod.restarts_in_place && recovered_at.is_none()
}

/// True if, since the job was last resumed, the kubelet has restarted a rank, or JobSet or we have restarted them all.
fn has_restarted(attempt: &Attempt) -> bool {
    let TrainJobStatus { recovery, last_resume_time, .. } = attempt.status;
    let in_place = attempt.ranks.iter().any(|rank| rank.pod.restarts_in_place && rank.last_failed.is_some());
    let earlier_failure = attempt.last_failure.as_ref().filter(|failure| failure.attempt < attempt.number);
    let by_jobset = earlier_failure.map(|failure| &failure.time);
    let for_stall = recovery.as_ref().map(|recovery| &recovery.start_time);
    in_place || by_jobset.max(for_stall) > last_resume_time.as_ref()
}
