//! What a change of status is worth: an Event, a write at once, or a write that can wait for the next change.

use std::fmt::Display;

use trainyard_api::reason::{Class, Reason};
use trainyard_api::trainjob::{AvoidedNode, ConditionType, State, TrainJobStatus};

use crate::cause::shorten;

/// The content of an Event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// True if its type is `Warning`, not `Normal`.
    pub is_warning: bool,
    /// Its reason, which is one word.
    pub reason: String,
    /// Its message, which is one line.
    pub message: String,
}

impl Event {
    /// A warning. A long message is cut short.
    pub fn warning(reason: &str, message: impl Into<String>) -> Self {
        Self { is_warning: true, reason: reason.into(), message: shorten(message.into()) }
    }

    /// A warning that ends with what to do about it.
    pub fn with_fix(reason: &str, fault: impl Display, fix: &str) -> Self {
        Self::warning(reason, format!("{fault}. Fix: {fix}"))
    }

    fn normal(reason: &str, message: &str) -> Self {
        Self { is_warning: false, ..Self::warning(reason, message) }
    }
}

/// The Events that are due once `new` is stored. A job that is created suspended gets none, since a queue may hold
/// thousands of those.
pub fn events_for(old: &TrainJobStatus, new: &TrainJobStatus) -> Vec<Event> {
    let mut events = Vec::new();
    if new.is(ConditionType::Suspended) && !old.is(ConditionType::Suspended) && old.has_started() {
        events.push(Event::normal("Suspended", "the job is suspended, and its pods are being stopped"));
    }
    if old.is(ConditionType::Suspended) && !new.is(ConditionType::Suspended) && !new.is_finished() {
        events.push(Event::normal("Resumed", "the job was resumed"));
    }
    // JobSet may restart once more before it is stopped, or have done so unseen before the end.
    if let (Some(before), Some(restarts)) = (old.restarts, new.restarts)
        && restarts > before
        && !new.is_finished()
    {
        let stall = new.recovery.as_ref().filter(|recovery| recovery.number > old.recoveries());
        let wait = new.back_off_until.as_ref().filter(|_| new.back_off_until != old.back_off_until);
        let what = if new.charged_stall_restarts() > old.charged_stall_restarts() { "a stall" } else { "other nodes" };
        let why = stall.map(|it| format!(", for {what}: {}", it.message));
        let why = why.or(wait.map(|until| format!(", after a wait until {}", until.0))).unwrap_or_default();
        let launch = new.launch.as_ref().filter(|it| it.attempt == restarts && it.start_time.is_some());
        events.push(match launch.and_then(|it| it.message.as_ref()) {
            Some(why) => {
                Event::warning("Restarting", format!("the ranks restart in their pods; restart {restarts}: {why}"))
            }
            None => Event::warning("Restarting", format!("all pods are being made again; restart {restarts}{why}")),
        });
    }
    if new.state == Some(State::Running) && old.state != new.state {
        let is_shrunk = new.training_nodes.is_some_and(|nodes| Some(nodes) < new.total_nodes);
        events.push(Event::normal(
            "Running",
            if is_shrunk { "enough training pods run" } else { "the training pods all run" },
        ));
    }
    if new.is(ConditionType::Complete) && !old.is_finished() {
        events.push(Event::normal("Complete", "the job succeeded"));
    }
    // A result that Kubeflow Trainer stored is old news.
    if !old.is_finished() || old.diagnosis.is_some() {
        events.extend(about_cause(old, new));
    }
    events.extend(about_nodes(old, new));
    events
}

