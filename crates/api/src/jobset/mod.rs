//! The JobSet, as of its release 0.13. Its spec is also the template inside a runtime.

mod policy;
mod scheduling;

use k8s_openapi::api::batch::v1::JobTemplateSpec;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

pub use self::policy::*;
pub use self::scheduling::*;
use crate::JsonObject;
use crate::pod::{Container, Metadata, PodSpec, PodTemplate};
use crate::schema::{Builtin, atomic, immutable, keyed_by, rule};
use crate::step::{STEP_LABEL, Step};

/// The label by which JobSet marks each Job and pod with its own name.
pub const NAME_LABEL: &str = "jobset.sigs.k8s.io/jobset-name";
/// The label by which JobSet marks each Job and pod with the name of its replicated job.
pub const REPLICATED_JOB_LABEL: &str = "jobset.sigs.k8s.io/replicatedjob-name";
/// The label by which JobSet marks each Job and pod with its own UID.
pub const UID_LABEL: &str = "jobset.sigs.k8s.io/jobset-uid";
/// The label that holds a Job's index within its replicated job.
pub const JOB_INDEX_LABEL: &str = "jobset.sigs.k8s.io/job-index";
/// The label and annotation with a pod's index in its Job.
pub const COMPLETION_INDEX: &str = "batch.kubernetes.io/job-completion-index";
/// The label that holds how often the JobSet had restarted when a Job or pod was made.
pub const ATTEMPT_LABEL: &str = "jobset.sigs.k8s.io/restart-attempt";
/// Holds the runtime's `ttlSecondsAfterFinished` until the job's result is stored. Otherwise the JobSet could
/// delete itself before its result is read.
pub const WITHHELD_TTL_ANNOTATION: &str = "trainyard.dev/withheld-ttl-seconds";
/// On the JobSet of an MPI job, this annotation lists the jobs that ranks run in, with commas between them.
pub const NODE_JOBS_ANNOTATION: &str = "trainyard.dev/node-jobs";

/// Whether JobSet or Kubernetes puts this label or annotation on a Job's pod template.
pub fn is_controllers_key(key: &str) -> bool {
    let domain = key.split_once('/').map_or("", |(domain, _)| domain);
    domain.ends_with("jobset.sigs.k8s.io")
        || domain == "batch.kubernetes.io"
        || matches!(key, "controller-uid" | "job-name")
}

/// A group of Jobs that run as one.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, CustomResource)]
#[kube(group = "jobset.x-k8s.io", version = "v1alpha2", kind = "JobSet", namespaced)]
#[kube(status = "JobSetStatus", schema = "disabled", derive = "PartialEq")]
#[serde(rename_all = "camelCase")]
#[schemars(transform = rule(
    "!has(self.startupPolicy) || self.startupPolicy.startupPolicyOrder != 'InOrder' \
     || !has(self.replicatedJobs) || self.replicatedJobs.all(job, !has(job.dependsOn))",
    "use either dependsOn or an InOrder startupPolicy",
))]
#[schemars(transform = rule(
    "!has(self.scheduling) || (has(self.scheduling.replicatedJobs) && size(self.scheduling.replicatedJobs) > 0) \
     || (!(has(self.startupPolicy) && self.startupPolicy.startupPolicyOrder == 'InOrder') \
     && (!has(self.replicatedJobs) || self.replicatedJobs.all(job, !has(job.dependsOn) || size(job.dependsOn) == 0)))",
    "jobs that start one after another cannot be scheduled as one group; use scheduling.replicatedJobs",
))]
pub struct JobSetSpec {
    /// The jobs, such as the initializers and the trainer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(transform = keyed_by("name"))]
    pub replicated_jobs: Vec<ReplicatedJob>,
    /// How the pods find each other. Immutable.
    #[schemars(transform = immutable)]
    pub network: Option<Network>,
    /// Which Jobs must succeed. By default, all. Immutable.
    #[schemars(transform = immutable)]
    pub success_policy: Option<SuccessPolicy>,
    /// What happens when a Job fails. By default, everything fails. Immutable.
    #[schemars(transform = immutable)]
    pub failure_policy: Option<FailurePolicy>,
    /// Whether the jobs start together or in list order. Immutable.
    #[schemars(transform = immutable)]
    pub startup_policy: Option<StartupPolicy>,
    /// Claims that are made for each JobSet, and that its containers mount by name. Immutable.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 50), transform = atomic, transform = immutable)]
    pub volume_claim_policies: Vec<VolumeClaimPolicy>,
    /// A pod whose address JobSet puts in a label on every pod. The frameworks' variables do not depend on it.
    pub coordinator: Option<Coordinator>,
    /// JobSet's own workload-aware scheduling. Needs JobSet 0.13.
    pub scheduling: Option<Scheduling>,
    /// Has no effect in a runtime: the TrainJob's `suspend` decides.
    pub suspend: Option<bool>,
    /// Another controller that runs the JobSet.
    pub managed_by: Option<String>,
    /// Deletes the JobSet and its pods this long after it finishes, but never before the TrainJob has its result.
    #[schemars(range(min = 0))]
    pub ttl_seconds_after_finished: Option<i32>,
    /// Fails the JobSet when one attempt runs for this long. Needs JobSet 0.13.
    #[schemars(range(min = 1))]
    pub active_deadline_seconds: Option<i64>,
    /// Fields of later JobSet releases.
    #[serde(flatten)]
    #[schemars(skip)]
    pub rest: JsonObject,
}

