//! The webhooks' verdicts on edits of a job.

use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, parse};

use crate::{assert_contains, job, lab, patches, suspended_job};

fn patch(lab: &Lab, patches: &str) -> Result<Value, String> {
    lab.try_patch(Kind::TrainJob, "j", &json!({}).with("spec.runtimePatches", patches))
}

#[test]
fn a_job_is_moved_only_while_it_is_suspended_and_idle() {
    let lab = Lab::alone();
    lab.create(&job());
    lab.wait_for(Kind::TrainJob, "j", "status.jobsStatus.0.active", "1");
    let moved = patches("{nodeSelector: {pool: b}}");
    assert_contains(&patch(&lab, &moved).unwrap_err(), "only while the job is suspended");
    {
        let _stopped = lab.stop("jobset");
        lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
        assert_contains(&patch(&lab, &moved).unwrap_err(), "while the job has pods");
    }
    lab.wait_for(Kind::TrainJob, "j", "status.jobsStatus.0.active", "0");
    patch(&lab, &moved).unwrap();
}

#[test]
fn an_edit_that_the_jobset_cannot_follow_is_refused() {
    let lab = lab();
    lab.create(&suspended_job());
    for (pod, words) in [
        (
            "{affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {}}]}}}",
            "spec.affinity: affinity of job \"node\" cannot change",
        ),
        ("{serviceAccountName: other}", "serviceAccountName"),
        ("{nodeSelector: {pool: a b}}", "nodeSelector[pool]: \"a b\" is not a label value"),
    ] {
        assert_contains(&patch(&lab, &patches(pod)).unwrap_err(), words);
    }
    let setting = json!({"metadata": {"annotations": {"trainyard.dev/shared-memory": "1Gi"}}});
    assert_contains(&lab.try_patch(Kind::TrainJob, "j", &setting).unwrap_err(), "fixed when the job is created");
}

#[test]
fn an_edit_is_checked_against_the_snapshot_whatever_becomes_of_the_runtime() {
    let lab = lab();
    let runtime = lab.copy_of_runtime("torch").with("spec.mlPolicy", "{}");
    lab.submit_with(&runtime, suspended_job());
    lab.wait_for_state("j", "Suspended");
    let renamed = runtime.with("spec.template.spec.replicatedJobs.0.name", "renamed");
    lab.set(Kind::TrainingRuntime, "own", "spec", &renamed["spec"].to_string());
    patch(&lab, &patches("{nodeSelector: {pool: a}}")).unwrap();

    lab.delete(Kind::TrainingRuntime, "own");
    assert_contains(
        &patch(&lab, &patches("{}").replace("name: node", "name: renamed")).unwrap_err(),
        "no job \"renamed\"",
    );
    lab.delete(Kind::ConfigMap, "j-runtime-snapshot");
    patch(&lab, &patches("{nodeSelector: {pool: b}}")).unwrap();
}

#[test]
fn suspending_labelling_and_deleting_work_with_no_runtime_and_no_operator() {
    let lab = Lab::alone();
    let job = job()
        .with("spec.runtimePatches", &patches("{nodeSelector: {pool: a}}"))
        .with("metadata", "{name: j, finalizers: [example.com/slow], annotations: {trainyard.dev/shared-memory: 1Gi}}");
    lab.submit_with(&lab.copy_of_runtime("torch"), job.clone());
    lab.delete(Kind::TrainingRuntime, "own");

    let _stopped = lab.stop("operator");
    assert_contains(&lab.verdict(&job).unwrap_err(), "failed calling webhook");
    for (path, yaml) in [("spec.suspend", "true"), ("metadata.labels.team", "a"), ("metadata.annotations.note", "b")] {
        lab.set(Kind::TrainJob, "j", path, yaml);
    }
    lab.delete(Kind::TrainJob, "j");
    lab.try_patch(Kind::TrainJob, "j", &json!({"metadata": {"finalizers": null}})).unwrap();
    lab.wait_until_gone(Kind::TrainJob, "j");
}

#[test]
fn a_patch_gets_the_time_of_its_last_change() {
    const LONG_AGO: &str = "2001-01-01T00:00:00Z";
    let lab = lab();
    let time = |job: Value| job.text("spec.runtimePatches.0.time").to_owned();
    let first = patches("{nodeSelector: {pool: a}}");
    let untimed = lab.try_create(&suspended_job().with("spec.runtimePatches", &first), true).unwrap();
    assert!(time(untimed).as_str() > LONG_AGO);

    let timed = parse(&first).with("0.time", &format!("'{LONG_AGO}'")).to_string();
    assert_eq!(time(lab.create(&suspended_job().with("spec.runtimePatches", &timed))), LONG_AGO);
    assert_eq!(time(patch(&lab, &first).unwrap()), LONG_AGO);
    assert!(time(patch(&lab, &timed.replace("pool", "zone")).unwrap()).as_str() > LONG_AGO);
}

#[test]
fn a_job_that_is_moved_the_moment_it_has_a_jobset_keeps_nothing_of_its_old_place() {
    let lab = lab();
    let place = |key: &str| {
        let pod = "0.trainingRuntimeSpec.template.spec.replicatedJobs.0.template.spec.template";
        let patches = parse(&patches(&format!("{{nodeSelector: {{{key}: x}}}}")));
        patches.with(&format!("{pod}.metadata.labels.{key}"), "x").to_string()
    };
    let names: Vec<_> = (0..10).map(|index| format!("moved{index}")).collect();
    for name in &names {
        lab.create(&suspended_job().with("metadata.name", name).with("spec.runtimePatches", &place("old")));
        lab.wait("the JobSet", || lab.find(Kind::JobSet, name));
        lab.set(Kind::TrainJob, name, "spec", &format!("{{suspend: false, runtimePatches: {}}}", place("new")));
    }
    for pod in names.iter().flat_map(|name| lab.wait_for_pending_pods(name, 2)) {
        assert_eq!(pod.at("spec.nodeSelector"), &json!({"new": "x"}));
        assert_eq!([pod.text("metadata.labels.old"), pod.text("metadata.labels.new")], ["", "x"]);
    }
}
