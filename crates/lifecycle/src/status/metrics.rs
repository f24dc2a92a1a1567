//! What the metrics say of a job.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::Class;
use trainyard_api::trainjob::{ConditionType, State, TrainJobStatus};

use crate::observed::Evidence;

/// How long the job took from its start or its resume, if this change is the one that first has it running.
pub fn time_to_running(old: &TrainJobStatus, new: &TrainJobStatus, now: Timestamp) -> Option<SignedDuration> {
    let is_resuming = old.condition(ConditionType::Suspended).is_some();
    let was_hung = old.diagnosis.as_ref().is_some_and(|it| it.reason.class() == Class::Hang);
    // A status with no state is Kubeflow Trainer's, whose job may have run for days.
    let is_starting = !matches!(old.state?, State::Running | State::Restarting) && !was_hung;
    let is_first = is_resuming || (is_starting && old.restarts.unwrap_or(0) == 0);
    let began = new.last_resume_time.as_ref().or(new.start_time.as_ref())?;
    if !is_first || new.state != Some(State::Running) {
        return None;
    }
    Some(now.duration_since(began.0).max(SignedDuration::ZERO))
}

/// The accelerators that no other pod can have, because the job's pods have a node and have not ended.
pub fn held_accelerators(evidence: &Evidence) -> u64 {
    evidence.pods.iter().filter(|pod| pod.occupies_node()).map(|pod| pod.accelerators).fold(0, u64::saturating_add)
}
