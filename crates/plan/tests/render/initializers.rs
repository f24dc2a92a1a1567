//! The dataset and model initializers.

use trainyard_plan::Severity::{Policy, Warning};

use crate::support::{Case, JOBS, POD, env_of, value};

const MOUNT: &str = "[{name: shared, mountPath: /workspace}]";

/// Job 1 is the step's initializer, and shares a volume with the trainer.
fn with_initializer(kind: &str) -> Case {
    let step = format!("{kind}-initializer");
    let claim =
        "{metadata: {name: shared}, spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}}";
    Case::with("torch")
        .runtime("spec.template.spec.volumeClaimPolicies", &format!("[{{templates: [{claim}]}}]"))
        .container("volumeMounts", MOUNT)
        .extra_job(&step, Some(&step))
        .runtime(&format!("{JOBS}.1.{POD}.containers.0.volumeMounts"), MOUNT)
}

#[test]
fn the_jobs_settings_reach_the_labelled_container() {
    for kind in ["dataset", "model"] {
        let container = format!("{JOBS}.1.{POD}.containers.0");
        let settings = "{storageUri: 's3://new', secretRef: {name: keys}, \
                        env: [{name: TOKEN, valueFrom: {fileKeyRef: {key: k}}}, {name: REGION, value: eu}]}";
        let rendered = with_initializer(kind)
            .runtime(&format!("{JOBS}.1.name"), "fetch")
            .runtime(&format!("{container}.env"), "[{name: REGION, value: us}, {name: STORAGE_URI, value: 'hf://old'}]")
            .runtime(&format!("{container}.envFrom"), "[{configMapRef: {name: proxy}}]")
            .job(&format!("spec.initializer.{kind}"), settings)
            .rendered_despite(
                Policy,
                &format!("spec.initializer.{kind}"),
                &format!("name that job \"{kind}-initializer"),
            );
        let container = &rendered.pod(1)["containers"][0];
        assert_eq!(env_of(container), ["REGION=eu", "STORAGE_URI=s3://new", r#"TOKEN={"fileKeyRef":{"key":"k"}}"#]);
        assert_eq!(container["envFrom"], value("[{configMapRef: {name: proxy}}, {secretRef: {name: keys}}]"));
    }
}

#[test]
fn the_trainers_settings_do_not_reach_an_initializer() {
    let case = with_initializer("model")
        .job("spec.trainer", "{image: own, numNodes: 4, resourcesPerNode: {limits: {cpu: 8}}}");
    assert_eq!(case.rendered().job(1), with_initializer("model").rendered().job(1));
}

#[test]
fn settings_for_a_step_that_the_runtime_lacks_are_refused() {
    let unlabelled = Case::with("torch").extra_job("dataset-initializer", None);
    for case in [Case::with("torch"), unlabelled, with_initializer("model")] {
        let case = case.job("spec.initializer.dataset.storageUri", "hf://a/b");
        case.refused("spec.initializer.dataset", "trainjob-ancestor-step: dataset-initializer");
    }
}

#[test]
fn sharing_no_volume_with_the_trainer_is_only_a_warning() {
    let case = with_initializer("dataset").job("spec.initializer.dataset.storageUri", "cache://a/b");
    let unmounted = case.clone().container("volumeMounts", "[]");
    let own = "[{name: shared, emptyDir: {}}]";
    let private = case.runtime("spec.template.spec.volumeClaimPolicies", "[]");
    let private = private.pod("volumes", own).runtime(&format!("{JOBS}.1.{POD}.volumes"), own);
    for case in [&unmounted, &private] {
        case.rendered_despite(Warning, "spec.initializer.dataset", "will not see");
    }
    unmounted.patch("node", &format!("containers: [{{name: node, volumeMounts: {MOUNT}}}]")).rendered();
}

#[test]
fn two_storage_uris_draw_a_warning() {
    let settings = "{storageUri: 'hf://a/b', env: [{name: STORAGE_URI, value: 'hf://c/d'}]}";
    let case = with_initializer("model").job("spec.initializer.model", settings);
    let rendered = case.rendered_despite(Warning, "spec.initializer.model.storageUri", "overridden");
    assert_eq!(env_of(&rendered.pod(1)["containers"][0]), ["STORAGE_URI=hf://c/d"]);
}
