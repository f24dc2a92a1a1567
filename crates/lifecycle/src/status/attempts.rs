//! Keeps the list of a job's attempts.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::{Class, Reason};
use trainyard_api::trainjob::{AttemptStatus, ConditionType, Diagnosis, PodOnNode, State, TrainJobStatus};

use crate::attempt::{Attempt, Fault, FaultKind, is_disruption};
use crate::cause::Cause;

/// The reason of an attempt that an elastic job ends in order to change its size, with no pod having failed.
const RESIZED: &str = "Resized";

/// `status` is the next one, with all but its history up to date.
pub(super) fn track(attempt: &Attempt, status: &mut TrainJobStatus, now: Timestamp) {
    let Some(number) = status.restarts.filter(|_| status.has_started()) else { return };
    if status.attempts.is_empty() {
        if attempt.status.is_finished() {
            return;
        }
        // A job that is taken over has made its earlier attempts unseen.
        let start = status.start_time.clone().filter(|_| number == 0).unwrap_or(Time(now));
        status.attempts.push(AttemptStatus::new(number, start));
        status.charged_restarts = status.charged_restarts.max(attempt.jobset.map(|jobset| jobset.counted_restarts));
    }
    note_progress(attempt, status, now);
    if status.attempts.last().is_some_and(|last| last.number < number) {
        restart(attempt, status, number, now);
    }
    if let Some(fault) = attempt.fault_of_failure().filter(|_| attempt.is_failure_new())
        && let Some(failed) = status.attempt_mut(fault.attempt)
    {
        blame(failed, &fault);
    }
    if status.is_finished() {
        finish(attempt, status, number, now);
    }
    take_back_charge(status);
}

fn note_progress(attempt: &Attempt, status: &mut TrainJobStatus, now: Timestamp) {
    let Some(current) = status.attempts.last_mut().filter(|it| it.end_time.is_none()) else { return };
    let began = status.last_resume_time.as_ref().map_or(current.start_time.0, |it| it.0.max(current.start_time.0));
    if current.first_step_time.as_ref().is_none_or(|time| time.0 < began) {
        current.first_step_time = attempt.first_step(began).map(Time).or(current.first_step_time.take());
    }
    let slow = status.diagnosis.as_ref().filter(|diagnosis| diagnosis.reason == Reason::Straggler);
    if let Some(Fault { pod, node: Some(node), .. }) = fault_in(attempt, slow, now) {
        current.straggler = Some(PodOnNode { pod: pod.into(), node: node.into() });
    } else if status.diagnosis.is_none()
        && attempt.has_all_ranks()
        && attempt.probes.is_complete()
        && attempt.state == State::Running
    {
        current.straggler = None;
    }
}

fn restart(attempt: &Attempt, status: &mut TrainJobStatus, number: i32, now: Timestamp) {
    let stored = attempt.status;
    if let Some(jobset) = attempt.jobset.filter(|_| status.jobset_restarts() > stored.jobset_restarts()) {
        status.charged_restarts = status.charged_restarts.max(Some(jobset.counted_restarts));
    }
    let is_charged = status.charged_restarts.unwrap_or(0) > stored.charged_restarts.unwrap_or(0)
        || status.charged_stall_restarts() > stored.charged_stall_restarts();
    let recovery = status.recovery.as_ref().filter(|recovery| recovery.number > stored.recoveries());
    let Some(ended) = status.attempts.last_mut() else { return };
    (ended.end_time, ended.charged) = (Some(Time(now)), Some(is_charged));
    if let Some(recovery) = recovery {
        describe(ended, attempt, stored.diagnosis.as_ref().filter(|it| it.reason.to_string() == recovery.reason), now);
        ended.reason = Some(recovery.reason.clone());
    } else if ended.reason.is_none() && status.restarts_in_place > stored.restarts_in_place {
        ended.reason = Some(RESIZED.into());
    }
    status.attempts.push(AttemptStatus::new(number, Time(now)));
    if status.attempts.len() > AttemptStatus::KEPT {
        status.attempts.remove(1);
    }
}

/// Ends the last attempt. This runs again for a finished job, since its cause can come to light late.
fn finish(attempt: &Attempt, status: &mut TrainJobStatus, number: i32, now: Timestamp) {
    // JobSet may have counted a restart that never got a pod.
    status.attempts.retain(|it| it.number <= number);
    let diagnosis = status.diagnosis.clone().filter(|_| status.is(ConditionType::Failed));
    let is_for_node = status
        .node_to_blame(number)
        .is_some_and(|node| diagnosis.iter().any(|it| it.reason.to_string() == node.reason));
    let Some(last) = status.attempts.last_mut() else { return };
    if last.reason != diagnosis.as_ref().map(|it| it.reason.to_string()) {
        describe(last, attempt, diagnosis.as_ref(), now);
    }
    let is_own =
        |reason: Reason| !is_disruption(reason) && (reason.class() != Class::Ending || reason == Reason::JobSetFailed);
    last.charged = Some(diagnosis.is_some_and(|it| is_own(it.reason)) && !is_for_node);
    last.end_time = status.completion_time.clone().max(Some(last.start_time.clone()));
}

/// JobSet may have counted a restart before its cause was known.
fn take_back_charge(status: &mut TrainJobStatus) {
    let Some(number) = status.attempts.last().map(|current| current.number - 1) else { return };
    let is_of_stall = |reason: &String| status.recovery.as_ref().is_some_and(|recovery| recovery.reason == *reason);
    let is_for_node = status.node_to_blame(number).map(|node| node.reason.clone()).filter(|it| !is_of_stall(it));
    let ended = status.attempt_mut(number).filter(|it| it.charged == Some(true));
    if let Some(ended) = ended.filter(|it| is_for_node.is_some() && it.reason == is_for_node) {
        ended.charged = Some(false);
        status.charged_restarts = status.charged_restarts.map(|count| (count - 1).max(0));
    }
}

/// Gives the attempt the cause in a diagnosis, or takes its cause away.
pub(super) fn describe(ended: &mut AttemptStatus, attempt: &Attempt, diagnosis: Option<&Diagnosis>, now: Timestamp) {
    (ended.reason, ended.pod) =
        (diagnosis.map(|it| it.reason.to_string()), diagnosis.and_then(|it| it.pods.first().cloned()));
    (ended.node, ended.unexplained) = (None, false);
    if let Some(fault) = fault_in(attempt, diagnosis, now) {
        blame(ended, &fault);
    }
}

fn fault_in<'a>(attempt: &Attempt<'a>, diagnosis: Option<&Diagnosis>, now: Timestamp) -> Option<Fault<'a>> {
    attempt.fault_of_finding(&Cause::of_diagnosis(diagnosis?), now)
}

fn blame(ended: &mut AttemptStatus, fault: &Fault) {
    (ended.reason, ended.unexplained) = (Some(fault.reason.to_string()), fault.kind == FaultKind::Unexplained);
    (ended.pod, ended.node) = (Some(fault.pod.into()), fault.node.map(Into::into));
}
