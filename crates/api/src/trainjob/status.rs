//! The TrainJob's status.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use k8s_openapi::jiff::Timestamp;
use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::json;
use serde_with::{DefaultOnError, DeserializeAs, Same, skip_serializing_none};

use super::failure::{Failure, KeptLogs};
use super::history::{AttemptStatus, TimePhase, TimeSpent};
use super::launch::Launch;
use super::nodes::{AvoidedNode, FaultOnAnyNode};
use crate::jobset::JobCounts;
use crate::reason::Reason;
use crate::schema::{Builtin, atomic, keyed_by, rule};

/// What the job is doing, and why.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("minProperties" = 1))]
pub struct TrainJobStatus {
    /// One word for where the job stands: Pending, Suspended, Initializing, Running, Restarting, Stalled,
    /// Misconfigured, Complete or Failed.
    #[serde(default, deserialize_with = "unless_unknown")]
    #[schemars(with = "Option<String>")]
    pub state: Option<State>,
    /// Suspended, Misconfigured, Stalled, Complete and Failed. A healthy running job has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<Builtin<Condition>>", length(max = 8))]
    #[schemars(transform = keyed_by("type"), transform = condition_limits)]
    pub conditions: Vec<Condition>,
    /// Why the job waits, cannot run or has failed, and what to do about it.
    #[serde(default, deserialize_with = "unless_unknown")]
    pub diagnosis: Option<Diagnosis>,
    /// The first pod to fail in the latest attempt that failed. It stays when the job restarts and when the pod is gone.
    #[serde(default, deserialize_with = "unless_unknown")]
    pub last_failure: Option<Failure>,
    /// Where the ends of the logs of failed and stalled attempts are kept: the first, and the latest few.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(transform = atomic)]
    pub kept_logs: Vec<KeptLogs>,
    /// The first attempt and the latest nine.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(transform = atomic)]
    pub attempts: Vec<AttemptStatus>,
    /// Where the job's time went. This is absent while it has only ever waited in a queue.
    pub time_spent: Option<Box<TimeSpent>>,
    /// The nodes that the job's new pods stay off.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(transform = atomic)]
    pub avoided_nodes: Vec<AvoidedNode>,
    /// A fault that has followed the job from node to node, and so is blamed on none.
    pub fault_on_any_node: Option<FaultOnAnyNode>,
    /// The end of the latest wait before a restart, which follows a transient failure.
    pub back_off_until: Option<Time>,
    /// The latest restart for a stall, or to get to other nodes.
    pub recovery: Option<Recovery>,
    /// What the training pods were last ordered to run, in a job that restarts in place or is elastic.
    pub launch: Option<Launch>,
    /// For each of the runtime's jobs, how many of its Jobs are in each phase.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 100), transform = keyed_by("name"))]
    pub jobs_status: Vec<JobCounts>,
    /// The progress that the training code last reported.
    pub trainer_status: Option<TrainerStatus>,
    /// Why the logs of a search's trial could not be read for its objective.
    pub objective_error: Option<String>,
    /// When the latest report arrived, by the operator's clock, even if it could not be stored.
    pub last_report_time: Option<Time>,
    /// The longest time without a line of log that was diagnosed, and that the job then came out of by itself.
    pub longest_silence_seconds: Option<i64>,
    /// When the job was first allowed to make pods.
    pub start_time: Option<Time>,
    /// When the job last came out of suspension.
    pub last_resume_time: Option<Time>,
    /// When the job completed or failed.
    pub completion_time: Option<Time>,
    /// How often all of the job's ranks were restarted together, in new pods or in place.
    pub restarts: Option<i32>,
    /// How many of those restarts were in place, for a crash or for a change in the number of nodes.
    pub restarts_in_place: Option<i32>,
    /// How many of those restarts count against the runtime's `maxRestarts`, or against `max-restarts`.
    pub charged_restarts: Option<i32>,
    /// How many pods an elastic job trains on now.
    pub training_nodes: Option<i32>,
    /// How many training pods are ready.
    pub ready_nodes: Option<i32>,
    /// How many training pods the job needs.
    pub total_nodes: Option<i32>,
    /// The UID of the job's JobSet.
    #[serde(rename = "jobSetUID")]
    pub jobset_uid: Option<String>,
}

/// A later release may store a state or reason that this one lacks, and a rollback must still run the job.
pub(crate) fn unless_unknown<'de, D: Deserializer<'de>, T: Deserialize<'de>>(input: D) -> Result<Option<T>, D::Error> {
    DefaultOnError::<Same>::deserialize_as(input)
}

