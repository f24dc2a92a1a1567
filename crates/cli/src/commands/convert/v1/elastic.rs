//! Turns a PyTorchJob's `elasticPolicy` into `min-nodes`.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::Deserialize;
use serde_json::Value;
use trainyard_api::JsonObject;

use super::job::{Job, UNKNOWN};
use super::pod::Pod;
use crate::commands::convert::json::{edit_texts, items};
use crate::commands::convert::notes::Notes;

const FIELD: &str = "spec.elasticPolicy";
const DEFAULT_PORT: u16 = 23456;

/// torchrun's flag, which beats the variable that an operator sets.
static NODES_FLAG: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"(?<flag>--nnodes[= ]+["']?)(?<value>[^\s"';\\]+)"#).ok());
static VARIABLE: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\$[({]?(\w+)(?::-(\d+))?[)}]?").ok());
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
    pub rdzv_host: Option<String>,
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

/// The value of `--nnodes` as it is written, and with the variables that the template itself sets filled in.
fn nodes_flag(pod: &Pod) -> Option<(String, String)> {
    let written = NODES_FLAG.as_ref()?.captures(&pod.command_line())?["value"].to_owned();
    let filled = VARIABLE.as_ref()?.replace_all(&written, |found: &Captures| {
        let own = pod.env.iter().find(|it| it["name"] == found[1]).map(|it| it["value"].as_str());
        own.unwrap_or(found.get(2).map(|default| default.as_str())).unwrap_or("?").to_owned()
    });
    Some((written.clone(), filled.into_owned()))
}

/// torchrun would wait for the most nodes that its flag allows. With no autoscaler, the job never had that many.
fn narrow_nodes_flag(pod: &mut Pod, written: &str, range: &str) {
    let Some(pattern) = &*NODES_FLAG else { return };
    let mut follows_flag = false;
    for field in ["command", "args"] {
        let Some(words) = pod.container.get_mut(field) else { continue };
        edit_texts(words, &mut |word| {
            let is_value = follows_flag && word == written;
            follows_flag = word == "--nnodes";
            *word = if is_value { range.into() } else { pattern.replace(word, format!("${{flag}}{range}")).into() };
        });
    }
}

/// The fewest nodes that the job trains on, if that is not all of them.
pub(super) fn min_nodes(job: &mut Job, notes: &mut Notes) -> Option<u32> {
    let policy = job.elastic.as_ref()?;
    let (size, has_own_rendezvous) = (job.size(), has_own_rendezvous(job));
    notes.drop_all(FIELD, policy.rest.keys(), UNKNOWN);
    // Either bound defaults to the other.
    let mut least = policy.min_replicas.or(policy.max_replicas).unwrap_or(size);
    let mut most = policy.max_replicas.or(policy.min_replicas).unwrap_or(size);
    for group in &mut job.groups {
        let Some((written, filled)) = nodes_flag(&group.pod) else { continue };
        let (low, high) = filled.split_once(':').unwrap_or((&filled, &filled));
        if let (Ok(low), Ok(high)) = (low.parse(), high.parse()) {
            (least, most) = (low, high);
            if low <= size && size < high {
                narrow_nodes_flag(&mut group.pod, &written, &format!("{low}:{size}"));
                notes.warn(
                    &group.field,
                    &format!("--nnodes={written} becomes {low}:{size}, as the job has {size} pods"),
                );
            }
        } else if filled.contains(':') {
            let message = format!("the range in --nnodes={written} is not known before the job runs");
            notes.refuse(&group.field, &message, "remove that flag; minReplicas and replicas give the range");
        }
    }

    let workers = job.groups.last()?;
    if !(least..=most).contains(&size) {
        let range = if least == most { least.to_string() } else { format!("{least} to {most}") };
        let message = format!("the job has {size} pods, but trains on {range}");
        notes.refuse(&format!("{}.replicas", workers.field), &message, "write the number of nodes that it should have");
    }
    if least < most && policy.metrics.iter().any(|metric| can_be_measured(metric, &workers.pod)) {
        let fix = "remove it, and set replicas to the most nodes that the job should get";
        notes.refuse(&format!("{FIELD}.metrics"), "a TrainJob grows when there is room, and not by a metric", fix);
    } else if !policy.metrics.is_empty() {
        notes.warn(&format!("{FIELD}.metrics"), "is dropped: it could not change the size of this job");
    }
    if !has_own_rendezvous && (policy.rdzv_host.is_some() || !policy.rdzv_conf.is_empty()) {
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
    let reads_restarts = job.groups.iter().any(|group| group.pod.command_line().contains("PET_MAX_RESTARTS"));
    variables.extend(policy.max_restarts.filter(|_| reads_restarts).map(|it| ("PET_MAX_RESTARTS", it.to_string())));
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
