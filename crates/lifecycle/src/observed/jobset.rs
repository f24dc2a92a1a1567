//! A JobSet, trimmed to what decisions read. A pod template can have megabytes, so a cache keeps only this.

use std::fmt::{self, Display};

use k8s_openapi::api::core::v1::{PodSchedulingGate, Toleration};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, ObjectMeta};
use trainyard_api::jobset::{Dependency, FailurePolicy, JobSet, ReplicatedJob};
use trainyard_api::pod::{Metadata, Placement};
use trainyard_api::runtime::Step;
use trainyard_api::supervisor::{IN_PLACE_VARIABLE, MIN_NODES_VARIABLE};
use trainyard_api::trainjob::JobCounts;
use trainyard_api::{StringMap, device, probe, reporting};

use super::{ChildJob, ranks};

const JOBSET_CONTROLLER: &str = "jobset.sigs.k8s.io/jobset-controller";
/// The variables in which frameworks get the coordinator's port apart from its host.
const PORT_VARIABLES: [&str; 3] = ["PET_MASTER_PORT", "DMLC_TRACKER_PORT", "MASTER_PORT"];
/// torchtune gets the coordinator's address in this flag.
const ENDPOINT_FLAG: &str = "--rdzv_endpoint=";

/// What decisions read of a JobSet.
#[derive(Clone, Debug, Default, PartialEq)]
#[expect(clippy::struct_excessive_bools, reason = "each is an independent fact about the JobSet")]
pub struct JobSetFacts {
    /// Its whole metadata.
    pub metadata: ObjectMeta,
    /// Its jobs, in the order of its spec.
    pub replicated_jobs: Vec<ReplicatedJobFacts>,
    /// The name of the headless Service that gives its pods their DNS names.
    pub service_name: String,
    /// True if its pods were given what they need to report their progress.
    pub can_report: bool,
    /// True if its pods mount the probe.
    pub has_probe: bool,
    /// The fewest pods that it trains on, if it is elastic.
    pub min_nodes: Option<usize>,
    /// True if its trainer's torchrun has a supervisor.
    pub(crate) restarts_in_place: bool,
    /// True if the disruption of a training pod restarts all of its Jobs, and uses up no restart.
    pub(crate) restarts_for_disruptions: bool,
    /// Its `restartsCountTowardsMax`.
    pub(crate) counted_restarts: i32,
    pub(crate) ttl_seconds_after_finished: Option<i32>,
    /// The address that the ranks are told to meet at, if there is one.
    pub(crate) coordinator: Option<Coordinator>,
    /// False if `managedBy` names another controller than JobSet's own.
    pub(crate) is_run_by_jobset: bool,
    /// True if each job waits for those before it to be ready.
    pub(crate) starts_in_order: bool,
    /// True if its failure policy can restart its Jobs.
    pub(crate) may_restart: bool,
    /// The `maxRestarts` of its failure policy, unless it has used those up.
    pub(crate) unreached_max_restarts: Option<i32>,
    /// How many accelerators the pods that run ranks ask for in all.
    pub(crate) accelerators: i64,
    /// How many ranks each training pod runs.
    pub(super) ranks_per_pod: Option<i32>,
    /// True if it or one of its Jobs has an `activeDeadlineSeconds`.
    pub(crate) has_deadline: bool,
    /// True if the JobSet controller last saw it suspended.
    pub(crate) reports_suspended: bool,
    suspend: bool,
    result: Option<Condition>,
    restarts: i32,
}

/// What decisions read of one of a JobSet's replicated jobs.
#[derive(Clone, Debug, PartialEq)]
pub struct ReplicatedJobFacts {
    /// Its name.
    pub name: String,
    /// The metadata of its pod template.
    pub pod_metadata: Metadata,
    /// How many of its Jobs are in each phase, once JobSet has reported that.
    pub counts: Option<JobCounts>,
    pub(crate) step: Option<Step>,
    pub(crate) replicas: i32,
    pub(crate) total_pods: i32,
    /// How many pod indexes each of its Jobs has.
    pub(crate) completions: i32,
    pub(crate) depends_on: Vec<Dependency>,
    /// True if ranks run in its pods. That is false for initializers, and for a launcher that only starts ranks.
    pub(crate) runs_ranks: bool,
    node_selector: StringMap,
    tolerations: Vec<Toleration>,
    scheduling_gates: Vec<PodSchedulingGate>,
}

/// The pod that the ranks connect to in order to find each other.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Coordinator {
    pub host: String,
    port: Option<u16>,
}

