//! What a kubelet would report. The benchmark's cluster has none, since real pods would cost more than the operators.

use k8s_openapi::jiff::Timestamp;
use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, POD, time_in};

/// A copy of the Torch runtime whose pods get the stand-in Node, and leave it without waiting for a kubelet.
pub fn scheduled_runtime(lab: &Lab) -> Value {
    lab.copy_of_runtime("torch")
        .with(&format!("{POD}.schedulerName"), "test-scheduler")
        .with(&format!("{POD}.terminationGracePeriodSeconds"), "0")
}

fn reports(lab: &Lab, pod: &Value, phase: &str, state: &Value) {
    let container = pod.at("spec.containers.0");
    let status = json!({
        "phase": phase,
        "conditions": [{"type": "Ready", "status": if phase == "Running" { "True" } else { "False" }}],
        "containerStatuses": [{"name": container["name"], "image": container["image"], "restartCount": 0, "state": state}],
    });
    lab.patch_status(Kind::Pod, pod.text("metadata.name"), &status);
}

/// The container cannot start.
pub fn waits(lab: &Lab, pod: &Value, reason: &str, message: &str) {
    reports(lab, pod, "Pending", &json!({"waiting": {"reason": reason, "message": message}}));
}

pub fn starts(lab: &Lab, pod: &Value) {
    reports(lab, pod, "Running", &json!({"running": {"startedAt": time_in(0)}}));
}

pub fn fails(lab: &Lab, pod: &Value, code: i32, reason: &str, message: &str) {
    let (started, now) = (pod.at("metadata.creationTimestamp"), time_in(0));
    let ended =
        json!({"exitCode": code, "reason": reason, "message": message, "startedAt": started, "finishedAt": now});
    reports(lab, pod, "Failed", &json!({"terminated": ended}));
}

/// Records an Event about a pod.
pub fn warns(lab: &Lab, pod: &Value, reason: &str, message: &str) {
    let (name, now) = (pod.text("metadata.name"), time_in(0));
    lab.create(&json!({
        "apiVersion": "v1", "kind": "Event",
        "metadata": {"name": format!("{name}.{:x}", Timestamp::now().as_nanosecond())},
        "involvedObject": {"kind": "Pod", "namespace": lab.namespace, "name": name, "uid": pod.at("metadata.uid")},
        "type": "Warning", "reason": reason, "message": message, "firstTimestamp": now, "lastTimestamp": now, "count": 1,
        "source": {"component": "kubelet"},
    }));
}
