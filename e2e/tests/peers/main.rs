//! The real Kueue, gang schedulers and Kubeflow Trainer on the control plane. Each test changes the whole cluster.
#![cfg(test)]

mod cases;
mod differences;
mod gangs;
mod kueue;
mod older_trainer;
mod schedulers;
mod takeover;

use serde_json::Value;
use trainyard_e2e::{Json, obedient};

/// A job of two nodes.
fn job(name: &str) -> Value {
    obedient(2).with("metadata.name", name)
}
