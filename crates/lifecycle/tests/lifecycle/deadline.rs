//! `activeDeadlineSeconds`.

use trainyard_api::jobset::WITHHELD_TTL_ANNOTATION;
use trainyard_api::pod::Placements;
use trainyard_api::trainjob::State;
use trainyard_lifecycle::{Cause, JobSetChange};

use crate::scene::{Scene, at};

fn with_deadline(mut scene: Scene) -> Scene {
    scene.job.spec.active_deadline_seconds = Some(100);
    scene
}

fn suspension() -> JobSetChange {
    JobSetChange::Update { suspend: true, placements: Placements::new() }
}

#[test]
fn the_failure_is_stored_and_then_the_jobset_is_suspended_for_good() {
    let mut scene = with_deadline(Scene::running());
    scene.now = 99;
    assert_eq!((scene.decide().requeue_at, scene.settled_state()), (Some(at(100).0), State::Running));

    scene.now = 100;
    assert_eq!(scene.store(), None);
    assert_eq!(scene.conditions(), ["Failed=True:DeadlineExceeded"]);
    assert_eq!([scene.store(), scene.store()], [Some(suspension()), Some(suspension())]);
    assert_eq!(scene.status().jobs_status[0].active, 1, "the pods are still there");

    scene.settle();
    scene.count("node", |counts| counts.suspended = 1);
    for suspend in [true, false] {
        (scene.now, scene.job.spec.suspend) = (1_000_000, suspend);
        assert_eq!((scene.settle(), scene.conditions()), (vec![], vec!["Failed=True:DeadlineExceeded".into()]));
    }
    let counts = &scene.status().jobs_status[0];
    assert_eq!((counts.active, counts.ready, scene.decide().requeue_at), (0, 0, None));
}

#[test]
fn the_jobs_that_jobset_does_not_suspend_are_deleted_and_no_pod_is_blamed() {
    let mut scene = with_deadline(Scene::training(2));
    scene.now = 100;
    assert_eq!((scene.settle(), scene.decide().requeue_at), (vec![suspension()], Some(at(110).0)));
    scene.now = 110;
    let mut obeyed = scene.clone();
    obeyed.children[1].idle = true;
    assert_eq!(obeyed.settle(), []);

    let trainer = scene.children[1].clone();
    assert_eq!(scene.settle(), [JobSetChange::DeleteJobs(vec![trainer])]);
    scene.delete(0);
    scene.crash(0, 143, "");
    assert_eq!(scene.failure(), None);
}

#[test]
fn the_jobs_are_deleted_too_if_the_jobset_cannot_be_suspended() {
    let mut scene = with_deadline(Scene::training(2));
    scene.now = 100;
    assert_eq!([scene.store(), scene.store()], [None, Some(suspension())]);
    scene.now = 110;
    let trainer = scene.children[1].clone();
    assert_eq!(scene.store(), Some(JobSetChange::SuspendOrDeleteJobs(vec![trainer])));
    scene.children[1].deleting = true;
    assert_eq!(scene.store(), Some(suspension()));
}

#[test]
fn only_the_runtimes_time_to_live_deletes_the_stopped_jobset() {
    let mut scene = with_deadline(Scene::running());
    scene.jobset().metadata.annotations = Some([(WITHHELD_TTL_ANNOTATION.into(), "60".into())].into());
    scene.now = 100;
    assert_eq!((scene.settle(), scene.decide().requeue_at), (vec![suspension()], Some(at(160).0)));
    scene.now = 160;
    assert_eq!((scene.settle(), scene.settled_state()), (vec![JobSetChange::Delete], State::Failed));
}

#[test]
fn the_clock_stops_while_suspended_and_starts_anew_on_resume() {
    let mut scene = with_deadline(Scene::running());
    (scene.now, scene.job.spec.suspend) = (90, true);
    scene.settle();
    scene.now = 500;
    assert_eq!((scene.settled_state(), scene.decide().requeue_at), (State::Suspended, None));

    scene.job.spec.suspend = false;
    assert_eq!(scene.settled_state(), State::Running);
    scene.now = 550;
    assert_eq!((scene.conditions(), scene.decide().requeue_at), (vec![], Some(at(600).0)));
}

#[test]
fn the_clock_runs_for_a_job_that_cannot_start_and_the_cause_is_kept() {
    let mut scene = with_deadline(Scene::submitted());
    scene.obstacle = Some(Cause::runtime_not_found(&scene.job.spec.runtime_ref));
    assert_eq!((scene.settled_state(), scene.decide().requeue_at), (State::Misconfigured, Some(at(100).0)));
    scene.now = 100;
    scene.settle();
    assert_eq!(scene.conditions(), ["Failed=True:DeadlineExceeded"]);
    assert!(scene.status().conditions[0].message.contains("there is no ClusterTrainingRuntime"));
}

#[test]
fn a_result_that_is_read_late_still_counts() {
    let mut scene = with_deadline(Scene::running());
    scene.report("Completed", "AllJobsCompleted");
    scene.now = 1000;
    assert_eq!((scene.settle(), scene.settled_state()), (vec![], State::Complete));
}

#[test]
fn a_deadline_beyond_the_calendar_never_comes() {
    let mut scene = Scene::running();
    scene.job.spec.active_deadline_seconds = Some(i64::MAX);
    assert_eq!((scene.settled_state(), scene.decide().requeue_at), (State::Running, None));
}
