//! Jobs that cannot start.

use trainyard_api::reason::Reason;
use trainyard_api::trainjob::State;
use trainyard_lifecycle::{Cause, ChildJob, JobSetChange};

use crate::pods::Cluster;
use crate::scene::{Scene, at};

#[test]
fn an_obstacle_is_named_until_it_is_gone() {
    let mut scene = Scene::submitted();
    scene.obstacle = Some(Cause::new(Reason::InvalidRuntime, "first", "mend it"));
    assert_eq!(scene.settled_state(), State::Misconfigured);

    (scene.now, scene.obstacle) = (30, Some(Cause::new(Reason::InvalidRuntime, "second", "mend it")));
    scene.settle();
    let (diagnosis, condition) = (scene.status().diagnosis.as_ref().unwrap(), &scene.status().conditions[0]);
    assert_eq!(scene.conditions(), ["Misconfigured=True:InvalidRuntime"]);
    assert_eq!([&diagnosis.message, &condition.message], ["second"; 2]);
    assert_eq!([&diagnosis.since, &condition.last_transition_time], [&at(0); 2]);

    scene.obstacle = None;
    assert_eq!(scene.settle(), [JobSetChange::Create]);
    assert_eq!((scene.conditions(), &scene.status().diagnosis), (vec![], &None));
}

#[test]
fn a_suspended_job_says_so_beside_its_obstacle() {
    let mut scene = Scene::submitted();
    scene.job.spec.suspend = true;
    scene.obstacle = Some(Cause::runtime_not_found(&scene.job.spec.runtime_ref));
    assert_eq!(scene.settled_state(), State::Misconfigured);
    assert_eq!(scene.conditions(), ["Suspended=True:Suspended", "Misconfigured=True:RuntimeNotFound"]);
}

#[test]
fn someone_elses_jobset_is_never_adopted_mirrored_or_deleted() {
    let mut earlier = Scene::submitted();
    earlier.job.metadata.uid = Some("earlier-uid".into());
    let mut unowned = earlier.new_jobset();
    unowned.metadata.owner_references = None;

    for (jobset, state, reason) in [
        (earlier.new_jobset(), State::Pending, Reason::WaitingForCleanup),
        (unowned, State::Misconfigured, Reason::NameConflict),
    ] {
        let mut scene = Scene::submitted();
        scene.job.spec.active_deadline_seconds = Some(10);
        scene.jobset = Some(jobset);
        scene.count("node", |counts| counts.succeeded = 1);
        scene.report("Completed", "AllJobsCompleted");
        assert_eq!(scene.settle(), []);
        let status = scene.status();
        assert_eq!((status.state, status.diagnosis.as_ref().unwrap().reason), (Some(state), reason));
        assert_eq!((&status.jobs_status, &status.jobset_uid, &status.start_time), (&vec![], &None, &None));

        scene.jobset().status = None;
        scene.now = 10;
        assert_eq!((scene.settle(), scene.settled_state()), (vec![], State::Failed));
    }
}

#[test]
fn a_job_that_jobset_cannot_make_is_named_until_it_exists() {
    let warn = |scene: &mut Scene, message| scene.record(("JobSet", "jobset-0"), "JobCreationFailed", message);
    let mut scene = Scene::created(false);
    scene.cluster = Some(Cluster::default());
    warn(&mut scene, "it already exists");
    assert_eq!(scene.settled_state(), State::Pending);

    warn(&mut scene, "earlier");
    warn(&mut scene, "over quota");
    assert_eq!(scene.settled_state(), State::Misconfigured);
    assert_eq!(scene.conditions(), ["Misconfigured=True:JobRefused"]);
    assert!(scene.status().conditions[0].message.ends_with("over quota"));

    scene.children =
        ["fetch", "node"].map(|name| ChildJob { replicated_job: name.into(), ..ChildJob::default() }).into();
    assert_eq!((scene.settled_state(), scene.conditions()), (State::Pending, vec![]));

    scene.children.clear();
    scene.jobset().status.get_or_insert_default().restarts = 1;
    assert_eq!((scene.settled_state(), scene.conditions()), (State::Restarting, vec![]));
}

#[test]
fn a_long_message_is_cut_between_characters() {
    let cause = Cause::new(Reason::JobSetRefused, "é".repeat(40_000), "");
    assert_eq!(cause.message(), format!("{}...", "é".repeat(510)));
}
