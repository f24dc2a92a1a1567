//! `on-stall` and `ttl-after-finished`.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::json;
use trainyard_api::pod::Placements;
use trainyard_api::reason::Reason::{
    self, CrashLoop, JobSetNotResponding, NoProgress, NodeLost, PodStuckTerminating, SidecarStillRunning,
};
use trainyard_api::trainjob::State;
use trainyard_lifecycle::{ChildJob, JobSetChange};

use crate::output::{HOUR, MINUTE, WELL, stalled};
use crate::scene::{Scene, at};

const RESTARTING: (State, Option<Reason>) = (State::Restarting, None);

fn asking(remedy: &str) -> Scene {
    let mut scene = Scene::with_coordinator(2);
    scene.set("on-stall", remedy);
    scene.print(0, [0], "starting");
    scene
}

/// The cluster's part of a restart. The old pods are remembered as they ended.
fn replace_deleted_job(scene: &mut Scene) {
    let Some(old) = scene.children.pop_if(|child| child.deleting) else { return };
    let (uid, count) = (format!("{}+", old.uid), scene.cluster().pods.len());
    for pod in count - 2..count {
        scene.delete(pod);
        let state = scene.run_until_now(pod, 137, "");
        scene.set_container(pod, "Failed", json!({"state": state}));
    }
    for index in 0..2 {
        scene.add_pod("node", index);
        let pod = scene.cluster().pods.len() - 1;
        scene.pod(pod)["metadata"]["ownerReferences"][0]["uid"] = uid.as_str().into();
        scene.set_container(pod, "Running", json!({"state": {"running": {"startedAt": at(scene.now)}}}));
        scene.print(pod, [scene.now], "starting");
    }
    scene.children.push(ChildJob { uid, deleting: false, ready_pods: 2, ..old });
}

#[test]
fn a_stall_is_stored_then_its_restart_and_only_then_is_the_trainers_job_deleted() {
    let mut scene = asking("restart");
    scene.now = HOUR;
    scene.read_what_is_due();
    assert_eq!((scene.store(), scene.status().state), (None, Some(State::Stalled)));
    assert_eq!(
        (scene.store(), scene.status().state, scene.status().restarts),
        (None, Some(State::Restarting), Some(1))
    );
    assert_eq!(
        scene.settle(),
        [JobSetChange::DeleteJobs(vec![ChildJob { deleting: false, ..scene.children[1].clone() }])]
    );
    replace_deleted_job(&mut scene);
    assert_eq!((scene.verdict(), scene.failure(), scene.status().restarts), (WELL, None, Some(1)));
}

#[test]
fn a_crash_after_a_restart_for_a_stall_is_news_and_both_kinds_count() {
    let mut scene = asking("restart");
    scene.run_until(30 * MINUTE);
    replace_deleted_job(&mut scene);
    scene.verdict_at(31 * MINUTE);
    scene.crash(3, 2, "");
    scene.restart();
    assert_eq!((scene.blame(), scene.status().restarts), ("p3 ContainerFailed".into(), Some(2)));
    assert_eq!(scene.verdict().0, State::Restarting);
}

#[test]
fn pods_that_do_not_stop_keep_the_job_stalled_and_use_no_further_restart() {
    let mut scene = asking("restart");
    scene.set("max-stall-restarts", "1");
    assert_eq!(scene.run_until(30 * MINUTE), [(30, RESTARTING)]);
    scene.delete(0);
    assert_eq!(scene.run_until(10 * HOUR), [(31, stalled(PodStuckTerminating))]);
    scene.set("on-stall", "fail");
    assert_eq!(scene.verdict(), (State::Failed, Some(PodStuckTerminating)));
}

#[test]
fn a_controller_that_does_not_make_the_job_again_is_named_and_nothing_more_is_asked_of_it() {
    let mut scene = asking("restart");
    scene.run_until(30 * MINUTE);
    scene.children.pop();
    scene.cluster().pods.clear();
    assert_eq!(scene.verdict_at(40 * MINUTE), RESTARTING);
    assert_eq!(scene.run_until(10 * HOUR).last(), Some(&(45, stalled(JobSetNotResponding))));
    assert_eq!(scene.status().restarts, Some(1));
}

