//! The TrainJob.
#![expect(clippy::duplicated_attributes, reason = "printer columns share types")]

mod failure;
mod history;
mod launch;
mod nodes;
mod patch;
mod status;

use k8s_openapi::api::core::v1::{LocalObjectReference, ResourceRequirements};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, OwnerReference};
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

pub use self::failure::*;
pub use self::history::*;
pub use self::launch::*;
pub use self::nodes::*;
pub use self::patch::*;
pub use self::status::*;
pub use crate::jobset::JobCounts;
use crate::metadata::controlled_by;
use crate::pod::EnvVar;
use crate::runtime::RuntimeKind;
use crate::schema::{Builtin, atomic, immutable, immutable_presence, keyed_by, rule};

/// The `managedBy` value that asks this operator to run the job.
pub const CONTROLLER_NAME: &str = "trainer.kubeflow.org/trainjob-controller";

/// The label by which a job names its Kueue queue.
pub const QUEUE_LABEL: &str = "kueue.x-k8s.io/queue-name";

/// What to train, and with which runtime.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, CustomResource)]
#[kube(group = "trainer.kubeflow.org", version = "v1alpha1", kind = "TrainJob", namespaced)]
#[kube(status = "TrainJobStatus", derive = "PartialEq")]
#[kube(doc = "One training run. The operator combines it with a runtime and runs the result as a JobSet.")]
#[kube(printcolumn(name = "State", type_ = "string", json_path = ".status.state"))]
#[kube(printcolumn(name = "Reason", type_ = "string", json_path = ".status.diagnosis.reason"))]
#[kube(printcolumn(name = "Ready", type_ = "integer", json_path = ".status.readyNodes"))]
#[kube(printcolumn(name = "Nodes", type_ = "integer", json_path = ".status.totalNodes"))]
#[kube(printcolumn(name = "Restarts", type_ = "integer", json_path = ".status.restarts"))]
#[kube(printcolumn(name = "Progress", type_ = "integer", json_path = ".status.trainerStatus.progressPercentage"))]
#[kube(printcolumn(name = "Age", type_ = "date", json_path = ".metadata.creationTimestamp"))]
#[kube(validation = Rule::new("self.metadata.name.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$')")
    .message("metadata.name must start with a letter, end with a letter or digit, and hold only a-z, 0-9 and '-'"))]
#[kube(validation = Rule::new("size(self.metadata.name) <= 63").message("metadata.name must have at most 63 characters"))]
#[serde(rename_all = "camelCase")]
#[schemars(transform = immutable_presence("trainer"), transform = immutable_presence("initializer"))]
#[schemars(transform = immutable_presence("activeDeadlineSeconds"))]
pub struct TrainJobSpec {
    /// The runtime that this job starts from. Immutable.
    #[schemars(transform = immutable)]
    pub runtime_ref: RuntimeRef,
    /// Where the runtime's initializer jobs fetch the dataset and the model from. Immutable.
    #[schemars(transform = immutable)]
    pub initializer: Option<Initializers>,
    /// What the training container runs, and on how many nodes. Immutable.
    #[schemars(transform = immutable)]
    pub trainer: Option<Trainer>,
    /// Changes to the runtime's template for this job alone, applied in list order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 16), transform = keyed_by("manager"))]
    pub runtime_patches: Vec<RuntimePatch>,
    /// While true, the job has no pods. Setting it on a running job stops them.
    #[serde(default)]
    pub suspend: bool,
    /// Fails the job this long after its creation or its latest resume. Not checked while suspended. Immutable.
    #[schemars(range(min = 1), transform = immutable)]
    pub active_deadline_seconds: Option<i64>,
    /// The controller that runs this job. With `kueue.x-k8s.io/multikueue` this operator leaves it alone. Immutable.
    #[serde(default = "controller_name")]
    #[schemars(length(max = 253), transform = immutable)]
    #[schemars(transform = rule(
        "self in ['trainer.kubeflow.org/trainjob-controller', 'kueue.x-k8s.io/multikueue']",
        "must be trainer.kubeflow.org/trainjob-controller or kueue.x-k8s.io/multikueue",
    ))]
    pub managed_by: String,
}

