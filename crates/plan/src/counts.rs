//! How many pods each job has.

use trainyard_api::jobset::{JobSetSpec, ReplicatedJob};
use trainyard_api::runtime::{MlPolicy, Runtime, Step};
use trainyard_api::trainjob::TrainJob;

use crate::problem::{Field, Problems, Severity};

/// Kubernetes' limit on the parallelism of an Indexed Job.
const MAX_COUNT: i32 = 100_000;

pub(crate) fn apply(job: &TrainJob, runtime: &Runtime, spec: &mut JobSetSpec, problems: &mut Problems) {
    let trainer = job.spec.trainer.as_ref();
    let requested_nodes = trainer.and_then(|trainer| trainer.num_nodes);
    let requested_processes = trainer.and_then(|trainer| trainer.num_proc_per_node);
    check_range(Field::in_job("spec.trainer.numNodes"), requested_nodes, Severity::Fatal, problems);
    check_range(Field::in_job("spec.trainer.numProcPerNode"), requested_processes, Severity::Fatal, problems);

    for (index, replicated) in spec.replicated_jobs.iter_mut().enumerate() {
        let field = Field::runtime_job(index);
        let is_trainer = replicated.step() == Some(Step::Trainer);
        // A helper job with no replicas harms nothing; a step with none never happens.
        let without_replicas = if replicated.step().is_some() { Severity::Fatal } else { Severity::Policy };
        check_range(field.child("replicas"), replicated.replicas, without_replicas, problems);

        let policy = runtime.spec.ml_policy.as_ref().filter(|_| is_trainer);
        let default = runtime_count(&field, replicated, policy, problems);
        let count = requested_nodes.filter(|_| is_trainer).unwrap_or(default);
        let (replicas, pods) = (replicated.replicas(), i64::from(replicated.replicas()) * i64::from(count));
        if replicas <= MAX_COUNT && count <= MAX_COUNT && pods > MAX_COUNT.into() {
            let message = format!("{replicas} Jobs of {count} pods are too many");
            problems.fatal(field.child("replicas"), message, format!("use at most {MAX_COUNT} pods in all"));
        }
        replicated.template.spec.parallelism = Some(count);
        replicated.template.spec.completions = Some(count);
    }
}

fn runtime_count(field: &Field, job: &ReplicatedJob, policy: Option<&MlPolicy>, problems: &mut Problems) -> i32 {
    let spec = &job.template.spec;
    let (source, given) = match policy {
        Some(policy) => (Field::in_runtime("spec.mlPolicy.numNodes"), policy.num_nodes),
        None => (field.child("template.spec.parallelism"), spec.parallelism),
    };
    let count = given.unwrap_or(1).max(1);
    for (name, written) in [("parallelism", spec.parallelism), ("completions", spec.completions)] {
        let field = field.child("template.spec").child(name);
        if field != source && written.is_some_and(|written| written != count) {
            let message = format!("is replaced by the job's number of pods, which is {count} by default");
            problems.warning(field, message, format!("remove it, and set {}", source.path));
        }
    }
    check_range(source, given, Severity::Policy, problems);
    count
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
