//! The kinds that can be converted.

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Policy {
    Torch,
    XgBoost,
    Jax,
    Mpi,
}

pub(super) struct Framework {
    pub policy: Policy,
    pub kind: &'static str,
    pub api_versions: &'static [&'static str],
    /// The field of `spec` that holds the types of replica.
    pub replica_specs: &'static str,
    /// The type of replica that comes before the Workers, in lower case.
    pub master: Option<&'static str>,
    /// The training container's name. `None` means the first container.
    pub container: Option<&'static str>,
    /// The name and the default of the port on which the first pod listens.
    pub port: (&'static str, u16),
    /// The `restartPolicy` of a replica that names none.
    pub restart_policy: &'static str,
    /// The shipped runtime that a converted job uses.
    pub runtime: &'static str,
    /// The variables that the shipped runtime's policy sets.
    pub managed: &'static [&'static str],
}

pub(super) const V1: &str = "kubeflow.org/v1";
pub(super) const V2BETA1: &str = "kubeflow.org/v2beta1";

pub(super) const FRAMEWORKS: [&Framework; 4] = [
    &Framework {
        policy: Policy::Torch,
        kind: "PyTorchJob",
        replica_specs: "pytorchReplicaSpecs",
        api_versions: &[V1],
        master: Some("master"),
        container: Some("pytorch"),
        port: ("pytorchjob-port", 23456),
        restart_policy: "OnFailure",
        runtime: "torch-distributed",
        managed: &["PET_NNODES", "PET_NPROC_PER_NODE", "PET_NODE_RANK", "PET_MASTER_ADDR", "PET_MASTER_PORT"],
    },
    &Framework {
        policy: Policy::XgBoost,
        kind: "XGBoostJob",
        replica_specs: "xgbReplicaSpecs",
        api_versions: &[V1],
        master: Some("master"),
        container: Some("xgboost"),
        port: ("xgboostjob-port", 9999),
        restart_policy: "Never",
        runtime: "xgboost-distributed",
        managed: &["DMLC_TRACKER_URI", "DMLC_TRACKER_PORT", "DMLC_TASK_ID", "DMLC_NUM_WORKER"],
    },
    &Framework {
        policy: Policy::Jax,
        kind: "JAXJob",
        replica_specs: "jaxReplicaSpecs",
        api_versions: &[V1],
        master: None,
        container: Some("jax"),
        port: ("jaxjob-port", 6666),
        restart_policy: "Never",
        runtime: "jax-distributed",
        managed: &["JAX_NUM_PROCESSES", "JAX_PROCESS_ID", "JAX_COORDINATOR_ADDRESS"],
    },
    &Framework {
        policy: Policy::Mpi,
        kind: "MPIJob",
        replica_specs: "mpiReplicaSpecs",
        api_versions: &[V2BETA1, V1],
        master: Some("launcher"),
        container: None,
        port: ("mpi-port", 9999),
        restart_policy: "Never",
        runtime: "deepspeed-distributed",
        managed: &[
            "OMPI_MCA_orte_default_hostfile",
            "OMPI_MCA_orte_keep_fqdn_hostnames",
            "OMPI_MCA_orte_set_default_slots",
            "OMPI_MCA_plm_rsh_args",
        ],
    },
];

impl Framework {
    pub fn of(kind: &str) -> Option<&'static Self> {
        FRAMEWORKS.into_iter().find(|it| it.kind == kind)
    }
}
