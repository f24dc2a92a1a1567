//! Why a pod is not made, not placed or not started.

mod controller;
mod creation;
mod init;
mod node;
mod scheduling;
mod workers;

use crate::observed::JobSetFacts;
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::{Class, Reason};
use trainyard_api::trainjob::{Diagnosis, Failure};

use crate::crash::Relapse;
use crate::{Cause, ChildJob, Evidence};

/// One look at a job that is free to run.
pub(crate) struct Look<'a> {
    pub jobset: &'a JobSetFacts,
    pub children: &'a [ChildJob],
    pub evidence: &'a Evidence,
    pub relapses: &'a [Relapse<'a>],
    /// The stored diagnosis.
    pub held: Option<&'a Diagnosis>,
    pub failure: Option<&'a Failure>,
    /// Whether that is not stored yet.
    pub is_failure_new: bool,
    pub resumed: Option<Timestamp>,
    /// When the Jobs that a restart for a stall replaced were gone. The time now, while they are not.
    pub emptied: Option<Timestamp>,
    pub now: Timestamp,
}

/// What holds up one pod, or the pods that one Job lacks.
struct Snag<'a> {
    reason: Reason,
    /// What follows "2 of 4 pods".
    text: String,
    hint: Option<String>,
    pod: Option<&'a str>,
    /// How many pods; none for what holds up the job as a whole.
    count: i32,
    began: Option<Timestamp>,
    /// How long after it began it is first worth a word.
    patience: SignedDuration,
    /// While another try is under way, when that will count as a success.
    mended_at: Option<Timestamp>,
    /// When its evidence will be too old to believe.
    lapses_at: Option<Timestamp>,
}

/// A reason that is a crash elsewhere is a start-up fault while it keeps a pod waiting.
pub(crate) fn class_of(reason: Reason) -> Class {
    if reason.class() == Class::Crash { Class::StartUp } else { reason.class() }
}

impl<'a> Snag<'a> {
    fn new(reason: Reason, pod: Option<&'a str>, text: String) -> Self {
        let count = pod.is_some().into();
        let patience = SignedDuration::ZERO;
        Self { reason, text, hint: None, pod, count, began: None, patience, mended_at: None, lapses_at: None }
    }

    fn ends(&self) -> impl Iterator<Item = Timestamp> {
        self.mended_at.into_iter().chain(self.lapses_at)
    }

    fn after(self, began: Timestamp, patience: SignedDuration) -> Self {
        Self { began: Some(began), patience, ..self }
    }

    fn due(&self) -> Option<Timestamp> {
        self.began?.checked_add(self.patience).ok().filter(|_| !self.patience.is_zero())
    }
}

/// The gravest thing that holds the job up.
pub(crate) struct Holdup {
    pub cause: Cause,
    /// When the objects say that it began.
    pub began: Option<Timestamp>,
    /// Whether each pod that it affects is having another try.
    pub is_retrying: bool,
}

impl Look<'_> {
    fn holds(&self, reason: Reason) -> bool {
        self.held.is_some_and(|diagnosis| diagnosis.reason == reason)
    }

    /// Also returns when the answer could change with nothing but the time.
    pub(crate) fn holdup(&self) -> (Option<Holdup>, Option<Timestamp>) {
        let finders = [controller::snags, creation::snags, scheduling::snags, node::snags, init::snags, workers::snags];
        let mut snags: Vec<_> = finders.iter().flat_map(|find| find(self)).collect();
        snags.retain(|snag| snag.ends().all(|time| time > self.now));
        let times = snags.iter().flat_map(|snag| snag.due().into_iter().chain(snag.ends()));
        let requeue_at = times.filter(|time| *time > self.now).min();

        let ripe =
            snags.iter().filter(|snag| self.holds(snag.reason) || snag.due().is_none_or(|time| time <= self.now));
        let Some(first) = ripe.min_by_key(|snag| (class_of(snag.reason), snag.reason as usize)) else {
            return (node::remembered(self), requeue_at);
        };
        let alike = || snags.iter().filter(|snag| snag.reason == first.reason);
        let message = match alike().fold(0_i32, |sum, snag| sum.saturating_add(snag.count)) {
            0 => first.text.clone(),
            count => format!("{count} of {} {}", self.pods_due(count), first.text),
        };
        let cause = Cause::new(first.reason, message, first.hint.as_deref().unwrap_or(first.reason.fix()));
        let holdup = Holdup {
            cause: cause.in_pods(alike().filter_map(|snag| snag.pod)),
            began: alike().filter_map(|snag| snag.began).min(),
            is_retrying: alike().all(|snag| snag.mended_at.is_some()),
        };
        (Some(holdup), requeue_at)
    }

    fn pods_due(&self, at_least: i32) -> String {
        let open = self.children.iter().filter(|child| !child.finished && !child.deleting);
        match open.fold(0_i32, |sum, child| sum.saturating_add(child.pods_wanted)).max(at_least) {
            1 => "1 pod".into(),
            count => format!("{count} pods"),
        }
    }
}
