//! The bare command `tune run`.

use serde_json::json;
use trainyard_plan::Severity::{Policy, Warning};

use crate::support::{Case, Rendered, env_of};

const LORA: &str = "['model.lora_attn_modules=[q_proj]']";
const QLORA: &str = "['model.lora_attn_modules=[q_proj]', model.quantize_base=True]";
const DORA: &str = "['model.lora_attn_modules=[q_proj]', model.quantize_base=true, model.use_dora=TRUE]";
const ENDPOINT: &str = "--rdzv_endpoint=demo-node-0-0.demo:29500";

fn tune(model: &str, gpus: u32) -> Case {
    Case::with("torch")
        .runtime("spec.mlPolicy.numNodes", "1")
        .job("spec.runtimeRef.name", &format!("torchtune-{model}"))
        .container("resources.limits", &format!("nvidia.com/gpu: {gpus}"))
        .trainer("command", "[tune, run]")
}

fn after_run(rendered: &Rendered) -> String {
    let words: Vec<String> = serde_json::from_value(rendered.trainer()["command"].clone()).unwrap();
    words.join(" ").strip_prefix("tune run ").unwrap().replace(ENDPOINT, "ENDPOINT")
}

#[test]
fn the_recipe_and_the_config_follow_the_model_the_method_and_one_count_of_processes() {
    let small = |gpus| tune("llama3.2-1b", gpus);
    let large = || tune("llama3.3-70b", 8);
    let claimed = || {
        let case = small(0).pod("resourceClaims", "[{name: gpu, resourceClaimName: gpu}]");
        case.container("resources.claims", "[{name: gpu}]")
    };
    for (case, expected) in [
        (small(1), "full_finetune_single_device --config llama3_2/1B_full_single_device"),
        (small(0), "full_finetune_single_device --config llama3_2/1B_full_single_device"),
        (
            small(4).trainer("numProcPerNode", "1"),
            "full_finetune_single_device --config llama3_2/1B_full_single_device",
        ),
        (small(1).trainer("args", LORA), "lora_finetune_single_device --config llama3_2/1B_lora_single_device"),
        (small(1).container("args", LORA), "lora_finetune_single_device --config llama3_2/1B_lora_single_device"),
        (small(1).trainer("args", DORA), "lora_finetune_single_device --config llama3_2/1B_lora_single_device"),
        (small(1).trainer("args", QLORA), "lora_finetune_single_device --config llama3_2/1B_qlora_single_device"),
        (small(2), "ENDPOINT full_finetune_distributed --config llama3_2/1B_full"),
        (
            small(2).trainer("resourcesPerNode.limits", "cpu: 1"),
            "ENDPOINT full_finetune_distributed --config llama3_2/1B_full",
        ),
        (claimed(), "ENDPOINT full_finetune_distributed --config llama3_2/1B_full"),
        (
            tune("qwen2.5-1.5b", 2).trainer("args", LORA),
            "ENDPOINT lora_finetune_distributed --config qwen2_5/1.5B_lora",
        ),
        (large().trainer("args", QLORA), "ENDPOINT lora_finetune_distributed --config llama3_3/70B_qlora"),
        (large().trainer("numNodes", "2"), "ENDPOINT full_finetune_distributed --config llama3_3/70B_full_multinode"),
    ] {
        assert_eq!(after_run(&case.rendered()), expected);
    }
    let crowded = small(1).trainer("numProcPerNode", "2");
    let rendered = crowded.rendered_despite(Warning, "spec.trainer.numProcPerNode", "a node has 1");
    assert_eq!(after_run(&rendered), "ENDPOINT full_finetune_distributed --config llama3_2/1B_full");
}

#[test]
fn what_torchtune_has_no_config_for_is_refused_with_the_sizes_that_it_has() {
    for (case, words) in [
        (tune("mistral-7b", 1), "torchtune-llama3.2-3b, torchtune-llama3.3-70b, torchtune-qwen2.5-1.5b"),
        (tune("llama3.2-1b-copy", 1), "names no model"),
        (tune("llama3.2-1b", 1).trainer("numNodes", "2"), "no full config for llama3_2/1B on several nodes"),
        (tune("llama3.2-1b", 1).runtime("spec.mlPolicy.numNodes", "2"), "on several nodes"),
        (tune("llama3.2-3b", 2).trainer("args", QLORA), "so that it runs in one process; or"),
        (tune("qwen2.5-1.5b", 1).trainer("args", QLORA), "in one process; write the whole command"),
        (tune("llama3.3-70b", 8).trainer("args", LORA).trainer("numNodes", "2"), "no lora config"),
        (tune("llama3.3-70b", 1), "so that it runs in several processes on one node, or on several nodes"),
    ] {
        case.refused("spec.trainer.command", words);
    }
}

