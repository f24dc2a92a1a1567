//! JAX: one process on each node, which drives all of that node's devices.

use trainyard_api::pod::EnvVar;

use super::{COORDINATOR_PORT, Topology, Wiring, node_rank};
use crate::problem::{Field, Problems};

pub(super) fn wire(topology: &Topology, has_tpus: bool, problems: &mut Problems) -> Wiring {
    let wiring = Wiring { framework: "JAX", has_coordinator: true, ..Wiring::default() };
    // No field of a pod counts across slices. On TPUs, JAX finds its place by itself.
    if topology.slices > 1 {
        if !has_tpus {
            let message =
                "the trainer has several replicas, so it gets no JAX_ variables, and no TPUs to tell JAX instead";
            let fix = "ask for google.com/tpu, or give jax.distributed.initialize its arguments yourself";
            problems.warning(Field::in_job("spec.trainer"), message, fix);
        }
        return wiring;
    }
    Wiring {
        env: vec![
            EnvVar::literal("JAX_NUM_PROCESSES", topology.nodes.to_string()),
            node_rank("JAX_PROCESS_ID"),
            EnvVar::literal("JAX_COORDINATOR_ADDRESS", format!("{}:{COORDINATOR_PORT}", topology.coordinator_host)),
        ],
        ..wiring
    }
}
