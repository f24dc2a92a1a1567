//! The ways in which a job ends.

use crate::observed::JobSetFacts;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::jobset::NAME_LABEL;
use trainyard_api::reason::{Class, Reason};
use trainyard_api::trainjob::{ConditionType, TrainJob, TrainJobStatus};

use crate::{Cause, Observed, conditions};

/// A final result.
pub(crate) struct Outcome {
    pub condition: Condition,
    pub cause: Option<Cause>,
}

/// Whether an unfinished job has ended. `status` has its clocks up to date.
pub(crate) fn find(observed: &Observed, status: &TrainJobStatus, now: Timestamp) -> Option<Outcome> {
    let job = observed.job;
    // First, so that a job that finished while the operator was down is not failed for its deadline.
    if let Some(result) = observed.own_jobset().and_then(JobSetFacts::result) {
        return Some(from_jobset(job, result));
    }
    let cause = if job.spec.runtime_ref.known_kind().is_none() {
        Cause::plain(Reason::TrainingRuntimeNotSupported, job.spec.runtime_ref.unknown_kind_message())
    } else if observed.live_jobset().is_none() && status.has_started() {
        Cause::plain(Reason::JobSetDeleted, "the job's JobSet was deleted after the job had started")
    } else if deadline(job, status).is_some_and(|deadline| deadline <= now) {
        let seconds = job.spec.active_deadline_seconds.unwrap_or_default();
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

fn from_jobset(job: &TrainJob, result: &Condition) -> Outcome {
    let failed = result.type_ == "Failed";
    let type_ = if failed { ConditionType::Failed } else { ConditionType::Complete };
    Outcome {
        condition: Condition { type_: type_.as_ref().into(), observed_generation: None, ..result.clone() },
        cause: failed.then(|| jobset_failed(job, result)),
    }
}

fn jobset_failed(job: &TrainJob, result: &Condition) -> Cause {
    let name = job.metadata.name.as_deref().unwrap_or_default();
    let namespace = job.metadata.namespace.as_deref().unwrap_or_default();
    let hint = format!("read the pods' logs: kubectl logs -n {namespace} --prefix --tail=100 -l {NAME_LABEL}={name}");
    Cause::new(Reason::JobSetFailed, &result.message, hint)
}

/// The cause of a failure that Kubeflow Trainer stored, as far as its condition gives it.
pub(crate) fn cause_in(job: &TrainJob, failed: &Condition) -> Cause {
    let own = failed.reason.parse().ok().filter(|reason: &Reason| reason.class() == Class::Ending);
    own.map_or_else(|| jobset_failed(job, failed), |reason| Cause::plain(reason, &failed.message))
}

/// When the job will have run for too long, while that clock runs.
pub(crate) fn deadline(job: &TrainJob, status: &TrainJobStatus) -> Option<Timestamp> {
    if job.spec.suspend || status.is(ConditionType::Suspended) || status.is_finished() {
        return None;
    }
    let start = status.last_resume_time.as_ref().or(job.metadata.creation_timestamp.as_ref())?;
    start.0.checked_add(SignedDuration::from_secs(job.spec.active_deadline_seconds?)).ok()
}