pub(crate) fn condition_limits(list: &mut Schema) {
    if let Some(fields) = list.pointer_mut("/items/properties") {
        fields["type"]["maxLength"] = json!(316);
        fields["status"]["enum"] = json!(["True", "False", "Unknown"]);
        fields["reason"]["minLength"] = json!(1);
        fields["reason"]["maxLength"] = json!(1024);
        fields["reason"]["pattern"] = json!("^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$");
        fields["message"]["maxLength"] = json!(32768);
        fields["observedGeneration"]["minimum"] = json!(0);
    }
}

impl TrainJobStatus {
    /// The condition of this type, whatever its value.
    pub fn condition(&self, type_: ConditionType) -> Option<&Condition> {
        self.conditions.iter().find(|condition| condition.type_ == type_.as_ref())
    }

    /// Whether the condition of this type is there and true.
    pub fn is(&self, type_: ConditionType) -> bool {
        self.condition(type_).is_some_and(|condition| condition.status == "True")
    }

    /// Whether the job was ever free to make pods. A status from Kubeflow Trainer shows it only in its counters.
    pub fn has_started(&self) -> bool {
        let had_pods = |it: &JobCounts| it.active > 0 || it.ready > 0 || it.succeeded > 0 || it.failed > 0;
        self.start_time.is_some() || self.jobs_status.iter().any(had_pods)
    }

    /// How many restarts count against `max-stall-restarts`.
    pub fn charged_stall_restarts(&self) -> i32 {
        self.recovery.as_ref().map_or(0, |recovery| recovery.number.saturating_sub(recovery.uncharged.unwrap_or(0)))
    }

    /// How often the job was restarted for a stall, or to get to other nodes.
    pub fn recoveries(&self) -> i32 {
        self.recovery.as_ref().map_or(0, |recovery| recovery.number)
    }

    /// How many of its restarts JobSet does not know of.
    pub fn own_restarts(&self) -> i32 {
        self.recoveries().saturating_add(self.restarts_in_place.unwrap_or(0))
    }

    /// When it was last resumed, or restarted for a stall.
    pub fn last_fresh_start(&self) -> Option<&Time> {
        self.last_resume_time.as_ref().max(self.recovery.as_ref().map(|recovery| &recovery.start_time))
    }

    /// When its JobSet was last due to come out of suspension: for a resume, or after the wait before a restart.
    pub fn last_unsuspended(&self) -> Option<&Time> {
        self.last_resume_time.as_ref().max(self.back_off_until.as_ref())
    }

    /// How often JobSet has restarted it.
    pub fn jobset_restarts(&self) -> Option<i32> {
        self.restarts.map(|all| all.saturating_sub(self.own_restarts()))
    }

    /// The attempt of this number, if it is still kept.
    pub fn attempt_mut(&mut self, number: i32) -> Option<&mut AttemptStatus> {
        self.attempts.iter_mut().find(|attempt| attempt.number == number)
    }

    /// The attempt whose stall or end costs the time that the job loses now.
    pub fn attempt_at_fault(&self) -> Option<&AttemptStatus> {
        let is_hung =
            self.is(ConditionType::Stalled) && self.diagnosis.as_ref().is_some_and(|it| it.reason != Reason::CrashLoop);
        let failed = self.attempts.iter().rev().take(2).find(|attempt| attempt.reason.is_some());
        failed.filter(|_| !is_hung).or(self.attempts.last())
    }

    /// Adds the time since the last count to a phase, and to the attempt of this number.
    pub fn count_time(&mut self, end: Timestamp, phase: TimePhase, number: Option<i32>) {
        let Some(seconds) = self.time_spent.as_mut().map(|spent| spent.add_until(end, phase)) else { return };
        let total = match (number.and_then(|number| self.attempt_mut(number)), phase) {
            (Some(attempt), TimePhase::Training) => &mut attempt.training_seconds,
            (Some(attempt), TimePhase::Lost) => &mut attempt.lost_seconds,
            _ => return,
        };
        *total = total.saturating_add(seconds);
    }

    /// Adds the time since the last count to the current phase.
    pub fn count_time_until(&mut self, end: Timestamp) {
        if let Some(phase) = self.time_spent.as_ref().and_then(|spent| spent.phase) {
            self.count_time(end, phase, self.attempt_for(phase));
        }
    }

    /// The number of the attempt that the time in this phase belongs to.
    pub fn attempt_for(&self, phase: TimePhase) -> Option<i32> {
        let attempt = if phase == TimePhase::Lost { self.attempt_at_fault() } else { self.attempts.last() };
        attempt.map(|attempt| attempt.number)
    }

