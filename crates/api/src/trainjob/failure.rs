//! What the status keeps of a failure once its pods are gone.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::status::unless_unknown;
use crate::reason::{CauseClass, Reason};
use crate::schema::atomic;

/// The counters that a job last showed, such as its step and its epoch.
pub type Progress = BTreeMap<String, f64>;

/// How a pod failed. It holds no text from a log, other than names of a strict form.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Failure {
    /// The cause, as one word.
    #[schemars(with = "String")]
    pub reason: Reason,
    /// Whose fault it is, if that is known: bug, transient, node or symptom.
    #[serde(default, deserialize_with = "unless_unknown")]
    #[schemars(with = "Option<String>")]
    pub class: Option<CauseClass>,
    /// True if a rank also fails in this way when its peer dies.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_be_symptom: bool,
    /// What happened.
    pub message: String,
    /// What to do about it.
    pub hint: String,
    /// The pod's name.
    pub pod: String,
    /// The other pods that are to blame, if this one only waited for them or reported their failure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(transform = atomic)]
    pub culprits: Vec<String>,
    /// The node of the pod that is to blame, if there is just one.
    pub node: Option<String>,
    /// The container, unless the pod was stopped as a whole.
    pub container: Option<String>,
    /// The container's exit code.
    pub exit_code: Option<i32>,
    /// The class of the Python exception that ended it.
    pub exception: Option<String>,
    /// The culprit's global rank.
    pub rank: Option<i32>,
    /// The place in the user's code.
    pub location: Option<String>,
    /// How far the job had come, by the counters in its logs and its reports.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub progress: Progress,
    /// The failure of the attempt before, if that was a bug of the job or looked like a node's.
    pub previous: Option<PreviousFailure>,
    /// How many pods were seen to fail in that attempt.
    pub count: i32,
    /// How often the JobSet had restarted before.
    pub attempt: i32,
    /// How many attempts in a row have failed in this container.
    pub in_a_row: i32,
    /// How many attempts in a row have failed within 10 minutes of their start.
    #[serde(default)]
    pub short_attempts: i32,
    /// When it failed.
    pub time: Time,
}

impl Failure {
    /// The pods that it names, with the culprit first.
    pub fn pods(&self) -> impl Iterator<Item = &str> {
        self.culprits.iter().chain([&self.pod]).map(String::as_str)
    }
}

/// What it takes to tell whether a failure repeats the one before.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PreviousFailure {
    /// The cause, as one word.
    #[schemars(with = "String")]
    pub reason: Reason,
    /// The class of the Python exception.
    pub exception: Option<String>,
    /// The place in the user's code.
    pub location: Option<String>,
    /// How far the job had come.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub progress: Progress,
}

/// The ends of the logs of one failure or stall.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct KeptLogs {
    /// How often the job had restarted before, for a failure or for a stall.
    pub attempt: i32,
    /// The cause of the failure or stall.
    pub reason: String,
    /// When the attempt failed or stalled.
    pub time: Time,
    /// The Secret that has each pod's log under the pod's name.
    pub secret: String,
    /// The pods, with the culprit first.
    #[schemars(transform = atomic)]
    pub pods: Vec<KeptPod>,
    /// Why the Secret could not be written. The logs are lost then.
    pub error: Option<String>,
}

impl KeptLogs {
    /// The type of the Secrets. A type cannot be changed, so that an update can replace no other Secret.
    pub const SECRET_TYPE: &str = "trainyard.dev/logs";
}

/// A pod whose log is kept.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct KeptPod {
    /// Its name.
    pub name: String,
    /// The container whose log it is.
    pub container: String,
    /// The global ranks that write to that log.
    pub ranks: Option<Ranks>,
    /// The container's exit code, if it had failed by then.
    pub exit_code: Option<i32>,
}

/// A range of global ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Ranks {
    /// The lowest.
    pub first: i32,
    /// The highest.
    pub last: i32,
}

impl Ranks {
    /// True if the rank is one of these.
    pub fn contains(self, rank: i32) -> bool {
        (self.first..=self.last).contains(&rank)
    }

    /// The rank, if there is just one.
    pub fn only(self) -> Option<i32> {
        (self.first == self.last).then_some(self.first)
    }
}
