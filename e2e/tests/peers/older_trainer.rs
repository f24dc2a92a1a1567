//! Kubeflow Trainer v2.1: its pods beside those of the converted files, and the takeover in docs/migration.md.

use std::fs;

use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, PEERS_SCRIPT, older_file, parse, uid, variable};

const POD: &str = "spec.replicatedJobs.0.template.spec.template";
const RANKS: &str = "node-0 node-0 node-1 node-1";

/// The file's runtime and job, and suspended jobs with each word for the number of processes.
fn objects() -> Vec<Value> {
    let mut objects = older_file("trainer-2.1");
    for (name, word, limits) in [
        ("auto-cpus", "auto", "{cpu: 3}"),
        ("auto-gpus", "auto", "{cpu: 3, nvidia.com/gpu: 4}"),
        ("cpu", "cpu", "{cpu: 3, nvidia.com/gpu: 4}"),
        ("gpu", "gpu", "{nvidia.com/gpu: 4}"),
    ] {
        let job = objects[1].clone().with("metadata.name", name).with("spec.suspend", "true");
        objects
            .push(job.with("spec.trainer.numProcPerNode", word).with("spec.trainer.resourcesPerNode.limits", limits));
    }
    objects
}

fn provide_claim(lab: &Lab) {
    fs::write(lab.provide_volume("datasets").join("peers.py"), PEERS_SCRIPT).unwrap();
    let claim = parse("{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: datasets}}");
    lab.create(&claim.with("spec", "{accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}"));
}

/// What the old fields decide of each job's JobSet. Trainyard adds volumes of its own.
fn outcomes(lab: &Lab) -> Vec<Value> {
    let outcome = |job: &Value| {
        let jobset = lab.wait("a JobSet", || lab.find(Kind::JobSet, job.text("metadata.name")));
        let (pod, is_data) = (jobset.at(POD), |it: &&Value| it["name"] == "data");
        json!({
            "metadata": [jobset.at("metadata.labels.team"), jobset["metadata"]["annotations"]["example.com/ticket"]],
            "pods": jobset.at("spec.replicatedJobs.0.template.spec.parallelism"),
            "placement": [pod.at("metadata.labels"), pod.at("spec.nodeSelector"), pod.at("spec.tolerations")],
            "volume": [pod.items("spec.volumes").iter().find(is_data), pod.items("spec.containers.0.volumeMounts").iter().find(is_data)],
            "resources": pod.at("spec.containers.0.resources.limits"),
            "processes": variable(pod, "PET_NPROC_PER_NODE"),
        })
    };
    objects()[1..].iter().map(outcome).collect()
}

/// `convert` refuses a job for the first, and keeps the runtime's size for the second.
fn assert_resources_replace_the_runtimes_and_an_elastic_policy_does_nothing(lab: &Lab) {
    let [runtime, job] = <[Value; 2]>::try_from(older_file("trainer-2.1")).unwrap();
    let runtime = runtime
        .with(&format!("spec.template.{POD}.spec.containers.0.resources.limits"), "{memory: 1Gi}")
        .with("spec.mlPolicy", "{torch: {elasticPolicy: {minNodes: 2, maxNodes: 4}}}");
    lab.create(&runtime);
    lab.create(&job.with("spec.suspend", "true").with("spec.trainer", "{resourcesPerNode: {limits: {cpu: 1}}}"));
    let jobset = lab.wait("a JobSet", || lab.find(Kind::JobSet, "j"));
    assert_eq!(jobset.at(POD).at("spec.containers.0.resources.limits"), &json!({"cpu": "1"}));
    assert_eq!(variable(jobset.at(POD), "PET_NNODES"), "1");
}

#[test]
fn its_files_convert_to_the_same_pods_and_its_stored_objects_lose_nothing_in_a_takeover() {
    let lab = Lab::alone_with_pods();
    let trainer = lab.install_older_trainer();
    provide_claim(&lab);
    for object in objects() {
        lab.create(&object);
    }
    let theirs = outcomes(&lab);
    let before = lab.wait_until_met(2, RANKS);
    let second = lab.neighbour("{}");
    assert_resources_replace_the_runtimes_and_an_elastic_policy_does_nothing(&second);
    let plain = objects()[0].clone().with("metadata.name", "plain").with("spec.mlPolicy.torch", "{}");
    assert_eq!(lab.create(&plain).text("spec.mlPolicy.torch.numProcPerNode"), "auto");

    let stored = parse(&lab.kubectl("get trainjobs,trainingruntimes -o json"));
    let report = lab.run_on(&["check", "--stored", "-o", "json"], stored.items("items"));
    let report: Value = serde_json::from_slice(&report.stdout).unwrap();
    let mut named: Vec<_> = report.items("findings").iter().map(|it| it.text("name")).collect();
    named.sort_unstable();
    named.dedup();
    assert_eq!(named, ["auto-cpus", "auto-gpus", "cpu", "gpu", "j", "own"]);

    lab.control("stop", "older-trainer");
    lab.follow("From v2.0 or v2.1");
    drop(trainer);
    lab.wait_for_state("j", "Running");
    lab.wait_for_state("cpu", "Suspended");
    second.wait_for_state("j", "Suspended");
    assert!(lab.pods("j", "").iter().map(uid).eq(before.iter().map(uid)));
    // A resume works the placement out anew, from the stored job.
    lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
    lab.wait("the pods to go", || lab.pods("j", "").is_empty().then_some(()));
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    lab.running_pods("j", 2);
    assert_eq!(outcomes(&lab), theirs);
    lab.delete(Kind::TrainJob, "j");

    let other = lab.neighbour("{}");
    provide_claim(&other);
    other.create_converted(&objects());
    assert_eq!(outcomes(&other), theirs);
    other.wait_until_met(2, RANKS);
}
