//! Which pods are in which group, and how many of them the scheduler must find room for at once. A group must never
//! wait for a pod that JobSet makes only once the group runs, or that has finished.

use std::collections::BTreeSet;

use trainyard_api::jobset::{Dependency, JobSetSpec, ReplicatedJob};
use trainyard_api::runtime::Runtime;

use crate::input::role::{self, Role};

/// The jobs that this job waits for, each by its name and the status that it must reach.
fn awaited<'a>(spec: &'a JobSetSpec, job: &'a ReplicatedJob) -> BTreeSet<(&'a str, &'a str)> {
    let earlier = spec.replicated_jobs.iter().take_while(|other| spec.starts_in_order() && other.name != job.name);
    let named = job.depends_on.iter().map(|it| (it.name.as_str(), it.status.as_str()));
    earlier.map(|other| (other.name.as_str(), Dependency::READY)).chain(named).collect()
}

/// The index of a launcher that runs ranks, and so needs a whole node, but starts only once its workers are ready.
pub(super) fn late_launcher(runtime: &Runtime, spec: &JobSetSpec) -> Option<usize> {
    let (_, workers) = role::workers(runtime, spec).filter(|(_, workers)| workers.total_pods() > 0)?;
    let (index, launcher) = role::launcher_as_node(runtime, spec)?;
    awaited(spec, launcher).contains(&(&workers.name, Dependency::READY)).then_some(index)
}

/// The name of each replicated job's PodGroup, in the runtime's order. The group of the training nodes has the
/// TrainJob's name. Any other group adds a dot and the name of its first replicated job.
pub(super) fn group_names(trainjob: &str, runtime: &Runtime) -> Vec<String> {
    let spec = &runtime.spec.template.spec;
    let nodes = role::workers(runtime, spec).or_else(|| role::jobs(runtime, spec, Role::runs_command).next());
    let nodes = nodes.map(|(_, job)| job).or(spec.replicated_jobs.last());
    // A job that ends early gets a group of its own. In a shared group, a pod that is replaced later would wait for it.
    let ends_early = |job: &ReplicatedJob| {
        let mut dependencies = spec.replicated_jobs.iter().flat_map(|other| &other.depends_on);
        matches!(Role::of(runtime, job), Role::Initializer(_))
            || dependencies.any(|it| it.name == job.name && it.status == Dependency::COMPLETE)
    };
    let start_together = |a: &ReplicatedJob, b: &ReplicatedJob| awaited(spec, a) == awaited(spec, b);
    let is_with_nodes = |job: &ReplicatedJob, nodes: &ReplicatedJob| {
        // A launcher is one pod and needs no gang. It joins the nodes' group, so that `minResources` has its requests.
        let launches =
            Role::of(runtime, job).runs_command() && awaited(spec, job).contains(&(&nodes.name, Dependency::READY));
        job.name == nodes.name || launches || (start_together(job, nodes) && !ends_early(job))
    };
    let name = |job: &ReplicatedJob| {
        if nodes.is_some_and(|nodes| is_with_nodes(job, nodes)) {
            return trainjob.to_owned();
        }
        let is_peer = |other: &&ReplicatedJob| !ends_early(job) && !ends_early(other) && start_together(job, other);
        format!("{trainjob}.{}", spec.replicated_jobs.iter().find(is_peer).unwrap_or(job).name)
    };
    spec.replicated_jobs.iter().map(name).collect()
}

/// The number of a group's pods that JobSet creates first. `members` holds each job with its number of unfinished pods.
pub(super) fn first_wave(spec: &JobSetSpec, members: &[(&ReplicatedJob, i32)]) -> i32 {
    let unfinished = || members.iter().filter(|(_, pods)| *pods > 0);
    // A job can wait only for earlier jobs, so the first member waits for no other member.
    let Some((first, _)) = unfinished().next() else { return 0 };
    let is_due = |job| awaited(spec, job).is_subset(&awaited(spec, first));
    unfinished().filter(|(job, _)| is_due(job)).fold(0, |sum, (_, pods)| sum.saturating_add(*pods))
}
