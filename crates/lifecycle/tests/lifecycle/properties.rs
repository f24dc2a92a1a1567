//! What holds for any order of events. The seed is fixed.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use trainyard_api::trainjob::{State, TrainJobStatus};
use trainyard_lifecycle::{Cause, JobSetChange};

use crate::scene::Scene;

#[derive(Clone, Copy, Debug)]
enum Event {
    ToggleSuspend,
    ToggleObstacle,
    TimePasses,
    PodsRun,
    Completes,
    Fails,
    JobSetIsDeleted,
    Reconcile,
    /// The action is performed, and the status is never stored.
    CrashAfterAction,
    /// The status is stored, and the action fails.
    ActionFails,
}

fn events() -> impl Strategy<Value = Vec<Event>> {
    use Event::*;
    let common = select(vec![ToggleSuspend, TimePasses, PodsRun, Reconcile, Reconcile, CrashAfterAction, ActionFails]);
    vec(prop_oneof![6 => common, 1 => select(vec![ToggleObstacle, Completes, Fails, JobSetIsDeleted])], 0..40)
}

fn happen(scene: &mut Scene, event: Event) {
    let at_work = scene.jobset.as_ref().is_some_and(|it| !it.is_suspended() && it.result().is_none());
    match event {
        Event::ToggleSuspend => scene.job.spec.suspend ^= true,
        Event::ToggleObstacle => {
            scene.obstacle = scene.obstacle.take().xor(Some(Cause::runtime_not_found(&scene.job.spec.runtime_ref)));
        }
        Event::TimePasses => scene.now += 30,
        Event::PodsRun if at_work => scene.count("node", |counts| (counts.active, counts.ready) = (1, 1)),
        Event::Completes if at_work => scene.report("Completed", "AllJobsCompleted"),
        Event::Fails if at_work => scene.report("Failed", "FailedJobs"),
        Event::PodsRun | Event::Completes | Event::Fails => {}
        Event::JobSetIsDeleted => scene.jobset = None,
        Event::Reconcile => drop(scene.settle()),
        Event::CrashAfterAction => scene.decide().jobset_change.iter().for_each(|action| scene.perform(action)),
        Event::ActionFails => drop(scene.store()),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, ..ProptestConfig::default() })]

    #[test]
    fn results_are_final_and_no_job_runs_twice(events in events(), deadline in prop::option::of(1..200_i64)) {
        let mut scene = Scene::submitted();
        scene.job.spec.active_deadline_seconds = deadline;
        for event in events {
            happen(&mut scene, event);
            let stored: TrainJobStatus = scene.job.status.clone().unwrap_or_default();
            let decision = scene.decide();
            if stored.is_finished() {
                prop_assert_eq!(&decision.status.conditions, &stored.conditions);
                let only_stops = matches!(decision.jobset_change, None | Some(JobSetChange::Update { suspend: true, .. }));
                prop_assert!(only_stops);
            } else {
                prop_assert_ne!(&decision.jobset_change, &Some(JobSetChange::Delete));
            }
            if stored.has_started() {
                prop_assert_ne!(&decision.jobset_change, &Some(JobSetChange::Create));
            }
            if decision.status.state == Some(State::Running) {
                prop_assert_eq!(&decision.status.conditions, &[]);
            }
            prop_assert!(decision.requeue_at.is_none_or(|time| time > crate::scene::at(scene.now).0));

            let mut again = scene.clone();
            again.store();
            prop_assert_eq!(again.decide().status, decision.status, "a second reconcile writes nothing");
        }
    }
}
