//! The real torchtune on a shipped runtime. Scripts that write a tiny dataset and model stand in for the downloads.

use std::fs;

use serde_json::{Value, json};
use trainyard_e2e::{CHECKOUT, Json, Kind, Lab, example};

const JOBS: &str = "spec.template.spec.replicatedJobs";
const TINY_ON_A_CPU: &str = "model._component_=torchtune.models.llama3_2.llama3_2 model.vocab_size=128256 \
    model.num_layers=1 model.num_heads=2 model.num_kv_heads=2 model.embed_dim=16 model.intermediate_dim=32 \
    model.max_seq_len=64 device=cpu dtype=fp32 optimizer._component_=torch.optim.AdamW batch_size=4 epochs=1";

/// Each step notes its start on the claim. The model's first try waits to be stopped.
fn runtime(lab: &Lab) -> Value {
    let shipped = lab.get(Kind::ClusterTrainingRuntime, "torchtune-llama3.2-1b");
    let metadata = json!({"name": shipped.at("metadata.name")});
    let mut runtime = json!({"apiVersion": shipped["apiVersion"], "kind": "TrainingRuntime", "metadata": metadata, "spec": shipped["spec"]});
    let script = fs::read_to_string(format!("{CHECKOUT}/e2e/python/fetch.py")).unwrap();
    // The image's only libstdc++ is conda's, which pyarrow does not find by itself.
    let fetch = r#"echo "$STORAGE_URI" >>starts; [ "$(wc -l <starts)" != 2 ] || { echo waiting; exec sleep 600; }
                   cat starts; LD_LIBRARY_PATH=/opt/ml/lib exec python -c "$@""#;
    for (index, step) in ["dataset", "model", "trainer"].into_iter().enumerate() {
        let pod = format!("{JOBS}.{index}.template.spec.template.spec");
        runtime = runtime
            .with(&format!("{pod}.terminationGracePeriodSeconds"), "2")
            .with(&format!("{pod}.containers.0.image"), "localhost/ml:1")
            .with(&format!("{pod}.containers.0.resources"), "{}");
        if step != "trainer" {
            let command = json!(["sh", "-c", fetch, "sh", script, step]);
            runtime = runtime.with(&format!("{pod}.containers.0.command"), &command.to_string());
        }
    }
    runtime.with(&format!("{JOBS}.1.dependsOn"), "[{name: dataset-initializer, status: Complete}]")
}

fn running_pod(lab: &Lab, job: &str) -> Value {
    let selector = format!("jobset.sigs.k8s.io/replicatedjob-name={job}");
    lab.wait(job, || lab.pods("j", &selector).into_iter().find(|pod| pod.text("status.phase") == "Running"))
}

fn suspend_and_resume(lab: &Lab, pod: &Value) {
    lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
    lab.wait("the pod to go", || lab.find(Kind::Pod, pod.text("metadata.name")).is_none().then_some(()));
    lab.wait_for_state("j", "Suspended");
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
}

#[test]
fn a_dataset_and_a_model_reach_torchtune_over_one_claim_across_two_suspensions() {
    let lab = Lab::with_busy_pods();
    lab.provide_volume("initializer-j");
    let arguments: Vec<_> = TINY_ON_A_CPU.split(' ').collect();
    let trainer =
        json!({"command": ["tune", "run"], "args": arguments, "env": [{"name": "HF_HUB_OFFLINE", "value": "1"}]});
    let job = example("torchtune")
        .with("spec.trainer", &trainer.to_string())
        .with("spec.initializer", "{dataset: {storageUri: 'hf://own/sums'}, model: {storageUri: 'hf://own/tiny'}}");
    lab.submit_with(&runtime(&lab), job);

    let first_try = running_pod(&lab, "model-initializer");
    lab.wait_for_log(&first_try, "waiting");
    lab.wait_for_state("j", "Initializing");
    let claim = lab.get(Kind::PersistentVolumeClaim, "initializer-j");
    suspend_and_resume(&lab, &first_try);

    let trainer = running_pod(&lab, "node");
    let second_try = lab.pods("j", "jobset.sigs.k8s.io/replicatedjob-name=model-initializer").remove(0);
    assert_eq!(lab.log_of(&second_try), "hf://own/sums\nhf://own/tiny\nhf://own/tiny\n");
    suspend_and_resume(&lab, &trainer);

    let trainer = running_pod(&lab, "node");
    lab.wait("the trainer to end", || {
        lab.pods("j", "").iter().all(|it| it.text("status.phase") != "Running").then_some(())
    });
    let log = lab.log_of(&trainer);
    assert!(log.contains("1|2|Loss: ") && log.contains("saved to /workspace/output/epoch_0/model"), "{log}");
    assert_eq!(lab.wait_for_state("j", "Complete").at("status.restarts"), 0);
    assert_eq!(lab.pods("j", "").len(), 3);
    assert_eq!(lab.get(Kind::PersistentVolumeClaim, "initializer-j").at("metadata.uid"), claim.at("metadata.uid"));
    assert!(claim.items("metadata.ownerReferences").is_empty(), "the model would be deleted with the job");
}
