//! Objects that have nothing to do with any TrainJob.

use serde_json::{Value, json};
use trainyard_e2e::{Json, Lab, core};

use crate::kubelet;
use crate::operator::Operator;
use crate::samples::{Figures, figures};
use crate::workload::{from_all_clients, latency, submit};

const CONFIG_MAPS: usize = 700;
const SECRETS: usize = 200;
const PODS_AND_EVENTS: usize = 2000;
const LARGE_BYTES: usize = 200_000;

pub fn measure(lab: &Lab) -> Figures {
    let mut operator = Operator::at_rest(lab);
    let mut peak_after_a_job = |name| {
        latency(lab, name, submit);
        operator.settle(|| true);
        operator.peak_mib()
    };
    let before = peak_after_a_job("before");
    fill(lab);
    let after = peak_after_a_job("after");
    drop(lab.stop("deployment"));
    figures([("before_mib", before), ("after_mib", after), ("restarted_mib", peak_after_a_job("restarted"))])
}

fn fill(lab: &Lab) {
    let large = |kind, field: &str, index| {
        let mut object = core(kind, &format!("other-{index}"), "{}");
        object[field] = json!({"text": "x".repeat(LARGE_BYTES)});
        object
    };
    from_all_clients(lab, CONFIG_MAPS, |lab, index| drop(lab.create(&large("ConfigMap", "data", index))));
    from_all_clients(lab, SECRETS, |lab, index| drop(lab.create(&large("Secret", "stringData", index))));
    from_all_clients(lab, PODS_AND_EVENTS, |lab, index| {
        let pod = lab.create(&other_pod(index));
        kubelet::warns(lab, &pod, "BackOff", "Back-off restarting failed container web");
    });
}

/// Every second one is of somebody else's JobSet, so that no selector keeps it from the operator.
fn other_pod(index: usize) -> Value {
    let pod = core("Pod", &format!("other-{index}"), "spec: {containers: [{name: web, image: 'localhost/busybox:1'}]}");
    if index.is_multiple_of(2) { pod } else { pod.with("metadata.labels", "jobset.sigs.k8s.io/jobset-name: other") }
}
