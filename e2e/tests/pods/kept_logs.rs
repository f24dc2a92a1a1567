//! The logs that outlast their pods, and `trainyard logs`.

use serde_json::json;
use trainyard_e2e::{Json, Kind, Lab, assert_contains, busybox, core, obedient, with_setting};

use crate::crashes::start;
use crate::retries::with_attempt;

#[test]
fn the_logs_of_a_failed_attempt_outlast_its_pods_and_go_with_the_job() {
    let lab = Lab::with_pods();
    let pods = start(&lab, &lab.quick_runtime(), 2);
    lab.tell(&pods[0], "echo first of zero");
    lab.wait_for_log(&pods[0], "first");
    lab.tell(&pods[1], "echo token=hunter2; exit 3");
    let again = lab.running_pods_of_attempt("j", 1, 2);
    lab.tell(&again[1], "echo second of one");
    lab.wait_for_log(&again[1], "second");
    let job = lab.wait_for_state("j", "Running");

    assert_eq!(lab.logs(&[]).unwrap(), "[rank 1] second of one\n");
    assert_eq!(lab.logs(&["--attempt", "0"]).unwrap(), "[rank 0] first of zero\n[rank 1] token=hunter2\n");
    assert_eq!(lab.logs(&["--attempt", "0", "--rank", "0"]).unwrap(), "[rank 0] first of zero\n");
    assert_contains(&lab.logs(&["--attempt", "2"]).unwrap_err(), "these attempts have: 0, 1");
    assert_eq!(lab.why_as_json("j").at("evidence.0.lines"), &json!(["token=hunter2"]));
    assert!(!job["status"].to_string().contains("hunter2"));

    let name = job.text("status.keptLogs.0.secret");
    assert_eq!(lab.get(Kind::Secret, name).at("metadata.ownerReferences.0.uid"), job.at("metadata.uid"));
    lab.delete(Kind::TrainJob, "j");
    lab.wait_until_gone(Kind::Secret, name);
}

#[test]
fn a_job_has_five_secrets_at_most_and_one_is_the_first_attempts() {
    let lab = Lab::with_pods();
    let job = with_attempt(busybox(1, "echo attempt $ATTEMPT; exit 3"));
    lab.submit_with(&lab.quick_runtime(), with_setting(job, "max-restarts", "5"));
    let job = lab.wait_for_state("j", "Failed");
    let attempts: Vec<_> = job.items("status.keptLogs").iter().map(|kept| &kept["attempt"]).collect();
    assert_eq!((json!(attempts), lab.list(Kind::Secret, "").len()), (json!([0, 2, 3, 4, 5]), 5));
    lab.delete(Kind::Pod, job.text("status.lastFailure.pod"));
    lab.wait_until_gone(Kind::Pod, job.text("status.lastFailure.pod"));
    assert_eq!(
        [&["--attempt", "0"][..], &[]].map(|flags| lab.logs(flags).unwrap()),
        ["[rank 0] attempt 0\n", "[rank 0] attempt 5\n"]
    );
}

#[test]
fn the_logs_of_a_stalled_attempt_are_kept() {
    let lab = Lab::with_pods();
    let job = with_setting(
        with_setting(busybox(1, "echo waiting for data; sleep 600"), "on-stall", "fail"),
        "progress-timeout",
        "3s",
    );
    lab.submit_with(&lab.quick_runtime(), job);
    assert_eq!(lab.wait_for_state("j", "Failed").text("status.keptLogs.0.reason"), "NoProgress");
    lab.wait("the pod to go", || lab.list(Kind::Pod, "").is_empty().then_some(()));
    assert_contains(&lab.logs(&[]).unwrap(), "[rank 0] waiting for data\n");
    assert_contains(&lab.why(&["j", "-n", &lab.namespace]).unwrap(), "| waiting for data\n");
}

#[test]
fn under_a_quota_the_job_goes_on_and_why_says_that_its_logs_are_lost() {
    let lab = Lab::with_pods();
    lab.create(&core("ResourceQuota", "none", "spec: {hard: {secrets: 0}}"));
    lab.wait("the quota to count", || {
        Some(lab.kubectl("get quota none -o jsonpath={.status.used.secrets}")).filter(|it| it == "0")
    });
    lab.submit_with(&lab.quick_runtime(), obedient(1));
    lab.tell(&lab.running_pods("j", 1)[0], "echo oops; exit 3");
    lab.running_pods_of_attempt("j", 1, 1);
    lab.wait_for_state("j", "Running");
    let note = lab.why_as_json("j").text("notes.0").to_owned();
    assert!(note.starts_with("the logs of attempt 0 could not be kept: ") && note.contains("exceeded quota"), "{note}");
    assert_contains(&lab.logs(&["--attempt", "0"]).unwrap_err(), "exceeded quota");
}
