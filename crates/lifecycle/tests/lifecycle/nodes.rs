//! Which nodes a job stays off, what that costs it, and where it ends.

use k8s_openapi::api::core::v1::NodeAffinity;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, from_value, json};
use trainyard_api::probe::RankReport;
use trainyard_api::reason::Reason;
use trainyard_api::supervisor::{Order, RunState};
use trainyard_api::trainjob::{AttemptStatus, AvoidedNode, State};
use trainyard_lifecycle::disruption::{PodContext, corrected_status};
use trainyard_lifecycle::{JobSetFacts, events_for, node_affinity};

use crate::probes::{loading, stepping, waiting_in};
use crate::scene::{Scene, at};
use crate::supervised::STEPS;

const ECC: &str = "Traceback (most recent call last):\nRuntimeError: CUDA error: uncorrectable ECC error encountered\n";
const BUG: &str = "Traceback (most recent call last):\n  File \"/app/train.py\", line 7, in main\nKeyError: 'x'\n";

impl Scene {
    /// A job of two pods with the shipped failure policy, which have just begun to run on these nodes.
    pub fn on_nodes(nodes: [&str; 2]) -> Self {
        let mut scene = Self::supervised(2, None);
        scene.jobset().spec.failure_policy.as_mut().unwrap().max_restarts = Some(100);
        scene.jobset().spec.replicated_jobs[1].template.spec.template.spec.volumes =
            from_value(json!([{"name": "trainyard-probe"}])).unwrap();
        scene.set("max-restarts", "100");
        scene.new_pods(nodes);
        scene
    }

