//! MPI workers run with no launcher. JobSet does not start it before they are ready.

use k8s_openapi::jiff::Timestamp;
use trainyard_api::jobset::Dependency;
use trainyard_api::reason::Reason;
use trainyard_api::runtime::Step;

use super::Finding;
use super::finding::startup::{self, StartupFault};
use crate::attempt::Attempt;
use crate::observed::{ContainerState, PodFacts, ReplicatedJobFacts};
use crate::time::NODE_DELAY;

pub(crate) fn detect(attempt: &Attempt, now: Timestamp) -> Vec<Finding> {
    let Some(jobset) = attempt.jobset else { return Vec::new() };
    let (Some(workers), Some(launcher)) = (jobset.workers(), jobset.trainer()) else { return Vec::new() };
    if attempt.live_pods_of(&launcher.name).next().is_some() {
        return Vec::new();
    }
    let mut faults: Vec<_> = attempt.live_pods_of(&workers.name).filter_map(not_ready).collect();
    if jobset.is_run_by_jobset {
        faults.extend(launcher_not_made(attempt, workers, launcher));
    }
    startup::findings(faults, attempt, now)
}

fn not_ready(pod: &PodFacts) -> Option<StartupFault<'_>> {
    let container = pod.container(Step::Trainer.container_name())?;
    let (ContainerState::Running(since), None) = (&container.state, pod.ready_since) else { return None };
    let text = "cannot become ready, and the launcher waits for that".into();
    Some(StartupFault::of_pod(Reason::WorkersNotReady, &pod.name, text).after(*since, NODE_DELAY))
}

/// This goes by the workers' pods, because a JobSet controller that has stopped does not count them either.
fn launcher_not_made(
    attempt: &Attempt,
    workers: &ReplicatedJobFacts,
    launcher: &ReplicatedJobFacts,
) -> Option<StartupFault<'static>> {
    let awaits_only_workers =
        matches!(&launcher.depends_on[..], [only] if only.name == workers.name && only.status == Dependency::READY);
    let is_made = attempt.observed.children.iter().any(|child| child.replicated_job == launcher.name);
    let ready_times: Vec<_> = attempt.live_pods_of(&workers.name).filter_map(|pod| pod.ready_since).collect();
    if is_made || !awaits_only_workers || i32::try_from(ready_times.len()) != Ok(workers.total_pods) {
        return None;
    }
    let text = format!("the JobSet controller has not made the Jobs of {:?}", launcher.name);
    Some(StartupFault::of_job(Reason::JobSetNotResponding, text).after(ready_times.into_iter().max()?, NODE_DELAY))
}
