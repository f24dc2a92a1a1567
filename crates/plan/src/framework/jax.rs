//! JAX runs one process on each node, which drives all of that node's devices.

use trainyard_api::pod::EnvVar;

use super::{COORDINATOR_PORT, Framework, TrainerInput, TrainerSetup};
use crate::problem::{Field, Problems};

pub(super) struct Jax;

impl Framework for Jax {
    fn name(&self) -> &'static str {
        "JAX"
    }

    fn trainer_setup(&self, input: &TrainerInput, problems: &mut Problems) -> TrainerSetup {
        let mut setup = TrainerSetup { has_coordinator: true, ..TrainerSetup::default() };
        // A pod has no field that holds its index across slices. On TPUs, JAX finds that out by itself.
        if input.slices <= 1 {
            setup.env = vec![
                EnvVar::literal("JAX_NUM_PROCESSES", input.nodes.to_string()),
                EnvVar::completion_index("JAX_PROCESS_ID"),
                EnvVar::literal("JAX_COORDINATOR_ADDRESS", format!("{}:{COORDINATOR_PORT}", input.coordinator_host)),
            ];
        } else if !input.hardware.has_tpus {
            let message =
                "the trainer has several replicas, so it gets no JAX_ variables, and no TPUs to tell JAX instead";
            let fix = "ask for google.com/tpu, or give jax.distributed.initialize its arguments yourself";
            problems.warning(Field::in_job("spec.trainer"), message, fix);
        }
        setup
    }

    fn why_one_replica(&self) -> Option<&'static str> {
        None
    }
}
