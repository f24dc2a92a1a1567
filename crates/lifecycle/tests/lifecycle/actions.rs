//! Which writes are due, and in which order.

use std::sync::Arc;

use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use serde_json::{from_value, json};
use trainyard_api::podgroup::Scheduler;
use trainyard_api::runtime::{Runtime, RuntimeKind};
use trainyard_api::settings::Settings;
use trainyard_lifecycle::TrainJobFacts;
use trainyard_lifecycle::actions::{self, Desired, Inputs, Snapshot, Stored, StoredConfigMap, StoredPodGroup};

use crate::scene::{Scene, at};

const KUEUE: &str = "trainyard.dev/needed-by-kueue";

#[derive(Default)]
struct Surroundings {
    may_have_run: bool,
    settings: Settings,
    runtime: Option<Runtime>,
    stored: Stored,
    desired: Desired,
}

fn variant(action: &actions::Action) -> String {
    format!("{action:?}").chars().take_while(char::is_ascii_alphabetic).collect()
}

impl Surroundings {
    fn decide<T>(&self, scene: &Scene, inspect: impl FnOnce(actions::Actions) -> T) -> T {
        let change = scene.decide().jobset_change;
        scene.observe(|observed| {
            let inputs = Inputs {
                observed: *observed,
                jobset_change: change.as_ref(),
                jobset_is_unreadable: false,
                may_have_run: self.may_have_run,
                settings: &self.settings,
                live_runtime: self.runtime.as_ref(),
                stored: &self.stored,
                desired: &self.desired,
            };
            inspect(actions::decide(&inputs, at(scene.now).0))
        })
    }

    /// Returns each sequence as the names of its actions, and then the reason of its obstacle.
    fn sequences(&self, scene: &Scene) -> Vec<String> {
        let describe = |sequence: &actions::Sequence| {
            let obstacle = sequence.obstacle.as_ref().map(|it| it.reason().to_string());
            sequence.actions.iter().map(variant).chain(obstacle).collect::<Vec<_>>().join(" ")
        };
        self.decide(scene, |actions| actions.sequences.iter().map(describe).collect())
    }
}

fn config_map(name: &str) -> ConfigMap {
    from_value(json!({"metadata": {"name": name}, "data": {"key": name}})).unwrap()
}

fn for_new_jobset(scene: &Scene) -> Surroundings {
    let snapshot = Snapshot::New(config_map("snapshot"));
    Surroundings { desired: Desired { snapshot, jobset: Some(scene.new_jobset()), ..<_>::default() }, ..<_>::default() }
}

#[test]
fn a_job_that_runs_well_or_waits_in_a_queue_needs_no_write() {
    for scene in [Scene::running(), Scene::created(true)] {
        assert_eq!(Surroundings::default().sequences(&scene), [""; 0]);
    }
}

#[test]
fn a_jobset_is_created_after_all_that_its_pods_need() {
    let scene = Scene::submitted();
    let mut around = for_new_jobset(&scene);
    around.desired.ssh_keys = Some(Secret::default());
    around.desired.hostfile = Some(config_map("hostfile"));
    around.desired.scheduler = Some(Scheduler::Volcano);
    around.desired.pod_groups = vec![from_value(json!({"metadata": {"name": "demo"}, "spec": {}})).unwrap()];
    let expected = "EnsureConfigMap RequireValidJobSet CreateSshKeys EnsureConfigMap EnsurePodGroup CreateJobSet";
    assert_eq!(around.sequences(&scene), [expected]);
}

#[test]
fn a_job_that_may_have_run_is_read_again_before_it_gets_a_jobset_and_an_equal_snapshot_is_not_written() {
    let scene = Scene::submitted();
    let mut around = Surroundings { may_have_run: true, ..for_new_jobset(&scene) };
    let ConfigMap { metadata, data, .. } = config_map("snapshot");
    around.stored.config_maps = vec![Arc::new(StoredConfigMap { metadata, has_our_label: true, data: Arc::new(data) })];
    assert_eq!(around.sequences(&scene), ["RequireCurrentJob CreateJobSet"]);
}

