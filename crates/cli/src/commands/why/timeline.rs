//! What happened to a job, in order. Events expire after an hour, so the status fills in for them.

use k8s_openapi::api::core::v1::Event;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, Time};
use serde::Serialize;
use trainyard_api::reason::Class;
use trainyard_api::trainjob::{ConditionType, TrainJobStatus};

use super::objects::{Analysis, JobObjects};

#[derive(Serialize)]
pub(super) struct Entry {
    pub time: Time,
    pub reason: String,
    pub message: String,
}

impl Entry {
    /// An Event's message ends with its fix, which the timeline leaves out.
    fn new(time: &Time, reason: &str, message: &str) -> Self {
        let message = message.split_once(". Fix: ").map_or(message, |(message, _)| message);
        Self { time: time.clone(), reason: reason.into(), message: message.into() }
    }
}

pub(super) fn of(objects: &JobObjects, Analysis { metadata, status, .. }: &Analysis) -> Vec<Entry> {
    let mut entries = Vec::new();
    if let Some(time) = &metadata.creation_timestamp {
        entries.push(Entry::new(time, "Submitted", ""));
    }
    entries.extend(from_events(&objects.events, metadata));
    for entry in from_status(status) {
        if entries.iter().all(|earlier| earlier.reason != entry.reason) {
            entries.push(entry);
        }
    }
    // An Event has the time when the operator saw the change, which can be after the job's end.
    if let Some(end) = entries.iter().find(|entry| is_end(entry)).map(|entry| entry.time.0) {
        for entry in &mut entries {
            entry.time.0 = entry.time.0.min(end);
        }
    }
    entries.sort_by_key(|entry| (is_end(entry), entry.time.0));
    entries
}

fn from_events(events: &[Event], job: &ObjectMeta) -> Vec<Entry> {
    let mut events: Vec<_> = events.iter().filter(|event| event.involved_object.uid == job.uid).collect();
    // Timestamps have only whole seconds, so the resource version orders the Events within one.
    events.sort_by_key(|event| event.metadata.resource_version.as_ref().and_then(|it| it.parse::<u64>().ok()));
    let entry = |event: &Event| {
        let time = event.first_timestamp.as_ref().or(event.metadata.creation_timestamp.as_ref())?;
        Some(Entry::new(time, event.reason.as_deref()?, event.message.as_deref()?))
    };
    events.into_iter().filter_map(entry).collect()
}

fn from_status(status: &TrainJobStatus) -> Vec<Entry> {
    let mut entries = Vec::new();
    if let Some(time) = &status.last_resume_time {
        entries.push(Entry::new(time, "Resumed", ""));
    }
    if let Some(failure) = &status.last_failure {
        entries.push(Entry::new(&failure.time, &failure.reason.to_string(), &failure.message));
    }
    // The last failure and the conditions already cover a crash and an ending.
    if let Some(diagnosis) = &status.diagnosis
        && !matches!(diagnosis.reason.class(), Class::Crash | Class::Ending)
    {
        entries.push(Entry::new(&diagnosis.since, &diagnosis.reason.to_string(), &diagnosis.message));
    }
    for type_ in [ConditionType::Suspended, ConditionType::Stalled, ConditionType::Complete, ConditionType::Failed] {
        if status.is(type_)
            && let Some(condition) = status.condition(type_)
        {
            entries.push(Entry::new(&condition.last_transition_time, &condition.type_, &condition.reason));
        }
    }
    entries
}

fn is_end(entry: &Entry) -> bool {
    [ConditionType::Complete, ConditionType::Failed].iter().any(|type_| type_.as_ref() == entry.reason)
}