    /// The node of the latest fault in this attempt, if that uses up no restart.
    pub fn node_to_blame(&self, attempt: i32) -> Option<&AvoidedNode> {
        self.avoided_nodes.iter().rfind(|node| node.attempt == attempt).filter(|node| node.is_forgiven())
    }

    /// Whether the job has its final result.
    pub fn is_finished(&self) -> bool {
        self.is(ConditionType::Complete) || self.is(ConditionType::Failed)
    }
}

/// The conditions of a TrainJob.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::AsRefStr)]
pub enum ConditionType {
    /// True while suspended; false from a resume until the training pods all run.
    Suspended,
    /// Present only while someone must change something.
    Misconfigured,
    /// Present only while the job makes no progress.
    Stalled,
    /// Final.
    Complete,
    /// Final.
    Failed,
}

/// The STATE column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumIter)]
pub enum State {
    /// The training pods do not all run yet.
    Pending,
    /// The job was told to have no pods.
    Suspended,
    /// An initializer is at work.
    Initializing,
    /// The training pods all run.
    Running,
    /// The ranks are being started again after a failure.
    Restarting,
    /// The job makes no progress.
    Stalled,
    /// Someone must change something.
    Misconfigured,
    /// The job succeeded.
    Complete,
    /// The job failed.
    Failed,
}

/// A cause and its remedy.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Diagnosis {
    /// The cause, as one word.
    #[schemars(with = "String")]
    pub reason: Reason,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub hint: String,
    /// A few of the pods that it affects, with the culprit first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(transform = atomic)]
    pub pods: Vec<String>,
    /// The culprit's global rank, if that is known.
    pub rank: Option<i32>,
    /// The place in the user's code, such as `train.py:212 in main`, if that is known.
    pub location: Option<String>,
    /// When this cause was first seen.
    pub since: Time,
}

/// A restart of all ranks for a stall, or to get to other nodes. It is stored before it is done, so that it is done exactly once.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Recovery {
    /// Which of these restarts it is, from 1.
    pub number: i32,
    /// How many of them were for a node's sake, and do not count against `max-stall-restarts`.
    pub uncharged: Option<i32>,
    /// The stall's reason.
    pub reason: String,
    /// What was wrong.
    pub message: String,
    /// The Jobs that it replaces. A restart in place has none.
    #[serde(rename = "jobUIDs")]
    #[schemars(transform = atomic)]
    pub job_uids: Vec<String>,
    /// When it was decided.
    pub start_time: Time,
    /// When those Jobs were gone. Absent while the restart is under way.
    pub completion_time: Option<Time>,
}

impl Recovery {
    /// True if it stopped a pod that was made at this time and is being deleted.
    pub fn has_replaced(&self, created: Timestamp) -> bool {
        !self.job_uids.is_empty() && created < self.start_time.0
    }

    /// True until the Jobs that it replaces are gone.
    pub fn is_under_way(&self) -> bool {
        self.completion_time.is_none()
    }
}

/// A report has at most this many metrics.
pub const MAX_METRICS: usize = 256;

/// A progress report.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = rule("has(self.lastUpdatedTime)", "lastUpdatedTime is required"))]
pub struct TrainerStatus {
    /// How much of the work is done.
    #[schemars(range(min = 0, max = 100))]
    pub progress_percentage: Option<i32>,
    /// How long the rest should take.
    #[schemars(range(min = 0))]
    pub estimated_remaining_seconds: Option<i32>,
    /// The latest measurements, such as the loss.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 256), transform = atomic)]
    pub metrics: Vec<Metric>,
    /// When the report was made.
    pub last_updated_time: Option<Time>,
}

impl TrainerStatus {
    /// The metric of this name.
    pub fn metric(&self, name: &str) -> Option<&Metric> {
        self.metrics.iter().rfind(|metric| metric.name == name)
    }

    /// Takes over a metric from an earlier report, unless this one has it too.
    pub fn keep_metric(&mut self, name: &str, earlier: &Self) {
        if let Some(metric) = earlier.metric(name).filter(|_| self.metric(name).is_none()) {
            self.metrics.truncate(MAX_METRICS - 1);
            self.metrics.push(metric.clone());
        }
    }
}

/// One measurement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Metric {
    /// What was measured.
    #[schemars(length(min = 1, max = 64))]
    pub name: String,
    /// Its value, as text.
    #[schemars(length(min = 1, max = 64))]
    pub value: String,
}
