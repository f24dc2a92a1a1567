//! From submission to Complete.

use serde_json::{Value, json};
use trainyard_e2e::{
    Json, Kind, Lab, POD, assert_contains, conditions, example, parse, patches, uid, variable, with_initializer,
};

use crate::{job, make_ready, unready};

/// The name that the cluster's DNS gives the pod, provided that its Service is as DNS needs it.
fn dns_name(lab: &Lab, pod: &Value) -> String {
    let service = lab.wait("the Service", || lab.find(Kind::Service, pod.text("spec.subdomain")));
    assert_eq!(service.text("spec.clusterIP"), "None");
    assert_eq!(service.at("spec.publishNotReadyAddresses"), true);
    for (key, value) in service.at("spec.selector").as_object().unwrap() {
        assert_eq!(&pod.at("metadata.labels")[key], value);
    }
    format!("{}.{}", pod.text("spec.hostname"), pod.text("spec.subdomain"))
}

#[test]
fn a_job_is_pending_then_running_with_no_condition_then_complete() {
    let lab = Lab::with_pods();
    lab.submit_with(&unready(lab.quick_runtime()), job());
    let pods = lab.running_pods("j", 2);

    make_ready(&lab, &pods[..1]);
    let half = lab.wait_for(Kind::TrainJob, "j", "status.readyNodes", "1");
    assert_eq!((half.text("status.state"), half.at("status.totalNodes")), ("Pending", &json!(2)));

    make_ready(&lab, &pods[1..]);
    let running = lab.wait_for_state("j", "Running");
    assert_eq!(running.at("status.conditions"), &Value::Null);
    let counts = "[{name: node, active: 1, ready: 1, succeeded: 0, failed: 0, suspended: 0}]";
    assert_eq!(running.at("status.jobsStatus"), &parse(counts));
    assert_eq!(running.at("status.jobSetUID"), lab.get(Kind::JobSet, "j").at("metadata.uid"));

    lab.finish(&pods);
    assert_eq!(conditions(&lab.wait_for_state("j", "Complete")), ["Complete=True/AllJobsCompleted"]);
    let counts = "[{name: node, active: 0, ready: 0, succeeded: 1, failed: 0, suspended: 0}]";
    let complete = lab.wait_for(Kind::TrainJob, "j", "status.jobsStatus", counts);
    assert!(complete.text("status.completionTime") >= complete.text("status.startTime"));
    assert!(lab.wait_for_event("j", "Complete")["firstTimestamp"].is_string());
    assert_eq!(lab.kubectl("get trainjob j --no-headers").split_whitespace().nth(1), Some("Complete"));
}

#[test]
fn each_framework_is_told_the_name_of_its_first_pod() {
    for (framework, name, port) in [
        ("torch", "PET_MASTER_ADDR", ""),
        ("jax", "JAX_COORDINATOR_ADDRESS", ":29500"),
        ("xgboost", "DMLC_TRACKER_URI", ""),
    ] {
        let lab = Lab::without_pods();
        lab.create(&example(framework));
        let pods = lab.wait_for_pending_pods("j", 2);
        for pod in &pods {
            assert_eq!(variable(pod, name), dns_name(&lab, &pods[0]) + port);
        }
    }
}

#[test]
fn the_address_follows_a_custom_subdomain_and_job_name_with_no_trainer_given() {
    let lab = Lab::without_pods();
    let runtime = lab
        .copy_of_runtime("torch")
        .with("spec.mlPolicy.numNodes", "2")
        .with("spec.template.spec.network.subdomain", "ring")
        .with("spec.template.spec.replicatedJobs.0.name", "workers");
    let _unguarded = lab.unguarded();
    lab.submit_with(&runtime, job().with("spec.trainer", "null"));
    let pods = lab.wait_for_pending_pods("j", 2);
    assert_eq!(dns_name(&lab, &pods[0]), "j-workers-0-0.ring");
    assert_eq!(variable(&pods[1], "PET_MASTER_ADDR"), "j-workers-0-0.ring");
}

#[test]
fn pods_are_admitted_with_replaced_sources_and_unnamed_ports() {
    let lab = Lab::without_pods();
    let runtime = lab
        .copy_of_runtime("torch")
        .with(&format!("{POD}.volumes"), "[{name: data, configMap: {name: old}}]")
        .with(&format!("{POD}.containers.0.volumeMounts"), "[{name: data, mountPath: /data}]")
        .with(&format!("{POD}.containers.0.ports"), "[{containerPort: 80}, {containerPort: 81}]")
        .with(&format!("{POD}.containers.0.env"), "[{name: WHERE, value: here}]");
    let job = job()
        .with("spec.runtimePatches", &patches("{volumes: [{name: data, emptyDir: {}}]}"))
        .with("spec.trainer.env", "[{name: WHERE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]");
    lab.submit_with(&runtime, job);
    let pod = lab.wait_for_pending_pods("j", 2).remove(0);
    assert_eq!(pod.at("spec.volumes.0"), &parse("{name: data, emptyDir: {}}"));
    let ports = pod.items("spec.containers.0.ports").iter().map(|port| port["containerPort"].clone());
    assert_eq!(ports.collect::<Value>(), json!([80, 81, 29500]));
    assert_eq!(variable(&pod, "WHERE"), "");
}

#[test]
fn the_trainer_follows_its_initializer_which_does_not_run_again_when_the_job_is_moved() {
    let lab = Lab::with_pods();
    let runtime = with_initializer(lab.copy_of_runtime("torch"));
    lab.submit_with(&runtime, job().with("spec.initializer.dataset.storageUri", "s3://bucket/data"));

    let fetching = lab.running_pods("j", 1);
    assert_eq!(lab.exec(&fetching[0], "echo $STORAGE_URI"), "s3://bucket/data\n");
    lab.wait_for_state("j", "Initializing");
    assert_contains(lab.wait_for_event("j", "SuspectInput").text("message"), "volume");
    lab.finish(&fetching);
    lab.wait_until_running("j", 2);

    for (label, value) in [("kubernetes.io/hostname", "node1"), ("kubernetes.io/os", "linux")] {
        // Or the zero below could be the one from before the last resume.
        lab.wait_for(Kind::TrainJob, "j", "status.jobsStatus.1.active", "1");
        lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
        lab.wait_for(Kind::TrainJob, "j", "status.jobsStatus.1.active", "0");
        lab.wait("the trainer's pods to go", || (lab.pods("j", "").len() == 1).then_some(()));
        let patches = patches(&format!("{{nodeSelector: {{{label}: {value}}}}}"));
        lab.set(Kind::TrainJob, "j", "spec", &format!("{{suspend: false, runtimePatches: {patches}}}"));
        assert_eq!(lab.wait_until_running("j", 2)[0].at("spec.nodeSelector"), &json!({label: value}));
    }
    assert_eq!(uid(&lab.pods("j", "")[0]), uid(&fetching[0]));
    lab.finish(&lab.wait_until_running("j", 2));
    lab.wait_for_state("j", "Complete");
}
