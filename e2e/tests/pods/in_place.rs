//! A Torch job that had been training restarts in its pods.

use serde_json::json;
use trainyard_e2e::{Json, Kind, Lab, assert_contains, resuming_job, uid, with_setting};

#[test]
fn a_killed_rank_restarts_in_place_and_a_failure_before_any_step_gets_new_pods() {
    let lab = Lab::with_busy_pods();
    let job = lab.start_resuming("torch", resuming_job(2).with("spec.trainer.numProcPerNode", "2"), |runtime| runtime);
    let ranks = job.wait_until_training(0, &[4]);
    let pods = lab.wait_until_running("j", 2);
    job.kill(&ranks[3]);

    let ranks = job.wait_until_training(1, &[4]);
    let same = lab.wait_until_running("j", 2);
    assert!(same.iter().map(uid).eq(pods.iter().map(uid)));
    assert_eq!(lab.log_of(&pods[0]).matches("installing").count(), 1);
    let status = lab.get(Kind::TrainJob, "j")["status"].clone();
    let seen = ["restarts", "lastFailure.reason", "lastFailure.rank", "keptLogs.0.attempt", "diagnosis"]
        .map(|it| status.at(it));
    assert_eq!(json!(seen), json!([1, "ProcessKilled", 3, 0, null]), "{status}");
    assert_eq!((status.at("lastFailure.pod"), job.charged_restarts()), (pods[1].at("metadata.name"), 1));
    let [first, second] = [&["--attempt", "0"][..], &[]].map(|flags| lab.logs(flags).unwrap());
    assert!(first.contains("SIGKILL") && !first.contains("attempt 1 starts"), "{first}");
    assert!(second.contains("attempt 1 starts") && !second.contains("SIGKILL"), "{second}");

    job.touch("crash-2");
    job.kill(&ranks[0]);
    assert_eq!(job.wait_until_training(3, &[4])[0]["attempt"], 3);
    assert_ne!(uid(&lab.running_pods_of_attempt("j", 1, 2)[0]), uid(&pods[0]));
    let status = job.finish()["status"].clone();
    assert_eq!((status.at("restarts"), job.charged_restarts()), (&json!(3), 3));
    let kept: Vec<_> =
        status.items("keptLogs").iter().map(|it| (it["attempt"].clone(), it["reason"].clone())).collect();
    assert_eq!(json!(kept), json!([[0, "ProcessKilled"], [1, "ProcessKilled"], [2, "ContainerFailed"]]));
}

#[test]
fn a_stall_restarts_in_place_after_sigterm_and_a_crash_beyond_the_budget_fails_the_job() {
    let lab = Lab::with_pods();
    let settings =
        [("on-stall", "restart"), ("progress-timeout", "40s"), ("grace-period", "5s"), ("max-restarts", "0")];
    let job = settings.into_iter().fold(resuming_job(2), |job, (name, value)| with_setting(job, name, value));
    let job = lab.start_resuming("torch", job, |runtime| runtime);
    let pod = job.pod_of(&job.wait_until_training(0, &[2])[1]);
    lab.order(&pod, "sleep", 1);
    lab.wait_for(Kind::TrainJob, "j", "status.recovery.reason", "RankBehind");
    lab.exec(&pod, "rm /dev/shm/order");

    let ranks = job.wait_until_training(1, &[2]);
    assert_eq!((uid(&job.pod_of(&ranks[1])), job.charged_restarts()), (uid(&pod), 0));
    assert!(job.entries("signal").iter().any(|it| it["rank"] == 1));
    assert_contains(lab.wait_for_event("j", "Restarting").text("message"), "the ranks restart in their pods");
    job.kill(&ranks[1]);
    let failed = lab.wait_for_failure("j", "ProcessKilled");
    assert_eq!(
        (failed.at("status.restarts"), failed.at("status.diagnosis.pods.0")),
        (&json!(1), pod.at("metadata.name"))
    );
}

#[test]
fn with_no_operator_a_job_trains_on_and_a_crash_gets_new_pods() {
    let lab = Lab::alone_with_pods();
    let job = lab.start_resuming("torch", resuming_job(2), |runtime| runtime);
    let ranks = job.wait_until_training(0, &[2]);
    let operator = lab.crash_operator();
    job.kill(&ranks[1]);
    job.wait_until_training(1, &[2]);
    drop(operator);
    assert_eq!((job.finish().at("status.restarts"), job.charged_restarts()), (&json!(1), 1));
}
