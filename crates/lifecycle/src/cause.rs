//! Why a job does not run, in words.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::{Diagnosis, Failure, Ownership, RuntimeRef};

/// The API allows no more in an Event, and nobody reads more in a status.
const MAX_TEXT_BYTES: usize = 1024;
const MAX_PODS: usize = 3;

/// A diagnosis without its time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    reason: Reason,
    message: String,
    hint: String,
    /// This is boxed because a cause is also returned as an error.
    culprit: Box<Culprit>,
}

/// The pods, the rank and the line that a cause names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Culprit {
    pods: Vec<String>,
    rank: Option<i32>,
    location: Option<String>,
}

impl Cause {
    /// A cause with a hint of its own. Long texts are cut short.
    pub fn new(reason: Reason, message: impl Into<String>, hint: impl Into<String>) -> Self {
        let (message, hint) = (shorten(message.into()), shorten(hint.into()));
        Self { reason, message, hint, culprit: Box::default() }
    }

    /// A cause with its reason's general hint.
    pub fn plain(reason: Reason, message: impl Into<String>) -> Self {
        Self::new(reason, message, reason.fix())
    }

    pub(crate) fn of_diagnosis(diagnosis: &Diagnosis) -> Self {
        let Diagnosis { reason, message, hint, pods, rank, location, .. } = diagnosis.clone();
        Self { reason, message, hint, culprit: Box::new(Culprit { pods, rank, location }) }
    }

    /// The cause for a job that has not recovered from this failure.
    pub(crate) fn of_failure(failure: &Failure) -> Self {
        let message = match failure.count {
            count @ 2.. if failure.culprits.is_empty() => format!("{count} pods failed; first, {}", failure.message),
            _ => failure.message.clone(),
        };
        Self::new(failure.reason, message, &failure.hint).in_place_of(failure)
    }

    /// Names the pods, the rank and the location of this failure.
    pub(crate) fn in_place_of(self, failure: &Failure) -> Self {
        let pods = failure.pods().take(MAX_PODS).map(str::to_owned).collect();
        Self { culprit: Box::new(Culprit { pods, rank: failure.rank, location: failure.location.clone() }), ..self }
    }

    /// Names this rank, with its pod and its place in the user's code.
    pub(crate) fn in_rank(self, pod: &str, rank: i32, location: Option<String>) -> Self {
        Self { culprit: Box::new(Culprit { pods: vec![pod.into()], rank: Some(rank), location }), ..self }
    }

    /// Adds a clause to the message.
    pub(crate) fn and(self, clause: &str) -> Self {
        Self { message: shorten(format!("{}; {clause}", self.message)), ..self }
    }

    pub(crate) fn with_hint(self, hint: &str) -> Self {
        Self { hint: hint.into(), ..self }
    }

    /// Names the first few of these pods. Shorter names sort first, so that rank 2 comes before rank 10.
    pub(crate) fn in_pods<'a>(mut self, pods: impl IntoIterator<Item = &'a str>) -> Self {
        let mut pods: Vec<_> = pods.into_iter().collect();
        pods.sort_unstable_by_key(|name| (name.len(), *name));
        self.culprit.pods = pods.into_iter().take(MAX_PODS).map(str::to_owned).collect();
        self
    }

    /// The job's runtime does not exist.
    pub fn runtime_not_found(runtime: &RuntimeRef) -> Self {
        Self::plain(Reason::RuntimeNotFound, runtime.not_found_message())
    }

    /// Another object has the name of one that the job needs to create.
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

    /// The pod that it names first.
    pub(crate) fn culprit_pod(&self) -> Option<&str> {
        self.culprit.pods.first().map(String::as_str)
    }

    pub(crate) fn into_diagnosis(self, since: Timestamp) -> Diagnosis {
        let Self { reason, message, hint, culprit } = self;
        let Culprit { pods, rank, location } = *culprit;
        Diagnosis { reason, message, hint, pods, rank, location, since: Time(since) }
    }
}

/// Cuts a text down to what a status or an Event can hold.
pub(crate) fn shorten(mut text: String) -> String {
    if text.len() > MAX_TEXT_BYTES {
        text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES - "...".len()));
        text.push_str("...");
    }
    text
}
