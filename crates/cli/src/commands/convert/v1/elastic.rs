//! Turns a PyTorchJob's `elasticPolicy` into `min-nodes`.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;
use trainyard_api::JsonObject;

use super::job::{Job, UNKNOWN};
use super::pod::Pod;
use crate::commands::convert::json::items;
use crate::commands::convert::notes::Notes;

const FIELD: &str = "spec.elasticPolicy";
const DEFAULT_PORT: u16 = 23456;

/// torchrun's flag, which beats the variable that an operator sets.
static NODES_FLAG: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r#"--nnodes[= ]+["']?(\d+)(?::(\d+))?"#).ok());
static OWN_RENDEZVOUS: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?i)rdzv[-_](backend|endpoint)|\$[({]?PET_RDZV_").ok());

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct ElasticPolicy {
    min_replicas: Option<u32>,
    max_replicas: Option<u32>,
    pub max_restarts: Option<u32>,
    pub n_proc_per_node: Option<Value>,
    metrics: Vec<Value>,
    rdzv_backend: Option<String>,
    rdzv_conf: Vec<RendezvousOption>,
    rdzv_host: Option<String>,
    rdzv_id: Option<String>,
    rdzv_port: Option<u16>,
    standalone: bool,
    #[serde(flatten)]
    rest: JsonObject,
}

#[derive(Deserialize)]
struct RendezvousOption {
    key: String,
    value: String,
}

/// The fewest nodes that the job trains on, if that is not all of them.
pub(super) fn min_nodes(job: &Job, notes: &mut Notes) -> Option<u32> {
    let (policy, size) = (job.elastic.as_ref()?, job.size());
    notes.drop_all(FIELD, policy.rest.keys(), UNKNOWN);
    let workers = job.groups.last()?;
    let line = workers.pod.command_line();
    let flag = NODES_FLAG.as_ref()?.captures(&line);
    let in_flag = |group| flag.as_ref()?.get(group)?.as_str().parse::<u32>().ok();
    // Either bound defaults to the other.
    let least = in_flag(1).or(policy.min_replicas).or(policy.max_replicas).unwrap_or(size);
    let most = in_flag(2).or(in_flag(1)).or(policy.max_replicas).or(policy.min_replicas).unwrap_or(size);

    if !(least..=most).contains(&size) {
        let message = format!("the job has {size} pods, but trains on {least} to {most}");
        notes.refuse(&format!("{}.replicas", workers.field), &message, "write the number of nodes that it should have");
    } else if in_flag(2).is_some_and(|most| most != size) {
        let message =
            format!("--nnodes in its command allows {most} nodes, and a TrainJob never has more than its {size}");
        notes.refuse(&workers.field, &message, "remove that flag; minReplicas and replicas give the range");
    }
    if least < most && policy.metrics.iter().any(|metric| can_be_measured(metric, &workers.pod)) {
        let fix = "remove it, and set replicas to the most nodes that the job should get";
        notes.refuse(&format!("{FIELD}.metrics"), "a TrainJob grows when there is room, and not by a metric", fix);
    } else if !policy.metrics.is_empty() {
        notes.warn(&format!("{FIELD}.metrics"), "is dropped: it could not change the size of this job");
    }
    if !has_own_rendezvous(job) && (policy.rdzv_host.is_some() || !policy.rdzv_conf.is_empty()) {
        notes.warn(FIELD, "the rdzv fields are dropped: the ranks meet with no other service");
    }
    (least < size).then_some(least)
}

/// An autoscaler does nothing about the utilization of a resource that the pods do not ask for.
fn can_be_measured(metric: &Value, pod: &Pod) -> bool {
    let resource = &metric["resource"];
    let Some(name) = resource["name"].as_str().filter(|_| resource["target"]["type"] == "Utilization") else {
        return true;
    };
    let asks =
        |container: &Value| ["requests", "limits"].iter().any(|it| container["resources"][it].get(name).is_some());
    items(&pod.assemble(&[])["spec"]["containers"]).iter().all(asks)
}

fn has_own_rendezvous(job: &Job) -> bool {
    OWN_RENDEZVOUS.as_ref().is_some_and(|pattern| job.groups.iter().any(|group| pattern.is_match(&group.pod.text())))
}

/// torchrun's variables for the rendezvous. A command that gives a part of it counts on them for the rest.
pub(super) fn rendezvous(job: &Job, first_worker: &str) -> Vec<(&'static str, String)> {
    let Some(policy) = &job.elastic else { return Vec::new() };
    let mut variables = Vec::from_iter(policy.standalone.then(|| ("PET_STANDALONE", "1".into())));
    if has_own_rendezvous(job) {
        let port = policy.rdzv_port.map(u64::from).or(job.groups[0].pod.port).unwrap_or(DEFAULT_PORT.into());
        let options: Vec<_> = policy.rdzv_conf.iter().map(|it| format!("{}={}", it.key, it.value)).collect();
        variables.push(("PET_RDZV_BACKEND", policy.rdzv_backend.clone().unwrap_or("c10d".into())));
        variables
            .push(("PET_RDZV_ENDPOINT", format!("{}:{port}", policy.rdzv_host.as_deref().unwrap_or(first_worker))));
        variables.extend(policy.rdzv_id.clone().map(|id| ("PET_RDZV_ID", id)));
        variables.extend((!options.is_empty()).then(|| ("PET_RDZV_CONF", options.join(","))));
    }
    variables
}
