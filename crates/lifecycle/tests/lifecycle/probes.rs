//! What the probes' reports show: ranks that are behind, disagree or straggle, and quiet jobs that train.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{from_value, json};
use trainyard_api::probe::{Collective, Frame, KEPT_STACKS_KEY, ProcessState, RankReport, Report, Stacks};
use trainyard_api::reason::Reason::{self, CollectiveTimeout, NoProgress, RankBehind, RanksDisagree, Straggler};
use trainyard_api::trainjob::State;
use trainyard_lifecycle::{ProbeReport, events_for, stacks};

use crate::output::{HOUR, MINUTE, WELL, stalled};
use crate::scene::{Scene, at};

const RANKS_PER_POD: usize = 2;
/// The jobs here step until this time.
const START: i64 = 100;

fn named(reason: Reason) -> (State, Option<Reason>) {
    (State::Running, Some(reason))
}

fn frame(line: u32, function: &str, loop_end: Option<u32>) -> Frame {
    Frame { file: "/app/train.py".into(), line, function: function.into(), loop_end }
}

pub fn stepping() -> RankReport {
    let (stack, groups) = (vec![frame(30, "main", Some(40))], [("0".into(), 100)].into());
    RankReport { stack, groups, is_stepping: true, is_waiting: Some(false), ..RankReport::default() }
}

pub fn waiting_in(name: &str, seconds: i64) -> RankReport {
    let seconds = seconds.try_into().unwrap();
    RankReport {
        is_waiting: Some(true),
        unfinished: Some(Collective { group: "0".into(), number: 101, name: name.into() }),
        groups: [("0".into(), 101)].into(),
        still_seconds: seconds,
        idle_seconds: seconds,
        ..stepping()
    }
}

pub fn loading(seconds: i64) -> RankReport {
    let (stack, seconds) =
        (vec![frame(25, "main", Some(40)), frame(212, "load_batch", None)], seconds.try_into().unwrap());
    RankReport { stack, still_seconds: seconds, idle_seconds: seconds, ..stepping() }
}

impl Scene {
    fn probed(pods: i32) -> Self {
        let mut scene = Self::with_coordinator(pods);
        scene.jobset().spec.replicated_jobs[1].template.spec.template.spec.volumes =
            from_value(json!([{"name": "trainyard-probe"}])).unwrap();
        scene.output().receives_reports_since = Some(0);
        scene.now = START;
        scene
    }

    fn pod_reports(&mut self, pod: usize, ranks: Vec<RankReport>) {
        let (uid, now) = (self.pod(pod)["metadata"]["uid"].as_str().unwrap().to_owned(), at(self.now).0);
        let reports = &mut self.output().probe_reports;
        let report = ProbeReport::new(Report { ranks }, now, reports.get(&uid).map(AsRef::as_ref));
        reports.insert(uid, Arc::new(report));
    }

    pub fn all_report(&mut self, of_rank: impl Fn(i32) -> RankReport) {
        for pod in 0..self.cluster().pods.len() {
            let ranks = (pod * RANKS_PER_POD..).take(RANKS_PER_POD).map(|rank| rank.try_into().unwrap());
            self.pod_reports(pod, ranks.map(|rank| RankReport { rank, ..of_rank(rank) }).collect());
        }
    }

    /// The verdict when all ranks but rank 5 have waited for this long.
    fn after(&mut self, seconds: i64, odd: &RankReport) -> (State, Option<Reason>) {
        self.now = START + seconds;
        self.all_report(|rank| if rank == 5 { odd.clone() } else { waiting_in("all_reduce", seconds) });
        self.verdict()
    }

    fn culprit(&mut self) -> (Vec<String>, Option<i32>, Option<String>) {
        let diagnosis = self.diagnosis();
        (diagnosis.pods, diagnosis.rank, diagnosis.location)
    }
}

#[test]
fn a_rank_that_is_behind_is_named_early_and_acted_on_late() {
    let mut scene = Scene::probed(4);
    scene.set("on-stall", "restart");
    assert_eq!(scene.after(19, &loading(19)), WELL);
    let before = scene.status().clone();
    assert_eq!(scene.after(26, &loading(26)), named(RankBehind));
    let message = "rank 5 (pod p2, node n) has kept 7 ranks waiting for 25 s, in load_batch at train.py:212";
    assert_eq!(scene.diagnosis().message, message);
    assert_eq!(scene.culprit(), (vec!["p2".into()], Some(5), Some("train.py:212 in load_batch".into())));
    assert!(events_for(&before, scene.status()).iter().all(|event| !event.is_warning));

    scene.print(0, (START..HOUR).step_by(5), "still alive");
    assert_eq!(scene.after(30 * MINUTE - 1, &loading(30 * MINUTE - 1)), named(RankBehind));
    assert_eq!(scene.after(30 * MINUTE, &loading(30 * MINUTE)), (State::Restarting, None));
    assert_eq!(scene.status().recovery.as_ref().unwrap().reason, "RankBehind");
}

