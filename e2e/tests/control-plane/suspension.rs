//! Suspend and resume.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, Phase, conditions, parse};

use crate::{POD, job, lab, patches, suspended_job, uid};

fn suspend(lab: &Lab) {
    lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
    assert_eq!(conditions(&lab.wait_for_state("j", "Suspended")), ["Suspended=True/Suspended"]);
    lab.wait_for(Kind::TrainJob, "j", "status.jobsStatus.0.active", "0");
    lab.wait("the pods to go", || lab.pods("j", "").is_empty().then_some(()));
}

fn resume(lab: &Lab) -> Vec<Value> {
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    lab.start_both_pods("j")
}

#[test]
fn a_resumed_job_shows_as_running_and_completes() {
    let lab = lab();
    lab.create(&job());
    lab.start_both_pods("j");
    suspend(&lab);
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    assert_eq!(conditions(&lab.wait_for_state("j", "Pending")), ["Suspended=False/Resumed"]);

    let pods = lab.start_both_pods("j");
    let running = lab.get(Kind::TrainJob, "j");
    assert_eq!(running.at("status.conditions"), &Value::Null);
    assert!(running.at("status.lastResumeTime").is_string());
    lab.report(&pods, Phase::Succeeded);
    assert_eq!(lab.wait_for_state("j", "Complete").at("status.restarts"), 0);
}

#[test]
fn a_job_outlives_the_edit_and_the_deletion_of_its_runtime() {
    let lab = lab();
    let runtime = lab.copy_of_runtime("torch").with(&format!("{POD}.nodeSelector"), "{pool: old}");
    lab.submit_with(&runtime, job());
    lab.start_both_pods("j");
    let edited = runtime.with(&format!("{POD}.nodeSelector"), "{pool: new}");
    lab.set(Kind::TrainingRuntime, "own", "spec", &edited["spec"].to_string());
    suspend(&lab);
    assert_eq!(resume(&lab)[0].text("spec.nodeSelector.pool"), "old");
    lab.delete(Kind::TrainingRuntime, "own");
    suspend(&lab);
    assert_eq!(resume(&lab)[0].text("spec.nodeSelector.pool"), "old");
}

/// An edited snapshot does what an upgrade does: the same job now renders differently.
#[test]
fn a_jobset_that_no_longer_matches_the_rendering_still_suspends_and_resumes() {
    let lab = lab();
    lab.create(&job());
    lab.start_both_pods("j");
    let jobset = lab.get(Kind::JobSet, "j");
    let snapshot = parse(lab.get(Kind::ConfigMap, "j-runtime-snapshot").text("data.runtime"));
    let edited = snapshot.with(&format!("{POD}.containers.0.image"), "another").to_string();
    lab.set(Kind::ConfigMap, "j-runtime-snapshot", "data.runtime", &json!(edited).to_string());
    suspend(&lab);
    resume(&lab);
    let after = lab.get(Kind::JobSet, "j");
    assert_eq!((uid(&after), &after["spec"]), (uid(&jobset), &jobset["spec"]));
}

#[test]
fn a_claim_policy_that_jobset_defaults_survives_suspension_with_its_claim() {
    let lab = lab();
    let claim = "{metadata: {name: work}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}";
    let runtime = lab
        .copy_of_runtime("torch")
        .with("spec.template.spec.volumeClaimPolicies", &format!("[{{templates: [{claim}]}}]"))
        .with(&format!("{POD}.containers.0.volumeMounts"), "[{name: work, mountPath: /work}]");
    lab.submit_with(&runtime, job());
    lab.start_both_pods("j");
    let claim = lab.get(Kind::PersistentVolumeClaim, "work-j");
    suspend(&lab);
    resume(&lab);
    assert_eq!(uid(&lab.get(Kind::PersistentVolumeClaim, "work-j")), uid(&claim));
}

#[test]
fn a_job_that_a_queue_moves_keeps_nothing_of_its_old_place() {
    let lab = lab();
    let runtime = lab.copy_of_runtime("torch").with(&format!("{POD}.tolerations"), "[{key: gpu, operator: Exists}]");
    lab.submit_with(&runtime, suspended_job());
    lab.wait_for(Kind::TrainJob, "j", "status.jobsStatus.0.suspended", "1");
    for flavor in ["spot", "reserved"] {
        let place = format!("{{nodeSelector: {{{flavor}: here}}, tolerations: [{{key: {flavor}, operator: Exists}}]}}");
        // In one change, which leaves the operator no time to prepare.
        lab.set(Kind::TrainJob, "j", "spec", &format!("{{suspend: false, runtimePatches: {}}}", patches(&place)));
        for pod in lab.start_both_pods("j") {
            assert_eq!(pod.at("spec.nodeSelector"), &json!({flavor: "here"}));
            let tolerated = pod.items("spec.tolerations").iter().map(|it| it.text("key"));
            let tolerated: BTreeSet<_> = tolerated.filter(|key| !key.starts_with("node.")).collect();
            assert_eq!(tolerated, ["gpu", flavor].into());
        }
        suspend(&lab);
    }
    assert_eq!(lab.get(Kind::TrainJob, "j").at("status.restarts"), 0);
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

#[test]
fn a_refused_suspension_is_reported_and_not_claimed() {
    let lab = lab();
    lab.create(&job());
    lab.start_both_pods("j");
    let refusal = lab.refuse("UPDATE", "jobsets");
    lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
    assert_eq!(conditions(&lab.wait_for_state("j", "Misconfigured")), ["Misconfigured=True/JobSetRefused"]);
    drop(refusal);
    assert_eq!(conditions(&lab.wait_for_state("j", "Suspended")), ["Suspended=True/Suspended"]);
}
