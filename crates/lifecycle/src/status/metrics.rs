//! What the metrics say of a job.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::Class;
use trainyard_api::trainjob::{ConditionType, State, TimePhase, TrainJobStatus};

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

/// The accelerator time that one job has spent in a while, in seconds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AcceleratorTime {
    /// All of it, whatever it was spent on.
    pub held: f64,
    /// The part that went into starting.
    pub starting: f64,
    /// The part that was lost.
    pub lost: f64,
    /// The reason of the stall or restart that it was lost to.
    pub reason: String,
}

#[expect(clippy::cast_precision_loss, reason = "metrics are floats")]
impl AcceleratorTime {
    /// The accelerator time of a job that has been in its current phase for this many seconds.
    pub fn of_interval(status: &TrainJobStatus, seconds: f64) -> Option<Self> {
        let spent = status.time_spent.as_ref().filter(|spent| spent.accelerators > 0)?;
        let phase = spent.phase.filter(|phase| *phase != TimePhase::Queued)?;
        let held = seconds * spent.accelerators as f64;
        let part = |wanted| if phase == wanted { held } else { 0.0 };
        Some(Self {
            held,
            starting: part(TimePhase::Starting),
            lost: part(TimePhase::Lost),
            reason: cause_of_loss(status),
        })
    }

    /// The time that had passed for training, and that `new` shows to have been none. A hang is known only late.
    pub fn in_hindsight(old: &TrainJobStatus, new: &TrainJobStatus, now: Timestamp) -> Option<Self> {
        let (before, after) = (old.time_spent.as_ref()?.at(now), new.time_spent.as_ref()?.at(now));
        let gain = |phase| {
            after.seconds(phase).saturating_sub(before.seconds(phase)).max(0) as f64 * after.accelerators as f64
        };
        Some(Self {
            held: 0.0,
            starting: gain(TimePhase::Starting),
            lost: gain(TimePhase::Lost),
            reason: cause_of_loss(new),
        })
    }
}

fn cause_of_loss(status: &TrainJobStatus) -> String {
    let failed = status.attempt_at_fault().and_then(|attempt| attempt.reason.clone());
    failed.or_else(|| Some(status.diagnosis.as_ref()?.reason.to_string())).unwrap_or_default()
}

/// The share of training in the time that these jobs have spent outside the queue. A job weighs as much as it has
/// accelerators, or as one if it has none.
#[expect(clippy::cast_precision_loss, reason = "metrics are floats")]
pub fn goodput<'a>(jobs: impl IntoIterator<Item = &'a TrainJobStatus>, now: Timestamp) -> Option<f64> {
    let (mut training, mut held) = (0.0, 0.0);
    for spent in jobs.into_iter().filter_map(|status| Some(status.time_spent.as_ref()?.at(now))) {
        let weight = spent.accelerators.max(1) as f64;
        training += weight * spent.training_seconds as f64;
        held += weight * spent.held_seconds() as f64;
    }
    (held > 0.0).then(|| training / held)
}
