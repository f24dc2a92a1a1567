//! How many pods each job has.

use trainyard_api::jobset::{JobSetSpec, ReplicatedJob};
use trainyard_api::runtime::{Runtime, Step};
use trainyard_api::trainjob::TrainJob;

use super::slices;
use crate::input::role::{self, Role};
use crate::problem::{Field, Problems, Severity};

/// Kubernetes' limit on the parallelism of an Indexed Job.
const MAX_COUNT: i32 = 100_000;
const POLICY_NODES: &str = "spec.mlPolicy.numNodes";

/// A number of nodes, and where it was written.
#[derive(Clone)]
pub(crate) struct Nodes {
    pub count: i32,
    pub field: Field,
}

impl Nodes {
    pub(crate) fn requested(job: &TrainJob) -> Option<Self> {
        Some(Self { count: job.spec.trainer.as_ref()?.num_nodes?, field: Field::in_job("spec.trainer.numNodes") })
    }

    pub(crate) fn by_default(runtime: &Runtime) -> Option<Self> {
        let count = runtime.spec.ml_policy.as_ref()?.num_nodes.unwrap_or(1).max(1);
        Some(Self { count, field: Field::in_runtime(POLICY_NODES) })
    }
}

/// The number of nodes that `mlPolicy` gives this job. MPI's workers keep a size of their own against `numNodes: 1`,
/// which looks the same as the default, and against any if no job has the label for which Kubeflow Trainer reads it.
pub(crate) fn default_for(runtime: &Runtime, job: &ReplicatedJob) -> Option<Nodes> {
    let is_sized = job.template.spec.parallelism.is_some() || job.replicas() > 1;
    let has_own_size = is_sized && Role::of(runtime, job) == Role::Worker;
    let is_read = runtime.spec.template.spec.job_for(Step::Trainer).is_some();
    Nodes::by_default(runtime).filter(|nodes| nodes.count > 1 && is_read || !has_own_size)
}

pub(crate) fn apply(job: &TrainJob, runtime: &Runtime, spec: &mut JobSetSpec, problems: &mut Problems) {
    let requested = Nodes::requested(job);
    if let Some(nodes) = &requested {
        check_range(nodes.field.clone(), Some(nodes.count), Severity::Fatal, problems);
    }
    let processes = job.spec.trainer.as_ref().and_then(|trainer| trainer.num_proc_per_node);
    check_range(Field::in_job("spec.trainer.numProcPerNode"), processes, Severity::Fatal, problems);
    if let Some(policy) = &runtime.spec.ml_policy {
        check_range(Field::in_runtime(POLICY_NODES), policy.num_nodes, Severity::Policy, problems);
    }
    let launcher_is_node = role::launcher_as_node(runtime, spec).is_some();

    for (index, replicated) in spec.replicated_jobs.iter_mut().enumerate() {
        let (field, role) = (Field::runtime_job(index), Role::of(runtime, replicated));
        // A helper job with no replicas does no harm, but a step with none would never run.
        let without_replicas = if role == Role::Helper { Severity::Policy } else { Severity::Fatal };
        check_range(field.child("replicas"), replicated.replicas, without_replicas, problems);

        let count = match role {
            Role::Launcher { .. } => {
                check_replaced(&field, replicated, 1, "remove it: there is one launcher", problems)
            }
            Role::Initializer(_) | Role::Helper => own_count(&field, replicated, problems),
            Role::Trainer | Role::Worker => {
                // If the workers have the trainer's label, the runtime's `numNodes` counts them alone.
                let counts_launcher = launcher_is_node && (requested.is_some() || replicated.step().is_none());
                let elsewhere = i32::from(role == Role::Worker && counts_launcher);
                node_count(requested.as_ref(), runtime, elsewhere, &field, replicated, problems)
            }
        };
        let (replicas, pods) = (replicated.replicas(), i64::from(replicated.replicas()) * i64::from(count));
        if (2..=MAX_COUNT).contains(&replicas) && count <= MAX_COUNT && pods > MAX_COUNT.into() {
            let message = format!("{replicas} Jobs of {count} pods are too many");
            problems.fatal(field.child("replicas"), message, format!("use at most {MAX_COUNT} pods in all"));
        }
        replicated.template.spec.parallelism = Some(count);
        replicated.template.spec.completions = Some(count);
    }
}

/// The pods in each Job of a trainer or of MPI's workers. `elsewhere` is 1 if MPI's launcher is one of the nodes.
fn node_count(
    requested: Option<&Nodes>,
    runtime: &Runtime,
    elsewhere: i32,
    field: &Field,
    job: &ReplicatedJob,
    problems: &mut Problems,
) -> i32 {
    let default = default_for(runtime, job);
    let usual = match &default {
        Some(nodes) => {
            let fix = format!("remove it, and set {}", nodes.field.path);
            check_replaced(field, job, slices::share(nodes, elsewhere, job), &fix, problems)
        }
        None => own_count(field, job, problems),
    };
    let Some(nodes) = requested.or(default.as_ref()) else { return usual };
    slices::check_shares(nodes, elsewhere, job, problems);
    slices::share(nodes, elsewhere, job)
}

/// The pods in each Job of a replicated job that is sized by its own `parallelism`.
fn own_count(field: &Field, job: &ReplicatedJob, problems: &mut Problems) -> i32 {
    let (source, given) = (field.child("template.spec.parallelism"), job.template.spec.parallelism);
    let (count, fix) = (given.unwrap_or(1).max(1), format!("remove it, and set {}", source.path));
    warn_if_replaced(field.child("template.spec.completions"), job.template.spec.completions, count, &fix, problems);
    check_range(source, given, Severity::Policy, problems);
    count
}

/// Warns of a `parallelism` or `completions` that `count` replaces, and returns `count`.
fn check_replaced(field: &Field, job: &ReplicatedJob, count: i32, fix: &str, problems: &mut Problems) -> i32 {
    let spec = &job.template.spec;
    for (name, written) in [("parallelism", spec.parallelism), ("completions", spec.completions)] {
        warn_if_replaced(field.child("template.spec").child(name), written, count, fix, problems);
    }
    count
}

fn warn_if_replaced(field: Field, written: Option<i32>, count: i32, fix: &str, problems: &mut Problems) {
    if written.is_some_and(|written| written != count) {
        problems.warning(field, format!("is replaced by the job's number of pods, which is {count} by default"), fix);
    }
}

fn check_range(field: Field, count: Option<i32>, if_too_low: Severity, problems: &mut Problems) {
    match count {
        Some(count @ ..1) => problems.add(if_too_low, field, format!("{count} is too few"), "use 1 or more"),
        Some(count) if count > MAX_COUNT => {
            problems.fatal(field, format!("{count} is too many"), format!("use at most {MAX_COUNT}"));
        }
        _ => {}
    }
}
