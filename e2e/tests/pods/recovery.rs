//! Ranks and nodes that are gone, what `on-stall` does about a stall, and `ttl-after-finished`.

use serde_json::{Value, json};
use trainyard_e2e::{
    Json, Kind, Lab, POD, assert_contains, conditions, obedient, patches, uid, with_initializer, with_setting,
};

use crate::causes::{assert_is_well, assert_says, in_place};
use crate::crashes::{crash, crash_in_place, on_sigterm, patient_runtime, start, with_grace};
use crate::hangs::{set, stalled};
use crate::silence::{TIMEOUT, alarms, fall_silent, talk};
use crate::{APART, assert_are_apart, job, make_ready, unready};

/// Lets the job's two trainer pods fall silent, until it is restarted for the `number`th time.
fn hang(lab: &Lab, pods: &[Value], number: &str) {
    fall_silent(lab, &pods[0]);
    lab.wait_for(Kind::TrainJob, "j", "status.recovery.number", number);
    set(lab, "progress-timeout", "30m");
}

fn ready_trainers(lab: &Lab) -> Vec<Value> {
    let pods = lab.wait_for_pods("j", "jobset.sigs.k8s.io/replicatedjob-name=node", "Running", 2);
    make_ready(lab, &pods);
    lab.wait_for_state("j", "Running");
    pods
}

fn deletions(lab: &Lab) -> usize {
    lab.calls_about("j").iter().filter(|call| *call == "delete jobs 200").count()
}

#[test]
fn restarts_keep_the_admission_the_claims_and_the_initializer_and_then_the_job_fails() {
    let lab = Lab::with_pods();
    let claims = "[{templates: [{metadata: {name: scratch}, spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}}]}]";
    let runtime = lab
        .quick_runtime()
        .with("spec.template.spec.volumeClaimPolicies", claims)
        .with(&format!("{POD}.containers.0.volumeMounts"), "[{name: scratch, mountPath: /scratch}]");
    lab.provide_volume("scratch-j");
    let job = with_setting(with_setting(job(), "on-stall", "restart"), "max-stall-restarts", "2");
    lab.submit_with(&with_initializer(unready(runtime)), job.with("spec.suspend", "true"));
    // As Kueue admits a job.
    lab.wait_for_state("j", "Suspended");
    lab.set(Kind::TrainJob, "j", "spec.runtimePatches", &patches("{tolerations: [{key: flavor, operator: Exists}]}"));
    let admitted = lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    lab.finish(&lab.running_pods("j", 1));
    let lasting = || {
        let kinds =
            [(Kind::JobSet, "j"), (Kind::PersistentVolumeClaim, "scratch-j"), (Kind::Job, "j-dataset-initializer-0")];
        kinds.map(|(kind, name)| uid(&lab.get(kind, name)).to_owned())
    };
    let before = lasting();

    for number in ["1", "2"] {
        let pods = ready_trainers(&lab);
        hang(&lab, &pods, number);
        assert_eq!(pods[0].text("spec.tolerations.0.key"), "flavor");
        let job = lab.wait_for(Kind::TrainJob, "j", "status.restarts", number);
        assert_eq!(job.at("status.recovery.jobUIDs"), &json!([pods[0].at("metadata.ownerReferences.0.uid")]));
        assert_eq!([job.text("status.state"), job.text("status.recovery.reason")], ["Restarting", "NoProgress"]);
        for pod in &pods {
            lab.wait_until_gone(Kind::Pod, pod.text("metadata.name"));
        }
    }
    assert_contains(lab.wait_for_event("j", "Restarting").text("message"), "for a stall: no pod has logged for 2s");
    assert_eq!(lab.get(Kind::JobSet, "j").at("spec.suspend"), false);

    fall_silent(&lab, &ready_trainers(&lab)[0]);
    let failed = lab.wait_for_failure("j", "NoProgress");
    assert_eq!(conditions(&failed), ["Failed=True/ReachedMaxStallRestarts"]);
    lab.wait("the pods to go", || (lab.pods("j", "").len() == 1).then_some(()));
    assert_eq!((lasting(), &failed["spec"], deletions(&lab)), (before, &admitted["spec"], 2));
    assert!(failed.at("status.lastFailure").is_null());
}

#[test]
fn a_crash_of_the_operator_before_or_after_the_deletion_neither_loses_nor_doubles_the_restart() {
    let lab = Lab::alone_with_pods();
    let runtime = with_grace(lab.quick_runtime());
    lab.submit_with(&runtime, with_setting(job(), "on-stall", "restart"));
    let refusal = lab.refuse("DELETE", "jobs");
    let pods = lab.running_pods("j", 2);
    for pod in &pods {
        on_sigterm(&lab, pod, ":");
    }
    hang(&lab, &pods, "1");
    let crashed = lab.crash_operator();
    drop(refusal);
    assert!(lab.get(Kind::Job, "j-node-0").at("metadata.deletionTimestamp").is_null());
    drop(crashed);

    lab.wait("the deletion", || lab.pods("j", "").is_empty().then_some(()));
    drop(lab.crash_operator());
    lab.wait_for_the_operator();
    assert_eq!(lab.after_another_reconcile("j").text("status.state"), "Restarting");
    // The new Job is there before the operator is, under the same name.
    let crashed = lab.crash_operator();
    for pod in &pods {
        lab.tell(pod, &crash("torchrun-terminated"));
    }
    lab.running_pods("j", 2);
    drop(crashed);

    assert_is_well(&lab);
    let job = lab.after_another_reconcile("j");
    assert_eq!((job.at("status.restarts"), deletions(&lab)), (&json!(1), 1));
    assert!(job.at("status.recovery.completionTime").is_string() && job.at("status.lastFailure").is_null());
}

