//! Ranks that never meet. The logs are those of real launchers.

use trainyard_api::reason::Reason::{NoProgress, RendezvousFailing};
use trainyard_api::trainjob::State;

use crate::output::{HOUR, MINUTE, WELL, stalled};
use crate::scene::Scene;

const UNRESOLVED: &str = include_str!("../logs/torchrun-unresolved.log");
const TIMED_OUT: &str = include_str!("../logs/torchrun-rendezvous-client.log");

fn retrying(text: &str, until: i64) -> Scene {
    let mut scene = Scene::with_coordinator(3);
    scene.print(2, (5..until).step_by(40), text);
    scene
}

#[test]
fn retries_are_no_progress_and_the_stall_names_the_coordinator() {
    let with_stack = TIMED_OUT.split("Traceback").next().unwrap();
    let script = "waiting for demo-node-0-0.demo to come up";
    let shortened = &format!("{UNRESOLVED}<omitting python frames>\n\n");
    for text in [UNRESOLVED, with_stack, shortened, include_str!("../logs/xgboost-retrying.log"), script] {
        let mut scene = retrying(text, HOUR);
        assert_eq!(scene.run_until(HOUR), [(6, stalled(RendezvousFailing))], "{text}");
        let expected = "the ranks have not met within 5m: pod p2 keeps trying to reach demo-node-0-0.demo:29500";
        assert_eq!(scene.diagnosis().message, expected);
    }
}

#[test]
fn a_rank_that_retried_and_then_got_through_in_silence_raises_no_alarm() {
    for until in [20, 4 * MINUTE, 5 * MINUTE] {
        assert_eq!(retrying(UNRESOLVED, until).run_until(29 * MINUTE), [], "{until}");
    }
}

#[test]
fn the_clock_runs_only_once_the_first_rank_has_stopped_installing() {
    let mut scene = retrying(UNRESOLVED, HOUR);
    scene.print(0, (0..=12 * MINUTE).step_by(60), "Collecting torch");
    assert!(matches!(scene.run_until(HOUR)[..], [(17..=18, (State::Stalled, Some(RendezvousFailing)))]));
}

#[test]
fn the_stall_outlasts_the_operator_and_ends_with_the_first_step() {
    let mut scene = retrying(UNRESOLVED, 40 * MINUTE);
    scene.print_steps(0, 40 * MINUTE, HOUR);
    scene.run_until(28 * MINUTE);
    let before = scene.status().clone();
    scene.output().log_activity.clear();
    for batches in [Some(0), None] {
        scene.output().batches = batches;
        assert_eq!((scene.verdict(), scene.status()), (stalled(RendezvousFailing), &before));
    }
    assert_eq!(scene.run_until(HOUR), [(40, WELL)]);
}

#[test]
fn a_middle_rank_that_retries_alone_is_found_when_the_job_is_silent() {
    let mut scene = Scene::with_coordinator(3);
    scene.print(1, (5..HOUR).step_by(40), UNRESOLVED);
    assert_eq!(scene.run_until(HOUR), [(30, stalled(RendezvousFailing))]);
    assert_eq!(scene.diagnosis().pods, ["p1"]);
}

#[test]
fn lines_that_only_look_like_retries_are_lines_like_any() {
    for text in
        ["Retrying connection to the object store", "frame #7: encoded", "demo-node-0-0.demo: data wait 0.1", " "]
    {
        let mut scene = retrying(text, HOUR);
        scene.set("progress-timeout", "10m");
        assert_eq!(scene.run_until(2 * HOUR), [(69, stalled(NoProgress))], "{text}");
    }
}

#[test]
fn a_launcher_that_gives_up_is_told_the_address_too() {
    let mut scene = Scene::with_coordinator(2);
    scene.crash(1, 1, TIMED_OUT);
    assert!(scene.failure().unwrap().hint.ends_with("The ranks meet at demo-node-0-0.demo:29500"));
}

#[test]
fn torchtune_has_the_address_in_its_command() {
    let mut scene = Scene::with_coordinator(2);
    let command = ["tune", "run", "--rdzv_endpoint=demo-node-0-0.demo:29500", "--config", "c"];
    let trainer = &mut scene.jobset().spec.replicated_jobs[1];
    let pod = &mut trainer.template.spec.template.spec;
    (pod.containers[0].env, pod.containers[0].command) = (Vec::new(), command.map(String::from).into());
    scene.crash(1, 1, TIMED_OUT);
    assert!(scene.failure().unwrap().hint.ends_with("The ranks meet at demo-node-0-0.demo:29500"));
}

#[test]
fn only_the_name_of_a_first_pod_of_this_jobset_is_its_coordinator() {
    for (value, expected) in [
        ("tcp://demo-node-0-0.demo:1234/path", Some("demo-node-0-0.demo:1234")),
        ("demo-node-0-0.demo.team.svc", Some("demo-node-0-0.demo.team.svc:29500")),
        ("other-node-0-0.demo", None),
        ("demo-node-0-0.demos", None),
        ("/data/shard-0-0.demo", None),
    ] {
        let mut scene = Scene::with_coordinator(2);
        scene.jobset().spec.replicated_jobs[1].template.spec.template.spec.containers[0].env[0].value =
            Some(value.into());
        scene.crash(1, 1, TIMED_OUT);
        let hint = scene.failure().unwrap().hint;
        assert_eq!(hint.split_once("The ranks meet at ").map(|(_, address)| address), expected, "{value}");
    }
}
