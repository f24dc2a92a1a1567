//! How the Job controller is made to count a pod that has ended.

use std::sync::Arc;

use k8s_openapi::api::core::v1::{Pod, PodStatus};
use serde_json::{Value, from_value, json};
use trainyard_lifecycle::disruption::{PodContext, corrected_status};
use trainyard_lifecycle::observed::{JobSetFacts, PodFacts};

use crate::scene::at;

#[derive(Debug, PartialEq)]
enum Counted {
    Success,
    Charged,
    Free,
    Replaced,
}
use Counted::{Charged, Free, Replaced, Success};

/// A pod that has run since the time 10.
fn running(name: &str) -> Value {
    let labels = json!({"jobset.sigs.k8s.io/jobset-uid": "set", "jobset.sigs.k8s.io/replicatedjob-name": "node"});
    json!({
        "metadata": {"name": name, "uid": name, "creationTimestamp": at(10), "labels": labels},
        "spec": {"nodeName": name, "containers": [{"name": "node"}]},
        "status": {"phase": "Running"},
    })
}

fn exited(mut pod: Value, code: i32, time: i64) -> Value {
    let ended = json!({"exitCode": code, "startedAt": at(10), "finishedAt": at(time)});
    pod["status"]["phase"] = if code == 0 { "Succeeded" } else { "Failed" }.into();
    pod["status"]["containerStatuses"] = json!([{"name": "node", "state": {"terminated": ended}}]);
    pod
}

fn deleted(mut pod: Value, time: i64) -> Value {
    pod["metadata"]["deletionTimestamp"] = json!(at(time + 30));
    pod["metadata"]["deletionGracePeriodSeconds"] = 30.into();
    pod
}

fn marked(mut pod: Value, reason: &str, time: i64) -> Value {
    let condition =
        json!({"type": "DisruptionTarget", "status": "True", "reason": reason, "lastTransitionTime": at(time)});
    pod["status"]["conditions"] = json!([condition]);
    pod
}

fn evicted(pod: Value, time: i64) -> Value {
    marked(deleted(pod, time), "EvictionByEvictionAPI", time)
}

fn ended_by_kubelet(mut pod: Value, reason: &str, message: &str) -> Value {
    pod["status"]["phase"] = "Failed".into();
    pod["status"]["reason"] = reason.into();
    pod["status"]["message"] = message.into();
    pod
}

fn launcher() -> Value {
    let mut pod = running("launcher");
    pod["metadata"]["labels"]["jobset.sigs.k8s.io/replicatedjob-name"] = "launcher".into();
    pod["spec"]["containers"][0]["env"] = json!([{"name": "OMPI_MCA_orte_default_hostfile"}]);
    pod
}

/// As the shipped runtimes' policy counts it. The node `lost` is not ready.
fn count_after(before: &str, pod: &Value, peers: &[Value], launcher_log: &str) -> Counted {
    let parse = |pod: &Value| from_value::<Pod>(pod.clone()).unwrap();
    let pods: Vec<_> = peers.iter().map(|peer| Arc::new(PodFacts::from(parse(peer)))).collect();
    let jobset = &JobSetFacts::default();
    let around = PodContext { pods: &pods, is_node_lost: &|node| node == "lost", job: None, jobset, launcher_log };
    let (pod, before) = (parse(pod), PodStatus { phase: Some(before.into()), ..PodStatus::default() });
    let status = corrected_status(&pod, &before, &around, at(1000).0).or(pod.status).unwrap();
    let has = |type_: &str| status.conditions.iter().flatten().any(|it| it.type_ == type_ && it.status == "True");
    match status.phase.as_deref() {
        Some("Succeeded") => Success,
        _ if has("DisruptionTarget") => Free,
        _ if has("trainyard.dev/Rejected") => Replaced,
        _ => Charged,
    }
}

fn count(pod: &Value, peers: &[Value]) -> Counted {
    count_after("Running", pod, peers, "")
}

#[test]
fn an_exit_with_0_is_a_success_only_if_nothing_had_told_the_pod_to_stop() {
    let done = || exited(running("a"), 0, 100);
    for (pod, expected) in [
        (done(), Success),
        (evicted(done(), 99), Free),
        (deleted(done(), 70), Free),
        (marked(done(), "TerminationByKubelet", 110), Free),
        // The node's clock may be a little behind.
        (evicted(done(), 103), Free),
        (evicted(done(), 104), Success),
        (marked(done(), "PreemptionByScheduler", 50), Success),
    ] {
        assert_eq!(count(&pod, &[]), expected, "{pod}");
    }
}

#[test]
fn neither_a_slow_clock_nor_a_second_delete_hides_that_a_pod_was_cut_short() {
    let mut on_slow_node = evicted(exited(running("a"), 0, 70), 100);
    on_slow_node["status"]["startTime"] = json!(at(10 - 30));
    assert_eq!(count(&on_slow_node, &[]), Free);

    let done = || exited(running("a"), 0, 100);
    assert_eq!(count(&deleted(evicted(done(), 99), 160), &[]), Free);
    assert_eq!(count(&deleted(done(), 160), &[deleted(running("a"), 99)]), Free);
}

