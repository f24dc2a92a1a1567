//! The crashes that belong together, and which of them the others died of.
//!
//! Time alone does not tell which came first, because it has whole seconds and a launcher can take longer to exit than its peers. So a pod
//! that only lost the others, or waited for them, comes after every pod with a cause of its own.

use std::collections::BTreeSet;

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::{Catalogue, CauseClass, Reason};
use trainyard_api::trainjob::{ConditionType, Diagnosis, Failure};

use super::crash::{Crash, Ending};
use super::{by_index, newest};
use crate::observed::{ContainerFacts, CrashLog, Evidence, JobSetFacts, Observed, PodFacts};
use crate::time::{CLOCK_SKEW, later};

/// No collective waits this long, so failures that are further apart have nothing to do with each other.
pub(crate) const LONGEST_EPISODE: SignedDuration = SignedDuration::from_hours(1);
/// A failure that came up to this long before the stored one can still come to light, and replace it.
const LONGEST_DELAY: SignedDuration = SignedDuration::from_mins(1);

/// The latest crash, and those that belong together with it.
pub(super) struct Episode<'a> {
    pub crashes: Vec<Crash<'a>>,
    /// The stored failure, if it is one of them.
    pub stored: Option<&'a Failure>,
    /// The stored diagnosis, if it names the rank that the others were waiting for.
    pub hang: Option<&'a Diagnosis>,
    pub jobset: &'a JobSetFacts,
    /// The pods of its attempt, in the order of their indexes. Of those with one index, this has the latest.
    pub pods: Vec<&'a PodFacts>,
    /// When the run that crashed last had begun.
    pub started: Timestamp,
    /// When that run crashed.
    pub time: Timestamp,
    pub evidence: &'a Evidence,
}

impl<'a> Episode<'a> {
    pub fn latest(observed: &Observed<'a>, pods: &[&'a PodFacts], evidence: &'a Evidence) -> Option<Self> {
        let jobset = observed.own_jobset()?;
        let status = observed.job.status.as_ref();
        let is_suspended = jobset.is_suspended() || status.is_some_and(|status| status.is(ConditionType::Suspended));
        let resumed = status.and_then(|status| Some(status.last_unsuspended()?.0));
        // A pod's exit cannot be compared with its deletion for this, because they are timed by different clocks.
        let was_suspended = |pod: &PodFacts| pod.deleted.is_some() && (is_suspended || pod.deleted <= resumed);
        let mut crashes: Vec<_> = pods
            .iter()
            .filter(|pod| !was_suspended(pod))
            .flat_map(|pod| Crash::all_of(pod, evidence))
            .filter(|crash| !crash.is_of_sidecar())
            .filter(|crash| crash.ending != Ending::Deleted || could_deletion_be_cause(crash.pod, jobset))
            .collect();
        let causes = crashes.iter().filter(|crash| crash.ending != Ending::FailedWhileTerminating);
        let last = *causes.max_by_key(|crash| (crash.pod.attempt, crash.ending == Ending::Failed, crash.time))?;

        let stored = status.and_then(|status| status.last_failure.as_ref());
        let is_newer =
            |stored: &Failure| (stored.attempt, stored.time.0) > (last.pod.attempt, later(last.time, LONGEST_DELAY));
        if stored.is_some_and(is_newer) {
            return None;
        }
        // A pod that is stopped as a whole may have been through earlier attempts in place.
        let launch = status.and_then(|status| status.launch.as_ref()).filter(|it| last.pod.is_of_launch(it));
        let launched = launch.and_then(|it| Some(it.start_time.as_ref()?.0)).filter(|time| *time < last.time);
        let started = launched.map_or(last.started(), |time| time.max(last.started()));
        // What failed before the last one had even started did not bring it down.
        let belongs = |attempt, time: Timestamp| {
            attempt == last.pod.attempt && time >= started && last.time.duration_since(time) <= LONGEST_EPISODE
        };
        crashes.retain(|crash| belongs(crash.pod.attempt, crash.time));
        let stored = stored.filter(|stored| belongs(stored.attempt, stored.time.0));

