//! Device claims, against the cluster's DRA API and its scheduler, and a trainer of several slices.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, assert_contains, obedient, parse, patches, variable};

use crate::{job, make_ready, unready};

fn of_dra(kind: &str, name: &str, spec: &str) -> Value {
    json!({"apiVersion": "resource.k8s.io/v1", "kind": kind, "metadata": {"name": name}, "spec": parse(spec)})
}

/// No driver runs, so no pod that has these devices starts. This is what one would publish: a class, and this many devices on the node. They go with the namespace.
fn publish_devices(lab: &Lab, count: usize) {
    let (name, namespace) = (&lab.namespace, lab.get(Kind::Namespace, &lab.namespace));
    let devices: Value = (0..count).map(|index| json!({"name": format!("gpu{index}")})).collect();
    let pool = format!("{{name: {name}, generation: 1, resourceSliceCount: 1}}");
    let slice = format!("{{driver: gpu.example.com, nodeName: node0, pool: {pool}, devices: {devices}}}");
    let owner = json!([{"apiVersion": "v1", "kind": "Namespace", "name": name, "uid": namespace.at("metadata.uid")}]);
    for object in [of_dra("DeviceClass", name, "{}"), of_dra("ResourceSlice", name, &slice)] {
        lab.create(&object.with("metadata.ownerReferences", &owner.to_string()));
    }
}

fn one_device(lab: &Lab) -> String {
    format!("{{devices: {{requests: [{{name: one, exactly: {{deviceClassName: {}}}}}]}}}}", lab.namespace)
}

#[test]
fn behind_the_gate_each_pod_gets_devices_of_its_own_and_a_missing_template_or_device_is_named() {
    let lab = Lab::alone_with_pods();
    let claiming = job()
        .with("spec.trainer.resourceClaimsPerNode", "[{name: gpu, resourceClaimTemplateName: gpu}]")
        .with("spec.trainer.resourcesPerNode", "requests: {cpu: 500m}");
    assert_contains(&lab.verdict(&claiming).unwrap_err(), "TrainJobDynamicResourceAllocation");

    let _gate = lab.configure_part("featureGates: {TrainJobDynamicResourceAllocation: true}");
    publish_devices(&lab, 3);
    lab.create(&of_dra("ResourceClaim", "link", &one_device(&lab)));
    let shared = "{resourceClaims: [{name: link, resourceClaimName: link}], \
                  containers: [{name: node, resources: {claims: [{name: link}]}}]}";
    lab.submit_with(&lab.quick_runtime(), claiming.clone().with("spec.runtimePatches", &patches(shared)));
    let message = "2 of 2 pods cannot get a device claim";
    lab.wait("both pods", || {
        lab.find(Kind::TrainJob, "j").filter(|it| it.text("status.diagnosis.message").starts_with(message))
    });
    assert_contains(lab.diagnosed("DeviceClaimNotMade").text("status.diagnosis.message"), "\"gpu\" not found");

    lab.create(&of_dra("ResourceClaimTemplate", "gpu", &format!("spec: {}", one_device(&lab))));
    let pods = lab.placed_pods("j", 2);
    assert_eq!(*pods[0].at("spec.containers.0.resources.claims"), parse("[{name: link}, {name: gpu}]"));
    assert_eq!(variable(&pods[0], "PET_NPROC_PER_NODE"), "auto");
    let claims = lab.list(Kind::ResourceClaim, "");
    let devices: BTreeSet<_> = claims.iter().map(|it| it.text("status.allocation.devices.results.0.device")).collect();
    assert_eq!(devices, ["gpu0", "gpu1", "gpu2"].into());
    assert_eq!(lab.get(Kind::ResourceClaim, "link").items("status.reservedFor").len(), 2);

    lab.create(&claiming.with("metadata.name", "late").with("spec.runtimeRef", "{kind: TrainingRuntime, name: own}"));
    assert_contains(
        lab.wait_for_reason("late", "Unschedulable").text("status.diagnosis.message"),
        "cannot allocate all claims",
    );
    lab.delete(Kind::TrainJob, "j");
    lab.placed_pods("late", 2);
}

#[test]
fn the_nodes_of_a_sliced_job_are_shared_out_and_all_counted() {
    let lab = Lab::with_pods();
    // A TPU is what makes slices of the replicas.
    for node in ["node0", "node1", "node2"] {
        lab.patch_status(Kind::Node, node, &parse("capacity: {google.com/tpu: '8'}"));
    }
    let runtime = unready(lab.copy_of_runtime("jax")).with("spec.template.spec.replicatedJobs.0.replicas", "2");
    let sliced = |nodes| {
        let job = obedient(nodes).with("spec.trainer.resourcesPerNode.limits", "google.com/tpu: 4");
        job.with("spec.runtimeRef", "{kind: TrainingRuntime, name: own}")
    };
    lab.submit_with(&runtime, sliced(4));
    assert_contains(&lab.verdict(&sliced(3).with("metadata.name", "odd")).unwrap_err(), "a multiple of 2");

    let pods = lab.running_pods("j", 4);
    let hosts: Vec<_> = pods.iter().map(|pod| pod.text("spec.hostname")).collect();
    assert_eq!(hosts, ["j-node-0-0", "j-node-0-1", "j-node-1-0", "j-node-1-1"]);
    assert!(!pods[0].at("spec.containers.0.env").to_string().contains("JAX_"));
    make_ready(&lab, &pods[..3]);
    let partly = lab.wait_for(Kind::TrainJob, "j", "status.readyNodes", "3");
    assert_eq!((partly.text("status.state"), partly.at("status.totalNodes")), ("Pending", &json!(4)));
    make_ready(&lab, &pods[3..]);
    lab.wait_for_state("j", "Running");
    lab.finish(&pods);
    assert_eq!(lab.wait_for_state("j", "Complete").at("status.jobsStatus.0.succeeded"), 2);
}
