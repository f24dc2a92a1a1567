//! XGBoost: a tracker on the first node, and one worker for each device or, with none, for each node.

use trainyard_api::pod::EnvVar;

use super::{COORDINATOR_PORT, Topology, Wiring, node_rank};

pub(super) fn wire(topology: &Topology) -> Wiring {
    let workers = i128::from(topology.nodes) * i128::from(topology.hardware.accelerators.max(1));
    Wiring {
        framework: "XGBoost",
        env: vec![
            EnvVar::literal("DMLC_TRACKER_URI", &topology.coordinator_host),
            EnvVar::literal("DMLC_TRACKER_PORT", COORDINATOR_PORT.to_string()),
            node_rank("DMLC_TASK_ID"),
            EnvVar::literal("DMLC_NUM_WORKER", workers.to_string()),
        ],
        counted_hardware: true,
        ..Wiring::default()
    }
}
