//! The crashes that the attempt has not recovered from.

use k8s_openapi::jiff::Timestamp;

use super::crash::{Crash, Ending};
use super::{Attempt, newest};
use crate::observed::{ContainerFacts, ContainerState, Phase, PodFacts};
use crate::time::{STABLE_AFTER, later};

/// A rank or an initializer that is down, or that has only just been started again after several crashes.
pub(crate) struct FailingPod<'a> {
    /// Its latest crash.
    pub crash: Crash<'a>,
    /// How often it has failed, in this pod and in those before it.
    pub failures: i32,
    pub first_failed: Timestamp,
    /// If it runs again, this is when it will count as recovered.
    pub recovered_at: Option<Timestamp>,
}

pub(super) fn find<'a>(attempt: &Attempt<'a>, by_index: &[Vec<&'a PodFacts>], now: Timestamp) -> Vec<FailingPod<'a>> {
    let all = by_index.iter().filter_map(|pods| at_index(attempt, pods));
    all.filter(|failing| failing.recovered_at.is_none_or(|time| time > now)).collect()
}

fn at_index<'a>(attempt: &Attempt<'a>, pods: &[&'a PodFacts]) -> Option<FailingPod<'a>> {
    let pods = || pods.iter().copied().filter(|pod| pod.attempt >= attempt.number);
    let crashes: Vec<_> = pods()
        .flat_map(|pod| Crash::all_of(pod, attempt.evidence))
        .filter(|crash| crash.ending == Ending::Failed && Some(crash.time) >= attempt.resumed)
        .collect();
    let crash = *crashes.iter().max_by_key(|crash| (!crash.is_of_sidecar(), crash.time))?;
    let first_failed = crashes.iter().map(|crash| crash.time).min()?;
    let failures = crashes.iter().filter_map(Crash::container).map(failures_of).fold(0, i32::saturating_add);

    let pod = newest(pods())?;
    let successor = crash.container().and_then(|failed| pod.container(&failed.name));
    let recovered_at = match successor.map(|container| (&container.state, &container.failure)) {
        _ if pod.phase == Phase::Succeeded => return None,
        _ if !pod.is_active() => None,
        None if pod.phase == Phase::Running => return None,
        Some((ContainerState::Ended, None)) => return None,
        Some((ContainerState::Running(_), _)) if failures < 2 => return None,
        Some((ContainerState::Running(since), _)) => Some(later(*since, STABLE_AFTER)),
        _ => None,
    };
    Some(FailingPod { crash, failures, first_failed, recovered_at })
}

/// The kubelet counts a failure only once it has started the container again.
fn failures_of(container: &ContainerFacts) -> i32 {
    match container.state {
        ContainerState::Running(_) => container.restarts,
        _ => container.restarts.saturating_add(1),
    }
}
