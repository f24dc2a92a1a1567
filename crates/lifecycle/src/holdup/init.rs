//! Init containers and initializers that keep failing.

use trainyard_api::reason::{Class, Reason};
use trainyard_api::runtime::Step;
use trainyard_api::trainjob::Failure;

use super::{Look, Snag};
use crate::crash::{Relapse, is_disruption};
use crate::observed::{ContainerState, Role};
use crate::time::RETRY;

pub(super) fn snags<'a>(look: &Look<'a>) -> Vec<Snag<'a>> {
    let is_looping = |relapse: &&Relapse| {
        let container = relapse.container().filter(|_| relapse.failures > 1 && !relapse.is_aside());
        container.is_some_and(|it| it.role != Role::Main || is_initializer(look, &it.name))
    };
    let snag = |relapse: &'a Relapse| Snag {
        began: Some(relapse.first_failed),
        mended_at: relapse.mended_at,
        ..looping(&relapse.pod().name, &relapse.crash.describe(), relapse.failures)
    };
    let snags: Vec<_> = look.relapses.iter().filter(is_looping).map(snag).collect();
    if snags.is_empty() { Vec::from_iter(across_restarts(look)) } else { snags }
}

fn looping<'a>(pod: &'a str, failure: &Failure, tries: i32) -> Snag<'a> {
    let text = format!("cannot initialize; after {tries} tries, {}", failure.message);
    Snag { hint: Some(failure.hint.clone()), ..Snag::new(Reason::InitCrashLoop, Some(pod), text) }
}

fn is_initializer(look: &Look, container: &str) -> bool {
    let mut steps = look.jobset.replicated_jobs.iter().filter_map(|job| job.step);
    steps.any(|step| step != Step::Trainer && step.container_name() == container)
}

/// Where each failure restarts the JobSet, only the status remembers the tries.
fn across_restarts<'a>(look: &Look<'a>) -> Option<Snag<'a>> {
    let restarts = look.jobset.restarts();
    let failure = look.failure.filter(|it| it.in_a_row > 1 && it.attempt.saturating_add(1) >= restarts)?;
    let name = failure.container.as_ref().filter(|_| !is_disruption(failure.reason))?;
    let namesakes = |attempt| {
        let pods = look.evidence.pods.iter().filter(move |pod| pod.attempt >= attempt);
        pods.flat_map(|pod| &pod.containers).filter(|container| container.name == *name)
    };
    let is_init = is_initializer(look, name) || namesakes(0).any(|container| container.role != Role::Main);
    let is_fresh = look.is_failure_new || look.held.is_some_and(|it| it.reason.class() == Class::Crash);
    if !(look.holds(Reason::InitCrashLoop) || (is_init && is_fresh)) {
        return None;
    }
    let mut mended_at = None;
    for container in namesakes(failure.attempt.saturating_add(1)) {
        match container.state {
            ContainerState::Ended if container.failure.is_none() => return None,
            ContainerState::Running(since) => mended_at = mended_at.max(since.checked_add(RETRY).ok()),
            _ => {}
        }
    }
    Some(Snag { began: Some(failure.time.0), mended_at, ..looping(&failure.pod, failure, failure.in_a_row) })
}
