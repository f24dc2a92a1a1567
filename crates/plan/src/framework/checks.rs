//! The checks that all frameworks share.

use k8s_openapi::api::core::v1::ResourceRequirements;
use trainyard_api::jobset::JobSetSpec;
use trainyard_api::runtime::{Runtime, Step};

use super::{Framework, TrainerSetup};
use crate::input::role::{self, Role};
use crate::problem::{Field, Problems, Severity};
use crate::resources::hardware;

const TRAINER_JOB: &str = "node";

pub(super) fn replicas(framework: &dyn Framework, runtime: &Runtime, problems: &mut Problems) {
    let Some(why) = framework.why_one_replica() else { return };
    for (index, job) in role::jobs(runtime, &runtime.spec.template.spec, Role::runs_command) {
        if job.replicas() > 1 {
            let name = framework.name();
            let message = format!("under the {name} policy the trainer cannot have several replicas: {why}");
            let fix = "set replicas to 1, and the number of pods with numNodes";
            problems.add(problems.fatal_for_jobs(), Field::runtime_job(index).child("replicas"), message, fix);
        }
    }
}

/// The pods' addresses use the trainer's real name, so a job still trains on a stored runtime that breaks this rule.
pub(super) fn trainer_name(framework: &dyn Framework, spec: &JobSetSpec, problems: &mut Problems) {
    for (index, job) in spec.replicated_jobs.iter().enumerate() {
        if job.step() == Some(Step::Trainer) && job.name != TRAINER_JOB {
            let message =
                format!("the trainer job is named {:?}, and the Kubeflow SDK finds no pod or log of it", job.name);
            let fix = format!("name it {TRAINER_JOB:?}, as every {} runtime must", framework.name());
            problems.add(problems.refused_in_runtimes(), Field::runtime_job(index).child("name"), message, fix);
        }
    }
}

/// Reports a `numProcPerNode` that nothing reads.
pub(super) fn ignored_process_count(requested: Option<i32>, problems: &mut Problems) {
    let severity = match requested {
        None => return,
        // The job gets one process anyway.
        Some(1) => Severity::Warning,
        Some(_) => Severity::Policy,
    };
    let message = "has no effect: this runtime's mlPolicy does not start a chosen number of processes";
    problems.add(severity, Field::in_job("spec.trainer.numProcPerNode"), message, "remove it");
}

/// Warns if the number of processes was counted from resources whose devices cannot be counted.
pub(super) fn uncountable_devices(
    resources: Option<&ResourceRequirements>,
    setup: &TrainerSetup,
    problems: &mut Problems,
) {
    let Some(share) = resources.and_then(hardware::uncountable) else { return };
    let message = format!("{share} is not a number of devices, so the processes are counted without it");
    let fix = if setup.uses_process_count { "set spec.trainer.numProcPerNode" } else { "ask for whole devices too" };
    problems.warning(Field::in_job("spec.trainer"), message, fix);
}