#[test]
fn a_node_gets_five_minutes_to_come_back_and_an_empty_log_is_never_acted_on() {
    let mut scene = asking("fail");
    scene.lose_node();
    assert_eq!(scene.run_until(HOUR), [(1, stalled(NodeLost)), (5, (State::Failed, Some(NodeLost)))]);

    let mut scene = asking("fail");
    scene.output().lines.clear();
    assert_eq!(scene.verdict_at(HOUR), stalled(NoProgress));
    let mut rotated = scene.clone();
    rotated.print_steps(0, 62 * MINUTE, 2 * HOUR);
    assert_eq!(rotated.run_until(2 * HOUR), [(62, WELL)]);
    assert_eq!(scene.run_until(10 * HOUR), []);
    assert!(scene.diagnosis().hint.starts_with("on-stall does not act on this"));
}

#[test]
fn a_job_fails_first_and_its_jobset_is_suspended_after() {
    let mut scene = asking("fail");
    scene.now = HOUR;
    assert_eq!(scene.settle(), [JobSetChange::Update { suspend: true, placements: Placements::new() }]);
    assert_eq!(
        (scene.verdict(), scene.conditions()),
        ((State::Failed, Some(NoProgress)), vec!["Failed=True:Stalled".into()])
    );
}

#[test]
fn neither_remedy_acts_on_training_that_has_finished() {
    for remedy in ["restart", "fail"] {
        let mut scene = asking(remedy);
        (0..2).for_each(|pod| scene.linger(pod, 0));
        let mut failed = scene.clone();
        assert_eq!(scene.run_until(10 * HOUR), [(5, stalled(SidecarStillRunning))]);
        failed.linger(1, 1);
        assert!(matches!(failed.run_until(5 * MINUTE)[..], [(5, (State::Restarting | State::Failed, _))]));
    }

    let mut scene = asking("restart");
    scene.now = HOUR;
    scene.read_what_is_due();
    (0..2).for_each(|_| drop(scene.store()));
    scene.count("node", |counts| counts.succeeded = 1);
    assert_eq!((scene.settle(), scene.status().recoveries()), (vec![], 1));
}

#[test]
fn a_loop_that_jobset_restarts_by_itself_only_counts_against_the_budget() {
    let mut scene = Scene::with_coordinator(1);
    scene.set("on-stall", "restart");
    scene.set("max-stall-restarts", "2");
    let verdicts = [(); 5].map(|()| {
        scene.crash_after(MINUTE);
        scene.verdict()
    });
    assert_eq!(verdicts[2..], [stalled(CrashLoop), stalled(CrashLoop), (State::Failed, Some(CrashLoop))]);
    assert_eq!(scene.status().recovery, None);
}

#[derive(Clone, Copy, Debug)]
enum Step {
    TimePasses,
    /// Its status is stored, and its action is not performed.
    OperatorCrashesBeforeActing,
    /// Its action is performed, and its status is not stored.
    OperatorCrashesAfterActing,
    OperatorForgets,
    JobIsReplaced,
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 300, ..ProptestConfig::default() })]

    #[test]
    fn each_stored_restart_is_done_exactly_once_wherever_the_operator_crashes(
        most in 0..4_i32,
        steps in vec(select(vec![
            Step::TimePasses, Step::OperatorCrashesBeforeActing, Step::OperatorCrashesBeforeActing,
            Step::OperatorCrashesAfterActing, Step::OperatorForgets, Step::JobIsReplaced,
        ]), 0..60),
    ) {
        let mut scene = asking("restart");
        scene.set("max-stall-restarts", &most.to_string());
        let replacements = |scene: &Scene| i32::try_from(scene.children[1].uid.matches('+').count()).unwrap();
        let calm = [Step::TimePasses, Step::OperatorCrashesBeforeActing, Step::OperatorCrashesAfterActing, Step::JobIsReplaced];
        for step in steps.into_iter().chain(calm.repeat(16)) {
            scene.read_what_is_due();
            scene.children[1].idle = scene.jobset().is_suspended();
            match step {
                Step::TimePasses => {
                    scene.now += 20 * MINUTE;
                    scene.cluster().pods.retain(|pod| pod["status"]["phase"] == "Running");
                }
                Step::OperatorCrashesBeforeActing => drop(scene.store()),
                Step::OperatorCrashesAfterActing => scene.decide().jobset_change.iter().for_each(|action| scene.perform(action)),
                Step::OperatorForgets => scene.output().log_activity.clear(),
                Step::JobIsReplaced => replace_deleted_job(&mut scene),
            }
            prop_assert!((0..=1).contains(&(scene.status().recoveries() - replacements(&scene))));
            prop_assert!(!scene.children[0].deleting && scene.status().last_failure.is_none());
        }
        prop_assert_eq!((replacements(&scene), scene.status().restarts), (most, Some(most)));
        prop_assert_eq!(scene.conditions(), ["Failed=True:ReachedMaxStallRestarts"]);
        prop_assert!(scene.jobset().is_suspended());
    }
}