        let deleted_first = deleted_first(&crashes, stored).map(|pod| &pod.uid);
        crashes.retain(|crash| crash.ending != Ending::Deleted || Some(&crash.pod.uid) == deleted_first);
        let of_attempt: Vec<_> = pods.iter().copied().filter(|pod| pod.attempt == last.pod.attempt).collect();
        let pods = by_index(&of_attempt).into_iter().filter_map(|pods| newest(pods.into_iter())).collect();
        let hang = status
            .and_then(|status| status.diagnosis.as_ref())
            .filter(|it| matches!(it.reason, Reason::RankBehind | Reason::RanksDisagree) && it.since.0 >= started);
        Some(Self { crashes, stored, hang, jobset, pods, started, time: last.time, evidence })
    }

    /// The likeliest cause of the others. This is absent if none explains more than the stored failure does.
    pub fn first_crash(&self) -> Option<&Crash<'a>> {
        let candidates: Vec<_> = self.crashes.iter().filter(self.may_come_first()).collect();
        let has_read_logs = self.crashes.iter().any(|crash| crash.log.is_some());
        let best = candidates.iter().min_by_key(|crash| (crash.is_guess(has_read_logs), Order::of_crash(crash)))?;
        let Some(stored) = self.stored.filter(|_| !candidates.iter().any(|crash| crash.is(self.stored))) else {
            return Some(best);
        };
        let is_better = Order::of_crash(best) < Order::of_stored(stored, &self.evidence.catalogue);
        (is_better && !best.is_guess(has_read_logs)).then_some(best)
    }

    /// The stored failure may rest on logs that are gone, so only new evidence can replace it.
    fn may_come_first(&self) -> impl Fn(&&Crash) -> bool {
        let has_new_crash = self.stored.is_none_or(|stored| self.failed_pods() > stored.count);
        move |crash| match crash.ending {
            Ending::FailedWhileTerminating => crash.has_own_cause(),
            _ => crash.is_fully_known() || (has_new_crash && !crash.is(self.stored)),
        }
    }

    /// The logs that were read for this episode.
    pub fn logs(&self) -> impl DoubleEndedIterator<Item = &'a CrashLog> {
        let names: BTreeSet<_> =
            self.pods.iter().chain(self.crashes.iter().map(|it| &it.pod)).map(|it| &it.name).collect();
        self.evidence
            .crash_logs
            .iter()
            .filter(move |log| log.is_since(self.started) && names.contains(&log.request.pod))
    }

    /// The latest read of this container's log. One that failed counts only if there is no other.
    pub fn log_of(&self, pod: &PodFacts, container: &ContainerFacts) -> Option<&'a CrashLog> {
        let logs = self.evidence.crash_logs.iter();
        logs.filter(|log| log.is_since(self.started) && log.is_of_container(pod, container))
            .max_by_key(|log| log.is_readable)
    }

    /// The other pods that train, each with the container that does.
    pub fn peers_of(&self, name: &str) -> impl Iterator<Item = (&'a PodFacts, Option<&'a ContainerFacts>)> {
        let trains = |pod: &PodFacts| self.jobset.training_jobs().any(|job| job.name == pod.replicated_job);
        let peers = self.pods.iter().copied().filter(move |pod| pod.name != name && trains(pod));
        peers.map(|pod| (pod, pod.work_container(self.jobset)))
    }

    /// The count never falls, though the pods are deleted.
    pub fn failed_pods(&self) -> i32 {
        let failed = self.crashes.iter().filter(|crash| crash.ending == Ending::Failed);
        let names: BTreeSet<_> = failed.map(|crash| &crash.pod.name).collect();
        let seen = i32::try_from(names.len()).unwrap_or(i32::MAX);
        seen.max(self.stored.map_or(1, |stored| stored.count))
    }
}

/// The pod whose deletion came before every failure, if there is one.
///
/// Once a pod has failed the others are deleted, often within the same second. Among ends that are so close, the
/// order in which the watch saw them decides. Without that, the stored failure stands.
fn deleted_first<'a>(crashes: &[Crash<'a>], stored: Option<&Failure>) -> Option<&'a PodFacts> {
    let causes = || crashes.iter().filter(|crash| crash.ending != Ending::FailedWhileTerminating);
    let start = causes().map(|crash| crash.time).min()?;
    let is_close = |time: Timestamp| time.duration_since(start) <= CLOCK_SKEW;
    if stored.is_some_and(|stored| is_close(stored.time.0)) && !causes().any(|crash| crash.is(stored)) {
        return None;
    }
    let first = causes().filter(|crash| is_close(crash.time)).min_by_key(|crash| {
        let is_deletion = crash.ending == Ending::Deleted;
        // What happened before the watch began has no such time, and so comes first.
        let seen = if is_deletion { crash.pod.deletion_seen } else { crash.pod.failure_seen };
        // A peer can lose a deleted pod at once, but it takes time to time out.
        let may_follow_deletion = !is_deletion && crash.reason() != Reason::CollectiveTimeout;
        (seen, !crash.is(stored), crash.time, may_follow_deletion, is_deletion, crash.pod.index)
    })?;
    (first.ending == Ending::Deleted).then_some(first.pod)
}

