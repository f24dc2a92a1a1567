//! The hostfile: each node's name, and how many ranks it takes.

use k8s_openapi::api::core::v1::ConfigMap;
use serde_json::{Value, json};
use trainyard_api::jobset::JobSetSpec;
use trainyard_api::runtime::{MpiPolicy, Runtime};
use trainyard_api::trainjob::TrainJob;

use super::Pod;
use crate::config_map;
use crate::input::role::{self, Role};
use crate::jobs::counts::Nodes;
use crate::jobs::names;
use crate::problem::{Field, Problems};
use crate::resources::hardware::Hardware;

pub(super) const PATH: &str = "/etc/mpi/hostfile";
const DIRECTORY: &str = "/etc/mpi";
const KEY: &str = "hostfile";
const LOOPBACK: &str = "127.0.0.1";
/// What a ConfigMap holds.
const MAX_BYTES: usize = 1 << 20;

/// The name of the ConfigMap that holds an MPI job's hostfile.
pub fn name(job: &TrainJob) -> String {
    format!("{}-mpi-hostfile", names::of(job))
}

/// The policy's one slot is no more than the default, so devices count before it.
pub(super) fn slots(policy: &MpiPolicy, requested: Option<i32>, hardware: Hardware) -> u64 {
    let given = requested.or(policy.num_proc_per_node.filter(|slots| *slots > 1));
    given.map_or(hardware.accelerators, |slots| slots.unsigned_abs().into()).max(1)
}

fn lines<'a>(
    job: &'a TrainJob,
    policy: &MpiPolicy,
    runtime: &'a Runtime,
    spec: &'a JobSetSpec,
) -> impl Iterator<Item = String> + 'a {
    let requested = job.spec.trainer.as_ref().and_then(|trainer| trainer.num_proc_per_node);
    let slots = slots(policy, requested, Hardware::of_node(runtime, spec));
    role::jobs(runtime, spec, Role::is_node).filter(|(_, it)| it.parallelism() > 0).flat_map(move |(_, replicated)| {
        let pods = (0..replicated.replicas())
            .flat_map(|replica| (0..replicated.parallelism()).map(move |index| (replica, index)));
        pods.map(move |place| format!("{} slots={slots}\n", names::host(job, spec, replicated, place)))
    })
}

pub(super) fn config_map(job: &TrainJob, policy: &MpiPolicy, runtime: &Runtime, spec: &JobSetSpec) -> ConfigMap {
    // A JobSet that was not rendered here can have any size. One line too many has the API server refuse the file.
    let (mut text, mut lines) = (String::new(), lines(job, policy, runtime, spec));
    while let Some(line) = lines.next().filter(|_| text.len() <= MAX_BYTES) {
        text += &line;
    }
    config_map::owned_by(job, name(job), [(KEY.into(), text)].into())
}

pub(super) fn check(job: &TrainJob, policy: &MpiPolicy, runtime: &Runtime, spec: &JobSetSpec, problems: &mut Problems) {
    let mut size = KEY.len();
    let first_too_many = lines(job, policy, runtime, spec).position(|line| {
        size += line.len();
        size > MAX_BYTES
    });
    if let Some((most, nodes)) = first_too_many.zip(Nodes::requested(job).or_else(|| Nodes::by_default(runtime))) {
        let message = "the hostfile would not fit in a ConfigMap, which holds 1 MiB";
        problems.add(
            problems.fatal_for_jobs(),
            nodes.field,
            message,
            format!("use at most {most} nodes, or a shorter name"),
        );
    }
    let mut nodes = role::jobs(runtime, spec, Role::is_node).filter(|(_, job)| job.total_pods() > 0);
    if let Some(((index, a), (_, b))) = nodes.next().zip(nodes.next()) {
        let [here, there] = [a, b].map(|job| Hardware::of_job(job).accelerators);
        if here != there {
            let message = format!(
                "all nodes get the same ranks, but {:?} has {here} devices and {:?} has {there}",
                a.name, b.name
            );
            problems.warning(
                Field::runtime_job(index),
                message,
                "give both the same, as spec.trainer.resourcesPerNode does",
            );
        }
    }
}

/// Open MPI 4 knows its own line by resolving the name, and the cluster's DNS learns of a pod only after its start.
pub(super) fn resolve_own_name(host: &str, pod: &mut Pod) {
    if let Value::Array(aliases) = pod.spec.rest.entry("hostAliases").or_insert(json!([])) {
        match aliases.iter_mut().find(|it| it["ip"] == LOOPBACK).and_then(|it| it["hostnames"].as_array_mut()) {
            Some(names) => names.push(host.into()),
            None => aliases.push(json!({"ip": LOOPBACK, "hostnames": [host]})),
        }
    }
}

pub(super) fn mount(job: &TrainJob, pod: &mut Pod) {
    let source = json!({"name": name(job), "items": [{"key": KEY, "path": KEY, "mode": 0o444}]});
    pod.mount("mpi-hostfile", ("configMap", source), DIRECTORY, "the hostfile");
}
