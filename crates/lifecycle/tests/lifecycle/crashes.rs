//! Which pod failed first, and for how long that shows.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::State;
use trainyard_lifecycle::{crash_logs_to_read, events_for};

use crate::log_matches::log;
use crate::scene::{Scene, at};

const LOST: &str = "RuntimeError: Connection closed by peer";
const MISSING: &str = "ModuleNotFoundError: No module named 'peft'";

fn missing_module() -> Option<Reason> {
    "MissingPythonModule".parse().ok()
}

#[test]
fn a_cause_is_kept_through_a_restart_and_replaced_by_that_of_the_next_attempt() {
    let mut scene = Scene::training(2);
    scene.now = 10;
    scene.crash(1, 1, MISSING);
    assert_eq!(scene.verdict(), (State::Running, missing_module()));
    scene.now = 11;
    scene.delete(0);
    scene.restart();
    scene.now = 12;
    scene.crash(0, 143, "");
    scene.settle();
    scene.cluster().pods.remove(1);
    assert_eq!(
        (scene.blame(), scene.verdict()),
        ("p1 MissingPythonModule".into(), (State::Restarting, missing_module()))
    );

    scene.cluster().pods.clear();
    scene.add_pod("node", 0);
    scene.run_all();
    let kept = scene.failure().unwrap();
    assert_eq!((kept.exit_code, kept.time, kept.count, kept.attempt), (Some(1), at(10), 1, 0));

    scene.now = 50;
    scene.crash(0, 3, "");
    scene.report("Failed", "ReachedMaxRestarts");
    assert_eq!(scene.verdict(), (State::Failed, Some(Reason::ContainerFailed)));
    assert_eq!(
        (scene.diagnosis().message, scene.conditions()),
        ("pod p0 exited with code 3".into(), vec!["Failed=True:ReachedMaxRestarts".into()])
    );
}

#[test]
fn of_240_failed_pods_the_message_names_one_and_counts_the_rest() {
    let mut scene = Scene::training(240);
    scene.now = 10;
    (0..240).for_each(|pod| scene.crash(pod, 1, if pod == 173 { MISSING } else { LOST }));
    let message = "240 pods failed; first, pod p173 exited with code 1: Python has no module \"peft\"";
    assert_eq!((scene.diagnosis().message.as_str(), scene.diagnosis().pods), (message, vec!["p173".into()]));
    scene.cluster().pods.truncate(5);
    assert_eq!(scene.diagnosis().message, message);
}

#[test]
fn a_lost_peer_is_stored_at_once_but_shown_only_if_no_other_cause_follows() {
    let mut scene = Scene::training(2);
    let healthy = scene.status().clone();
    scene.now = 10;
    scene.crash(0, 1, LOST);
    assert_eq!((scene.blame(), scene.verdict().1), ("p0 PeerLost".into(), None));
    assert_eq!((events_for(&healthy, scene.status()), scene.decide().requeue_at), (vec![], Some(at(15).0)));
    scene.restart();
    scene.cluster().pods.clear();
    let shown = (State::Restarting, Some(Reason::PeerLost));
    assert_eq!(
        [scene.verdict(), scene.verdict_at(15), scene.verdict_at(99)],
        [(State::Restarting, None), shown, shown]
    );
}

#[test]
fn the_hint_for_too_long_an_argument_list_names_what_is_large() {
    let large = "x".repeat(131_072);
    for (container, links, hint) in [
        (
            json!({"env": [{"name": "A", "value": large}, {"name": "B", "value": "b"}]}),
            false,
            "look at variable \"A\", with 131072 of the 131073 bytes",
        ),
        (json!({"command": ["sh", "-c", large]}), false, "look at command[2], with 131072 of"),
        (
            json!({"envFrom": [{"secretRef": {"name": "s"}}]}),
            true,
            "look at the keys of Secret \"s\"; then at the variables for the namespace's Services",
        ),
        (json!({}), false, "nothing in the pod's spec is large"),
    ] {
        let mut scene = Scene::training(1);
        scene.pod(0)["spec"]["containers"][0] = container;
        scene.pod(0)["spec"]["containers"][0]["name"] = "node".into();
        scene.pod(0)["spec"]["enableServiceLinks"] = links.into();
        scene.crash(0, 255, "exec /bin/sh: argument list too long");
        assert!(scene.diagnosis().hint.starts_with(hint), "{}", scene.diagnosis().hint);
    }
}

