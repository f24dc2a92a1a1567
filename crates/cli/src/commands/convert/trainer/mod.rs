//! Brings a TrainJob or a runtime of Kubeflow Trainer v2.0 or v2.1 up to date.

mod overrides;
mod runtimes;

use anyhow::{Result, anyhow};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::Deserialize;
use serde_json::{Value, json};
use trainyard_api::metadata::LAST_APPLIED;
use trainyard_api::settings::{MAX_RESTARTS, MIN_NODES, PROCESSES_PER_NODE, Processes};
use trainyard_api::yaml::as_text;
use trainyard_api::{API_VERSION, JsonObject};

use self::overrides::Overrides;
pub(super) use self::runtimes::KnownRuntimes;
use self::runtimes::{RuntimeFacts, resource_names};
use super::json::{SERVER_FIELDS, parse, set_default};
use super::notes::Notes;
use crate::input::files::Document;
use crate::input::outdated::{self, OldField};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ElasticPolicy {
    max_nodes: Option<u32>,
    max_restarts: Option<u16>,
    min_nodes: Option<u32>,
    #[serde(flatten)]
    rest: JsonObject,
}

pub(super) fn is_object(document: &Document) -> bool {
    let kinds = ["TrainJob", "TrainingRuntime", "ClusterTrainingRuntime"];
    document.api_version == API_VERSION && kinds.contains(&document.origin.kind.as_str())
}

pub(super) fn is_stored_job(document: &Document) -> bool {
    document.origin.kind == "TrainJob" && document.value["metadata"].get("uid").is_some()
}

/// The result can be created, or can replace the stored object, whose owners and finalizers it keeps.
pub(super) fn upgrade(mut document: Document, runtimes: &KnownRuntimes, notes: &mut Notes) -> Result<Value> {
    let old_fields = outdated::take(&mut document);
    let is_stored = is_stored_job(&document);
    let mut object = document.value;
    parse::<ObjectMeta>("metadata", object.get("metadata").cloned().unwrap_or(json!({})))?;
    object.as_object_mut().map(|fields| fields.remove("status"));
    if let Some(metadata) = object["metadata"].as_object_mut() {
        metadata.retain(|name, _| !SERVER_FIELDS.contains(&name.as_str()));
        metadata.get_mut("annotations").and_then(Value::as_object_mut).map(|all| all.remove(LAST_APPLIED));
    }
    let runtime = runtimes.find(&object);
    if runtime.is_none() && document.origin.kind == "TrainJob" {
        let name = as_text(&object["spec"]["runtimeRef"]["name"]);
        let unchecked = "so nothing shows whether its jobs would gain its resources or tolerations";
        notes.requirements.push(format!("the files hold no runtime {name:?}, {unchecked}; add its file with -f"));
    }
    // A stored job has its JobSet already, and keeps it.
    if let Some(runtime) = runtime.filter(|it| !is_stored && (it.is_old || !old_fields.is_empty())) {
        refuse_merged_resources(&object, runtime, notes);
    }
    let mut overrides = Overrides::on(runtime);
    for (field, value) in old_fields {
        match field {
            OldField::Labels | OldField::Annotations => overrides.add_metadata(field, value)?,
            OldField::PodSpecOverrides | OldField::PodTemplateOverrides => {
                overrides.add(field, value, &mut object, notes)?;
            }
            OldField::JobProcesses => match processes(field, &value)? {
                Processes::Count(count) => object["spec"]["trainer"]["numProcPerNode"] = json!(count),
                Processes::Auto if runtime.is_some_and(|it| !it.has_processes) => {}
                _ => set_default(&mut object, PROCESSES_PER_NODE, &as_text(&value)),
            },
            OldField::RuntimeProcesses if processes(field, &value)? == Processes::Auto => {}
            OldField::RuntimeProcesses => set_default(&mut object, PROCESSES_PER_NODE, &as_text(&value)),
            OldField::ElasticPolicy => make_elastic(&parse(field.path(), value)?, &mut object, notes),
        }
    }
    overrides.put_in(&mut object, notes)?;
    Ok(object)
}

/// Those releases put `resourcesPerNode` in the place of the runtime's resources, and it is now merged with them.
fn refuse_merged_resources(job: &Value, runtime: &RuntimeFacts, notes: &mut Notes) {
    let own = resource_names(&job["spec"]["trainer"]["resourcesPerNode"]);
    let added: Vec<_> = runtime.resources.difference(&own).map(String::as_str).collect();
    if !own.is_empty() && !added.is_empty() {
        let message = format!("replaced the runtime's resources, but now its {} would stay", added.join(" and "));
        notes.refuse("spec.trainer.resourcesPerNode", &message, "set that here too, or remove it from the runtime");
    }
}

fn processes(field: OldField, value: &Value) -> Result<Processes> {
    as_text(value).parse().map_err(|error| anyhow!("{}: {error}", field.path()))
}

/// The runtime's `numNodes` stays, since those releases sized each job by it whatever the policy said.
fn make_elastic(policy: &ElasticPolicy, runtime: &mut Value, notes: &mut Notes) {
    if let Some(most) = policy.max_nodes {
        let message = format!("is dropped: no release acted on it. A job grows to its numNodes, so set that to {most}");
        notes.warn(&format!("{}.maxNodes", OldField::ElasticPolicy.path()), &message);
    }
    if let Some(least) = policy.min_nodes {
        set_default(runtime, MIN_NODES, &least);
    }
    if let Some(restarts) = policy.max_restarts {
        set_default(runtime, MAX_RESTARTS, &restarts);
    }
    notes.drop_all(OldField::ElasticPolicy.path(), policy.rest.keys(), "no release acted on it");
}
