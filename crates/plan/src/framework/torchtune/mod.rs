//! torchtune: the bare command `tune run` is completed with a recipe and a config that fit the job.

mod overrides;

use trainyard_api::runtime::Step;
use trainyard_api::syntax::BadValue;

use super::{COORDINATOR_PORT, TrainerInput, TrainerSetup};
use crate::problem::{Field, Problems};

pub(crate) const BARE_COMMAND: [&str; 2] = ["tune", "run"];
const SMALL_LLAMA: &[&str] = &["full", "full_single_device", "lora", "lora_single_device", "qlora_single_device"];
/// Each model, and the configs that torchtune has for it.
const MODELS: [(&str, &[&str]); 4] = [
    ("llama3_2/1B", SMALL_LLAMA),
    ("llama3_2/3B", SMALL_LLAMA),
    ("llama3_3/70B", &["full", "full_multinode", "lora", "qlora"]),
    ("qwen2_5/1.5B", &["full", "full_single_device", "lora", "lora_single_device"]),
];

#[derive(Clone, Copy, PartialEq)]
enum Scale {
    OneProcess,
    OneNode,
    SeveralNodes,
}

impl Scale {
    const ALL: [Self; 3] = [Self::OneProcess, Self::OneNode, Self::SeveralNodes];

    fn of(input: &TrainerInput) -> Self {
        let hardware = input.hardware;
        let has_one = match input.requested_processes {
            Some(processes) => processes == 1,
            // The number of devices is unknown, and the distributed recipes run on any number.
            None if hardware.uncounted_accelerators => false,
            None if hardware.accelerators > 0 => hardware.accelerators == 1,
            None => hardware.cpus <= 1,
        };
        match (input.nodes, has_one) {
            (2.., _) => Self::SeveralNodes,
            (_, true) => Self::OneProcess,
            (_, false) => Self::OneNode,
        }
    }

    /// The suffix of a config's name at this scale, and the scale in words for a message.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::OneProcess => ("_single_device", "in one process"),
            Self::OneNode => ("", "in several processes on one node"),
            Self::SeveralNodes => ("_multinode", "on several nodes"),
        }
    }
}

/// Puts the completed command into Torch's setup, if the job has the bare command.
pub(super) fn complete(input: &TrainerInput, setup: &mut TrainerSetup, problems: &mut Problems) {
    let TrainerInput { job, runtime, .. } = input;
    let template = runtime.spec.template.spec.job_for(Step::Trainer).and_then(|it| it.step_container());
    let (Some(trainer), Some(template)) = (&job.spec.trainer, template) else { return };
    let field = Field::in_job("spec.trainer");
    let arguments = trainer.args.as_ref().unwrap_or(&template.args);
    let method = overrides::method(arguments);
    let scale = Scale::of(input);
    if trainer.command.is_none()
        && method != "full"
        && template.command.iter().any(|it| it.starts_with("full_finetune_"))
    {
        let message = "the args ask for LoRA, and the runtime's own command trains the full model";
        problems.warning(field.child("command"), message, "set it to [tune, run], so that the recipe follows the args");
    }
    if trainer.command.as_ref().is_none_or(|it| it != &BARE_COMMAND) {
        return;
    }
    overrides::check(trainer.args.as_deref().unwrap_or_default(), method, problems);
    let devices = input.hardware.accelerators;
    if let Some(processes) = input.requested_processes
        && devices > 0
        && devices < u64::from(processes.unsigned_abs())
    {
        let message = format!("each of torchtune's {processes} processes needs a device, and a node has {devices}");
        problems.warning(field.child("numProcPerNode"), message, "remove it, for one process on each device");
    }
    let config = match config(&model(&job.spec.runtime_ref.name), method, scale) {
        Ok(config) => config,
        Err(BadValue { message, fix }) => return problems.fatal(field.child("command"), message, fix),
    };

    let mut command = BARE_COMMAND.map(String::from).to_vec();
    // Without a flag of torchrun's, `tune run` starts one process.
    if scale != Scale::OneProcess {
        command.push(format!("--rdzv_endpoint={}:{COORDINATOR_PORT}", input.coordinator_host));
    }
    let weights = if method == "full" { "full" } else { "lora" };
    let mode = if scale == Scale::OneProcess { "single_device" } else { "distributed" };
    command.extend([format!("{weights}_finetune_{mode}"), "--config".into(), config]);
    command.extend(overrides::kept(&template.command, arguments, problems));
    setup.command = Some(command);
    setup.withheld = &["PET_MASTER_ADDR", "PET_MASTER_PORT"];
}

/// The model that a runtime is named for, such as `llama3_2/1B` for `torchtune-llama3.2-1b`.
fn model(runtime: &str) -> String {
    match runtime.split('-').collect::<Vec<_>>()[..] {
        [_, family, size] => format!("{}/{}", family.replace('.', "_"), size.to_uppercase()),
        _ => String::new(),
    }
}

/// The name of torchtune's config for this model, method and scale.
fn config(model: &str, method: &str, scale: Scale) -> Result<String, BadValue> {
    const OWN_COMMAND: &str = "write the whole command, with its recipe and --config";
    let Some((_, configs)) = MODELS.iter().find(|(known, _)| *known == model) else {
        let names =
            MODELS.map(|(model, _)| format!("torchtune-{}", model.replace('_', ".").replace('/', "-").to_lowercase()));
        let message = "torchtune's config is chosen by the runtime's name, and this one names no model that is known";
        let names = names.join(", ");
        let fix =
            format!("use a runtime named {names}, or so with another first word and no more dashes; or {OWN_COMMAND}");
        return Err(BadValue::new(message, fix));
    };
    let variant = |scale: Scale| format!("{method}{}", scale.names().0);
    let exists = |scale: Scale| configs.contains(&variant(scale).as_str());
    if exists(scale) {
        return Ok(format!("{model}_{}", variant(scale)));
    }
    let other_scales: Vec<_> = Scale::ALL.into_iter().filter(|it| exists(*it)).map(|it| it.names().1).collect();
    let fix = if other_scales.is_empty() {
        OWN_COMMAND.to_owned()
    } else {
        format!("set numNodes and the GPUs so that it runs {}; or {OWN_COMMAND}", other_scales.join(", or "))
    };
    Err(BadValue::new(format!("torchtune has no {method} config for {model} {}", scale.names().1), fix))
}
