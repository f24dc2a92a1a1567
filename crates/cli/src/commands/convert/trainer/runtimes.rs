//! What the conversion of a TrainJob needs to know of its runtime.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;
use trainyard_api::runtime::{STEP_LABEL, Step};
use trainyard_api::settings::{PREFIX, PROCESSES_PER_NODE};
use trainyard_api::yaml::as_text;

use crate::commands::convert::json::items;
use crate::input::files::Document;
use crate::input::runtimes;

#[derive(Default)]
pub(super) struct RuntimeFacts {
    /// True if it has a field that only the older releases had.
    pub is_old: bool,
    /// The [`resource_names`] of its trainer.
    pub resources: BTreeSet<String>,
    /// True if it sets the processes on each node, so that a job's `auto` has something to override.
    pub has_processes: bool,
    /// The tolerations of each replicated job.
    pub tolerations: HashMap<String, Vec<Value>>,
}

/// The runtimes in the files, by their kind, namespace and name.
#[derive(Default)]
pub struct GivenRuntimes {
    given: HashMap<[String; 3], RuntimeFacts>,
    /// No shipped runtime has tolerations, resources or a number of processes.
    shipped: RuntimeFacts,
}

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
            tolerations: jobs.iter().map(|job| (text(&job["name"]), items(&pod(job)["tolerations"]).into())).collect(),
        }
    }
}

impl GivenRuntimes {
    pub fn of(documents: &[Document]) -> Self {
        let mut all = Self::default();
        for Document { value, origin, .. } in documents.iter().filter(|it| it.origin.kind.ends_with("TrainingRuntime"))
        {
            let key = [origin.kind.clone(), text(&value["metadata"]["namespace"]), origin.name.clone()];
            all.given.insert(key, RuntimeFacts::of(value));
        }
        all
    }

    pub(super) fn find(&self, job: &Value) -> Option<&RuntimeFacts> {
        let wanted = &job["spec"]["runtimeRef"];
        let (kind, name) = (wanted["kind"].as_str().unwrap_or("ClusterTrainingRuntime"), text(&wanted["name"]));
        let namespaces = [text(&job["metadata"]["namespace"]), String::new()];
        let given =
            namespaces.into_iter().find_map(|namespace| self.given.get(&[kind.into(), namespace, name.clone()]));
        given.or_else(|| runtimes::shipped_text(&name).map(|_| &self.shipped))
    }
}
