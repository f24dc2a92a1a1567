//! Hangs that show in the pods' statuses.

use std::sync::Arc;

use serde_json::{Value, from_value, json};
use trainyard_api::reason::Reason::{
    self, ContainerFailed, CrashLoop, NodeLost, PodStuckTerminating, RankGone, SidecarStillRunning,
};
use trainyard_api::trainjob::State;
use trainyard_lifecycle::observed::LostNode;

use crate::output::{HOUR, MINUTE, WELL, stalled};
use crate::scene::{Scene, at};

impl Scene {
    pub fn succeed(&mut self, pod: usize) {
        let state = self.run_until_now(pod, 0, "");
        self.set_container(pod, "Succeeded", json!({"state": state}));
    }

    /// Its node is `n`, like every pod's.
    pub fn lose_node(&mut self) {
        let conditions = json!([{"type": "Ready", "status": "Unknown", "lastTransitionTime": at(self.now)}]);
        self.output().lost_nodes =
            vec![Arc::new(LostNode::of("n", &from_value::<Vec<_>>(conditions).unwrap()).unwrap())];
    }

    /// The pod has ended its work with this code, and a second container runs on.
    pub fn linger(&mut self, pod: usize, code: i32) {
        let state = self.run_until_now(pod, code, "");
        self.pod(pod)["spec"]["containers"] = json!([{"name": "node"}, {"name": "proxy"}]);
        self.pod(pod)["status"]["containerStatuses"] =
            json!([{"name": "node", "state": state}, {"name": "proxy", "state": {"running": {"startedAt": at(0)}}}]);
    }

    /// The container has failed this often, the last time after running for this long.
    pub fn back_off(&mut self, pod: usize, failures: i32, ran: i64) {
        let ended = json!({"terminated": {"exitCode": 1, "startedAt": at(self.now - ran), "finishedAt": at(self.now)}});
        self.pod(pod)["spec"]["restartPolicy"] = "OnFailure".into();
        self.set_container(
            pod,
            "Running",
            json!({"restartCount": failures - 1, "state": {"waiting": {}}, "lastState": ended}),
        );
        self.count("node", |counts| counts.active = 1);
    }

    fn start_again_in_place(&mut self, pod: usize) {
        let running = json!({"running": {"startedAt": at(self.now)}});
        let status = &mut self.pod(pod)["status"]["containerStatuses"][0];
        (status["state"], status["restartCount"]) = (running, json!(status["restartCount"].as_i64().unwrap() + 1));
        self.count("node", |counts| (counts.active, counts.ready) = (1, 1));
    }

    pub fn crash_after(&mut self, seconds: i64) {
        self.end_after(seconds, |scene, pod| scene.crash(pod, 3, ""));
    }

    /// The only pod ends after this long, and JobSet starts another attempt.
    pub fn end_after(&mut self, seconds: i64, end: impl FnOnce(&mut Self, usize)) {
        self.now += seconds;
        let last = self.cluster().pods.len() - 1;
        end(self, last);
        self.settle();
        self.restart();
        self.children[1].attempt += 1;
        self.add_pod("node", 0);
        self.settle();
        self.set_container(last + 1, "Running", json!({"state": {"running": {"startedAt": at(self.now)}}}));
        self.count("node", |counts| (counts.active, counts.ready) = (1, 1));
    }
}

fn without_coordinator(mut scene: Scene) -> Scene {
    scene.jobset().spec.replicated_jobs[1].template.spec.template.spec.containers[0].env.clear();
    scene
}

fn is_ever(changes: &[(i64, (State, Option<Reason>))], reason: Reason) -> bool {
    changes.iter().any(|(_, (_, its))| *its == Some(reason))
}

#[test]
fn a_lost_node_shows_at_once_and_is_a_stall_after_a_minute() {
    let mut scene = Scene::with_coordinator(2);
    scene.now = 10 * MINUTE;
    scene.lose_node();
    assert_eq!(scene.verdict(), (State::Running, Some(NodeLost)));
    assert_eq!(scene.run_until(HOUR), [(11, stalled(NodeLost))]);
    assert_eq!(scene.diagnosis().message, "node n has stopped reporting; it holds pod p0 and 1 more");
    scene.print_steps(0, 0, HOUR);
    scene.output().lost_nodes.clear();
    scene.output().log_activity.clear();
    assert_eq!(scene.verdict(), WELL);
}

#[test]
fn a_pod_that_its_lost_node_never_took_is_named_too() {
    let mut scene = Scene::with_coordinator(1);
    scene.pod(0)["status"] = json!({"phase": "Pending"});
    scene.lose_node();
    assert_eq!(scene.verdict_at(MINUTE), stalled(NodeLost));
}

#[test]
fn a_pod_that_outlives_its_grace_period_is_a_stall_only_while_it_holds_something_up() {
    let mut scene = Scene::with_coordinator(1);
    scene.delete(0);
    assert_eq!(scene.run_until(10 * MINUTE), [(1, stalled(PodStuckTerminating))]);
    assert_eq!(scene.diagnosis().message, "the grace period is over for pod p0, still terminating on node n");
    scene.add_pod("node", 0);
    assert_eq!(scene.verdict().1, None);
    scene.run_all();
}

#[test]
fn a_rank_that_stays_down_is_gone_after_the_startup_timeout_if_the_ranks_need_each_other() {
    let mut scene = Scene::with_coordinator(3);
    scene.print_steps(0, 0, HOUR);
    scene.now = MINUTE;
    scene.crash(1, 3, "");
    assert!(!is_ever(&without_coordinator(scene.clone()).run_until(HOUR), RankGone));
    assert_eq!(scene.run_until(HOUR), [(6, stalled(RankGone))]);
    assert_eq!(scene.diagnosis().message, "2 ranks wait for rank 1: pod p1 exited with code 3");
}

