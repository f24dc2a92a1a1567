//! Shares the nodes out among a trainer's replicas, such as one Job for each TPU slice.

use trainyard_api::jobset::ReplicatedJob;

use super::counts::Nodes;
use crate::problem::{Problems, Severity, Subject};

/// The pods in each Job of `job`, rounded up. `elsewhere` is the number of nodes that another replicated job holds.
pub(crate) fn share(nodes: &Nodes, elsewhere: i32, job: &ReplicatedJob) -> i32 {
    let (pods, replicas) = pods_and_replicas(nodes, elsewhere, job);
    pods / replicas + i32::from(pods % replicas > 0)
}

fn pods_and_replicas(nodes: &Nodes, elsewhere: i32, job: &ReplicatedJob) -> (i32, i32) {
    (nodes.count.max(1) - elsewhere, job.replicas().max(1))
}

/// Refuses a [`share`] that had to be rounded.
pub(crate) fn check_shares(nodes: &Nodes, elsewhere: i32, job: &ReplicatedJob, problems: &mut Problems) {
    let (pods, replicas) = pods_and_replicas(nodes, elsewhere, job);
    if pods % replicas == 0 {
        return;
    }
    let severity = if nodes.field.subject == Subject::Runtime { problems.fatal_for_jobs() } else { Severity::Fatal };
    let message = format!("job {:?} has {replicas} replicas, which cannot have equal shares of {pods}", job.name);
    let launcher = if elsewhere > 0 { ", plus one for the launcher" } else { "" };
    let fix = format!("numNodes counts the pods of all replicas; make it a multiple of {replicas}{launcher}");
    problems.add(severity, nodes.field.clone(), message, fix);
}
