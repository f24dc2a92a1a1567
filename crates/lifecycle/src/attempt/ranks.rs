//! What each rank of the attempt is doing.

use std::collections::HashSet;

use k8s_openapi::jiff::Timestamp;

use super::crash::Crash;
use super::{Attempt, newest};
use crate::observed::{ChildJob, ContainerFacts, ContainerState, Coordinator, JobSetFacts, Phase, PodFacts};

/// One index of the trainer's pods.
#[derive(Clone, Copy)]
pub(crate) struct Rank<'a> {
    /// The latest pod to have this index.
    pub pod: &'a PodFacts,
    /// The container that trains, once the node has reported on it.
    pub container: Option<&'a ContainerFacts>,
    pub state: RankState,
    /// When the rank last failed, in this pod or in one before it.
    pub last_failed: Option<Timestamp>,
}

/// What a rank is doing, and since when.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RankState {
    /// It has not run yet.
    Starting,
    Running(Timestamp),
    /// It has exited with 0.
    Succeeded(Timestamp),
    /// It has failed, and does not run again yet.
    Down(Timestamp),
}

impl Rank<'_> {
    pub fn running_since(&self) -> Option<Timestamp> {
        if let RankState::Running(since) = self.state { Some(since) } else { None }
    }

    pub fn has_succeeded(&self) -> bool {
        matches!(self.state, RankState::Succeeded(_))
    }
}

pub(super) fn find<'a>(attempt: &Attempt<'a>, by_index: &[Vec<&'a PodFacts>]) -> Vec<Rank<'a>> {
    let Some(jobset) = attempt.jobset else { return Vec::new() };
    let jobs: HashSet<_> = attempt.training_jobs().map(|job| job.uid.as_str()).collect();
    let has_members = attempt.elastic_size().is_some();
    let is_of_rank = |pod: &&PodFacts| {
        let was_suspended = pod.deleted.is_some() && pod.deleted <= attempt.resumed;
        jobs.contains(pod.job_uid.as_str()) && !was_suspended && (!has_members || pod.node_rank.is_some())
    };
    by_index.iter().filter_map(|pods| rank(attempt, jobset, pods.iter().copied().filter(is_of_rank))).collect()
}

fn rank<'a>(
    attempt: &Attempt,
    jobset: &JobSetFacts,
    pods: impl Iterator<Item = &'a PodFacts> + Clone,
) -> Option<Rank<'a>> {
    let pod = newest(pods.clone())?;
    let container = pod.work_container(jobset);
    let failures = pods.filter_map(|pod| failed_at(jobset, pod)).chain(predecessor_failed_at(attempt, pod));
    let last_failed = failures.max().filter(|time| Some(*time) >= attempt.resumed);

    let was_stopped = pod.stop.is_some() || pod.deleted.is_some();
    let state = match container.map(|container| (container.succeeded, &container.state)) {
        Some((Some(time), _)) if !was_stopped => RankState::Succeeded(time),
        _ if pod.phase == Phase::Succeeded => RankState::Succeeded(pod.created),
        _ if pod.awaits_ranks && pod.is_active() => RankState::Starting,
        Some((_, ContainerState::Running(since))) if pod.is_active() => RankState::Running(*since),
        _ => last_failed.map_or(RankState::Starting, RankState::Down),
    };
    Some(Rank { pod, container, state, last_failed })
}

fn failed_at(jobset: &JobSetFacts, pod: &PodFacts) -> Option<Timestamp> {
    let exited = pod.work_container(jobset).and_then(|container| Some(container.failure.as_ref()?.finished));
    if pod.phase == Phase::Succeeded {
        return exited;
    }
    let stopped = pod.stop.as_ref().map(|stop| stop.time).or(pod.deleted);
    exited.max(stopped)
}

/// The pod that this one replaces may be long gone, so that only the status remembers its failure.
fn predecessor_failed_at(attempt: &Attempt, pod: &PodFacts) -> Option<Timestamp> {
    let failure = attempt.last_failure.as_ref()?;
    let restarted_for_stall = attempt.status.recovery.as_ref().map(|recovery| recovery.start_time.0);
    let launched = attempt.launch().and_then(|launch| Some(launch.start_time.as_ref()?.0));
    let is_of_this_attempt =
        failure.attempt == attempt.number && Some(failure.time.0) > restarted_for_stall.max(launched);
    let is_of_predecessor = failure.pod != pod.name && without_suffix(&failure.pod) == without_suffix(&pod.name);
    (is_of_this_attempt && is_of_predecessor).then_some(failure.time.0)
}

/// Cuts off the random end of a pod's name.
pub(crate) fn without_suffix(name: &str) -> &str {
    name.rsplit_once('-').map_or(name, |(stem, _)| stem)
}

impl<'a> Attempt<'a> {
    /// The address at which the ranks meet. Ranks that have none do not wait for each other.
    pub fn coordinator(&self) -> Option<&'a Coordinator> {
        self.jobset?.coordinator.as_ref()
    }

    pub fn running_ranks(&self) -> impl Iterator<Item = &Rank<'a>> {
        self.ranks.iter().filter(|rank| rank.running_since().is_some())
    }

    /// The last time that a rank started or ended. This is absent until all have started.
    pub fn last_rank_change(&self) -> Option<Timestamp> {
        if !self.has_pod_for_each_rank() {
            return None;
        }
        let mut latest = Timestamp::UNIX_EPOCH;
        for rank in &self.ranks {
            match rank.state {
                RankState::Starting => return None,
                RankState::Running(time) | RankState::Succeeded(time) | RankState::Down(time) => {
                    latest = latest.max(time);
                }
            }
        }
        Some(latest)
    }

    /// True if the container that crashed is one that trains, and no init container, sidecar or initializer.
    pub fn is_crash_of_rank(&self, crash: &Crash) -> bool {
        let (Some(jobset), Some(container)) = (self.jobset, crash.container()) else { return false };
        let does_the_work = crash.pod.work_container(jobset).is_some_and(|work| work.name == container.name);
        does_the_work && self.training_jobs().any(|job| job.uid == crash.pod.job_uid)
    }

    /// True if the training has succeeded, whatever else still runs.
    pub fn has_trained(&self) -> bool {
        let by_pods = self.has_pod_for_each_rank() && self.ranks.iter().all(Rank::has_succeeded);
        by_pods || self.jobset.is_some_and(JobSetFacts::has_trained)
    }

    /// True if each rank runs or has succeeded.
    pub fn has_all_ranks(&self) -> bool {
        let is_there = |rank: &Rank| rank.running_since().is_some() || rank.has_succeeded();
        self.has_pod_for_each_rank() && self.ranks.iter().all(is_there)
    }

    fn has_pod_for_each_rank(&self) -> bool {
        let wanted = self.training_jobs().map(|job| job.pods_wanted).fold(0, i32::saturating_add);
        let wanted = self.elastic_size().or(wanted.try_into().ok());
        !self.ranks.is_empty() && wanted.is_some_and(|wanted| self.ranks.len() >= wanted)
    }

    fn training_jobs(&self) -> impl Iterator<Item = &'a ChildJob> {
        let trains = |name: &str| self.jobset.is_some_and(|jobset| jobset.training_jobs().any(|job| job.name == name));
        self.jobs().filter(move |job| trains(&job.replicated_job))
    }
}
