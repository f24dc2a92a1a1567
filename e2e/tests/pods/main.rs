//! Jobs whose pods really run, on three nodes. Most are of busybox, and do what the test tells them.
#![cfg(test)]

mod causes;
mod clients;
mod commands;
mod converted;
mod cost;
mod crashes;
mod culprits;
mod devices;
mod elastic;
mod ending;
mod environment;
mod evictions;
mod fitness;
mod following;
mod frameworks;
mod hangs;
mod in_place;
mod kept_logs;
mod launcher;
mod mpi;
mod mpi_layouts;
mod nodes;
mod ownership;
mod preemption;
mod probe;
mod recipes;
mod recovery;
mod reports;
mod restarts;
mod retries;
mod running;
mod searches;
mod silence;
mod startup_faults;
mod submit;
mod suspension;
mod torchtune;
mod tutorials;
mod verdicts;
mod why;

use std::collections::BTreeSet;

use serde_json::Value;
use trainyard_e2e::{Json, Lab, POD, obedient};

/// The affinity that gives each pod of the job `j` a node of its own.
const APART: &str = "{podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: \
    [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {jobset.sigs.k8s.io/jobset-name: j}}}]}}";

/// The job `j`, of two pods that wait for orders.
fn job() -> Value {
    obedient(2)
}

fn suspended_job() -> Value {
    job().with("spec.suspend", "true")
}

#[track_caller]
fn assert_are_apart(pods: &[Value]) {
    let nodes: BTreeSet<_> = pods.iter().map(|pod| pod.text("spec.nodeName")).collect();
    assert_eq!(nodes, ["node0", "node1", "node2"].into());
}

/// A pod of this runtime is not ready until [`make_ready`], so a state before `Running` lasts until a test has seen it.
fn unready(runtime: Value) -> Value {
    runtime.with(&format!("{POD}.containers.0.readinessProbe"), "{tcpSocket: {port: 2222}, periodSeconds: 1}")
}

fn make_ready(lab: &Lab, pods: &[Value]) {
    for pod in pods {
        lab.tell(pod, "httpd -p 2222");
    }
}
