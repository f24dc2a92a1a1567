//! Sweeps of small jobs, with five times as many pods as the nodes take. The rest wait in line, which is no fault.
#![cfg(test)]

use std::collections::BTreeSet;
use std::thread;
use std::time::Instant;

use serde_json::{Value, json};
use trainyard_api::reason::{Class, Reason};
use trainyard_e2e::{BUSYBOX, Json, Kind, Lab, example, folder, parse};

const JOBS: usize = 60;
const NODES: usize = 4;

#[test]
fn all_jobs_complete_and_none_raises_an_alarm() {
    let lab = Lab::with_pods();
    lab.create(&lab.copy_of_runtime("torch"));
    let trainer = json!({"numNodes": NODES, "image": "localhost/busybox:1", "command": ["sh", "-c", "echo done"]});
    let job = example("torch").with("spec.trainer", &trainer.to_string());
    let job = job.with("spec.runtimeRef", "{kind: TrainingRuntime, name: own}");

    let (mut changes, began) = (lab.watch(Kind::TrainJob), Instant::now());
    thread::scope(|scope| {
        // It sees each status that any job has, however briefly.
        scope.spawn(move || {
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
    });
    println!("{JOBS} jobs of {NODES} pods completed within {:.0?}", began.elapsed());
    let is_alarm = |event: &Value| event.text("involvedObject.kind") == "TrainJob" && event.text("type") == "Warning";
    assert_eq!(lab.list(Kind::Event, "").into_iter().filter(is_alarm).collect::<Vec<_>>(), [Value::Null; 0]);
}

#[test]
fn a_grid_search_runs_each_trial_once_and_finds_the_minimum() {
    const PARALLEL: usize = 10;
    let lab = Lab::with_pods();
    let script = "x=$((KUBEFLOW_TRAINER_OPT_X - 7)) y=$((KUBEFLOW_TRAINER_OPT_Y - 2)); echo loss=$((x * x + y * y))";
    let (user, folder) = (lab.user_with("edit"), folder(&[("train.sh", script)]));
    let grid = "--sweep x=0,1,2,3,4,5,6,7,8,9 --sweep y=0,1,2,3,4,5 --minimize loss";
    let flags = format!("submit --detach --name j --image {BUSYBOX} --nodes {NODES} --parallel {PARALLEL} {grid}");

    let (mut changes, began) = (lab.watch(Kind::TrainJob), Instant::now());
    user.start(folder.path(), &flags, &["sh", "train.sh"]).end().expect(0, "");
    let (mut made, mut complete, mut most) = (BTreeSet::new(), BTreeSet::new(), 0);
    changes.until(|job, _| {
        assert_is_calm(job);
        let uid = job.text("metadata.uid").to_owned();
        complete.extend((job.text("status.state") == "Complete").then(|| uid.clone()));
        made.insert(uid);
        most = most.max(made.len() - complete.len());
        complete.len() == JOBS
    });
    let search = lab.wait_for_search("j", "Complete");
    println!(
        "{JOBS} trials of {NODES} pods completed within {:.0?}: {}",
        began.elapsed(),
        search.text("status.conditions.1.message")
    );
    assert_eq!((made.len(), most), (JOBS, PARALLEL));
    assert_eq!(
        search.at("status.result.parameters"),
        &json!([{"name": "x", "value": "7"}, {"name": "y", "value": "2"}])
    );
    assert!(search.items("status.trials").iter().all(|trial| trial["objective"].is_string()), "{search}");
}

fn assert_is_calm(job: &Value) {
    let reason = job.at("status.diagnosis.reason").as_str().map(|it| serde_json::from_value(parse(it)).unwrap());
    assert!(reason.is_none_or(|it: Reason| it.class() == Class::InLine), "{job}");
    assert!(["", "Pending", "Running", "Complete"].contains(&job.text("status.state")), "{job}");
    assert!(job.at("status.lastFailure").is_null() && job.at("status.restarts").as_u64().unwrap_or(0) == 0, "{job}");
}
