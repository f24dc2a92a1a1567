//! What happened to a job, in order. Events expire after an hour, so the status fills in for them.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde::Serialize;
use trainyard_api::reason::Class;
use trainyard_api::trainjob::ConditionType;

use super::dossier::{Dossier, Findings};

#[derive(Serialize)]
pub(super) struct Moment {
    pub time: Time,
    pub reason: String,
    pub message: String,
}

pub(super) fn of(dossier: &Dossier, Findings { metadata, status, .. }: &Findings) -> Vec<Moment> {
    let moment = |time: &Time, reason: &str, message: &str| Moment {
        time: time.clone(),
        reason: reason.into(),
        message: message.split(". Fix: ").next().unwrap_or(message).into(),
    };
    let mut events: Vec<_> = dossier.events.iter().filter(|event| event.involved_object.uid == metadata.uid).collect();
    // Times have whole seconds.
    events.sort_by_key(|event| event.metadata.resource_version.as_ref().and_then(|it| it.parse::<u64>().ok()));
    let events = events.iter().filter_map(|event| {
        let time = event.first_timestamp.as_ref().or(event.metadata.creation_timestamp.as_ref())?;
        Some(moment(time, event.reason.as_deref()?, event.message.as_deref()?))
    });
    let mut moments: Vec<_> =
        metadata.creation_timestamp.iter().map(|time| moment(time, "Submitted", "")).chain(events).collect();

    let failure = status.last_failure.iter().map(|it| moment(&it.time, &it.reason.to_string(), &it.message));
    let holdup = status.diagnosis.iter().filter(|it| !matches!(it.reason.class(), Class::Crash | Class::Ending));
    let holdup = holdup.map(|it| moment(&it.since, &it.reason.to_string(), &it.message));
    let resumed = status.last_resume_time.iter().map(|time| moment(time, "Resumed", ""));
    let milestones = [ConditionType::Suspended, ConditionType::Stalled, ConditionType::Complete, ConditionType::Failed];
    let milestones =
        milestones.into_iter().filter(|type_| status.is(*type_)).filter_map(|type_| status.condition(type_));
    let milestones = milestones.map(|it| moment(&it.last_transition_time, &it.type_, &it.reason));
    for known in resumed.chain(failure).chain(holdup).chain(milestones) {
        if moments.iter().all(|told| told.reason != known.reason) {
            moments.push(known);
        }
    }
    // An Event has the time when the operator saw the change, which can be after the job's end.
    let end = moments.iter().find(|moment| is_end(moment)).map(|moment| moment.time.clone());
    for moment in &mut moments {
        moment.time = end.iter().fold(&moment.time, Ord::min).clone();
    }
    moments.sort_by_key(|moment| (is_end(moment), moment.time.0));
    moments
}

fn is_end(moment: &Moment) -> bool {
    [ConditionType::Complete, ConditionType::Failed].iter().any(|type_| type_.as_ref() == moment.reason)
}
