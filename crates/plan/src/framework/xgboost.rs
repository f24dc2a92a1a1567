//! XGBoost: a tracker on the first node, and one worker for each device or, with none, for each node.

use trainyard_api::pod::EnvVar;

use super::{COORDINATOR_PORT, Topology, Wiring, node_rank};

pub(super) fn wire(topology: &Topology) -> Wiring {
    // Only the user knows how many devices a claim brings.
    let honours_process_count = topology.hardware.uncounted_accelerators;
    let requested = topology.requested_processes.filter(|_| honours_process_count);
    let workers =
        i128::from(topology.nodes) * requested.map_or(topology.hardware.accelerators.max(1).into(), i128::from);
    Wiring {
        framework: "XGBoost",
        env: vec![
            EnvVar::literal("DMLC_TRACKER_URI", &topology.coordinator_host),
            EnvVar::literal("DMLC_TRACKER_PORT", COORDINATOR_PORT.to_string()),
            node_rank("DMLC_TASK_ID"),
            EnvVar::literal("DMLC_NUM_WORKER", workers.to_string()),
        ],
        has_coordinator: true,
        honours_process_count,
        counted_hardware: requested.is_none(),
        ..Wiring::default()
    }
}
