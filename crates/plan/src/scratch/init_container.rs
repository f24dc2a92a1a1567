//! An init container that prepares a volume for another container, and has that one's image.

use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::ResourceRequirements;
use trainyard_api::pod::{Container, EnvVar};

use crate::launch::expansion::references;
use crate::launch::script::{Language, PYTHON_PROGRAMS, language, program};

/// An init container whose program is missing fails the pod, so this prefers one that the command shows to be there.
pub(crate) fn interpreter(main: &Container) -> (Language, &str) {
    let first = main.command.first().map_or("", String::as_str);
    match language(program(first)) {
        Some(language) => (language, first),
        None if PYTHON_PROGRAMS.contains(&first) => (Language::Python, "python3"),
        None => (Language::Shell, "/bin/sh"),
    }
}

/// It passes the policies that `main` passes. It has ended before that starts, so the pod needs no more room.
pub(crate) fn like(main: &Container, name: &str, command: &[&str]) -> Container {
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
        name: name.into(),
        image: main.image.clone(),
        env: variables(main, command[0]),
        command: command.iter().map(ToString::to_string).collect(),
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
