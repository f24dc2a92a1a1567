//! The command line of the operator. Each call ends at its kubeconfig, before it would reach a cluster.

use std::fs;

use crate::{Run, trainyard};

const NO_CLUSTER: &str = "--kubeconfig=absent.kubeconfig";

fn run(flags: &str) -> Run {
    trainyard(&flags.split(' ').chain([NO_CLUSTER]).collect::<Vec<_>>(), "")
}

#[test]
fn kubeflow_trainers_flags_are_taken_as_they_are() {
    for flags in [
        "--config=config/configuration.yaml --zap-log-level=2",
        "-config config/configuration.yaml -feature-gates=TrainJobStatus=true,AllBeta=false -zap-devel",
        "--zap-devel=false --zap-encoder=json --zap-stacktrace-level=panic --zap-time-encoding=rfc3339nano",
        "run --zap-log-level=debug --zap-log-level=error --feature-gates=",
    ] {
        let run = run(flags);
        assert!(run.code == 1 && run.errors.contains("absent.kubeconfig"), "{flags}: {}", run.errors);
    }
    assert!(run("--zap-log-level=loud").errors.contains("use debug, info, error"));
    assert!(run("--feature-gates=TrainjobStatus=true").errors.contains("did you mean \"TrainJobStatus\"?"));
}

#[test]
fn an_ignored_part_of_the_configuration_draws_a_warning_from_run_and_from_check() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let head = "apiVersion: config.trainer.kubeflow.org/v1alpha1\nkind: Configuration";
    fs::write(&file, format!("{head}\ntls: {{nextProtos: [h2]}}")).unwrap();
    let config = format!("--config={}", file.path().display());
    let words = "tls.nextProtos: \"h2\" is not supported, only http/1.1";

    let log = run(&format!("{config} --zap-encoder=json")).errors;
    let line: serde_json::Value = serde_json::from_str(log.lines().next().unwrap()).unwrap();
    assert_eq!([&line["level"], &line["message"]], ["WARN", words]);
    let checked = trainyard(&["check", &config, "-f", "-"], crate::JOB);
    assert!(checked.code == 0 && checked.errors.contains(words), "{}", checked.errors);
}