fn about_nodes(old: &TrainJobStatus, new: &TrainJobStatus) -> Vec<Event> {
    let changed = new.avoided_nodes.iter().filter(|node| !old.avoided_nodes.contains(node));
    let changed = changed.map(|AvoidedNode { name, reason, retrying, .. }| {
        if *retrying {
            Event::warning("RetryingNode", format!("no other node fits, so the job tries node {name} again"))
        } else {
            Event::warning("AvoidingNode", format!("the job's new pods stay off node {name}, because of {reason}"))
        }
    });
    let cleared = old.avoided_nodes.iter().filter(|it| new.avoided_nodes.iter().all(|node| node.name != it.name));
    let cleared = cleared.map(|AvoidedNode { name, reason, .. }| {
        let message = format!("{reason} has followed the job to other nodes, so node {name} is not to blame");
        Event::warning("FaultOnAnyNode", message)
    });
    changed.chain(cleared).collect()
}

fn about_cause(old: &TrainJobStatus, new: &TrainJobStatus) -> Vec<Event> {
    let reason_of = |status: &TrainJobStatus| status.diagnosis.as_ref().map(|diagnosis| diagnosis.reason);
    let new_reason = match reason_of(new) {
        reason if reason == reason_of(old) => None,
        Some(Reason::Queued) if !old.has_started() => None,
        reason => reason,
    };
    let mut events = Vec::new();
    // A new failure is announced even if the job recovered before it could be the diagnosis, or a graver one hides it.
    if let Some(failure) = &new.last_failure
        && failure.reason != Reason::PeerLost
        && new_reason != Some(failure.reason)
        && old.last_failure.as_ref().is_none_or(|stored| {
            let has_restarted = old.launch.as_ref().is_some_and(|it| it.start_time.as_ref() > Some(&stored.time));
            (stored.reason, stored.attempt) != (failure.reason, failure.attempt)
                || (has_restarted && stored.time != failure.time)
        })
    {
        events.push(Event::with_fix(&failure.reason.to_string(), &failure.message, &failure.hint));
    }

    let Some(diagnosis) = &new.diagnosis else { return events };
    // A known cause is announced once more when it stalls or fails the job.
    let escalation = [ConditionType::Stalled, ConditionType::Failed].into_iter().find(|it| new.is(*it) && !old.is(*it));
    let reason = match (new_reason, escalation) {
        (Some(reason), _) => reason.to_string(),
        (None, Some(condition)) => condition.as_ref().into(),
        (None, None) => return events,
    };
    let may_be_normal = diagnosis.reason.class() == Class::InLine
        || matches!(diagnosis.reason, Reason::NoProgress | Reason::RankBehind | Reason::Shrunk);
    let is_warning = !may_be_normal || new.is(ConditionType::Stalled) || new.is_finished();
    events.push(Event { is_warning, ..Event::with_fix(&reason, &diagnosis.message, &diagnosis.hint) });
    events
}

/// True if only the progress report differs, which can wait for longer still.
pub fn is_only_a_report(old: &TrainJobStatus, new: &TrainJobStatus) -> bool {
    let (trainer_status, last_report_time) = (new.trainer_status.clone(), new.last_report_time.clone());
    *new == TrainJobStatus { trainer_status, last_report_time, ..old.clone() }
}

/// True if only counters and wording differ, so that the write may be merged with the next.
pub fn is_minor_change(old: &TrainJobStatus, new: &TrainJobStatus) -> bool {
    let milestones = |status: &TrainJobStatus| {
        let conditions = status.conditions.iter().map(|it| [&it.type_, &it.status, &it.reason].map(String::clone));
        let reason = status.diagnosis.as_ref().map(|it| it.reason);
        let failure =
            status.last_failure.as_ref().map(|it| (it.reason, it.pod.clone(), it.culprits.clone(), it.time.clone()));
        let clocks = (status.start_time.clone(), status.last_resume_time.clone());
        (
            status.state,
            conditions.collect::<Vec<_>>(),
            reason,
            failure,
            clocks,
            status.restarts,
            status.jobset_uid.clone(),
            (status.recovery.clone(), status.launch.clone()),
            (status.kept_logs.clone(), status.avoided_nodes.clone(), status.charged_restarts),
        )
    };
    milestones(old) == milestones(new)
}
