//! The jobs of the Training Operator, converted and trained.

use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, example, older_file};

const WORKER: &str = "spec.pytorchReplicaSpecs.Worker";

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
    lab.create_converted(std::slice::from_ref(old));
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

#[test]
fn an_elastic_job_resolves_its_pods_names_reads_its_labels_and_trains_on_without_a_pod() {
    let lab = Lab::with_busy_pods();
    lab.provide_code();
    let old = older_file("pytorchjob-elastic").remove(0);
    lab.create_converted(&[old.with(&format!("{WORKER}.template.spec.terminationGracePeriodSeconds"), "2")]);
    let pods = lab.wait_until_met(3, "worker-0 worker-1 worker-2");
    assert_eq!(pods[0].text("spec.containers.0.resources.requests.cpu"), "50m");
    assert_eq!(lab.get(Kind::JobSet, "j").at("spec.failurePolicy.maxRestarts"), 10);
    // Its replacement finds no room.
    let quota = json!({"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "two"}, "spec": {"hard": {"pods": "2"}}});
    lab.create(&quota);
    lab.evict(pods[0].text("metadata.name"));
    lab.wait_for_log(&pods[1], "met worker-1 worker-2.");
}

#[test]
fn a_master_and_a_worker_have_their_own_labels_and_meet_at_the_masters_old_name() {
    let lab = Lab::with_busy_pods();
    lab.provide_code();
    let line = "torchrun --rdzv_backend=c10d --rdzv_endpoint=j-master-0:29400 --local_addr=$POD_NAME --nproc_per_node=1 \
                /code/peers.py $TYPE-$INDEX $HOSTNAME";
    let old = older_file("pytorchjob-elastic").remove(0).with("spec.elasticPolicy", "null");
    let old = old.with(&format!("{WORKER}.template.spec.containers.0.command.2"), line);
    let old = old.with(&format!("{WORKER}.replicas"), "1");
    let master = old.at(WORKER).to_string();
    lab.create_converted(&[old.with("spec.pytorchReplicaSpecs.Master", &master)]);
    lab.wait_until_met(2, "master-0 worker-0");
}
