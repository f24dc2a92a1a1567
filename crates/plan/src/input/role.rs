//! The role of each replicated job, which decides which of the TrainJob's fields apply to it.

use trainyard_api::jobset::{JobSetSpec, ReplicatedJob};
use trainyard_api::runtime::{MpiPolicy, Runtime, Step};

/// The name of the replicated job that holds MPI's workers. It has no step label, so it is recognised by this name.
pub(crate) const WORKERS: &str = "node";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The trainer outside MPI, which runs the command on each node.
    Trainer,
    /// MPI's launcher, which runs the command once to start the ranks. With `is_node`, it runs ranks itself too.
    Launcher { is_node: bool },
    /// MPI's workers, which wait for the launcher to start ranks on them.
    Worker,
    /// The dataset or model initializer.
    Initializer(Step),
    /// Any other job of the runtime.
    Helper,
}

impl Role {
    pub(crate) fn of(runtime: &Runtime, job: &ReplicatedJob) -> Self {
        match (job.step(), mpi_policy(runtime)) {
            (Some(Step::Trainer), Some(mpi)) => Self::Launcher { is_node: mpi.run_launcher_as_node == Some(true) },
            (Some(Step::Trainer), None) => Self::Trainer,
            (Some(step), _) => Self::Initializer(step),
            (None, Some(_)) if job.name == WORKERS => Self::Worker,
            (None, _) => Self::Helper,
        }
    }

    /// The step whose image, variables and scratch volumes the job's main container takes.
    pub(crate) fn step(self) -> Option<Step> {
        match self {
            Self::Trainer | Self::Launcher { .. } | Self::Worker => Some(Step::Trainer),
            Self::Initializer(step) => Some(step),
            Self::Helper => None,
        }
    }

    pub(crate) fn trains(self) -> bool {
        self.step() == Some(Step::Trainer)
    }

    /// Whether the job takes the TrainJob's command and the framework's variables.
    pub(crate) fn runs_command(self) -> bool {
        matches!(self, Self::Trainer | Self::Launcher { .. })
    }

    /// Whether ranks run in the job, so that it takes the resources and claims that the TrainJob asks for each node.
    pub(crate) fn is_node(self) -> bool {
        matches!(self, Self::Trainer | Self::Worker | Self::Launcher { is_node: true })
    }
}

pub(crate) fn mpi_policy(runtime: &Runtime) -> Option<&MpiPolicy> {
    runtime.spec.ml_policy.as_ref()?.mpi.as_ref()
}

/// The jobs of a JobSet that have a role of this kind, with their indexes.
pub(crate) fn jobs<'a>(
    runtime: &'a Runtime,
    spec: &'a JobSetSpec,
    is_wanted: fn(Role) -> bool,
) -> impl DoubleEndedIterator<Item = (usize, &'a ReplicatedJob)> {
    spec.replicated_jobs.iter().enumerate().filter(move |(_, job)| is_wanted(Role::of(runtime, job)))
}

/// The names of the runtime's jobs whose pods train or start the ranks.
pub fn training_jobs(runtime: &Runtime) -> impl Iterator<Item = &str> {
    jobs(runtime, &runtime.spec.template.spec, Role::trains).map(|(_, job)| job.name.as_str())
}

/// The names of the jobs that ranks run in, if the runtime uses MPI.
pub(crate) fn mpi_node_jobs(runtime: &Runtime) -> Option<Vec<&str>> {
    mpi_policy(runtime)?;
    Some(jobs(runtime, &runtime.spec.template.spec, Role::is_node).map(|(_, job)| job.name.as_str()).collect())
}

/// The launcher, if it runs ranks too.
pub(crate) fn launcher_as_node<'a>(runtime: &'a Runtime, spec: &'a JobSetSpec) -> Option<(usize, &'a ReplicatedJob)> {
    jobs(runtime, spec, |role| role == Role::Launcher { is_node: true }).next()
}

/// The job of MPI's workers.
pub(crate) fn workers<'a>(runtime: &'a Runtime, spec: &'a JobSetSpec) -> Option<(usize, &'a ReplicatedJob)> {
    jobs(runtime, spec, |role| role == Role::Worker).next()
}