impl From<&JobSet> for JobSetFacts {
    fn from(jobset: &JobSet) -> Self {
        let spec = &jobset.spec;
        let service_name = jobset.service_name();
        let volumes = || spec.replicated_jobs.iter().flat_map(|job| &job.pod().volumes);
        let has_job_deadline =
            spec.replicated_jobs.iter().any(|job| job.template.spec.rest.contains_key("activeDeadlineSeconds"));
        let max_restarts = spec.failure_policy.as_ref().and_then(|policy| policy.max_restarts);
        let counted_restarts = jobset.status.as_ref().map_or(0, |status| status.restarts_count_towards_max);
        let trainer = spec.job_for(Step::Trainer);
        let variable = |name| trainer?.step_container()?.variable(name)?.value.as_ref();
        let mut training = trainer.into_iter().chain(jobset.node_jobs());
        Self {
            min_nodes: variable(MIN_NODES_VARIABLE).and_then(|count| count.parse().ok()),
            restarts_in_place: variable(IN_PLACE_VARIABLE).is_some(),
            restarts_for_disruptions: trainer.is_some() && training.all(|job| spec.restarts_all_for_disruption(job)),
            counted_restarts,
            metadata: jobset.metadata.clone(),
            replicated_jobs: spec.replicated_jobs.iter().map(|job| ReplicatedJobFacts::new(jobset, job)).collect(),
            service_name: service_name.into(),
            can_report: volumes().any(|volume| volume.name.starts_with(reporting::VOLUME)),
            has_probe: volumes().any(|volume| volume.name.starts_with(probe::VOLUME)),
            ttl_seconds_after_finished: spec.ttl_seconds_after_finished,
            coordinator: Coordinator::of(jobset, service_name),
            is_run_by_jobset: spec.managed_by.as_ref().is_none_or(|manager| manager == JOBSET_CONTROLLER),
            starts_in_order: spec.starts_in_order(),
            may_restart: spec.failure_policy.as_ref().is_some_and(allows_restarts),
            unreached_max_restarts: max_restarts.filter(|max| counted_restarts < *max),
            accelerators: jobset.node_jobs().map(accelerators_of).fold(0, i64::saturating_add),
            ranks_per_pod: ranks::per_pod(jobset),
            has_deadline: spec.active_deadline_seconds.is_some() || has_job_deadline,
            reports_suspended: jobset.reports_suspended(),
            suspend: jobset.is_suspended(),
            result: jobset.result().cloned(),
            restarts: jobset.restarts(),
        }
    }
}

fn accelerators_of(job: &ReplicatedJob) -> i64 {
    let counts = job.pod().containers.iter().filter_map(|container| container.resources.as_ref()).map(device::count);
    let per_pod = i64::try_from(counts.fold(0, u64::saturating_add)).unwrap_or(i64::MAX);
    per_pod.saturating_mul(job.total_pods().into())
}

fn allows_restarts(policy: &FailurePolicy) -> bool {
    policy.max_restarts > Some(0) || policy.rules.iter().any(|rule| rule.action.ends_with("IgnoreMaxRestarts"))
}

impl JobSetFacts {
    /// Stands for a JobSet that no TrainJob controls. All that matters about such a one is that it has taken the name.
    pub fn foreign(name: Option<String>) -> Self {
        let service_name = name.clone().unwrap_or_default();
        Self { metadata: ObjectMeta { name, ..ObjectMeta::default() }, service_name, ..Self::default() }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        self.metadata.name.as_deref().unwrap_or_default()
    }

    /// How many pods its jobs have in all.
    pub fn total_pods(&self) -> i32 {
        self.replicated_jobs.iter().map(|job| job.total_pods).fold(0, i32::saturating_add)
    }

    /// True if its spec asks for no pods.
    pub fn is_suspended(&self) -> bool {
        self.suspend
    }

    /// Its `Completed` or `Failed` condition, once one is true.
    pub fn result(&self) -> Option<&Condition> {
        self.result.as_ref()
    }

    /// How often JobSet has made all of its Jobs again.
    pub fn restarts(&self) -> i32 {
        self.restarts
    }

    /// True if one of its Jobs has a pending or running pod.
    pub fn has_active_jobs(&self) -> bool {
        self.replicated_jobs.iter().filter_map(|job| job.counts.as_ref()).any(|counts| counts.active > 0)
    }

    pub(crate) fn job(&self, name: &str) -> Option<&ReplicatedJobFacts> {
        self.replicated_jobs.iter().find(|job| job.name == name)
    }

    /// The job that is labelled as the trainer. In an MPI job, that is the launcher.
    pub(crate) fn trainer(&self) -> Option<&ReplicatedJobFacts> {
        self.replicated_jobs.iter().find(|job| job.step == Some(Step::Trainer))
    }

    /// The job of the pods that an MPI launcher starts ranks on, if there are any.
    pub(crate) fn workers(&self) -> Option<&ReplicatedJobFacts> {
        self.replicated_jobs.iter().find(|job| job.runs_ranks && job.step.is_none() && job.total_pods > 0)
    }

    /// The jobs whose success is the training's: the trainer or, if none is labelled so, all but the initializers.
    pub(crate) fn training_jobs(&self) -> impl Iterator<Item = &ReplicatedJobFacts> {
        let step = self.trainer().and_then(|trainer| trainer.step);
        self.replicated_jobs.iter().filter(move |job| job.step == step)
    }

