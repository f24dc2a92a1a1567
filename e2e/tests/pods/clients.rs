//! The Kubeflow SDK and kubeflow-mcp, for a user who has only Kubernetes' role `edit` in one namespace.

use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, POD, parse};

use crate::fitness::{RESTRICTED, restricted_runtime};

/// The SDK lists only a runtime that names its framework.
fn create_runtime(lab: &Lab, runtime: Value) {
    lab.create(&runtime.with("metadata.labels", "trainer.kubeflow.org/framework: torch"));
}

#[test]
fn the_sdk_lists_runtimes_trains_a_function_reads_its_logs_and_events_and_deletes_it() {
    let lab = Lab::with_busy_pods();
    let user = lab.user_with("edit");
    create_runtime(&lab, lab.quick_runtime());
    let runtimes = user.sdk(&["runtimes"]);
    let frameworks = ["own", "torch-distributed", "jax-distributed", "xgboost-distributed"].map(|it| runtimes.text(it));
    assert_eq!(frameworks, ["torch", "torch", "jax", "xgboost"]);

    assert_eq!(user.sdk(&["function", "own"]), "j");
    lab.wait_for_state("j", "Complete");
    assert_eq!(user.sdk(&["wait", "Complete"]), json!(["node-0"]));
    assert!(user.sdk(&["logs", "node-0"]).as_array().unwrap().contains(&json!("hello from rank 0 of 1")));
    lab.wait_for_event("j", "Complete");
    assert!(user.sdk(&["events"]).as_array().unwrap().contains(&json!("Complete")));

    user.sdk(&["delete"]);
    assert_eq!(user.sdk(&["jobs"]), json!({}));
    lab.wait_until_gone(Kind::JobSet, "j");
}

#[test]
fn the_sdk_trains_a_container_on_a_shipped_runtime() {
    let lab = Lab::with_busy_pods();
    let user = lab.user_with("edit");
    user.sdk(&["container", "torch-distributed"]);
    assert_eq!(lab.logs_of_success("j", 2), ["container 0\n", "container 1\n"]);
    assert_eq!(user.sdk(&["jobs"]), json!({"j": "Complete"}));
}

#[test]
fn the_sdk_sees_a_job_with_no_trainer_running_before_and_after_a_suspension() {
    let lab = Lab::with_busy_pods();
    let user = lab.user_with("edit");
    let command = json!(["sh", "-c", "echo $PET_NODE_RANK of $PET_NNODES; exec sleep 600"]).to_string();
    let runtime = lab.quick_runtime().with("spec.mlPolicy.numNodes", "2");
    create_runtime(&lab, runtime.with(&format!("{POD}.containers.0.command"), &command));
    user.sdk(&["no-trainer", "own"]);
    assert_eq!(lab.get(Kind::TrainJob, "j").at("spec.trainer"), &Value::Null);
    lab.wait_for_state("j", "Running");
    assert_eq!(user.sdk(&["wait", "Running"]), json!(["node-0", "node-1"]));

    lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
    lab.wait("the pods to go", || lab.list(Kind::Pod, "").is_empty().then_some(()));
    assert_eq!(user.sdk(&["jobs"]), json!({"j": "Created"}));
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    lab.wait_for_state("j", "Running");
    assert_eq!(user.sdk(&["wait", "Running"]), json!(["node-0", "node-1"]));
    lab.wait_for_log(&lab.pods("j", "")[1], "of");
    assert_eq!(user.sdk(&["logs", "node-1"]), json!(["1 of 2"]));
}

#[test]
fn kubeflow_mcp_installs_packages_and_has_its_volumes_in_a_restricted_namespace() {
    let beside = Lab::with_busy_pods();
    let index = beside.serve_index();
    let script = "import os, tiny\nfor place in os.environ['PLACES'].split():\n    open(place + '/file', 'w')\n\
                  print('result', os.getuid(), tiny.ANSWER)";
    let unmounted = "[{name: dot-local, emptyDir: {}}, {name: dot-cache, emptyDir: {}}, {name: tmp, emptyDir: {}}]";
    for (volumes, mounts, places) in [
        ("null", "null", "."),
        (unmounted, "null", "/.local /.cache /tmp /workspace"),
        ("[{name: out, emptyDir: {}}]", "[{name: out, mountPath: /out}]", "/out /workspace"),
    ] {
        let lab = beside.neighbour(RESTRICTED);
        let read_only = format!("{POD}.containers.0.securityContext.readOnlyRootFilesystem");
        let runtime = restricted_runtime(&lab, "torch");
        // It names no kind, so it reaches only the cluster's runtimes.
        let runtime = runtime.with("kind", "ClusterTrainingRuntime").with("metadata.name", &lab.namespace);
        lab.create(&runtime.with(&read_only, "true"));
        let arguments = json!({
            "script": script, "runtime": lab.namespace, "name": "j", "namespace": lab.namespace, "gpu_per_node": 0,
            "packages": ["tiny"], "pip_index_urls": [index.url], "confirmed": true,
            "env": {"PIP_TRUSTED_HOST": index.host, "PLACES": places},
            "volumes": parse(volumes), "volume_mounts": parse(mounts),
        });
        let answer = lab.user_with("edit").mcp("run_custom_training", &arguments);
        assert_eq!(answer["success"], true, "{answer}");
        lab.wait_for_state("j", "Complete");
        lab.wait_for_log(&lab.pods("j", "")[0], "result 65536 42\n");
    }
}
