//! The ways in which a job ends.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::{Class, Reason};
use trainyard_api::trainjob::{ConditionType, Failure, State, TrainJobStatus};

use super::conditions;
use crate::attempt::LONGEST_EPISODE;
use crate::cause::Cause;
use crate::observed::{JobSetFacts, Observed, TrainJobFacts};
use crate::recovery::{WHY_NOT_TRIED_AGAIN, has_failed_for_repeat};

/// A final result.
pub(super) struct Outcome {
    pub condition: Condition,
    pub cause: Option<Cause>,
}

/// The result of a job that has ended, and whose status does not say so yet. `status` has its clocks up to date.
pub(super) fn find(observed: &Observed, status: &TrainJobStatus, now: Timestamp) -> Option<Outcome> {
    let job = observed.job;
    // This comes first, so that a job that finished while the operator was down is not failed for its deadline.
    if let Some(result) = observed.own_jobset().and_then(JobSetFacts::result) {
        return Some(from_jobset(job, result));
    }
    let cause = if job.runtime_ref.known_kind().is_none() {
        Cause::plain(Reason::TrainingRuntimeNotSupported, job.runtime_ref.unknown_kind_message())
    } else if observed.live_jobset().is_none() && status.has_started() {
        Cause::plain(Reason::JobSetDeleted, "the job's JobSet was deleted after the job had started")
    } else if deadline(job, status).is_some_and(|deadline| deadline <= now) {
        let seconds = job.active_deadline_seconds.unwrap_or_default();
        let held_up = status.diagnosis.as_ref().map(|it| format!("; it was held up because {}", it.message));
        Cause::plain(
            Reason::DeadlineExceeded,
            format!("the job did not finish within its deadline of {seconds} s{}", held_up.unwrap_or_default()),
        )
    } else {
        return None;
    };
    let condition = conditions::new(ConditionType::Failed, true, &cause.reason().to_string(), cause.message(), now);
    Some(Outcome { condition, cause: Some(cause) })
}

fn from_jobset(job: &TrainJobFacts, result: &Condition) -> Outcome {
    let failed = result.type_ == "Failed";
    let type_ = if failed { ConditionType::Failed } else { ConditionType::Complete };
    Outcome {
        condition: Condition { type_: type_.as_ref().into(), observed_generation: None, ..result.clone() },
        cause: failed.then(|| jobset_failed(job, result)),
    }
}

fn jobset_failed(job: &TrainJobFacts, result: &Condition) -> Cause {
    let (namespace, name) = (job.namespace(), job.name());
    let hint = format!("read the job's logs: trainyard logs -n {namespace} {name}");
    Cause::new(Reason::JobSetFailed, &result.message, hint)
}

/// Fills in the state, the time and the cause of a finished job, also for a result that Kubeflow Trainer stored.
pub(super) fn describe(observed: &Observed, status: &mut TrainJobStatus) {
    for (type_, state) in [(ConditionType::Complete, State::Complete), (ConditionType::Failed, State::Failed)] {
        if status.is(type_) {
            status.state = Some(state);
            status.completion_time = status.condition(type_).map(|condition| condition.last_transition_time.clone());
        }
    }
    explain_failure(observed, status);
}

/// The crash behind a failure can come to light after the result. The condition keeps JobSet's reason.
fn explain_failure(observed: &Observed, status: &mut TrainJobStatus) {
    let Some(failed) = status.condition(ConditionType::Failed) else { return };
    let failed_at = failed.last_transition_time.0;
    let mut diagnosis =
        status.diagnosis.clone().unwrap_or_else(|| cause_in(observed.job, failed).into_diagnosis(failed_at));
    let is_from_jobset = diagnosis.reason == Reason::JobSetFailed || diagnosis.reason.class() == Class::Crash;
    let last_attempt = observed.own_jobset().map(JobSetFacts::restarts).or(status.jobset_restarts()).unwrap_or(0);
    // A crash that the job had recovered from is not why it failed.
    let is_last =
        |crash: &Failure| crash.attempt >= last_attempt && failed_at.duration_since(crash.time.0) <= LONGEST_EPISODE;
    match &status.last_failure {
        Some(crash) if has_failed_for_repeat(status) => {
            diagnosis = Cause::of_failure(crash).and(WHY_NOT_TRIED_AGAIN).into_diagnosis(crash.time.0);
        }
        Some(crash) if is_from_jobset && is_last(crash) => {
            diagnosis = Cause::of_failure(crash).into_diagnosis(crash.time.0);
        }
        _ => {}
    }
    status.diagnosis = Some(diagnosis);
}

/// The cause of a failure that Kubeflow Trainer stored, as far as its condition gives it.
fn cause_in(job: &TrainJobFacts, failed: &Condition) -> Cause {
    let own = failed.reason.parse().ok().filter(|reason: &Reason| reason.class() == Class::Ending);
    own.map_or_else(|| jobset_failed(job, failed), |reason| Cause::plain(reason, &failed.message))
}

/// When the job will have run for too long, while that clock runs.
pub(crate) fn deadline(job: &TrainJobFacts, status: &TrainJobStatus) -> Option<Timestamp> {
    if job.suspend || status.is(ConditionType::Suspended) || status.is_finished() {
        return None;
    }
    let start = status.last_resume_time.as_ref().or(job.metadata.creation_timestamp.as_ref())?;
    start.0.checked_add(SignedDuration::from_secs(job.active_deadline_seconds?)).ok()
}
