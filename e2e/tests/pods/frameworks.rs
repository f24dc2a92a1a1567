//! The examples of PyTorch, JAX and XGBoost, really trained.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use trainyard_e2e::{Json, Lab, example, patches};

use crate::{APART, assert_are_apart};

/// One rank's closing line: `result rank=0 world=2 data=... weights=... accuracy=...`.
type Report = BTreeMap<String, String>;

pub fn reports(log: &str) -> impl Iterator<Item = Report> {
    let fields =
        |line: &str| line.split(' ').filter_map(|it| it.split_once('=')).map(|(k, v)| (k.into(), v.into())).collect();
    log.lines().filter_map(|line| line.strip_prefix("result ")).map(fields)
}

/// Ranks that trained on different data end with the same weights only if they exchanged their updates.
fn assert_trained_together(lab: &Lab, nodes: usize, ranks_per_pod: usize) -> Vec<Value> {
    let job = lab.wait_for_end("j");
    let pods = lab.pods("j", "");
    let logs: Vec<_> = pods.iter().map(|pod| lab.log_of(pod)).collect();
    assert_eq!(job.text("status.state"), "Complete", "{logs:#?}");
    assert_eq!(job.at("status.restarts"), 0);
    assert_eq!(
        logs.iter().map(|log| reports(log).count()).collect::<Vec<_>>(),
        vec![ranks_per_pod; nodes],
        "{logs:#?}"
    );

    let world = nodes * ranks_per_pod;
    let all: Vec<_> = logs.iter().flat_map(|log| reports(log)).collect();
    let distinct = |field: &str| all.iter().map(|report| report[field].clone()).collect::<BTreeSet<_>>();
    assert_eq!(distinct("world"), [world.to_string()].into());
    assert_eq!(distinct("rank"), (0..world).map(|rank| rank.to_string()).collect());
    assert_eq!(distinct("data").len(), world);
    assert_eq!(distinct("weights").len(), 1);
    assert!(distinct("accuracy").iter().all(|accuracy| accuracy.parse::<f64>().unwrap() > 0.9), "{all:?}");
    pods
}

fn train_example(framework: &str) {
    let lab = Lab::with_busy_pods();
    let job = example(framework).with("spec.trainer.numNodes", "3");
    lab.create(&job.with("spec.runtimePatches", &patches(&format!("{{affinity: {APART}}}"))));
    assert_are_apart(&assert_trained_together(&lab, 3, 1));
}

#[test]
fn torch_trains_on_three_nodes() {
    train_example("torch");
}

#[test]
fn jax_trains_on_three_nodes() {
    train_example("jax");
}

#[test]
fn xgboost_trains_on_three_nodes() {
    train_example("xgboost");
}

/// Older runtimes may give their trainer any name.
fn train_on_renamed_runtime(framework: &str, job: Value, ranks_per_pod: usize) {
    let lab = Lab::with_busy_pods();
    let runtime = lab
        .copy_of_runtime(framework)
        .with("spec.template.spec.replicatedJobs.0.name", "workers")
        .with("spec.template.spec.network.subdomain", "ring");
    let unguarded = lab.unguarded();
    lab.create(&runtime);
    drop(unguarded);
    lab.create(&job.with("spec.runtimeRef", "{kind: TrainingRuntime, name: own}"));
    assert_eq!(assert_trained_together(&lab, 2, ranks_per_pod)[0].text("spec.subdomain"), "ring");
    assert!(lab.wait_for_event("j", "SuspectInput").text("message").contains("workers"));
}

#[test]
fn torch_trains_under_another_name_and_subdomain_with_two_processes_in_each_pod() {
    train_on_renamed_runtime("torch", example("torch").with("spec.trainer.numProcPerNode", "2"), 2);
}

#[test]
fn jax_trains_under_another_name_and_subdomain() {
    train_on_renamed_runtime("jax", example("jax"), 1);
}

#[test]
fn xgboost_trains_under_another_name_and_subdomain() {
    train_on_renamed_runtime("xgboost", example("xgboost"), 1);
}

#[test]
fn a_data_loader_moves_large_batches_and_fails_without_our_shared_memory() {
    let lab = Lab::with_busy_pods();
    lab.create(&example("empty-dirs"));
    let expected = |rank| format!("/scratch holds {rank}\n/fast holds {rank}\n/fast has 32 MiB\nmoved 192 MB\n");
    for (rank, log) in lab.logs_of_success("j", 2).iter().enumerate() {
        assert!(log.contains(&expected(rank)), "{log}");
    }

    let lab = lab.neighbour("{}");
    let mut job = example("empty-dirs").with("spec.trainer.numNodes", "1");
    job["metadata"]["annotations"]["trainyard.dev/shared-memory"] = "never".into();
    lab.submit_with(&lab.copy_of_runtime("torch").with("spec.template.spec.failurePolicy", "null"), job);
    let ended = lab.run_to_the_end("j", 1).remove(0);
    assert!(ended.code != 0 && ended.log.contains("shared memory"), "{}", ended.log);
}
