//! Gives each container its image, command, port and environment.

pub(crate) mod default_env;
mod env;

use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::ContainerPort;
use serde_json::json;
use trainyard_api::jobset::JobSetSpec;
use trainyard_api::pod::{Container, EnvVar};
use trainyard_api::runtime::{Runtime, Step};
use trainyard_api::syntax;
use trainyard_api::trainjob::{Initializer, TrainJob, Trainer};

use self::env::Environment;
use crate::framework::{COORDINATOR_PORT, TrainerSetup};
use crate::input::cluster::ClusterContext;
use crate::input::sources::{self, ContainerSource};
use crate::launch::{Origins, SizeCheck};
use crate::monitoring::reporting;
use crate::problem::{Field, Problems, Severity};
use crate::scratch::{HOME, sdk_command};

const STORAGE_URI: &str = "STORAGE_URI";

/// `with_home` names the jobs whose main container got a writable home. Returns those of them in which the user has
/// not set `HOME` in `env`.
pub(crate) fn apply(
    job: &TrainJob,
    runtime: &Runtime,
    cluster: &ClusterContext,
    setup: Option<&TrainerSetup>,
    with_home: &BTreeSet<String>,
    spec: &mut JobSetSpec,
    problems: &mut Problems,
) -> BTreeSet<String> {
    let mut sizes = SizeCheck::default();
    let mut with_default_home = BTreeSet::new();
    sources::each_container(job, runtime, spec, |source, container| {
        let trainer = if source.is_trainer() { job.spec.trainer.as_ref() } else { None };
        let initializer = source.step.and_then(|step| sources::initializer(job, step));
        let has_home = source.step.is_some() && with_home.contains(source.job_name);
        let has_env_from =
            !container.env_from.is_empty() || initializer.as_ref().is_some_and(|(_, it)| it.secret_ref.is_some());

        let mut env = framework_environment(setup, source, container);
        for variable in default_variables(job, cluster, source, has_home, has_env_from) {
            env.set_default(variable);
        }
        env.set_all(&source.field, &container.env, problems);
        set_patched_variables(source, &mut env, problems);
        if let Some((field, initializer)) = initializer {
            set_up_initializer(&field, initializer, container, &mut env, problems);
        }
        if let Some(trainer) = trainer {
            set_up_trainer(trainer, source, container);
            env.set_all(&sources::step_field(Step::Trainer), &trainer.env, problems);
        }
        if let Some(setup) = setup
            && source.runs_command()
        {
            set_up_framework(setup, container);
        }
        if has_home {
            sdk_command::make_movable(container);
            if !env.is_set_by_user("HOME") {
                with_default_home.insert(source.job_name.to_owned());
            }
        }
        let (variables, variable_fields) = env.finish(has_env_from, problems);
        container.env = variables;
        sizes.fit(container, &origins(trainer, source, variable_fields), problems);
        check_image(trainer, source, container, problems);
    });
    sizes.check_total(problems);
    with_default_home
}

/// An environment that holds the framework's variables, if this container gets them.
fn framework_environment<'a>(
    setup: Option<&'a TrainerSetup>,
    source: &ContainerSource,
    container: &Container,
) -> Environment<'a> {
    match setup {
        Some(setup) if source.runs_command() => {
            let mut env = Environment::new(Some(setup), setup.withheld);
            for variable in &setup.defaults {
                env.set_default(variable.clone());
            }
            env
        }
        Some(setup) if is_injected(setup, source, container) => Environment::new(Some(setup), &[]),
        _ => Environment::new(None, &[]),
    }
}

/// A container with `envFrom` gets `PYTHONUNBUFFERED` and `HOME` from [`default_env`] instead.
fn default_variables(
    job: &TrainJob,
    cluster: &ClusterContext,
    source: &ContainerSource,
    has_home: bool,
    has_env_from: bool,
) -> Vec<EnvVar> {
    let mut variables = Vec::new();
    if source.is_trainer() && !has_env_from {
        variables.push(EnvVar::literal("PYTHONUNBUFFERED", "1"));
    }
    if source.is_regular_in_trainer {
        variables.extend(reporting::variables(job, cluster));
    }
    if has_home && !has_env_from {
        variables.push(EnvVar::literal("HOME", HOME));
    }
    variables
}

