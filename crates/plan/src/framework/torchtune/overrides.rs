//! The `key=value` arguments that change a torchtune config.

use crate::problem::{Field, Problems};

/// The keys that hold paths on the runtime's shared claim, which only the runtime knows.
const PATHS: [&str; 4] = ["output_dir", "tokenizer.path", "tokenizer.merges_file", "checkpointer.checkpoint_dir"];
const LORA_SWITCH: &str = "model.lora_attn_modules";
/// The prefixes of the keys that only the `lora` and `qlora` configs accept.
const OF_LORA: [&str; 4] = ["model.lora_", "model.apply_lora_", "model.use_dora", "model.quantize_base"];

fn key(argument: &str) -> &str {
    argument.split('=').next().unwrap_or(argument)
}

/// The method of fine-tuning that the arguments ask for, as it appears in the names of torchtune's configs.
pub(super) fn method(arguments: &[String]) -> &'static str {
    let is_on = |name| {
        let given = arguments.iter().rev().find_map(|it| it.split_once('=').filter(|(key, _)| *key == name));
        given.is_some_and(|(_, value)| value.eq_ignore_ascii_case("true"))
    };
    if is_on("model.quantize_base") && !is_on("model.use_dora") {
        "qlora"
    } else if arguments.iter().any(|it| key(it) == LORA_SWITCH) {
        "lora"
    } else {
        "full"
    }
}

/// Checks the TrainJob's own arguments against the method that was chosen.
pub(super) fn check(arguments: &[String], method: &str, problems: &mut Problems) {
    for (index, argument) in arguments.iter().enumerate() {
        let (field, name) = (Field::in_job("spec.trainer").item("args", index), key(argument));
        if PATHS.contains(&name) {
            let message = format!("the runtime sets {name}, to a place on its shared claim");
            problems.policy(field, message, "remove it, or write the whole command yourself");
        } else if !argument.contains('=') && !argument.starts_with('~') {
            let message =
                "the recipe and the config are chosen for the job, and torchtune takes only key=value after them";
            problems.warning(field, message, "write it so, or move the whole command line to spec.trainer.command");
        } else if method == "full" && OF_LORA.iter().any(|prefix| name.starts_with(prefix)) {
            let message = format!("{name} is for LoRA, and without {LORA_SWITCH} the job gets the full config");
            problems.warning(field, message, format!("add {LORA_SWITCH}=[q_proj,v_proj], or remove it"));
        }
    }
}

/// The arguments of the runtime's command that the completed command keeps: its paths, and its dataset unless the job
/// has chosen another.
pub(super) fn kept(template: &[String], arguments: &[String], problems: &mut Problems) -> Vec<String> {
    let is_given = |name: &str| arguments.iter().any(|it| key(it) == name);
    let has_other_dataset = arguments.iter().any(|it| key(it) == "dataset" && !template.contains(it));
    let mut kept = Vec::new();
    for item in template.iter().filter(|it| it.contains('=') && !it.starts_with('-')) {
        let name = key(item);
        let is_of_dataset = name == "dataset" || name.starts_with("dataset.");
        let is_replaced =
            has_other_dataset || is_given(name) || (name == "dataset.data_dir" && is_given("dataset.data_files"));
        if PATHS.contains(&name) || (is_of_dataset && !is_replaced) {
            kept.push(item.clone());
        } else if !is_of_dataset && !is_given(name) {
            let message = format!("{name} in the runtime's command is dropped, as it may not fit the chosen config");
            problems.warning(Field::in_job("spec.trainer.command"), message, "repeat it in spec.trainer.args");
        }
    }
    kept
}
