//! From submission to running.

use serde_json::{from_value, json};
use trainyard_api::trainjob::State;
use trainyard_lifecycle::{ChildJob, JobSetChange, TrainJobFacts};

use crate::scene::{Scene, at};

#[test]
fn a_healthy_job_goes_through_its_states_with_no_condition() {
    let mut scene = Scene::submitted();
    scene.now = 2;
    assert_eq!(scene.settle(), [JobSetChange::Create]);
    let expected = json!({
        "state": "Pending", "startTime": at(2), "jobSetUID": "jobset-2", "restarts": 0, "readyNodes": 0, "totalNodes": 2,
        "chargedRestarts": 0,
        "attempts": [{"number": 0, "startTime": at(2), "trainingSeconds": 0, "lostSeconds": 0}],
        "timeSpent": {
            "queuedSeconds": 2, "startingSeconds": 0, "trainingSeconds": 0, "lostSeconds": 0,
            "phase": "Starting", "since": at(2), "accelerators": 0,
        },
    });
    assert_eq!(json!(scene.status()), expected);

    scene.count("fetch", |counts| counts.active = 1);
    assert_eq!(scene.settled_state(), State::Initializing);
    scene.count("fetch", |counts| counts.succeeded = 1);
    scene.count("node", |counts| counts.active = 1);
    assert_eq!(scene.settled_state(), State::Pending);
    scene.count("node", |counts| (counts.active, counts.ready) = (1, 1));
    assert_eq!(scene.settled_state(), State::Running);
    assert_eq!((scene.conditions(), &scene.status().diagnosis), (vec![], &None));
}

#[test]
fn counters_are_copied_in_the_specs_order() {
    let mut scene = Scene::created(false);
    scene.count("fetch", |counts| counts.succeeded = 1);
    scene.count("node", |counts| counts.active = 1);
    scene.settle();
    let expected = json!([
        {"name": "fetch", "ready": 0, "succeeded": 1, "failed": 0, "active": 0, "suspended": 0},
        {"name": "node", "ready": 0, "succeeded": 0, "failed": 0, "active": 1, "suspended": 0},
    ]);
    assert_eq!(json!(scene.status().jobs_status), expected);
}

#[test]
fn ready_nodes_are_the_trainers_ready_pods() {
    let mut scene = Scene::created(false);
    let child =
        |job: &str, deleting| ChildJob { replicated_job: job.into(), ready_pods: 1, deleting, ..<_>::default() };
    scene.children = vec![child("fetch", false), child("node", false), child("node", true)];
    scene.settle();
    assert_eq!(scene.status().ready_nodes, Some(1));
}

#[test]
fn pods_that_finish_one_by_one_do_not_make_the_job_pending() {
    let mut scene = Scene::running();
    scene.count("node", |counts| counts.active = 1);
    assert_eq!(scene.settled_state(), State::Running);
}

#[test]
fn a_group_restart_shows_until_the_pods_run_again() {
    let mut scene = Scene::running();
    scene.count("node", |counts| counts.failed = 1);
    scene.jobset().status.as_mut().unwrap().restarts = 1;
    assert_eq!(scene.settled_state(), State::Restarting);
    scene.count("node", |counts| counts.active = 1);
    assert_eq!(scene.settled_state(), State::Restarting);
    scene.count("node", |counts| counts.ready = 1);
    assert_eq!((scene.settled_state(), scene.status().restarts), (State::Running, Some(1)));
}

#[test]
fn a_progress_report_is_left_as_it_is() {
    let mut scene = Scene::running();
    let report = from_value(json!({"progressPercentage": 40, "lastUpdatedTime": at(5)})).ok();
    scene.job.status.as_mut().unwrap().trainer_status.clone_from(&report);
    scene.report("Completed", "AllJobsCompleted");
    scene.settle();
    assert_eq!(scene.status().trainer_status, report);
}

#[test]
fn a_job_of_another_controller_or_on_its_way_out_is_left_alone() {
    let job = Scene::submitted().job;
    let (mut foreign, mut deleting) = (job.clone(), job.clone());
    foreign.spec.managed_by = "kueue.x-k8s.io/multikueue".into();
    deleting.metadata.deletion_timestamp = Some(at(1));
    assert_eq!([job, foreign, deleting].each_ref().map(|it| TrainJobFacts::from(it).is_managed), [true, false, false]);
}
