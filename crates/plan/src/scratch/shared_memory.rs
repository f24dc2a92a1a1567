//! A memory-backed `/dev/shm`. The container runtime's has 64 MB, too little for data loaders and NCCL.

use trainyard_api::pod::{Container, PodSpec};
use trainyard_api::settings::{SHARED_MEMORY, SharedMemory};

use super::{add_empty_dir, add_mount, is_mounted};
use crate::input::cluster::ClusterContext;
use crate::input::settings::ResolvedSettings;
use crate::problem::{Problems, Severity};

const PATH: &str = "/dev/shm";

pub(super) fn mount(
    settings: &ResolvedSettings,
    cluster: &ClusterContext,
    pod: &mut PodSpec,
    trainer: usize,
    problems: &mut Problems,
) {
    let size = match &settings.values.shared_memory {
        SharedMemory::Never => return,
        SharedMemory::Size(size) => Some(size.as_str()),
        // The volume's pages count towards the memory limit of the container that writes them.
        SharedMemory::Auto if has_memory_limit(pod, trainer) => None,
        SharedMemory::Auto => Some(cluster.defaults.shared_memory_limit.as_str()),
    };
    let shares_hosts = pod.rest.get("hostIPC").is_some_and(|on| on == true);
    if settings.values.shared_memory != SharedMemory::Auto
        && let Some(field) = settings.annotation(SHARED_MEMORY)
    {
        if shares_hosts {
            let message = "has no effect: with hostIPC the pod uses its node's /dev/shm";
            problems.add(Severity::of_ignored(field.subject), field, message, "remove it");
        } else if has_own(&pod.containers[trainer]) {
            problems.warning(
                field,
                "has no effect on the trainer, which mounts its own /dev/shm",
                "keep one of the two",
            );
        }
    }
    if shares_hosts || pod.all_containers().all(has_own) {
        return;
    }
    let name = add_empty_dir(pod, "trainyard-shm", Some("Memory"), size);
    for container in pod.init_containers.iter_mut().chain(&mut pod.containers).filter(|it| !has_own(it)) {
        add_mount(container, &name, PATH);
    }
}

fn has_own(container: &Container) -> bool {
    is_mounted(container, PATH) || is_mounted(container, "/dev")
}

fn has_memory_limit(pod: &PodSpec, trainer: usize) -> bool {
    let limits = pod.containers[trainer].resources.as_ref().and_then(|resources| resources.limits.as_ref());
    limits.is_some_and(|limits| limits.contains_key("memory"))
        || pod.rest.get("resources").is_some_and(|resources| !resources["limits"]["memory"].is_null())
}
