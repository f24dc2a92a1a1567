//! Restarts in the same pods, and when a job gets new ones instead.

use serde_json::json;
use trainyard_api::reason::Reason;
use trainyard_api::supervisor::{Order, RunState};
use trainyard_api::trainjob::State;
use trainyard_lifecycle::lines_of_attempt;

use crate::output::WELL;
use crate::scene::Scene;
use crate::supervised::{LOST_PEER, STEPS};

const ALL: [usize; 2] = [0, 1];
const BUG: &str = "Traceback (most recent call last):\n  File \"/app/train.py\", line 7, in main\nKeyError: 'x'\n";

fn training() -> Scene {
    let mut scene = Scene::supervised(2, None);
    for pod in ALL {
        scene.supervisor(pod, RunState::Running, None);
    }
    scene.ticks(5, &ALL);
    scene
}

fn run(attempt: i32) -> Order {
    Order::Run { attempt, is_graceful: false, place: None }
}

#[test]
fn each_crash_is_one_attempt_with_its_cause_and_its_logs_until_the_budget_is_used_up() {
    let mut scene = training();
    for attempt in 1..=3 {
        scene.fail_in_place(1, &format!("step 1\nstep {attempt}0\n{BUG}"));
        assert_eq!(scene.verdict(), (State::Restarting, Some(Reason::ContainerFailed)));
        assert_eq!(
            (scene.order(0), scene.order(1), scene.restarts()),
            (run(attempt), run(attempt), (attempt, attempt))
        );
        assert_eq!(scene.status().kept_logs.last().unwrap().attempt, attempt - 1);
        scene.ticks(2, &ALL);
        assert_eq!((scene.verdict(), scene.order(0)), (WELL, Order::Keep));
        scene.now += 11 * 60;
        scene.tick(&ALL);
    }
    scene.fail_in_place(0, &format!("step 1\nstep 90\n{BUG}"));
    scene.settle();
    assert_eq!((scene.order(0), scene.order(1), scene.restarts()), (Order::Exit, Order::Keep, (3, 3)));
}

#[test]
fn new_pods_follow_a_crash_before_any_step_and_the_end_of_a_peer() {
    for (log, peer) in [(BUG.into(), RunState::Running), (format!("{STEPS}{BUG}"), RunState::Succeeded)] {
        let mut scene = training();
        scene.supervisor(0, peer, None);
        scene.fail_in_place(1, &log);
        scene.settle();
        assert_eq!((scene.order(1), scene.restarts()), (Order::Exit, (0, 0)), "{log}");
    }
}

#[test]
fn the_steps_and_the_error_of_an_earlier_attempt_do_not_count_for_a_later_one() {
    let mut scene = training();
    scene.fail_in_place(1, &format!("{STEPS}{BUG}"));
    scene.settle();
    scene.ticks(3, &ALL);
    scene.fail_in_place(1, "");
    scene.settle();
    assert_eq!((scene.order(1), scene.failure().unwrap().exception), (Order::Exit, None));
}

#[test]
fn the_same_bug_at_the_same_step_is_not_tried_a_third_time() {
    let mut scene = training();
    for pod in ALL {
        scene.fail_in_place(pod, &format!("{STEPS}{BUG}"));
        scene.settle();
        scene.ticks(3, &ALL);
    }
    assert_eq!((scene.conditions(), scene.status().restarts), (vec!["Failed=True:RepeatedFailure".into()], Some(1)));
}

#[test]
fn a_victim_waits_for_its_culprit_and_gives_up_on_a_pod_that_does_not_answer() {
    for answers in [true, false] {
        let mut scene = training();
        scene.fail_in_place(0, &format!("{STEPS}{LOST_PEER}"));
        scene.settle();
        assert_eq!(scene.order(0), Order::Keep);
        if answers {
            scene.fail_in_place(1, BUG);
            scene.settle();
            assert_eq!((scene.order(0), scene.failure().unwrap().pod), (run(1), "p1".into()));
        } else {
            scene.ticks(6, &[0]);
            assert_eq!(scene.order(0), Order::Exit);
        }
    }
}

