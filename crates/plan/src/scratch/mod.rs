//! The `emptyDir` volumes that make a pod fit to train in. A user's own mount at a path always wins over ours.

mod empty_dirs;
mod home;
pub(crate) mod home_links;
pub(crate) mod init_container;
pub(crate) mod sdk_command;
mod shared_memory;
mod unmounted;

use std::collections::BTreeSet;

use serde_json::{Value, json};
use trainyard_api::JsonObject;
use trainyard_api::jobset::JobSetSpec;
use trainyard_api::pod::{Container, PodSpec, Volume, VolumeMount};
use trainyard_api::runtime::{Runtime, Step};
use trainyard_api::syntax::same_path;
use trainyard_api::trainjob::TrainJob;

pub(crate) use self::home::HOME;
use crate::input::cluster::ClusterContext;
use crate::input::role::Role;
use crate::input::settings::ResolvedSettings;
use crate::input::sources::JobSource;
use crate::problem::Problems;

/// Returns the names of the jobs whose step's container has a home at [`HOME`].
pub(crate) fn apply(
    job: &TrainJob,
    runtime: &Runtime,
    cluster: &ClusterContext,
    settings: &ResolvedSettings,
    spec: &mut JobSetSpec,
    problems: &mut Problems,
) -> BTreeSet<String> {
    let mut with_home = BTreeSet::new();
    for (source, replicated) in JobSource::all(job, runtime).zip(&mut spec.replicated_jobs) {
        let step = Role::of(runtime, replicated).step();
        let pod = &mut replicated.template.spec.template.spec;
        let main = step.and_then(|step| pod.containers.iter().position(|it| it.name == step.container_name()));
        let trainer = main.filter(|_| step == Some(Step::Trainer));
        if let Some(trainer) = trainer {
            empty_dirs::mount(settings, &source, pod, trainer, problems);
        }
        unmounted::mount_or_report(job, runtime, &source, pod, trainer, problems);
        if let Some(trainer) = trainer {
            shared_memory::mount(settings, cluster, pod, trainer, problems);
        }
        if main.is_some_and(|main| home::mount(settings.values.writable_home, cluster, pod, main)) {
            with_home.insert(replicated.name.clone());
        }
    }
    with_home
}

pub(crate) fn is_mounted(container: &Container, path: &str) -> bool {
    container.volume_mounts.iter().any(|mount| same_path(&mount.mount_path, path))
}

pub(crate) fn add_mount(container: &mut Container, volume: &str, path: &str) {
    container.volume_mounts.push(VolumeMount { name: volume.into(), mount_path: path.into(), rest: JsonObject::new() });
}

fn has_volume(pod: &PodSpec, name: &str) -> bool {
    pod.volumes.iter().any(|volume| volume.name == name)
}

/// The wanted name, with a number added if the pod already has a volume of that name.
pub(crate) fn free_volume_name(pod: &PodSpec, wanted: &str) -> String {
    let mut name = wanted.to_owned();
    for number in 2.. {
        if !has_volume(pod, &name) {
            break;
        }
        name = format!("{wanted}-{number}");
    }
    name
}

/// Adds an `emptyDir`, and returns its name.
pub(crate) fn add_empty_dir(pod: &mut PodSpec, wanted: &str, medium: Option<&str>, size_limit: Option<&str>) -> String {
    let name = free_volume_name(pod, wanted);
    let given = [("medium", medium), ("sizeLimit", size_limit)].into_iter();
    let source: JsonObject = given.filter_map(|(field, value)| Some((field.into(), json!(value?)))).collect();
    let source = [("emptyDir".into(), Value::Object(source))].into_iter().collect();
    pod.volumes.push(Volume { name: name.clone(), source });
    name
}
