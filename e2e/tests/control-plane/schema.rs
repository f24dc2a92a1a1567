//! The CRDs' defaults, limits and rules, as the API server enforces them with no webhook.

use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, parse};

use crate::{assert_contains, job, lab, patches};

/// Another controller's, so that it stays as the test wrote it.
fn inert_job() -> Value {
    job().with("spec.managedBy", "kueue.x-k8s.io/multikueue")
}

fn variables(count: usize) -> String {
    (0..count).map(|index| json!({"name": format!("V{index}")})).collect::<Value>().to_string()
}

#[test]
fn defaults_are_filled_in() {
    let lab = lab();
    let _unguarded = lab.unguarded();
    let stored = lab.try_create(&job().with("spec.trainer", "null"), true).unwrap();
    let expected = "
runtimeRef: {name: torch-distributed, apiGroup: trainer.kubeflow.org, kind: ClusterTrainingRuntime}
suspend: false
managedBy: trainer.kubeflow.org/trainjob-controller";
    assert_eq!(stored["spec"], parse(expected));
    for (path, written, expected) in [
        ("spec.mlPolicy", "{flux: {}}", "{flux: {numProcPerNode: 1}}"),
        (
            "spec.mlPolicy",
            "{mpi: {}}",
            "{mpi: {numProcPerNode: 1, mpiImplementation: OpenMPI, sshAuthMountPath: /root/.ssh, runLauncherAsNode: false}}",
        ),
        ("spec.podGroupPolicy", "{coscheduling: {}}", "{coscheduling: {scheduleTimeoutSeconds: 60}}"),
        ("spec.podGroupPolicy.volcano.networkTopology", "{}", "{mode: hard, highestTierAllowed: 1}"),
    ] {
        let stored = lab.try_create(&lab.copy_of_runtime("torch").with(path, written), true).unwrap();
        assert_eq!(stored.at(path), &parse(expected));
    }
}

#[test]
fn a_job_at_a_limit_is_admitted_and_one_past_it_is_refused() {
    let lab = lab();
    let _unguarded = lab.unguarded();
    for (path, at_limit, past) in [
        ("metadata.name", "n".repeat(63), "n".repeat(64)),
        ("metadata.name", "a1".into(), "1a".into()),
        ("spec.runtimeRef.name", "r".into(), "''".into()),
        ("spec.trainer.image", "i".repeat(500), "i".repeat(501)),
        ("spec.trainer.env", variables(128), variables(129)),
        ("spec.trainer.env", "[{name: A}, {name: B}]".into(), "[{name: A}, {name: A}]".into()),
        ("spec.trainer.numNodes", "1".into(), "0".into()),
        ("spec.trainer.numProcPerNode", "1".into(), "0".into()),
        ("spec.trainer.numProcPerNode", "1".into(), "auto".into()),
        ("spec.trainer.resourcesPerNode", "{claims: []}".into(), "{claims: [{name: gpu}]}".into()),
        ("spec.trainer.resourcesPerNode.limits.memory", "1Gi".into(), "lots".into()),
        ("spec.initializer.model.storageUri", "hf://org/model".into(), "org/model".into()),
        ("spec.activeDeadlineSeconds", "1".into(), "0".into()),
        ("spec.managedBy", "kueue.x-k8s.io/multikueue".into(), "example.com/other".into()),
    ] {
        lab.try_create(&job().with(path, &at_limit), true).unwrap();
        assert_contains(&lab.try_create(&job().with(path, &past), true).unwrap_err(), path);
    }
}

#[test]
fn a_runtime_past_a_limit_is_refused() {
    let lab = lab();
    let _unguarded = lab.unguarded();
    for (path, value, named) in [
        ("spec.mlPolicy.jax", "{}", "spec.mlPolicy"),
        ("spec.mlPolicy", "{mpi: {numProcPerNode: 0}}", "numProcPerNode"),
        ("spec.mlPolicy", "{mpi: {mpiImplementation: Intel}}", "mpiImplementation"),
        ("spec.mlPolicy.torch.envInjection.targets", "[{jobName: node, containerNames: [node]}]", "containerNames"),
        ("spec.podGroupPolicy", "{coscheduling: {}, volcano: {}}", "spec.podGroupPolicy"),
        ("spec.template.spec.replicatedJobs.0.name", "twenty-one-characters", "20"),
    ] {
        assert_contains(&lab.try_create(&lab.copy_of_runtime("torch").with(path, value), true).unwrap_err(), named);
    }
}

#[test]
fn a_frozen_field_can_be_neither_changed_nor_added_nor_removed() {
    let lab = lab();
    let _unguarded = lab.unguarded();
    lab.create(&inert_job().with("metadata.name", "bare").with("spec.trainer", "null"));
    let full =
        inert_job().with("spec.activeDeadlineSeconds", "60").with("spec.initializer.model.storageUri", "hf://a/b");
    lab.create(&full);
    let refuses = |name: &str, field: &str, value: &str| {
        let edit = json!({}).with(&format!("spec.{field}"), value);
        assert_contains(&lab.try_patch(Kind::TrainJob, name, &edit).unwrap_err(), field);
    };
    for (field, other) in
        [("trainer", "{numNodes: 3}"), ("initializer", "{dataset: {}}"), ("activeDeadlineSeconds", "9")]
    {
        refuses("bare", field, other);
        refuses("j", field, other);
        refuses("j", field, "null");
    }
    refuses("j", "runtimeRef", "{name: another}");
    refuses("j", "managedBy", "trainer.kubeflow.org/trainjob-controller");
}

#[test]
fn a_patch_may_move_a_job_but_not_change_its_pods() {
    let lab = lab();
    let _unguarded = lab.unguarded();
    let first = "{serviceAccountName: a, volumes: [{name: a}], containers: [{name: a}], nodeSelector: {a: a}}";
    let stored = lab.create(&inert_job().with("spec.runtimePatches", &patches(first)));
    let edit = |field: &str, value: &str| {
        let pod =
            "spec.runtimePatches.0.trainingRuntimeSpec.template.spec.replicatedJobs.0.template.spec.template.spec";
        lab.try_patch(Kind::TrainJob, "j", &json!({"spec": stored["spec"]}).with(&format!("{pod}.{field}"), value))
    };
    for (field, value) in [("serviceAccountName", "b"), ("volumes", "[{name: b}]"), ("containers", "[{name: b}]")] {
        assert_contains(&edit(field, value).unwrap_err(), &format!("spec.{field}: Invalid value"));
    }
    for (field, value) in
        [("nodeSelector", "{b: b}"), ("tolerations", "[{key: b}]"), ("schedulingGates", "[{name: b}]")]
    {
        edit(field, value).unwrap();
    }
}

#[test]
fn kubectl_explains_the_fields() {
    let lab = lab();
    assert_contains(&lab.kubectl("explain trainjob.spec.trainer.numNodes"), "The number of training pods");
    assert_contains(&lab.kubectl("explain trainjob.status.diagnosis.hint"), "What to do about it");
}
