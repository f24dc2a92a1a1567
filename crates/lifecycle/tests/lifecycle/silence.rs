//! Logs and reports as signs of progress.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use trainyard_api::reason::Reason::{self, NoProgress};
use trainyard_api::trainjob::State;
use trainyard_lifecycle::{LogTail, events_for, log_tails_to_read};

use crate::output::{HOUR, MINUTE, WELL, stalled};
use crate::scene::{Scene, at};

const QUIET: (State, Option<Reason>) = (State::Running, Some(NoProgress));

fn watched(pods: i32) -> Scene {
    let mut scene = Scene::with_coordinator(pods);
    scene.set("progress-timeout", "30m");
    scene
}

#[test]
fn a_healthy_job_of_a_thousand_pods_costs_one_read_per_timeout_and_no_write() {
    let mut scene = watched(1000);
    scene.print_steps(0, 0, 3 * HOUR);
    assert_eq!(scene.run_until(HOUR), []);
    // The first 20 minutes have four more, for the rendezvous.
    assert_eq!(scene.output().reads, 4 + 2);
    let before = scene.status().clone();
    assert_eq!(scene.run_until(3 * HOUR), []);
    assert_eq!((scene.output().reads, scene.status()), (4 + 6, &before));
}

#[test]
fn a_silence_that_follows_the_set_up_of_nccl_is_put_down_to_the_first_collective() {
    let set_up = "p0:71:118 [0] NCCL INFO ncclCommInitRank comm 0x1 rank 0 nranks 4 - Init COMPLETE";
    for (last_line, is_about_nccl) in [(set_up, true), ("step 1", false)] {
        let mut scene = watched(2);
        scene.print(0, [1], set_up);
        scene.print(0, [2], last_line);
        assert_eq!(scene.verdict_at(HOUR), stalled(NoProgress));
        let diagnosis = scene.diagnosis();
        let told = [diagnosis.message.contains("no progress since NCCL"), diagnosis.hint.contains("NCCL_P2P_DISABLE")];
        assert_eq!(told, [is_about_nccl; 2]);
    }
}

#[test]
fn the_one_rank_that_prints_is_found_once_and_then_read_alone() {
    for (talker, search) in [(0, 1), (39, 1), (1, 17), (30, 33)] {
        let mut scene = watched(40);
        scene.print_steps(talker, 0, 10 * HOUR);
        assert_eq!(scene.run_until(55 * MINUTE), []);
        let reads = scene.output().reads;
        assert!(reads <= 4 + search, "rank {talker}: {reads}");
        assert_eq!(scene.run_until(55 * MINUTE + 5 * HOUR), []);
        assert_eq!(scene.output().reads - reads, 10);
    }
}

#[test]
fn silence_is_a_stall_if_someone_set_a_timeout_or_a_remedy_and_else_a_diagnosis() {
    for (setting, expected) in [
        (("max-stall-restarts", "1"), vec![(40, QUIET)]),
        (("progress-timeout", "30m"), vec![(40, stalled(NoProgress))]),
        (("progress-timeout", "1h"), vec![(70, stalled(NoProgress))]),
        (("on-stall", "report"), vec![(40, stalled(NoProgress))]),
        (("progress-timeout", "never"), vec![]),
    ] {
        let mut scene = Scene::with_coordinator(2);
        scene.set(setting.0, setting.1);
        scene.print_steps(0, 0, 10 * MINUTE);
        assert_eq!(scene.run_until(10 * HOUR), expected, "{setting:?}");
    }
}

#[test]
fn a_job_that_never_prints_has_no_condition_and_is_not_swept_again() {
    let mut scene = Scene::with_coordinator(40);
    let running = scene.status().clone();
    assert_eq!(scene.run_until(HOUR), [(30, QUIET)]);
    assert!(scene.diagnosis().message.ends_with("may not have met at demo-node-0-0.demo:29500"));
    assert_eq!((scene.conditions().len(), events_for(&running, scene.status())[0].is_warning), (0, false));
    let reads = scene.output().reads;
    assert_eq!(scene.run_until(6 * HOUR), []);
    assert_eq!(scene.output().reads - reads, 2 * 10);
}

