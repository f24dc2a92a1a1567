//! MPI workers that run with no launcher. JobSet does not start it before they are ready.

use crate::observed::ReplicatedJobFacts;
use trainyard_api::jobset::Dependency;
use trainyard_api::reason::Reason;
use trainyard_api::runtime::Step;

use super::{Look, Snag};
use crate::observed::{ContainerState, PodFacts, Role};
use crate::time::BLIP;

pub(super) fn snags<'a>(look: &Look<'a>) -> Vec<Snag<'a>> {
    let Some((workers, launcher)) = look.jobset.workers().zip(look.jobset.trainer()) else {
        return Vec::new();
    };
    let pods = || look.evidence.pods.iter().filter(|pod| pod.is_live_in(look.children));
    if pods().any(|pod| pod.replicated_job == launcher.name) {
        return Vec::new();
    }
    let snag = |pod: &'a PodFacts| {
        let main =
            pod.containers.iter().find(|it| it.role == Role::Main && it.name == Step::Trainer.container_name())?;
        let ContainerState::Running(since) = main.state else { return None };
        let text = "cannot become ready, and the launcher waits for that".into();
        Some(Snag::new(Reason::WorkersNotReady, Some(&pod.name), text).after(since, BLIP))
    };
    let unready = pods().filter(|pod| pod.replicated_job == workers.name && pod.ready_since.is_none());
    unready.filter_map(|pod| snag(pod)).chain(missing_launcher(look, workers, launcher)).collect()
}

/// From the pods, because a JobSet controller that has stopped does not count them either.
fn missing_launcher<'a>(
    look: &Look<'a>,
    workers: &ReplicatedJobFacts,
    launcher: &ReplicatedJobFacts,
) -> Option<Snag<'a>> {
    let awaits_only_workers =
        matches!(&launcher.depends_on[..], [only] if only.name == workers.name && only.status == Dependency::READY);
    let is_made = look.children.iter().any(|child| child.replicated_job == launcher.name);
    if is_made || !awaits_only_workers || !look.jobset.is_run_by_jobset {
        return None;
    }
    let own =
        look.evidence.pods.iter().filter(|pod| pod.replicated_job == workers.name && pod.is_live_in(look.children));
    let times: Vec<_> = own.filter_map(|pod| pod.ready_since).collect();
    let since = times.iter().max().filter(|_| i32::try_from(times.len()) == Ok(workers.total_pods))?;
    let text = format!("the JobSet controller has not made the Jobs of {:?}", launcher.name);
    Some(Snag::new(Reason::JobSetNotResponding, None, text).after(*since, BLIP))
}