    /// True if its counters say that the training has succeeded, whatever else still runs.
    pub(crate) fn has_trained(&self) -> bool {
        self.training_jobs().all(ReplicatedJobFacts::has_succeeded)
    }

    /// True if its counters say that every training pod is ready or has succeeded.
    pub(crate) fn trainer_is_up(&self) -> bool {
        // Until JobSet has seen a resume, its counters may be those from before the suspension.
        if self.reports_suspended {
            return false;
        }
        let trainer_is_up = match self.trainer() {
            Some(trainer) => trainer.is_up(),
            None => self.replicated_jobs.iter().all(ReplicatedJobFacts::is_up),
        };
        trainer_is_up && self.workers().is_none_or(ReplicatedJobFacts::is_up)
    }

    /// True if JobSet should have made a Job of `job` that is not among `children`.
    pub(crate) fn lacks_jobs_of(&self, job: &ReplicatedJobFacts, children: &[ChildJob]) -> bool {
        let is_met = |Dependency { name, status }: &Dependency| {
            self.job(name)
                .is_none_or(|other| if status == Dependency::READY { other.is_up() } else { other.has_succeeded() })
        };
        let made = children.iter().filter(|child| child.replicated_job == job.name).count();
        let is_short = i32::try_from(made).is_ok_and(|made| made < job.replicas);
        self.is_run_by_jobset && is_short && job.depends_on.iter().all(is_met)
    }
}

impl ReplicatedJobFacts {
    fn new(jobset: &JobSet, job: &ReplicatedJob) -> Self {
        Self {
            name: job.name.clone(),
            pod_metadata: job.template.spec.template.metadata.clone(),
            counts: jobset.counts_of(job).cloned(),
            step: job.step(),
            replicas: job.replicas(),
            total_pods: job.total_pods(),
            completions: job.template.spec.completions.unwrap_or(job.parallelism()),
            depends_on: job.depends_on.clone(),
            runs_ranks: jobset.node_jobs().any(|node_job| node_job.name == job.name),
            node_selector: job.pod().node_selector.clone(),
            tolerations: job.pod().tolerations.clone(),
            scheduling_gates: job.pod().scheduling_gates.clone(),
        }
    }

    /// Where its pod template sends the pods.
    pub fn placement(&self) -> Placement {
        Placement {
            labels: self.pod_metadata.labels.clone(),
            annotations: self.pod_metadata.annotations.clone(),
            node_selector: self.node_selector.clone(),
            tolerations: self.tolerations.clone(),
            scheduling_gates: self.scheduling_gates.clone(),
        }
    }

    /// True for the jobs that fetch the dataset and the model.
    pub(crate) fn is_initializer(&self) -> bool {
        self.step.is_some_and(|step| step != Step::Trainer)
    }

    fn is_up(&self) -> bool {
        self.counts.as_ref().is_some_and(|counts| counts.ready.saturating_add(counts.succeeded) >= self.replicas)
    }

    fn has_succeeded(&self) -> bool {
        self.counts.as_ref().is_some_and(|counts| counts.succeeded >= self.replicas)
    }
}

impl Coordinator {
    /// A job has a coordinator if its trainer is given the DNS name that JobSet gives to the first pod of one of its jobs.
    fn of(jobset: &JobSet, subdomain: &str) -> Option<Self> {
        let trainer = jobset.spec.job_for(Step::Trainer)?.step_container()?;
        let name = jobset.metadata.name.as_deref()?;
        let jobs = &jobset.spec.replicated_jobs;
        let first_pods: Vec<_> = jobs.iter().map(|job| job.pod_hostname(name, 0, 0) + "." + subdomain).collect();
        // A user may have written the name in full, with the namespace and the cluster's domain.
        let is_first_pod = |host: &str| {
            let mut rests = first_pods.iter().filter_map(|first_pod| host.strip_prefix(first_pod));
            rests.any(|rest| rest.is_empty() || rest.starts_with('.'))
        };

        let variables = trainer.env.iter().filter_map(|variable| variable.value.as_deref());
        let flags = trainer.command.iter().filter_map(|word| word.strip_prefix(ENDPOINT_FLAG));
        // A user's own variable may hold the address among other words.
        let is_separator = |c: char| !c.is_ascii_alphanumeric() && !".-:".contains(c);
        let words = variables.chain(flags).flat_map(|value| value.split(is_separator));
        let mut addresses = words.map(|word| word.split_once(':').unwrap_or((word, "")));
        let (host, port) = addresses.find(|(host, _)| is_first_pod(host))?;

        let port_variable = trainer.env.iter().find(|variable| PORT_VARIABLES.contains(&variable.name.as_str()));
        let port = port.parse().ok().or_else(|| port_variable?.value.as_ref()?.parse().ok());
        Some(Self { host: host.into(), port })
    }
}

impl Display for Coordinator {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.port {
            Some(port) => write!(formatter, "{}:{port}", self.host),
            None => formatter.write_str(&self.host),
        }
    }
}
