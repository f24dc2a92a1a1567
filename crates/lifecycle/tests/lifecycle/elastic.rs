//! Which pods an elastic job trains on.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use trainyard_api::reason::Reason::{Shrunk, TooFewNodes};
use trainyard_api::supervisor::{Order, Place, RunState};
use trainyard_api::trainjob::State;
use trainyard_lifecycle::JobSetChange;

use crate::output::WELL;
use crate::scene::Scene;
use crate::supervised::{LOST_PEER, STEPS};

const ALL: [usize; 3] = [0, 1, 2];

impl Scene {
    fn elastic() -> Self {
        let mut scene = Self::supervised(3, Some(2));
        for pod in ALL {
            scene.supervisor(pod, RunState::Waiting, None);
        }
        scene.ticks(3, &ALL);
        assert_eq!((scene.verdict(), scene.members(), scene.restarts()), (WELL, "p0 p1 p2".into(), (0, 0)));
        scene
    }

    fn members(&self) -> String {
        self.launch().pods.unwrap_or_default().join(" ")
    }

    fn end_eviction(&mut self, pod: usize) {
        self.pod(pod)["status"]["phase"] = "Failed".into();
        self.pod(pod)["status"]["conditions"] =
            json!([{"type": "DisruptionTarget", "status": "True", "reason": "EvictionByEvictionAPI"}]);
    }

    /// A job that trains on the pods 1 and 2.
    fn shrunk() -> Self {
        let mut scene = Self::elastic();
        scene.delete(0);
        scene.end_eviction(0);
        scene.ticks(4, &[1, 2]);
        scene
    }

    fn exit_with_0(&mut self, pod: usize) {
        self.crash(pod, 0, "");
        self.pod(pod)["status"]["phase"] = "Succeeded".into();
        self.children[1].succeeded_pods += 1;
    }

    /// Adds a pod of this index whose supervisor waits, and returns its place in the list.
    fn replace(&mut self, index: i32) -> usize {
        let pod = self.cluster().pods.len();
        self.add_pod("node", index);
        let started = self.pod(pod)["metadata"]["creationTimestamp"].clone();
        self.set_container(pod, "Running", json!({"state": {"running": {"startedAt": started}}}));
        self.pod(pod)["status"]["podIP"] = format!("10.0.0.{pod}").into();
        self.supervisor(pod, RunState::Waiting, None);
        pod
    }
}

#[test]
fn the_others_start_only_once_an_evicted_pod_has_ended_and_the_job_grows_back() {
    let mut scene = Scene::elastic();
    scene.delete(0);
    scene.settle();
    assert_eq!((scene.order(1), scene.disruption_actions()), (Order::Wait { attempt: 1, is_graceful: true }, vec![]));
    scene.ticks(20, &[1, 2]);
    assert_eq!((scene.members(), scene.status().state), (String::new(), Some(State::Restarting)));

    scene.end_eviction(0);
    scene.settle();
    let place = Some(Place { nodes: 2, rank: 1, address: "10.0.0.1".into() });
    assert_eq!(scene.order(2), Order::Run { attempt: 1, is_graceful: true, place });
    scene.ticks(2, &[1, 2]);
    assert_eq!((scene.verdict(), scene.status().training_nodes), ((State::Running, Some(Shrunk)), Some(2)));

    let new = scene.replace(0);
    scene.ticks(3, &[1, 2, new]);
    assert_eq!((scene.verdict(), scene.members(), scene.restarts()), (WELL, "p3 p1 p2".into(), (2, 0)));
}

#[test]
fn a_pod_that_falls_silent_is_left_out_at_no_cost_and_given_up_once_its_node_is_lost() {
    let mut scene = Scene::elastic();
    scene.fail_in_place(1, &format!("{STEPS}{LOST_PEER}"));
    scene.ticks(19, &[1, 2]);
    assert_eq!(scene.members(), "p0 p1 p2");
    scene.ticks(4, &[1, 2]);
    assert_eq!((scene.members(), scene.launch().is_graceful, scene.restarts()), ("p1 p2".into(), false, (1, 0)));

    scene.set_node("n0", &json!({"status": "Unknown"}));
    assert!(scene.disruption_actions().is_empty());
    scene.ticks(120, &[1, 2]);
    assert_eq!(
        (scene.verdict(), scene.disruption_actions()),
        ((State::Running, Some(Shrunk)), vec!["give up p0".into()])
    );
}

#[test]
fn no_pod_is_left_out_while_all_are_silent_or_a_new_leader_has_not_heard_them() {
    let mut scene = Scene::elastic();
    scene.ticks(60, &[]);
    scene.output().receives_reports_since = Some(scene.now);
    scene.ticks(19, &[1]);
    assert_eq!((scene.members(), scene.restarts()), ("p0 p1 p2".into(), (0, 0)));
}

#[test]
fn below_its_minimum_a_job_waits_and_says_so() {
    let mut scene = Scene::elastic();
    for pod in [0, 1] {
        scene.delete(pod);
        scene.end_eviction(pod);
    }
    scene.ticks(3, &[2]);
    assert_eq!((scene.verdict(), scene.order(2)), ((State::Pending, Some(TooFewNodes)), Order::Keep));
    assert_eq!(scene.diagnosis().message, "the job has 1 of the 2 nodes that it needs at least");
    let new = scene.replace(1);
    scene.ticks(3, &[2, new]);
    assert_eq!((scene.members(), scene.restarts()), ("p3 p2".into(), (1, 0)));
}

