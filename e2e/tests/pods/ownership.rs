//! The operator touches what is the job's, and nothing else.

use serde_json::{Value, json};
use trainyard_e2e::{BUSYBOX, Json, Kind, Lab, POD, conditions, parse, uid};

use crate::job;

/// Its one pod exits with 0 at once.
fn foreign_jobset(lab: &Lab) -> Value {
    let runtime = lab.copy_of_runtime("torch").with(&format!("{POD}.containers.0.image"), BUSYBOX);
    let jobs = runtime.at("spec.template.spec.replicatedJobs").clone();
    let spec = json!({"replicatedJobs": jobs});
    lab.create(
        &json!({"apiVersion": "jobset.x-k8s.io/v1alpha2", "kind": "JobSet", "metadata": {"name": "j"}, "spec": spec}),
    )
}

#[test]
fn deleting_a_job_removes_everything_that_was_made_for_it() {
    let lab = Lab::with_pods();
    lab.create(&job());
    let pods = lab.wait_until_running("j", 2);
    lab.delete(Kind::TrainJob, "j");
    let made =
        [(Kind::ConfigMap, "j-runtime-snapshot"), (Kind::JobSet, "j"), (Kind::Job, "j-node-0"), (Kind::Service, "j")];
    for (kind, name) in made.into_iter().chain(pods.iter().map(|pod| (Kind::Pod, pod.text("metadata.name")))) {
        lab.wait_until_gone(kind, name);
    }
}

#[test]
fn the_result_of_a_foreign_jobset_is_not_copied_and_the_job_starts_once_the_name_is_free() {
    let lab = Lab::with_pods();
    foreign_jobset(&lab);
    let foreign = lab.wait_for(Kind::JobSet, "j", "status.terminalState", "Completed");
    lab.create(&job());
    let blocked = lab.diagnosed("NameConflict");
    assert_eq!(conditions(&blocked), ["Misconfigured=True/NameConflict"]);
    assert_eq!(blocked.at("status.jobsStatus"), &Value::Null);
    assert_eq!(lab.get(Kind::JobSet, "j").at("metadata.generation"), foreign.at("metadata.generation"));

    lab.kubectl("delete jobset j --cascade=foreground");
    lab.wait_until_running("j", 2);
}

#[test]
fn a_deadline_spares_a_foreign_jobset() {
    let lab = Lab::without_pods();
    let foreign = foreign_jobset(&lab);
    lab.create(&job().with("spec.activeDeadlineSeconds", "1"));
    lab.wait_for_reason("j", "DeadlineExceeded");
    lab.after_another_reconcile("j");
    let after = lab.get(Kind::JobSet, "j");
    assert_eq!((uid(&after), after.at("metadata.deletionTimestamp")), (uid(&foreign), &Value::Null));
}

#[test]
fn a_foreign_config_map_is_not_taken_for_the_snapshot() {
    let lab = Lab::without_pods();
    let foreign =
        lab.create(&parse("{apiVersion: v1, kind: ConfigMap, metadata: {name: j-runtime-snapshot}, data: {a: b}}"));
    lab.create(&job());
    lab.wait_for_reason("j", "NameConflict");
    assert_eq!(lab.get(Kind::ConfigMap, "j-runtime-snapshot"), foreign);
    lab.delete(Kind::ConfigMap, "j-runtime-snapshot");
    lab.wait_for_pending_pods("j", 2);
}

#[test]
fn a_job_submitted_again_waits_for_its_predecessors_objects_and_runs_anew() {
    let lab = Lab::with_pods();
    lab.create(&job());
    lab.finish(&lab.wait_until_running("j", 2));
    lab.wait_for_state("j", "Complete");
    lab.set(Kind::JobSet, "j", "metadata.finalizers", "[example.com/slow]");
    lab.delete(Kind::TrainJob, "j");
    lab.create(&job());
    let waiting = lab.diagnosed("WaitingForCleanup");
    assert_eq!((waiting.text("status.state"), waiting.at("status.conditions")), ("Pending", &Value::Null));

    lab.set(Kind::JobSet, "j", "metadata.finalizers", "null");
    lab.wait_until_running("j", 2);
}

#[test]
fn a_job_that_another_controller_manages_is_left_alone() {
    let lab = Lab::without_pods();
    let created = lab.create(&job().with("spec.managedBy", "kueue.x-k8s.io/multikueue"));
    lab.wait_for_the_operator();
    assert_eq!(lab.get(Kind::TrainJob, "j"), created);
    assert_eq!(lab.calls_about("j"), [] as [&str; 0]);
}
