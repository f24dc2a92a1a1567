//! Which of several pods failed first. The logs are those of real torchrun processes.

use std::fs;

use serde_json::{Value, json};
use trainyard_e2e::{CHECKOUT, Ended, JOB, Json, Kind, Lab, POD, time_in};

use crate::causes::{assert_is_well, assert_says, in_place, running, without_restarts};
use crate::{assert_contains, lab};

pub fn ended_with(log: &str) -> Ended {
    Ended { code: 1, log: fs::read_to_string(format!("{CHECKOUT}/crates/lifecycle/tests/logs/{log}.log")).unwrap() }
}

pub fn start(lab: &Lab, runtime: &Value, nodes: usize) -> Vec<Value> {
    lab.submit_with(
        runtime,
        running(&json!(["torchrun", "train.py"])).with("spec.trainer.numNodes", &nodes.to_string()),
    );
    let pods = lab.placed_pods("j", nodes);
    for pod in &pods {
        lab.kubelet_starts(pod);
    }
    pods
}

/// The Job waits for every pod, so that no pod is deleted before the test has reported on it.
pub fn patient_runtime(lab: &Lab) -> Value {
    without_restarts(lab).with(&format!("{JOB}.backoffLimit"), "null").with(&format!("{JOB}.backoffLimitPerIndex"), "0")
}

fn with_grace(runtime: Value) -> Value {
    runtime.with(&format!("{POD}.terminationGracePeriodSeconds"), "30")
}

#[test]
fn the_rank_with_a_cause_of_its_own_is_named_though_its_peer_exits_first() {
    let lab = lab();
    let pods = start(&lab, &patient_runtime(&lab), 2);
    assert_is_well(&lab);
    lab.kubelet_fails(&pods[0], &ended_with("torchrun-peer-lost"), &json!({}));
    assert_says(&lab.diagnosed("PeerLost"), "Running", "lost its connection");

    // Its termination message holds only torchrun's account.
    lab.kubelet_fails(&pods[1], &ended_with("torchrun-exception-beside-peers"), &json!({"finishedAt": time_in(1)}));
    let job = lab.diagnosed_as_failed("ContainerFailed-first");
    let first = pods[1].text("metadata.name");
    assert_says(&job, "Failed", &format!("2 pods failed; first, pod {first} exited with code 1: it raised ValueError"));
    assert!(lab.log_reads("j") <= 2);
    for pod in &pods {
        lab.delete(Kind::Pod, pod.text("metadata.name"));
    }
    assert_eq!(lab.after_another_look("j").at("status.lastFailure"), job.at("status.lastFailure"));
}

#[test]
fn a_cause_that_only_the_log_has_is_read_once_and_outlasts_the_operator() {
    let lab = Lab::alone();
    let runtime =
        in_place(lab.scheduled_runtime()).with(&format!("{POD}.containers.0.terminationMessagePolicy"), "File");
    let pod = &start(&lab, &runtime, 1)[0];
    assert_is_well(&lab);
    lab.kubelet_backs_off(pod, &ended_with("torchrun-shared-memory"), 1);
    lab.wait_for_state("j", "Restarting");
    let job = lab.diagnosed("SharedMemoryExhausted-in-place");
    drop(lab.stop("operator"));
    lab.wait_for_the_operator();
    assert_eq!(lab.after_another_look("j").at("status.diagnosis"), job.at("status.diagnosis"));
    assert_eq!(lab.log_reads("j"), 1);
}

#[test]
fn with_logs_switched_off_the_operator_reads_none_and_why_still_can() {
    let lab = Lab::alone();
    let _configured = lab.configure("{readLogs: false}");
    let pod = &start(&lab, &without_restarts(&lab), 1)[0];
    assert_eq!(pod.text("spec.containers.0.terminationMessagePolicy"), "File");
    lab.kubelet_fails(pod, &ended_with("torchrun-module"), &json!({}));
    lab.wait_for_failure("j", "ContainerFailed");
    assert_eq!(lab.log_reads("j"), 0);
    assert_eq!(lab.why_as_json("j").text("diagnosis.reason"), "MissingPythonModule");
}

