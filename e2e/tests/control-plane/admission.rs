//! The webhooks' verdicts on new jobs and on runtimes.

use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, example, parse};

use crate::{POD, assert_contains, job, lab, patches, variable};

const TRAINER_NAME: &str = "spec.template.spec.replicatedJobs.0.name";

fn on_own_runtime() -> Value {
    job().with("spec.runtimeRef", "{kind: TrainingRuntime, name: own}")
}

#[test]
fn the_webhooks_have_kubeflow_trainers_names_and_paths() {
    let all = parse(&lab().kubectl("get mutatingwebhookconfigurations,validatingwebhookconfigurations -o json"));
    let ours = all.items("items").iter().filter(|it| it.text("metadata.name").ends_with(".trainer.kubeflow.org"));
    let brief = |hook: &Value| {
        [hook.text("name"), hook.text("clientConfig.service.path"), hook.text("failurePolicy")].join(" ")
    };
    let expected = [
        "defaulter.trainjob.trainer.kubeflow.org /mutate-trainer-kubeflow-org-v1alpha1-trainjob Fail",
        "attempts.pod.trainyard.dev /mutate--v1-pod Ignore",
        "successes.pod.trainyard.dev /mutate--v1-pod-status Fail",
        "failures.pod.trainyard.dev /mutate--v1-pod-status Ignore",
        "validator.clustertrainingruntime.trainer.kubeflow.org /validate-trainer-kubeflow-org-v1alpha1-clustertrainingruntime Fail",
        "validator.trainingruntime.trainer.kubeflow.org /validate-trainer-kubeflow-org-v1alpha1-trainingruntime Fail",
        "validator.trainjob.trainer.kubeflow.org /validate-trainer-kubeflow-org-v1alpha1-trainjob Fail",
        "validator.optimizationjob.trainer.kubeflow.org /validate-trainer-kubeflow-org-v1alpha1-optimizationjob Fail",
        "validator.shipped-runtime.trainyard.dev /validate-trainer-kubeflow-org-v1alpha1-clustertrainingruntime Ignore",
    ];
    assert_eq!(ours.flat_map(|it| it.items("webhooks")).map(brief).collect::<Vec<_>>(), expected);
}

#[test]
fn a_trainer_that_is_not_named_node_is_refused_and_an_older_one_ratchets() {
    for kind in [Kind::TrainingRuntime, Kind::ClusterTrainingRuntime] {
        let lab = lab();
        let (name, refusal) = (&lab.namespace, "spec.template.spec.replicatedJobs[0].name: the trainer job is named");
        let misnamed = example("refused/trainer-name").with("kind", &format!("{kind:?}")).with("metadata.name", name);
        assert_contains(&lab.verdict(&misnamed).unwrap_err(), refusal);
        for exempt in ["{mpi: {}}", "{flux: {}}", "{}"] {
            lab.verdict(&misnamed.clone().with("spec.mlPolicy", exempt)).unwrap();
        }

        lab.create(&misnamed.clone().with("metadata.labels", "{trainer.kubeflow.org/webhook-validation: disabled}"));
        let edit =
            |runtime: Value| lab.try_patch(kind, name, &json!({"metadata": {"labels": null}, "spec": runtime["spec"]}));
        edit(misnamed.clone()).unwrap();
        lab.set(kind, name, "metadata.labels.team", "a");
        edit(misnamed.clone().with(&format!("{POD}.containers.0.image"), "newer")).unwrap();

        let job = job().with("spec.runtimeRef", &format!("{{kind: {kind:?}, name: {name}}}"));
        assert_contains(&lab.verdict(&job).unwrap().concat(), refusal);
        lab.create(&job);
        assert_eq!(variable(&lab.wait_for_pending_pods("j", 2)[1], "PET_MASTER_ADDR"), "j-workers-0-0.j");
        assert_contains(lab.wait_for_event("j", "SuspectInput").text("message"), refusal);

        edit(misnamed.clone().with(TRAINER_NAME, "node")).unwrap();
        assert_contains(&edit(misnamed).unwrap_err(), refusal);
        lab.delete(kind, name);
    }
}

/// A shipped runtime, and copies of both kinds with Kubeflow Trainer's labels.
fn shipped_and_labelled_runtimes(lab: &Lab) -> [Value; 3] {
    let labels = "{trainer.kubeflow.org/framework: torch, trainer.kubeflow.org/webhook-validation: disabled}";
    let copy = lab.copy_of_runtime("torch").with("metadata.labels", labels);
    let shipped = lab.get(Kind::ClusterTrainingRuntime, "torch-distributed");
    [shipped, copy.clone().with("kind", "ClusterTrainingRuntime"), copy]
}

#[test]
fn a_shipped_runtime_and_each_copy_of_one_is_checked() {
    let lab = Lab::without_pods();
    let [shipped, cluster_wide, namespaced] = shipped_and_labelled_runtimes(&lab);
    let plain = shipped
        .clone()
        .with("metadata", "{name: copy}")
        .with("metadata.labels", &shipped["metadata"]["labels"].to_string());
    for runtime in [shipped.with("metadata", "{name: torch-distributed}"), plain, cluster_wide, namespaced] {
        assert_contains(&lab.verdict(&runtime.with(TRAINER_NAME, "workers")).unwrap_err(), "the trainer job is named");
    }
}

