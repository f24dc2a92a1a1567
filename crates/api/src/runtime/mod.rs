//! TrainingRuntime and ClusterTrainingRuntime.

mod policy;
mod scheduling;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

pub use self::policy::*;
use crate::jobset::{JobSetSpec, Scheduling};
use crate::pod::Metadata;
use crate::schema::rule;
pub use crate::step::{STEP_LABEL, Step};

/// With this label, a runtime draws a warning, and so does each job that uses it.
pub const DEPRECATED_LABEL: (&str, &str) = ("trainer.kubeflow.org/support", "deprecated");
/// The label by which the Kubeflow SDK finds a runtime. Each shipped one has it.
pub const FRAMEWORK_LABEL: &str = "trainer.kubeflow.org/framework";
/// With this label, a runtime is stored without a check, unless it also has [`FRAMEWORK_LABEL`]. A copy of one of
/// Kubeflow Trainer's runtimes inherits both, and its author has not chosen to skip the check.
pub const UNCHECKED_LABEL: (&str, &str) = ("trainer.kubeflow.org/webhook-validation", "disabled");

/// The two kinds of runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
pub enum RuntimeKind {
    /// This kind serves one namespace.
    TrainingRuntime,
    /// This kind serves every namespace.
    ClusterTrainingRuntime,
}

/// A runtime of either kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Runtime {
    /// The group and version.
    pub api_version: String,
    /// The runtime's kind.
    pub kind: RuntimeKind,
    /// The runtime's metadata.
    pub metadata: ObjectMeta,
    /// The runtime's spec.
    pub spec: RuntimeSpec,
}

/// How jobs on this runtime are laid out and started.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, CustomResource)]
#[kube(group = "trainer.kubeflow.org", version = "v1alpha1", kind = "TrainingRuntime", namespaced)]
#[kube(doc = "A template for the TrainJobs of one namespace.")]
pub struct TrainingRuntimeSpec(pub RuntimeSpec);

/// How jobs on this runtime are laid out and started.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, CustomResource)]
#[kube(group = "trainer.kubeflow.org", version = "v1alpha1", kind = "ClusterTrainingRuntime")]
#[kube(doc = "A template for TrainJobs in any namespace.")]
pub struct ClusterTrainingRuntimeSpec(pub RuntimeSpec);

impl From<TrainingRuntime> for Runtime {
    fn from(TrainingRuntime { metadata, spec }: TrainingRuntime) -> Self {
        Self { api_version: crate::API_VERSION.into(), kind: RuntimeKind::TrainingRuntime, metadata, spec: spec.0 }
    }
}

impl From<ClusterTrainingRuntime> for Runtime {
    fn from(ClusterTrainingRuntime { metadata, spec }: ClusterTrainingRuntime) -> Self {
        let kind = RuntimeKind::ClusterTrainingRuntime;
        Self { api_version: crate::API_VERSION.into(), kind, metadata, spec: spec.0 }
    }
}

/// The spec that both kinds share.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("minProperties" = 1), transform = scheduling::runtime_exclusions)]
pub struct RuntimeSpec {
    /// The framework that the training pods are set up for, and their default number.
    pub ml_policy: Option<MlPolicy>,
    /// Has a gang scheduler start the pods together or not at all.
    pub pod_group_policy: Option<PodGroupPolicy>,
    /// Groups the pods for Kubernetes' workload-aware scheduling.
    #[schemars(transform = scheduling::runtime_limits)]
    pub scheduling: Option<Scheduling>,
    /// The JobSet that each TrainJob starts from.
    #[serde(default, skip_serializing_if = "JobSetTemplate::is_empty")]
    #[schemars(transform = rule(
        "!has(self.spec) || !has(self.spec.replicatedJobs) || self.spec.replicatedJobs.all(job, size(job.name) <= 20)",
        "a replicated job's name must have at most 20 characters",
    ))]
    pub template: JobSetTemplate,
}

impl RuntimeSpec {
    /// Whether a job on this runtime needs SSH keys and a hostfile, or PodGroups.
    pub fn needs_owned_objects(&self) -> bool {
        self.pod_group_policy.is_some() || self.ml_policy.as_ref().is_some_and(|policy| policy.mpi.is_some())
    }
}

/// A JobSet without a name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("minProperties" = 1))]
pub struct JobSetTemplate {
    /// Labels and annotations for the JobSet.
    #[serde(default, skip_serializing_if = "Metadata::is_empty")]
    pub metadata: Metadata,
    /// The JobSet's spec. Mark the training job with the label
    /// `trainer.kubeflow.org/trainjob-ancestor-step: trainer` on its Job template, and name its container `node`.
    #[serde(default, skip_serializing_if = "JobSetSpec::is_empty")]
    pub spec: JobSetSpec,
}

impl JobSetTemplate {
    fn is_empty(&self) -> bool {
        self.metadata.is_empty() && self.spec.is_empty()
    }
}