impl JobSetSpec {
    /// True if the disruption of one of this job's pods restarts all Jobs, and uses up no restart.
    pub fn restarts_all_for_disruption(&self, job: &ReplicatedJob) -> bool {
        let applies = |rule: &&FailureRule| {
            (rule.target_replicated_jobs.is_empty() || rule.target_replicated_jobs.contains(&job.name))
                && (rule.on_job_failure_reasons.is_empty()
                    || rule.on_job_failure_reasons.iter().any(|it| it == "PodFailurePolicy"))
        };
        let rule = self.failure_policy.iter().flat_map(|policy| &policy.rules).find(applies);
        let is_free = |rule: &FailureRule| {
            rule.action == "RestartJobSetAndIgnoreMaxRestarts" && rule.on_job_failure_message_patterns.is_empty()
        };
        let on_disruption =
            job.pod_failure_rules().iter().find(|it| it["onPodConditions"][0]["type"] == "DisruptionTarget");
        rule.is_some_and(is_free) && on_disruption.is_some_and(|rule| rule["action"] == "FailJob")
    }

    /// True if, beyond that, each other failure of one of those pods is one restart of all, whatever its exit code.
    pub fn restarts_all_for_any_failure(&self, job: &ReplicatedJob) -> bool {
        let mut rules = self.failure_policy.iter().flat_map(|policy| &policy.rules);
        self.restarts_all_for_disruption(job)
            && rules.all(|rule| rule.on_job_failure_reasons == ["PodFailurePolicy"])
            && job.pod_failure_rules().iter().all(|rule| rule.get("onExitCodes").is_none())
            && job.template.spec.rest.get("backoffLimit").is_some_and(|limit| limit == 0)
            && !job.template.spec.rest.contains_key("backoffLimitPerIndex")
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// `network.subdomain`, unless it is left to default to the JobSet's name.
    pub fn subdomain(&self) -> Option<&str> {
        self.network.as_ref()?.subdomain.as_deref().filter(|subdomain| !subdomain.is_empty())
    }

    /// The job that carries this step's label.
    pub fn job_for(&self, step: Step) -> Option<&ReplicatedJob> {
        self.replicated_jobs.iter().find(|job| job.step() == Some(step))
    }

    /// Whether each job waits for those before it to be ready.
    pub fn starts_in_order(&self) -> bool {
        self.startup_policy.as_ref().is_some_and(|it| it.startup_policy_order == "InOrder")
    }
}

/// One or more Jobs made from one template.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReplicatedJob {
    /// The job's name. It becomes part of every pod's host name.
    pub name: String,
    /// A name that JobSet counts related jobs under.
    #[schemars(extend("default" = "default"))]
    pub group_name: Option<String>,
    /// How many Jobs to make. The number of pods in each comes from the node count or from `parallelism`.
    #[schemars(range(min = 0), extend("default" = 1))]
    pub replicas: Option<i32>,
    /// Earlier jobs that must be ready or complete before this one starts. Immutable.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 5), transform = keyed_by("name"), transform = immutable)]
    pub depends_on: Vec<Dependency>,
    /// A batch/v1 Job template; see `kubectl explain job.spec`.
    #[schemars(with = "Builtin<JobTemplateSpec>")]
    pub template: JobTemplate,
}

impl ReplicatedJob {
    fn pod_failure_rules(&self) -> &[serde_json::Value] {
        let policy = self.template.spec.rest.get("podFailurePolicy");
        policy.and_then(|policy| policy["rules"].as_array()).map_or(&[], Vec::as_slice)
    }

    /// Which step of a TrainJob this is, if any.
    pub fn step(&self) -> Option<Step> {
        self.template.metadata.labels.get(STEP_LABEL)?.parse().ok()
    }

    /// The container that does this job's step.
    pub fn step_container(&self) -> Option<&Container> {
        let name = self.step()?.container_name();
        self.pod().containers.iter().find(|container| container.name == name)
    }

