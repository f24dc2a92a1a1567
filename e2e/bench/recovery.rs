//! How long a real PyTorch job takes to get over each kind of fault. The times are those of its own journal.

use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::Value;
use trainyard_e2e::{Json, Lab, Resuming, patches, resuming_job, with_setting};

use crate::samples::Figures;

/// Each figure's name, and its words in the report.
pub const FIGURES: [(&str, &str); 6] = [
    ("signal_s", "From an eviction until the last rank has SIGTERM"),
    ("new_pods_s", "From an eviction to the next step, in new pods"),
    ("crash_s", "From a killed rank to the next step, in place"),
    ("own_start_s", "Of that, the script's own start"),
    ("shrink_s", "From the eviction of an elastic job's first pod to the next step"),
    ("lost_node_s", "From the death of its first pod's node to the next step"),
];

pub fn now() -> f64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs_f64()
}

/// When the last rank of an attempt noted this event.
fn last(job: &Resuming, event: &str, attempt: i64) -> f64 {
    let entries = job.entries(event).into_iter().filter(|it| it["attempt"] == attempt);
    entries.map(|it| it["time"].as_f64().unwrap()).fold(f64::NAN, f64::max)
}

pub fn measure(lab: &Lab) -> Figures {
    let mut figures = Figures::new();
    let mut note = |name: &str, seconds| figures.insert(name.into(), seconds);
    let fixed = lab.neighbour("{}");
    let job = fixed.start_resuming("torch", resuming_job(2), |runtime| runtime);
    let pod = job.pod_of(&job.wait_until_training(0, &[2])[1]);
    let began = now();
    fixed.evict(pod.text("metadata.name"));
    let ranks = job.wait_until_training(1, &[2]);
    note("signal_s", last(&job, "signal", 0) - began);
    note("new_pods_s", last(&job, "first-step", 1) - began);
    let began: f64 = fixed
        .exec(&job.pod_of(&ranks[1]), &format!("date +%s.%N; kill -KILL {}", ranks[1]["pid"]))
        .trim()
        .parse()
        .unwrap();
    job.wait_until_training(2, &[2]);
    note("crash_s", last(&job, "first-step", 2) - began);
    note("own_start_s", last(&job, "first-step", 2) - last(&job, "start", 2));
    job.finish();

    let apart = "{affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: \
        [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {jobset.sigs.k8s.io/jobset-name: j}}}]}}}";
    let elastic = with_setting(resuming_job(3), "min-nodes", "2").with("spec.runtimePatches", &patches(apart));
    // The first pod must not be on node0, which has the control plane.
    lab.kubectl("cordon node0");
    let job = lab.start_resuming("torch", elastic, |runtime: Value| runtime);
    job.wait_until_training(0, &[2]);
    lab.kubectl("uncordon node0");
    let pod = job.pod_of(&job.wait_until_training(1, &[3])[0]);
    let began = now();
    lab.evict(pod.text("metadata.name"));
    let pod = job.pod_of(&job.wait_until_training(3, &[3])[0]);
    note("shrink_s", last(&job, "first-step", 2) - began);
    let began = now();
    let _node = lab.kill_node(pod.text("spec.nodeName"));
    job.wait_until_training(4, &[2]);
    note("lost_node_s", last(&job, "first-step", 4) - began);
    figures
}
