//! The real Kueue, gang schedulers and Kubeflow Trainer on the control plane. Each test changes the whole cluster.
#![cfg(test)]

mod cases;
mod differences;
mod gangs;
mod kueue;
mod schedulers;
mod takeover;

use serde_json::Value;
use trainyard_e2e::{Json, example};

/// A job of two Torch nodes.
fn job(name: &str) -> Value {
    example("torch").with("metadata.name", name)
}