#[test]
fn a_job_that_fails_for_a_stall_has_no_pods_left() {
    let lab = Lab::with_pods();
    lab.submit_with(&with_setting(lab.quick_runtime(), "on-stall", "fail"), job());
    fall_silent(&lab, &lab.running_pods("j", 2)[0]);
    let job = lab.wait_for_failure("j", "NoProgress");
    assert_eq!(conditions(&job), ["Failed=True/Stalled"]);
    lab.wait("the pods to go", || lab.list(Kind::Pod, "").is_empty().then_some(()));
    lab.wait_for(Kind::TrainJob, "j", "status.jobsStatus.0.active", "0");
    assert_eq!(conditions(&lab.after_another_reconcile("j")), conditions(&job));
}

/// Two jobs share the one wait for the node's heartbeat to be missed.
#[test]
fn a_frozen_node_is_named_and_holds_up_a_restart_and_its_jobs_go_on_when_it_thaws() {
    let lab = Lab::alone_with_pods();
    let restarted = lab.neighbour("{}");
    let runtime = restarted.quick_runtime().with(&format!("{POD}.nodeSelector"), "{kubernetes.io/hostname: node2}");
    restarted.submit_with(&runtime, with_setting(obedient(1), "startup-timeout", "1s"));
    let pods = start(&lab, &lab.quick_runtime().with(&format!("{POD}.affinity"), APART), 3);
    assert_are_apart(&pods);
    // The other two are silent, and a log that cannot be read is no silence.
    let talker = pods.iter().find(|pod| pod.text("spec.nodeName") == "node2").unwrap();
    talk(&lab, talker);
    set(&lab, "progress-timeout", TIMEOUT);
    assert_is_well(&lab);
    assert_is_well(&restarted);

    let frozen = lab.freeze_node("node2");
    let words = format!("node node2 has stopped reporting; it holds pod {}", talker.text("metadata.name"));
    assert_says(&stalled(&lab, "NodeLost"), "Stalled", &words);
    set(&restarted, "on-stall", "restart");
    let words = "still terminating on node node2, which is not ready";
    assert_says(&stalled(&restarted, "PodStuckTerminating"), "Stalled", words);
    assert_eq!(restarted.after_another_reconcile("j").at("status.restarts"), 1);
    set(&restarted, "on-stall", "report");

    drop(frozen);
    assert_is_well(&restarted);
    assert_is_well(&lab);
    assert_eq!(alarms(&lab), 0);
    set(&lab, "progress-timeout", "30m");
    lab.finish(&pods);
    let job = lab.wait_for_state("j", "Complete");
    assert_eq!([job.at("status.restarts"), job.at("status.lastFailure")], [&json!(0), &Value::Null]);
}

#[test]
fn a_rank_that_has_failed_for_good_is_named_while_the_others_wait() {
    let lab = Lab::with_pods();
    let pods = start(&lab, &patient_runtime(&lab), 3);
    assert_is_well(&lab);
    lab.tell(&pods[1], &crash("torchrun-module"));
    lab.wait_for_reason("j", "MissingPythonModule");
    set(&lab, "startup-timeout", "1s");
    let words = format!("2 ranks wait for rank 1: pod {} exited with code 1", pods[1].text("metadata.name"));
    assert_says(&stalled(&lab, "RankGone"), "Stalled", &words);
}

#[test]
fn a_container_that_keeps_crashing_in_place_is_a_loop_and_a_restart_ends_it() {
    let lab = Lab::with_pods();
    let pod = &start(&lab, &in_place(lab.quick_runtime()), 1)[0];
    crash_in_place(&lab, pod, "torchrun-killed", 3);
    lab.wait_for_reason("j", "ProcessKilled");
    set(&lab, "startup-timeout", "1s");
    assert_says(&stalled(&lab, "CrashLoop"), "Stalled", "a rank has failed 3 times; last, pod");

    set(&lab, "on-stall", "restart");
    lab.wait_until_gone(Kind::Pod, pod.text("metadata.name"));
    assert_is_well(&lab);
    assert_eq!(lab.get(Kind::TrainJob, "j").at("status.recovery.number"), 1);
}

#[test]
fn a_finished_job_is_deleted_after_its_time_to_live_with_all_that_it_owns() {
    let lab = Lab::with_pods();
    lab.create(&with_setting(job(), "ttl-after-finished", "0s"));
    let pods = lab.wait_until_running("j", 2);
    set(&lab, "ttl-after-finished", "1h");
    lab.finish(&pods);
    lab.wait_for_state("j", "Complete");
    assert_eq!(lab.after_another_reconcile("j").at("metadata.deletionTimestamp"), &Value::Null);

    set(&lab, "ttl-after-finished", "3s");
    for (kind, name) in [(Kind::TrainJob, "j"), (Kind::JobSet, "j"), (Kind::ConfigMap, "j-runtime-snapshot")] {
        lab.wait_until_gone(kind, name);
    }
}
