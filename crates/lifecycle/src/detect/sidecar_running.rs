//! The work has ended, but another container keeps its pod running. A pod ends only with its last regular container.

use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Reason;

use super::Finding;
use super::finding::messages::pod_and_others;
use crate::attempt::Attempt;
use crate::cause::Cause;
use crate::observed::{ContainerFacts, ContainerState, JobSetFacts, PodFacts, Role};
use crate::time::later;

/// A pod whose work has ended, and that still runs.
struct Lingering<'a> {
    pod: &'a PodFacts,
    work: &'a ContainerFacts,
    sidecar: &'a ContainerFacts,
    since: Timestamp,
}

pub(crate) fn detect(attempt: &Attempt, _now: Timestamp) -> Vec<Finding> {
    let (Some(jobset), Some(timeout)) = (attempt.jobset, attempt.timeouts.hang) else { return Vec::new() };
    if attempt.running_ranks().next().is_some() {
        return Vec::new();
    }
    let all: Vec<_> = attempt.active_pods().filter_map(|pod| lingering(jobset, pod)).collect();
    let Some(first) = all.iter().min_by_key(|it| (it.work.failure.is_none(), it.pod.index)) else { return Vec::new() };
    let message = format!(
        "container {:?} has exited with code {}, but container {:?} keeps {} running",
        first.work.name,
        first.work.failure.as_ref().map_or(0, |exit| exit.code),
        first.sidecar.name,
        pod_and_others(first.pod, all.len()),
    );
    let cause = Cause::plain(Reason::SidecarStillRunning, message).in_pods(all.iter().map(|it| it.pod.name.as_str()));
    let since = all.iter().map(|it| it.since).chain(attempt.last_rank_change()).fold(first.since, Timestamp::max);
    let mut finding = Finding::stall(cause, since, later(since, timeout));
    // After a success, the other container may have work of its own to finish.
    if first.work.failure.is_none() {
        finding.act_at = None;
    }
    vec![finding]
}

/// Only the pods of the trainer and of the initializers have work that ends.
fn lingering<'a>(jobset: &JobSetFacts, pod: &'a PodFacts) -> Option<Lingering<'a>> {
    jobset.job(&pod.replicated_job)?.step?;
    let work = pod.work_container(jobset).filter(|work| work.state == ContainerState::Ended)?;
    let since = match (work.succeeded, &work.failure) {
        (Some(succeeded), _) => succeeded,
        (None, Some(exit)) if !pod.restarts_in_place => exit.finished,
        _ => return None,
    };
    let sidecar = pod.containers.iter().find(|it| it.role == Role::Main && it.state != ContainerState::Ended)?;
    Some(Lingering { pod, work, sidecar, since })
}
