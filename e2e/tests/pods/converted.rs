//! A Training Operator v1 job, converted and trained.

use std::fs;

use serde_json::Value;
use trainyard_api::yaml;
use trainyard_e2e::{Json, Lab, assert_contains, example};

/// The example, with the local image.
fn old_job() -> Value {
    let image = |group| format!("spec.pytorchReplicaSpecs.{group}.template.spec.containers.0.image");
    example("v1/pytorchjob").with(&image("Master"), "localhost/ml:1").with(&image("Worker"), "localhost/ml:1")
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
    let job = lab.wait_for_end("j");
    assert_eq!((job.text("status.state"), job.at("status.restarts").as_u64()), ("Complete", Some(0)));
    let pods = lab.pods("j", "");
    assert_eq!(pods.len(), 3);
    for (rank, pod) in pods.iter().enumerate() {
        assert_contains(
            &lab.log_of(pod),
            &format!("rank {rank} of 3: slope 2.00, PYTHONUNBUFFERED={}\n", unbuffered[rank]),
        );
    }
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