    /// JobSet makes the trainer's Job again. A pod with an empty name for its node gets none.
    pub fn new_pods(&mut self, nodes: [&str; 2]) {
        if self.children[1].deleting {
            self.children.truncate(1);
            self.settle();
            self.children.push(self.children[0].clone());
        }
        let (attempt, uid) = (self.jobset().restarts(), format!("job-{}", self.now));
        let job = &mut self.children[1];
        (job.attempt, job.uid, job.replicated_job) = (attempt, uid.clone(), "node".into());
        (job.finished, job.pods_wanted, job.ready_pods) = (false, 2, 2);
        self.cluster().pods.clear();
        self.output().probe_reports.clear();
        for (index, node) in nodes.into_iter().enumerate() {
            self.add_pod("node", index.try_into().unwrap());
            let (name, now) = (format!("j-node-0-{index}-t{}", self.now), at(self.now));
            let pod = self.pod(index);
            (pod["metadata"]["name"], pod["metadata"]["uid"]) = (name.clone().into(), name.into());
            (pod["metadata"]["ownerReferences"][0]["uid"], pod["spec"]["nodeName"]) = (uid.clone().into(), node.into());
            if node.is_empty() {
                let condition = json!({"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "lastTransitionTime": now});
                pod["status"]["conditions"] = json!([condition]);
                pod["metadata"]["annotations"]["trainyard.dev/avoided-nodes"] = "b".into();
            } else {
                self.set_container(index, "Running", json!({"state": {"running": {"startedAt": now}}}));
            }
        }
        self.count("node", |counts| (counts.active, counts.ready) = (1, (!nodes.contains(&"")).into()));
        self.settle();
    }

    /// The pod fails after this long, and JobSet counts a restart before the operator has seen that.
    pub fn lose_pod_after(&mut self, seconds: i64, pod: usize, log: &str) {
        self.now += seconds;
        self.exit_with_log(pod, 1, log);
        self.restart();
        self.jobset().status.as_mut().unwrap().restarts_count_towards_max += 1;
        self.settle();
        self.now += 5;
    }

    fn avoided(&self) -> Vec<&str> {
        self.status().avoided_nodes.iter().map(|node| node.name.as_str()).collect()
    }

    fn affinity(&self, pod: &str, own: Value) -> Value {
        let own: NodeAffinity = from_value(own).unwrap();
        json!(node_affinity(own, pod, self.status(), &self.jobset.as_ref().unwrap().into()))
    }
}

fn other_than(node: &str) -> Value {
    json!({"key": "metadata.name", "operator": "NotIn", "values": [node]})
}

fn prefers_other_than(node: &str) -> Value {
    let term = json!({"preference": {"matchFields": [other_than(node)]}, "weight": 100});
    json!({"preferredDuringSchedulingIgnoredDuringExecution": [term]})
}

#[test]
fn a_nodes_fault_is_taken_off_jobsets_count_and_joins_each_of_the_users_terms() {
    let mut scene = Scene::on_nodes(["a", "b"]);
    let before = scene.status().clone();
    scene.lose_pod_after(30, 1, ECC);
    assert_eq!((scene.avoided(), scene.status().attempts[0].charged), (vec!["b"], Some(false)));
    assert_eq!(scene.restarts(), (1, 0));
    let event = events_for(&before, scene.status()).pop().unwrap();
    assert_eq!(event.message, "the job's new pods stay off node b, because of GpuHardwareError");

    let zone = json!([{"key": "zone", "operator": "Exists"}]);
    let required = |terms| json!({"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}});
    let own = json!([{"matchExpressions": zone}, {"matchFields": [other_than("x")]}, {}]);
    let wanted = json!([
        {"matchExpressions": zone, "matchFields": [other_than("b")]},
        {"matchFields": [other_than("x"), other_than("b")]},
        {},
    ]);
    assert_eq!(scene.affinity("j-node-0-0-", required(own)), required(wanted));

    // The job's own failures still count.
    scene.new_pods(["a", "c"]);
    scene.lose_pod_after(30, 1, BUG);
    assert_eq!((scene.restarts(), scene.status().attempts[1].charged), ((2, 1), Some(true)));
    scene.jobset().spec.failure_policy = None;
    assert_eq!(scene.affinity("j-node-0-0-", json!({})), prefers_other_than("b"));
}

#[test]
fn pods_that_await_an_order_are_made_anew_before_any_of_them_can_fail() {
    let mut scene = Scene::supervised(2, None);
    (0..2).for_each(|pod| scene.supervisor(pod, RunState::Running, None));
    scene.ticks(5, &[0, 1]);
    scene.fail_in_place(1, &format!("{STEPS}{ECC}"));
    scene.ticks(2, &[0, 1]);
    assert_eq!((scene.order(1), scene.avoided()), (Order::Keep, vec!["n1"]));
    assert_eq!(scene.disruption_actions(), ["restart"]);
    scene.restart();
    assert!(scene.disruption_actions().is_empty());
}

#[test]
fn a_fault_that_follows_the_job_is_its_own_unless_the_job_gets_on_in_between() {
    let all = vec!["b", "c", "d", "e", "f"];
    for (seconds, gain, avoided, charged) in [(30, 100, vec![], 3), (3600, 0, vec![], 3), (3600, 100, all, 0)] {
        let mut scene = Scene::on_nodes(["a", "b"]);
        for (attempt, next) in (0..).zip(["c", "d", "e", "f", "g"]) {
            scene.lose_pod_after(seconds, 1, &format!("step 1\nstep {}\n{ECC}", 10 + attempt * gain));
            scene.new_pods(["a", next]);
        }
        assert_eq!(scene.restarts(), (5, charged));
        assert_eq!(scene.avoided(), avoided);
    }
}

#[test]
fn with_no_other_node_the_job_says_so_and_goes_back_after_ever_longer_waits_at_its_own_cost() {
    let mut scene = Scene::on_nodes(["a", "b"]);
    for (wait, charged) in [(60, 0), (120, 1), (240, 2)] {
        scene.lose_pod_after(30, 1, ECC);
        scene.new_pods(["a", ""]);
        let since = scene.now + 5;
        assert_eq!(scene.verdict_at(since).1, Some(Reason::NoOtherNode));
        assert!(scene.diagnosis().message.contains("stays off b after a fault there"));
        assert_eq!(scene.decide().requeue_at, Some(at(since + wait).0));
        assert_eq!(scene.verdict_at(since + wait - 1).1, Some(Reason::NoOtherNode));
        assert_eq!(scene.verdict_at(since + wait).0, State::Restarting);
        assert_eq!(scene.affinity("j-node-0-1-", json!({})), prefers_other_than("b"));
        scene.new_pods(["a", "b"]);
        assert_eq!((scene.restarts().1, scene.status().charged_stall_restarts()), (charged, 0));
    }
}

#[test]
fn a_node_that_broke_long_ago_stays_blamed_and_one_that_the_job_can_do_without_is_not_retried() {
    let mut scene = Scene::on_nodes(["a", "b"]);
    scene.lose_pod_after(30, 1, ECC);
    scene.new_pods(["a", ""]);
    scene.verdict_at(scene.now + 5);
    assert_eq!(scene.verdict_at(scene.now + 60).0, State::Restarting);
    scene.new_pods(["a", "c"]);
    assert!(!scene.status().avoided_nodes[0].retrying);
    for (seconds, next) in [(86_400, "d"), (30, "e"), (30, "f")] {
        scene.lose_pod_after(seconds, 1, &format!("{STEPS}{ECC}"));
        scene.new_pods(["a", next]);
    }
    assert_eq!((scene.avoided(), scene.status().fault_on_any_node.is_some()), (vec!["b"], true));
}

#[test]
fn a_rejection_earlier_in_the_attempt_hides_no_broken_gpu() {
    for node in ["b", "x"] {
        let mut scene = Scene::on_nodes(["a", "b"]);
        let rejected = json!({"name": node, "reason": "StoppedByNode", "time": at(0), "attempt": 0, "faults": 1});
        scene.job.status.as_mut().unwrap().avoided_nodes = vec![from_value(rejected).unwrap()];
        scene.lose_pod_after(3600, 1, ECC);
        assert_eq!(scene.restarts(), (1, 0));
    }
}

#[test]
fn an_error_that_a_peers_death_can_cause_blames_its_node_only_once_no_peer_has_shown_a_cause() {
    let error = "RuntimeError: CUDA error: Invalid access of peer GPU memory over nvlink or a hardware error\n";
    for (peer, avoided) in [(None, vec!["b"]), (Some(BUG), vec![])] {
        let mut scene = Scene::on_nodes(["a", "b"]);
        scene.now += 30;
        scene.exit_with_log(1, 1, &format!("Traceback (most recent call last):\n{error}"));
        assert_eq!((scene.failure().unwrap().may_be_symptom, scene.avoided()), (true, vec![]));
        if let Some(log) = peer {
            scene.exit_with_log(0, 1, log);
        }
        scene.restart();
        scene.settle();
        assert_eq!(scene.avoided(), avoided);
    }
}

#[test]
fn only_a_jobset_that_then_restarts_has_its_failed_pods_excused() {
    for restarts in [true, false] {
        let mut scene = Scene::on_nodes(["a", "b"]);
        if !restarts {
            scene.jobset().spec.failure_policy = None;
        }
        scene.now += 30;
        scene.exit_with_log(1, 1, ECC);
        scene.settle();
        let (pod, jobset) = (from_value(scene.pod(1).clone()).unwrap(), &JobSetFacts::from(&*scene.jobset()));
        let job = Some(scene.status());
        let context = PodContext { pods: &[], is_node_lost: &|_| false, job, jobset, launcher_log: "" };
        let before = from_value(json!({"phase": "Running"})).unwrap();
        assert_eq!(corrected_status(&pod, &before, &context, at(30).0).is_some(), restarts);
    }
}

#[test]
fn unexplained_crashes_blame_a_node_only_if_they_stay_on_it_while_the_ranks_move() {
    let (same, swapped) = ((["a", "b"], 1), (["b", "a"], 0));
    let cases = [
        ([same, same, swapped], "", vec!["b"]),
        ([same, same, swapped], BUG, vec![]),
        ([same, same, same], "", vec![]),
        ([same, (["b", "a"], 1), swapped], "", vec![]),
        ([(["b", "b"], 0), (["b", "b"], 1), (["b", "b"], 0)], "", vec![]),
    ];
    for (attempts, log, avoided) in cases {
        let mut scene = Scene::on_nodes(["a", "b"]);
        for (nodes, pod) in attempts {
            scene.new_pods(nodes);
            scene.lose_pod_after(30, pod, log);
        }
        assert_eq!(scene.restarts(), (3, if avoided.is_empty() { 3 } else { 2 }), "{attempts:?}");
        assert_eq!(scene.avoided(), avoided, "{attempts:?}");
        scene.new_pods(["a", "c"]);
        scene.lose_pod_after(30, 1, log);
        assert_eq!(scene.avoided(), [""; 0]);
    }
}

#[test]
fn a_rank_that_keeps_dying_in_place_gets_a_new_pod_that_prefers_another_node() {
    let mut scene = Scene::supervised(2, None);
    (0..2).for_each(|pod| scene.supervisor(pod, RunState::Running, None));
    for attempt in 1..=3 {
        scene.ticks(5, &[0, 1]);
        scene.fail_in_place(1, &format!("step 1\nstep {attempt}0\n"));
        scene.settle();
        assert_eq!(scene.order(1) == Order::Exit, attempt == 3);
    }
    assert_eq!(["p0", "p1"].map(|pod| scene.affinity(pod, json!({}))), [json!({}), prefers_other_than("n1")]);
}

#[test]
fn hangs_that_stay_on_a_node_restart_the_job_elsewhere_beyond_its_budget() {
    let mut scene = Scene::on_nodes(["a", "b"]);
    scene.set("on-stall", "restart");
    scene.set("max-stall-restarts", "2");
    for (nodes, culprit) in [(["a", "b"], 2), (["a", "b"], 2), (["b", "a"], 0)] {
        scene.new_pods(nodes);
        scene.now += 1800;
        scene.all_report(|rank| if rank == culprit { loading(1800) } else { waiting_in("all_reduce", 1800) });
        assert_eq!(scene.settled_state(), State::Restarting);
    }
    let ends: Vec<_> = scene.status().attempts.iter().map(|it| (it.node.as_deref(), it.charged)).collect();
    assert_eq!(ends, [(Some("b"), Some(true)), (Some("b"), Some(true)), (Some("b"), Some(false)), (None, None)]);
    assert_eq!((scene.avoided(), scene.status().charged_stall_restarts()), (vec!["b"], 2));
}

#[test]
fn a_node_that_slows_down_two_ranks_in_turn_is_left() {
    let swapped = ["b", "a"];
    let cases =
        [(swapped, 0, 0, vec!["b"]), (swapped, 0, 3600, vec![]), (["a", "b"], 2, 0, vec![]), (swapped, 2, 0, vec![])];
    for (second, slow_rank, healthy_seconds, avoided) in cases {
        let mut scene = Scene::on_nodes(["a", "b"]);
        let straggle = |scene: &mut Scene, slow| {
            scene.now += 60;
            let waits = |rank| Some([if rank == slow { 5 } else { 55 }; 5]);
            scene.all_report(|rank| RankReport { wait_percents: waits(rank), ..stepping() });
            scene.settled_state()
        };
        assert_eq!(straggle(&mut scene, 2), State::Running);
        scene.lose_pod_after(1, 0, BUG);
        assert_eq!(scene.affinity("j-node-0-1-", json!({})), prefers_other_than("b"));
        scene.new_pods(second);
        scene.now += healthy_seconds;
        assert_eq!(straggle(&mut scene, slow_rank) == State::Restarting, !avoided.is_empty());
        assert_eq!(scene.avoided(), avoided);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(27), ..ProptestConfig::default() })]

    #[test]
    fn whatever_fails_the_lists_are_bounded_and_the_counts_and_the_seconds_add_up(
        failures in prop::collection::vec((0..3_usize, 0..2_usize, 0..30, prop_oneof![1..60_i64, 600..9000_i64]), 1..30),
    ) {
        let (mut scene, mut charged) = (Scene::on_nodes(["a", "b"]), 0);
        for (kind, pod, node, seconds) in failures {
            scene.lose_pod_after(seconds, pod, [ECC, BUG, ""][kind]);
            scene.new_pods(["a", &format!("n{node}")]);
            let status = scene.status().clone();
            let ended = &status.attempts[status.attempts.len() - 2];
            charged += i32::from(ended.charged.unwrap());
            prop_assert!(kind != 1 || ended.charged.unwrap());
            prop_assert_eq!(scene.restarts(), (ended.number + 1, charged));
            prop_assert!(status.attempts.len() <= AttemptStatus::KEPT && status.attempts[0].number == 0);
            prop_assert!(status.avoided_nodes.len() <= AvoidedNode::MOST);
            let spent = status.time_spent.unwrap().at(at(scene.now).0);
            prop_assert_eq!(spent.queued_seconds + spent.held_seconds(), scene.now);
        }
    }
}
