//! The kinds that can be converted.

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Policy {
    Torch,
    XgBoost,
    Jax,
}

pub(super) struct Framework {
    pub policy: Policy,
    pub kind: &'static str,
    /// The field of `spec` that holds Master and Worker.
    pub replica_specs: &'static str,
    /// The training container's name.
    pub container: &'static str,
    /// The name and the default of the port on which the first pod listens.
    pub port: (&'static str, u16),
    /// The `restartPolicy` of a replica that names none.
    pub restart_policy: &'static str,
    /// The shipped runtime that a converted job uses.
    pub runtime: &'static str,
    /// The variables that the shipped runtime's policy sets.
    pub managed: &'static [&'static str],
}

pub(super) const FRAMEWORKS: [&Framework; 3] = [
    &Framework {
        policy: Policy::Torch,
        kind: "PyTorchJob",
        replica_specs: "pytorchReplicaSpecs",
        container: "pytorch",
        port: ("pytorchjob-port", 23456),
        restart_policy: "OnFailure",
        runtime: "torch-distributed",
        managed: &["PET_NNODES", "PET_NPROC_PER_NODE", "PET_NODE_RANK", "PET_MASTER_ADDR", "PET_MASTER_PORT"],
    },
    &Framework {
        policy: Policy::XgBoost,
        kind: "XGBoostJob",
        replica_specs: "xgbReplicaSpecs",
        container: "xgboost",
        port: ("xgboostjob-port", 9999),
        restart_policy: "Never",
        runtime: "xgboost-distributed",
        managed: &["DMLC_TRACKER_URI", "DMLC_TRACKER_PORT", "DMLC_TASK_ID", "DMLC_NUM_WORKER"],
    },
    &Framework {
        policy: Policy::Jax,
        kind: "JAXJob",
        replica_specs: "jaxReplicaSpecs",
        container: "jax",
        port: ("jaxjob-port", 6666),
        restart_policy: "Never",
        runtime: "jax-distributed",
        managed: &["JAX_NUM_PROCESSES", "JAX_PROCESS_ID", "JAX_COORDINATOR_ADDRESS"],
    },
];

impl Framework {
    pub fn of(kind: &str) -> Option<&'static Self> {
        FRAMEWORKS.into_iter().find(|it| it.kind == kind)
    }
}
