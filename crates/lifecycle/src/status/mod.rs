//! Computes the next status from the stored one, the attempt, its diagnosis and the response to that.

mod attempts;
mod conditions;
mod counters;
mod events;
mod metrics;
mod outcome;
mod time_spent;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use trainyard_api::optimization::objective_of;
use trainyard_api::reason::{Class, Reason};
use trainyard_api::trainjob::{ConditionType, Launch, State, TrainJobStatus, TrainerStatus};

pub use self::events::{Event, events_for, is_minor_change, is_only_a_report};
pub use self::metrics::{AcceleratorTime, goodput, held_accelerators, time_to_running};
pub(crate) use self::outcome::deadline;
use crate::attempt::Attempt;
use crate::cause::Cause;
use crate::detect::Finding;
use crate::observed::{Evidence, JobSetFacts, Observed};
use crate::recovery::{self, NodeChange, Response};
use crate::time::whole_seconds;

/// The stored status, with what needs no diagnosis brought up to date: the latest report, the suspension and the clocks.
pub(crate) fn refreshed(observed: &Observed, evidence: Option<&Evidence>, now: Timestamp) -> TrainJobStatus {
    let mut status = observed.job.status.clone().unwrap_or_default();
    if let Some((report, arrived)) = evidence.and_then(|evidence| evidence.report.as_ref()) {
        add_report(&mut status, report.as_ref(), *arrived, objective_of(&observed.job.metadata));
    }
    if let Some(recovery) = &mut status.recovery
        && recovery.is_under_way()
        && recovery::is_restart_done(observed)
    {
        recovery.completion_time = Some(Time(now));
    }
    if !status.is_finished() {
        track_suspension(observed, &mut status, now);
        track_start(observed, &mut status, now);
    }
    status
}

/// The status that the job should have.
pub(crate) fn next(
    attempt: &Attempt,
    diagnosis: Option<Finding>,
    (response, nodes): (Response, Option<NodeChange>),
    now: Timestamp,
) -> TrainJobStatus {
    let mut status = attempt.status.clone();
    status.last_failure.clone_from(&attempt.last_failure);
    if !status.is_finished() {
        if let Some(outcome) = outcome::find(attempt.observed, &status, now) {
            status.conditions = vec![outcome.condition];
            status.diagnosis = outcome.cause.map(|cause| cause.into_diagnosis(now));
        } else {
            describe_unfinished(attempt, diagnosis, &mut status, now);
            record_response(response, &mut status, now);
        }
    }
    outcome::describe(attempt.observed, &mut status);
    counters::copy(attempt.observed, &mut status);
    if let Some(change) = nodes {
        record_nodes(change, &mut status, now);
    }
    attempts::track(attempt, &mut status, now);
    time_spent::track(attempt, &mut status, now);
    status
}

/// The status of a job about which nothing can be decided, because the object of this kind does not parse.
pub fn unreadable(mut stored: TrainJobStatus, kind: &str, error: &str, now: Timestamp) -> TrainJobStatus {
    if stored.is_finished() {
        return stored;
    }
    let now = whole_seconds(now);
    let earlier = stored.diagnosis.as_ref().filter(|diagnosis| diagnosis.reason == Reason::Unreadable);
    let since = earlier.map_or(now, |diagnosis| diagnosis.since.0);
    let cause = Cause::plain(Reason::Unreadable, format!("the {kind} cannot be read: {error}"));
    stored.diagnosis = Some(cause.into_diagnosis(since));
    set_conditions(&mut stored, false, now);
    stored
}

fn add_report(
    status: &mut TrainJobStatus,
    report: Option<&TrainerStatus>,
    arrived: Timestamp,
    objective: Option<&str>,
) {
    if let Some(report) = report {
        let last_updated_time = report.last_updated_time.as_ref().map(|time| Time(whole_seconds(time.0)));
        let mut report = TrainerStatus { last_updated_time, ..report.clone() };
        if let Some((objective, earlier)) = objective.zip(status.trainer_status.as_ref()) {
            report.keep_metric(objective, earlier);
        }
        status.trainer_status = Some(report);
    }
    status.last_report_time = Some(Time(whole_seconds(arrived)));
}