#[test]
fn a_checkpoint_is_forgotten_once_it_ends_and_is_not_named_the_next_time() {
    let mut scene = Scene::probed(4);
    assert_eq!(scene.after(45, &loading(45)), named(RankBehind));
    scene.all_report(|_| stepping());
    assert_eq!(scene.verdict(), WELL);
    let again = |seconds| RankReport { usual_pause_seconds: 45, ..loading(seconds) };
    assert_eq!([scene.after(60, &again(60)), scene.after(70, &again(70))], [WELL, named(RankBehind)]);

    scene.set("progress-timeout", "30s");
    assert_eq!([scene.after(89, &again(89)), scene.after(90, &again(90))], [named(RankBehind), stalled(RankBehind)]);
}

#[test]
fn no_rank_is_named_for_a_compilation_an_evaluation_or_a_slow_start() {
    let (compiles, evaluates) =
        (RankReport { is_preparing: true, ..loading(600) }, RankReport { idle_seconds: 1, ..loading(600) });
    assert_eq!([compiles, evaluates].map(|odd| Scene::probed(4).after(600, &odd)), [WELL; 2]);

    let mut scene = Scene::probed(4);
    scene.now += 600;
    scene.all_report(|rank| RankReport {
        is_stepping: false,
        ..if rank == 0 { loading(600) } else { waiting_in("barrier", 600) }
    });
    assert_eq!(scene.verdict(), WELL);
}

#[test]
fn the_message_says_what_keeps_a_rank_from_answering() {
    let stopped = RankReport { state: ProcessState::Stopped, stack: Vec::new(), is_waiting: None, ..loading(25) };
    let holds_gil = RankReport { state: ProcessState::Unresponsive, ..loading(25) };
    let cases =
        [(stopped, "25 s, and is stopped by a signal"), (holds_gil, "release the GIL, in load_batch at train.py:212")];
    for (odd, end) in cases {
        let mut scene = Scene::probed(4);
        assert_eq!(scene.after(25, &odd), named(RankBehind));
        assert!(scene.diagnosis().message.ends_with(end), "{}", scene.diagnosis().message);
    }
}

#[test]
fn a_pod_that_falls_silent_is_only_suspected() {
    let mut scene = Scene::probed(2);
    scene.set("progress-timeout", "1m");
    scene.print(0, START..HOUR, "still alive");
    scene.all_report(|_| stepping());
    scene.now += 100;
    scene.pod_reports(0, vec![waiting_in("all_reduce", 100)]);
    assert_eq!((scene.verdict(), scene.culprit()), (named(RankBehind), (vec!["p1".into()], Some(2), None)));
    assert!(
        scene.diagnosis().message.contains("has probably kept 1 rank waiting for 1 min, since its pod has stopped")
    );
}

#[test]
fn without_counters_a_stack_that_differs_is_named_and_the_logs_decide_the_stall() {
    let mut scene = Scene::probed(4);
    scene.set("progress-timeout", "5m");
    for (seconds, expected) in [(25, named(RankBehind)), (400, stalled(NoProgress))] {
        scene.now = START + seconds;
        let in_jax = RankReport { unfinished: None, collective: Some("jax".into()), ..waiting_in("", seconds) };
        scene.all_report(|rank| RankReport {
            groups: [].into(),
            ..if rank == 5 { loading(seconds) } else { in_jax.clone() }
        });
        assert_eq!((scene.verdict(), scene.culprit().1), (expected, Some(5)));
        assert!(scene.diagnosis().message.contains("probably"));
    }
}

#[test]
fn if_all_ranks_seem_to_wait_in_jax_only_one_at_another_place_is_named() {
    for (odd_ranks, expected) in
        [(&[0][..], named(RankBehind)), (&[5], named(RankBehind)), (&[], WELL), (&[1, 5], WELL)]
    {
        let mut scene = Scene::probed(4);
        scene.now += 25;
        scene.all_report(|rank| RankReport {
            groups: [].into(),
            is_waiting: Some(true),
            collective: Some("jax".into()),
            stack: if odd_ranks.contains(&rank) { loading(25).stack } else { stepping().stack },
            ..loading(25)
        });
        assert_eq!(scene.verdict(), expected, "{odd_ranks:?}");
        assert!(expected == WELL || scene.culprit().1 == Some(odd_ranks[0]));
    }
}