#[test]
fn a_rank_is_numbered_across_slices() {
    let mut scene = Scene::with_coordinator(2);
    scene.pod(1)["metadata"]["labels"]["jobset.sigs.k8s.io/job-index"] = "1".into();
    scene.crash(1, 3, "");
    scene.run_until(10 * MINUTE);
    assert_eq!(scene.diagnosis().message, "1 rank waits for rank 3: pod p1 exited with code 3");
}

#[test]
fn a_rank_whose_replacement_finds_no_room_is_gone_but_one_that_never_had_any_waits_in_line() {
    let unschedulable = |scene: &mut Scene, pod| {
        scene.pod(pod)["spec"]["nodeName"] = Value::Null;
        let condition = json!({"type": "PodScheduled", "status": "False", "reason": "Unschedulable"});
        scene.pod(pod)["status"] = json!({"phase": "Pending", "conditions": [condition]});
    };
    let mut scene = Scene::with_coordinator(2);
    unschedulable(&mut scene, 1);
    assert!(!is_ever(&scene.run_until(HOUR), RankGone));

    let mut scene = Scene::with_coordinator(2);
    scene.pod(1)["metadata"]["name"] = "demo-1-old".into();
    scene.now = MINUTE;
    scene.crash(1, 3, "");
    scene.settle();
    scene.add_pod("node", 1);
    scene.pod(2)["metadata"]["name"] = "demo-1-new".into();
    unschedulable(&mut scene, 2);
    scene.cluster().pods.remove(1);
    assert_eq!(scene.run_until(HOUR).last(), Some(&(6, stalled(RankGone))));
}

#[test]
fn a_rank_that_has_succeeded_is_missed_only_once_the_others_are_silent() {
    let mut scene = Scene::with_coordinator(2);
    scene.print(0, [20 * MINUTE], "uploading the model");
    scene.now = 10 * MINUTE;
    scene.succeed(1);
    assert_eq!(
        without_coordinator(scene.clone()).run_until(2 * HOUR),
        [(50, (State::Running, Some(Reason::NoProgress)))]
    );
    assert_eq!(scene.run_until(2 * HOUR), [(50, stalled(RankGone))]);
}

#[test]
fn a_rank_that_was_started_again_alone_explains_the_silence_of_the_rest() {
    let mut scene = Scene::with_coordinator(2);
    scene.print_steps(0, 0, HOUR);
    scene.run_until(HOUR);
    scene.back_off(1, 1, HOUR);
    scene.start_again_in_place(1);
    assert_eq!(scene.run_until(2 * HOUR), [(90, stalled(RankGone))]);
    assert_eq!(scene.diagnosis().message, "1 rank waits for rank 1: pod p1 was started again alone");
}

#[test]
fn three_short_runs_in_place_are_a_loop_until_one_lasts() {
    for (failures, ran, expected) in [(2, 5, ContainerFailed), (3, 10 * MINUTE, ContainerFailed), (3, 5, CrashLoop)] {
        let mut scene = Scene::with_coordinator(2);
        scene.now = 20 * MINUTE;
        scene.back_off(1, failures, ran);
        assert_eq!(scene.verdict().1, Some(expected));
        scene.start_again_in_place(1);
        assert_eq!(scene.run_until(25 * MINUTE), [(22, WELL)]);
    }
}

#[test]
fn a_rank_that_fails_while_the_first_is_not_there_yet_is_in_no_loop() {
    let mut scene = Scene::with_coordinator(2);
    scene.wait(0, "ContainerCreating", "");
    scene.now = 3 * MINUTE;
    scene.back_off(1, 4, 5);
    assert_eq!(scene.verdict().1, Some(ContainerFailed));
    scene.set_container(0, "Running", json!({"state": {"running": {"startedAt": at(3 * MINUTE)}}}));
    assert_eq!(scene.verdict().1, Some(ContainerFailed));
}

#[test]
fn repeated_crashes_are_a_loop_unless_the_job_ran_between_them() {
    let mut scene = Scene::with_coordinator(1);
    scene.print_steps(3, 0, HOUR);
    let mut lasting = scene.clone();
    for expected in [WELL, WELL, stalled(CrashLoop)] {
        scene.crash_after(MINUTE);
        lasting.crash_after(11 * MINUTE);
        assert_eq!((scene.verdict(), lasting.verdict()), (expected, WELL));
    }
    assert_eq!(scene.failure().unwrap().reason, ContainerFailed);
    assert_eq!(scene.run_until(HOUR), [(5, WELL)]);
}

#[test]
fn early_failures_before_a_suspension_do_not_add_up_with_those_after_it() {
    let mut scene = Scene::with_coordinator(1);
    (0..2).for_each(|_| scene.crash_after(MINUTE));
    scene.job.status.as_mut().unwrap().last_resume_time = Some(at(3 * MINUTE));
    scene.crash_after(2 * MINUTE);
    assert_eq!((scene.verdict(), scene.failure().unwrap().short_attempts), (WELL, 1));
}

#[test]
fn a_sidecar_is_blamed_once_no_rank_works_any_more() {
    for code in [0, 1] {
        let mut scene = Scene::with_coordinator(2);
        scene.linger(0, code);
        scene.run_until(2 * MINUTE);
        scene.linger(1, 0);
        assert_eq!(scene.run_until(HOUR), [(7, stalled(SidecarStillRunning))]);
        let expected = format!(
            "container \"node\" has exited with code {code}, but container \"proxy\" keeps pod p0 and 1 more running"
        );
        assert_eq!(scene.diagnosis().message, expected);
    }
}
