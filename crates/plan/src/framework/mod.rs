//! What each framework's processes need in order to find each other.
//!
//! A framework is one module that implements [`Framework`], and one line in [`of`]. `xgboost.rs` is the smallest.

mod checks;
mod jax;
pub(crate) mod mpi;
mod torch;
pub(crate) mod torchtune;
mod xgboost;

use trainyard_api::jobset::JobSetSpec;
use trainyard_api::pod::EnvVar;
use trainyard_api::runtime::{EnvInjectionTarget, MlPolicy, Runtime, Step};
use trainyard_api::settings::Processes;
use trainyard_api::trainjob::TrainJob;

use crate::input::settings::ResolvedSettings;
use crate::jobs::names;
use crate::problem::Problems;
use crate::resources::hardware::{self, Hardware};

/// The port on which the first node waits for the others.
pub const COORDINATOR_PORT: i32 = 29500;

/// The framework that a runtime's `mlPolicy` chooses.
fn of(runtime: &Runtime) -> Option<&dyn Framework> {
    match runtime.spec.ml_policy.as_ref()? {
        MlPolicy { torch: Some(policy), .. } => Some(policy),
        MlPolicy { mpi: Some(policy), .. } => Some(policy),
        MlPolicy { jax: Some(_), .. } => Some(&jax::Jax),
        MlPolicy { xgboost: Some(_), .. } => Some(&xgboost::XgBoost),
        // Each field is named, so that a new one does not compile until it has a line above.
        MlPolicy { torch: None, mpi: None, jax: None, xgboost: None, flux: _, num_nodes: _ } => None,
    }
}

/// One choice of `mlPolicy`. Most frameworks need only the first two methods.
trait Framework {
    /// The framework's name in messages.
    fn name(&self) -> &'static str;

    /// What the trainer container needs.
    fn trainer_setup(&self, input: &TrainerInput, problems: &mut Problems) -> TrainerSetup;

    /// Why the trainer cannot have several replicas, or `None` if it can. The default suits a framework that takes
    /// its ranks from the pod's index, which starts from 0 in each Job.
    fn why_one_replica(&self) -> Option<&'static str> {
        Some("several pods would have one rank")
    }

    /// Checks the job and the runtime as they were written.
    fn check(&self, _job: &TrainJob, _runtime: &Runtime, _problems: &mut Problems) {}

    /// Makes the changes that [`TrainerSetup`] cannot express, such as volumes. The containers are complete by then.
    fn edit_jobset(&self, _job: &TrainJob, _runtime: &Runtime, _spec: &mut JobSetSpec, _problems: &mut Problems) {}
}

/// What a framework works from.
struct TrainerInput<'a> {
    job: &'a TrainJob,
    runtime: &'a Runtime,
    /// The JobSet so far. It has its pod counts, patches and resources.
    spec: &'a JobSetSpec,
    /// The number of pods in each of the trainer's Jobs. It can be `i32::MAX`, since rendering goes on after a fatal
    /// problem. A framework that lists its hosts must limit that list itself, as `mpi/hosts.rs` does.
    nodes: i32,
    /// The number of the trainer's Jobs, such as one for each TPU slice.
    slices: i32,
    /// The DNS name of the first node.
    coordinator_host: String,
    /// The TrainJob's `numProcPerNode`, or else the number that `processes-per-node` gives.
    requested_processes: Option<i32>,
    /// True if the processes are one for each GPU, and never one for each CPU.
    needs_gpus: bool,
    /// What one node has.
    hardware: Hardware,
}

/// What a framework adds to the trainer container.
#[derive(Default)]
pub(crate) struct TrainerSetup {
    /// The framework's name. [`trainer_setup`] fills it in.
    pub framework: &'static str,
    /// The managed variables, which users cannot override.
    pub env: Vec<EnvVar>,
    /// The managed variables that the trainer must not get. The containers in `also_for` still do.
    pub withheld: &'static [&'static str],
    /// Variables that users may override.
    pub defaults: Vec<EnvVar>,
    /// A command that replaces the TrainJob's.
    pub command: Option<Vec<String>>,
    /// Whether the first node listens on [`COORDINATOR_PORT`].
    pub has_coordinator: bool,
    /// Variables that the framework's launcher sets for each process, so that a fixed value would break the ranks.
    pub per_process: &'static [&'static str],
    /// Other containers that get the managed variables.
    pub also_for: Vec<EnvInjectionTarget>,
    /// Whether `numProcPerNode` has an effect.
    uses_process_count: bool,
    /// Whether the number of processes came from the container's resources.
    counted_hardware: bool,
}

/// Checks the job and the runtime, as they were written, against the rules of the runtime's framework.
pub(crate) fn check(job: &TrainJob, runtime: &Runtime, problems: &mut Problems) {
    if let Some(framework) = of(runtime) {
        framework.check(job, runtime, problems);
        checks::replicas(framework, runtime, problems);
    }
}

/// What the runtime's framework adds to the trainer container. It is `None` if there is no framework or no trainer.
pub(crate) fn trainer_setup(
    job: &TrainJob,
    runtime: &Runtime,
    settings: &ResolvedSettings,
    spec: &JobSetSpec,
    problems: &mut Problems,
) -> Option<TrainerSetup> {
    let trainer = spec.job_for(Step::Trainer).filter(|trainer| trainer.step_container().is_some())?;
    let hardware = Hardware::of_node(runtime, spec);
    let processes = torch::processes(job, runtime, settings, hardware, problems);
    let input = TrainerInput {
        job,
        runtime,
        spec,
        nodes: trainer.parallelism(),
        slices: trainer.replicas(),
        coordinator_host: names::host(job, spec, trainer, (0, 0)),
        requested_processes: if let Processes::Count(count) = processes { Some(count) } else { None },
        needs_gpus: processes == Processes::Gpu,
        hardware,
    };
    let Some(framework) = of(runtime) else {
        checks::ignored_process_count(input.requested_processes, problems);
        return None;
    };
    let setup = TrainerSetup { framework: framework.name(), ..framework.trainer_setup(&input, problems) };
    if setup.has_coordinator {
        checks::trainer_name(framework, spec, problems);
    }
    if !setup.uses_process_count {
        checks::ignored_process_count(input.requested_processes, problems);
    }
    if setup.counted_hardware {
        checks::uncountable_devices(hardware::resources_of_node(runtime, spec), &setup, problems);
    }
    Some(setup)
}

/// Lets the runtime's framework make its last changes.
pub(crate) fn edit_jobset(job: &TrainJob, runtime: &Runtime, spec: &mut JobSetSpec, problems: &mut Problems) {
    if let Some(framework) = of(runtime) {
        framework.edit_jobset(job, runtime, spec, problems);
    }
}