#[test]
fn a_cause_that_comes_to_light_after_the_result_replaces_a_peers() {
    let mut scene = Scene::training(2);
    scene.now = 10;
    scene.crash(0, 1, LOST);
    scene.now = 11;
    scene.delete(1);
    scene.report("Failed", "FailedJobs");
    assert_eq!(scene.blame(), "p0 PeerLost");
    scene.now = 14;
    scene.crash(1, 1, MISSING);
    assert_eq!((scene.blame(), scene.verdict().1), ("p1 MissingPythonModule".into(), missing_module()));
}

#[test]
fn a_failure_of_an_earlier_attempt_or_of_long_ago_does_not_explain_the_end() {
    for (restarts, end) in [(true, 20), (false, 9000)] {
        let mut scene = Scene::training(1);
        scene.now = 10;
        scene.crash(0, 1, MISSING);
        scene.settle();
        if restarts {
            scene.restart();
        }
        scene.now = end;
        scene.report("Failed", "FailedJobs");
        assert_eq!((scene.verdict().1, scene.blame()), (Some(Reason::JobSetFailed), "p0 MissingPythonModule".into()));
    }
}

#[test]
fn a_preempted_or_deleted_pod_comes_before_the_peers_that_lose_it() {
    let disrupted = |reason| json!([{"type": "DisruptionTarget", "status": "True", "reason": reason, "lastTransitionTime": at(10)}]);
    for (conditions, blame) in [
        (disrupted("PreemptionByScheduler"), "p1 Preempted"),
        (disrupted("DeletionByTaintManager"), "p1 Evicted"),
        (json!([]), "p1 PodDeleted"),
    ] {
        let mut scene = Scene::training(3);
        scene.pod(1)["status"]["conditions"] = conditions;
        assert_eq!(scene.blame(), "", "nothing has come of it yet");
        scene.now = 10;
        scene.delete(1);
        scene.now = 11;
        scene.crash(0, 1, LOST);
        scene.now = 12;
        scene.delete(2);
        scene.crash(1, 143, "");
        scene.restart();
        assert_eq!(scene.blame(), blame);
    }
}

#[test]
fn within_one_second_a_deletion_is_the_cause_only_if_it_was_seen_first() {
    let timeout = log("torchrun-gloo-timeout");
    let faults = [(None, "PodDeleted"), (Some(LOST), "PeerLost"), (Some(&timeout), "CollectiveTimeout")];
    for (first, second) in [(0, 1), (1, 0)] {
        for (fault, reason) in faults {
            let mut scene = Scene::training(2);
            scene.now = 10;
            scene.watch(first, 11);
            match fault {
                Some(message) => scene.crash(first, 1, message),
                None => scene.delete(first),
            }
            scene.watch(second, 12);
            scene.delete(second);
            scene.restart();
            scene.now = 12;
            assert_eq!(scene.blame(), format!("p{first} {reason}"));
            scene.cluster().earlier.clear();
            assert_eq!(scene.blame(), format!("p{first} {reason}"), "after a restart of the operator");
            scene.cluster().pods.remove(first);
            assert_eq!(scene.blame(), format!("p{first} {reason}"), "once it is gone");
        }

        let mut scene = Scene::training(2);
        scene.now = 10;
        scene.watch(first, 11);
        scene.delete(first);
        scene.watch(second, 12);
        scene.crash(second, 1, LOST);
        scene.now = 12;
        assert_eq!(scene.blame(), format!("p{second} PeerLost"), "nothing has come of the deletion yet");
        scene.restart();
        assert_eq!(scene.blame(), format!("p{first} PodDeleted"));
    }
}

