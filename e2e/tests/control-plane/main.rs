//! The operator, JobSet and the Job controller on a real API server. Pods are objects only, and no kubelet runs.
#![cfg(test)]

mod admission;
mod agreement;
#[path = "../pods/causes.rs"]
mod causes;
mod certificate;
mod commands;
mod configuration;
mod cost;
mod crashes;
mod devices;
mod edits;
mod ending;
#[path = "../pods/fitness.rs"]
mod fitness;
#[path = "../pods/hangs.rs"]
mod hangs;
mod holdups;
mod install;
mod mpi;
mod obstacles;
mod outages;
mod ownership;
mod recipes;
mod recovery;
mod reports;
mod restarts;
mod running;
mod schema;
mod silence;
mod suspension;
mod torchtune;
mod why;

use serde_json::Value;
use trainyard_e2e::{Json, Lab, POD, example, patches};

/// The trainer's Job template within a shipped runtime.
const TRAINER: &str = "spec.template.spec.replicatedJobs.0.template";

fn lab() -> Lab {
    Lab::without_pods()
}

/// The job `j`, of two Torch nodes.
fn job() -> Value {
    example("torch")
}

fn suspended_job() -> Value {
    job().with("spec.suspend", "true")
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
