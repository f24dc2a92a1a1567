//! The policies in a JobSet's spec. Their choices are strings, so that a JobSet from a later release still parses.

use k8s_openapi::api::core::v1::PersistentVolumeClaim;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::JsonObject;
use crate::schema::{Builtin, atomic, rule};

/// A job to wait for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Dependency {
    /// The name of a job earlier in the list.
    pub name: String,
    /// What it must reach.
    #[schemars(extend("enum" = ["Ready", "Complete"]))]
    pub status: String,
}

impl Dependency {
    /// The status of a job whose pods are all ready.
    pub const READY: &str = "Ready";
    /// The status of a job that has succeeded.
    pub const COMPLETE: &str = "Complete";
}

/// The pods' DNS names.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Network {
    /// Gives each pod a DNS name. On by default; ranks need it to meet.
    #[serde(rename = "enableDNSHostnames")]
    pub enable_dns_hostnames: Option<bool>,
    /// Publishes a pod's name before it is ready. On by default.
    pub publish_not_ready_addresses: Option<bool>,
    /// The name of the headless Service, and the last part of each pod's name. Defaults to the TrainJob's name.
    pub subdomain: Option<String>,
}

/// When the JobSet has succeeded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SuccessPolicy {
    /// Whether all of the targets' Jobs must succeed, or any one.
    #[schemars(extend("enum" = ["All", "Any"]))]
    pub operator: String,
    /// The jobs that count. Empty means all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(transform = atomic)]
    pub target_replicated_jobs: Vec<String>,
}

/// What to do when a Job fails.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FailurePolicy {
    /// How many restarts are allowed before the JobSet fails.
    pub max_restarts: Option<i32>,
    /// How a restart replaces the pods. `BlockingRecreate` waits until all the old ones are gone.
    #[schemars(extend("default" = "Recreate", "enum" = ["Recreate", "BlockingRecreate", "InPlaceRestart"]))]
    pub restart_strategy: Option<String>,
    /// The first rule that matches decides. With none, the JobSet restarts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<FailureRule>,
}

/// An action for some failures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FailureRule {
    /// A unique name for the rule.
    pub name: String,
    /// What to do.
    #[schemars(extend("enum" = [
        "FailJobSet", "RestartJobSet", "RestartJobSetAndIgnoreMaxRestarts", "RestartJob", "RestartJobAndIgnoreMaxRestarts",
    ]))]
    pub action: String,
    /// The Job failure reasons that match. Empty means any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub on_job_failure_reasons: Vec<String>,
    /// Regular expressions for the Job's failure message. Empty means any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub on_job_failure_message_patterns: Vec<String>,
    /// The jobs that the rule covers. Empty means all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(transform = atomic)]
    pub target_replicated_jobs: Vec<String>,
}

/// The order in which jobs start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StartupPolicy {
    /// With `InOrder`, each job waits until the one before it is ready.
    #[schemars(extend("enum" = ["AnyOrder", "InOrder"]))]
    pub startup_policy_order: String,
}

/// Names one pod.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Coordinator {
    /// The job that holds it.
    pub replicated_job: String,
    /// Which of that job's Jobs.
    pub job_index: Option<i64>,
    /// Which of that Job's pods.
    pub pod_index: Option<i64>,
}

/// Claims and what becomes of them.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = rule(
    "!has(self.templates) || self.templates.all(claim, \
     !has(claim.metadata) || !has(claim.metadata.__namespace__) || size(claim.metadata.__namespace__) == 0)",
    "a claim template has no namespace",
))]
pub struct VolumeClaimPolicy {
    /// PersistentVolumeClaims to make, each named after its template and the TrainJob.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<Builtin<PersistentVolumeClaim>>", length(max = 50), transform = atomic)]
    pub templates: Vec<JsonObject>,
    /// What becomes of the claims.
    pub retention_policy: Option<RetentionPolicy>,
}

/// What becomes of claims.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RetentionPolicy {
    /// Whether they are deleted with the JobSet.
    #[schemars(extend("default" = "Delete", "enum" = ["Delete", "Retain"]))]
    pub when_deleted: Option<String>,
}
