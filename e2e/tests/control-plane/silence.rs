//! When a quiet log is a stall, and when it is none. The logs are written with times in the past, so the default
//! timeout of 30 minutes holds.

use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, conditions, with_setting};

use crate::causes::{assert_says, running};
use crate::hangs::{set, stalled};
use crate::{assert_contains, lab};

pub const MINUTE: i64 = 60;
const AGE: i64 = 300 * MINUTE;

/// A job that takes any silence for a stall.
pub fn watched(nodes: usize) -> Value {
    let job = running(&json!(["torchrun", "train.py"])).with("spec.trainer.numNodes", &nodes.to_string());
    with_setting(job, "progress-timeout", "30m")
}

/// Starts the job's new pods five hours ago. `print` writes their logs.
pub fn run_for_hours(lab: &Lab, nodes: usize, print: impl Fn(&[Value])) -> Vec<Value> {
    let mut pods = lab.placed_pods("j", nodes);
    pods.sort_by_key(|pod| pod.text("metadata.name").len());
    for pod in &pods {
        lab.kubelet_logs(pod, AGE, "");
    }
    print(&pods);
    for pod in &pods {
        lab.kubelet_started(pod, AGE);
    }
    pods
}

fn submit(lab: &Lab, job: Value, print: impl Fn(&[Value])) -> Vec<Value> {
    let nodes = job.at("spec.trainer.numNodes").as_u64().unwrap().try_into().unwrap();
    lab.submit_with(&lab.scheduled_runtime(), job);
    run_for_hours(lab, nodes, print)
}

/// A line each minute, from the first of these minutes ago to the second.
fn steps(lab: &Lab, pod: &Value, from: i64, to: i64) {
    (to..=from).rev().for_each(|minutes| lab.kubelet_logs(pod, minutes * MINUTE, "loss 0.1\n"));
}

/// Once the operator has read this many logs, and no more.
#[track_caller]
fn assert_no_alarm_after(lab: &Lab, reads: usize) {
    lab.wait("the reads", || (lab.log_reads("j") >= reads).then_some(()));
    lab.wait_for_state("j", "Running");
    let job = lab.after_another_look("j");
    assert_eq!([job.at("status.conditions"), job.at("status.diagnosis")], [&Value::Null; 2]);
    assert_eq!(lab.log_reads("j"), reads);
}

fn alarms(lab: &Lab) -> usize {
    lab.list(Kind::Event, "").iter().filter(|event| ["NoProgress", "Stalled"].contains(&event.text("reason"))).count()
}

#[test]
fn a_healthy_job_costs_one_read_however_many_pods_it_has() {
    let lab = lab();
    submit(&lab, watched(24), |pods| pods.iter().for_each(|pod| steps(&lab, pod, 3, 1)));
    assert_no_alarm_after(&lab, 1);
}

#[test]
fn one_rank_that_prints_is_enough_wherever_it_is() {
    let lab = lab();
    submit(&lab, watched(24), |pods| steps(&lab, &pods[22], 3, 1));
    assert_no_alarm_after(&lab, 24);
    assert_eq!(alarms(&lab), 0);
}

#[test]
fn a_progress_bar_that_never_ends_its_line_is_progress() {
    let lab = lab();
    submit(&lab, watched(1), |pods| {
        for minutes in [200, 160, 120, 80, 40, 5] {
            lab.kubelet_logs(&pods[0], minutes * MINUTE, &"\r 42%|####     | 420/1000 [1it/s]".repeat(500));
        }
    });
    assert_no_alarm_after(&lab, 2);
    assert_eq!(alarms(&lab), 0);
}

#[test]
fn a_checkpoint_no_longer_than_those_before_is_a_diagnosis_and_no_stall() {
    let lab = lab();
    let pods = submit(&lab, watched(1).with("metadata.annotations", "{}"), |pods| {
        steps(&lab, &pods[0], 160, 130);
        steps(&lab, &pods[0], 90, 45);
    });
    lab.wait_for_state("j", "Running");
    let job = lab.diagnosed("NoProgress-checkpoint");
    assert_says(&job, "Running", "no pod has logged for 30m");
    assert_eq!((conditions(&job).len(), lab.wait_for_event("j", "NoProgress").text("type")), (0, "Normal"));

    steps(&lab, &pods[0], 0, 0);
    set(&lab, "progress-timeout", "1s");
    lab.wait("the silence to be remembered", || {
        lab.get(Kind::TrainJob, "j").at("status.longestSilenceSeconds").as_i64()
    });
    set(&lab, "progress-timeout", "30m");
    lab.wait_for(Kind::TrainJob, "j", "status.diagnosis", "null");
}

#[test]
fn a_steady_job_that_falls_silent_is_stalled_with_no_setting_and_starts_afresh_after_a_suspension() {
    let lab = lab();
    submit(&lab, watched(2).with("metadata.annotations", "{}"), |pods| steps(&lab, &pods[1], 200, 31));
    stalled(&lab, "NoProgress");
    assert_contains(&lab.why(&["j", "-n", &lab.namespace]).unwrap(), "Z loss 0.1\n\nCause\n  NoProgress: ");

    lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
    assert_eq!(conditions(&lab.wait_for_state("j", "Suspended")), ["Suspended=True/Suspended"]);
    lab.wait("the pods to go", || lab.pods("j", "").is_empty().then_some(()));
    let reads = lab.log_reads("j");
    set(&lab, "on-stall", "fail");
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    lab.placed_pods("j", 2).iter().for_each(|pod| lab.kubelet_starts(pod));
    assert_no_alarm_after(&lab, reads);
}

#[test]
fn a_log_that_cannot_be_read_is_not_silence() {
    let lab = lab();
    lab.submit_with(&lab.scheduled_runtime(), with_setting(watched(2), "on-stall", "fail"));
    let pods = lab.placed_pods("j", 2);
    steps(&lab, &pods[0], 200, 100);
    for pod in &pods {
        lab.kubelet_started(pod, AGE);
    }
    assert_no_alarm_after(&lab, 2);
    assert_eq!(lab.calls_about("j").iter().filter(|call| *call == "get pods 404").count(), 1);
}

#[test]
fn a_restart_of_the_operator_neither_raises_an_alarm_nor_withdraws_one() {
    let lab = Lab::alone();
    let hung = lab.neighbour("{}");
    submit(&lab, with_setting(watched(2), "on-stall", "fail"), |pods| steps(&lab, &pods[0], 200, 1));
    submit(&hung, watched(20), |pods| steps(&hung, &pods[0], 200, 31));
    assert_no_alarm_after(&lab, 1);
    let before = hung.wait_for_state("j", "Stalled").at("status.diagnosis").clone();
    hung.wait_for_event("j", "NoProgress");

    drop(lab.crash_operator());
    assert_no_alarm_after(&lab, 2);
    hung.wait("a second sweep", || (hung.log_reads("j") >= 40).then_some(()));
    assert_eq!(hung.after_another_look("j").at("status.diagnosis"), &before);
    assert_eq!([alarms(&lab), alarms(&hung)], [0, 1]);
}
