//! What the probes in the attempt's pods say of each process that trains.

use std::collections::HashMap;
use std::fmt::{self, Display};

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::probe::{Frame, ProcessState, RankReport};

use super::Attempt;
use crate::cause::Cause;
use crate::logs::place_in;
use crate::observed::{ContainerState, NAMED_AFTER, PodFacts};
use crate::time::later;

/// A pod reports every 5 s, so a report of this age has lost two successors.
const STALE_AFTER: SignedDuration = SignedDuration::from_secs(15);

/// One rank, as its pod last reported it.
#[derive(Clone, Copy)]
pub(crate) struct Process<'a> {
    pub pod: &'a PodFacts,
    pub report: &'a RankReport,
    /// This is `Exited` once the pod has succeeded, whatever its last report said.
    pub state: ProcessState,
    /// True if the pod runs, and has stopped reporting.
    pub is_silent: bool,
    /// True if it waits for other ranks.
    pub waits: bool,
    pub still_since: Timestamp,
    pub idle_since: Timestamp,
}

impl Process<'_> {
    /// True if it counts its collectives. Otherwise only its stack shows what it does.
    pub fn has_counters(&self) -> bool {
        !self.report.groups.is_empty()
    }

    /// Its place in the user's code, such as `train.py:212 in load_batch`.
    pub fn location(&self) -> Option<String> {
        place_in(self.stack())
    }

    /// Makes this process the culprit of a cause.
    pub fn blamed_for(&self, cause: Cause) -> Cause {
        cause.in_rank(&self.pod.name, self.report.rank, self.location())
    }

    pub fn stack(&self) -> &[Frame] {
        if self.is_silent || self.state == ProcessState::Exited { &[] } else { &self.report.stack }
    }

    /// The name of the collective that it waits in.
    pub fn collective(&self) -> Option<&str> {
        self.report.unfinished.as_ref().map(|it| it.name.as_str()).or(self.report.collective.as_deref())
    }

    /// The longest pause that it has come out of at its present place.
    pub fn usual_pause(&self) -> SignedDuration {
        SignedDuration::from_secs(self.report.usual_pause_seconds.into())
    }

    /// True if this many seconds are too long a pause at its present place.
    pub fn is_long(&self, seconds: u32) -> bool {
        SignedDuration::from_secs(seconds.into()) >= NAMED_AFTER.max(self.usual_pause().mul_f64(1.5))
    }
}

impl Display for Process<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let node = self.pod.node.as_ref().map(|node| format!(", node {node}")).unwrap_or_default();
        write!(formatter, "rank {} (pod {}{node})", self.report.rank, self.pod.name)
    }
}

/// The reports of an attempt's pods.
#[derive(Default)]
pub(crate) struct Probes<'a> {
    /// The processes, in the order of their ranks.
    pub processes: Vec<Process<'a>>,
    /// The running pods that have not reported since their containers started.
    pub unheard: Vec<&'a PodFacts>,
    /// Until this time, a pod's silence may be the operator's own fault, as after its restart.
    pub incomplete_until: Option<Timestamp>,
    /// When the next report turns stale.
    pub next_stale: Option<Timestamp>,
}

impl<'a> Probes<'a> {
    pub(super) fn of(attempt: &Attempt<'a>, now: Timestamp) -> Self {
        let mut probes = Self::default();
        let Some(jobset) = attempt.jobset.filter(|jobset| jobset.has_probe) else { return probes };
        let complete_at = attempt.evidence.receives_probes_since.map(|since| later(since, STALE_AFTER));
        let runs_ranks = |pod: &PodFacts| jobset.job(&pod.replicated_job).is_some_and(|job| job.runs_ranks);
        let trainers = attempt.ranks.iter().filter(|rank| runs_ranks(rank.pod));
        let trainers = trainers.map(|rank| (rank.pod, rank.running_since(), rank.has_succeeded()));
        // The trainer of an MPI job is only its launcher.
        let workers = jobset.workers().filter(|_| jobset.trainer().is_some());
        let workers = workers.into_iter().flat_map(|job| attempt.live_pods_of(&job.name)).filter_map(|pod| {
            let ContainerState::Running(since) = pod.work_container(jobset)?.state else { return None };
            Some((pod, Some(since), false))
        });
        for (pod, running_since, has_ended) in trainers.chain(workers) {
            let report = attempt.evidence.probe_reports.get(&pod.uid);
            let is_of_this_run = |arrived| has_ended || running_since.is_some_and(|since| since <= arrived);
            let Some(report) = report.filter(|report| is_of_this_run(report.arrived)) else {
                probes.unheard.extend(running_since.map(|_| pod));
                continue;
            };
            let stale_at = later(report.arrived, STALE_AFTER);
            let is_silent = !has_ended && stale_at <= now;
            if !has_ended && !is_silent {
                probes.next_stale = Some(probes.next_stale.map_or(stale_at, |other| other.min(stale_at)));
            }
            probes.processes.extend(report.ranks.iter().map(|timed| Process {
                pod,
                report: &timed.report,
                state: if has_ended { ProcessState::Exited } else { timed.report.state },
                is_silent,
                waits: false,
                still_since: timed.still_since,
                idle_since: timed.idle_since,
            }));
        }
        let lacks_report = !probes.unheard.is_empty() || probes.processes.iter().any(|it| it.is_silent);
        probes.incomplete_until = complete_at.filter(|time| lacks_report && now < *time);
        probes.processes.sort_by_key(|process| process.report.rank);
        probes.mark_waiting();
        probes
    }

    /// Where PyTorch does not show who waits, a rank waits if it has begun a collective that another has not.
    fn mark_waiting(&mut self) {
        let mut fewest = HashMap::<&str, u64>::new();
        for (group, &count) in self.processes.iter().flat_map(|process| &process.report.groups) {
            fewest.entry(group).and_modify(|least| *least = count.min(*least)).or_insert(count);
        }
        for process in &mut self.processes {
            let is_ahead = || process.report.groups.iter().any(|(group, count)| *count > fewest[group.as_str()]);
            let answers = matches!(process.state, ProcessState::Running | ProcessState::Unresponsive);
            process.waits = answers && !process.is_silent && process.report.is_waiting.unwrap_or_else(is_ahead);
        }
    }

    /// The last time that any rank was seen to train.
    pub fn last_active(&self) -> Option<Timestamp> {
        self.processes.iter().map(|process| process.idle_since).max()
    }

    /// True if a rank stands where it has come out of a pause of more than half this length.
    pub fn shows_usual_pause(&self) -> bool {
        let is_usual = |it: &Process| it.report.idle_seconds < it.report.usual_pause_seconds.saturating_mul(2);
        self.processes.iter().any(|it| !it.is_silent && !it.waits && is_usual(it))
    }

    /// True if each running pod has reported lately.
    pub fn is_complete(&self) -> bool {
        !self.processes.is_empty() && self.unheard.is_empty() && self.processes.iter().all(|it| !it.is_silent)
    }
}