    /// The number of Jobs.
    pub fn replicas(&self) -> i32 {
        self.replicas.unwrap_or(1)
    }

    /// The number of pods in each Job.
    pub fn parallelism(&self) -> i32 {
        self.template.spec.parallelism.unwrap_or(1)
    }

    /// The number of pods in all of its Jobs.
    pub fn total_pods(&self) -> i32 {
        self.replicas().saturating_mul(self.parallelism())
    }

    /// The host name that JobSet gives to a pod of one of its Jobs.
    pub fn pod_hostname(&self, jobset: &str, job_index: i32, pod_index: i32) -> String {
        format!("{jobset}-{}-{job_index}-{pod_index}", self.name)
    }

    /// The spec of its pods.
    pub fn pod(&self) -> &PodSpec {
        &self.template.spec.template.spec
    }
}

/// A Job template.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct JobTemplate {
    /// The Job's labels and annotations.
    #[serde(skip_serializing_if = "Metadata::is_empty")]
    pub metadata: Metadata,
    /// The Job's spec.
    pub spec: JobSpec,
}

/// A Job's spec.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct JobSpec {
    /// How many pods run at once.
    pub parallelism: Option<i32>,
    /// How many pods must succeed.
    pub completions: Option<i32>,
    /// The pods' template.
    pub template: PodTemplate,
    /// Every other field.
    #[serde(flatten)]
    pub rest: JsonObject,
}

/// What the JobSet controller reports.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct JobSetStatus {
    /// `Completed`, `Failed`, `Suspended` and others.
    pub conditions: Vec<Condition>,
    /// The counters of each replicated job, in no fixed order.
    pub replicated_jobs_status: Vec<JobCounts>,
    /// How often all Jobs were made again.
    pub restarts: i32,
    /// How many of those restarts count towards `maxRestarts`.
    pub restarts_count_towards_max: i32,
}

/// Counts of Jobs, not of pods.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct JobCounts {
    /// The job's name in the runtime.
    #[schemars(length(min = 1, max = 253))]
    pub name: String,
    /// Unfinished Jobs whose pods are all ready or have succeeded.
    #[schemars(range(min = 0))]
    pub ready: i32,
    /// Jobs that succeeded.
    #[schemars(range(min = 0))]
    pub succeeded: i32,
    /// Jobs that failed.
    #[schemars(range(min = 0))]
    pub failed: i32,
    /// Jobs with a pending or running pod.
    #[schemars(range(min = 0))]
    pub active: i32,
    /// Jobs that are suspended.
    #[schemars(range(min = 0))]
    pub suspended: i32,
}

impl JobSet {
    /// The jobs whose pods are the training nodes: the trainer, unless that only launches the ranks, and the workers.
    pub fn node_jobs(&self) -> impl Iterator<Item = &ReplicatedJob> {
        let annotation = self.metadata.annotations.as_ref().and_then(|it| it.get(NODE_JOBS_ANNOTATION));
        self.spec.replicated_jobs.iter().filter(move |job| match annotation {
            Some(names) => names.split(',').any(|name| name == job.name),
            None => job.step() == Some(Step::Trainer),
        })
    }

    /// The name of the headless Service that gives its pods their DNS names.
    pub fn service_name(&self) -> &str {
        self.spec.subdomain().or(self.metadata.name.as_deref()).unwrap_or_default()
    }

    /// Whether its spec asks for no pods.
    pub fn is_suspended(&self) -> bool {
        self.spec.suspend == Some(true)
    }

    /// Its `Completed` or `Failed` condition, once one is true.
    pub fn result(&self) -> Option<&Condition> {
        let conditions = &self.status.as_ref()?.conditions;
        conditions.iter().find(|it| it.status == "True" && matches!(it.type_.as_str(), "Completed" | "Failed"))
    }

    /// Whether the JobSet controller last saw it suspended.
    pub fn reports_suspended(&self) -> bool {
        self.status
            .iter()
            .flat_map(|status| &status.conditions)
            .any(|it| it.type_ == "Suspended" && it.status == "True")
    }

    /// How often all of its Jobs were made again.
    pub fn restarts(&self) -> i32 {
        self.status.as_ref().map_or(0, |status| status.restarts)
    }

    /// The counters of each replicated job.
    pub fn counts(&self) -> &[JobCounts] {
        self.status.as_ref().map_or(&[], |status| &status.replicated_jobs_status)
    }

    /// The counters of one of its jobs, once it has reported any.
    pub fn counts_of(&self, job: &ReplicatedJob) -> Option<&JobCounts> {
        self.counts().iter().find(|counts| counts.name == job.name)
    }
}
