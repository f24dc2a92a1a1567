//! Computes the next status from the stored one.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use trainyard_api::jobset::JobSet;
use trainyard_api::trainjob::{ConditionType, State, TrainJobStatus};

use crate::outcome::{self, Outcome};
use crate::{Cause, Observed, children, conditions, progress};

pub(crate) fn next(observed: &Observed, now: Timestamp) -> TrainJobStatus {
    let mut status = observed.job.status.clone().unwrap_or_default();
    if !status.is_finished() {
        track_suspension(observed, &mut status, now);
        track_start(observed, &mut status, now);
        match outcome::find(observed, &status, now) {
            Some(outcome) => finish(outcome, &mut status, now),
            None => describe_unfinished(observed, &mut status, now),
        }
    }
    describe_finished(&mut status);
    progress::mirror(observed, &mut status);
    status
}

/// The condition follows the JobSet, so it never claims a change that JobSet has refused.
fn track_suspension(observed: &Observed, status: &mut TrainJobStatus, now: Timestamp) {
    let condition = |value, reason, message| conditions::new(ConditionType::Suspended, value, reason, message, now);
    if observed.live_jobset().map_or(observed.job.spec.suspend, JobSet::is_suspended) {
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

fn describe_unfinished(observed: &Observed, status: &mut TrainJobStatus, now: Timestamp) {
    status.state = Some(match observed.live_jobset() {
        _ if status.is(ConditionType::Suspended) => State::Suspended,
        Some(jobset) => progress::state(jobset, observed.job.status.as_ref()),
        None => State::Pending,
    });
    let cause = jobset_in_the_way(observed).or_else(|| observed.obstacle.cloned());
    diagnose(status, cause.or_else(|| children::refusal(observed)), now);
    // The SDK reports Running only for a job with no conditions at all.
    if status.state == Some(State::Running) {
        conditions::remove(status, ConditionType::Suspended);
    }
}

/// Records what holds an unfinished job up, or that nothing does.
pub(crate) fn diagnose(status: &mut TrainJobStatus, cause: Option<Cause>, now: Timestamp) {
    if let Some(cause) = cause.as_ref().filter(|cause| cause.needs_a_change()) {
        let reason = cause.reason().to_string();
        conditions::set(status, conditions::new(ConditionType::Misconfigured, true, &reason, cause.message(), now));
        status.state = Some(State::Misconfigured);
    } else {
        conditions::remove(status, ConditionType::Misconfigured);
    }
    status.diagnosis = cause.map(|cause| cause.into_diagnosis(status.diagnosis.as_ref(), now));
}

fn jobset_in_the_way(observed: &Observed) -> Option<Cause> {
    let metadata = &observed.jobset.filter(|_| observed.live_jobset().is_none())?.metadata;
    let name = metadata.name.as_deref().unwrap_or_default();
    Some(Cause::name_taken("JobSet", name, observed.job.ownership_of(metadata)))
}
