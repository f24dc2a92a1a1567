//! PyTorch: torchrun takes each of its flags from a `PET_` variable.

use trainyard_api::jobset::JobSetSpec;
use trainyard_api::pod::EnvVar;
use trainyard_api::runtime::{EnvInjectionTarget, Runtime, TorchPolicy};
use trainyard_api::settings::{PROCESSES_PER_NODE, Processes};
use trainyard_api::trainjob::TrainJob;

use super::{COORDINATOR_PORT, Framework, TrainerInput, TrainerSetup, torchtune};
use crate::input::settings::ResolvedSettings;
use crate::problem::{Field, Problems, Severity, quoted};
use crate::resources::hardware::Hardware;

impl Framework for TorchPolicy {
    fn name(&self) -> &'static str {
        "Torch"
    }

    fn trainer_setup(&self, input: &TrainerInput, problems: &mut Problems) -> TrainerSetup {
        let also_for = self.env_injection.clone().unwrap_or_default().targets;
        check_targets(&also_for, input.spec, problems);
        let hardware = input.hardware;
        let has_devices = hardware.accelerators > 0 || hardware.uncounted_accelerators;
        let processes = match input.requested_processes {
            Some(processes) => processes.to_string(),
            None if input.needs_gpus => "gpu".into(),
            None if has_devices => "auto".into(),
            // With `auto`, torchrun would count the machine's CPUs and not the container's.
            None => hardware.cpus.max(1).to_string(),
        };
        let mut setup = TrainerSetup {
            env: vec![
                EnvVar::literal("PET_NNODES", input.nodes.to_string()),
                EnvVar::literal("PET_NPROC_PER_NODE", processes),
                EnvVar::completion_index("PET_NODE_RANK"),
                EnvVar::literal("PET_MASTER_ADDR", &input.coordinator_host),
                EnvVar::literal("PET_MASTER_PORT", COORDINATOR_PORT.to_string()),
            ],
            per_process: &["RANK", "LOCAL_RANK", "WORLD_SIZE"],
            also_for,
            has_coordinator: true,
            uses_process_count: true,
            counted_hardware: input.requested_processes.is_none() && !input.needs_gpus && !has_devices,
            ..TrainerSetup::default()
        };
        torchtune::complete(input, &mut setup, problems);
        setup
    }
}

/// The processes on each node: the TrainJob's number, or else under Torch the setting, with its CPUs counted.
pub(super) fn processes(
    job: &TrainJob,
    runtime: &Runtime,
    settings: &ResolvedSettings,
    hardware: Hardware,
    problems: &mut Problems,
) -> Processes {
    let is_torch = runtime.spec.ml_policy.as_ref().is_some_and(|policy| policy.torch.is_some());
    let setting = settings.values.processes_per_node;
    if let Some(field) = settings.annotation(PROCESSES_PER_NODE).filter(|_| !is_torch && setting != Processes::Auto) {
        problems.add(Severity::of_ignored(field.subject), field, "has no effect outside Torch", "remove it");
    }
    match (job.spec.trainer.as_ref().and_then(|trainer| trainer.num_proc_per_node), setting) {
        (Some(count), _) => Processes::Count(count),
        _ if !is_torch => Processes::Auto,
        (None, Processes::Cpu) => Processes::Count(hardware.cpus.max(1).try_into().unwrap_or(i32::MAX)),
        (None, _) => setting,
    }
}

fn check_targets(targets: &[EnvInjectionTarget], spec: &JobSetSpec, problems: &mut Problems) {
    for (index, target) in targets.iter().enumerate() {
        let field = Field::in_runtime("spec.mlPolicy.torch.envInjection").item("targets", index);
        let Some(job) = spec.replicated_jobs.iter().find(|job| job.name == target.job_name) else {
            let fix = format!("name one of {}", quoted(spec.replicated_jobs.iter().map(|job| &job.name)));
            problems.fatal(field.child("jobName"), format!("there is no job {:?}", target.job_name), fix);
            continue;
        };
        let names = || job.pod().all_containers().map(|container| &container.name);
        for (index, name) in target.container_names.iter().enumerate() {
            if !names().any(|known| known == name) {
                let message = format!("job {:?} has no container {name:?}", job.name);
                problems.fatal(
                    field.item("containerNames", index),
                    message,
                    format!("name one of {}", quoted(names())),
                );
            }
        }
    }
}