#[test]
fn a_steady_job_is_stalled_by_its_own_rhythm_and_well_again_soon_after_its_next_line() {
    let mut scene = Scene::with_coordinator(2);
    scene.print_steps(1, 0, HOUR);
    scene.print_steps(1, 2 * HOUR, 3 * HOUR);
    assert_eq!(scene.run_until(110 * MINUTE), [(90, stalled(NoProgress))]);
    assert_eq!((scene.diagnosis().since, scene.diagnosis().pods), (at(HOUR), vec!["p1".into()]));
    assert_eq!(scene.run_until(3 * HOUR), [(120, WELL)]);
}

#[test]
fn a_long_checkpoint_is_a_stall_only_the_first_time_and_a_hang_after_it_still_is_one() {
    let mut scene = Scene::with_coordinator(2);
    for round in 0..3 {
        scene.print_steps(0, round * 4 * HOUR, round * 4 * HOUR + 195 * MINUTE);
    }
    let changes = scene.run_until(11 * HOUR);
    assert_eq!(
        changes.iter().map(|(_, verdict)| *verdict).collect::<Vec<_>>(),
        [stalled(NoProgress), WELL, QUIET, WELL]
    );
    scene.output().log_activity.clear();
    assert!(matches!(scene.run_until(24 * HOUR)[..], [(705, QUIET), (_, (State::Stalled, _))]));
}

#[test]
fn a_slow_rhythm_allows_four_of_its_gaps() {
    let mut scene = Scene::with_coordinator(1);
    scene.print(0, [0, 20, 40, 60].map(|minutes| minutes * MINUTE), "epoch done");
    assert_eq!(scene.run_until(10 * HOUR), [(90, QUIET), (140, stalled(NoProgress))]);
}

#[test]
fn a_log_that_cannot_be_read_is_not_silence_and_is_not_hammered() {
    let mut odd = Scene::with_coordinator(1);
    odd.set("progress-timeout", "90s");
    odd.output().unreadable.insert("p0".into());
    assert_eq!((odd.verdict_at(90), odd.decide().requeue_at), (WELL, Some(at(112).0)));

    let mut scene = watched(40);
    scene.output().unreadable = (1..40).map(|index| format!("p{index}")).collect();
    assert_eq!(scene.run_until(HOUR), []);
    assert!(scene.output().reads <= 4 + 17 + 2 * 4, "{}", scene.output().reads);
    scene.output().unreadable.clear();
    assert!(matches!(scene.run_until(2 * HOUR)[..], [(..=70, (State::Stalled, _))]));
    scene.output().unreadable.insert("p0".into());
    assert!(matches!(scene.run_until(3 * HOUR)[..], [(120..=121, WELL)]));
}

#[test]
fn an_answer_that_is_no_log_or_a_log_that_was_just_rotated_is_not_silence() {
    for text in ["unable to retrieve container logs for containerd://1\n", ""] {
        let mut scene = watched(1);
        scene.print_steps(0, 0, HOUR);
        scene.run_until(30 * MINUTE);
        scene.now = HOUR;
        let check =
            scene.observe(|observed| log_tails_to_read(observed, &scene.evidence().unwrap(), at(HOUR).0)).remove(0);
        check.record(
            Some(&LogTail { text: text.into(), last: String::new() }),
            at(HOUR).0,
            &mut scene.output().log_activity,
        );
        assert_eq!(scene.verdict(), WELL, "{text}");
    }
}

#[test]
fn a_long_last_line_has_only_its_first_time_so_its_last_entry_is_asked_for() {
    let line = |bytes: usize| format!("{} {}", at(0).0, "#".repeat(bytes));
    assert!(!LogTail::is_open("") && !LogTail::is_open(&(line(100) + "\n").repeat(100)));
    assert!(LogTail::is_open(&(line(9) + "\r100%\n")) && !LogTail::is_open(&(line(9) + "\r\n")));
    assert!(LogTail::is_open(&line(100)) && LogTail::is_open(&(line(16 * 1024) + "\n")));

    let mut scene = watched(1);
    scene.now = HOUR;
    let check = scene.observe(|observed| log_tails_to_read(observed, &scene.evidence().unwrap(), at(HOUR).0)).remove(0);
    let tail = LogTail { text: line(65_000), last: format!("{} \n", at(50 * MINUTE).0) };
    check.record(Some(&tail), at(HOUR).0, &mut scene.output().log_activity);
    assert_eq!((scene.verdict(), scene.decide().requeue_at), (WELL, Some(at(80 * MINUTE).0)));
}

