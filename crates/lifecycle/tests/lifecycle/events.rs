//! Which changes draw an Event, and which writes can wait.

use serde_json::{from_value, json};
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::{State, TrainJobStatus};
use trainyard_lifecycle::{Cause, events_for, is_minor_change, unreadable};

use crate::scene::{Scene, at};

impl Scene {
    /// Settles, and returns the reasons of the Events, with `!` for a warning, and whether the write could wait.
    fn news(&mut self) -> (String, bool) {
        let old = self.job.status.clone().unwrap_or_default();
        self.settle();
        let reasons = events_for(&old, self.status()).into_iter();
        let reasons: Vec<_> = reasons.map(|it| it.reason + if it.is_warning { "!" } else { "" }).collect();
        (reasons.join(" "), is_minor_change(&old, self.status()))
    }
}

#[test]
fn each_milestone_draws_one_event_and_is_written_at_once() {
    let mut scene = Scene::submitted();
    scene.job.spec.suspend = true;
    assert_eq!(scene.news(), (String::new(), false));
    scene.job.spec.suspend = false;
    assert_eq!(scene.news(), ("Resumed".into(), false));
    scene.count("node", |counts| counts.active = 1);
    assert_eq!(scene.news(), (String::new(), true));
    scene.count("node", |counts| counts.ready = 1);
    assert_eq!(scene.news(), ("Running".into(), false));
    scene.count("node", |_| {});
    scene.jobset().status.as_mut().unwrap().restarts = 1;
    assert_eq!(scene.news(), ("Restarting!".into(), false));
    scene.job.spec.suspend = true;
    assert_eq!(scene.news(), ("Suspended".into(), false));
    scene.report("Completed", "AllJobsCompleted");
    assert_eq!(scene.news(), ("Complete".into(), false));
    assert_eq!(scene.news().0, "");
}

#[test]
fn no_restart_is_announced_with_the_end_or_after_it() {
    let mut scene = Scene::running();
    scene.report("Failed", "ReachedMaxRestarts");
    for (restarts, news) in [(1, "JobSetFailed!"), (2, "")] {
        scene.jobset().status.as_mut().unwrap().restarts = restarts;
        assert_eq!(scene.news().0, news);
    }
}

#[test]
fn a_diagnosis_is_announced_once_whatever_its_wording() {
    let mut scene = Scene::submitted();
    scene.obstacle = Some(Cause::new(Reason::JobSetRefused, "request 1 was denied", "ask"));
    assert_eq!(scene.news(), ("JobSetRefused!".into(), false));
    scene.obstacle = Some(Cause::new(Reason::JobSetRefused, "request 2 was denied", "ask"));
    assert_eq!(scene.news(), (String::new(), true));
    scene.obstacle = Some(Cause::new(Reason::WaitingForCleanup, "soon", "wait"));
    assert_eq!(scene.news(), ("WaitingForCleanup".into(), false));
}

#[test]
fn an_unreadable_job_says_so_unless_it_has_finished() {
    let mut scene = Scene::running();
    let status = unreadable(scene.status().clone(), "JobSet", "no", at(5).0);
    assert_eq!((status.state, &status.start_time), (Some(State::Misconfigured), &scene.status().start_time));
    assert_eq!(status.diagnosis.as_ref().unwrap().message, "the JobSet cannot be read: no");
    assert_eq!(unreadable(status.clone(), "JobSet", "no", at(9).0), status);

    scene.report("Completed", "AllJobsCompleted");
    scene.settle();
    assert_eq!(&unreadable(scene.status().clone(), "JobSet", "no", at(9).0), scene.status());
}

#[test]
fn a_state_and_reason_from_a_later_release_do_not_hide_the_rest() {
    let diagnosis = json!({"reason": "Novel", "message": "", "hint": "", "since": at(0)});
    let status: TrainJobStatus = from_value(json!({"state": "Novel", "diagnosis": diagnosis, "restarts": 2})).unwrap();
    assert_eq!(json!(status), json!({"diagnosis": diagnosis, "restarts": 2}));
}

#[test]
fn a_queued_job_says_so_however_long_it_waits_and_draws_an_event_only_if_it_is_put_back() {
    let mut scene = Scene::submitted();
    scene.job.metadata.labels = from_value(json!({"kueue.x-k8s.io/queue-name": "team"})).unwrap();
    scene.job.spec.suspend = true;
    assert_eq!(scene.news().0, "");
    scene.now = 1_000_000;
    assert_eq!((scene.news().0.as_str(), scene.decide().requeue_at), ("", None));
    assert_eq!(scene.conditions(), ["Suspended=True:Suspended"]);
    let diagnosis = scene.status().diagnosis.clone().unwrap();
    assert_eq!(diagnosis.message, "the job waits for its queue \"team\" to admit it");

    scene.job.spec.suspend = false;
    scene.count("node", |counts| (counts.active, counts.ready) = (1, 1));
    assert_eq!((scene.settled_state(), &scene.status().diagnosis), (State::Running, &None));
    scene.job.spec.suspend = true;
    assert_eq!(scene.news().0, "Suspended Queued");
}
