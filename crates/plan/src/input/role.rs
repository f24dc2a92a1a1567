//! The role of each replicated job, which decides which of the TrainJob's fields apply to it.

use trainyard_api::jobset::{JobSetSpec, ReplicatedJob};
use trainyard_api::runtime::{MpiPolicy, Runtime, STEP_LABEL, Step};

/// The name of the replicated job that holds MPI's workers. As in Kubeflow Trainer, the name counts and no label does.
pub(crate) const WORKERS: &str = "node";
/// A replicated job of this name is MPI's launcher, with or without the trainer's label.
pub const LAUNCHER: &str = "launcher";
/// The volume with an MPI job's SSH keys.
pub const MPI_KEYS_VOLUME: &str = "mpi-ssh-auth";
/// The volume with an MPI job's hostfile.
pub const MPI_HOSTFILE_VOLUME: &str = "mpi-hostfile";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The trainer, which runs the command on each node. Under MPI that is a job with no launcher or workers beside it.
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
            (Some(Step::Trainer) | None, Some(mpi)) => Self::under_mpi(mpi, &runtime.spec.template.spec, job),
            (Some(Step::Trainer), None) => Self::Trainer,
            (Some(step), _) => Self::Initializer(step),
            (None, None) => Self::Helper,
        }
    }

    fn under_mpi(policy: &MpiPolicy, spec: &JobSetSpec, job: &ReplicatedJob) -> Self {
        let launches =
            |it: &ReplicatedJob| it.name == LAUNCHER || it.name != WORKERS && it.step() == Some(Step::Trainer);
        let is_node = policy.run_launcher_as_node == Some(true);
        if launches(job) {
            let has_workers = || spec.replicated_jobs.iter().any(|it| it.name == WORKERS);
            if is_node || has_workers() { Self::Launcher { is_node } } else { Self::Trainer }
        } else if job.name != WORKERS {
            Self::Helper
        } else if job.step().is_some() && !spec.replicated_jobs.iter().any(launches) {
            Self::Trainer
        } else {
            Self::Worker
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

    /// The volumes that any container of the job may mount, although the runtime does not have them.
    pub(crate) fn mpi_volumes(self, runtime: &Runtime) -> &'static [&'static str] {
        match self {
            _ if mpi_policy(runtime).is_none() || !self.trains() => &[],
            Self::Worker => &[MPI_KEYS_VOLUME],
            _ => &[MPI_KEYS_VOLUME, MPI_HOSTFILE_VOLUME],
        }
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

/// The job that takes the TrainJob's command: the trainer, or MPI's launcher.
pub(crate) fn trainer<'a>(runtime: &'a Runtime, spec: &'a JobSetSpec) -> Option<(usize, &'a ReplicatedJob)> {
    jobs(runtime, spec, Role::runs_command).next()
}

/// The names of the jobs that ranks run in, if the runtime has an MPI launcher.
pub(crate) fn mpi_node_jobs(runtime: &Runtime) -> Option<Vec<&str>> {
    let spec = &runtime.spec.template.spec;
    jobs(runtime, spec, |role| matches!(role, Role::Launcher { .. })).next()?;
    Some(jobs(runtime, spec, Role::is_node).map(|(_, job)| job.name.as_str()).collect())
}

/// Leaves the trainer's label on the job that takes the command, and on no other. The later steps and the operator
/// find that job by its label, and expect the container `node` in it.
pub(crate) fn label_trainer(runtime: &Runtime, spec: &mut JobSetSpec) {
    for job in &mut spec.replicated_jobs {
        let role = Role::of(runtime, job);
        if role == Role::Worker {
            job.template.metadata.labels.remove(STEP_LABEL);
        } else if role.runs_command() && job.pod().main_index().is_some() {
            job.template.metadata.labels.insert(STEP_LABEL.into(), Step::Trainer.to_string());
        }
    }
}

/// The launcher, if it runs ranks too.
pub(crate) fn launcher_as_node<'a>(runtime: &'a Runtime, spec: &'a JobSetSpec) -> Option<(usize, &'a ReplicatedJob)> {
    jobs(runtime, spec, |role| role == Role::Launcher { is_node: true }).next()
}

/// The job of MPI's workers.
pub(crate) fn workers<'a>(runtime: &'a Runtime, spec: &'a JobSetSpec) -> Option<(usize, &'a ReplicatedJob)> {
    jobs(runtime, spec, |role| role == Role::Worker).next()
}
