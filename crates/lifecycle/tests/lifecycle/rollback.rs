//! The jobs that going back to Kubeflow Trainer could harm.

use serde_json::{from_value, json};
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::State;
use trainyard_lifecycle::{Cause, Harm, rollback_risks};

use crate::scene::{Scene, at};

impl Scene {
    fn harms(&self) -> Vec<Harm> {
        rollback_risks(&self.job, self.jobset.as_ref(), true).into_iter().map(|risk| risk.harm).collect()
    }

    /// A running job whose JobSet Kubeflow Trainer has made.
    fn taken_over() -> Self {
        let mut scene = Self::running();
        scene.jobset().metadata.managed_fields = from_value(json!([{"manager": "trainer"}])).unwrap();
        scene
    }
}

#[test]
fn a_job_is_safe_if_it_is_complete_or_kubeflow_trainers_own_and_has_its_runtime() {
    let mut scene = Scene::taken_over();
    assert_eq!(scene.harms(), []);
    assert!(rollback_risks(&scene.job, scene.jobset.as_ref(), false)[0].message.contains("runtime is gone"));
    assert_eq!(Scene::running().harms(), [Harm::Stuck]);

    scene.report("Completed", "AllJobsCompleted");
    scene.settle();
    assert_eq!(rollback_risks(&scene.job, None, false), []);
}

#[test]
fn a_failed_job_runs_again_unless_a_jobset_or_its_deadline_keeps_it_failed() {
    let mut failed = Scene::running();
    failed.report("Failed", "FailedJobs");
    assert_eq!((failed.settled_state(), failed.harms()), (State::Failed, vec![]));
    let changes: [fn(&mut Scene); 3] = [
        |scene| scene.jobset = None,
        |scene| scene.jobset().status = None,
        |scene| scene.jobset().spec.ttl_seconds_after_finished = Some(60),
    ];
    for change in changes {
        let mut scene = failed.clone();
        change(&mut scene);
        assert_eq!(scene.harms(), [Harm::Rerun]);
    }

    let mut late = Scene::running();
    (late.now, late.job.spec.active_deadline_seconds) = (100, Some(100));
    assert_eq!((late.settled_state(), late.harms(), late.jobset().is_suspended()), (State::Failed, vec![], true));
}

#[test]
fn a_deadline_comes_early_only_for_a_job_that_runs_after_a_resume() {
    let mut scene = Scene::taken_over();
    scene.job.spec.active_deadline_seconds = Some(100);
    assert_eq!(scene.harms(), []);
    scene.job.spec.suspend = true;
    assert_eq!((scene.settled_state(), scene.harms()), (State::Suspended, vec![]));
    (scene.now, scene.job.spec.suspend) = (500, false);
    assert_eq!((scene.settled_state(), scene.harms()), (State::Running, vec![Harm::Expire]));
    let message = rollback_risks(&scene.job, scene.jobset.as_ref(), true).remove(0).message;
    assert!(message.ends_with(&format!("at {} in place of {}", at(100).0, at(600).0)), "{message}");
}

#[test]
fn a_condition_of_our_own_would_stay() {
    let mut scene = Scene::submitted();
    scene.obstacle = Some(Cause::plain(Reason::RuntimeNotFound, "gone"));
    assert_eq!((scene.settled_state(), scene.harms()), (State::Misconfigured, vec![Harm::StaleCondition]));
}
