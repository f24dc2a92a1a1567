//! The recipes and configs that are chosen for torchtune, against those that it has.

use std::collections::BTreeSet;

use serde_json::json;
use trainyard_e2e::{Json, Kind, Lab, assert_contains, example};

use crate::causes::running;

const MODELS: [(&str, &str); 4] = [
    ("llama3.2-1b", "llama3_2/1B"),
    ("llama3.2-3b", "llama3_2/3B"),
    ("llama3.3-70b", "llama3_3/70B"),
    ("qwen2.5-1.5b", "qwen2_5/1.5B"),
];
const METHODS: [&str; 3] = ["[]", "['model.lora_attn_modules=[q_proj]']", "[model.quantize_base=true]"];

#[test]
fn the_pairs_that_can_be_chosen_are_just_those_that_torchtune_lists() {
    let lab = Lab::with_busy_pods();
    lab.create(&running(&json!(["sh", "-c", "tune ls 2>/dev/null"])));
    let (listing, mut recipe) = (lab.logs_of_success("j", 1).remove(0), String::new());
    let mut listed = BTreeSet::new();
    for line in listing.lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        if words.len() == 2 {
            recipe = words[0].into();
        }
        let config = words.last().copied().unwrap_or_default();
        let is_ours = MODELS.iter().any(|(_, model)| config.starts_with(&format!("{model}_")));
        if is_ours && (recipe.starts_with("full_finetune") || recipe.starts_with("lora_finetune")) {
            listed.insert(format!("{recipe} --config {config}"));
        }
    }

    let mut chosen = BTreeSet::new();
    let shipped = lab.get(Kind::ClusterTrainingRuntime, "torchtune-llama3.2-1b");
    for (index, (model, _)) in MODELS.iter().enumerate() {
        let name = format!("torchtune-{model}");
        lab.create(&json!({"apiVersion": shipped["apiVersion"], "kind": "TrainingRuntime", "metadata": {"name": name}, "spec": shipped["spec"]}));
        for (method, arguments) in METHODS.iter().enumerate() {
            for (nodes, processes) in [(1, 1), (1, 2), (2, 2)] {
                let trainer = format!(
                    "{{command: [tune, run], args: {arguments}, numNodes: {nodes}, numProcPerNode: {processes}}}"
                );
                let spec = format!(
                    "{{suspend: true, runtimeRef: {{kind: TrainingRuntime, name: {name}}}, trainer: {trainer}}}"
                );
                let name = format!("j{index}{method}{nodes}{processes}");
                let job = example("torchtune").with("metadata.name", &name).with("spec", &spec);
                if let Err(refusal) = lab.try_create(&job, false) {
                    assert_contains(&refusal, "torchtune has no");
                    continue;
                }
                let jobset = lab.wait("the JobSet", || lab.find(Kind::JobSet, &name));
                let command = jobset.items("spec.replicatedJobs.2.template.spec.template.spec.containers.0.command");
                let words: Vec<_> = command.iter().map(|word| word.as_str().unwrap()).collect();
                chosen.insert(words.windows(3).find(|it| it[1] == "--config").unwrap().join(" "));
            }
        }
    }
    assert_eq!(chosen, listed);
}