#[test]
fn only_shipped_and_labelled_runtimes_are_stored_while_no_operator_answers() {
    let lab = Lab::alone();
    let [_, cluster_wide, namespaced] = shipped_and_labelled_runtimes(&lab);
    let _stopped = lab.stop("operator");
    lab.kubectl("label clustertrainingruntimes --all --dry-run=server example.com/edited=yes");
    for copy in [cluster_wide, namespaced] {
        lab.verdict(&copy).unwrap();
        assert_contains(&lab.verdict(&copy.with("metadata.labels", "{}")).unwrap_err(), "failed calling webhook");
    }
}

#[test]
fn a_refusal_names_every_problem_with_its_field_and_its_fix() {
    let job = job()
        .with("metadata.name", &"n".repeat(49))
        .with("spec.trainer.env", "[{name: PET_MASTER_ADDR, value: here}, {name: WORLD_SIZE, value: '2'}]")
        .with("spec.trainer.resourcesPerNode.limits", "{nvidia.com/gpu: 500m}")
        .with("spec.trainer.args", &json!(["x".repeat(131_072), "y".repeat(131_072)]).to_string());
    let refusal = lab().verdict(&job).unwrap_err();
    for part in [
        "metadata.name: 49 characters are too many for the names of job \"node\"'s pods. Fix: use a name of at most 48",
        "spec.trainer.env[0]: the Torch policy sets PET_MASTER_ADDR",
        "spec.trainer.env[1]: WORLD_SIZE is set for each process",
        "spec.trainer.resourcesPerNode.limits[nvidia.com/gpu]: 500m is not a whole number",
        "spec.trainer.args[1]: this argument has 131072 bytes, and Linux starts no process with more than 131071",
    ] {
        assert_contains(&refusal, part);
    }
    assert_eq!(refusal.lines().count(), 5);
}

#[test]
fn what_passes_the_schema_and_does_not_parse_is_refused() {
    let lab = lab();
    assert_contains(&lab.verdict(&job().with("spec", "null")).unwrap_err(), "spec: cannot be read");
    let runtime = lab
        .copy_of_runtime("torch")
        .with(&format!("{POD}.containers.0.readinessProbe"), "{tcpSocket: {port: 99999999999}}");
    assert_contains(&lab.verdict(&runtime).unwrap_err(), "readinessProbe.tcpSocket.port");
}

#[test]
fn what_is_only_suspect_is_admitted_with_a_warning() {
    let lab = Lab::without_pods().in_namespace("labels: {istio-injection: enabled}");
    let runtime = lab.copy_of_runtime("torch").with("metadata.labels", "{trainer.kubeflow.org/support: deprecated}");
    assert_contains(&lab.verdict(&runtime).unwrap().concat(), "deprecated");
    lab.create(&runtime);
    let job = on_own_runtime().with("spec.runtimePatches", &patches("{volumes: [{name: dot-local}]}"));
    let warnings = lab.verdict(&job).unwrap();
    assert_eq!(warnings.len(), 3);
    for (warning, words) in warnings.iter().zip(["deprecated", "is unused", "Istio"]) {
        assert_contains(warning, words);
    }
    let from_mcp = job.with("metadata.labels", "{kubeflow-mcp/managed-by: mcp}");
    assert_contains(&lab.verdict(&from_mcp).unwrap()[1], "it is mounted at /.local");
}

#[test]
fn a_secret_a_config_map_or_a_claim_may_come_later() {
    let volumes = "[{name: a, secret: {secretName: later}}, {name: b, configMap: {name: later}}, \
                   {name: c, persistentVolumeClaim: {claimName: later}}]";
    let mounts = "[{name: a, mountPath: /a}, {name: b, mountPath: /b}, {name: c, mountPath: /c}]";
    let job =
        job().with("spec.trainer.env", "[{name: TOKEN, valueFrom: {secretKeyRef: {name: later, key: token}}}]").with(
            "spec.runtimePatches",
            &patches(&format!("{{volumes: {volumes}, containers: [{{name: node, volumeMounts: {mounts}}}]}}")),
        );
    assert_eq!(lab().verdict(&job), Ok(vec![]));
}

#[test]
fn a_runtime_that_was_created_or_mended_a_moment_ago_counts() {
    let lab = lab();
    assert_contains(&lab.verdict(&on_own_runtime()).unwrap_err(), "there is no TrainingRuntime \"own\"");
    // The cache lacked it, so the server was asked.
    assert_eq!(lab.wait("the audit log", || lab.calls_about("own").pop()), "get trainingruntimes 404");

    let sound = lab.copy_of_runtime("torch");
    lab.create(&sound.clone().with(&format!("{POD}.containers.0.image"), "''"));
    lab.wait_for_the_operator();
    assert_contains(&lab.verdict(&on_own_runtime()).unwrap_err(), "has no image");
    // The cache had it, and the server was asked all the same before the refusal.
    lab.wait("the audit log", || lab.calls_about("own").pop().filter(|call| call == "get trainingruntimes 200"));

    for index in 0..25 {
        let name = format!("fresh{index}");
        lab.create(&sound.clone().with("metadata.name", &name));
        lab.verdict(&on_own_runtime().with("spec.runtimeRef.name", &name)).unwrap();
    }
}
