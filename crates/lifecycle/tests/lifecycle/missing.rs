//! Jobs that JobSet has not made, and gives no reason for.

use serde_json::{Value, from_value, json};
use trainyard_api::reason::Reason;
use trainyard_lifecycle::{MissingJob, missing_job};

use crate::scene::{Scene, at};

fn missing(scene: &Scene) -> Option<MissingJob> {
    scene.observe(|observed| missing_job(observed, &scene.evidence().unwrap()))
}

fn without_trainer() -> Scene {
    let mut scene = Scene::placed(1);
    scene.children.pop();
    scene
}

#[test]
fn a_job_is_missing_once_its_dependencies_show_as_met_though_jobset_has_not_counted_them() {
    assert_eq!(missing(&Scene::placed(1)), None);
    let mut scene = without_trainer();
    scene.jobset().spec.replicated_jobs[1].depends_on =
        from_value(json!([{"name": "fetch", "status": "Complete"}])).unwrap();
    scene.count("fetch", |counts| counts.active = 1);
    assert_eq!(missing(&scene).unwrap().name, "demo-node-0");

    let excuses: [fn(&mut Scene); 5] = [
        |scene| scene.children[0].finished = false,
        |scene| scene.children[0].failed = true,
        |scene| scene.children.clear(),
        |scene| scene.job.spec.suspend = true,
        Scene::restart,
    ];
    for excuse in excuses {
        let mut scene = scene.clone();
        excuse(&mut scene);
        assert_eq!(missing(&scene), None);
    }
}

#[test]
fn a_job_of_that_name_is_a_conflict_unless_it_is_the_jobsets_own_or_on_its_way_out() {
    let mut scene = without_trainer();
    let job = missing(&scene).unwrap();
    let of = |jobset: &str, uid: &str| json!({"labels": {"jobset.sigs.k8s.io/jobset-name": jobset}, "ownerReferences": [{"uid": uid, "controller": true}]});
    let mut reason = |metadata: Value| {
        job.taken_by(&from_value(metadata).unwrap(), &(&*scene.jobset()).into()).map(|it| it.reason())
    };
    assert_eq!(reason(of("demo", "jobset-0")), None);
    assert_eq!([reason(of("demo-x", "other")), reason(json!({}))], [Some(Reason::NameConflict); 2]);
    assert_eq!(
        [reason(of("demo", "earlier")), reason(json!({"deletionTimestamp": at(0)}))],
        [Some(Reason::WaitingForCleanup); 2]
    );
}
