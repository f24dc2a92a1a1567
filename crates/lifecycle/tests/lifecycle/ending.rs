//! Results are final, and no job runs twice unasked.

use serde_json::{from_value, json};
use trainyard_api::jobset::WITHHELD_TTL_ANNOTATION;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::State;
use trainyard_lifecycle::JobSetChange;

use crate::scene::{Scene, at};

#[test]
fn the_jobsets_result_is_copied_and_outlives_the_jobset() {
    for (type_, reason, condition, state, diagnosis) in [
        ("Completed", "AllJobsCompleted", "Complete=True:AllJobsCompleted", State::Complete, None),
        ("Failed", "ReachedMaxRestarts", "Failed=True:ReachedMaxRestarts", State::Failed, Some(Reason::JobSetFailed)),
    ] {
        let mut scene = Scene::running();
        scene.now = 30;
        scene.report(type_, reason);
        scene.now = 40;
        assert_eq!(scene.settled_state(), state);
        assert_eq!(scene.status().conditions[0].message, "why");
        assert_eq!(scene.status().diagnosis.as_ref().map(|it| it.reason), diagnosis);

        scene.jobset = None;
        scene.job.spec.suspend = true;
        assert_eq!(scene.settle(), []);
        assert_eq!(scene.conditions(), [condition]);
        assert_eq!(scene.status().completion_time, Some(at(30)));
    }
}

#[test]
fn the_ttl_is_released_only_after_the_result_is_stored() {
    let mut scene = Scene::running();
    scene.jobset().metadata.annotations = Some([(WITHHELD_TTL_ANNOTATION.into(), "0".into())].into());
    assert_eq!(scene.settle(), []);
    scene.report("Completed", "AllJobsCompleted");
    assert_eq!(scene.store(), None);
    assert_eq!(scene.settle(), [JobSetChange::ReleaseTtl(0)]);
}

#[test]
fn a_jobset_that_vanishes_after_the_start_fails_the_job() {
    let (mut gone, mut going, mut suspended) = (Scene::running(), Scene::running(), Scene::running());
    gone.jobset = None;
    going.jobset().metadata.deletion_timestamp = Some(at(9));
    suspended.job.spec.suspend = true;
    suspended.settle();
    suspended.jobset = None;
    for mut scene in [gone, going, suspended] {
        assert_eq!(scene.settle(), []);
        assert_eq!(scene.conditions(), ["Failed=True:JobSetDeleted"]);
    }
}

#[test]
fn a_jobset_that_vanishes_before_the_start_is_made_again() {
    let mut scene = Scene::created(true);
    scene.jobset().metadata.deletion_timestamp = Some(at(9));
    assert_eq!(scene.settle(), []);
    assert_eq!(scene.status().diagnosis.as_ref().unwrap().reason, Reason::WaitingForCleanup);
    (scene.jobset, scene.now) = (None, 10);
    assert_eq!(scene.settle(), [JobSetChange::Create]);
    assert_eq!((scene.status().jobset_uid.as_deref(), &scene.status().diagnosis), (Some("jobset-10"), &None));
}

#[test]
fn a_result_is_read_from_a_jobset_that_is_being_deleted() {
    let mut scene = Scene::running();
    scene.report("Completed", "AllJobsCompleted");
    scene.jobset().metadata.deletion_timestamp = Some(at(9));
    assert_eq!(scene.settled_state(), State::Complete);
}

#[test]
fn an_unknown_kind_of_runtime_fails_the_job() {
    for runtime in [json!({"name": "base", "kind": "Runtime"}), json!({"name": "base", "apiGroup": "example.com"})] {
        let mut scene = Scene::submitted();
        scene.job.spec.runtime_ref = from_value(runtime).unwrap();
        assert_eq!(scene.settle(), []);
        assert_eq!(scene.conditions(), ["Failed=True:TrainingRuntimeNotSupported"]);
    }
}

#[test]
fn a_job_that_kubeflow_trainer_ran_is_not_run_again() {
    let failed =
        json!({"type": "Failed", "status": "True", "reason": "FailedJobs", "message": "", "lastTransitionTime": at(5)});
    let counts = json!({"name": "node", "ready": 1, "succeeded": 0, "failed": 0, "active": 1, "suspended": 0});
    for (status, condition) in [
        (json!({"conditions": [failed]}), "Failed=True:FailedJobs"),
        (json!({"jobsStatus": [counts]}), "Failed=True:JobSetDeleted"),
    ] {
        let mut scene = Scene::submitted();
        scene.job.status = Some(from_value(status).unwrap());
        assert_eq!(scene.settle(), []);
        assert_eq!((scene.conditions(), scene.status().state), (vec![condition.into()], Some(State::Failed)));
    }
}