#[test]
fn an_old_pytorch_shows_who_waits_by_its_counts_alone() {
    let mut scene = Scene::probed(4);
    scene.now += 25;
    let odd = |rank| if rank == 5 { loading(25) } else { waiting_in("", 25) };
    scene.all_report(|rank| RankReport { is_waiting: None, unfinished: None, ..odd(rank) });
    assert_eq!((scene.verdict(), scene.culprit().1), (named(RankBehind), Some(5)));
}

#[test]
fn ranks_that_disagree_are_named_with_both_places() {
    let after_loop = vec![frame(45, "main", None)];
    let theirs = "in all_reduce, in main at train.py:30";
    let cases = [
        (
            RankReport { stack: after_loop.clone(), ..waiting_in("barrier", 25) },
            format!("has waited for 25 s in barrier, in main at train.py:45, but rank 0 waits {theirs}"),
        ),
        (
            RankReport { stack: after_loop, ..loading(25) },
            format!("has left the loop and is in main at train.py:45, and has kept 7 ranks waiting for 25 s {theirs}"),
        ),
        (
            RankReport { state: ProcessState::Exited, ..loading(25) },
            format!("has exited, and has kept 7 ranks waiting for 25 s {theirs}"),
        ),
    ];
    for (odd, message) in cases {
        let mut scene = Scene::probed(4);
        assert_eq!(scene.after(25, &odd), named(RanksDisagree));
        assert_eq!(scene.diagnosis().message, format!("rank 5 (pod p2, node n) {message}"));
    }
}

#[test]
fn ranks_that_all_wait_blame_nobody_and_a_send_is_no_disagreement() {
    for name in ["all_reduce", "recv"] {
        let mut scene = Scene::probed(4);
        assert_eq!(scene.after(25, &waiting_in(name, 25)), named(NoProgress));
        assert_eq!(scene.culprit(), (Vec::new(), None, None));
    }
}

#[test]
fn ranks_that_pause_together_are_told_of_late_and_a_lone_one_early() {
    let mut scene = Scene::probed(2);
    scene.print(0, START..HOUR, "uploading");
    for (seconds, expected) in [(29 * MINUTE, WELL), (50 * MINUTE, named(NoProgress))] {
        scene.now = START + seconds;
        scene.all_report(|_| loading(seconds));
        assert_eq!(scene.verdict(), expected);
    }
    let mut lone = Scene::probed(1);
    lone.now += 25;
    lone.pod_reports(0, vec![loading(25)]);
    assert_eq!((lone.verdict(), lone.culprit().2), (named(NoProgress), Some("train.py:212 in load_batch".into())));
}

#[test]
fn a_quiet_job_that_steps_is_no_stall_and_costs_no_write_even_across_a_failover() {
    let mut scene = Scene::probed(2);
    scene.print(0, [1], "started");
    scene.set("progress-timeout", "1m");
    scene.set("on-stall", "fail");
    scene.all_report(|_| stepping());
    scene.settle();
    let before = scene.status().clone();
    for now in (START..1000).step_by(5) {
        scene.now = now;
        if now == 500 {
            scene.output().probe_reports.clear();
            scene.output().receives_reports_since = Some(now);
        }
        if !(500..510).contains(&now) {
            scene.all_report(|_| stepping());
        }
        scene.settle();
        assert_eq!(scene.status(), &before, "at {now}");
    }
    // Once the probes are gone for good, the logs count again.
    assert_eq!(scene.verdict_at(1100), (State::Failed, Some(NoProgress)));
}

#[test]
fn a_new_leader_keeps_the_diagnosis_until_it_has_heard_the_probes() {
    let mut scene = Scene::probed(4);
    scene.after(125, &loading(125));
    let before = scene.status().clone();
    scene.output().probe_reports.clear();
    scene.output().receives_reports_since = Some(scene.now);
    scene.verdict_at(START + 130);
    assert_eq!(scene.status(), &before);
    scene.now += 2;
    scene.all_report(|rank| if rank == 5 { loading(130) } else { waiting_in("all_reduce", 130) });
    scene.settle();
    assert_eq!(scene.status(), &before);
}