#[test]
fn a_timeout_is_not_put_down_to_the_deletion_that_follows_it_on_a_clock_that_runs_ahead() {
    for (deleted, finished, is_watched) in [(0, 10, true), (0, 12, true), (1, 12, true), (1, 10, false)] {
        let mut scene = Scene::training(2);
        scene.watch(0, 10);
        scene.now = finished;
        scene.crash(0, 1, &log("torchrun-gloo-timeout"));
        scene.watch(deleted, 11);
        scene.now = 10;
        scene.delete(deleted);
        scene.restart();
        if !is_watched {
            scene.cluster().earlier.clear();
        }
        scene.now = 12;
        assert_eq!(scene.blame(), "p0 CollectiveTimeout", "{deleted} {finished}");
        scene.cluster().earlier.clear();
        assert_eq!(scene.blame(), "p0 CollectiveTimeout", "after a restart of the operator");
    }
}

#[test]
fn pods_that_are_stopped_on_purpose_have_not_failed_whatever_the_nodes_clock_says() {
    let mut scene = Scene::training(2);
    (scene.now, scene.job.spec.suspend) = (10, true);
    scene.settle();
    for (pod, finished) in [(0, 8), (1, 12)] {
        scene.now = 10;
        scene.delete(pod);
        scene.now = finished;
        scene.crash(pod, 1, LOST);
    }
    assert_eq!(scene.blame(), "");
    scene.job.spec.suspend = false;
    assert_eq!((scene.verdict_at(15).1, scene.blame()), (None, String::new()));
}

#[test]
fn a_sidecar_that_is_killed_at_the_end_has_not_failed() {
    let mut scene = Scene::training(1);
    scene.crash(0, 0, "");
    scene.pod(0)["status"]["phase"] = "Succeeded".into();
    scene.pod(0)["spec"]["initContainers"] = json!([{"name": "proxy", "restartPolicy": "Always"}]);
    scene.pod(0)["status"]["initContainerStatuses"] =
        json!([{"name": "proxy", "state": scene.run_until_now(0, 137, "")}]);
    assert_eq!((scene.verdict().1, scene.blame()), (None, String::new()));
}

#[test]
fn a_container_that_restarts_in_place_shows_its_cause_until_it_has_lasted() {
    let mut scene = Scene::training(1);
    scene.pod(0)["spec"]["restartPolicy"] = "OnFailure".into();
    for (restarts, while_running) in [(0, None), (1, missing_module())] {
        scene.now += 10;
        let last = scene.run_until_now(0, 1, MISSING);
        scene.set_container(
            0,
            "Running",
            json!({"restartCount": restarts, "lastState": last, "state": {"waiting": {}}}),
        );
        scene.count("node", |counts| counts.active = 1);
        assert_eq!(scene.verdict(), (State::Restarting, missing_module()));
        let running = json!({"running": {"startedAt": at(scene.now)}});
        scene.set_container(0, "Running", json!({"restartCount": restarts + 1, "lastState": last, "state": running}));
        scene.count("node", |counts| counts.ready = 1);
        assert_eq!((scene.verdict(), scene.conditions()), ((State::Running, while_running), vec![]));
    }
    assert_eq!(scene.decide().requeue_at, Some(at(140).0));
    assert_eq!(scene.verdict_at(140), (State::Running, None));
}

#[test]
fn a_crash_draws_one_event_even_if_the_job_is_over_it_before_it_is_seen() {
    let mut scene = Scene::training(1);
    let events = |scene: &mut Scene| {
        let old = scene.status().clone();
        scene.settle();
        events_for(&old, scene.status()).into_iter().map(|it| it.reason).collect::<Vec<_>>()
    };
    scene.now = 10;
    let (last, running) = (scene.run_until_now(0, 1, MISSING), json!({"running": {"startedAt": at(10)}}));
    scene.set_container(0, "Running", json!({"restartCount": 1, "lastState": last, "state": running}));
    assert_eq!([events(&mut scene), events(&mut scene)], [vec!["MissingPythonModule".to_owned()], vec![]]);
}

#[test]
fn only_the_logs_that_could_change_the_answer_are_read_and_at_most_sixteen() {
    let wanted = |scene: &Scene| {
        scene.observe(|observed| crash_logs_to_read(observed, &scene.evidence_without_logs().unwrap())).len()
    };
    let mut scene = Scene::training(40);
    assert_eq!(wanted(&scene), 0);
    scene.now = 10;
    (0..40).for_each(|pod| scene.crash(pod, 1, ""));
    assert_eq!(wanted(&scene), 16);
    assert_eq!(scene.observe(|observed| crash_logs_to_read(observed, &scene.evidence().unwrap())), []);

    scene.cluster().logs.insert("p7".into(), log("torchrun-module"));
    assert_eq!((scene.blame(), wanted(&scene)), ("p7 MissingPythonModule".into(), 0));
    scene.cluster().logs.clear();
    assert_eq!(scene.blame(), "p7 MissingPythonModule", "the log is gone");
}

