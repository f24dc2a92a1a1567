//! Our `HOME` would hide the packages, models and settings in the image's home, and only a container of that image
//! can tell where that is. So an init container fills our home with links to them.

use std::collections::BTreeSet;

use trainyard_api::jobset::JobSetSpec;
use trainyard_api::pod::{PodSpec, Volume, VolumeMount};
use trainyard_api::runtime::Runtime;
use trainyard_api::syntax::same_path;

use super::home::{ABOVE_HOME, VOLUME};
use super::{HOME, init_container, is_mounted};
use crate::input::role::Role;
use crate::launch::script::Language;

pub(crate) const CONTAINER: &str = trainyard_api::pod::HOME_INIT_CONTAINER;
const PYTHON_SCRIPT: &str = include_str!("link_home.py");
const SHELL_SCRIPT: &str = include_str!("link_home.sh");
/// Nothing that is written to a volume of these kinds outlasts the pod.
const TRANSIENT_VOLUMES: [&str; 6] = ["emptyDir", "configMap", "secret", "downwardAPI", "projected", "image"];

/// `with_default_home` names the jobs whose step's container has a home from us, and no `HOME` of the user's in `env`.
pub(crate) fn add(runtime: &Runtime, with_default_home: &BTreeSet<String>, spec: &mut JobSetSpec) {
    for job in spec.replicated_jobs.iter_mut().filter(|job| with_default_home.contains(&job.name)) {
        if let Some(step) = Role::of(runtime, job).step() {
            add_to_pod(&mut job.template.spec.template.spec, step.container_name());
        }
    }
}

fn add_to_pod(pod: &mut PodSpec, container: &str) {
    if pod.all_containers().any(|it| it.name == CONTAINER) {
        return;
    }
    let Some(main) = pod.containers.iter_mut().find(|it| it.name == container) else { return };
    let is_ours = |mount: &VolumeMount| same_path(&mount.mount_path, HOME) && mount.name.starts_with(VOLUME);
    let Some(ours) = main.volume_mounts.iter().position(is_ours) else { return };
    // The image's home may be on that volume. Ours must then become a link to it, which a mount point cannot.
    if main.volume_mounts.iter().any(|mount| keeps_files(mount, &pod.volumes)) && !is_mounted(main, ABOVE_HOME) {
        main.volume_mounts[ours].mount_path = ABOVE_HOME.into();
    }
    let command = match init_container::interpreter(main) {
        (Language::Shell, shell) => vec![shell, "-c", SHELL_SCRIPT, PYTHON_SCRIPT, HOME],
        (Language::Python, python) => vec![python, "-c", PYTHON_SCRIPT, HOME],
    };
    pod.init_containers.push(init_container::like(main, CONTAINER, &command));
}

/// The pod does not list the volumes of `volumeClaimPolicies`, which JobSet adds.
fn keeps_files(mount: &VolumeMount, volumes: &[Volume]) -> bool {
    let is_read_only = mount.rest.get("readOnly").is_some_and(|value| value == true);
    let is_transient = |volume: &Volume| volume.source.keys().all(|kind| TRANSIENT_VOLUMES.contains(&kind.as_str()));
    !is_read_only && !volumes.iter().any(|volume| volume.name == mount.name && is_transient(volume))
}
