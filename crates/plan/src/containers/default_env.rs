//! `env` beats `envFrom`, so a default there would hide the user's own value. A container with `envFrom` therefore gets
//! its defaults from a ConfigMap that comes first in that list.

use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::ConfigMap;
use serde_json::{Value, json};
use trainyard_api::StringMap;
use trainyard_api::jobset::JobSetSpec;
use trainyard_api::pod::{Container, PodSpec};
use trainyard_api::runtime::{Runtime, Step};
use trainyard_api::trainjob::TrainJob;

use crate::config_map;
use crate::input::role::Role;
use crate::jobs::{grace_period, names};
use crate::scratch::{HOME, home_links, is_mounted};

/// Neither of the two names can have a dot, so no other job's ConfigMap has this one.
fn name(job: &TrainJob, replicated_job: &str) -> String {
    format!("{}.{replicated_job}.env", names::of(job))
}

fn source(name: &str) -> Value {
    json!({"configMapRef": {"name": name}})
}

/// `with_home` names the jobs whose step's container has a home from us.
pub(crate) fn refer(job: &TrainJob, runtime: &Runtime, with_home: &BTreeSet<String>, spec: &mut JobSetSpec) {
    for replicated in &mut spec.replicated_jobs {
        let has_defaults = |step: &Step| *step == Step::Trainer || with_home.contains(&replicated.name);
        let Some(step) = Role::of(runtime, replicated).step().filter(has_defaults) else { continue };
        let containers = replicated.template.spec.template.spec.containers.iter_mut();
        for main in containers.filter(|it| it.name == step.container_name() && !it.env_from.is_empty()) {
            main.env_from.insert(0, source(&name(job, &replicated.name)));
        }
    }
}

/// The ConfigMaps of default variables that the containers of this JobSet refer to.
pub fn default_env_maps(job: &TrainJob, spec: &JobSetSpec) -> Vec<ConfigMap> {
    let maps = spec.replicated_jobs.iter().filter_map(|replicated| {
        let (name, pod) = (name(job, &replicated.name), replicated.pod());
        let main = pod.containers.iter().find(|it| it.env_from.first().is_some_and(|first| *first == source(&name)))?;
        Some(config_map::owned_by(&job.metadata, name, variables(pod, main)))
    });
    maps.collect()
}

fn variables(pod: &PodSpec, main: &Container) -> StringMap {
    let has_links = pod.init_containers.iter().any(|it| it.name == home_links::CONTAINER);
    let all = [
        ("PYTHONUNBUFFERED", "1".into(), main.name == Step::Trainer.container_name()),
        ("HOME", HOME.into(), has_links || is_mounted(main, HOME)),
        // With this, pip works even if `envFrom` names a home that cannot be written to.
        ("PYTHONUSERBASE", format!("{HOME}/.local"), has_links),
    ];
    let due = all.into_iter().filter(|(.., is_due)| *is_due).map(|(name, value, _)| (name.into(), value));
    due.chain(grace_period::for_torchrun(pod, main).and_then(|it| Some((it.name, it.value?)))).collect()
}