#[test]
fn a_hook_or_a_runtime_that_cannot_start_the_process_is_told_apart() {
    let prefix = "failed to create containerd task: OCI runtime create failed: unable to start container process";
    for (label, error, hint) in [
        (
            "ArgumentListTooLong-hook",
            "error running hook #0: fork/exec /usr/bin/nvidia-ctk: argument list too long",
            "variable \"VOCABULARY\" from ConfigMap \"big\"",
        ),
        ("StartFailed", "error running hook #0: exit status 1, stdout: , stderr: hunter2", "trainyard why"),
    ] {
        let lab = lab();
        let variables = "[{name: VOCABULARY, valueFrom: {configMapKeyRef: {name: big, key: words}}}]";
        lab.submit_with(&without_restarts(&lab), running(&json!(["true"])).with("spec.trainer.env", variables));
        let fields = json!({"reason": "StartError", "message": format!("{prefix}: {error}")});
        lab.kubelet_fails(&lab.placed_pods("j", 1)[0], &Ended { code: 128, log: String::new() }, &fields);
        let job = lab.diagnosed_as_failed(label);
        assert_contains(job.text("status.diagnosis.hint"), hint);
        assert!(!job["status"].to_string().contains("hunter2"));
    }
}

#[test]
fn an_eviction_or_a_deletion_is_the_cause_of_the_restart() {
    for reason in ["Evicted", "PodDeleted"] {
        let lab = lab();
        let pods = start(&lab, &with_grace(lab.scheduled_runtime()), 2);
        assert_is_well(&lab);
        let name = pods[1].text("metadata.name");
        if reason == "Evicted" {
            lab.evict(name);
        } else {
            // The Job controller can be as quick to delete the peer.
            pods.iter().rev().for_each(|pod| lab.delete(Kind::Pod, pod.text("metadata.name")));
        }
        for pod in pods.iter().rev() {
            lab.kubelet_stops(pod, &ended_with("torchrun-terminated"));
        }
        lab.wait_for(Kind::TrainJob, "j", "status.restarts", "1");
        let job = lab.wait_for_reason("j", reason);
        assert_eq!((job.text("status.state"), job.text("status.lastFailure.pod")), ("Restarting", name));
        lab.wait("the next attempt", || {
            (lab.pods("j", "jobset.sigs.k8s.io/restart-attempt=1").len() == 2).then_some(())
        });
        lab.start_both_pods("j");
        assert_is_well(&lab);
        assert_eq!(lab.after_another_look("j").at("status.lastFailure"), job.at("status.lastFailure"));
        assert_eq!(job.at("status.lastFailure.count"), 1);
    }
}

/// A finalizer keeps each pod for the capture.
#[test]
fn a_pod_that_is_on_its_way_out_says_who_sent_it() {
    for reason in ["Preempted", "Evicted", "PodDeleted"] {
        let lab = lab();
        let runtime = with_grace(without_restarts(&lab));
        let port = "[{containerPort: 80, hostPort: 80}]";
        let runtime = runtime.with(&format!("{JOB}.podFailurePolicy"), "null");
        let runtime =
            if reason == "Preempted" { runtime.with(&format!("{POD}.containers.0.ports"), port) } else { runtime };
        let pod = &start(&lab, &runtime, 1)[0];
        assert_is_well(&lab);
        lab.set(
            Kind::Pod,
            pod.text("metadata.name"),
            "metadata.finalizers",
            "[example.com/hold, batch.kubernetes.io/job-tracking]",
        );
        match reason {
            "Preempted" => {
                let urgent = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "urgent"}, "spec": {
                    "schedulerName": "test-scheduler", "priorityClassName": "system-cluster-critical",
                    "containers": [{"name": "urgent", "image": "localhost/busybox:1"}],
                }});
                lab.create(&urgent.with("spec.containers.0.ports", port));
            }
            "Evicted" => lab.evict(pod.text("metadata.name")),
            _ => lab.delete(Kind::Pod, pod.text("metadata.name")),
        }
        lab.wait("the deletion", || lab.pods("j", "").is_empty().then_some(()));
        lab.kubelet_fails(pod, &Ended { code: 143, log: String::new() }, &json!({}));
        assert_says(&lab.diagnosed_as_failed(reason), "Failed", &format!("pod {} was ", pod.text("metadata.name")));
        lab.set(Kind::Pod, pod.text("metadata.name"), "metadata.finalizers", "null");
    }
}

