//! Crashes from public bug reports, and the logs of healthy jobs.
//!
//! The logs in `tests/cases` and `tests/healthy` are model-written: the libraries' own messages, in a made-up job. The
//! diagnoses are model-labelled.

use std::fs;

use serde::Deserialize;
use trainyard_api::reason::Catalogue;
use trainyard_api::trainjob::{Diagnosis, State};
use trainyard_api::yaml;
use trainyard_lifecycle::LogMatch;

use crate::log_matches::raised;
use crate::scene::Scene;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    #[serde(rename = "report")]
    _report: String,
    reason: String,
    /// It is absent if all pods are equally at fault.
    culprit: Option<usize>,
    /// True if the first pod is an MPI launcher, and the others are its workers.
    #[serde(default)]
    mpi: bool,
    pods: Vec<Pod>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pod {
    /// It is absent for a pod that runs until it is stopped.
    exit: Option<i32>,
    #[serde(default)]
    after: i64,
    torchrun: Option<Worker>,
    log: String,
}

#[derive(Clone, Copy, Deserialize)]
struct Worker {
    exit: i32,
    rank: i32,
}

/// The summary of a real torchrun, for another exit code and rank.
pub fn torchrun_summary(exit: i32, rank: i32) -> String {
    let real = crate::log_matches::log("torchrun-module");
    let start = real[..real.find("failed (exitcode: ").unwrap()].rfind('\n').unwrap() + 1;
    let summary = real[start..].replace("(exitcode: 1)", &format!("(exitcode: {exit})"));
    summary
        .replace("exitcode  : 1 ", &format!("exitcode  : {exit} "))
        .replace("rank      : 0 ", &format!("rank      : {rank} "))
}

fn files(folder: &str) -> Vec<(String, String)> {
    let entries = fs::read_dir(format!("{}/tests/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.map(|path| (path.file_name().unwrap().display().to_string(), fs::read_to_string(path).unwrap())).collect()
}

/// Each pod prints its log and exits at its time. The Job deletes the others a second after the first has failed.
fn replay(case: &Case) -> Diagnosis {
    let count = case.pods.len().try_into().unwrap();
    let mut scene = if case.mpi { Scene::under_mpirun(count) } else { Scene::training(count) };
    let first = case.pods.iter().filter(|pod| pod.exit.is_some()).map(|pod| pod.after).min().unwrap();
    for (index, pod) in case.pods.iter().enumerate() {
        scene
            .cluster()
            .logs
            .insert(format!("p{index}"), if pod.exit.is_some() { String::new() } else { pod.log.clone() });
    }
    for now in first..first + 31 {
        scene.now = now;
        for (index, pod) in case.pods.iter().enumerate() {
            let summary = pod.torchrun.map(|it| torchrun_summary(it.exit, it.rank)).unwrap_or_default();
            match pod.exit {
                Some(code) if now == pod.after.min(first + 30) => {
                    scene.exit_with_log(index, code, &(pod.log.clone() + &summary));
                }
                None if now == first + 30 => scene.crash(index, 137, ""),
                _ if now == first + 1 && (pod.exit.is_none() || pod.after > now) => scene.delete(index),
                _ => continue,
            }
            scene.settle();
        }
    }
    scene.report("Failed", "ReachedMaxRestarts");
    let diagnosis = scene.diagnosis();
    scene.cluster().pods.retain(|pod| pod["metadata"]["deletionTimestamp"].is_null());
    scene.cluster().read.clear();
    scene.cluster().logs.clear();
    assert_eq!((scene.settled_state(), scene.diagnosis()), (State::Failed, diagnosis.clone()), "{}", case.name);
    diagnosis
}

#[test]
fn each_reported_crash_gets_its_reason_and_its_culprit() {
    let (mut count, mut wrong) = (0, Vec::new());
    for (file, text) in files("cases") {
        for case in yaml::read_as::<Vec<Case>>(text.as_bytes()).unwrap_or_else(|it| panic!("{file}: {it}")).remove(0) {
            let Diagnosis { reason, pods, message, .. } = replay(&case);
            if reason.to_string() != case.reason || case.culprit.is_some_and(|index| pods[0] != format!("p{index}")) {
                wrong.push(format!(
                    "{file} {}: not {} in {:?}, but {reason}: {message}",
                    case.name, case.reason, case.culprit
                ));
            }
            count += 1;
        }
    }
    assert!(count >= 60 && wrong.is_empty(), "{} of {count} are wrong:\n{}", wrong.len(), wrong.join("\n"));
}

/// A job may be stopped, or fail of something else, after any line of its log.
#[test]
fn no_line_of_a_healthy_log_draws_a_cause() {
    let (logs, mut wrong) = (files("healthy"), Vec::new());
    let reason = |log: &str, code| {
        let found = LogMatch::in_log(log, &Catalogue::default()).filter(|found| found.explains(code));
        found.map(|found| (found.reason().to_string(), found.exception))
    };
    for (file, log) in &logs {
        for code in [1, 3, 137, 143] {
            wrong.extend(reason(log, code).map(|it| format!("{file} with exit code {code}: {it:?}")));
        }
        for (end, _) in log.match_indices('\n') {
            let (start, line) = (&log[..=end], log[..end].lines().count());
            // Such a line is the program's last word, unless more follows.
            if start
                .lines()
                .rev()
                .take(3)
                .any(|line| line.starts_with("Exception ignored") || line.contains("Traceback"))
            {
                continue;
            }
            let found = reason(&format!("{start}step 1\n{}", raised("KeyError: 'label'")), 1);
            if found != Some(("ContainerFailed".into(), Some("KeyError".into()))) {
                wrong.push(format!("{file} with an exception after line {line}: {found:?}"));
            }
            let found = reason(&format!("{start}{}", torchrun_summary(-9, 0)), 1).unwrap();
            if found.0 != "ProcessKilled" {
                wrong.push(format!("{file} with a kill after line {line}: {found:?}"));
            }
        }
    }
    assert!(logs.len() >= 12 && wrong.is_empty(), "{}", wrong.join("\n"));
}
