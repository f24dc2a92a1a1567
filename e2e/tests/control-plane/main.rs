//! The operator, JobSet and the Job controller on a real API server. No pod runs: each stays a pending object.
#![cfg(test)]

mod admission;
mod agreement;
mod certificate;
mod configuration;
mod cost;
mod edits;
mod install;
mod obstacles;
mod outages;
mod schema;
mod secrets;

use serde_json::Value;
use trainyard_e2e::{Json, Lab, POD, assert_contains, example, patches, variable};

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
