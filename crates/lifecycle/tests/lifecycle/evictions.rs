//! Ends of a pod that are not the job's fault, in the words of a kubelet.

use serde_json::{Value, json};
use trainyard_api::reason::Reason::{
    self, CrashLoop, EmptyDirOverLimit, Evicted, PodDeleted, Preempted, StoppedByNode,
};
use trainyard_api::trainjob::State;

use crate::output::{MINUTE, WELL};
use crate::scene::{Scene, at};

type End = fn(&mut Scene, usize);

fn disrupt(scene: &mut Scene, pod: usize, reason: &str) {
    let condition =
        json!({"type": "DisruptionTarget", "status": "True", "reason": reason, "lastTransitionTime": at(scene.now)});
    scene.pod(pod)["status"]["conditions"].as_array_mut().unwrap().push(condition);
    scene.delete(pod);
}

fn evict(scene: &mut Scene, pod: usize) {
    disrupt(scene, pod, "EvictionByEvictionAPI");
}

fn stop(scene: &mut Scene, pod: usize, reason: &str, message: &str) {
    let start = at(scene.now);
    scene.pod(pod)["status"] = json!({"phase": "Failed", "reason": reason, "message": message, "startTime": start});
}

/// containerd makes up the code, and the kubelet adds the end of the log.
fn reboot(scene: &mut Scene, pod: usize) {
    scene.crash(pod, 255, "mkdir: /a: Permission denied");
    scene.pod(pod)["status"]["containerStatuses"][0]["state"]["terminated"]["reason"] = "Unknown".into();
}

fn unknown() -> Value {
    json!({"terminated": {"exitCode": 137, "reason": "ContainerStatusUnknown", "startedAt": null, "finishedAt": null}})
}

fn lose(scene: &mut Scene, pod: usize) {
    scene.set_container(pod, "Failed", json!({"state": unknown()}));
    scene.pod(pod)["status"]["conditions"] =
        json!([{"type": "Ready", "status": "False", "lastTransitionTime": at(scene.now)}]);
}

fn failing_on_stall(pods: i32) -> Scene {
    let mut scene = Scene::with_coordinator(pods);
    scene.set("on-stall", "fail");
    scene
}

#[test]
fn no_disruption_is_a_crash_loop_however_often_it_comes() {
    let ends: [(End, Reason); 7] = [
        (evict, Evicted),
        (|scene, pod| disrupt(scene, pod, "PreemptionByScheduler"), Preempted),
        (Scene::delete, PodDeleted),
        (|scene, pod| stop(scene, pod, "OutOfcpu", "Pod was rejected: Node didn't have enough"), StoppedByNode),
        (|scene, pod| stop(scene, pod, "UnexpectedAdmissionError", "Pod was rejected: Allocate failed"), StoppedByNode),
        (reboot, StoppedByNode),
        (lose, StoppedByNode),
    ];
    for (end, reason) in ends {
        let mut scene = failing_on_stall(1);
        for _ in 0..5 {
            scene.end_after(10, end);
            assert_eq!((scene.verdict(), scene.failure().unwrap().reason), (WELL, reason));
        }
    }
}

#[test]
fn evictions_for_what_the_pod_used_are_a_crash_loop() {
    for (message, reason) in [
        ("Usage of EmptyDir volume \"a\" exceeds the limit \"1Mi\".", EmptyDirOverLimit),
        ("Pod ephemeral local storage usage exceeds the total limit of containers 1Gi.", Evicted),
        ("The node was low on resource: memory. Container node was using 9Gi, request is 0.", Evicted),
    ] {
        let mut scene = failing_on_stall(1);
        (0..3).for_each(|_| scene.end_after(10, |scene, pod| stop(scene, pod, "Evicted", message)));
        assert_eq!((scene.verdict(), scene.failure().unwrap().reason), ((State::Failed, Some(CrashLoop)), reason));
    }
}

#[test]
fn an_eviction_that_comes_to_light_after_a_peers_end_takes_that_out_of_the_count() {
    let mut scene = failing_on_stall(2);
    scene.now = 10;
    scene.crash(0, 1, "RuntimeError: Connection closed by peer");
    assert_eq!(scene.failure().unwrap().short_attempts, 1);
    evict(&mut scene, 1);
    assert_eq!((scene.blame(), scene.failure().unwrap().short_attempts), ("p1 Evicted".into(), 0));
}

#[test]
fn an_evicted_rank_that_uses_a_long_grace_period_is_no_stall() {
    let mut scene = failing_on_stall(2);
    scene.print(0, [0], "starting");
    scene.now = MINUTE;
    evict(&mut scene, 1);
    scene.pod(1)["metadata"]["deletionTimestamp"] = json!(at(61 * MINUTE));
    scene.pod(1)["metadata"]["deletionGracePeriodSeconds"] = (60 * MINUTE).into();
    assert_eq!(scene.run_until(60 * MINUTE), []);
}

#[test]
fn a_reboot_is_blamed_on_the_node_before_the_peers_that_died_of_it() {
    for end in [reboot, lose] {
        let mut scene = Scene::training(2);
        scene.now = 10;
        scene.crash(0, 1, "RuntimeError: Connection closed by peer");
        scene.now = 100;
        end(&mut scene, 1);
        scene.settle();
        scene.watch(1, 101);
        scene.now = 101;
        scene.delete(1);
        scene.restart();
        assert_eq!(scene.blame(), "p1 StoppedByNode");
        assert_eq!(scene.failure().unwrap().message, "pod p1 was lost by node n, probably in a reboot");
    }
}

#[test]
fn a_container_that_its_node_loses_track_of_while_deleting_it_shows_no_reboot() {
    let mut scene = Scene::training(2);
    scene.now = 10;
    scene.crash(0, 1, "RuntimeError: Connection closed by peer");
    scene.now = 20;
    scene.delete(1);
    scene.set_container(1, "Failed", json!({"state": unknown()}));
    assert_eq!(scene.blame(), "p0 PeerLost");
}

#[test]
fn a_pod_that_its_node_turns_down_is_told_in_the_nodes_words() {
    let mut scene = Scene::placed(1);
    stop(&mut scene, 0, "OutOfcpu", "Pod was rejected: Node didn't have enough resource: cpu");
    let message = "pod p0 was stopped on node n: Pod was rejected: Node didn't have enough resource: cpu";
    assert_eq!((scene.diagnosis().reason, scene.diagnosis().message), (StoppedByNode, message.into()));
}
