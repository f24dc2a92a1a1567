//! Mounts the probe in the training containers, and supplies its files.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde_json::{Value, json};
use trainyard_api::jobset::JobSetSpec;
use trainyard_api::pod::{PodSpec, Volume, VolumeMount};
use trainyard_api::probe::{AUDIENCE, DIRECTORY, VOLUME, config_map_name};
use trainyard_api::reporting::AUTHORITY_KEY;
use trainyard_api::runtime::Runtime;
use trainyard_api::settings::Probe;
use trainyard_api::trainjob::TrainJob;

use crate::framework::mpi;
use crate::input::cluster::ClusterContext;
use crate::input::role::Role;
use crate::input::settings::settings_in_force;
use crate::jobs::names;
use crate::launch::python_path;
use crate::launch::script::program;
use crate::scratch::{free_volume_name, is_mounted};

/// Each new token costs the operator a review.
const TOKEN_SECONDS: i64 = 24 * 3600;

/// The hook is in the pod's spec, because the ConfigMap is emptied or deleted just as an ended job's pods stop.
/// Its comments are left out, since each pod has a copy.
static STOP_SCRIPT: LazyLock<String> = LazyLock::new(|| {
    let lines = include_str!("stop.sh").lines().map(str::trim);
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).collect::<Vec<_>>().join("\n")
});

macro_rules! sources {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../../../probe/", $name)))),*]
    };
}

const SOURCES: &[(&str, &str)] = &sources![
    "sitecustomize.py",
    "trainyard_agent.py",
    "trainyard_guard.py",
    "trainyard_launch.py",
    "trainyard_main.py",
    "trainyard_operator.py",
    "trainyard_pace.py",
    "trainyard_process.py",
    "trainyard_ranks.py",
    "trainyard_report.py",
    "trainyard_sampler.py",
    "trainyard_source.py",
    "trainyard_stack.py",
    "trainyard_supervisor.py",
    "trainyard_torch.py",
    "trainyard_torchrun.py",
];

/// The data of the probe's ConfigMap. It is the same for all jobs, so the operator's cache holds it once.
pub fn probe_files<'a>(url: &'a str, authorities: &'a str) -> BTreeMap<&'a str, &'a str> {
    SOURCES.iter().copied().chain([("url", url), (AUTHORITY_KEY, authorities)]).collect()
}

/// This must come after all that reads the commands, because it puts words before them.
pub(crate) fn add(job: &TrainJob, runtime: &Runtime, cluster: &ClusterContext, spec: &mut JobSetSpec) {
    if settings_in_force(&job.metadata, Some(&runtime.metadata), &cluster.defaults).probe == Probe::Never {
        return;
    }
    for replicated in &mut spec.replicated_jobs {
        let role = Role::of(runtime, replicated);
        let pod = &mut replicated.template.spec.template.spec;
        let Some(main) = pod.main_index().filter(|_| role.trains()) else { continue };
        if is_mounted(&pod.containers[main], DIRECTORY) {
            continue;
        }
        mount(job, pod, main);
        add_stop_hook(pod, main);
        if role == Role::Worker {
            mpi::run_before_saving_variables(&mut pod.containers[main], &python_path::shell_statement());
        } else {
            python_path::add_probe(&mut pod.containers[main]);
        }
    }
}

/// The hook passes SIGTERM on to the ranks. torchrun does that by itself, and a container can have only one such hook.
fn add_stop_hook(pod: &mut PodSpec, main: usize) {
    let is_torchrun = pod.containers[main].command.first().is_some_and(|word| program(word) == "torchrun");
    if !is_torchrun
        && !pod.shares_processes()
        && let Value::Object(lifecycle) = pod.containers[main].rest.entry("lifecycle").or_insert(json!({}))
    {
        lifecycle.entry("preStop").or_insert(json!({"exec": {"command": ["/bin/sh", "-c", *STOP_SCRIPT]}}));
    }
}

/// The ConfigMap is optional, so that a job trains even if a quota refuses it.
fn mount(job: &TrainJob, pod: &mut PodSpec, main: usize) {
    let name = free_volume_name(pod, VOLUME);
    let rest = [("readOnly".into(), json!(true))].into_iter().collect();
    pod.containers[main].volume_mounts.push(VolumeMount { name: name.clone(), mount_path: DIRECTORY.into(), rest });
    let sources = json!({"sources": [
        {"serviceAccountToken": {"audience": AUDIENCE, "expirationSeconds": TOKEN_SECONDS, "path": "token"}},
        {"configMap": {"name": config_map_name(names::of(job)), "optional": true}},
    ]});
    pod.volumes.push(Volume { name, source: [("projected".into(), sources)].into_iter().collect() });
}
