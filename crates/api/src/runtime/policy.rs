//! A runtime's framework and gang-scheduler policies.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::schema::{Enabled, keyed_by, rule, unique};

/// The framework and the default size.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = rule(
    "[has(self.torch), has(self.mpi), has(self.jax), has(self.xgboost), has(self.flux)].filter(set, set).size() <= 1",
    "set at most one of torch, mpi, jax, xgboost and flux",
))]
pub struct MlPolicy {
    /// The number of training pods, unless the TrainJob gives one. Read as 1 when absent.
    pub num_nodes: Option<i32>,
    /// Sets the `PET_` variables that torchrun reads.
    pub torch: Option<TorchPolicy>,
    /// Starts the ranks from a launcher with mpirun.
    pub mpi: Option<MpiPolicy>,
    /// Sets the `JAX_` variables for `jax.distributed.initialize`.
    pub jax: Option<Enabled>,
    /// Sets the `DMLC_` variables for XGBoost's tracker and workers.
    pub xgboost: Option<Enabled>,
    /// Starts the ranks with the Flux resource manager.
    pub flux: Option<FluxPolicy>,
}

/// Settings for PyTorch.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TorchPolicy {
    /// Gives the `PET_` variables to more containers than the trainer.
    pub env_injection: Option<EnvInjection>,
}

/// More containers that get the framework's variables.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EnvInjection {
    /// The containers, by job.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 16), transform = keyed_by("jobName"))]
    pub targets: Vec<EnvInjectionTarget>,
}

/// Containers of one job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EnvInjectionTarget {
    /// The job's name in the template.
    #[schemars(length(min = 1, max = 253))]
    pub job_name: String,
    /// Containers or init containers of that job. Never `node`, which has the variables already.
    #[schemars(length(min = 1, max = 8), inner(length(max = 63)), transform = unique)]
    #[schemars(transform = rule("!('node' in self)", "the container 'node' has the variables already"))]
    pub container_names: Vec<String>,
}

/// Settings for MPI.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MpiPolicy {
    /// Slots on each node, unless the TrainJob gives a number.
    #[schemars(range(min = 1), extend("default" = 1))]
    pub num_proc_per_node: Option<i32>,
    /// Which MPI the image holds.
    #[schemars(extend("default" = "OpenMPI", "enum" = ["OpenMPI", ""]))]
    pub mpi_implementation: Option<String>,
    /// Where the SSH keys are mounted.
    #[schemars(length(max = 4096), extend("default" = "/root/.ssh"))]
    pub ssh_auth_mount_path: Option<String>,
    /// Counts the launcher as one of the nodes, and runs ranks on it.
    #[schemars(extend("default" = false))]
    pub run_launcher_as_node: Option<bool>,
}

/// Settings for Flux.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FluxPolicy {
    /// Processes on each node, unless the TrainJob gives a number.
    #[schemars(range(min = 1), extend("default" = 1))]
    pub num_proc_per_node: Option<i32>,
}

/// The gang scheduler to make a PodGroup for.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = rule("!(has(self.coscheduling) && has(self.volcano))", "set at most one scheduler"))]
pub struct PodGroupPolicy {
    /// Uses the coscheduling plugin of scheduler-plugins.
    pub coscheduling: Option<CoschedulingPolicy>,
    /// Uses Volcano.
    pub volcano: Option<VolcanoPolicy>,
}

/// Settings for the coscheduling plugin.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CoschedulingPolicy {
    /// How long placed pods wait for the rest of their gang.
    #[schemars(range(min = 0), extend("default" = 60))]
    pub schedule_timeout_seconds: Option<i32>,
}

/// Settings for Volcano.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct VolcanoPolicy {
    /// Keeps the pods close together in the network.
    pub network_topology: Option<NetworkTopology>,
}

/// How far apart Volcano may place the pods.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NetworkTopology {
    /// Whether the limit is a requirement (hard) or a preference (soft).
    #[schemars(extend("default" = "hard", "enum" = ["hard", "soft"]))]
    pub mode: Option<String>,
    /// The highest network tier that the job may span.
    #[schemars(extend("default" = 1))]
    pub highest_tier_allowed: Option<i64>,
}
