//! JAX: one process on each node, which drives all of that node's devices.

use trainyard_api::pod::EnvVar;

use super::{COORDINATOR_PORT, Topology, Wiring, node_rank};

pub(super) fn wire(topology: &Topology) -> Wiring {
    Wiring {
        framework: "JAX",
        env: vec![
            EnvVar::literal("JAX_NUM_PROCESSES", topology.nodes.to_string()),
            node_rank("JAX_PROCESS_ID"),
            EnvVar::literal("JAX_COORDINATOR_ADDRESS", format!("{}:{COORDINATOR_PORT}", topology.coordinator_host)),
        ],
        ..Wiring::default()
    }
}