#[test]
fn a_shrunk_job_is_complete_only_once_all_of_its_pods_have_succeeded() {
    for is_lost in [false, true] {
        let mut scene = Scene::shrunk();
        scene.exit_with_0(1);
        assert_eq!(scene.settled_state(), State::Running);
        // A drain deletes the pod that has succeeded.
        scene.pod(1)["metadata"]["labels"]["jobset.sigs.k8s.io/jobset-uid"] = "gone".into();
        assert_eq!((scene.settled_state(), scene.disruption_actions()), (State::Running, vec![]));
        if is_lost {
            scene.delete(2);
            assert_eq!((scene.settled_state(), scene.disruption_actions()), (State::Running, vec!["restart".into()]));
        } else {
            scene.exit_with_0(2);
            let changes = scene.settle();
            assert!(matches!(changes[..], [JobSetChange::Update { suspend: true, .. }]), "{changes:?}");
            assert_eq!(scene.status().state, Some(State::Complete));
            // Its Job has the logs, and stays however late JobSet suspends it.
            scene.now += 3600;
            assert_eq!(scene.settle(), []);
        }
    }
}

#[test]
fn the_success_of_a_pod_that_did_not_train_does_not_stand_for_one_that_does() {
    let mut scene = Scene::shrunk();
    let stray = scene.replace(0);
    scene.exit_with_0(stray);
    scene.exit_with_0(1);
    assert_eq!(scene.settled_state(), State::Running);
    scene.exit_with_0(2);
    assert_eq!(scene.settled_state(), State::Complete);
}

#[test]
fn the_exit_codes_end_a_shrunk_job_whose_shell_hides_a_crash() {
    let mut scene = Scene::shrunk();
    for pod in [1, 2] {
        scene.fail_in_place(pod, "");
    }
    scene.ticks(4, &[1, 2]);
    assert_eq!(scene.order(1), Order::Exit);
    for pod in [1, 2] {
        scene.exit_with_0(pod);
    }
    assert_eq!(scene.settled_state(), State::Complete);
}

#[test]
fn a_job_restarts_if_a_pod_had_succeeded_before_the_others_began() {
    let mut scene = Scene::supervised(3, Some(2));
    scene.exit_with_0(0);
    scene.settle();
    assert!(scene.disruption_actions().is_empty());
    scene.supervisor(1, RunState::Waiting, None);
    assert_eq!(scene.disruption_actions(), ["restart"]);
}

#[test]
fn the_pods_exit_only_once_the_one_on_a_dead_node_has_been_given_up() {
    let mut scene = Scene::elastic();
    scene.ticks(23, &[1, 2]);
    assert_eq!(scene.members(), "p1 p2");
    for pod in [1, 2] {
        scene.fail_in_place(pod, "");
    }
    scene.set_node("n0", &json!({"status": "Unknown"}));
    scene.ticks(21, &[1, 2]);
    assert_eq!((scene.order(1), scene.disruption_actions()), (Order::Keep, vec!["give up p0".into()]));
    scene.end_eviction(0);
    scene.tick(&[1, 2]);
    assert_eq!(scene.order(1), Order::Exit);
}

#[test]
fn a_pod_that_is_lost_after_its_torchrun_has_ended_is_replaced_like_any_other() {
    let mut scene = Scene::elastic();
    scene.supervisor(0, RunState::Succeeded, Some(0));
    scene.end_eviction(0);
    scene.ticks(4, &[1, 2]);
    assert_eq!(scene.members(), "p1 p2");
}

#[test]
fn a_pod_on_a_node_that_shuts_down_may_save_for_as_long_as_it_runs() {
    let mut scene = Scene::elastic();
    scene.set_node("n0", &json!({"status": "False", "message": "node is shutting down"}));
    scene.ticks(60, &[1, 2]);
    assert_eq!((scene.members(), scene.launch().is_graceful), (String::new(), true));
    scene.end_eviction(0);
    scene.tick(&[1, 2]);
    assert_eq!(scene.members(), "p1 p2");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 24, ..ProptestConfig::default() })]

    #[test]
    fn whatever_is_evicted_whenever_no_restart_is_charged_and_the_job_ends_up_at_its_full_size(
        steps in proptest::collection::vec((0..3_usize, any::<bool>(), 0..4_i64), 1..8),
    ) {
        let (mut scene, mut pods) = (Scene::elastic(), ALL.map(Some));
        for (index, is_failover, seconds) in steps.into_iter().chain(ALL.map(|index| (index + 3, false, 3))) {
            match pods[index % 3] {
                Some(pod) if index < 3 => {
                    scene.delete(pod);
                    scene.end_eviction(pod);
                    pods[index] = None;
                }
                Some(_) => {}
                None => pods[index % 3] = Some(scene.replace((index % 3).try_into().unwrap())),
            }
            if is_failover {
                scene.output().receives_reports_since = Some(scene.now);
            }
            scene.ticks(seconds, &pods.into_iter().flatten().collect::<Vec<_>>());
            prop_assert_ne!(scene.launch().pods.unwrap().len(), 1);
        }
        let pods = pods.map(Option::unwrap);
        scene.ticks(5, &pods);
        prop_assert_eq!((scene.verdict(), scene.members()), (WELL, pods.map(|pod| format!("p{pod}")).join(" ")));
        let attempt = scene.launch().attempt;
        prop_assert_eq!(scene.restarts(), (attempt, 0));
    }
}
