//! Which failures are tried again, how often and how soon.

use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, assert_contains, busybox, conditions, with_setting};

use crate::causes::{assert_says, in_place, running};

/// Gives the job's pods the variable `ATTEMPT`.
pub fn with_attempt(job: Value) -> Value {
    let label = "metadata.labels['jobset.sigs.k8s.io/restart-attempt']";
    job.with(
        "spec.trainer.env",
        &json!([{"name": "ATTEMPT", "valueFrom": {"fieldRef": {"fieldPath": label}}}]).to_string(),
    )
}

fn python(script: &str) -> Value {
    with_attempt(running(&json!(["python", "-c", script])))
}

#[test]
fn a_typo_runs_twice_and_the_pod_that_failed_stays() {
    let lab = Lab::with_pods();
    lab.submit_with(&lab.quick_runtime(), python("print('step 0')\nmodle"));
    let job = lab.wait_for_state("j", "Failed");
    assert_eq!((conditions(&job), job.at("status.restarts")), (vec!["Failed=True/RepeatedFailure".into()], &json!(1)));
    assert_says(&job, "Failed", "it raised NameError at <string>:2; the job was not tried again");

    let jobset = lab.wait_for(Kind::JobSet, "j", "status.terminalState", "Failed");
    assert_eq!(jobset.at("status.restarts"), 1);
    assert_contains(&lab.log_of(&lab.get(Kind::Pod, job.text("status.lastFailure.pod"))), "NameError");
}

#[test]
fn a_typo_is_given_up_in_a_runtime_that_restarts_its_container_in_place() {
    let lab = Lab::with_pods();
    lab.submit_with(&in_place(lab.quick_runtime()), python("import time\ntime.sleep(2)\nmodle"));
    assert_eq!(conditions(&lab.wait_for_state("j", "Failed")), ["Failed=True/RepeatedFailure"]);
    lab.wait("the pod to be stopped", || lab.pods("j", "").is_empty().then_some(()));
    assert_contains(&lab.logs(&[]).unwrap(), "[rank 0] NameError");
}

#[test]
fn a_job_that_gets_further_each_time_keeps_its_restarts() {
    let lab = Lab::with_pods();
    let script = "import os\nattempt = int(os.environ['ATTEMPT'])\nprint('step', 100 * attempt)\nassert attempt == 2";
    lab.submit_with(&lab.quick_runtime(), python(script));
    assert_eq!(lab.wait_for_state("j", "Complete").at("status.restarts"), 2);
}

#[test]
fn max_restarts_is_honoured_exactly_with_any_runtime() {
    Lab::with_pods().side_by_side([(0, false), (4, false), (2, true)], |lab, (budget, is_in_place)| {
        let runtime = if is_in_place { in_place(lab.quick_runtime()) } else { lab.quick_runtime() };
        lab.submit_with(&runtime, with_setting(busybox(1, "torchrn"), "max-restarts", &budget.to_string()));
        let job = lab.wait_for_state("j", "Failed");
        assert_eq!(
            (conditions(&job), job.at("status.restarts")),
            (vec!["Failed=True/ReachedMaxRestarts".into()], &json!(budget))
        );
    });
}

#[test]
fn a_transient_failure_keeps_its_restarts_and_waits_longer_before_each() {
    let lab = Lab::with_pods();
    let script = "[ $ATTEMPT = 2 ] || { echo 'curl: (22) The requested URL returned error: 429'; exit 22; }";
    lab.submit_with(&lab.quick_runtime(), with_attempt(busybox(1, script)));
    let seconds = |time: &str| time.parse::<k8s_openapi::jiff::Timestamp>().unwrap().as_second();
    let mut until = 0;
    for (restarts, least_wait) in [(1, 10), (2, 20)] {
        let job = lab.wait_for(Kind::TrainJob, "j", "status.restarts", &restarts.to_string());
        assert!(seconds(job.text("status.lastFailure.time")) >= until, "{job}");
        until = seconds(job.text("status.backOffUntil"));
        assert!(until - seconds(job.text("status.lastFailure.time")) >= least_wait, "{job}");
        lab.wait_for(Kind::JobSet, "j", "spec.suspend", "true");
        let job = lab.after_another_reconcile("j");
        assert_eq!((job.text("status.diagnosis.reason"), conditions(&job)), ("DownloadThrottled", vec![]));
    }
    let job = lab.wait_for_state("j", "Complete");
    assert!(seconds(job.text("status.completionTime")) >= until && job.at("status.restarts") == 2, "{job}");
}
