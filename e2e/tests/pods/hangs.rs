//! Hangs of real processes.

use std::fs;

use serde_json::{Value, json};
use trainyard_api::yaml;
use trainyard_e2e::{BUSYBOX, CHECKOUT, Json, Kind, Lab, POD, busybox, conditions, example, obedient, with_setting};

use crate::causes::assert_says;

pub fn set(lab: &Lab, name: &str, value: &str) {
    lab.try_patch(Kind::TrainJob, "j", &with_setting(json!({}), name, value)).unwrap();
}

/// Waits until the job is stalled for the reason that begins `label`.
pub fn stalled(lab: &Lab, label: &str) -> Value {
    let reason = label.split('-').next().unwrap();
    lab.wait("the stall", || {
        (conditions(&lab.get(Kind::TrainJob, "j")) == [format!("Stalled=True/{reason}")]).then_some(())
    });
    lab.diagnosed(label)
}

#[test]
fn a_frozen_torch_rank_stalls_the_job_which_restarts_and_completes_from_its_checkpoint() {
    let lab = Lab::with_busy_pods();
    lab.provide_volume("checkpoints");
    lab.create(&yaml::read(fs::File::open(format!("{CHECKOUT}/examples/recovery.yaml")).unwrap()).unwrap()[0]);
    // It only reports at first, or the stall would be over before the test could look.
    let job = with_setting(example("recovery"), "on-stall", "report").with("spec.trainer.env.0.value", "'0.1'");
    lab.submit_with(&lab.quick_runtime(), job);
    lab.wait_for_state("j", "Running");
    let pods = lab.pods("j", "");
    let log = lab.wait_for_log(&pods[1], "step 20 ");
    let process = log.lines().find_map(|line| line.strip_prefix("rank 1 is process ")).unwrap();
    lab.exec(&pods[1], &format!("kill -STOP {process}"));

    set(&lab, "progress-timeout", "5s");
    assert_says(
        &stalled(&lab, "NoProgress-frozen"),
        "Stalled",
        "no pod has logged for 5s; the last line came from pod",
    );
    assert_eq!(lab.get(Kind::TrainJob, "j").at("status.readyNodes"), 2);
    let last_step = |log: String| Some(log.rsplit_once("step ")?.1.split_once(' ')?.0.to_owned());
    let saved: u32 = last_step(lab.log_of(&pods[1])).unwrap().parse().unwrap();

    set(&lab, "on-stall", "restart");
    lab.wait_for(Kind::TrainJob, "j", "status.recovery.number", "1");
    set(&lab, "progress-timeout", "2m");
    let job = lab.wait_for_state("j", "Complete");
    assert_eq!([job.at("status.restarts"), job.at("status.lastFailure")], [&json!(1), &Value::Null]);
    for pod in lab.pods("j", "") {
        let log = lab.log_of(&pod);
        let (_, log) = log.split_once("trainyard: attempt 1 starts").unwrap();
        // Rank 0 may have saved once more than the frozen rank could print.
        let is_resumed = [saved, saved + 10].iter().any(|step| log.contains(&format!("resumed after step {step}\n")));
        assert!(is_resumed && !log.contains("step 10 ") && log.contains("weights [1.0, 2.0, 3.0]"), "{log}");
    }
}

#[test]
fn torch_ranks_that_cannot_find_their_coordinator_are_told_its_address() {
    let lab = Lab::with_busy_pods();
    let runtime = lab
        .quick_runtime()
        .with(&format!("{POD}.dnsPolicy"), "None")
        .with(&format!("{POD}.dnsConfig"), "{nameservers: [127.0.0.1]}");
    lab.submit_with(&runtime, example("torch"));
    lab.wait_for_state("j", "Running");
    let pods = lab.pods("j", "");
    lab.wait_for_log(&pods[1], "cannot be retrieved");
    // The logs are read only for the first five timeouts, or once the job has been silent.
    set(&lab, "progress-timeout", "4s");
    let job = stalled(&lab, "RendezvousFailing");
    assert_says(&job, "Stalled", "keeps trying to reach j-node-0-0.j:29500");
    assert!(!job["status"].to_string().contains("c10d"));
}

