//! The pods of a job that can restart in place, and which of them train.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::supervisor::RunState;
use trainyard_api::trainjob::Launch;

use super::Attempt;
use crate::observed::{ChildJob, Phase, PodFacts};
use crate::time::later;

/// A supervisor reports every 4 s at most. One that has not for this long is probably on a node that has died.
pub(crate) const SILENT_AFTER: SignedDuration = SignedDuration::from_secs(20);

pub(crate) struct Supervision<'a> {
    /// The trainer's Job.
    pub job: &'a ChildJob,
    /// What its pods were last ordered to do.
    pub launch: Option<&'a Launch>,
    /// All of its pods, in the order of their indexes.
    pub pods: Vec<&'a PodFacts>,
    /// Those that the attempt trains on.
    pub members: Vec<&'a PodFacts>,
    /// How many those should be. It is 0 while an elastic job waits.
    pub size: usize,
    /// True once torchrun has run to its end in a pod that has succeeded, or still may.
    pub is_finishing: bool,
    /// No report can have been missed since this time.
    pub heard_since: Option<Timestamp>,
}

impl<'a> Supervision<'a> {
    pub(super) fn of(attempt: &Attempt<'a>) -> Option<Self> {
        let jobset = attempt.jobset.filter(|jobset| jobset.restarts_in_place)?;
        let trainer = jobset.trainer()?;
        let job = attempt.jobs().find(|job| job.replicated_job == trainer.name)?;
        let launch = attempt.status.launch.as_ref().filter(|launch| launch.job_uid == job.uid);
        let was_suspended = |pod: &PodFacts| pod.deleted.is_some() && pod.deleted <= attempt.resumed;
        let all = attempt.evidence.pods.iter().map(AsRef::as_ref);
        let mut pods: Vec<_> = all.filter(|pod| pod.job_uid == job.uid && !was_suspended(pod)).collect();
        pods.sort_by_key(|pod| (pod.index, pod.created));
        let (members, size): (Vec<_>, _) = match launch.and_then(|it| it.pods.as_ref()) {
            Some(names) => (pods.iter().copied().filter(|pod| pod.node_rank.is_some()).collect(), names.len()),
            None => (attempt.ranks.iter().map(|rank| rank.pod).collect(), trainer.total_pods.try_into().ok()?),
        };
        let may_succeed =
            |pod: &&PodFacts| pod.is_in(RunState::Succeeded) && pod.is_active() && attempt.lost_node_of(pod).is_none();
        let is_finishing =
            job.succeeded_pods > 0 || members.iter().any(|pod| pod.phase == Phase::Succeeded || may_succeed(pod));
        Some(Self {
            job,
            launch,
            pods,
            members,
            size,
            is_finishing,
            heard_since: attempt.evidence.receives_probes_since,
        })
    }

    /// True while a pod that is lost is replaced alone. That ends with the first success, which cannot be undone.
    pub fn is_elastic(&self) -> bool {
        self.launch.is_some_and(|it| it.members().is_some()) && self.succeeded() == 0
    }

    /// How many pods have succeeded. The Job also counts those that are gone.
    pub fn succeeded(&self) -> usize {
        self.pods.iter().filter(|pod| pod.phase == Phase::Succeeded).count().max(self.job.succeeded_pods)
    }

    /// True if the pod's supervisor has reported, and then stopped doing so.
    pub fn has_fallen_silent(&self, pod: &PodFacts, now: Timestamp) -> bool {
        pod.supervisor.is_some() && self.is_silent(pod, now)
    }

    /// The pods that an elastic job has gone on without, and that still have their place on a node.
    pub fn left_behind(&self) -> impl Iterator<Item = &'a PodFacts> {
        let is_elastic = self.is_elastic();
        self.pods.iter().copied().filter(move |pod| is_elastic && pod.node_rank.is_none() && pod.occupies_node())
    }

    pub fn is_silent(&self, pod: &PodFacts, now: Timestamp) -> bool {
        let heard = self.heard_since.map(|since| pod.supervisor.as_ref().map_or(since, |it| it.heard.max(since)));
        heard.is_some_and(|heard| later(heard, SILENT_AFTER) <= now)
    }
}

impl Attempt<'_> {
    pub fn is_elastic(&self) -> bool {
        self.supervision.as_ref().is_some_and(Supervision::is_elastic)
    }

    /// The number of pods that an elastic job trains on, if it trains.
    pub fn elastic_size(&self) -> Option<usize> {
        Some(self.launch()?.pods.as_ref()?.len()).filter(|size| *size > 0)
    }

    /// What the trainer's pods were last ordered to do.
    pub fn launch(&self) -> Option<&Launch> {
        self.status.launch.as_ref().filter(|launch| self.jobs().any(|job| job.uid == launch.job_uid))
    }

    /// When the first rank began to step, of those that did so at `earliest` or later.
    pub fn first_step(&self, earliest: Timestamp) -> Option<Timestamp> {
        let reports = self.pods.iter().filter_map(|pod| self.evidence.probe_reports.get(&pod.uid));
        reports.filter_map(|report| report.first_step()).filter(|time| *time >= earliest).min()
    }

    /// When a rank was last seen to train. Unlike [`Probes`](super::Probes), this also counts ranks that have ended.
    pub fn last_step(&self) -> Option<Timestamp> {
        let reports = self.pods.iter().filter_map(|pod| self.evidence.probe_reports.get(&pod.uid));
        reports.flat_map(|report| &report.ranks).filter(|it| it.report.is_stepping).map(|it| it.idle_since).max()
    }

    /// True if the ranks of this attempt have made steps, by their probes.
    pub fn has_stepped(&self) -> bool {
        let launched = self.launch().and_then(|it| it.start_time.as_ref()).map(|time| time.0);
        self.ranks.iter().filter(|rank| !rank.pod.awaits_ranks).any(|rank| {
            let started = launched.and(rank.pod.supervisor.as_ref().map(|it| it.started));
            let report = self.evidence.probe_reports.get(&rank.pod.uid).filter(|it| Some(it.arrived) >= started);
            report.is_some_and(|report| report.ranks.iter().any(|it| it.report.is_stepping))
        })
    }
}
