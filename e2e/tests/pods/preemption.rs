//! When one pod must stop, every rank gets SIGTERM and the time to save.

use std::fs;

use serde_json::{Value, json};
use trainyard_e2e::{CHECKOUT, Json, Kind, Lab, parse, resuming_job, training_job, with_setting};

fn name(pod: &Value) -> &str {
    pod.text("metadata.name")
}

#[test]
fn all_ranks_get_one_sigterm_while_the_others_still_save_whatever_starts_and_stops_them() {
    let script = "python /scripts/saves.py";
    let mpirun = || vec!["mpirun".into(), "python".into(), "/scripts/saves.py".into()];
    let shell = |shell: &str, text: String| vec![shell.to_owned(), "-c".into(), text];
    let cases = [
        ("ml:1", shell("bash", format!("trap 'echo end' EXIT; {script} --epochs 15 2>&1 | tee /tmp/log")), "evict"),
        ("ml:1", shell("sh", format!("sh -c '{script}; true'; true")), "delete"),
        ("ml:1", shell("sh", format!("{script} | cat")), "suspend"),
        ("ml:1", shell("sh", format!("{script} | cat")), "deadline"),
        ("ml:1", shell("sh", format!("{script} | cat")), "delete the job"),
        ("ml:1", shell("bash", format!("trap : EXIT; trap 'kill $!; wait' TERM; {script} & wait")), "delete"),
        ("mpi4:1", mpirun(), "evict"),
        ("mpi5:1", mpirun(), "evict"),
    ];
    Lab::with_pods().side_by_side(cases, |lab, (image, command, how)| {
        let job = training_job(2, &command.iter().map(String::as_str).collect::<Vec<_>>());
        let job = with_setting(job.with("spec.trainer.image", &format!("localhost/{image}")), "grace-period", "5m");
        let job = if how == "deadline" { job.with("spec.activeDeadlineSeconds", "90") } else { job };
        let is_mpi = image.starts_with("mpi");
        let job = lab.start_resuming(if is_mpi { "deepspeed" } else { "torch" }, job, |runtime| runtime);
        let pods = lab.running_pods("j", 2);
        let wait_for_all = |words: &str| {
            for pod in &pods {
                lab.wait_for_log(
                    if is_mpi { &pods[0] } else { pod },
                    &format!("{} {words}", pod.text("spec.hostname")),
                );
            }
        };
        wait_for_all("is ready");
        match how {
            "evict" => lab.evict(name(&pods[1])),
            "delete" => lab.delete(Kind::Pod, name(&pods[1])),
            "delete the job" => lab.delete(Kind::TrainJob, "j"),
            "suspend" => _ = lab.set(Kind::TrainJob, "j", "spec.suspend", "true"),
            _ => _ = lab.wait_for_reason("j", "DeadlineExceeded"),
        }
        wait_for_all("saves");
        job.touch("finish");
        for pod in &pods {
            lab.wait_until_gone(Kind::Pod, name(pod));
        }
        assert_eq!(job.entries("saved"), vec![json!({"event": "saved", "signals": 1}); 2], "{command:?}");
        if matches!(how, "evict" | "delete") {
            lab.running_pods_of_attempt("j", 1, 2);
            assert_eq!(
                (lab.wait_for_state("j", "Running").at("status.restarts"), job.charged_restarts()),
                (&json!(1), 0)
            );
        }
    });
}

#[test]
fn the_ranks_of_the_sdks_script_get_one_sigterm() {
    let lab = Lab::with_busy_pods();
    let (runtime, job) = lab.prepare_resuming("torch");
    lab.create(&with_setting(runtime, "grace-period", "5m"));
    lab.user_with("edit").sdk(&["script", "own", "saves"]);
    let pods = lab.running_pods("j", 2);
    for pod in &pods {
        lab.wait_for_log(pod, "is ready");
    }
    lab.evict(name(&pods[1]));
    for pod in &pods {
        lab.wait_for_log(pod, "saves");
    }
    job.touch("finish");
    lab.running_pods_of_attempt("j", 1, 2);
    assert_eq!(job.entries("saved"), vec![json!({"event": "saved", "signals": 1}); 2]);
    assert_eq!(job.charged_restarts(), 0);
}

/// The grace period is longer than a test waits.
#[test]
fn a_torchrun_that_starts_after_the_signal_does_not_hold_up_the_restart() {
    Lab::with_busy_pods().side_by_side(
        ["exec torchrun /scripts/ddp.py", "torchrun /scripts/ddp.py; true"],
        |lab, last| {
            let command = format!("python -uc 'print(\"installing\"); import signal; signal.pause()'; {last}");
            let job = with_setting(training_job(1, &["bash", "-c", &command]), "grace-period", "5m");
            lab.submit_with(&lab.runtime_with_scripts("torch"), job);
            let pod = &lab.running_pods("j", 1)[0];
            lab.wait_for_log(pod, "installing");
            lab.evict(name(pod));
            lab.running_pods_of_attempt("j", 1, 1);
        },
    );
}

#[test]
fn a_save_of_45_seconds_finishes_within_a_grace_period_of_90() {
    let lab = Lab::with_pods();
    let job = with_setting(resuming_job(2), "grace-period", "90s")
        .with("spec.trainer.env", "[{name: SAVE_SECONDS, value: '45'}]");
    let job = lab.start_resuming("torch", job, |runtime| runtime);
    lab.evict(name(&job.pod_of(&job.wait_until_training(0, &[2])[1])));
    job.assert_lost_no_step(&job.wait_until_training(1, &[2])[0]["attempt"]);
    assert_eq!(job.finish().text("status.lastFailure.reason"), "Evicted");
    assert_eq!(job.charged_restarts(), 0);
}

#[test]
fn the_example_is_evicted_three_times_and_ends_with_the_weights_of_an_undisturbed_run() {
    let weights = parking_lot::Mutex::new(Vec::new());
    Lab::with_busy_pods().side_by_side([(0, "0"), (3, "0.05")], |lab, (evictions, pause)| {
        let example = fs::read_to_string(format!("{CHECKOUT}/examples/preemption.yaml")).unwrap();
        let (claim, job) = example.split_once("---\n").unwrap();
        lab.provide_volume("checkpoints");
        lab.create(&parse(claim));
        lab.create(&parse(job).with("metadata.name", "j").with("spec.trainer.env.0.value", &format!("'{pause}'")));
        let mut saved = 0;
        for attempt in 0..evictions {
            let pods = lab.running_pods_of_attempt("j", attempt, 2);
            let step =
                |log: String| log.split("goes on after step ").nth(1).unwrap().lines().next().unwrap().parse().unwrap();
            let steps: Vec<i32> =
                pods.iter().map(|pod| step(lab.wait_for_log(pod, &format!("attempt {attempt} goes on")))).collect();
            assert!(attempt == 0 || steps[0] > saved, "{steps:?}");
            saved = steps[0];
            lab.evict(name(&pods[attempt % 2]));
        }
        assert_eq!(lab.wait_for_state("j", "Complete").at("status.restarts"), evictions);
        let log = lab.log_of(&lab.pods("j", "")[0]);
        weights.lock().push(log.lines().find(|line| line.starts_with("weights")).unwrap().to_owned());
        assert_eq!(lab.get(Kind::JobSet, "j").at("status.restartsCountTowardsMax").as_i64().unwrap_or(0), 0);
    });
    let weights = weights.into_inner();
    assert_eq!(weights[0], weights[1]);
}
