//! Our `HOME` would hide the packages, models and settings in the image's home, and only a container of that image
//! can tell where that is. So an init container fills our home with links to them.

use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::ResourceRequirements;
use trainyard_api::jobset::JobSetSpec;
use trainyard_api::pod::{Container, EnvVar, PodSpec, Volume, VolumeMount};
use trainyard_api::runtime::Runtime;
use trainyard_api::syntax::same_path;

use super::home::{ABOVE_HOME, VOLUME};
use super::{HOME, is_mounted};
use crate::input::role::Role;
use crate::launch::expansion::references;
use crate::launch::script::{Language, PYTHON_PROGRAMS, language, program};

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
    pod.init_containers.push(init_container(main, command(main)));
}

/// The pod does not list the volumes of `volumeClaimPolicies`, which JobSet adds.
fn keeps_files(mount: &VolumeMount, volumes: &[Volume]) -> bool {
    let is_read_only = mount.rest.get("readOnly").is_some_and(|value| value == true);
    let is_transient = |volume: &Volume| volume.source.keys().all(|kind| TRANSIENT_VOLUMES.contains(&kind.as_str()));
    !is_read_only && !volumes.iter().any(|volume| volume.name == mount.name && is_transient(volume))
}

/// An init container whose program is missing fails the pod, so this prefers one that the command shows to be there.
fn command(main: &Container) -> Vec<String> {
    let first = main.command.first().map_or("", String::as_str);
    let words: &[&str] = match language(program(first)) {
        Some(Language::Shell) => &[first, "-c", SHELL_SCRIPT],
        Some(Language::Python) => &[first, "-c"],
        None if PYTHON_PROGRAMS.contains(&first) => &["python3", "-c"],
        None => &["/bin/sh", "-c", SHELL_SCRIPT],
    };
    words.iter().chain(&[PYTHON_SCRIPT, HOME]).map(ToString::to_string).collect()
}

/// It passes the policies that `main` passes. It has ended before that starts, so the pod needs no more room.
fn init_container(main: &Container, command: Vec<String>) -> Container {
    let resources = main.resources.clone().map(|ResourceRequirements { mut limits, mut requests, .. }| {
        for section in limits.iter_mut().chain(&mut requests) {
            section.retain(|name, _| ["cpu", "memory", "ephemeral-storage"].contains(&name.as_str()));
        }
        let [limits, requests] = [limits, requests].map(|section| section.filter(|it| !it.is_empty()));
        ResourceRequirements { claims: None, limits, requests }
    });
    let mut rest = main.rest.clone();
    rest.retain(|field, _| ["workingDir", "imagePullPolicy"].contains(&field.as_str()));
    Container {
        name: CONTAINER.into(),
        image: main.image.clone(),
        env: variables(main, &command[0]),
        command,
        env_from: main.env_from.clone(),
        resources: resources.filter(|it| *it != ResourceRequirements::default()),
        volume_mounts: main.volume_mounts.clone(),
        security_context: main.security_context.clone(),
        rest,
        ..Container::default()
    }
}

/// Only those that it takes to start Python and to mount the volumes, since the others can be very large.
fn variables(main: &Container, program: &str) -> Vec<EnvVar> {
    let paths = main.volume_mounts.iter().filter_map(|mount| mount.rest.get("subPathExpr")?.as_str());
    let mut needed: BTreeSet<_> = paths.chain([program]).flat_map(references).collect();
    needed.extend(["PATH", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONUSERBASE"]);
    let mut variables = Vec::new();
    for variable in main.env.iter().rev().filter(|it| it.name != "HOME") {
        if needed.contains(variable.name.as_str()) {
            needed.extend(references(variable.value.as_deref().unwrap_or_default()));
            variables.push(variable.clone());
        }
    }
    variables.reverse();
    variables
}
