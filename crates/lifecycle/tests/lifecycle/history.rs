//! A job's attempts, and where its time goes.

use serde_json::{from_value, json};
use trainyard_api::probe::RankReport;
use trainyard_api::trainjob::{State, TimePhase};
use trainyard_lifecycle::{AcceleratorTime, goodput};

use crate::probes::{loading, stepping, waiting_in};
use crate::scene::{Scene, at};
use crate::supervised::STEPS;

impl Scene {
    /// The seconds queued, starting, training and lost.
    fn seconds(&mut self) -> [i64; 4] {
        self.settle();
        let spent = self.status().time_spent.as_ref().unwrap().at(at(self.now).0);
        [TimePhase::Queued, TimePhase::Starting, TimePhase::Training, TimePhase::Lost].map(|it| spent.seconds(it))
    }

    fn has_stepped_for(&mut self, seconds: u32) {
        self.all_report(|_| RankReport { stepping_seconds: Some(seconds), ..stepping() });
        self.settle();
    }
}

#[test]
fn a_queue_and_a_start_are_told_apart_and_passing_time_changes_no_status() {
    let mut scene = Scene::created(true);
    assert_eq!((&scene.status().time_spent, &*scene.status().attempts), (&None, &[][..]));
    (scene.now, scene.job.spec.suspend) = (100, false);
    scene.settle();
    scene.now += 20;
    scene.count("node", |counts| (counts.active, counts.ready) = (1, 1));
    scene.settle();
    let running = scene.status().clone();
    scene.now += 1000;
    assert_eq!((scene.seconds(), scene.status()), ([100, 20, 1000, 0], &running));

    scene.job.spec.suspend = true;
    scene.settle();
    scene.now += 7;
    scene.report("Completed", "AllJobsCompleted");
    scene.now += 500;
    assert_eq!(scene.seconds(), [107, 20, 1000, 0]);
    let only = json!([{
        "number": 0, "startTime": at(100), "endTime": at(1127), "charged": false, "trainingSeconds": 1000, "lostSeconds": 0,
    }]);
    assert_eq!(json!(scene.status().attempts), only);
}

#[test]
fn the_scripts_own_start_is_no_training_and_after_a_crash_it_is_lost() {
    let mut scene = Scene::on_nodes(["a", "b"]);
    scene.now += 100;
    scene.has_stepped_for(60);
    assert_eq!(scene.seconds(), [0, 40, 60, 0]);
    scene.lose_pod_after(10, 1, STEPS);
    scene.new_pods(["a", "b"]);
    scene.now += 50;
    scene.has_stepped_for(20);
    assert_eq!(scene.seconds(), [0, 40, 90, 35]);
    let failed = &scene.status().attempts[0];
    assert_eq!((failed.training_seconds, failed.lost_seconds, failed.node.as_deref()), (70, 35, Some("b")));

    // This attempt never gets to a step.
    scene.lose_pod_after(0, 0, STEPS);
    scene.new_pods(["a", "b"]);
    scene.lose_pod_after(25, 0, "");
    assert_eq!(scene.seconds(), [0, 40, 90, 70]);
    let lost: Vec<_> = scene.status().attempts.iter().map(|it| it.lost_seconds).collect();
    assert_eq!(lost, [35, 5, 25, 0]);
}

#[test]
fn a_stall_is_lost_from_its_beginning_and_a_pause_that_ends_in_time_is_not() {
    let mut scene = Scene::on_nodes(["a", "b"]);
    scene.jobset().spec.replicated_jobs[1].template.spec.template.spec.containers[0].resources =
        from_value(json!({"limits": {"nvidia.com/gpu": "4"}})).unwrap();
    let hang = |scene: &mut Scene, seconds| {
        scene.all_report(|rank| if rank == 2 { loading(seconds) } else { waiting_in("all_reduce", seconds) });
        scene.settled_state()
    };
    scene.now = 100;
    assert_eq!(hang(&mut scene, 45), State::Running);
    scene.all_report(|_| stepping());
    assert_eq!(scene.seconds(), [0, 0, 100, 0]);

    let before = scene.status().clone();
    scene.now = 2400;
    assert_eq!(hang(&mut scene, 1800), State::Stalled);
    assert_eq!((scene.seconds(), goodput([scene.status()], at(2400).0)), ([0, 0, 600, 1800], Some(0.25)));
    let lost = |held, lost| Some(AcceleratorTime { held, starting: 0.0, lost, reason: "RankBehind".into() });
    assert_eq!(AcceleratorTime::in_hindsight(&before, scene.status(), at(2400).0), lost(0.0, 8.0 * 1800.0));
    assert_eq!(AcceleratorTime::of_interval(scene.status(), 5.0), lost(40.0, 40.0));
}

#[test]
fn a_job_that_an_earlier_release_ran_counts_from_now_and_a_finished_one_is_left_as_it_is() {
    for is_finished in [false, true] {
        let mut scene = Scene::on_nodes(["a", "b"]);
        scene.lose_pod_after(30, 0, "");
        scene.new_pods(["a", "b"]);
        if is_finished {
            scene.report("Completed", "AllJobsCompleted");
            scene.settle();
        }
        let status = scene.job.status.as_mut().unwrap();
        (status.attempts, status.time_spent, status.charged_restarts) = (Vec::new(), None, None);
        let stored = status.clone();
        scene.now += 1000;
        assert_eq!(scene.settle(), []);
        if is_finished {
            assert_eq!(*scene.status(), stored);
        } else {
            assert_eq!((scene.seconds(), scene.status().charged_restarts), ([0; 4], Some(1)));
        }
    }
}

#[test]
fn a_job_in_a_crash_loop_trains_between_its_crashes() {
    let mut scene = Scene::on_nodes(["a", "b"]);
    for _ in 0..5 {
        scene.lose_pod_after(30, 1, STEPS);
        scene.new_pods(["a", "b"]);
    }
    assert_eq!((scene.seconds(), scene.settled_state()), ([0, 0, 150, 25], State::Stalled));
}
