//! Suspend, resume, and moving a job in between.

use k8s_openapi::api::core::v1::{PodSchedulingGate, Toleration};
use trainyard_api::pod::{Placement, Placements};
use trainyard_api::trainjob::State;
use trainyard_lifecycle::{ChildJob, JobSetChange};

use crate::scene::{Scene, at};

fn only_suspend(suspend: bool) -> JobSetChange {
    JobSetChange::Update { suspend, placements: Placements::new() }
}

fn on(key: &str) -> Placement {
    Placement { node_selector: [(key.into(), "true".into())].into(), ..Placement::default() }
}

impl Scene {
    /// Edits the job's patches.
    fn want(&mut self, placement: Placement) {
        self.job.metadata.generation = self.job.metadata.generation.map(|generation| generation + 1);
        self.placements = Some([("node".into(), placement)].into());
    }

    fn template(&mut self) -> Placement {
        self.jobset().spec.replicated_jobs[1].template.spec.template.placement()
    }

    /// Has JobSet make the trainer's Job from its current template.
    fn make_child(&mut self) {
        let placement = self.template();
        self.children = vec![ChildJob { replicated_job: "node".into(), placement, idle: true, ..ChildJob::default() }];
    }

    fn suspended_on(placement: Placement) -> Self {
        let mut scene = Self::created(true);
        scene.want(placement);
        scene.settle();
        scene.make_child();
        scene
    }
}

#[test]
fn suspend_and_resume_touch_only_suspend_and_the_condition_follows_the_jobset() {
    let mut scene = Scene::running();
    scene.job.spec.suspend = true;
    scene.placements = None;
    assert_eq!(scene.store(), Some(only_suspend(true)), "suspending needs no runtime");
    assert_eq!(scene.status().state, Some(State::Running), "the JobSet is not suspended yet");
    assert_eq!(scene.settled_state(), State::Suspended);
    assert_eq!(scene.conditions(), ["Suspended=True:Suspended"]);

    scene.job.spec.suspend = false;
    assert_eq!(scene.settle(), [], "it stays suspended until it is known where the pods go");
    scene.want(Placement::default());
    assert_eq!(scene.store(), Some(only_suspend(false)));
    assert_eq!(scene.conditions(), ["Suspended=True:Suspended"]);
}

#[test]
fn a_resumed_job_loses_its_condition_once_its_pods_run() {
    let mut scene = Scene::created(true);
    assert_eq!(scene.status().start_time, None);
    (scene.now, scene.job.spec.suspend) = (60, false);
    assert_eq!(scene.settled_state(), State::Pending);
    assert_eq!(scene.conditions(), ["Suspended=False:Resumed"]);

    scene.now = 70;
    scene.count("node", |counts| counts.ready = 1);
    assert_eq!((scene.settled_state(), scene.conditions()), (State::Running, vec![]));
    assert_eq!([&scene.status().start_time, &scene.status().last_resume_time], [&Some(at(60)); 2]);
}

#[test]
fn counters_from_before_a_suspension_do_not_mean_running() {
    let mut scene = Scene::running();
    scene.job.spec.suspend = true;
    scene.settle();
    scene.report("Suspended", "SuspendedJobs");
    scene.job.spec.suspend = false;
    assert_eq!(scene.settled_state(), State::Pending);
}

#[test]
fn a_job_created_suspended_changes_its_status_once_more() {
    let mut scene = Scene::created(true);
    let first = scene.status().clone();
    scene.count("fetch", |_| {});
    scene.count("node", |counts| counts.suspended = 1);
    assert_eq!(scene.decide().status, first);
    scene.count("fetch", |counts| counts.suspended = 1);
    scene.settle();
    assert_eq!(scene.status().jobs_status.iter().map(|it| it.suspended).collect::<Vec<_>>(), [1, 1]);
}

#[test]
fn a_first_admission_places_and_resumes_in_one_write() {
    let mut scene = Scene::suspended_on(Placement::default());
    scene.want(on("spot"));
    scene.job.spec.suspend = false;
    assert!(matches!(scene.settle()[..], [JobSetChange::Update { suspend: false, .. }]));
    assert_eq!(scene.template().node_selector, on("spot").node_selector);
}

#[test]
fn a_job_that_holds_an_old_placement_is_made_again_before_the_resume() {
    let tolerating = Placement { tolerations: vec![Toleration::default()], ..Placement::default() };
    let gated = Placement { scheduling_gates: vec![PodSchedulingGate::default()], ..Placement::default() };
    let labelled = Placement { labels: on("old").node_selector, ..Placement::default() };
    let annotated = Placement { annotations: on("old").node_selector, ..Placement::default() };
    for old in [on("spot"), tolerating, gated, labelled, annotated] {
        let mut scene = Scene::suspended_on(old);
        scene.want(on("on-demand"));
        scene.job.spec.suspend = false;
        assert!(matches!(
            scene.settle()[..],
            [JobSetChange::Update { suspend: true, .. }, JobSetChange::DeleteJobs(_)]
        ));
        assert_eq!(scene.status().state, Some(State::Suspended));

        scene.make_child();
        assert_eq!(scene.settle(), [only_suspend(false)]);
    }
}

#[test]
fn a_moved_job_is_not_resumed_before_its_jobs_show() {
    let mut scene = Scene::created(true);
    scene.jobset().spec.replicated_jobs[1].template.spec.template.place(on("spot"));
    scene.make_child();
    let late = std::mem::take(&mut scene.children);
    scene.want(on("on-demand"));
    scene.job.spec.suspend = false;
    assert!(matches!(scene.settle()[..], [JobSetChange::Update { suspend: true, .. }]));

    scene.children = late;
    assert!(matches!(scene.settle()[..], [JobSetChange::DeleteJobs(_)]));
    scene.children.clear();
    assert_eq!(scene.settle(), []);
    scene.make_child();
    assert_eq!(scene.settle(), [only_suspend(false)]);
}

#[test]
fn a_stale_job_is_spared_while_it_has_pods_and_for_good_once_finished() {
    let mut scene = Scene::suspended_on(on("spot"));
    scene.children[0].idle = false;
    scene.want(on("on-demand"));
    scene.job.spec.suspend = false;
    assert!(matches!(scene.settle()[..], [JobSetChange::Update { suspend: true, .. }]));
    scene.children[0].finished = true;
    assert_eq!(scene.settle(), [only_suspend(false)]);
}

#[test]
fn what_another_webhook_adds_starts_no_loop() {
    let mut scene = Scene::suspended_on(on("spot"));
    scene.children[0].placement.node_selector.insert("added-to-jobs".into(), "x".into());
    scene.jobset().spec.replicated_jobs[1].template.spec.template.metadata.labels.insert("added".into(), "x".into());
    assert_eq!(scene.settle(), []);
}

#[test]
fn a_running_job_is_not_moved() {
    let mut scene = Scene::running();
    scene.want(on("spot"));
    assert_eq!(scene.settle(), []);
}
