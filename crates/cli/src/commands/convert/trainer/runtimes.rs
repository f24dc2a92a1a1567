//! What the conversion of a TrainJob needs to know of its runtime.

use std::collections::HashMap;

use serde_json::Value;
use trainyard_api::settings::{PREFIX, PROCESSES_PER_NODE};
use trainyard_api::yaml::as_text;

use crate::commands::convert::json::items;
use crate::input::files::Document;
use crate::input::runtimes;

#[derive(Default)]
pub(super) struct RuntimeFacts {
    /// True if it sets the processes on each node, so that a job's `auto` has something to override.
    pub has_processes: bool,
    /// The tolerations of each replicated job.
    pub tolerations: HashMap<String, Vec<Value>>,
}

/// The runtimes in the files, by their kind, namespace and name.
#[derive(Default)]
pub struct GivenRuntimes {
    given: HashMap<[String; 3], RuntimeFacts>,
    /// No shipped runtime has tolerations or a number of processes.
    shipped: RuntimeFacts,
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

impl GivenRuntimes {
    pub fn of(documents: &[Document]) -> Self {
        let mut all = Self::default();
        for Document { value, origin, .. } in documents.iter().filter(|it| it.origin.kind.ends_with("TrainingRuntime"))
        {
            let old = &value["spec"]["mlPolicy"]["torch"]["numProcPerNode"];
            let new = &value["metadata"]["annotations"][format!("{PREFIX}{PROCESSES_PER_NODE}")];
            let has_processes = [old, new].into_iter().any(|it| !it.is_null() && as_text(it) != "auto");
            let tolerations = |job: &Value| items(&job["template"]["spec"]["template"]["spec"]["tolerations"]).to_vec();
            let jobs = items(&value["spec"]["template"]["spec"]["replicatedJobs"]).iter();
            let tolerations = jobs.map(|job| (text(&job["name"]), tolerations(job))).collect();
            let key = [origin.kind.clone(), text(&value["metadata"]["namespace"]), origin.name.clone()];
            all.given.insert(key, RuntimeFacts { has_processes, tolerations });
        }
        all
    }

    pub(super) fn find(&self, job: &Value) -> Option<&RuntimeFacts> {
        let wanted = &job["spec"]["runtimeRef"];
        let (kind, name) = (wanted["kind"].as_str().unwrap_or("ClusterTrainingRuntime"), text(&wanted["name"]));
        let namespaces = [text(&job["metadata"]["namespace"]), String::new()];
        let given =
            namespaces.into_iter().find_map(|namespace| self.given.get(&[kind.into(), namespace, name.clone()]));
        given.or_else(|| runtimes::shipped(&name).ok().map(|_| &self.shipped))
    }
}
