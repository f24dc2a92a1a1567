//! Gives the ranks the time between SIGTERM and SIGKILL that `grace-period` asks for, in the pod and in torchrun alike.

use trainyard_api::jobset::JobSetSpec;
use trainyard_api::pod::{Container, EnvVar, PodSpec};
use trainyard_api::runtime::Runtime;

use crate::input::role::Role;

/// torchrun kills its ranks this long after SIGTERM.
const TORCHRUN_VARIABLE: &str = "TORCH_ELASTIC_SHUTDOWN_TIMEOUT";
const KUBERNETES_DEFAULT_SECONDS: i64 = 30;

pub(crate) fn set_in_pods(seconds: Option<i64>, runtime: &Runtime, spec: &mut JobSetSpec) {
    for job in spec.replicated_jobs.iter_mut().filter(|job| Role::of(runtime, job).trains()) {
        let pod = &mut job.template.spec.template.spec;
        pod.termination_grace_period_seconds = seconds.or(pod.termination_grace_period_seconds);
    }
}

/// The variable that lets torchrun allow what the pod does, if the container is Torch's.
pub(crate) fn for_torchrun(pod: &PodSpec, main: &Container) -> Option<EnvVar> {
    let seconds = pod.termination_grace_period_seconds.unwrap_or(KUBERNETES_DEFAULT_SECONDS);
    main.variable("PET_NPROC_PER_NODE").map(|_| EnvVar::literal(TORCHRUN_VARIABLE, seconds.max(1).to_string()))
}

/// A container with `envFrom` gets the variable with its other defaults.
pub(crate) fn set_in_torchrun(runtime: &Runtime, spec: &mut JobSetSpec) {
    for job in spec.replicated_jobs.iter_mut().filter(|job| Role::of(runtime, job) == Role::Trainer) {
        let pod = &mut job.template.spec.template.spec;
        let Some(main) = pod.main_index().filter(|&main| pod.containers[main].env_from.is_empty()) else { continue };
        if let Some(variable) = for_torchrun(pod, &pod.containers[main]) {
            pod.containers[main].add_default(variable);
        }
    }
}
