//! Where each rank of the current attempt stands.

use std::collections::BTreeMap;

use crate::observed::JobSetFacts;
use k8s_openapi::jiff::Timestamp;
use trainyard_api::runtime::Step;
use trainyard_api::trainjob::TrainJobStatus;

use super::Watch;
use crate::observed::{ContainerFacts, ContainerState, Phase, PodFacts, Role};
use crate::{ChildJob, Evidence, Observed, children};

pub(super) struct Rank<'a> {
    /// The latest to have its index.
    pub pod: &'a PodFacts,
    pub container: Option<&'a ContainerFacts>,
    pub standing: Standing,
    /// When it last failed, in this pod or in the one before.
    pub failed: Option<Timestamp>,
}

/// Each since the time that it holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    Starting,
    Running(Timestamp),
    Done(Timestamp),
    Down(Timestamp),
}

impl Rank<'_> {
    pub fn running_since(&self) -> Option<Timestamp> {
        if let Standing::Running(since) = self.standing { Some(since) } else { None }
    }

    pub fn since(&self) -> Option<Timestamp> {
        match self.standing {
            Standing::Starting => None,
            Standing::Running(time) | Standing::Done(time) | Standing::Down(time) => Some(time),
        }
    }
}

fn training_children<'a>(observed: &Observed<'a>, jobset: &'a JobSetFacts) -> impl Iterator<Item = &'a ChildJob> {
    children::current(observed, jobset).filter(|it| jobset.training_jobs().any(|job| job.name == it.replicated_job))
}

/// The container that does a pod's work. The others are its sidecars, whatever they are declared as.
pub(super) fn worker<'a>(jobset: &JobSetFacts, pod: &'a PodFacts) -> Option<&'a ContainerFacts> {
    let step = jobset.replicated_jobs.iter().find(|job| job.name == pod.replicated_job)?.step;
    let name = step.unwrap_or(Step::Trainer).container_name();
    pod.containers.iter().filter(|it| it.role == Role::Main).min_by_key(|container| container.name != name)
}

pub(super) fn of<'a>(
    observed: &Observed,
    jobset: &JobSetFacts,
    evidence: &'a Evidence,
    status: &TrainJobStatus,
) -> Vec<Rank<'a>> {
    let resumed = status.last_resume_time.as_ref().map(|it| it.0);
    let children: BTreeMap<_, _> = training_children(observed, jobset).map(|it| (it.uid.as_str(), it)).collect();
    let mut places = BTreeMap::<_, Vec<&PodFacts>>::new();
    for pod in evidence.pods.iter().filter(|pod| children.contains_key(pod.job_uid.as_str())) {
        if pod.deleted.is_none() || pod.deleted > resumed {
            places.entry((&pod.replicated_job, pod.index)).or_default().push(pod);
        }
    }
    let replaced = status.recovery.as_ref().map(|it| it.start_time.0);
    let stored =
        status.last_failure.as_ref().filter(|it| it.attempt == jobset.restarts() && Some(it.time.0) > replaced);
    let rank = |pods: Vec<&'a PodFacts>| {
        let pod = *pods.iter().max_by_key(|pod| (pod.created, pod.is_active()))?;
        let container = worker(jobset, pod);
        // The pod that this one replaces may be long gone.
        let stored = stored.filter(|it| it.pod != pod.name && stem(&it.pod) == stem(&pod.name)).map(|it| it.time.0);
        let failed = pods.iter().filter_map(|pod| failed_at(jobset, pod)).chain(stored).max();
        let failed = failed.filter(|time| Some(*time) >= resumed);
        let succeeded = container.and_then(|it| it.succeeded).filter(|_| pod.stop.is_none() && pod.deleted.is_none());
        let standing = match (succeeded, container.map(|it| &it.state)) {
            (Some(time), _) => Standing::Done(time),
            _ if pod.phase == Phase::Succeeded => Standing::Done(pod.created),
            (_, Some(ContainerState::Running(since))) if pod.is_active() => Standing::Running(*since),
            _ => failed.map_or(Standing::Starting, Standing::Down),
        };
        Some(Rank { pod, container, standing, failed })
    };
    places.into_values().filter_map(rank).collect()
}

/// A pod's name without its random end.
fn stem(name: &str) -> &str {
    name.rsplit_once('-').map_or(name, |(stem, _)| stem)
}

fn failed_at(jobset: &JobSetFacts, pod: &PodFacts) -> Option<Timestamp> {
    let exit = worker(jobset, pod).and_then(|container| Some(container.failure.as_ref()?.finished));
    let ended = pod.stop.as_ref().map(|stop| stop.time).or(pod.deleted).filter(|_| pod.phase != Phase::Succeeded);
    exit.max(ended)
}

/// Whether the training has succeeded, whatever else still runs.
pub(crate) fn has_trained(observed: &Observed, jobset: &JobSetFacts, evidence: Option<&Evidence>) -> bool {
    let in_pods = evidence.zip(observed.job.status.as_ref()).is_some_and(|(evidence, status)| {
        let ranks = of(observed, jobset, evidence, status);
        are_all(&ranks, observed, jobset) && ranks.iter().all(|rank| matches!(rank.standing, Standing::Done(_)))
    });
    in_pods || jobset.has_trained()
}

/// Whether no rank lacks a pod.
fn are_all(ranks: &[Rank], observed: &Observed, jobset: &JobSetFacts) -> bool {
    let wanted = training_children(observed, jobset).fold(0_i32, |sum, child| sum.saturating_add(child.pods_wanted));
    !ranks.is_empty() && usize::try_from(wanted).is_ok_and(|wanted| ranks.len() >= wanted)
}

impl Watch<'_> {
    /// The last time that a rank started or ended, once all have started.
    pub(super) fn settled_since(&self) -> Option<Timestamp> {
        let latest = self.ranks.iter().try_fold(Timestamp::UNIX_EPOCH, |latest, rank| Some(latest.max(rank.since()?)));
        latest.filter(|_| are_all(&self.ranks, self.observed, self.jobset))
    }

    pub(super) fn running(&self) -> impl Iterator<Item = &Rank<'_>> {
        self.ranks.iter().filter(|rank| rank.running_since().is_some())
    }

    /// Whether each rank runs or has succeeded.
    pub(super) fn is_whole(&self) -> bool {
        self.settled_since().is_some() && !self.ranks.iter().any(|rank| matches!(rank.standing, Standing::Down(_)))
    }
}
