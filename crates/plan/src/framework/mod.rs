//! What each framework's processes need in order to find each other. A framework is one module, and one line in
//! [`wire`].

mod jax;
pub(crate) mod mpi;
mod torch;
pub(crate) mod torchtune;
mod xgboost;

use serde_json::json;
use trainyard_api::jobset::JobSetSpec;
use trainyard_api::pod::EnvVar;
use trainyard_api::runtime::{EnvInjectionTarget, MlPolicy, Runtime, Step};
use trainyard_api::trainjob::TrainJob;

use crate::hardware::{self, Hardware};
use crate::names;
use crate::problem::{Field, Problems, Severity};

/// Where the first node listens.
pub const COORDINATOR_PORT: i32 = 29500;

const TRAINER_JOB: &str = "node";

/// The shape of the training job, read from the rendered JobSet.
struct Topology {
    /// In each of the trainer's Jobs.
    nodes: i32,
    /// The number of those.
    slices: i32,
    coordinator_host: String,
    requested_processes: Option<i32>,
    hardware: Hardware,
}

/// What a framework adds to the trainer container.
#[derive(Default)]
pub(crate) struct Wiring {
    /// The framework's name, for messages.
    pub framework: &'static str,
    /// The managed variables.
    pub env: Vec<EnvVar>,
    /// Those of them that only the containers in `also_for` get.
    pub withheld: &'static [&'static str],
    /// Variables that anyone may override.
    pub defaults: Vec<EnvVar>,
    /// What the TrainJob's command stands for.
    pub command: Option<Vec<String>>,
    /// Whether the first node listens on [`COORDINATOR_PORT`].
    pub has_coordinator: bool,
    /// Variables that the framework's launcher sets anew for each process.
    pub per_process: &'static [&'static str],
    /// More containers that get the managed variables.
    pub also_for: Vec<EnvInjectionTarget>,
    /// Whether `numProcPerNode` has an effect.
    honours_process_count: bool,
    /// Whether the number of processes came from the container's resources.
    counted_hardware: bool,
}

pub(crate) fn wire(job: &TrainJob, runtime: &Runtime, spec: &JobSetSpec, problems: &mut Problems) -> Option<Wiring> {
    let trainer = spec.job_for(Step::Trainer)?;
    trainer.step_container()?;
    let resources = hardware::resources_of_node(runtime, spec);
    let topology = Topology {
        nodes: trainer.parallelism(),
        slices: trainer.replicas(),
        coordinator_host: names::host(job, spec, trainer, (0, 0)),
        requested_processes: job.spec.trainer.as_ref().and_then(|trainer| trainer.num_proc_per_node),
        hardware: resources.map(Hardware::of).unwrap_or_default(),
    };
    let wiring = match &runtime.spec.ml_policy {
        Some(MlPolicy { torch: Some(policy), .. }) => {
            let mut wiring = torch::wire(policy, &topology, spec, problems);
            torchtune::complete(job, runtime, &topology, &mut wiring, problems);
            Some(wiring)
        }
        Some(MlPolicy { mpi: Some(policy), .. }) => Some(mpi::wire(policy, runtime, spec, &topology)),
        Some(MlPolicy { jax: Some(_), .. }) => {
            Some(jax::wire(&topology, resources.is_some_and(hardware::has_tpus), problems))
        }
        Some(MlPolicy { xgboost: Some(_), .. }) => Some(xgboost::wire(&topology)),
        _ => None,
    };

    if let Some(wiring) = wiring.as_ref().filter(|it| it.has_coordinator) {
        check_trainer_name(spec, wiring, problems);
    }
    if let Some(processes) = topology.requested_processes
        && !wiring.as_ref().is_some_and(|it| it.honours_process_count)
    {
        // One process is what the job gets anyway.
        let severity = if processes == 1 { Severity::Warning } else { Severity::Policy };
        let message = "has no effect: only the Torch and MPI policies start a chosen number of processes";
        problems.add(severity, Field::in_job("spec.trainer.numProcPerNode"), message, "remove it");
    }
    if let Some(wiring) = wiring.as_ref().filter(|it| it.counted_hardware)
        && let Some(share) = resources.and_then(hardware::uncountable)
    {
        let message = format!("{share} is not a number of devices, so the processes are counted without it");
        let fix =
            if wiring.honours_process_count { "set spec.trainer.numProcPerNode" } else { "ask for whole devices too" };
        problems.warning(Field::in_job("spec.trainer"), message, fix);
    }
    wiring
}

/// The addresses follow any name, so a job on a runtime that exists still trains.
fn check_trainer_name(spec: &JobSetSpec, wiring: &Wiring, problems: &mut Problems) {
    for (index, job) in spec.replicated_jobs.iter().enumerate() {
        if job.step() == Some(Step::Trainer) && job.name != TRAINER_JOB {
            let message =
                format!("the trainer job is named {:?}, and the Kubeflow SDK finds no pod or log of it", job.name);
            let fix = format!("name it {TRAINER_JOB:?}, as every {} runtime must", wiring.framework);
            problems.add(problems.refused_in_runtimes(), Field::runtime_job(index).child("name"), message, fix);
        }
    }
}

/// A variable that holds the pod's index, from 0.
pub(crate) fn node_rank(name: &str) -> EnvVar {
    let source = json!({"fieldRef": {"fieldPath": "metadata.annotations['batch.kubernetes.io/job-completion-index']"}});
    EnvVar { name: name.into(), value: None, value_from: Some(source) }
}
