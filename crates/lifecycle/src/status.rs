//! Computes the next status from the stored one.

use crate::observed::JobSetFacts;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::{Class, Reason};
use trainyard_api::trainjob::{ConditionType, State, TrainJobStatus};

use crate::outcome::{self, Outcome};
use crate::{Evidence, Observed, conditions, crash, diagnosis, progress, recovery};

/// Also returns when the diagnosis could change with nothing but the time.
pub(crate) fn next(
    observed: &Observed,
    evidence: Option<&Evidence>,
    now: Timestamp,
) -> (TrainJobStatus, Option<Timestamp>) {
    let mut status = observed.job.status.clone().unwrap_or_default();
    if let Some(evidence) = evidence {
        evidence.add_report_to(&mut status);
    }
    if let Some(evidence) = evidence.filter(|_| !status.is(ConditionType::Complete)) {
        status.last_failure = crash::first_failure(observed, &recovery::without_replaced_pods(observed, evidence));
    }
    recovery::follow_up(observed, &mut status, now);
    let mut requeue_at = None;
    if !status.is_finished() {
        track_suspension(observed, &mut status, now);
        track_start(observed, &mut status, now);
        match outcome::find(observed, &status, now) {
            Some(outcome) => finish(outcome, &mut status, now),
            None => requeue_at = describe_unfinished(observed, evidence, &mut status, now),
        }
    }
    describe_finished(&mut status);
    explain_failure(observed, &mut status);
    progress::mirror(observed, &mut status);
    (status, requeue_at)
}

/// The condition follows the JobSet, so it never claims a change that JobSet has refused.
fn track_suspension(observed: &Observed, status: &mut TrainJobStatus, now: Timestamp) {
    let condition = |value, reason, message| conditions::new(ConditionType::Suspended, value, reason, message, now);
    if observed.live_jobset().map_or(observed.job.spec.suspend, JobSetFacts::is_suspended) {
        conditions::set(status, condition(true, "Suspended", "the job is suspended"));
    } else if status.is(ConditionType::Suspended) {
        conditions::set(status, condition(false, "Resumed", "the job was resumed"));
    }
    // The condition goes away once the pods run, and Kubeflow Trainer keeps this time nowhere else.
    if let Some(resumed) = status.condition(ConditionType::Suspended).filter(|it| it.status == "False") {
        status.last_resume_time = Some(resumed.last_transition_time.clone());
    }
}

fn track_start(observed: &Observed, status: &mut TrainJobStatus, now: Timestamp) {
    let Some(jobset) = observed.own_jobset() else { return };
    if status.start_time.is_none() && !jobset.is_suspended() {
        let started = status.last_resume_time.clone().max(jobset.metadata.creation_timestamp.clone());
        status.start_time = started.or(Some(Time(now)));
    }
}

fn finish(outcome: Outcome, status: &mut TrainJobStatus, now: Timestamp) {
    status.conditions = vec![outcome.condition];
    status.diagnosis = outcome.cause.map(|cause| cause.into_diagnosis(None, now));
}

/// Also fills in a result that Kubeflow Trainer stored.
fn describe_finished(status: &mut TrainJobStatus) {
    for (type_, state) in [(ConditionType::Complete, State::Complete), (ConditionType::Failed, State::Failed)] {
        if status.is(type_) {
            status.state = Some(state);
            status.completion_time = status.condition(type_).map(|it| it.last_transition_time.clone());
        }
    }
}

/// The cause can come to light after the result. The condition keeps JobSet's reason.
fn explain_failure(observed: &Observed, status: &mut TrainJobStatus) {
    let Some(failed) = status.condition(ConditionType::Failed) else { return };
    let time = failed.last_transition_time.0;
    let stored = status.diagnosis.clone();
    let stored = stored.unwrap_or_else(|| outcome::cause_in(observed.job, failed).into_diagnosis(None, time));
    let is_from_jobset = stored.reason == Reason::JobSetFailed || stored.reason.class() == Class::Crash;
    let restarts = observed.own_jobset().map(JobSetFacts::restarts).or(status.jobset_restarts()).unwrap_or(0);
    let crash = status.last_failure.as_ref().filter(|failure| is_from_jobset && failure.attempt >= restarts);
    // A crash that the job had got over is not why it failed.
    let crash = crash.filter(|it| time.duration_since(it.time.0) <= crash::LONGEST_EPISODE);
    status.diagnosis = Some(crash.map(|it| crash::cause_of(it).into_diagnosis(None, it.time.0)).unwrap_or(stored));
}

fn describe_unfinished(
    observed: &Observed,
    evidence: Option<&Evidence>,
    status: &mut TrainJobStatus,
    now: Timestamp,
) -> Option<Timestamp> {
    status.state = Some(match observed.live_jobset() {
        _ if status.is(ConditionType::Suspended) => State::Suspended,
        Some(jobset) => progress::state(observed, jobset),
        None => State::Pending,
    });
    let requeue_at = diagnosis::describe(observed, evidence, status, now);
    // The SDK reports Running only for a job with no conditions at all.
    if status.state == Some(State::Running) {
        conditions::remove(status, ConditionType::Suspended);
    }
    requeue_at
}
