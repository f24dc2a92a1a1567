//! The operator, JobSet and the Job controller on a real API server. Pods are objects only, and no container runs.
#![cfg(test)]

mod cost;
mod ending;
mod install;
mod obstacles;
mod ownership;
mod restarts;
mod running;
mod schema;
mod suspension;

use serde_json::Value;
use trainyard_e2e::{Cluster, Json, Lab, example};

/// The trainer's Job template within a shipped runtime.
const TRAINER: &str = "spec.template.spec.replicatedJobs.0.template";
/// The trainer's pod within a shipped runtime.
const POD: &str = "spec.template.spec.replicatedJobs.0.template.spec.template.spec";

fn lab() -> Lab {
    Lab::on(Cluster::ControlPlane)
}

/// The job `j`, of two Torch nodes.
fn job() -> Value {
    example("torch")
}

fn suspended_job() -> Value {
    job().with("spec.suspend", "true")
}

/// A list of `runtimePatches` that gives the trainer's pod these fields.
fn patches(pod: &str) -> String {
    let job = format!("{{name: node, template: {{spec: {{template: {{spec: {pod}}}}}}}}}");
    format!("[{{manager: example.com/test, trainingRuntimeSpec: {{template: {{spec: {{replicatedJobs: [{job}]}}}}}}}}]")
}

fn uid(object: &Value) -> &str {
    object.text("metadata.uid")
}

/// The value of a variable in a pod's first container.
fn variable<'a>(pod: &'a Value, name: &str) -> &'a str {
    let found = pod.items("spec.containers.0.env").iter().find(|variable| variable["name"] == name);
    found.unwrap_or_else(|| panic!("the pod has no {name}")).text("value")
}

#[track_caller]
fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}
