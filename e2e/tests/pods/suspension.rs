//! Suspend and resume.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, POD, conditions, parse, patches, uid};

use crate::{job, make_ready, suspended_job, unready};

fn suspend(lab: &Lab) {
    lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
    assert_eq!(conditions(&lab.wait_for_state("j", "Suspended")), ["Suspended=True/Suspended"]);
    lab.wait_for(Kind::TrainJob, "j", "status.jobsStatus.0.active", "0");
    lab.wait("the pods to go", || lab.pods("j", "").is_empty().then_some(()));
}

fn resume(lab: &Lab) -> Vec<Value> {
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    lab.wait_until_running("j", 2)
}

#[test]
fn a_resumed_job_shows_as_running_and_completes() {
    let lab = Lab::with_pods();
    lab.submit_with(&unready(lab.quick_runtime()), job());
    make_ready(&lab, &lab.running_pods("j", 2));
    lab.wait_for_state("j", "Running");
    suspend(&lab);
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    assert_eq!(conditions(&lab.wait_for_state("j", "Pending")), ["Suspended=False/Resumed"]);

    let pods = lab.running_pods("j", 2);
    make_ready(&lab, &pods);
    let running = lab.wait_for_state("j", "Running");
    assert_eq!(running.at("status.conditions"), &Value::Null);
    assert!(running.at("status.lastResumeTime").is_string());
    lab.finish(&pods);
    assert_eq!(lab.wait_for_state("j", "Complete").at("status.restarts"), 0);
}

#[test]
fn a_job_outlives_the_edit_and_the_deletion_of_its_runtime() {
    let lab = Lab::with_pods();
    let runtime = lab.copy_of_runtime("torch").with(&format!("{POD}.nodeSelector"), "{kubernetes.io/os: linux}");
    lab.submit_with(&runtime, job());
    lab.wait_until_running("j", 2);
    let edited = runtime.with(&format!("{POD}.nodeSelector"), "{kubernetes.io/os: other}");
    lab.set(Kind::TrainingRuntime, "own", "spec", &edited["spec"].to_string());
    suspend(&lab);
    assert_eq!(resume(&lab)[0].at("spec.nodeSelector"), &json!({"kubernetes.io/os": "linux"}));
    lab.delete(Kind::TrainingRuntime, "own");
    suspend(&lab);
    assert_eq!(resume(&lab)[0].at("spec.nodeSelector"), &json!({"kubernetes.io/os": "linux"}));
}

/// An edited snapshot does what an upgrade does: the same job now renders differently.
#[test]
fn a_jobset_that_no_longer_matches_the_rendering_still_suspends_and_resumes() {
    let lab = Lab::with_pods();
    lab.create(&job());
    lab.wait_until_running("j", 2);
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
    let lab = Lab::with_pods();
    let claim = "{metadata: {name: work}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}";
    let runtime = lab
        .copy_of_runtime("torch")
        .with("spec.template.spec.volumeClaimPolicies", &format!("[{{templates: [{claim}]}}]"))
        .with(&format!("{POD}.containers.0.volumeMounts"), "[{name: work, mountPath: /work}]");
    lab.provide_volume("work-j");
    lab.submit_with(&runtime, job());
    lab.exec(&lab.wait_until_running("j", 2)[0], "echo saved >/work/checkpoint");
    let claim = lab.get(Kind::PersistentVolumeClaim, "work-j");
    suspend(&lab);
    assert_eq!(lab.exec(&resume(&lab)[1], "cat /work/checkpoint"), "saved\n");
    assert_eq!(uid(&lab.get(Kind::PersistentVolumeClaim, "work-j")), uid(&claim));
}

#[test]
fn a_job_that_a_queue_moves_keeps_nothing_of_its_old_place() {
    let lab = Lab::with_pods();
    let runtime = lab.copy_of_runtime("torch").with(&format!("{POD}.tolerations"), "[{key: gpu, operator: Exists}]");
    lab.submit_with(&runtime, suspended_job());
    lab.wait_for(Kind::TrainJob, "j", "status.jobsStatus.0.suspended", "1");
    for (flavor, label, value) in
        [("spot", "kubernetes.io/hostname", "node1"), ("reserved", "kubernetes.io/os", "linux")]
    {
        let place =
            format!("{{nodeSelector: {{{label}: {value}}}, tolerations: [{{key: {flavor}, operator: Exists}}]}}");
        // In one change, which leaves the operator no time to prepare.
        lab.set(Kind::TrainJob, "j", "spec", &format!("{{suspend: false, runtimePatches: {}}}", patches(&place)));
        for pod in lab.wait_until_running("j", 2) {
            assert_eq!(pod.at("spec.nodeSelector"), &json!({label: value}));
            let tolerated = pod.items("spec.tolerations").iter().map(|it| it.text("key"));
            let tolerated: BTreeSet<_> = tolerated.filter(|key| !key.starts_with("node.")).collect();
            assert_eq!(tolerated, ["gpu", flavor].into());
        }
        suspend(&lab);
    }
    assert_eq!(lab.get(Kind::TrainJob, "j").at("status.restarts"), 0);
}

#[test]
fn a_refused_suspension_is_reported_and_not_claimed() {
    let lab = Lab::with_pods();
    lab.create(&job());
    lab.wait_until_running("j", 2);
    let refusal = lab.refuse("UPDATE", "jobsets");
    lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
    assert_eq!(conditions(&lab.wait_for_state("j", "Misconfigured")), ["Misconfigured=True/JobSetRefused"]);
    drop(refusal);
    assert_eq!(conditions(&lab.wait_for_state("j", "Suspended")), ["Suspended=True/Suspended"]);
}
