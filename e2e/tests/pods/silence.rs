//! When a quiet log is a stall, and when it is none.

use std::time::Instant;

use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, conditions, obedient, with_setting};

use crate::causes::{assert_is_well, assert_says};
use crate::crashes::start;
use crate::hangs::{set, stalled};

/// Short, and yet longer than a loaded machine keeps a pod from printing.
pub const TIMEOUT: &str = "6s";

/// Returns once the pod prints a line each second.
pub fn talk(lab: &Lab, pod: &Value) {
    lab.tell(pod, "while echo loss 0.1; do sleep 1; done &");
    lab.wait_for_log(pod, "loss 0.1\n");
}

/// Has the pod print one line, and the job take the silence that follows for a stall.
pub fn fall_silent(lab: &Lab, pod: &Value) {
    lab.tell(pod, "echo loss 0.1");
    lab.wait_for_log(pod, "loss 0.1\n");
    set(lab, "progress-timeout", "2s");
}

/// Once the operator has read this many logs.
#[track_caller]
fn assert_no_alarm_after(lab: &Lab, reads: usize) {
    lab.wait("the reads", || (lab.log_reads("j") >= reads).then_some(()));
    let job = lab.after_another_reconcile("j");
    assert_eq!([job.at("status.state"), job.at("status.diagnosis")], [&json!("Running"), &Value::Null]);
    assert_eq!(alarms(lab), 0);
}

pub fn alarms(lab: &Lab) -> usize {
    lab.list(Kind::Event, "").iter().filter(|event| event.text("reason") == "NoProgress").count()
}

#[test]
fn a_healthy_job_costs_one_read_per_timeout_however_many_pods_it_has() {
    let lab = Lab::with_pods();
    for pod in &start(&lab, &lab.quick_runtime(), 4) {
        talk(&lab, pod);
    }
    let began = Instant::now();
    set(&lab, "progress-timeout", "10s");
    assert_no_alarm_after(&lab, 3);
    assert!(lab.log_reads("j") as u64 <= 1 + began.elapsed().as_secs() / 5, "{:?}", lab.calls_about("j"));
}

#[test]
fn one_rank_that_prints_is_enough_wherever_it_is() {
    let lab = Lab::with_pods();
    talk(&lab, &start(&lab, &lab.quick_runtime(), 4)[2]);
    set(&lab, "progress-timeout", TIMEOUT);
    assert_no_alarm_after(&lab, 6);
}

#[test]
fn a_progress_bar_that_never_ends_its_line_is_progress() {
    let lab = Lab::with_pods();
    let pod = &start(&lab, &lab.quick_runtime(), 1)[0];
    lab.tell(pod, r"while :; do yes ' 42%|####     | 420/1000 [1it/s]' | head -n 500 | tr '\n' '\r'; sleep 1; done &");
    lab.wait_for_log(pod, "420/1000");
    set(&lab, "progress-timeout", TIMEOUT);
    assert_no_alarm_after(&lab, 5);
}

#[test]
fn a_job_that_prints_again_is_well_again_and_its_silence_is_remembered() {
    let lab = Lab::with_pods();
    let pod = &start(&lab, &lab.quick_runtime(), 1)[0];
    fall_silent(&lab, pod);
    assert_says(&lab.wait_for_state("j", "Stalled"), "Stalled", "no pod has logged for 2s");
    talk(&lab, pod);
    assert!(lab.wait_for_state("j", "Running").at("status.longestSilenceSeconds").as_i64() >= Some(2));
}

#[test]
fn a_job_that_falls_silent_is_stalled_and_starts_afresh_after_a_suspension() {
    let lab = Lab::with_pods();
    fall_silent(&lab, &start(&lab, &lab.quick_runtime(), 2)[1]);
    stalled(&lab, "NoProgress");
    let why = lab.why(&["j", "-n", &lab.namespace]).unwrap();
    assert!(why.contains("Z loss 0.1\n\n") && why.contains("\nCause\n  NoProgress: "), "{why}");

    lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
    assert_eq!(conditions(&lab.wait_for_state("j", "Suspended")), ["Suspended=True/Suspended"]);
    lab.wait("the pods to go", || lab.list(Kind::Pod, "").is_empty().then_some(()));
    let reads = lab.log_reads("j");
    set(&lab, "progress-timeout", "30m");
    set(&lab, "on-stall", "fail");
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    assert_is_well(&lab);
    assert_eq!(lab.log_reads("j"), reads);
}

#[test]
fn a_restart_of_the_operator_neither_raises_an_alarm_nor_withdraws_one() {
    let lab = Lab::alone_with_pods();
    let hung = lab.neighbour("{}");
    lab.submit_with(&lab.quick_runtime(), with_setting(obedient(2), "on-stall", "fail"));
    fall_silent(&hung, &start(&hung, &hung.quick_runtime(), 3)[0]);
    talk(&lab, &lab.running_pods("j", 2)[0]);
    set(&lab, "progress-timeout", TIMEOUT);
    assert_no_alarm_after(&lab, 1);
    let before = hung.wait_for_state("j", "Stalled").at("status.diagnosis").clone();
    hung.wait_for_event("j", "NoProgress");

    let crashed = lab.crash_operator();
    let reads = [&lab, &hung].map(|lab| lab.log_reads("j"));
    drop(crashed);
    assert_no_alarm_after(&lab, reads[0] + 1);
    hung.wait("a second sweep", || (hung.log_reads("j") >= reads[1] + 3).then_some(()));
    assert_eq!(hung.after_another_reconcile("j").at("status.diagnosis"), &before);
    assert_eq!(alarms(&hung), 1);
}
