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
/// The most that a ConfigMap holds.
const MAX_BYTES: usize = 1 << 20;

/// The name of the ConfigMap that holds the hostfile of the MPI job with this name.
pub fn name(job: &str) -> String {
    format!("{job}-mpi-hostfile")
}

/// The ranks on each node. The policy's `numProcPerNode: 1` is also the CRD's default, so the node's devices beat it.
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
    // A JobSet that Trainyard did not render can have any size. The file stops one line past the limit, so that the API
    // server refuses it and no job trains on a part of its nodes.
    let mut text = String::new();
    for line in lines(job, policy, runtime, spec) {
        if text.len() > MAX_BYTES {
            break;
        }
        text += &line;
    }
    config_map::owned_by(&job.metadata, name(names::of(job)), [(KEY.into(), text)].into())
}

pub(super) fn check(job: &TrainJob, policy: &MpiPolicy, runtime: &Runtime, spec: &JobSetSpec, problems: &mut Problems) {
    check_size(job, policy, runtime, spec, problems);
    check_equal_devices(runtime, spec, problems);
}

fn check_size(job: &TrainJob, policy: &MpiPolicy, runtime: &Runtime, spec: &JobSetSpec, problems: &mut Problems) {
    let mut size = KEY.len();
    let first_too_many = lines(job, policy, runtime, spec).position(|line| {
        size += line.len();
        size > MAX_BYTES
    });
    let Some(most) = first_too_many else { return };
    let Some(nodes) = Nodes::requested(job).or_else(|| Nodes::by_default(runtime)) else { return };
    let message = "the hostfile would not fit in a ConfigMap, which holds 1 MiB";
    let fix = format!("use at most {most} nodes, or a shorter name");
    problems.add(problems.fatal_for_jobs(), nodes.field, message, fix);
}

/// Every line has the same number of slots, so a launcher that runs ranks should have as many devices as a worker.
fn check_equal_devices(runtime: &Runtime, spec: &JobSetSpec, problems: &mut Problems) {
    let mut nodes = role::jobs(runtime, spec, Role::is_node).filter(|(_, job)| job.total_pods() > 0);
    let (Some((index, first)), Some((_, second))) = (nodes.next(), nodes.next()) else { return };
    let [here, there] = [first, second].map(|job| Hardware::of_job(job).accelerators);
    if here != there {
        let (first, second) = (&first.name, &second.name);
        let message =
            format!("all nodes get the same ranks, but {first:?} has {here} devices and {second:?} has {there}");
        let fix = "give both the same, as spec.trainer.resourcesPerNode does";
        problems.warning(Field::runtime_job(index), message, fix);
    }
}

/// Open MPI 4 finds the launcher's own line by resolving each name, but the cluster's DNS learns of a pod only after it
/// has started. A host alias makes the launcher's name resolve at once.
pub(super) fn resolve_own_name(host: &str, pod: &mut Pod) {
    if let Value::Array(aliases) = pod.spec.rest.entry("hostAliases").or_insert(json!([])) {
        match aliases.iter_mut().find(|it| it["ip"] == LOOPBACK).and_then(|it| it["hostnames"].as_array_mut()) {
            Some(names) => names.push(host.into()),
            None => aliases.push(json!({"ip": LOOPBACK, "hostnames": [host]})),
        }
    }
}

pub(super) fn mount(job: &TrainJob, pod: &mut Pod) {
    let source = json!({"name": name(names::of(job)), "items": [{"key": KEY, "path": KEY, "mode": 0o444}]});
    pod.mount(role::MPI_HOSTFILE_VOLUME, ("configMap", source), DIRECTORY, "the hostfile");
}
