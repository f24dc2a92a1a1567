//! Ranks and nodes that are gone, what `on-stall` does about a stall, and `ttl-after-finished`.

use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, POD, Phase, conditions, patches, time_in, with_initializer, with_setting};

use crate::causes::{assert_is_well, assert_says, in_place};
use crate::crashes::{ended_with, patient_runtime, start};
use crate::hangs::{set, stalled};
use crate::silence::{MINUTE, run_for_hours, watched};
use crate::{assert_contains, job, lab, uid};

/// The new pods of the job have been silent for hours.
fn hang(lab: &Lab) -> Vec<Value> {
    run_for_hours(lab, 2, |pods| lab.kubelet_logs(&pods[0], 200 * MINUTE, "loss 0.1\n"))
}

fn deletions(lab: &Lab) -> usize {
    lab.calls_about("j").iter().filter(|call| *call == "delete jobs 200").count()
}

#[test]
fn restarts_keep_the_admission_the_claims_and_the_initializer_and_then_the_job_fails() {
    let lab = lab();
    let claims = "[{templates: [{metadata: {name: scratch}, spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}}]}]";
    let runtime = lab
        .scheduled_runtime()
        .with("spec.template.spec.volumeClaimPolicies", claims)
        .with(&format!("{POD}.containers.0.volumeMounts"), "[{name: scratch, mountPath: /scratch}]");
    lab.provide_volume("scratch-j");
    let job = with_setting(with_setting(watched(2), "on-stall", "restart"), "max-stall-restarts", "2");
    lab.submit_with(&with_initializer(runtime), job.with("spec.suspend", "true"));
    // As Kueue admits a job.
    lab.wait_for_state("j", "Suspended");
    lab.set(Kind::TrainJob, "j", "spec.runtimePatches", &patches("{tolerations: [{key: flavor, operator: Exists}]}"));
    let admitted = lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    lab.report(&lab.wait_for_pending_pods("j", 1), Phase::Succeeded);
    let lasting = || {
        let kinds =
            [(Kind::JobSet, "j"), (Kind::PersistentVolumeClaim, "scratch-j"), (Kind::Job, "j-dataset-initializer-0")];
        kinds.map(|(kind, name)| uid(&lab.get(kind, name)).to_owned())
    };
    let before = lasting();

    for number in ["1", "2"] {
        let pods = hang(&lab);
        assert_eq!(pods[0].text("spec.tolerations.0.key"), "flavor");
        let job = lab.wait_for(Kind::TrainJob, "j", "status.restarts", number);
        assert_eq!(job.at("status.recovery.jobUIDs"), &json!([pods[0].at("metadata.ownerReferences.0.uid")]));
        assert_eq!([job.text("status.state"), job.text("status.recovery.reason")], ["Restarting", "NoProgress"]);
    }
    assert_contains(lab.wait_for_event("j", "Restarting").text("message"), "for a stall: no pod has logged for 30m");
    assert_eq!(lab.get(Kind::JobSet, "j").at("spec.suspend"), false);

    hang(&lab);
    let failed = lab.wait_for_failure("j", "NoProgress");
    assert_eq!(conditions(&failed), ["Failed=True/ReachedMaxStallRestarts"]);
    lab.wait("the pods to go", || (lab.pods("j", "").len() == 1).then_some(()));
    assert_eq!((lasting(), &failed["spec"], deletions(&lab)), (before, &admitted["spec"], 2));
    assert!(failed.at("status.lastFailure").is_null());
}

#[test]
fn a_crash_of_the_operator_before_or_after_the_deletion_neither_loses_nor_doubles_the_restart() {
    let lab = Lab::alone();
    let runtime = lab.scheduled_runtime().with(&format!("{POD}.terminationGracePeriodSeconds"), "600");
    lab.submit_with(&runtime, with_setting(watched(2), "on-stall", "restart"));
    let refusal = lab.refuse("DELETE", "jobs");
    let pods = hang(&lab);
    lab.wait_for(Kind::TrainJob, "j", "status.recovery.number", "1");
    let crashed = lab.crash_operator();
    drop(refusal);
    assert!(lab.get(Kind::Job, "j-node-0").at("metadata.deletionTimestamp").is_null());
    drop(crashed);

    lab.wait("the deletion", || lab.pods("j", "").is_empty().then_some(()));
    drop(lab.crash_operator());
    lab.wait_for_the_operator();
    assert_eq!(lab.after_another_look("j").text("status.state"), "Restarting");
    // The new Job is there before the operator is, under the same name.
    let crashed = lab.crash_operator();
    for pod in &pods {
        lab.kubelet_stops(pod, &ended_with("torchrun-terminated"));
    }
    lab.placed_pods("j", 2).iter().for_each(|pod| lab.kubelet_starts(pod));
    drop(crashed);

    assert_is_well(&lab);
    let job = lab.after_another_look("j");
    assert_eq!((job.at("status.restarts"), deletions(&lab)), (&json!(1), 1));
    assert!(job.at("status.recovery.completionTime").is_string() && job.at("status.lastFailure").is_null());
}

