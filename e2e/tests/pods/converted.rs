//! A Training Operator v1 job, converted and trained.

use std::fs;

use serde_json::{Value, json};
use trainyard_api::yaml;
use trainyard_e2e::{Json, Lab, example};

/// The example, with the local image. Its master ends only when it is told to, since its success may remove the workers' logs.
fn old_job() -> Value {
    let wait = "if rank == 0: os.mkfifo('/dev/shm/orders'); open('/dev/shm/orders').read()";
    ["Master", "Worker"].into_iter().fold(example("v1/pytorchjob"), |job, group| {
        let container = format!("spec.pytorchReplicaSpecs.{group}.template.spec.containers.0");
        let arguments = json!([job.text(&format!("{container}.args.0")).to_owned() + wait]).to_string();
        job.with(&format!("{container}.image"), "localhost/ml:1").with(&format!("{container}.args"), &arguments)
    })
}

/// A slope of 2 is the mean of the three ranks' own, so they have all met.
fn assert_trains(old: &Value, unbuffered: [&str; 3]) {
    let lab = Lab::with_busy_pods();
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, old.to_string()).unwrap();
    let converted = lab.trainyard().args(["convert", "-f"]).arg(file.path()).output().unwrap();
    assert!(converted.status.success(), "{}", String::from_utf8_lossy(&converted.stderr));
    for object in yaml::read(&converted.stdout[..]).unwrap() {
        lab.create(&object);
    }
    let pods = lab.wait("three pods", || Some(lab.pods("j", "")).filter(|pods| pods.len() == 3));
    for (rank, pod) in pods.iter().enumerate() {
        lab.wait_for_log(pod, &format!("rank {rank} of 3: slope 2.00, PYTHONUNBUFFERED={}\n", unbuffered[rank]));
    }
    lab.tell(&pods[0], "exit");
    assert_eq!(lab.wait_for_state("j", "Complete").at("status.restarts"), 0);
}

#[test]
fn a_master_and_two_workers_train_together_without_torchrun_and_keep_the_users_variable() {
    assert_trains(&old_job(), ["0"; 3]);
}

#[test]
fn so_do_workers_whose_template_is_not_the_masters() {
    let path = "spec.pytorchReplicaSpecs.Worker.template.spec.containers.0.env.0.value";
    assert_trains(&old_job().with(path, "'2'"), ["0", "2", "2"]);
}