#[test]
fn the_runtimes_paths_stay_and_so_does_its_dataset_unless_the_job_chooses() {
    let command = "[tune, run, '--rdzv_endpoint=a:1', recipe, --config, c, dataset=chat, dataset.source=parquet, \
                   dataset.data_dir=/d, output_dir=/o]";
    let case = || tune("llama3.2-1b", 1).container("command", command);
    for (args, kept) in [
        ("[]", "dataset=chat dataset.source=parquet dataset.data_dir=/d output_dir=/o"),
        ("[dataset=chat, dataset.source=json]", "dataset.data_dir=/d output_dir=/o"),
        ("[dataset.data_files=/f]", "dataset=chat dataset.source=parquet output_dir=/o"),
        ("[dataset=other]", "output_dir=/o"),
    ] {
        let rendered = case().trainer("args", args).rendered();
        assert_eq!(after_run(&rendered).split_once("1B_full_single_device ").unwrap().1, kept);
    }
    case().trainer("args", "[epochs=1, output_dir=/p]").rendered_despite(Policy, "spec.trainer.args[1]", "output_dir");
    let tuned = case().container("command", "[tune, run, recipe, epochs=3]");
    tuned.rendered_despite(Warning, "spec.trainer.command", "epochs in the runtime's command is dropped");
    assert_eq!(tuned.trainer("args", "[epochs=3]").rendered().trainer()["args"], json!(["epochs=3"]));
}

#[test]
fn only_the_trainer_goes_without_the_master_and_only_the_bare_command_under_torch_is_completed() {
    let injected = tune("llama3.2-1b", 2)
        .pod("initContainers", "[{name: check, image: base}]")
        .runtime("spec.mlPolicy.torch.envInjection.targets", "[{jobName: node, containerNames: [check]}]")
        .rendered();
    assert_eq!(
        injected.env(),
        ["PET_NNODES=1", "PET_NPROC_PER_NODE=auto", "PET_NODE_RANK=<index>", "PYTHONUNBUFFERED=1"]
    );
    assert_eq!(env_of(&injected.pod(0)["initContainers"][0]).len(), 5);

    let whole = tune("anything", 2).trainer("command", "[tune, run, own]").rendered();
    assert_eq!((after_run(&whole), whole.var("PET_MASTER_PORT")), ("own".into(), "29500".into()));
    assert_eq!(Case::plain().trainer("command", "[tune, run]").rendered().trainer()["command"], json!(["tune", "run"]));
}

#[test]
fn arguments_that_the_recipe_would_refuse_after_the_downloads_draw_a_warning() {
    let case = || tune("llama3.2-1b", 1);
    for (args, words) in [("[model.lora_rank=8]", "is for LoRA"), ("[lora_finetune_single_device]", "only key=value")] {
        case().trainer("args", args).rendered_despite(Warning, "spec.trainer.args[0]", words);
    }
    case().trainer("args", "['model.lora_attn_modules=[q_proj]', model.lora_rank=8, '~profiler']").rendered();
    let inherited = case().container("command", "[tune, run, full_finetune_distributed]").job("spec.trainer", "{}");
    inherited.rendered();
    inherited.trainer("args", LORA).rendered_despite(Warning, "spec.trainer.command", "trains the full model");
}

#[test]
fn a_job_with_other_devices_is_told_how_to_drop_the_runtimes() {
    const LIMITS: &str = "resourcesPerNode.limits";
    let case = || tune("llama3.2-1b", 2);
    let path = format!("spec.trainer.{LIMITS}[amd.com/gpu]");
    case().trainer(LIMITS, "amd.com/gpu: 1").rendered_despite(Warning, &path, "set limits[nvidia.com/gpu] to 0");
    let claiming =
        case().with_device_claims().trainer("resourceClaimsPerNode", "[{name: a, resourceClaimTemplateName: a}]");
    claiming.rendered_despite(Warning, "spec.trainer.resourceClaimsPerNode", "the runtime's 2 of nvidia.com/gpu");
    let replaced = case().trainer(LIMITS, "{amd.com/gpu: 1, nvidia.com/gpu: 0}").rendered();
    assert!(after_run(&replaced).ends_with("1B_full_single_device"));
}