#[test]
fn a_job_that_fails_for_a_stall_has_no_pods_left() {
    let lab = lab();
    lab.submit_with(&with_setting(lab.scheduled_runtime(), "on-stall", "fail"), watched(2));
    hang(&lab);
    let job = lab.wait_for_failure("j", "NoProgress");
    assert_eq!(conditions(&job), ["Failed=True/Stalled"]);
    lab.wait("the pods to go", || lab.list(Kind::Pod, "").is_empty().then_some(()));
    lab.wait_for(Kind::TrainJob, "j", "status.jobsStatus.0.active", "0");
    assert_eq!(conditions(&lab.after_another_look("j")), conditions(&job));
}

#[test]
fn a_lost_node_is_named_and_its_pod_holds_up_the_restart_until_it_is_removed() {
    let lab = lab();
    let name = &lab.namespace;
    let ready = json!({"type": "Ready", "status": "True", "lastHeartbeatTime": time_in(0)});
    let node =
        json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}, "status": {"conditions": [ready]}});
    lab.create(&node.with("spec.unschedulable", "true"));
    let runtime = lab.scheduled_runtime().with(&format!("{POD}.nodeName"), name);
    let pods = start(&lab, &runtime.with(&format!("{POD}.terminationGracePeriodSeconds"), "1"), 1);
    assert_is_well(&lab);

    // The node controller misses its heartbeat.
    lab.wait_for_reason("j", "NodeLost");
    set(&lab, "startup-timeout", "1s");
    assert_says(&stalled(&lab, "NodeLost"), "Stalled", &format!("node {name} has stopped reporting; it holds pod"));

    set(&lab, "on-stall", "restart");
    let words = format!("still terminating on node {name}, which is not ready");
    assert_says(&stalled(&lab, "PodStuckTerminating"), "Stalled", &words);
    assert_eq!(lab.after_another_look("j").at("status.restarts"), 1);

    set(&lab, "on-stall", "report");
    lab.delete(Kind::Node, name);
    lab.kubelet_removes(&pods[0]);
    lab.kubelet_starts(&lab.placed_pods("j", 1)[0]);
    assert_is_well(&lab);
}

#[test]
fn a_rank_that_has_failed_for_good_is_named_while_the_others_wait() {
    let lab = lab();
    let pods = start(&lab, &patient_runtime(&lab), 3);
    assert_is_well(&lab);
    lab.kubelet_fails(&pods[1], &ended_with("torchrun-module"), &json!({}));
    lab.wait_for_reason("j", "MissingPythonModule");
    set(&lab, "startup-timeout", "1s");
    let words = format!("2 ranks wait for rank 1: pod {} exited with code 1", pods[1].text("metadata.name"));
    assert_says(&stalled(&lab, "RankGone"), "Stalled", &words);
}

#[test]
fn a_container_that_keeps_crashing_in_place_is_a_loop_and_a_restart_ends_it() {
    let lab = lab();
    let pod = &start(&lab, &in_place(lab.scheduled_runtime()), 1)[0];
    lab.kubelet_backs_off(pod, &ended_with("torchrun-module"), 3);
    lab.wait_for_reason("j", "MissingPythonModule");
    set(&lab, "startup-timeout", "1s");
    assert_says(&stalled(&lab, "CrashLoop"), "Stalled", "a rank has failed 3 times; last, pod");

    set(&lab, "on-stall", "restart");
    lab.kubelet_starts(&lab.placed_pods("j", 1)[0]);
    assert_is_well(&lab);
    assert_eq!(lab.get(Kind::TrainJob, "j").at("status.restarts"), 1);
}

#[test]
fn a_finished_job_is_deleted_after_its_time_to_live_with_all_that_it_owns() {
    let lab = lab();
    lab.create(&with_setting(job(), "ttl-after-finished", "0s"));
    let pods = lab.start_both_pods("j");
    set(&lab, "ttl-after-finished", "1h");
    lab.report(&pods, Phase::Succeeded);
    lab.wait_for_state("j", "Complete");
    assert_eq!(lab.after_another_look("j").at("metadata.deletionTimestamp"), &Value::Null);

    set(&lab, "ttl-after-finished", "3s");
    for (kind, name) in [(Kind::TrainJob, "j"), (Kind::JobSet, "j"), (Kind::ConfigMap, "j-runtime-snapshot")] {
        lab.wait_until_gone(kind, name);
    }
}
