//! Reads a v1 job, and names the fields that have no place in a TrainJob.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::Deserialize;
use serde_json::Value;
use trainyard_api::JsonObject;
use trainyard_api::metadata::drop_bookkeeping;
use trainyard_api::settings::Processes;
use trainyard_api::yaml::as_text;

use super::elastic::ElasticPolicy;
use super::framework::{Framework, Policy, V2BETA1};
use super::mpi::MpiFields;
use super::pod::Pod;
use super::run_policy::RunPolicy;
use crate::commands::convert::json::{SERVER_FIELDS, parse, take};
use crate::commands::convert::notes::Notes;

pub(super) const UNKNOWN: &str = "this kind has no such field";
/// Kubernetes' limit on an Indexed Job.
const MAX_PODS: u32 = 100_000;
const KEPT_FIELDS: [&str; 5] = ["annotations", "generateName", "labels", "name", "namespace"];

pub(super) struct Job {
    pub framework: &'static Framework,
    pub metadata: ObjectMeta,
    pub run_policy: RunPolicy,
    /// The Master or the Launcher, if there is one, and then the Workers, if there are any.
    pub groups: Vec<Group>,
    /// The processes on each node: a number, `cpu` or `gpu`.
    pub processes: Option<String>,
    pub elastic: Option<ElasticPolicy>,
    pub mpi: Option<MpiFields>,
}

/// The Master, the Launcher or the Workers.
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

impl Job {
    pub fn read(framework: &'static Framework, value: Value, notes: &mut Notes) -> Result<Self> {
        let mut object: JsonObject = serde_json::from_value(value)?;
        let metadata = read_metadata(take(&mut object, "", "metadata")?, notes)?;
        let mut spec: JsonObject = take(&mut object, "", "spec")?;
        let main: Option<String> =
            if framework.policy == Policy::Mpi { take(&mut spec, "spec.", "mainContainer")? } else { None };
        let groups =
            read_groups(framework, take(&mut spec, "spec.", framework.replica_specs)?, main.as_deref(), notes)?;
        let run_policy = take(&mut spec, "spec.", "runPolicy")?;
        let (mut processes, mut elastic, mut mpi) = (None, None, None);
        match framework.policy {
            Policy::Torch => {
                elastic = take(&mut spec, "spec.", "elasticPolicy")?;
                processes = read_processes(&mut spec, elastic.as_ref())?;
            }
            Policy::Mpi => {
                let uses_ssh = object.get("apiVersion").is_some_and(|it| it == V2BETA1);
                mpi = Some(MpiFields::read(&mut spec, uses_ssh)?);
                ensure!(groups[0].is_master, "spec.{}.Launcher is missing", framework.replica_specs);
            }
            Policy::XgBoost | Policy::Jax => {}
        }
        notes.drop_all("spec", spec.keys(), UNKNOWN);
        notes.drop_all(
            "",
            object.keys().filter(|it| !["apiVersion", "kind", "status"].contains(&it.as_str())),
            UNKNOWN,
        );
        let job = Self { framework, metadata, run_policy, groups, processes, elastic, mpi };
        ensure!(job.size() <= MAX_PODS, "{} replicas are too many; use at most {MAX_PODS}", job.size());
        Ok(job)
    }

    pub fn size(&self) -> u32 {
        self.groups.iter().fold(0, |sum, group| sum.saturating_add(group.replicas))
    }

    pub fn has_master(&self) -> bool {
        self.groups[0].is_master
    }

    pub fn name(&self) -> Option<&str> {
        self.metadata.name.as_deref()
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

/// `main` names the container of an MPIJob's Workers that the ranks run in.
fn read_groups(
    framework: &Framework,
    specs: BTreeMap<String, ReplicaSpec>,
    main: Option<&str>,
    notes: &mut Notes,
) -> Result<Vec<Group>> {
    let (parent, mut groups) = (format!("spec.{}", framework.replica_specs), Vec::<Group>::new());
    for (name, spec) in specs {
        let field = format!("{parent}.{name}");
        let is_master = match name.to_lowercase().as_str() {
            name if Some(name) == framework.master => true,
            "worker" => false,
            _ => bail!("{field}: a {} has no such type of replica", framework.kind),
        };
        ensure!(groups.iter().all(|it| it.is_master != is_master), "{field}: it is there twice, in two spellings");
        let replicas = spec.replicas.unwrap_or(1);
        ensure!(!is_master || replicas == 1, "{field}.replicas: there can be only one {name}, not {replicas}");
        notes.drop_all(&field, spec.rest.keys(), UNKNOWN);
        if replicas == 0 {
            notes.warn(&field, "is dropped: it has no replicas");
            continue;
        }
        let container = framework.container.or(main.filter(|main| !is_master && !main.is_empty()));
        let pod = Pod::read(framework, container, spec.template, &field, notes)
            .with_context(|| format!("{field}.template"))?;
        let restart_policy = spec.restart_policy.unwrap_or(framework.restart_policy.into());
        groups.push(Group { is_master, field, replicas, restart_policy, pod });
    }
    ensure!(!groups.is_empty(), "{parent} is missing, or has no replica");
    groups.sort_by_key(|group| !group.is_master);
    Ok(groups)
}

fn read_processes(spec: &mut JsonObject, elastic: Option<&ElasticPolicy>) -> Result<Option<String>> {
    let processes = elastic.and_then(|it| it.n_proc_per_node.clone()).into_iter().chain(spec.remove("nprocPerNode"));
    let processes = processes.map(|it| as_text(&it)).find(|it| it != "auto");
    if let Some(text) = &processes {
        text.parse::<Processes>().map_err(|error| anyhow!("spec.nprocPerNode: {error}"))?;
    }
    Ok(processes)
}