/// Pods are also deleted when their job is done, or has passed a deadline of its JobSet or its Jobs.
fn could_deletion_be_cause(pod: &PodFacts, jobset: &JobSetFacts) -> bool {
    let has_failed = jobset.restarts() > pod.attempt || jobset.result().is_some_and(|result| result.type_ == "Failed");
    (has_failed || pod.node_rank.is_some()) && !jobset.has_deadline
}

impl Crash<'_> {
    /// True if it looks like a culprit only because its log is not known. The logs of most pods of a large job are not
    /// read, and a bare SIGABRT is also how a rank ends that has timed out.
    fn is_guess(&self, has_read_logs: bool) -> bool {
        let is_unread = has_read_logs && self.log.is_none();
        !self.is_fully_known() && Order::of_crash(self).is_vague && (is_unread || self.may_be_symptom())
    }

    /// True if `failure` describes this very crash.
    pub(super) fn is(&self, failure: Option<&Failure>) -> bool {
        let Some(failure) = failure else { return false };
        let container = self.container().map(|container| &container.name);
        failure.pod == self.pod.name && failure.container.as_ref() == container && failure.time.0 == self.time
    }
}

/// Sorts the failures of one episode, so that the likeliest cause of the others comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Order<'a> {
    pub role: Role,
    pub seconds: i64,
    pub is_vague: bool,
    /// The length of the pod's name comes before the name, so that rank 2 comes before rank 10.
    pod: (usize, &'a str),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Culprit,
    /// It has an error, as of the network, that a rank also gets when its peer dies.
    MayBeVictim,
    WaitedForPeer,
    LostPeer,
}

impl<'a> Order<'a> {
    pub fn of_crash(crash: &Crash<'a>) -> Self {
        let has_exception = crash.log_match().is_some_and(|found| found.exception.is_some());
        let role = Role::of(crash.reason(), crash.class(), crash.may_be_symptom());
        Self::new(role, (crash.reason(), has_exception), crash.time, &crash.pod.name, crash.catalogue)
    }

    pub fn of_stored(failure: &'a Failure, catalogue: &Catalogue) -> Self {
        let role = Role::of(failure.reason, failure.class, failure.may_be_symptom);
        Self::new(role, (failure.reason, failure.exception.is_some()), failure.time.0, &failure.pod, catalogue)
    }

    /// True if it is a pod's own cause, and tells more than that a process died.
    pub fn is_clear_cause(&self) -> bool {
        self.role == Role::Culprit && !self.is_vague
    }

    fn new(
        role: Role,
        (reason, has_exception): (Reason, bool),
        time: Timestamp,
        pod: &'a str,
        catalogue: &Catalogue,
    ) -> Self {
        let is_general = reason == Reason::ContainerFailed || catalogue.is_signal(reason);
        // These may be a peer's reaction in words that are not known, so a clear cause close behind them wins.
        let handicap_seconds = match reason {
            Reason::PodDeleted => 4,
            _ if is_general => 3,
            _ => 0,
        };
        let seconds = time.as_second() + handicap_seconds;
        Self { role, seconds, is_vague: is_general && !has_exception, pod: (pod.len(), pod) }
    }
}

impl Role {
    /// A failure that an earlier release stored has no class.
    fn of(reason: Reason, class: Option<CauseClass>, may_be_symptom: bool) -> Self {
        match (reason, class) {
            (Reason::PeerLost, _) => Self::LostPeer,
            (Reason::CollectiveTimeout, _) | (_, Some(CauseClass::Symptom)) => Self::WaitedForPeer,
            _ if may_be_symptom => Self::MayBeVictim,
            _ => Self::Culprit,
        }
    }
}
