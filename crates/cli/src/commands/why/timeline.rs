//! What happened to a job, in order. Events expire after an hour, so the status fills in for them.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde::Serialize;
use trainyard_api::reason::Class;
use trainyard_api::trainjob::ConditionType;

use super::objects::{Analysis, JobObjects};

#[derive(Serialize)]
pub(super) struct Entry {
    pub time: Time,
    pub reason: String,
    pub message: String,
}

pub(super) fn of(objects: &JobObjects, Analysis { metadata, status, .. }: &Analysis) -> Vec<Entry> {
    let entry = |time: &Time, reason: &str, message: &str| Entry {
        time: time.clone(),
        reason: reason.into(),
        message: message.split(". Fix: ").next().unwrap_or(message).into(),
    };
    let mut events: Vec<_> = objects.events.iter().filter(|event| event.involved_object.uid == metadata.uid).collect();
    // Times have whole seconds.
    events.sort_by_key(|event| event.metadata.resource_version.as_ref().and_then(|it| it.parse::<u64>().ok()));
    let events = events.iter().filter_map(|event| {
        let time = event.first_timestamp.as_ref().or(event.metadata.creation_timestamp.as_ref())?;
        Some(entry(time, event.reason.as_deref()?, event.message.as_deref()?))
    });
    let mut entries: Vec<_> =
        metadata.creation_timestamp.iter().map(|time| entry(time, "Submitted", "")).chain(events).collect();

    let failure = status.last_failure.iter().map(|it| entry(&it.time, &it.reason.to_string(), &it.message));
    let waiting = status.diagnosis.iter().filter(|it| !matches!(it.reason.class(), Class::Crash | Class::Ending));
    let waiting = waiting.map(|it| entry(&it.since, &it.reason.to_string(), &it.message));
    let resumed = status.last_resume_time.iter().map(|time| entry(time, "Resumed", ""));
    let milestones = [ConditionType::Suspended, ConditionType::Stalled, ConditionType::Complete, ConditionType::Failed];
    let milestones =
        milestones.into_iter().filter(|type_| status.is(*type_)).filter_map(|type_| status.condition(type_));
    let milestones = milestones.map(|it| entry(&it.last_transition_time, &it.type_, &it.reason));
    for known in resumed.chain(failure).chain(waiting).chain(milestones) {
        if entries.iter().all(|told| told.reason != known.reason) {
            entries.push(known);
        }
    }
    // An Event has the time when the operator saw the change, which can be after the job's end.
    let end = entries.iter().find(|entry| is_end(entry)).map(|entry| entry.time.clone());
    for entry in &mut entries {
        entry.time = end.iter().fold(&entry.time, Ord::min).clone();
    }
    entries.sort_by_key(|entry| (is_end(entry), entry.time.0));
    entries
}

fn is_end(entry: &Entry) -> bool {
    [ConditionType::Complete, ConditionType::Failed].iter().any(|type_| type_.as_ref() == entry.reason)
}
