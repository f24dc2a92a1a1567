//! `spec.runtimePatches`: the part of a runtime that a TrainJob may change.

use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::pod::{EnvVar, Metadata, Volume, VolumeMount};
use crate::schema::{Builtin, atomic, immutable, keyed_by};
use crate::{JsonObject, StringMap};

/// One party's changes to the runtime.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RuntimePatch {
    /// Who owns this entry, as a domain and a path, such as `example.com/team`.
    #[schemars(length(min = 1, max = 253), transform = immutable)]
    pub manager: String,
    /// When the entry last changed. It plays no part in the order.
    #[schemars(with = "Option<Builtin<Time>>")]
    pub time: Option<Time>,
    /// The changes, in the shape of a runtime's spec.
    #[serde(default, skip_serializing_if = "is_default")]
    pub training_runtime_spec: RuntimeSpecPatch,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Changes to a runtime's spec.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RuntimeSpecPatch {
    /// Changes to the JobSet.
    #[serde(default, skip_serializing_if = "is_default")]
    pub template: JobSetPatch,
}

/// Changes to the JobSet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct JobSetPatch {
    /// Labels and annotations for the JobSet.
    #[serde(default, skip_serializing_if = "is_default")]
    pub metadata: Metadata,
    /// Changes to the JobSet's spec.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spec: JobSetSpecPatch,
}

/// Changes to the JobSet's spec.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct JobSetSpecPatch {
    /// Changes to the runtime's jobs. A patch cannot add a job.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 100), transform = keyed_by("name"))]
    pub replicated_jobs: Vec<ReplicatedJobPatch>,
}

/// Changes to one of the runtime's jobs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReplicatedJobPatch {
    /// The job's name in the runtime.
    #[schemars(length(min = 1, max = 253))]
    pub name: String,
    /// Changes to its Job template.
    #[serde(default, skip_serializing_if = "is_default")]
    pub template: JobPatch,
}

/// Changes to a Job template.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct JobPatch {
    /// Labels and annotations for the Job. Immutable.
    #[serde(default, skip_serializing_if = "is_default")]
    pub metadata: Metadata,
    /// Changes to the Job's spec.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spec: JobSpecPatch,
}

/// Changes to a Job's spec.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct JobSpecPatch {
    /// Changes to its pod template.
    #[serde(default, skip_serializing_if = "is_default")]
    pub template: PodPatch,
}

/// Changes to a pod template.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PodPatch {
    /// Labels and annotations for the pods. They may change while the job is suspended.
    #[serde(default, skip_serializing_if = "is_default")]
    pub metadata: Metadata,
    /// Changes to the pods' spec.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spec: PodSpecPatch,
}

/// Changes to a pod's spec.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PodSpecPatch {
    /// The ServiceAccount that the pods run as. Immutable.
    #[schemars(length(max = 253), transform = immutable)]
    pub service_account_name: Option<String>,
    /// Volumes to add, or to change by name. A volume of another type replaces the runtime's. Immutable.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 128), transform = keyed_by("name"), transform = immutable)]
    pub volumes: Vec<Volume>,
    /// Changes to the runtime's init containers. Immutable.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 64), transform = keyed_by("name"), transform = immutable)]
    pub init_containers: Vec<ContainerPatch>,
    /// Changes to the runtime's containers. Immutable.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 64), transform = keyed_by("name"), transform = immutable)]
    pub containers: Vec<ContainerPatch>,
    /// Image pull Secrets to add. Immutable.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<Builtin<core::LocalObjectReference>>")]
    #[schemars(length(max = 64), transform = keyed_by("name"), transform = immutable)]
    pub image_pull_secrets: Vec<core::LocalObjectReference>,
    /// Merged into the pod's security context. Immutable.
    #[schemars(with = "Option<Builtin<core::PodSecurityContext>>", transform = immutable)]
    pub security_context: Option<JsonObject>,
    /// How long a pod may take to stop. Immutable.
    #[schemars(range(min = 0), transform = immutable)]
    pub termination_grace_period_seconds: Option<i64>,
    /// Node labels to require, merged key by key. They may change while the job is suspended.
    #[serde(default, skip_serializing_if = "StringMap::is_empty")]
    pub node_selector: StringMap,
    /// Merged into the pod's affinity. A list in it replaces the runtime's. Immutable.
    #[schemars(with = "Option<Builtin<core::Affinity>>")]
    pub affinity: Option<JsonObject>,
    /// Tolerations to add to the runtime's. They may change while the job is suspended.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<Builtin<core::Toleration>>", length(max = 128), transform = atomic)]
    pub tolerations: Vec<core::Toleration>,
    /// Scheduling gates to add. They may change while the job is suspended.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<Builtin<core::PodSchedulingGate>>", length(max = 16), transform = keyed_by("name"))]
    pub scheduling_gates: Vec<core::PodSchedulingGate>,
    /// Device claims to add, or to change by name. Immutable.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<Builtin<core::PodResourceClaim>>")]
    #[schemars(length(max = 32), transform = keyed_by("name"), transform = immutable)]
    pub resource_claims: Vec<core::PodResourceClaim>,
    /// The scheduler that places the pods. Immutable.
    #[schemars(length(min = 1, max = 253), transform = immutable)]
    #[schemars(pattern(r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"))]
    pub scheduler_name: Option<String>,
}

/// Changes to one container.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ContainerPatch {
    /// The container's name in the runtime. A patch cannot add a container.
    #[schemars(length(min = 1, max = 253))]
    pub name: String,
    /// Variables to add or override. The trainer and the initializers take theirs from their own `env` fields.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 128), transform = keyed_by("name"))]
    pub env: Vec<EnvVar>,
    /// Mounts to add, or to change by mount path.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 128), transform = keyed_by("name"))]
    pub volume_mounts: Vec<VolumeMount>,
    /// Merged into the container's security context.
    #[schemars(with = "Option<Builtin<core::SecurityContext>>")]
    pub security_context: Option<JsonObject>,
    /// Requests and limits, laid over the runtime's key by key.
    #[schemars(with = "Option<Builtin<core::ResourceRequirements>>")]
    pub resources: Option<core::ResourceRequirements>,
}
