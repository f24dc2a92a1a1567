//! What the status keeps of a job's past: its attempts, and where its time went.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::status::unless_unknown;

/// One try at training. A suspension does not end it.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AttemptStatus {
    /// How often the job had restarted before.
    pub number: i32,
    /// When it began.
    pub start_time: Time,
    /// When the probe first saw its ranks step, or did so again after a resume.
    pub first_step_time: Option<Time>,
    /// When it ended.
    pub end_time: Option<Time>,
    /// Why it failed or was stopped.
    pub reason: Option<String>,
    /// The pod that is to blame.
    pub pod: Option<String>,
    /// That pod's node.
    pub node: Option<String>,
    /// Whether its end counted as the job's own fault. This is absent until it has ended.
    pub charged: Option<bool>,
    /// True if that pod crashed or hung, and nothing shows whether the job or the node is at fault.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unexplained: bool,
    /// The pod that kept the others waiting in each step.
    pub straggler: Option<PodOnNode>,
    /// Its part of `timeSpent.trainingSeconds`.
    #[serde(default)]
    pub training_seconds: i64,
    /// What its stalls and its end have cost, until the job trained again.
    #[serde(default)]
    pub lost_seconds: i64,
}

impl AttemptStatus {
    /// The status keeps this many: the first, and the latest.
    pub const KEPT: usize = 10;

    /// An attempt that has just begun.
    pub fn new(number: i32, start_time: Time) -> Self {
        Self {
            number,
            start_time,
            first_step_time: None,
            end_time: None,
            reason: None,
            pod: None,
            node: None,
            charged: None,
            unexplained: false,
            straggler: None,
            training_seconds: 0,
            lost_seconds: 0,
        }
    }
}

/// A pod and its node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PodOnNode {
    /// The pod's name.
    pub pod: String,
    /// The node's name.
    pub node: String,
}

/// The seconds of a job's life until `since`. The time after that belongs to `phase`, so it costs no write.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TimeSpent {
    /// The job was suspended, or waited for quota or for room.
    pub queued_seconds: i64,
    /// Its pods and its script were starting, for the first time or after a resume.
    pub starting_seconds: i64,
    /// It trained.
    pub training_seconds: i64,
    /// It was stalled, or was restarting.
    pub lost_seconds: i64,
    /// Queued, Starting, Training or Lost. This is absent once the job has finished.
    #[serde(default, deserialize_with = "unless_unknown")]
    #[schemars(with = "Option<String>")]
    pub phase: Option<TimePhase>,
    /// When the seconds were last added up.
    pub since: Time,
    /// How many GPUs and other devices the job's pods ask for in all.
    #[serde(default)]
    pub accelerators: i64,
}

/// What a job spends its time on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumIter)]
#[expect(missing_docs, reason = "the fields of `TimeSpent` describe them")]
pub enum TimePhase {
    Queued,
    Starting,
    Training,
    Lost,
}

impl TimeSpent {
    /// That of a job which has done nothing but wait from this time on.
    pub fn queued_since(since: Time) -> Self {
        Self {
            queued_seconds: 0,
            starting_seconds: 0,
            training_seconds: 0,
            lost_seconds: 0,
            phase: Some(TimePhase::Queued),
            since,
            accelerators: 0,
        }
    }

    /// The seconds in one phase, until `since`.
    pub fn seconds(&self, phase: TimePhase) -> i64 {
        match phase {
            TimePhase::Queued => self.queued_seconds,
            TimePhase::Starting => self.starting_seconds,
            TimePhase::Training => self.training_seconds,
            TimePhase::Lost => self.lost_seconds,
        }
    }

    /// Adds the time from `since` until `end` to a phase, and returns its seconds.
    pub fn add_until(&mut self, end: Timestamp, phase: TimePhase) -> i64 {
        let seconds = end.as_second().saturating_sub(self.since.0.as_second()).max(0);
        let total = match phase {
            TimePhase::Queued => &mut self.queued_seconds,
            TimePhase::Starting => &mut self.starting_seconds,
            TimePhase::Training => &mut self.training_seconds,
            TimePhase::Lost => &mut self.lost_seconds,
        };
        *total = total.saturating_add(seconds);
        self.since.0 = self.since.0.max(end);
        seconds
    }

    /// The seconds as they stand now, with those of the current phase.
    #[must_use]
    pub fn at(&self, now: Timestamp) -> Self {
        let mut current = self.clone();
        if let Some(phase) = self.phase {
            current.add_until(now, phase);
        }
        current
    }

    /// The seconds outside the queue.
    pub fn held_seconds(&self) -> i64 {
        self.starting_seconds.saturating_add(self.training_seconds).saturating_add(self.lost_seconds)
    }
}
