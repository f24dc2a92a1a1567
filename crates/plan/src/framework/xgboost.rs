//! XGBoost runs a tracker on the first node, and one worker for each device. A node with no device has one worker.

use trainyard_api::pod::EnvVar;

use super::{COORDINATOR_PORT, Framework, TrainerInput, TrainerSetup};
use crate::problem::Problems;

pub(super) struct XgBoost;

impl Framework for XgBoost {
    fn name(&self) -> &'static str {
        "XGBoost"
    }

    fn trainer_setup(&self, input: &TrainerInput, _: &mut Problems) -> TrainerSetup {
        // Only the user knows how many devices a claim brings.
        let uses_process_count = input.hardware.uncounted_accelerators;
        let requested = if uses_process_count { input.requested_processes } else { None };
        let workers_per_node = match requested {
            Some(processes) => i128::from(processes),
            None => i128::from(input.hardware.accelerators.max(1)),
        };
        TrainerSetup {
            env: vec![
                EnvVar::literal("DMLC_TRACKER_URI", &input.coordinator_host),
                EnvVar::literal("DMLC_TRACKER_PORT", COORDINATOR_PORT.to_string()),
                EnvVar::completion_index("DMLC_TASK_ID"),
                EnvVar::literal("DMLC_NUM_WORKER", (i128::from(input.nodes) * workers_per_node).to_string()),
            ],
            has_coordinator: true,
            uses_process_count,
            counted_hardware: requested.is_none(),
            ..TrainerSetup::default()
        }
    }
}