#[test]
fn the_kubelet_cannot_turn_a_failure_back_into_a_success() {
    assert_eq!(count_after("Failed", &evicted(exited(running("a"), 0, 100), 99), &[], ""), Free);
    assert_eq!(count_after("Succeeded", &evicted(exited(running("a"), 0, 100), 101), &[], ""), Success);
}

#[test]
fn only_a_failure_of_the_pods_own_is_charged() {
    const FULL_DISK: &str =
        "The node was low on resource: ephemeral-storage. Container node was using 40Ki, request is 0,";
    let with_scratch = |mut pod: Value, source: Value| {
        pod["spec"]["volumes"] = json!([{"name": "scratch", "emptyDir": source}]);
        pod
    };
    let crashed = || exited(running("a"), 1, 100);
    let pressed = |message| ended_by_kubelet(marked(crashed(), "TerminationByKubelet", 101), "Evicted", message);
    let lost = |code, reason: &str| {
        let mut pod = exited(running("a"), code, 100);
        pod["status"]["containerStatuses"][0]["state"]["terminated"]["reason"] = reason.into();
        pod
    };
    for (pod, expected) in [
        (crashed(), Charged),
        (evicted(crashed(), 99), Free),
        (deleted(crashed(), 99), Free),
        (evicted(crashed(), 200), Charged),
        (marked(crashed(), "PreemptionByScheduler", 50), Charged),
        (pressed("The node was low on resource: memory. Container node was using 9Gi, request is 1Gi"), Charged),
        (pressed("The node was low on resource: memory. Container node was using 1025Mi, request is 1Gi, has"), Free),
        (pressed(FULL_DISK), Free),
        (with_scratch(pressed(FULL_DISK), json!({})), Charged),
        (with_scratch(pressed(FULL_DISK), json!({"sizeLimit": "100Gi"})), Charged),
        (with_scratch(pressed(FULL_DISK), json!({"sizeLimit": "100Mi"})), Free),
        (with_scratch(pressed("The node was low on resource: inodes."), json!({})), Charged),
        (with_scratch(pressed(FULL_DISK), json!({"medium": "Memory"})), Free),
        (pressed("The node was low on resource: memory. Threshold quantity: 100Mi, available: 9Mi."), Free),
        (ended_by_kubelet(lost(137, "ContainerStatusUnknown"), "Evicted", "Usage of EmptyDir volume"), Charged),
        (ended_by_kubelet(crashed(), "DeadlineExceeded", "Pod was active on the node longer"), Charged),
        (lost(255, "Unknown"), Free),
        (lost(137, "ContainerStatusUnknown"), Free),
        (lost(255, "Error"), Charged),
    ] {
        assert_eq!(count(&pod, &[]), expected, "{pod}");
    }
}

#[test]
fn a_rejected_pod_is_replaced_alone_unless_it_had_run() {
    let pod = ended_by_kubelet(running("a"), "UnexpectedAdmissionError", "Pod was rejected: Allocate failed");
    assert_eq!(["Pending", "Running"].map(|before| count_after(before, &pod, &[], "")), [Replaced, Free]);
}

#[test]
fn a_failure_is_free_if_a_peer_of_its_attempt_was_disrupted_before_any_failed() {
    let mut of_other_attempt = evicted(running("b"), 90);
    of_other_attempt["metadata"]["labels"]["jobset.sigs.k8s.io/restart-attempt"] = "1".into();
    for (peers, expected) in [
        (vec![running("b")], Charged),
        (vec![evicted(running("b"), 90)], Free),
        (vec![running("lost")], Free),
        (vec![evicted(running("b"), 200)], Charged),
        // It went before this one was made, as in a suspension.
        (vec![deleted(running("b"), 5)], Charged),
        (vec![deleted(exited(running("b"), 0, 50), 90)], Charged),
        (vec![exited(running("c"), 1, 80), deleted(running("b"), 90)], Charged),
        (vec![of_other_attempt], Charged),
    ] {
        assert_eq!(count(&exited(running("a"), 1, 100), &peers), expected, "{peers:?}");
    }
}

#[test]
fn mpirun_has_succeeded_only_if_it_kept_its_workers() {
    let lost = "PRTE has lost communication with a remote daemon.";
    for (worker, log, expected) in [
        (running("w"), "done", Success),
        (evicted(running("w"), 99), lost, Free),
        (evicted(running("w"), 99), "", Free),
        (exited(running("w"), 137, 99), "", Charged),
        (running("w"), lost, Charged),
        (evicted(running("w"), 5), "done", Success),
        (evicted(running("w"), 200), "done", Success),
    ] {
        let counted = count_after("Running", &exited(launcher(), 0, 100), std::slice::from_ref(&worker), log);
        assert_eq!(counted, expected, "{worker} {log}");
    }
    assert_eq!(count(&exited(running("a"), 0, 100), &[evicted(running("w"), 99)]), Success);
}
