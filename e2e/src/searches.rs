//! Searches, and their trials.

use serde_json::{Value, json};

use crate::{Json, Kind, Lab, example};

/// The search `j`, which runs a job once for each of these values of `x`, for the lowest `loss`.
pub fn grid_of(job: &Value, choices: &[&str], parallel: usize) -> Value {
    let metadata = json!({"labels": job.at("metadata.labels"), "annotations": job.at("metadata.annotations")});
    let spec = json!({
        "objectives": [{"metric": "loss"}], "searchAlgorithm": {"grid": {}},
        "parameters": [{"name": "x", "searchSpace": {"categorical": {"choices": choices}}}],
        "numTrials": choices.len(), "parallelTrials": parallel,
        "trainJobTemplate": {"metadata": metadata, "spec": job["spec"]},
    });
    example("search").with("spec", &spec.to_string())
}

impl Lab {
    /// Waits until the search is complete or has failed, and asserts which.
    pub fn wait_for_search(&self, name: &str, state: &str) -> Value {
        let has_ended = |search: &Value| ["Complete", "Failed"].contains(&search.text("status.state"));
        let search = self.wait("the search to end", || self.find(Kind::OptimizationJob, name).filter(has_ended));
        assert_eq!(search.text("status.state"), state, "{}", search["status"]);
        search
    }
}