fn set_patched_variables(source: &ContainerSource, env: &mut Environment, problems: &mut Problems) {
    for (field, patch) in &source.patches {
        if let Some(step) = source.step
            && !patch.env.is_empty()
        {
            let message = format!("a patch may not set the {step}'s variables");
            let fix = format!("move them to {}.env", sources::step_field(step).path);
            problems.policy(field.child("env"), message, fix);
        }
        env.set_all(field, &patch.env, problems);
    }
}

/// Where the container's command, arguments and variables were written.
fn origins(trainer: Option<&Trainer>, source: &ContainerSource, env: Vec<Option<Field>>) -> Origins {
    let mut origins = Origins { command: source.field.clone(), args: source.field.clone(), env };
    if let Some(trainer) = trainer
        && source.runs_command()
    {
        if trainer.command.is_some() {
            origins.command = sources::step_field(Step::Trainer);
        }
        if trainer.args.is_some() {
            origins.args = sources::step_field(Step::Trainer);
        }
    }
    origins
}

fn is_injected(setup: &TrainerSetup, source: &ContainerSource, container: &Container) -> bool {
    setup.also_for.iter().any(|it| it.job_name == source.job_name && it.container_names.contains(&container.name))
}

fn set_up_initializer(
    field: &Field,
    initializer: &Initializer,
    container: &mut Container,
    env: &mut Environment,
    problems: &mut Problems,
) {
    if let Some(uri) = &initializer.storage_uri {
        env.set(field.child("storageUri"), EnvVar::literal(STORAGE_URI, uri), problems);
        if initializer.env.iter().any(|variable| variable.name == STORAGE_URI) {
            problems.warning(field.child("storageUri"), "is overridden by STORAGE_URI in env", "keep one of the two");
        }
    }
    env.set_all(field, &initializer.env, problems);
    if let Some(secret) = &initializer.secret_ref {
        if secret.name.is_empty() {
            problems.fatal(field.child("secretRef.name"), "is empty", "name a Secret, or remove secretRef");
        } else {
            problems.check(Severity::Fatal, || field.child("secretRef.name"), syntax::object_name(&secret.name));
        }
        container.env_from.push(json!({"secretRef": {"name": secret.name}}));
    }
}

fn set_up_trainer(trainer: &Trainer, source: &ContainerSource, container: &mut Container) {
    if trainer.image.is_some() {
        container.image.clone_from(&trainer.image);
    }
    if !source.runs_command() {
        return;
    }
    if let Some(command) = &trainer.command {
        container.command.clone_from(command);
    }
    if let Some(args) = &trainer.args {
        container.args.clone_from(args);
    }
}

fn set_up_framework(setup: &TrainerSetup, container: &mut Container) {
    if let Some(command) = &setup.command {
        container.command.clone_from(command);
    }
    if setup.has_coordinator {
        declare_coordinator_port(container);
    }
}

fn declare_coordinator_port(container: &mut Container) {
    let is_tcp = |port: &ContainerPort| port.protocol.as_deref().is_none_or(|protocol| protocol == "TCP");
    if !container.ports.iter().any(|port| port.container_port == COORDINATOR_PORT && is_tcp(port)) {
        container.ports.push(ContainerPort { container_port: COORDINATOR_PORT, ..ContainerPort::default() });
    }
}

fn check_image(trainer: Option<&Trainer>, source: &ContainerSource, container: &Container, problems: &mut Problems) {
    let is_from_job = trainer.is_some_and(|trainer| trainer.image.is_some());
    let owner = if is_from_job { sources::step_field(Step::Trainer) } else { source.field.clone() };
    let image = container.image.as_deref().unwrap_or_default();
    if image.trim().is_empty() {
        let field = if source.is_trainer() { Field::in_job("spec.trainer.image") } else { owner.child("image") };
        let is_node = container.name == Step::Trainer.container_name();
        let severity = if is_node { problems.fatal_for_jobs() } else { Severity::Fatal };
        problems.add(severity, field, format!("container {:?} has no image", container.name), "name one");
    } else {
        // The API server refuses only white space around the name. Another webhook could still rewrite any other fault.
        let severity = if image.trim() == image { Severity::Policy } else { Severity::Fatal };
        problems.check(severity, || owner.child("image"), syntax::image(image));
    }
}
