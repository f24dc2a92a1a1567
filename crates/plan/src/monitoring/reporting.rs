//! What the training containers need in order to report their progress, if the operator takes reports.

use serde_json::json;
use trainyard_api::jobset::JobSetSpec;
use trainyard_api::pod::{EnvVar, PodSpec, Volume, VolumeMount};
use trainyard_api::reporting::{AUTHORITY_KEY, VOLUME, audience, authority_name};
use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::TrainJob;

use crate::input::cluster::ClusterContext;
use crate::input::role::Role;
use crate::jobs::names;
use crate::scratch::{free_volume_name, is_mounted};

const DIRECTORY: &str = "/var/run/secrets/kubeflow/trainer";
const TOKEN_FILE: &str = "token";
const TOKEN_SECONDS: i64 = 3600;

fn audience_of(job: &TrainJob) -> String {
    audience(job.metadata.namespace.as_deref().unwrap_or("default"), names::of(job))
}

/// The variables for each container of a training pod that is not an init container.
pub(crate) fn variables(job: &TrainJob, cluster: &ClusterContext) -> Vec<EnvVar> {
    let Some(server) = cluster.defaults.status_server(&job.metadata) else { return Vec::new() };
    vec![
        EnvVar::literal("KUBEFLOW_TRAINER_SERVER_URL", format!("{server}/apis/{}", audience_of(job))),
        EnvVar::literal("KUBEFLOW_TRAINER_SERVER_CA_CERT", format!("{DIRECTORY}/{AUTHORITY_KEY}")),
        EnvVar::literal("KUBEFLOW_TRAINER_SERVER_TOKEN", format!("{DIRECTORY}/{TOKEN_FILE}")),
    ]
}

/// Mounts the token and the CA in the training pods. MPI's workers get them too, because rank 0 may run on one.
pub(crate) fn mount(job: &TrainJob, runtime: &Runtime, cluster: &ClusterContext, spec: &mut JobSetSpec) {
    if cluster.defaults.status_server(&job.metadata).is_none() {
        return;
    }
    for replicated in spec.replicated_jobs.iter_mut().filter(|it| Role::of(runtime, it).trains()) {
        mount_in(job, &mut replicated.template.spec.template.spec);
    }
}

fn mount_in(job: &TrainJob, pod: &mut PodSpec) {
    let name = free_volume_name(pod, VOLUME);
    for container in pod.containers.iter_mut().filter(|it| !is_mounted(it, DIRECTORY)) {
        let rest = [("readOnly".into(), json!(true))].into_iter().collect();
        container.volume_mounts.push(VolumeMount { name: name.clone(), mount_path: DIRECTORY.into(), rest });
    }
    let sources = json!({"sources": [
        {"serviceAccountToken": {"audience": audience_of(job), "expirationSeconds": TOKEN_SECONDS, "path": TOKEN_FILE}},
        {"configMap": {"name": authority_name(names::of(job)), "items": [{"key": AUTHORITY_KEY, "path": AUTHORITY_KEY}]}},
    ]});
    pod.volumes.push(Volume { name, source: [("projected".into(), sources)].into_iter().collect() });
}
