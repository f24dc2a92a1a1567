//! The counters from which Kueue frees quota.

use serde_json::{from_value, json};

use crate::scene::Scene;

fn queued(max_restarts: i32) -> Scene {
    let mut scene = Scene::running();
    scene.job.metadata.labels = Some([("kueue.x-k8s.io/queue-name".into(), "team".into())].into());
    scene.jobset().spec.failure_policy = from_value(json!({"maxRestarts": max_restarts})).unwrap();
    scene.count("fetch", |counts| counts.succeeded = 1);
    scene
}

/// How many of the initializer's Jobs count as ready, and as succeeded.
fn initializers(scene: &mut Scene) -> (i32, i32) {
    scene.settle();
    let counts = &scene.status().jobs_status[0];
    (counts.ready, counts.succeeded)
}

#[test]
fn a_queued_job_keeps_the_quota_of_what_a_restart_would_run_again_until_it_ends() {
    let mut scene = queued(3);
    assert_eq!(initializers(&mut scene), (1, 0));
    scene.report("Completed", "AllJobsCompleted");
    assert_eq!(initializers(&mut scene), (0, 1));
    assert_eq!(initializers(&mut queued(0)), (0, 1));
}

#[test]
fn a_count_that_kueue_has_seen_does_not_fall() {
    let mut scene = queued(3);
    let labels = scene.job.metadata.labels.take();
    assert_eq!(initializers(&mut scene), (0, 1));
    scene.job.metadata.labels = labels;
    scene.count("fetch", |counts| counts.active = 1);
    assert_eq!(initializers(&mut scene), (0, 1));
}