#[test]
fn pods_that_report_their_progress_are_not_made_before_the_operator_has_a_certificate() {
    let scene = Scene::submitted();
    let mut around = for_new_jobset(&scene);
    around.desired.reports_progress = true;
    assert_eq!(around.sequences(&scene), ["EnsureConfigMap ClusterUnavailable"]);
    around.desired.authority = Some(config_map("authority"));
    assert_eq!(around.sequences(&scene), ["EnsureConfigMap EnsureConfigMap CreateJobSet"]);
}

#[test]
fn a_share_of_a_queue_is_given_back_only_once_the_jobset_is_suspended() {
    let (mut scene, mut around) = (Scene::running(), Surroundings::default());
    let group = |scheduler| StoredPodGroup { scheduler, name: "demo".into(), uid: "g".into(), deleting: false };
    around.stored.pod_groups = Scheduler::ALL.map(group).into();
    assert_eq!(around.sequences(&scene), [""; 0]);
    scene.job.spec.suspend = true;
    assert_eq!(around.sequences(&scene), ["UpdateJobSet DeletePodGroup"]);
    scene.settle();
    assert_eq!(around.sequences(&scene), ["DeletePodGroup"]);
}

#[test]
fn only_a_finished_job_is_deleted_and_only_after_its_time_to_live() {
    let (running, mut finished) = (Scene::running(), Scene::running());
    finished.now = 100;
    finished.report("Failed", "FailedJobs");
    finished.settle();
    for (ttl, expected, requeue) in
        [("never", None, None), ("0s", Some("RequireCurrentJob DeleteTrainJob"), None), ("1h", None, Some(3700))]
    {
        let mut around = Surroundings::default();
        around.settings.set("ttl-after-finished", ttl).unwrap();
        assert_eq!(around.sequences(&finished), Vec::from_iter(expected), "{ttl}");
        assert_eq!(around.decide(&finished, |it| it.requeue_at), requeue.map(|it| at(it).0), "{ttl}");
        assert_eq!(around.sequences(&running), [""; 0], "{ttl}");
    }
}

#[test]
fn a_runtime_is_held_until_a_minute_after_its_last_job_under_kueue_has_finished() {
    let mut scene = Scene::running();
    let runtime = json!({
        "apiVersion": trainyard_api::API_VERSION, "kind": "ClusterTrainingRuntime", "metadata": {"name": "base"}, "spec": {},
    });
    let around = Surroundings { runtime: from_value(runtime).unwrap(), ..<_>::default() };
    assert_eq!(around.sequences(&scene), [""; 0]);
    scene.job.spec.runtime_patches = from_value(json!([{"manager": "kueue.x-k8s.io/manager"}])).unwrap();
    assert_eq!(around.sequences(&scene), ["SetRuntimeFinalizers"]);

    let held = from_value(json!({"name": "base", "finalizers": ["other", KUEUE]})).unwrap();
    let released = |scene: &Scene, now| {
        let job = TrainJobFacts::from(&scene.job);
        let change =
            actions::release_runtime(RuntimeKind::ClusterTrainingRuntime, &held, [&job].into_iter(), at(now).0);
        change.map(|it| it.finalizers.join(" "))
    };
    assert_eq!(released(&scene, 1000), None);
    scene.report("Completed", "AllJobsCompleted");
    scene.settle();
    assert_eq!([released(&scene, 59), released(&scene, 60)], [None, Some("other".into())]);
}

#[test]
fn a_result_that_the_jobset_does_not_have_is_stored_only_after_a_check_of_the_caches() {
    let mut scene = Scene::running();
    scene.job.spec.active_deadline_seconds = Some(10);
    scene.now = 11;
    let (old, new) = (scene.status().clone(), scene.decide().status);
    let names = |new| {
        scene.observe(|it| actions::for_status(&old, new, it.own_jobset()).iter().map(variant).collect::<Vec<_>>())
    };
    assert_eq!(names(&new), ["RequireCurrentCaches", "UpdateStatus", "RecordEvent"]);
    assert_eq!(names(&old), [""; 0]);
}
