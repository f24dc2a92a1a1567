//! Warns of volumes that no container mounts. kubeflow-mcp sends `emptyDir`s with no mounts, so those are mounted at
//! the paths that their names stand for.

use std::collections::BTreeSet;

use serde_json::Value;
use trainyard_api::pod::{Container, PodSpec, Volume};
use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::TrainJob;

use super::{add_mount, is_mounted};
use crate::input::role::mpi_policy;
use crate::input::sources::JobSource;
use crate::problem::{Problems, Subject};

const MCP_LABEL: &str = "kubeflow-mcp/managed-by";

pub(super) fn mount_or_report(
    job: &TrainJob,
    runtime: &Runtime,
    source: &JobSource,
    pod: &mut PodSpec,
    trainer: Option<usize>,
    problems: &mut Problems,
) {
    let is_from_mcp = job.metadata.labels.as_ref().is_some_and(|labels| labels.contains_key(MCP_LABEL));
    let under_mpi = mpi_policy(runtime).is_some();
    // The runtime's original mounts count too, so that a mount which the job replaced on purpose draws no warning.
    let containers = pod.all_containers().chain(source.original.pod().all_containers());
    let used: BTreeSet<String> = containers.flat_map(volumes_of).map(str::to_owned).collect();
    for volume in pod.volumes.iter().filter(|volume| !used.contains(&volume.name)) {
        let Some(field) = source.volume_field(&volume.name) else { continue };
        let (name, path) = (&volume.name, intended_path(&volume.name, under_mpi));
        let should_mount = is_from_mcp && field.subject == Subject::TrainJob && is_empty_dir(volume);
        if should_mount
            && let Some(trainer) = trainer
            && !is_mounted(&pod.containers[trainer], &path)
        {
            add_mount(&mut pod.containers[trainer], name, &path);
            let message = format!("nothing mounts volume {name:?}, so it is mounted at {path}");
            problems.warning(field, message, "add a volumeMount to choose the path");
        } else {
            let message = format!("volume {name:?} is unused: no container mounts it");
            problems.warning(field, message, "add a volumeMount, or remove the volume");
        }
    }
}

fn volumes_of(container: &Container) -> impl Iterator<Item = &str> {
    let devices = container.rest.get("volumeDevices").and_then(Value::as_array).into_iter().flatten();
    let mounts = container.volume_mounts.iter().map(|mount| mount.name.as_str());
    mounts.chain(devices.filter_map(|device| device["name"].as_str()))
}

/// Kubernetes turns a volume with no source into an `emptyDir`, and kubeflow-mcp's volumes arrive like that.
fn is_empty_dir(volume: &Volume) -> bool {
    volume.source.keys().all(|kind| kind == "emptyDir")
}

fn intended_path(name: &str, under_mpi: bool) -> String {
    match name.strip_prefix("dot-") {
        Some(hidden) => format!("/.{hidden}"),
        // An MPI image keeps its SSH settings under /home.
        None if name == "tmp" || name == "workspace" || (name == "home" && !under_mpi) => format!("/{name}"),
        None => format!("/mnt/{name}"),
    }
}
