//! Pod templates. The fields that Trainyard reads or sets are typed; every other field travels in
//! `rest`, so that none is lost on its way to the JobSet.
#![expect(missing_docs, reason = "the fields are Kubernetes' own")]

use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use serde_with::skip_serializing_none;

use crate::schema::Builtin;
use crate::step::Step;
use crate::{JsonObject, StringMap};

/// The condition of a pod that its kubelet rejected before it ran.
pub const REJECTED_CONDITION: &str = "trainyard.dev/Rejected";
/// The condition of a disrupted pod that its elastic job goes on without, so that its Job replaces only that pod.
pub const REPLACED_CONDITION: &str = "trainyard.dev/Replaced";
/// This annotation names the nodes that a webhook has barred a pod from, since the job's list can change after that.
pub const AVOIDED_NODES_ANNOTATION: &str = "trainyard.dev/avoided-nodes";
/// The name of the init container that links the image's home directory into the writable one.
pub const HOME_INIT_CONTAINER: &str = "trainyard-home";

/// Escapes a word of a command or the value of a variable, in which a kubelet would replace `$(NAME)` and `$$`.
pub fn escape_references(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        escaped.push(character);
        if character == '$' && text[at + 1..].starts_with(['$', '(']) {
            escaped.push('$');
        }
    }
    escaped
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(with = "Builtin<ObjectMeta>")]
pub struct Metadata {
    #[serde(default, skip_serializing_if = "StringMap::is_empty")]
    pub labels: StringMap,
    #[serde(default, skip_serializing_if = "StringMap::is_empty")]
    pub annotations: StringMap,
    #[serde(flatten)]
    pub rest: JsonObject,
}

impl Metadata {
    pub fn is_empty(&self) -> bool {
        self.labels.is_empty() && self.annotations.is_empty() && self.rest.is_empty()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PodTemplate {
    #[serde(skip_serializing_if = "Metadata::is_empty")]
    pub metadata: Metadata,
    pub spec: PodSpec,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PodSpec {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub init_containers: Vec<Container>,
    pub containers: Vec<Container>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub volumes: Vec<Volume>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub image_pull_secrets: Vec<core::LocalObjectReference>,
    #[serde(skip_serializing_if = "StringMap::is_empty")]
    pub node_selector: StringMap,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tolerations: Vec<core::Toleration>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scheduling_gates: Vec<core::PodSchedulingGate>,
    pub affinity: Option<JsonObject>,
    pub security_context: Option<JsonObject>,
    pub service_account_name: Option<String>,
    pub scheduler_name: Option<String>,
    pub termination_grace_period_seconds: Option<i64>,
    #[serde(flatten)]
    pub rest: JsonObject,
}

impl PodSpec {
    /// True if process 1 does not belong to the container that looks at it.
    pub fn shares_processes(&self) -> bool {
        ["hostPID", "shareProcessNamespace"].iter().any(|field| self.rest.get(*field) == Some(&json!(true)))
    }

    /// Its init containers, then the others.
    pub fn all_containers(&self) -> impl Iterator<Item = &Container> {
        self.init_containers.iter().chain(&self.containers)
    }

    /// The index of the container that trains, if it has one.
    pub fn main_index(&self) -> Option<usize> {
        self.containers.iter().position(|container| container.name == Step::Trainer.container_name())
    }

    /// The UID of one of its containers, unless that is left to the image.
    pub fn user_of(&self, container: &Container) -> Option<u64> {
        [&container.security_context, &self.security_context]
            .into_iter()
            .find_map(|it| it.as_ref()?.get("runAsUser")?.as_u64())
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Container {
    pub name: String,
    pub image: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub command: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub env: Vec<EnvVar>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub env_from: Vec<Value>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ports: Vec<core::ContainerPort>,
    pub resources: Option<core::ResourceRequirements>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub volume_mounts: Vec<VolumeMount>,
    pub security_context: Option<JsonObject>,
    #[serde(flatten)]
    pub rest: JsonObject,
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(with = "Builtin<core::EnvVar>")]
pub struct EnvVar {
    pub name: String,
    pub value: Option<String>,
    pub value_from: Option<Value>,
}

impl Container {
    /// Its variable of this name in `env`.
    pub fn variable(&self, name: &str) -> Option<&EnvVar> {
        self.env.iter().find(|variable| variable.name == name)
    }

    /// Adds a variable unless it has one of that name. It comes first, so that the others can refer to it.
    pub fn add_default(&mut self, variable: EnvVar) {
        if self.variable(&variable.name).is_none() {
            self.env.insert(0, variable);
        }
    }
}

impl EnvVar {
    pub fn literal(name: &str, value: impl Into<String>) -> Self {
        Self { name: name.into(), value: Some(value.into()), value_from: None }
    }

    /// A variable that holds the pod's index in its Job, from 0.
    pub fn completion_index(name: &str) -> Self {
        let path = "metadata.annotations['batch.kubernetes.io/job-completion-index']";
        Self { name: name.into(), value: None, value_from: Some(json!({"fieldRef": {"fieldPath": path}})) }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(with = "Builtin<core::Volume>")]
pub struct Volume {
    pub name: String,
    // This holds one entry, such as `emptyDir` or `secret`.
    #[serde(flatten)]
    pub source: JsonObject,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(with = "Builtin<core::VolumeMount>")]
pub struct VolumeMount {
    pub name: String,
    pub mount_path: String,
    #[serde(flatten)]
    pub rest: JsonObject,
}

/// The five fields of a pod template that JobSet lets change, and only around a suspension.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Placement {
    pub labels: StringMap,
    pub annotations: StringMap,
    pub node_selector: StringMap,
    pub tolerations: Vec<core::Toleration>,
    pub scheduling_gates: Vec<core::PodSchedulingGate>,
}

/// Each replicated job's placement, by the job's name.
pub type Placements = std::collections::BTreeMap<String, Placement>;

impl PodTemplate {
    pub fn placement(&self) -> Placement {
        Placement {
            labels: self.metadata.labels.clone(),
            annotations: self.metadata.annotations.clone(),
            node_selector: self.spec.node_selector.clone(),
            tolerations: self.spec.tolerations.clone(),
            scheduling_gates: self.spec.scheduling_gates.clone(),
        }
    }

    pub fn place(&mut self, placement: Placement) {
        self.metadata.labels = placement.labels;
        self.metadata.annotations = placement.annotations;
        self.spec.node_selector = placement.node_selector;
        self.spec.tolerations = placement.tolerations;
        self.spec.scheduling_gates = placement.scheduling_gates;
    }
}