impl TrainJobSpec {
    /// A job that changes nothing in its runtime.
    pub fn on(kind: RuntimeKind, name: &str) -> Self {
        Self {
            runtime_ref: RuntimeRef { name: name.into(), api_group: group(), kind: kind.to_string() },
            initializer: None,
            trainer: None,
            runtime_patches: Vec::new(),
            suspend: false,
            active_deadline_seconds: None,
            managed_by: controller_name(),
        }
    }
}

fn controller_name() -> String {
    CONTROLLER_NAME.into()
}

/// Who owns an existing object that has the name of one of a job's objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ownership {
    /// The job owns it.
    Own,
    /// A deleted TrainJob of the same name owns it, so the garbage collector will remove it.
    Predecessor,
    /// Something else owns it, or nothing does.
    Foreign,
}

impl Ownership {
    /// Who owns `object`, as seen from the job with the metadata `job`.
    pub fn of(object: &ObjectMeta, job: &ObjectMeta) -> Self {
        match controlling_trainjob(object) {
            Some(owner) if Some(&owner.uid) == job.uid.as_ref() => Self::Own,
            Some(owner) if Some(&owner.name) == job.name.as_ref() => Self::Predecessor,
            _ => Self::Foreign,
        }
    }
}

/// The metadata of an object that lives and dies with a job. A job that was never stored has no UID, and so cannot be
/// named as the owner.
pub fn child_metadata(job: &ObjectMeta, name: String) -> ObjectMeta {
    ObjectMeta {
        name: Some(name),
        namespace: job.namespace.clone(),
        owner_references: controlled_by::<TrainJob>(job),
        ..ObjectMeta::default()
    }
}

impl TrainJob {
    /// The metadata of an object that lives and dies with this job.
    pub fn child_metadata(&self, name: String) -> ObjectMeta {
        child_metadata(&self.metadata, name)
    }

    /// The Kueue queue that the job was submitted to.
    pub fn queue(&self) -> Option<&str> {
        self.metadata.labels.as_ref()?.get(QUEUE_LABEL).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// Whether Kueue's webhook has seen the job. It gives every new job an empty patch, whether it is queued or not.
    pub fn is_known_to_kueue(&self) -> bool {
        self.kueues_patch().is_some()
    }

    /// Whether Kueue holds quota for the job, or may be about to. Kueue can also manage jobs that name no queue.
    pub fn may_have_quota(&self) -> bool {
        let is_admitted = |patch: &RuntimePatch| !patch.training_runtime_spec.template.spec.replicated_jobs.is_empty();
        self.queue().is_some() || self.kueues_patch().is_some_and(|patch| self.spec.suspend || is_admitted(patch))
    }

    fn kueues_patch(&self) -> Option<&RuntimePatch> {
        self.spec.runtime_patches.iter().find(|patch| patch.manager == "kueue.x-k8s.io/manager")
    }

    /// Who owns the object with this metadata.
    pub fn ownership_of(&self, object: &ObjectMeta) -> Ownership {
        Ownership::of(object, &self.metadata)
    }
}

/// The TrainJob that controls an object, if one does.
pub fn controlling_trainjob(object: &ObjectMeta) -> Option<&OwnerReference> {
    let mut owners = object.owner_references.iter().flatten();
    owners.find(|it| it.controller == Some(true) && it.kind == "TrainJob" && it.api_version == crate::API_VERSION)
}

/// Names a runtime.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RuntimeRef {
    /// The runtime's name. A TrainingRuntime must be in the job's namespace.
    #[schemars(length(min = 1, max = 253))]
    pub name: String,
    /// The runtime's API group.
    #[serde(default = "group")]
    #[schemars(length(max = 253))]
    pub api_group: String,
    /// ClusterTrainingRuntime or TrainingRuntime.
    #[serde(default = "cluster_kind")]
    #[schemars(length(max = 253))]
    pub kind: String,
}

