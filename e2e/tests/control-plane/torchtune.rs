//! The course of a job on a shipped torchtune runtime. No container's command is run.

use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, Phase, example};

use crate::{lab, uid, variable};

const STEPS: [&str; 3] = ["dataset-initializer", "model-initializer", "node"];

fn pods_of(lab: &Lab, step: &str) -> Vec<Value> {
    lab.pods("j", &format!("jobset.sigs.k8s.io/replicatedjob-name={step}"))
}

fn new_pod(lab: &Lab, step: &str) -> Value {
    lab.wait(step, || pods_of(lab, step).into_iter().find(|pod| pod.text("status.phase") == "Pending"))
}

/// Returns the pod that takes the place of the step's present one.
fn suspend_and_resume(lab: &Lab, step: &str) -> Value {
    lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
    lab.wait("the pod to go", || pods_of(lab, step).is_empty().then_some(()));
    lab.wait_for_state("j", "Suspended");
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    new_pod(lab, step)
}

fn claim_at_workspace(pod: &Value) -> &str {
    let mount = pod.items("spec.containers.0.volumeMounts").iter().find(|it| it["mountPath"] == "/workspace").unwrap();
    let volume = pod.items("spec.volumes").iter().find(|it| it["name"] == mount["name"]).unwrap();
    volume.text("persistentVolumeClaim.claimName")
}

#[test]
fn the_trainer_follows_both_initializers_on_one_claim_and_a_resume_repeats_no_finished_step() {
    let lab = lab();
    let initializer = "{dataset: {storageUri: 'hf://own/sums'}, model: {storageUri: 'hf://own/tiny'}}";
    lab.create(&example("torchtune").with("spec.initializer", initializer).with("spec.trainer.command", "[tune, run]"));
    let (dataset, model) = (new_pod(&lab, STEPS[0]), new_pod(&lab, STEPS[1]));
    assert_eq!([&dataset, &model].map(|pod| variable(pod, "STORAGE_URI")), ["hf://own/sums", "hf://own/tiny"]);
    let claim = lab.get(Kind::PersistentVolumeClaim, "initializer-j");
    lab.report(std::slice::from_ref(&dataset), Phase::Succeeded);
    lab.report(&[model], Phase::Running);
    lab.wait_for(Kind::Job, "j-dataset-initializer-0", "status.succeeded", "1");
    lab.wait_for_state("j", "Initializing");

    let model = suspend_and_resume(&lab, STEPS[1]);
    assert_eq!(pods_of(&lab, STEPS[2]), [] as [Value; 0]);
    lab.report(std::slice::from_ref(&model), Phase::Succeeded);
    lab.report(&[new_pod(&lab, STEPS[2])], Phase::Running);
    lab.wait_for_state("j", "Running");

    let trainer = suspend_and_resume(&lab, STEPS[2]);
    let command = trainer.items("spec.containers.0.command");
    assert_eq!(command[..2], ["tune", "run"]);
    assert!(command.contains(&json!("checkpointer.checkpoint_dir=/workspace/model")), "{command:?}");
    assert!(command.contains(&json!("dataset.data_dir=/workspace/dataset/data")), "{command:?}");
    lab.report(std::slice::from_ref(&trainer), Phase::Succeeded);
    assert_eq!(lab.wait_for_state("j", "Complete").at("status.restarts"), 0);

    for (step, pod) in STEPS.into_iter().zip([dataset, model, trainer]) {
        assert_eq!(pods_of(&lab, step).iter().map(uid).collect::<Vec<_>>(), [uid(&pod)]);
        assert_eq!(claim_at_workspace(&pod), "initializer-j");
    }
    assert_eq!(uid(&lab.get(Kind::PersistentVolumeClaim, "initializer-j")), uid(&claim));
}