#[test]
fn a_pod_that_is_told_to_stop_restarts_the_jobset_at_once_unless_a_failure_or_a_suspension_came_first() {
    type Change = fn(&mut Scene);
    let changes: [(Change, &[&str]); 5] = [
        (|_| {}, &["restart"]),
        (|scene| scene.fail_in_place(0, LOST_PEER), &["restart"]),
        (|scene| scene.crash(0, 1, ""), &[]),
        (|scene| scene.jobset().spec.suspend = Some(true), &[]),
        (|scene| scene.jobset().spec.failure_policy = None, &[]),
    ];
    for (change, expected) in changes {
        let mut scene = training();
        assert!(scene.disruption_actions().is_empty());
        change(&mut scene);
        scene.delete(1);
        assert_eq!(scene.disruption_actions(), expected);
        scene.restart();
        assert!(scene.disruption_actions().is_empty());
    }
}

#[test]
fn a_pod_that_succeeds_without_having_heard_of_a_restart_restarts_the_jobset() {
    let mut scene = training();
    scene.fail_in_place(0, &format!("{STEPS}{BUG}"));
    scene.settle();
    scene.supervisor(1, RunState::Succeeded, None);
    scene.crash(1, 0, "");
    scene.pod(1)["status"]["phase"] = "Succeeded".into();
    assert_eq!(scene.disruption_actions(), ["restart"]);
}

#[test]
fn a_job_is_restarting_although_its_jobsets_counters_are_still_those_of_the_old_pods() {
    let mut scene = training();
    scene.children[1].ready_pods = 1;
    scene.delete(1);
    scene.jobset().status.as_mut().unwrap().restarts += 1;
    assert_eq!(scene.verdict(), (State::Restarting, Some(Reason::PodDeleted)));
    scene.children.truncate(1);
    assert_eq!(scene.verdict(), (State::Restarting, Some(Reason::PodDeleted)));
}

#[test]
fn a_node_that_shuts_down_restarts_the_jobset_before_its_pod_has_ended() {
    let mut scene = training();
    scene.set_node("n1", &json!({"status": "False", "message": "node is shutting down"}));
    assert_eq!(scene.disruption_actions(), ["restart"]);
}

#[test]
fn a_log_is_split_at_the_start_of_each_attempt_also_when_its_own_start_is_lost() {
    let starts = "trainyard: attempt 4 starts, as node 0 of 1\n";
    let log = format!("a\n{starts}b\n");
    let parts = [2, 3, 4].map(|attempt| lines_of_attempt(&log, attempt, 4));
    assert_eq!(parts, [None, Some("a\n".into()), Some(format!("{starts}b\n"))]);
    assert_eq!([3, 4].map(|attempt| lines_of_attempt("b\n", attempt, 4)), [None, Some("b\n".into())]);
}

#[test]
fn the_log_of_a_running_peer_is_followed_only_if_it_may_be_the_culprit() {
    for (log, is_followed) in [(LOST_PEER, true), (BUG, false)] {
        let mut scene = training();
        scene.fail_in_place(0, log);
        let logs = scene.evidence().unwrap().crash_logs;
        let requests: Vec<_> = logs.iter().map(|log| (&*log.request.pod, log.request.should_follow)).collect();
        assert_eq!(requests, [("p0", false), ("p1", is_followed)]);
    }
}

#[test]
fn an_eviction_after_a_restart_in_place_is_a_failure_of_its_own() {
    let mut scene = training();
    scene.fail_in_place(1, &format!("{STEPS}{BUG}"));
    scene.ticks(30, &ALL);
    scene.delete(0);
    scene.restart();
    scene.settle();
    let reasons: Vec<_> = scene.status().attempts.iter().map(|it| it.reason.as_deref()).collect();
    assert_eq!(reasons, [Some("ContainerFailed"), Some("PodDeleted"), None]);
}

#[test]
fn a_timeout_restarts_at_once_if_its_culprits_pod_has_answered_lately() {
    let timeout = "Traceback (most recent call last):\nRuntimeError: [gloo/transport/tcp/unbound_buffer.cc:81] \
        Timed out waiting 10000ms for recv operation to complete\n";
    for (silent_seconds, order) in [(3, run(1)), (8, Order::Keep)] {
        let mut scene = training();
        scene.cluster().logs.insert("p1".into(), STEPS.into());
        scene.ticks(silent_seconds, &[0]);
        scene.fail_in_place(0, &format!("{STEPS}{timeout}"));
        scene.settle();
        assert_eq!(scene.order(0), order);
    }
}
