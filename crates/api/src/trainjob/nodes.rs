//! What the status keeps of the nodes that a job has had faults on.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::reason::Reason;

/// A node that the job's new pods stay off.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AvoidedNode {
    /// Its name.
    pub name: String,
    /// The cause of the latest fault on it.
    pub reason: String,
    /// When that happened.
    pub time: Time,
    /// The attempt in which that happened.
    pub attempt: i32,
    /// How many attempts have had a fault on it.
    pub faults: i32,
    /// When the job last went back to it, because no other node fitted.
    pub retry_time: Option<Time>,
    /// True from then until the next fault on it, or until the job runs without it. Meanwhile the pods only prefer other nodes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub retrying: bool,
}

impl AvoidedNode {
    /// A job stays off no more nodes than this. Further faults are its own.
    pub const MOST: usize = 16;

    /// True if its latest fault was no crash, but a pod that it rejected or lost in a reboot.
    pub fn has_stopped_pod(&self) -> bool {
        self.reason == Reason::StoppedByNode.to_string()
    }

    /// True if its latest fault uses up no restart. A second one is forgiven too, since the pods of the next attempt
    /// may have been placed before the first was known.
    pub fn is_forgiven(&self) -> bool {
        self.retry_time.is_none() && self.faults <= 2
    }
}

/// A fault that looked like a node's, and has followed the job to other nodes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FaultOnAnyNode {
    /// Its cause.
    pub reason: String,
    /// The latest attempt that had it.
    pub attempt: i32,
}