#[test]
fn the_timeout_that_ends_a_hang_has_the_rank_that_was_named() {
    let mut scene = Scene::probed(4);
    scene.after(600, &loading(600));
    scene.now += 2;
    let exited = RankReport { state: ProcessState::Exited, ..waiting_in("all_reduce", 602) };
    scene.all_report(|rank| if rank == 5 { loading(602) } else { exited.clone() });
    assert_eq!(scene.verdict(), named(RankBehind));
    scene.exit_with_log(0, 1, include_str!("../logs/torchrun-gloo-timeout.log"));
    for _ in 0..2 {
        scene.now += 10;
        let failure = scene.failure().unwrap();
        assert_eq!((failure.reason, failure.pods().next(), failure.rank), (CollectiveTimeout, Some("p2"), Some(5)));
        assert_eq!(failure.location.as_deref(), Some("train.py:212 in load_batch"));
    }
}

#[test]
fn a_straggler_is_named_with_its_cost_and_its_message_does_not_waver() {
    let mut scene = Scene::probed(4);
    let mut verdict = |own: [u8; 5], others: u8| {
        let busiest_stack = loading(0).stack;
        let odd = RankReport { wait_percents: Some(own), busiest_stack, ..stepping() };
        scene.all_report(|rank| {
            if rank == 5 { odd.clone() } else { RankReport { wait_percents: Some([others; 5]), ..stepping() } }
        });
        scene.verdict();
        scene.status().diagnosis.clone().map(|it| (it.reason, it.message))
    };
    assert_eq!(verdict([5, 5, 50, 5, 5], 55), None);
    let message = "rank 5 (pod p2, node n) keeps the others waiting in each step, which makes a step take about 100% \
        longer; it is most often in load_batch at train.py:212";
    for others in [55, 62, 48] {
        assert_eq!(verdict([5; 5], others), Some((Straggler, message.into())));
    }
    assert!(verdict([5; 5], 85).unwrap().1.contains("about 400% longer"));
    assert_eq!(verdict([5; 5], 10), None);
}

#[test]
fn equal_stacks_are_grouped_and_those_of_a_stall_are_kept() {
    let mut scene = Scene::probed(500);
    scene.cluster().logs.insert("p2".into(), "step 1\n".into());
    assert_eq!(scene.after(30 * MINUTE, &loading(30 * MINUTE)), stalled(RankBehind));
    let live = scene.observe(|observed| stacks(observed, &scene.evidence().unwrap(), at(scene.now).0));
    let brief: Vec<_> = live.groups.iter().map(|it| (it.ranks.len(), it.pod.as_str(), it.is_waiting)).collect();
    assert_eq!(brief, [(1, "p2", false), (999, "p0", true)]);
    let secret = scene.cluster().secrets.values().next().unwrap();
    assert_eq!(serde_json::from_slice::<Stacks>(&secret.data.as_ref().unwrap()[KEPT_STACKS_KEY].0).unwrap(), live);
}

fn any_rank() -> impl Strategy<Value = RankReport> {
    let seconds = || prop_oneof![0..40_u32, Just(u32::MAX)];
    let states = [ProcessState::Running, ProcessState::Unresponsive, ProcessState::Stopped, ProcessState::Exited];
    let times = (seconds(), seconds(), seconds());
    let parts = (
        times,
        proptest::sample::select(states.to_vec()),
        any::<Option<bool>>(),
        any::<u64>(),
        any::<Option<[u8; 5]>>(),
    );
    parts.prop_map(|((still_seconds, idle_seconds, usual_pause_seconds), state, is_waiting, count, wait_percents)| {
        let stack = vec![Frame { file: "SECRET/SECRET x.py".into(), ..frame(u32::MAX, "SECRET x", Some(0)) }];
        let groups = [("SECRET".into(), count), ("1".into(), count)].into();
        RankReport {
            state,
            stack,
            still_seconds,
            idle_seconds,
            usual_pause_seconds,
            groups,
            is_waiting,
            wait_percents,
            ..stepping()
        }
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(25), ..ProptestConfig::default() })]

    #[test]
    fn whatever_pods_report_the_status_settles_and_repeats_none_of_their_text(ranks in [any_rank(), any_rank(), any_rank(), any_rank()]) {
        let mut scene = Scene::probed(2);
        scene.all_report(|rank| ranks[usize::try_from(rank).unwrap()].clone());
        scene.settle();
        prop_assert!(!json!(scene.status()).to_string().contains("SECRET"));
    }
}