#[test]
fn a_death_by_signal_is_not_blamed_on_an_exception_that_the_program_went_on_from() {
    let went_on = format!("{MISSING}\n{}", "epoch done\n".repeat(20));
    let under_torchrun = format!("{went_on}E1226 api.py:1002] failed (exitcode: -11) local_rank: 0\n");
    for (code, log, ending) in [
        (139, went_on, "(SIGSEGV) in native code"),
        (1, under_torchrun, "(SIGSEGV) in native code"),
        (139, MISSING.into(), "\"peft\""),
    ] {
        let mut scene = Scene::training(1);
        scene.crash(0, code, &log);
        assert!(scene.diagnosis().message.ends_with(ending), "{log}");
    }
}

#[test]
fn an_eviction_whose_container_the_node_lost_track_of_is_timed_by_the_pods_readiness() {
    let mut scene = Scene::training(2);
    scene.now = 7200;
    scene.pod(1)["status"] = json!({
        "phase": "Failed", "reason": "Evicted", "message": "Usage of EmptyDir volume \"a\" exceeds the limit", "startTime": at(0),
        "conditions": [{"type": "Ready", "status": "False", "lastTransitionTime": at(7200)}],
        "containerStatuses": [{"name": "node", "state": {"terminated": {"exitCode": 137, "reason": "ContainerStatusUnknown"}}}],
    });
    scene.crash(0, 1, LOST);
    scene.report("Failed", "FailedJobs");
    assert_eq!((scene.blame(), scene.verdict().1), ("p1 EmptyDirOverLimit".into(), Some(Reason::EmptyDirOverLimit)));
}

#[test]
fn a_sidecar_in_a_crash_loop_is_named_but_neither_stalls_the_training_nor_takes_its_blame() {
    let mut scene = Scene::training(1);
    scene.now = 10;
    scene.pod(0)["spec"]["initContainers"] = json!([{"name": "proxy", "restartPolicy": "Always"}]);
    let last = scene.run_until_now(0, 7, "");
    scene.pod(0)["status"]["initContainerStatuses"] = json!([{"name": "proxy", "restartCount": 7, "lastState": last}]);
    assert_eq!(scene.diagnosis().message, "init container \"proxy\" of pod p0 exited with code 7");
    assert_eq!((scene.verdict_at(900).0, scene.blame()), (State::Running, String::new()));
    scene.crash(0, 1, MISSING);
    assert_eq!(scene.verdict().1, missing_module());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), cases: 300, ..ProptestConfig::default() })]

    /// Each rank ends at its own time, the operator looks after some of the reports, and the pods then go one by one.
    #[test]
    fn the_rank_with_its_own_cause_is_blamed_in_any_order_and_stays_so(
        ranks in prop::collection::vec((10..14_i64, any::<bool>(), any::<bool>()), 2..6).prop_shuffle(),
        culprit in any::<prop::sample::Index>(),
        cause in prop::sample::select(vec![MISSING, "ValueError: no", ""]),
    ) {
        let culprit = culprit.index(ranks.len());
        let mut scene = Scene::training(ranks.len().try_into().unwrap());
        for (pod, &(time, is_seen, has_timed_out)) in ranks.iter().enumerate() {
            scene.now = time;
            let peer = if has_timed_out { "RuntimeError: Timed out waiting 8ms for recv operation" } else { LOST };
            scene.crash(pod, 1, if pod == culprit { cause } else { peer });
            scene.now = 15;
            if is_seen {
                scene.settle();
            }
        }
        let failure = scene.failure().unwrap();
        prop_assert_eq!((&failure.pod, failure.count.try_into()), (&format!("p{culprit}"), Ok(ranks.len())));
        scene.restart();
        while scene.cluster().pods.pop().is_some() {
            prop_assert_eq!(scene.failure(), Some(failure.clone()));
        }
    }
}