#[test]
fn a_node_that_turns_a_pod_down_is_quoted_and_a_failure_with_no_trace_is_jobsets() {
    let lab = lab();
    lab.submit_with(&without_restarts(&lab), running(&json!(["true"])));
    let message = "Pod was rejected: Allocate failed due to no healthy devices present, which is unexpected";
    let status = json!({"phase": "Failed", "reason": "UnexpectedAdmissionError", "message": message});
    lab.kubelet_reports(&lab.placed_pods("j", 1)[0], &status);
    assert_says(
        &lab.diagnosed_as_failed("StoppedByNode"),
        "Failed",
        "on node node0: Pod was rejected: Allocate failed",
    );

    let lab = lab.neighbour("{}");
    let deadline = format!("{JOB}.activeDeadlineSeconds");
    lab.submit_with(&without_restarts(&lab).with(&deadline, "3"), running(&json!(["true"])));
    assert_eq!(lab.diagnosed_as_failed("JobSetFailed").at("status.lastFailure"), &Value::Null);
}

#[test]
fn a_rank_that_is_stopped_for_a_timeout_of_another_does_not_take_the_blame() {
    let lab = lab();
    let pods = start(&lab, &with_grace(without_restarts(&lab)), 2);
    lab.kubelet_fails(&pods[0], &ended_with("torchrun-gloo-timeout"), &json!({}));
    lab.kubelet_stops(&pods[1], &ended_with("torchrun-terminated"));
    lab.wait_until_gone(Kind::Pod, pods[1].text("metadata.name"));
    lab.diagnosed_as_failed("CollectiveTimeout-gloo");
    let failure = lab.after_another_look("j")["status"]["lastFailure"].take();
    assert_eq!([&failure["pod"], &failure["count"]], [pods[0].at("metadata.name"), &json!(1)]);
}

/// Alone, since the log has one try of a few seconds.
#[test]
fn a_cause_is_found_behind_a_progress_bar_of_megabytes() {
    let lab = Lab::alone();
    let mut ended = ended_with("torchrun-exception-beside-peers");
    ended.log.insert_str(0, &(" 10%|#   | 70/700 [00:07<01:03]\r".repeat(100_000) + "\n"));
    lab.kubelet_fails(&start(&lab, &without_restarts(&lab), 1)[0], &ended, &json!({}));
    assert_says(&lab.wait_for_failure("j", "ContainerFailed"), "Failed", "it raised ValueError");
    assert_contains(&lab.why_as_json("j")["evidence"].to_string(), "ValueError: bad batch");
}

#[test]
fn pods_that_a_suspension_stops_are_no_failure_even_if_they_outlast_it() {
    let lab = lab();
    let pod = &start(&lab, &with_grace(lab.scheduled_runtime()), 1)[0];
    assert_is_well(&lab);
    lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
    lab.wait_for(Kind::TrainJob, "j", "status.jobsStatus.0.active", "0");
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    lab.wait_for_event("j", "Resumed");
    lab.kubelet_stops(pod, &ended_with("torchrun-terminated"));
    lab.kubelet_starts(&lab.placed_pods("j", 1)[0]);
    assert_is_well(&lab);
    assert_eq!(lab.get(Kind::TrainJob, "j").at("status.lastFailure"), &Value::Null);
}
