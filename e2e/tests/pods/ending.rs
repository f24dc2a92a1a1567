//! Complete and Failed are final, and no job runs twice unasked.

use serde_json::Value;
use trainyard_e2e::{Json, Kind, Lab, conditions, obedient, uid};

use crate::{job, suspended_job};

fn assert_stays(lab: &Lab, condition: &str) -> Value {
    let job = lab.after_another_reconcile("j");
    assert_eq!(conditions(&job), [condition]);
    assert_eq!(lab.find(Kind::JobSet, "j"), None);
    if let Some(reason) = condition.strip_prefix("Failed=True/").filter(|it| *it == job.text("status.diagnosis.reason"))
    {
        lab.capture("j", reason);
    }
    job
}

#[test]
fn a_failed_job_is_not_run_again_when_its_jobset_goes() {
    let lab = Lab::with_pods();
    lab.submit_with(&lab.copy_of_runtime("torch").with("spec.template.spec.failurePolicy", "null"), job());
    lab.tell(&lab.running_pods("j", 2)[0], "exit 1");
    lab.wait_for_state("j", "Failed");
    lab.delete(Kind::JobSet, "j");
    assert_stays(&lab, "Failed=True/FailedJobs");
}

#[test]
fn a_result_outlives_a_ttl_of_zero_while_the_operator_is_down() {
    let lab = Lab::alone_with_pods();
    lab.submit_with(&lab.copy_of_runtime("torch").with("spec.template.spec.ttlSecondsAfterFinished", "0"), job());
    let pods = lab.wait_until_running("j", 2);
    {
        let _stopped = lab.stop("operator");
        lab.finish(&pods);
        let finished = lab.wait_for(Kind::JobSet, "j", "status.terminalState", "Completed");
        assert_eq!(finished.at("spec.ttlSecondsAfterFinished"), &Value::Null);
    }
    lab.wait_until_gone(Kind::JobSet, "j");
    assert_stays(&lab, "Complete=True/AllJobsCompleted");
}

#[test]
fn a_started_job_fails_when_its_jobset_is_deleted_even_unseen() {
    let lab = Lab::alone_with_pods();
    lab.create(&job());
    lab.wait_until_running("j", 2);
    {
        let _stopped = lab.stop("operator");
        lab.delete(Kind::JobSet, "j");
    }
    lab.wait_for_state("j", "Failed");
    assert_eq!(assert_stays(&lab, "Failed=True/JobSetDeleted").at("status.jobsStatus.0.active"), 0);
}

#[test]
fn a_job_that_never_started_gets_its_jobset_back() {
    let lab = Lab::with_pods();
    lab.create(&suspended_job());
    lab.wait_for_state("j", "Suspended");
    let first = lab.get(Kind::JobSet, "j");
    lab.delete(Kind::JobSet, "j");
    let second = lab.wait("a new JobSet", || lab.find(Kind::JobSet, "j").filter(|it| uid(it) != uid(&first)));
    assert_eq!(second["spec"], first["spec"]);
    lab.wait_for(Kind::TrainJob, "j", "status.jobSetUID", &format!("{:?}", uid(&second)));
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    lab.running_pods("j", 2);
}

#[test]
fn past_the_deadline_the_jobset_is_suspended_however_often_that_is_refused() {
    let lab = Lab::with_pods();
    let refusal = lab.refuse("UPDATE", "jobsets");
    lab.create(&job().with("spec.activeDeadlineSeconds", "5"));
    lab.wait_for_state("j", "Failed");
    lab.wait("a second try", || {
        (lab.calls_about("j").iter().filter(|call| *call == "patch jobsets 422").count() >= 2).then_some(())
    });
    drop(refusal);
    lab.wait_for(Kind::TrainJob, "j", "status.jobsStatus.0.suspended", "1");
    lab.wait("the pods to go", || lab.pods("j", "").is_empty().then_some(()));
    assert_eq!(conditions(&lab.after_another_reconcile("j")), ["Failed=True/DeadlineExceeded"]);
}

#[test]
fn the_deadline_also_ends_a_job_that_keeps_being_refused() {
    let lab = Lab::without_pods();
    let _refusal = lab.refuse("CREATE", "jobsets");
    lab.create(&job().with("spec.activeDeadlineSeconds", "2"));
    lab.wait_for_state("j", "Failed");
    assert_stays(&lab, "Failed=True/DeadlineExceeded");
}

#[test]
fn an_unknown_kind_of_runtime_fails_the_job() {
    let lab = Lab::without_pods();
    let _unguarded = lab.unguarded();
    lab.create(&job().with("spec.runtimeRef.kind", "Recipe"));
    lab.wait_for_state("j", "Failed");
    assert_stays(&lab, "Failed=True/TrainingRuntimeNotSupported");
}

#[test]
fn a_deadline_stops_the_pods_while_jobset_is_down() {
    let lab = Lab::alone_with_pods();
    lab.create(&obedient(1).with("spec.activeDeadlineSeconds", "15"));
    let pod = lab.wait_until_running("j", 1).remove(0);
    let jobset = lab.stop("jobset");
    lab.wait_for_failure("j", "DeadlineExceeded");
    lab.wait_until_gone(Kind::Pod, pod.text("metadata.name"));
    drop(jobset);
    lab.wait_for(Kind::JobSet, "j", "spec.suspend", "true");
}
