//! Which crashes of the current attempt the job has not got over.

use std::collections::BTreeMap;

use k8s_openapi::jiff::Timestamp;

use super::{Crash, Manner};
use crate::observed::{ContainerFacts, ContainerState, Evidence, Phase, PodFacts};
use crate::time::RETRY;

/// A rank or an initializer that is down, or has only just been started again after several crashes.
pub(crate) struct Relapse<'a> {
    pub crash: Crash<'a>,
    /// How often it has failed.
    pub failures: i32,
    /// While it runs again, when it will count as mended.
    pub mended_at: Option<Timestamp>,
    pub first_failed: Timestamp,
}

impl Relapse<'_> {
    pub fn pod(&self) -> &PodFacts {
        self.crash.pod
    }

    pub fn is_aside(&self) -> bool {
        self.crash.is_aside()
    }

    /// Absent if the pod was stopped from outside.
    pub fn container(&self) -> Option<&ContainerFacts> {
        self.crash.run.map(|(container, _)| container)
    }
}

pub(crate) fn relapses(
    evidence: &Evidence,
    attempt: i32,
    resumed: Option<Timestamp>,
    now: Timestamp,
) -> Vec<Relapse<'_>> {
    // A Job replaces a failed pod with one of the same index.
    let mut places = BTreeMap::<_, Vec<&PodFacts>>::new();
    for pod in evidence.pods.iter().filter(|pod| pod.attempt >= attempt) {
        places.entry((&pod.replicated_job, pod.index)).or_default().push(pod);
    }
    let relapse = |pods: Vec<_>| of_place(&pods, evidence, resumed);
    places.into_values().filter_map(relapse).filter(|it| it.mended_at.is_none_or(|time| time > now)).collect()
}

fn of_place<'a>(pods: &[&'a PodFacts], evidence: &'a Evidence, resumed: Option<Timestamp>) -> Option<Relapse<'a>> {
    let crashes = pods.iter().flat_map(|pod| Crash::of(pod, &evidence.crash_logs));
    let crashes: Vec<_> = crashes.filter(|it| it.manner == Manner::Own && Some(it.time) >= resumed).collect();
    let crash = *crashes.iter().max_by_key(|crash| (!crash.is_aside(), crash.time))?;
    let first_failed = crashes.iter().map(|crash| crash.time).min()?;
    let failures = crashes.iter().filter_map(|crash| crash.run).fold(0_i32, |sum, (container, _)| {
        sum.saturating_add(container.restarts)
            .saturating_add((!matches!(container.state, ContainerState::Running(_))).into())
    });

    let newest = pods.iter().max_by_key(|pod| (pod.created, pod.is_active()))?;
    let successor = crash.run.and_then(|(failed, _)| newest.containers.iter().find(|it| it.name == failed.name));
    let mended_at = match successor.map(|it| (&it.state, &it.failure)) {
        _ if newest.phase == Phase::Succeeded => return None,
        _ if !newest.is_active() => None,
        None if newest.phase == Phase::Running => return None,
        Some((ContainerState::Ended, None)) => return None,
        Some((ContainerState::Running(_), _)) if failures < 2 => return None,
        Some((ContainerState::Running(since), _)) => since.checked_add(RETRY).ok(),
        _ => None,
    };
    Some(Relapse { crash, failures, mended_at, first_failed })
}