/// The condition follows the JobSet, so it never claims a change that JobSet has refused.
fn track_suspension(observed: &Observed, status: &mut TrainJobStatus, now: Timestamp) {
    let condition = |value, reason, message| conditions::new(ConditionType::Suspended, value, reason, message, now);
    // The wait before a restart suspends the JobSet too, but is no suspension of the job. A suspension ends it.
    status.back_off_until.take_if(|_| observed.job.suspend);
    let is_suspended = observed.live_jobset().map_or(observed.job.suspend, JobSetFacts::is_suspended);
    // The pods after a suspension are new ones of the same Job.
    status.launch.take_if(|_| is_suspended);
    if is_suspended && status.back_off_until.is_none() {
        conditions::set(status, condition(true, "Suspended", "the job is suspended"));
    } else if status.is(ConditionType::Suspended) {
        conditions::set(status, condition(false, "Resumed", "the job was resumed"));
    }
    // The condition goes away once the pods run, and Kubeflow Trainer keeps this time nowhere else.
    if let Some(resumed) = status.condition(ConditionType::Suspended).filter(|condition| condition.status == "False") {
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

fn describe_unfinished(attempt: &Attempt, diagnosis: Option<Finding>, status: &mut TrainJobStatus, now: Timestamp) {
    // A job that was running when it lost a pod is not running while the new one waits.
    let waits_for_pods = diagnosis.as_ref().is_some_and(|finding| finding.blocks_pods)
        && !attempt.jobset.is_some_and(JobSetFacts::trainer_is_up);
    status.state = Some(if attempt.state == State::Running && waits_for_pods { State::Pending } else { attempt.state });
    status.longest_silence_seconds = status.longest_silence_seconds.max(attempt.ended_silence_seconds());

    let is_stalled = diagnosis.as_ref().is_some_and(|finding| finding.is_stall(now));
    status.diagnosis = diagnosis.map(|finding| finding.cause.into_diagnosis(finding.since));
    set_conditions(status, is_stalled, now);
    // The SDK reports Running only for a job with no conditions at all.
    if status.state == Some(State::Running) {
        conditions::remove(status, ConditionType::Suspended);
    }
}

/// Makes the conditions `Misconfigured` and `Stalled`, and the states of those names, agree with the diagnosis.
fn set_conditions(status: &mut TrainJobStatus, is_stalled: bool, now: Timestamp) {
    let is_misconfigured = status.diagnosis.as_ref().is_some_and(|it| it.reason.class() == Class::Misconfiguration);
    for (type_, state, holds) in [
        (ConditionType::Misconfigured, State::Misconfigured, is_misconfigured),
        (ConditionType::Stalled, State::Stalled, is_stalled),
    ] {
        match &status.diagnosis {
            Some(diagnosis) if holds => {
                let condition = conditions::new(type_, true, &diagnosis.reason.to_string(), &diagnosis.message, now);
                conditions::set(status, condition);
                status.state = Some(state);
            }
            _ => conditions::remove(status, type_),
        }
    }
}

fn record_response(response: Response, status: &mut TrainJobStatus, now: Timestamp) {
    match response {
        Response::Wait => {}
        Response::BackOff(until) => status.back_off_until = Some(Time(until)),
        Response::Launch(launch) => record_launch(launch, status),
        Response::RestartInPlace(launch, charged) => {
            status.charged_restarts = Some(charged);
            record_launch(launch, status);
        }
        Response::Complete => {
            let message = "the job has succeeded on the nodes that it had";
            status.conditions = vec![conditions::new(ConditionType::Complete, true, "AllNodesCompleted", message, now)];
            status.diagnosis = None;
        }
        Response::Restart(recovery, launch) => {
            status.launch = launch.or(status.launch.take());
            status.recovery = Some(recovery);
            status.state = Some(State::Restarting);
            status.diagnosis = None;
            conditions::remove(status, ConditionType::Stalled);
        }
        Response::Fail { reason, message } => {
            status.conditions = vec![conditions::new(ConditionType::Failed, true, reason, &message, now)];
        }
    }
}

fn record_nodes(change: NodeChange, status: &mut TrainJobStatus, now: Timestamp) {
    match change {
        NodeChange::Avoid(node) => {
            status.avoided_nodes.retain(|stored| stored.name != node.name);
            status.avoided_nodes.push(node);
        }
        NodeChange::Clear(fault, names) => {
            status.avoided_nodes.retain(|stored| !names.contains(&stored.name));
            status.fault_on_any_node = Some(fault);
        }
        NodeChange::EndRetry(name) => {
            status.avoided_nodes.iter_mut().filter(|node| node.name == name).for_each(|node| node.retrying = false);
        }
        NodeChange::Retry => {
            for node in status.avoided_nodes.iter_mut().filter(|node| !node.retrying) {
                (node.retrying, node.retry_time) = (true, Some(Time(now)));
            }
        }
    }
}

fn record_launch(launch: Launch, status: &mut TrainJobStatus) {
    let stored = status.launch.as_ref().filter(|stored| stored.job_uid == launch.job_uid);
    if launch.message.is_some() && stored.is_none_or(|stored| stored.attempt < launch.attempt) {
        status.restarts_in_place = Some(status.restarts_in_place.unwrap_or(0).saturating_add(1));
        if status.state == Some(State::Running) {
            status.state = Some(State::Restarting);
        }
        // The ranks that fail for the loss of a node are in no crash loop.
        if let Some(failure) = status.last_failure.as_mut().filter(|_| launch.members().is_some_and(<[_]>::is_empty)) {
            failure.short_attempts = 0;
        }
    }
    status.launch = Some(launch);
}
