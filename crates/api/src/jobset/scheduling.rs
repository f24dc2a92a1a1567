//! Workload-aware scheduling. A runtime and a JobSet describe it in one shape, with different limits.

use k8s_openapi::api::core::v1::PodResourceClaim;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::schema::{Builtin, Enabled, atomic, either, keyed_by, rule, unique};

/// Settings for all pods as one group, or for each group of jobs.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = rule(
    "!has(self.replicatedJobs) || size(self.replicatedJobs) == 0 \
     || !(has(self.schedulingPolicy) || has(self.schedulingConstraints) || has(self.disruptionMode))",
    "set either replicatedJobs or the settings for the whole job",
))]
pub struct Scheduling {
    /// The settings when all pods are one group.
    #[serde(flatten)]
    pub group: GroupSettings,
    /// One entry for each group of jobs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 50), transform = atomic)]
    pub replicated_jobs: Vec<JobsScheduling>,
}

/// How one group of pods is scheduled.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GroupSettings {
    /// Whether the pods start one by one or as a gang. Read as a gang when absent.
    pub scheduling_policy: Option<SchedulingPolicy>,
    /// Where the pods may be placed, relative to each other.
    pub scheduling_constraints: Option<SchedulingConstraints>,
    /// Whether the pods are preempted one by one or together.
    pub disruption_mode: Option<DisruptionMode>,
}

/// Settings for some of the jobs.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = rule(
    "!has(self.job) || (size(self.targetReplicatedJobs) == 1 \
     && !(has(self.schedulingPolicy) || has(self.schedulingConstraints) || has(self.disruptionMode)))",
    "an entry with job has one target and no other setting",
))]
pub struct JobsScheduling {
    /// The jobs that this entry covers.
    #[schemars(length(min = 1, max = 50), inner(length(max = 253)), transform = unique)]
    pub target_replicated_jobs: Vec<String>,
    /// The settings when those jobs are one group.
    #[serde(flatten)]
    pub group: GroupSettings,
    /// The settings when each Job of the one target is a group of its own.
    pub job: Option<JobScheduling>,
}

/// Settings for the pods of one Job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct JobScheduling {
    /// The group's settings.
    #[serde(flatten)]
    pub group: GroupSettings,
    /// Device claims that the pods share.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<Builtin<PodResourceClaim>>", length(max = 4), transform = keyed_by("name"))]
    #[schemars(transform = rule(
        "self.all(claim, has(claim.resourceClaimName) != has(claim.resourceClaimTemplateName))",
        "each claim sets exactly one of resourceClaimName and resourceClaimTemplateName",
    ))]
    pub resource_claims: Vec<PodResourceClaim>,
}

/// One of two ways to start pods.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = either("basic", "gang"))]
pub struct SchedulingPolicy {
    /// Each pod starts when it fits.
    pub basic: Option<Enabled>,
    /// The pods start when all of them fit.
    pub gang: Option<Gang>,
}

/// The size of a gang.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Gang {
    /// The fewest pods that may start.
    #[schemars(range(min = 1))]
    pub min_count: Option<i32>,
    /// The fewest groups that may start.
    pub min_group_count: Option<i32>,
}

/// Limits on where a group is placed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SchedulingConstraints {
    /// Domains that the whole group must share.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(transform = atomic)]
    pub topology: Vec<TopologyConstraint>,
}

/// One kind of domain, such as a rack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TopologyConstraint {
    /// The node label whose value names the domain.
    pub key: String,
}

/// One of two ways to preempt pods.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = either("single", "all"))]
pub struct DisruptionMode {
    /// A pod may be preempted alone.
    pub single: Option<Enabled>,
    /// The pods are preempted together.
    pub all: Option<Enabled>,
}
