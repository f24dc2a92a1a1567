//! Reads a v1 job, and names the fields that have no place in a TrainJob.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use trainyard_api::JsonObject;
use trainyard_api::metadata::drop_bookkeeping;
use trainyard_api::yaml::as_text;

use super::Notes;
use super::framework::{Framework, Policy};
use super::pod::Pod;
use super::run_policy::RunPolicy;

pub(super) const UNKNOWN: &str = "this kind has no such field";
/// Kubernetes' limit on an Indexed Job.
const MAX_PODS: u32 = 100_000;
/// The fields of the metadata that the API server writes into a stored object.
const SERVER_FIELDS: [&str; 6] =
    ["creationTimestamp", "generation", "managedFields", "resourceVersion", "selfLink", "uid"];
const KEPT_FIELDS: [&str; 5] = ["annotations", "generateName", "labels", "name", "namespace"];

pub(super) struct Job {
    pub framework: &'static Framework,
    pub metadata: ObjectMeta,
    pub run_policy: RunPolicy,
    /// The Master, if there is one, and then the Workers, if there are any.
    pub groups: Vec<Group>,
    /// The processes on each node: a number, `cpu` or `gpu`.
    pub processes: Option<String>,
}

/// The Master or the Workers.
pub(super) struct Group {
    pub is_master: bool,
    /// The path of the replica spec in the v1 job.
    pub field: String,
    pub replicas: u32,
    pub restart_policy: String,
    pub pod: Pod,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ReplicaSpec {
    replicas: Option<u32>,
    restart_policy: Option<String>,
    template: JsonObject,
    #[serde(flatten)]
    rest: JsonObject,
}

/// Removes a field from an object and parses it. `parent` is the object's path for messages, with a trailing dot.
fn take<T: DeserializeOwned + Default>(object: &mut JsonObject, parent: &str, field: &str) -> Result<T> {
    object.remove(field).map_or_else(|| Ok(T::default()), |value| parse(&format!("{parent}{field}"), value))
}

fn parse<T: DeserializeOwned>(path: &str, value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let below = error.path().iter().map(|step| format!(".{step}")).collect::<Vec<_>>().concat();
        anyhow!("{path}{below}: {}", error.into_inner())
    })
}

impl Job {
    pub fn read(framework: &'static Framework, value: Value, notes: &mut Notes) -> Result<Self> {
        let mut object: JsonObject = serde_json::from_value(value)?;
        let metadata = read_metadata(take(&mut object, "", "metadata")?, notes)?;
        let mut spec: JsonObject = take(&mut object, "", "spec")?;
        let groups = read_groups(framework, take(&mut spec, "spec.", framework.replica_specs)?, notes)?;
        let run_policy = take(&mut spec, "spec.", "runPolicy")?;
        let processes = if framework.policy == Policy::Torch { read_processes(&mut spec, notes)? } else { None };
        notes.drop_all("spec", spec.keys(), UNKNOWN);
        notes.drop_all(
            "",
            object.keys().filter(|it| !["apiVersion", "kind", "status"].contains(&it.as_str())),
            UNKNOWN,
        );
        let job = Self { framework, metadata, run_policy, groups, processes };
        ensure!(job.size() <= MAX_PODS, "{} replicas are too many; use at most {MAX_PODS}", job.size());
        Ok(job)
    }

    pub fn size(&self) -> u32 {
        self.groups.iter().fold(0, |sum, group| sum.saturating_add(group.replicas))
    }

    pub fn has_master(&self) -> bool {
        self.groups[0].is_master
    }

    /// The processes on each node, if they are given as a number.
    pub fn process_count(&self) -> Option<i32> {
        self.processes.as_ref()?.parse().ok()
    }
}

fn read_metadata(mut fields: JsonObject, notes: &mut Notes) -> Result<ObjectMeta> {
    let is_kept = |name: &String| KEPT_FIELDS.contains(&name.as_str());
    let others = fields.keys().filter(|name| !is_kept(name) && !SERVER_FIELDS.contains(&name.as_str()));
    notes.drop_all("metadata", others, "a new object takes over only its name, labels and annotations");
    fields.retain(|name, _| is_kept(name));
    let mut metadata = parse("metadata", fields.into())?;
    drop_bookkeeping(&mut metadata);
    Ok(metadata)
}

fn read_groups(framework: &Framework, specs: BTreeMap<String, ReplicaSpec>, notes: &mut Notes) -> Result<Vec<Group>> {
    let (parent, mut groups) = (format!("spec.{}", framework.replica_specs), Vec::<Group>::new());
    for (name, spec) in specs {
        let field = format!("{parent}.{name}");
        let is_master = match name.to_lowercase().as_str() {
            "master" if framework.policy != Policy::Jax => true,
            "worker" => false,
            _ => bail!("{field}: a {} has no such type of replica", framework.kind),
        };
        ensure!(groups.iter().all(|it| it.is_master != is_master), "{field}: it is there twice, in two spellings");
        let replicas = spec.replicas.unwrap_or(1);
        ensure!(!is_master || replicas == 1, "{field}.replicas: there can be only one Master, not {replicas}");
        notes.drop_all(&field, spec.rest.keys(), UNKNOWN);
        if replicas == 0 {
            notes.add(&field, "is dropped: it has no replicas");
            continue;
        }
        let pod = Pod::read(framework, spec.template, &field, notes).with_context(|| format!("{field}.template"))?;
        let restart_policy = spec.restart_policy.unwrap_or(framework.restart_policy.into());
        groups.push(Group { is_master, field, replicas, restart_policy, pod });
    }
    ensure!(!groups.is_empty(), "{parent} is missing, or has no replica");
    groups.sort_by_key(|group| !group.is_master);
    Ok(groups)
}

fn read_processes(spec: &mut JsonObject, notes: &mut Notes) -> Result<Option<String>> {
    let mut elastic: JsonObject = take(spec, "spec.", "elasticPolicy")?;
    let processes = elastic.remove("nProcPerNode").into_iter().chain(spec.remove("nprocPerNode"));
    let processes = processes.map(|it| as_text(&it)).find(|it| it != "auto");
    notes.drop_all(
        "spec.elasticPolicy",
        elastic.keys(),
        "a TrainJob has a fixed size, and its ranks meet at the first",
    );
    if let Some(text) = &processes {
        let is_valid = text.parse::<i32>().is_ok_and(|count| count > 0) || ["cpu", "gpu"].contains(&text.as_str());
        ensure!(is_valid, "spec.nprocPerNode: {text:?} is not auto, cpu, gpu or a number from 1");
    }
    Ok(processes)
}
