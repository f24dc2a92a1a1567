//! Why a job does not run, in words.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::{Diagnosis, Ownership, RuntimeRef};

/// What the API allows in an Event, and as much as anyone reads in a status.
const MAX_TEXT_BYTES: usize = 1024;
const MAX_PODS: usize = 3;

/// A diagnosis without its time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    reason: Reason,
    message: String,
    hint: String,
    pods: Vec<String>,
}

impl Cause {
    /// Long texts are cut short.
    pub fn new(reason: Reason, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { reason, message: shorten(message.into()), hint: shorten(hint.into()), pods: Vec::new() }
    }

    /// With the reason's general hint.
    pub fn plain(reason: Reason, message: impl Into<String>) -> Self {
        Self::new(reason, message, reason.fix())
    }

    pub(crate) fn stored(Diagnosis { reason, message, hint, pods, .. }: &Diagnosis) -> Self {
        Self { reason: *reason, message: message.clone(), hint: hint.clone(), pods: pods.clone() }
    }

    pub(crate) fn with_hint(self, hint: &str) -> Self {
        Self { hint: hint.into(), ..self }
    }

    /// Names the first few of these pods.
    pub(crate) fn in_pods<'a>(self, pods: impl IntoIterator<Item = &'a str>) -> Self {
        let mut pods: Vec<_> = pods.into_iter().collect();
        pods.sort_unstable_by_key(|name| (name.len(), *name));
        Self { pods: pods.into_iter().take(MAX_PODS).map(str::to_owned).collect(), ..self }
    }

    /// The job's runtime does not exist.
    pub fn runtime_not_found(runtime: &RuntimeRef) -> Self {
        Self::plain(Reason::RuntimeNotFound, runtime.not_found_message())
    }

    /// An object that the job needs to create is in the way.
    pub fn name_taken(kind: &str, name: &str, ownership: Ownership) -> Self {
        match ownership {
            Ownership::Foreign => Self::new(
                Reason::NameConflict,
                format!("{kind} {name:?} exists and does not belong to this job"),
                format!("submit the job under another name; or delete that {kind}, and the job starts by itself"),
            ),
            Ownership::Predecessor | Ownership::Own => Self::new(
                Reason::WaitingForCleanup,
                format!("an earlier {kind} {name:?} is still being deleted"),
                format!(
                    "wait; if this lasts, look at that {kind}'s finalizers and at pods that do not stop, or delete it"
                ),
            ),
        }
    }

    /// The reason.
    pub fn reason(&self) -> Reason {
        self.reason
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn into_diagnosis(self, previous: Option<&Diagnosis>, now: Timestamp) -> Diagnosis {
        let since = previous.filter(|it| it.reason == self.reason).map_or(Time(now), |it| it.since.clone());
        Diagnosis { reason: self.reason, message: self.message, hint: self.hint, pods: self.pods, since }
    }
}

pub(crate) fn shorten(mut text: String) -> String {
    if text.len() > MAX_TEXT_BYTES {
        text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES - "...".len()));
        text.push_str("...");
    }
    text
}
