//! What the conversion of a TrainJob needs to know of its runtime.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use serde_json::Value;
use trainyard_api::runtime::{STEP_LABEL, Step};
use trainyard_api::settings::{PREFIX, PROCESSES_PER_NODE};
use trainyard_api::yaml::as_text;
use trainyard_plan::LAUNCHER;

use crate::commands::convert::json::items;
use crate::input::files::Document;
use crate::input::runtimes::shipped_documents;

pub(super) struct RuntimeFacts {
    /// True if it has a field that only the older releases had.
    pub is_old: bool,
    /// The [`resource_names`] of its trainer.
    pub resources: BTreeSet<String>,
    /// True if it sets the processes on each node, so that a job's `auto` has something to override.
    pub has_processes: bool,
    /// True if it has an MPI launcher, which takes the trainer's variables as the workers do.
    pub has_launcher: bool,
    /// The tolerations of each replicated job.
    pub tolerations: HashMap<String, Vec<Value>>,
}

/// The runtimes in the files and the shipped ones, by their kind, namespace and name.
pub struct KnownRuntimes(HashMap<[String; 3], RuntimeFacts>);

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

/// The resources that are set, such as `limits.cpu`.
pub(super) fn resource_names(resources: &Value) -> BTreeSet<String> {
    let names = |list| {
        let names = resources[list].as_object().into_iter().flat_map(|all| all.keys());
        names.map(move |name| format!("{list}.{name}"))
    };
    ["limits", "requests"].into_iter().flat_map(names).collect()
}

fn pod(job: &Value) -> &Value {
    &job["template"]["spec"]["template"]["spec"]
}

impl RuntimeFacts {
    fn of(runtime: &Value) -> Self {
        let torch = &runtime["spec"]["mlPolicy"]["torch"];
        let setting = &runtime["metadata"]["annotations"][format!("{PREFIX}{PROCESSES_PER_NODE}")];
        let jobs = items(&runtime["spec"]["template"]["spec"]["replicatedJobs"]);
        let trainers = jobs.iter().filter(|job| job["template"]["metadata"]["labels"][STEP_LABEL] == "trainer");
        let mut containers = trainers.flat_map(|job| items(&pod(job)["containers"]));
        let main = containers.find(|it| it["name"] == Step::Trainer.container_name());
        Self {
            is_old: ["numProcPerNode", "elasticPolicy"].iter().any(|field| torch.get(field).is_some()),
            resources: main.map(|it| resource_names(&it["resources"])).unwrap_or_default(),
            has_processes: [&torch["numProcPerNode"], setting].iter().any(|it| !it.is_null() && as_text(it) != "auto"),
            has_launcher: runtime["spec"]["mlPolicy"]["mpi"].is_object()
                && jobs.iter().any(|it| it["name"] == LAUNCHER),
            tolerations: jobs.iter().map(|job| (text(&job["name"]), items(&pod(job)["tolerations"]).into())).collect(),
        }
    }
}

impl KnownRuntimes {
    /// A runtime in the files takes the place of a shipped one of the same name.
    pub fn with(documents: &[Document]) -> Result<Self> {
        let shipped = shipped_documents()?;
        let runtimes = shipped.iter().chain(documents).filter(|it| it.origin.kind.ends_with("TrainingRuntime"));
        let entry = |Document { value, origin, .. }: &Document| {
            ([origin.kind.clone(), text(&value["metadata"]["namespace"]), origin.name.clone()], RuntimeFacts::of(value))
        };
        Ok(Self(runtimes.map(entry).collect()))
    }

    pub(super) fn find(&self, job: &Value) -> Option<&RuntimeFacts> {
        let wanted = &job["spec"]["runtimeRef"];
        let (kind, name) = (wanted["kind"].as_str().unwrap_or("ClusterTrainingRuntime"), text(&wanted["name"]));
        let namespaces = [text(&job["metadata"]["namespace"]), String::new()];
        namespaces.into_iter().find_map(|namespace| self.0.get(&[kind.into(), namespace, name.clone()]))
    }
}
