//! A sweep of small jobs, five times as many pods as the node takes. The rest wait in line, which is no fault.
#![cfg(test)]

use std::collections::BTreeSet;
use std::time::{Duration, Instant};
use std::{env, thread};

use serde_json::{Value, json};
use trainyard_api::reason::{Class, Reason};
use trainyard_e2e::{Json, Kind, Lab, POD, example, parse};

const JOBS: usize = 60;
const NODES: usize = 4;
/// As many as the local cluster's node takes.
const PLACES: usize = 48;
/// How long the stand-in takes to start a pod, and then to run it. So most pods wait for longer than a diagnosis does.
const STEP: Duration = Duration::from_secs(4);

#[test]
fn all_jobs_complete_and_none_raises_an_alarm() {
    let has_kubelet = env::var("TRAINYARD_CLUSTER").unwrap() == "node";
    let lab = if has_kubelet { Lab::with_pods() } else { Lab::without_pods() };
    let mut runtime = lab.scheduled_runtime();
    if !has_kubelet {
        // The stand-in has room for all, so each pod asks for its share of the 1,000 cores.
        let share = format!("{{requests: {{cpu: {}m}}}}", 1_000_000 / PLACES);
        runtime = runtime.with(&format!("{POD}.containers.0.resources"), &share);
    }
    lab.create(&runtime);
    let trainer = json!({"numNodes": NODES, "image": "localhost/busybox:1", "command": ["sh", "-c", "echo done"]});
    let job = example("torch").with("spec.trainer", &trainer.to_string());
    let job = job.with("spec.runtimeRef", "{kind: TrainingRuntime, name: own}");

    let (mut changes, began) = (lab.watch(Kind::TrainJob), Instant::now());
    thread::scope(|scope| {
        // It sees each status that any job has, however briefly.
        let witness = scope.spawn(move || {
            let mut complete = BTreeSet::new();
            changes.until(|job, _| {
                assert_is_calm(job);
                let name = job.text("metadata.name").to_owned();
                complete.extend((job.text("status.state") == "Complete").then_some(name));
                complete.len() == JOBS
            });
        });
        for index in 0..JOBS {
            lab.create(&job.clone().with("metadata.name", &format!("sweep-{index}")));
        }
        while !has_kubelet && !witness.is_finished() {
            advance_pods(&lab);
            thread::sleep(STEP);
        }
    });
    println!("{JOBS} jobs of {NODES} pods completed within {:.0?}", began.elapsed());
    let is_alarm = |event: &Value| event.text("involvedObject.kind") == "TrainJob" && event.text("type") == "Warning";
    assert_eq!(lab.list(Kind::Event, "").into_iter().filter(is_alarm).collect::<Vec<_>>(), [Value::Null; 0]);
}

fn assert_is_calm(job: &Value) {
    let reason = job.at("status.diagnosis.reason").as_str().map(|it| serde_json::from_value(parse(it)).unwrap());
    assert!(reason.is_none_or(|it: Reason| it.class() == Class::InLine), "{job}");
    assert!(["", "Pending", "Running", "Complete"].contains(&job.text("status.state")), "{job}");
    assert!(job.at("status.lastFailure").is_null() && job.at("status.restarts").as_u64().unwrap_or(0) == 0, "{job}");
}

/// Starts each pod that has a place, and ends each that was started the last time.
fn advance_pods(lab: &Lab) {
    for pod in lab.list(Kind::Pod, "").iter().filter(|pod| pod.at("spec.nodeName").is_string()) {
        match pod.text("status.phase") {
            "Pending" => lab.kubelet_starts(pod),
            "Running" => lab.kubelet_succeeds(pod),
            _ => {}
        }
    }
}
