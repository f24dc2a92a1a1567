//! The Events that a diagnosis reads.

use k8s_openapi::api::core::v1::Event;
use k8s_openapi::jiff::Timestamp;

use crate::cause::shorten;

/// What decisions read of an Event.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EventFacts {
    /// The name of the JobSet, Job or pod that it is about.
    pub subject: String,
    pub(crate) subject_uid: String,
    pub(crate) topic: Topic,
    /// The Event's reason.
    pub reason: String,
    /// What happened.
    pub message: String,
    /// When it first happened.
    pub first_seen: Timestamp,
    /// When it last happened.
    pub last_seen: Timestamp,
}

/// The step of a job's start that an Event is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    JobCreation,
    PodCreation,
    Volume,
    Sandbox,
    DeviceClaim,
    PullStarted,
    /// A pull or the creation of a container has failed.
    StartFailed,
}

impl EventFacts {
    /// The field selectors that find them all. A pod's status stands still during a pull, so only the second tells a
    /// pull that is under way from the failure before it.
    pub const SELECTORS: [&str; 2] = ["type=Warning", "reason=Pulling,involvedObject.kind=Pod"];

    /// Returns `None` for an Event that no diagnosis reads. That leaves out failed probes, whose text is a program's output.
    pub fn of(event: Event) -> Option<Self> {
        let (subject, reason) = (event.involved_object, event.reason?);
        let topic = match (subject.kind?.as_str(), reason.as_str()) {
            ("JobSet", _) if reason.ends_with("CreationFailed") => Topic::JobCreation,
            ("Job", "FailedCreate") => Topic::PodCreation,
            ("Pod", "FailedMount" | "FailedAttachVolume" | "FailedMapVolume") => Topic::Volume,
            ("Pod", "FailedCreatePodSandBox" | "NetworkNotReady" | "FailedPrepareDynamicResources") => Topic::Sandbox,
            ("Pod", "FailedResourceClaimCreation") => Topic::DeviceClaim,
            ("Pod", "Pulling") => Topic::PullStarted,
            ("Pod", "Failed") => Topic::StartFailed,
            _ => return None,
        };
        let first_seen = event.first_timestamp.or(event.metadata.creation_timestamp)?.0;
        let repeated = event.series.and_then(|series| Some(series.last_observed_time?.0));
        let last_seen = repeated.or(event.last_timestamp.map(|it| it.0)).unwrap_or(first_seen);
        // The recorder merges Events whose texts differ, as those with a generated name do, and says so.
        let message = event.message.unwrap_or_default().replace("(combined from similar events): ", "");
        let (subject, subject_uid) = (subject.name?, subject.uid?);
        Some(Self { subject, subject_uid, topic, reason, message: shorten(message), first_seen, last_seen })
    }
}
