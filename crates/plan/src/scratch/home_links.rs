//! Our `HOME` would hide the packages, models and settings in the image's home, and only a container of that image
//! can tell where that is. So an init container fills our home with links to them.

use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::ResourceRequirements;
use trainyard_api::jobset::JobSetSpec;
use trainyard_api::pod::{Container, EnvVar};
use trainyard_api::runtime::Runtime;
use trainyard_api::syntax::same_path;

use super::HOME;
use super::home::VOLUME;
use crate::expansion::references;
use crate::launch::script::{Language, language, program};
use crate::role::{Role, mpi_policy};

pub(crate) const CONTAINER: &str = "trainyard-home";
const SCRIPT: &str = include_str!("link_home.py");
/// An image with no Python starts all the same.
const FIND_PYTHON: &str = r#"for python in python3 python; do "$python" -c "$0" "$1" && break; done; true"#;
const PYTHON_PROGRAMS: [&str; 6] = ["torchrun", "accelerate", "deepspeed", "tune", "pip", "pip3"];

/// `with_home` names the jobs whose step's container has a home from us.
pub(crate) fn add(runtime: &Runtime, with_home: &BTreeSet<String>, spec: &mut JobSetSpec) {
    for job in spec.replicated_jobs.iter_mut().filter(|job| with_home.contains(&job.name)) {
        let role = Role::of(runtime, job);
        let pod = &mut job.template.spec.template.spec;
        let main = role.step().and_then(|step| pod.containers.iter().find(|it| it.name == step.container_name()));
        let is_free = pod.all_containers().all(|it| it.name != CONTAINER);
        if let Some(main) = main.filter(|main| is_free && uses_our_home(main))
            && let Some(command) = command(main, role.trains() && mpi_policy(runtime).is_some())
        {
            pod.init_containers.push(init_container(main, command));
        }
    }
}

fn uses_our_home(main: &Container) -> bool {
    main.env.iter().all(|it| it.name != "HOME" || it.value.as_deref() == Some(HOME))
        && main.volume_mounts.iter().any(|it| same_path(&it.mount_path, HOME) && it.name.starts_with(VOLUME))
}

/// An init container whose program is missing fails the pod, so this takes one that the container is seen to have.
fn command(main: &Container, is_mpi: bool) -> Option<Vec<String>> {
    let first = main.command.iter().chain(&main.args).next().map_or("", String::as_str);
    let language = language(program(first));
    let is_python = language == Some(Language::Python) || PYTHON_PROGRAMS.contains(&first);
    let is_shell_script = first.rsplit_once('.').is_some_and(|(_, extension)| extension == "sh");
    let words: &[&str] = match language {
        // An entry point that takes a command is mostly a script, and may be what puts Python on the PATH.
        _ if is_mpi || is_shell_script || (is_python && main.command.is_empty()) => &["/bin/sh", "-c", FIND_PYTHON],
        Some(Language::Shell) => &[first, "-c", FIND_PYTHON],
        Some(Language::Python) => &[first, "-c"],
        None if is_python => &["python3", "-c"],
        None => return None,
    };
    Some(words.iter().chain(&[SCRIPT, HOME]).map(ToString::to_string).collect())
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
