//! What each of a runtime's jobs is for, and so which of the TrainJob's settings reach it.

use trainyard_api::jobset::{JobSetSpec, ReplicatedJob};
use trainyard_api::runtime::{MpiPolicy, Runtime, Step};

/// Under MPI, the job of the workers. It has no label, and is known by this name.
pub(crate) const WORKERS: &str = "node";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Runs the command on each node.
    Trainer,
    /// Runs the command once, and that starts the ranks on the workers.
    Launcher {
        is_node: bool,
    },
    /// Waits for the launcher to start ranks on it.
    Worker,
    Initializer(Step),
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

    /// The step whose image, variables and scratch volumes its main container takes.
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

    /// Whether it takes the TrainJob's command, and the framework's variables.
    pub(crate) fn runs_command(self) -> bool {
        matches!(self, Self::Trainer | Self::Launcher { .. })
    }

    /// Whether ranks run in it, so that it takes what the TrainJob asks for each node.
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

/// The names of the jobs that ranks run in, if the runtime uses MPI.
pub(crate) fn mpi_node_jobs(runtime: &Runtime) -> Option<Vec<&str>> {
    mpi_policy(runtime)?;
    Some(jobs(runtime, &runtime.spec.template.spec, Role::is_node).map(|(_, job)| job.name.as_str()).collect())
}

/// The launcher, if it runs ranks too.
pub(crate) fn launcher_as_node<'a>(runtime: &'a Runtime, spec: &'a JobSetSpec) -> Option<(usize, &'a ReplicatedJob)> {
    jobs(runtime, spec, |role| role == Role::Launcher { is_node: true }).next()
}

/// The job of the workers, under MPI.
pub(crate) fn workers<'a>(runtime: &'a Runtime, spec: &'a JobSetSpec) -> Option<(usize, &'a ReplicatedJob)> {
    jobs(runtime, spec, |role| role == Role::Worker).next()
}