#[test]
fn an_evicted_pod_restarts_all_ranks_and_uses_up_neither_budget() {
    let lab = Lab::with_pods();
    let job = with_setting(with_setting(obedient(2), "on-stall", "restart"), "max-stall-restarts", "0");
    lab.submit_with(&lab.quick_runtime().with("spec.template.spec.failurePolicy.maxRestarts", "0"), job);
    lab.wait_for_state("j", "Running");
    let before = lab.pods("j", "");
    lab.evict(before[1].text("metadata.name"));
    let after = lab.running_pods_of_attempt("j", 1, 2);
    lab.wait_for(Kind::TrainJob, "j", "status.restarts", "1");
    let job = lab.wait_for_state("j", "Running");
    assert_eq!([job.at("status.lastFailure.reason"), job.at("status.recovery")], [&json!("Evicted"), &Value::Null]);
    assert_eq!(lab.get(Kind::JobSet, "j").at("status.restartsCountTowardsMax").as_i64().unwrap_or(0), 0);
    assert!(
        after.len() == 2
            && after.iter().all(|new| before.iter().all(|old| old["metadata"]["uid"] != new["metadata"]["uid"]))
    );
}

#[test]
fn a_rank_that_leaves_early_is_named_while_the_other_waits() {
    let lab = Lab::with_pods();
    let job = busybox(2, "echo ready; [ $PET_NODE_RANK = 1 ] || sleep 600");
    lab.submit_with(&lab.quick_runtime(), job);
    lab.wait("the exit", || lab.pods("j", "").iter().any(|pod| pod.text("status.phase") == "Succeeded").then_some(()));
    lab.wait_for_log(&lab.pods("j", "")[0], "ready");
    set(&lab, "progress-timeout", "2s");
    let name = lab.pods("j", "")[1].text("metadata.name").to_owned();
    let words = format!("1 rank waits for rank 1: pod {name} has exited with code 0");
    assert_says(&stalled(&lab, "RankGone-left"), "Stalled", &words);
}

#[test]
fn a_sidecar_that_keeps_a_finished_job_alive_is_named_and_the_training_is_not_run_again() {
    let lab = Lab::with_pods();
    let containers =
        format!("[{{name: node, image: '{BUSYBOX}'}}, {{name: proxy, image: '{BUSYBOX}', command: [sleep, '600']}}]");
    let job = with_setting(with_setting(busybox(2, "true"), "startup-timeout", "20s"), "on-stall", "restart");
    lab.submit_with(&lab.quick_runtime().with(&format!("{POD}.containers"), &containers), job);
    let is_kept = |pod: &Value| pod.at("status.containerStatuses.0.state.terminated").is_object();
    lab.wait("both to exit", || (lab.pods("j", "").iter().filter(|pod| is_kept(pod)).count() == 2).then_some(()));
    set(&lab, "startup-timeout", "1s");
    let words = "container \"node\" has exited with code 0, but container \"proxy\" keeps pod";
    assert_says(&stalled(&lab, "SidecarStillRunning"), "Stalled", words);
    for choice in ["restart", "fail"] {
        set(&lab, "on-stall", choice);
        let job = lab.after_another_reconcile("j");
        assert_eq!([job.at("status.state"), job.at("status.restarts")], [&json!("Stalled"), &json!(0)]);
    }
}

#[test]
fn a_job_whose_every_attempt_crashes_is_in_a_loop_and_can_be_failed_for_it() {
    let lab = Lab::with_pods();
    let runtime = lab.quick_runtime().with("spec.template.spec.failurePolicy.maxRestarts", "100");
    lab.submit_with(&runtime, busybox(1, "exit 3"));
    let job = lab.wait_for_state("j", "Stalled");
    assert_eq!(conditions(&job), ["Stalled=True/CrashLoop"]);
    assert_says(&job, "Stalled", "attempts in a row have failed early; last, pod");
    assert_eq!(job.text("status.lastFailure.reason"), "ContainerFailed");

    set(&lab, "on-stall", "restart");
    let job = lab.wait_for_state("j", "Failed");
    assert_eq!(conditions(&job), ["Failed=True/ReachedMaxStallRestarts"]);
    assert_says(&job, "Failed", "exited with code 3");
    assert!(job.at("status.recovery").is_null() && job.at("status.lastFailure.shortAttempts").as_i64() >= Some(6));
}