fn group() -> String {
    crate::GROUP.into()
}

fn cluster_kind() -> String {
    RuntimeKind::ClusterTrainingRuntime.to_string()
}

impl RuntimeRef {
    /// The kind of runtime that this names, if Trainyard knows that kind and its group.
    pub fn known_kind(&self) -> Option<RuntimeKind> {
        if self.api_group == crate::GROUP { self.kind.parse().ok() } else { None }
    }

    /// The message for a runtime that does not exist.
    pub fn not_found_message(&self) -> String {
        let place =
            if self.known_kind() == Some(RuntimeKind::TrainingRuntime) { " in the job's namespace" } else { "" };
        format!("there is no {} {:?}{place}", self.kind, self.name)
    }

    /// The message for a reference that has no [`known_kind`](Self::known_kind).
    pub fn unknown_kind_message(&self) -> String {
        format!("{:?} of group {:?} is not a kind of runtime", self.kind, self.api_group)
    }
}

/// Settings for the two initializer steps.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Initializers {
    /// Settings for the runtime's dataset-initializer step.
    pub dataset: Option<Initializer>,
    /// Settings for the runtime's model-initializer step.
    pub model: Option<Initializer>,
}

/// Settings for one initializer container.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Initializer {
    /// What to fetch, such as `hf://org/repo` or `s3://bucket/prefix`. The container gets it as `STORAGE_URI`.
    #[schemars(length(max = 2048), pattern(r"^([A-Za-z][A-Za-z0-9+.-]*://.+)?$"))]
    pub storage_uri: Option<String>,
    /// Variables for the container. They override the runtime's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 128), transform = keyed_by("name"))]
    pub env: Vec<EnvVar>,
    /// A Secret in the job's namespace. Each of its keys becomes a variable.
    #[schemars(with = "Option<Builtin<LocalObjectReference>>")]
    pub secret_ref: Option<LocalObjectReference>,
}

/// Settings for the training container.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Trainer {
    /// Replaces the runtime's image.
    #[schemars(length(max = 500))]
    pub image: Option<String>,
    /// Replaces the runtime's command. The runtime's args stay unless `args` is set too.
    #[schemars(length(max = 128), inner(length(max = 1_048_576)), transform = atomic)]
    pub command: Option<Vec<String>>,
    /// Replaces the runtime's args.
    #[schemars(length(max = 128), inner(length(max = 1_048_576)), transform = atomic)]
    pub args: Option<Vec<String>>,
    /// Variables for the container. They override the runtime's, and may refer to the framework's, as in
    /// `$(PET_NODE_RANK)`. The framework's own cannot be set.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 128), transform = keyed_by("name"))]
    pub env: Vec<EnvVar>,
    /// The number of training pods. Defaults to the runtime's.
    #[schemars(range(min = 1))]
    pub num_nodes: Option<i32>,
    /// The number of training processes in each pod. Under the Torch policy it defaults to one per accelerator
    /// or, with none, one per CPU.
    #[schemars(range(min = 1))]
    pub num_proc_per_node: Option<i32>,
    /// The container's requests and limits, laid over the runtime's key by key.
    #[schemars(with = "Option<Builtin<ResourceRequirements>>")]
    #[schemars(transform = rule("!has(self.claims) || size(self.claims) == 0", "use resourceClaimsPerNode for claims"))]
    pub resources_per_node: Option<ResourceRequirements>,
    /// Devices that each training pod claims through dynamic resource allocation.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 32), transform = keyed_by("name"))]
    pub resource_claims_per_node: Vec<NodeResourceClaim>,
}

/// A device claim that is made anew for each training pod.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NodeResourceClaim {
    /// The claim's name within the pod.
    #[schemars(length(min = 1, max = 63), pattern(r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"))]
    pub name: String,
    /// The ResourceClaimTemplate to make it from, in the job's namespace.
    #[schemars(length(min = 1, max = 253))]
    pub resource_claim_template_name: String,
}