#[test]
fn a_restarted_operator_keeps_a_stall_while_it_reads_again_and_acts_only_then() {
    let mut scene = watched(40);
    scene.print_steps(7, 0, HOUR);
    scene.run_until(2 * HOUR);
    let before = scene.status().clone();
    scene.output().log_activity.clear();
    scene.output().batches = Some(0);
    scene.set("on-stall", "fail");
    assert_eq!((scene.verdict(), scene.status()), (stalled(NoProgress), &before));

    let mut resumed = scene.clone();
    resumed.print_steps(7, 2 * HOUR, 2 * HOUR);
    (resumed.output().batches, resumed.output().reads) = (None, 0);
    assert_eq!((resumed.verdict(), resumed.output().reads), (WELL, 1));
    scene.output().batches = None;
    assert_eq!(scene.verdict(), (State::Failed, Some(NoProgress)));
}

#[test]
fn a_node_whose_clock_is_behind_does_not_make_its_pod_look_silent() {
    let mut scene = watched(1);
    scene.pod(0)["status"]["startTime"] = json!(at(-HOUR));
    scene.set_container(0, "Running", json!({"state": {"running": {"startedAt": at(-HOUR)}}}));
    for now in (0..3 * HOUR).step_by(60) {
        scene.print(0, [now - HOUR], "step");
        assert_eq!(scene.verdict_at(now), WELL);
    }
    assert_eq!(scene.run_until(5 * HOUR), [(209, stalled(NoProgress))]);
}

#[test]
fn a_longer_timeout_withdraws_a_stall_at_once() {
    let mut scene = watched(2);
    scene.run_until(HOUR);
    scene.set("progress-timeout", "2h");
    assert_eq!((scene.verdict(), scene.run_until(3 * HOUR)), (WELL, vec![(120, stalled(NoProgress))]));
}

fn reporting(percentage: i32) -> Scene {
    let mut scene = Scene::with_coordinator(2);
    scene.print_steps(0, 0, 5 * HOUR);
    (scene.output().receives_reports_since, scene.output().report) = (Some(0), Some((percentage, 0)));
    scene
}

#[test]
fn a_job_that_reported_and_then_stopped_is_stalled_whatever_it_logs() {
    let mut scene = reporting(42);
    assert_eq!((scene.run_until(HOUR), scene.output().reads), (vec![(30, stalled(NoProgress))], 0));
    assert!(scene.diagnosis().message.ends_with(", at 42%"));
    scene.output().report = Some((43, HOUR));
    assert_eq!(scene.verdict(), WELL);
}

#[test]
fn no_report_is_awaited_after_the_last_nor_with_the_server_off_nor_from_new_pods() {
    let (mut off, mut new) = (reporting(42), reporting(42));
    off.output().receives_reports_since = None;
    new.output().report = Some((42, -1));
    for mut scene in [reporting(100), reporting(99), off, new] {
        assert_eq!(scene.run_until(4 * HOUR), []);
    }
}

#[test]
fn the_time_that_the_operator_was_down_raises_no_alarm_and_withdraws_none() {
    let mut scene = reporting(42);
    scene.settle();
    (scene.now, scene.output().receives_reports_since) = (HOUR, Some(HOUR));
    assert_eq!((scene.verdict(), scene.run_until(2 * HOUR)), (WELL, vec![(90, stalled(NoProgress))]));
    scene.output().receives_reports_since = Some(2 * HOUR);
    scene.set("on-stall", "fail");
    assert_eq!(scene.verdict(), stalled(NoProgress));
    assert_eq!(scene.run_until(3 * HOUR), [(150, (State::Failed, Some(NoProgress)))]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 100, ..ProptestConfig::default() })]

    #[test]
    fn whichever_ranks_print_and_however_often_the_operator_restarts_the_stall_comes_exactly_on_time(
        lines in vec((0..20_usize, 1..30 * MINUTE, prop::bool::weighted(0.3)), 0..12),
    ) {
        let (mut scene, mut time) = (watched(20), 0);
        for (pod, gap, operator_restarts) in lines {
            time += gap;
            scene.print(pod, [time], "step");
            prop_assert_eq!(scene.run_until(time), []);
            if operator_restarts {
                scene.output().log_activity.clear();
            }
        }
        prop_assert_eq!(scene.run_until(time + HOUR), [(time / MINUTE + 30, stalled(NoProgress))]);
    }
}
