//! Tells the first pod to fail from those that died of it.
//!
//! Time alone does not, because it has whole seconds and a launcher can take longer to exit than its peers. So a pod
//! that only lost the others, or waited for them, comes after every pod with a cause of its own.

use std::collections::BTreeSet;

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::{ConditionType, Failure, TrainJobStatus};

use super::counted_pods;
use super::crash::{Crash, Ending, is_disruption};
use crate::observed::{CrashLog, CrashLogRequest, Evidence, JobSetFacts, Observed, PodFacts};
use crate::time::{CLOCK_SKEW, later};

/// No collective waits this long, so failures that are further apart have nothing to do with each other.
pub(crate) const LONGEST_EPISODE: SignedDuration = SignedDuration::from_hours(1);
/// A failure that came up to this long before the stored one can still come to light, and replace it.
const LONGEST_DELAY: SignedDuration = SignedDuration::from_mins(1);
/// The logs of at most this many of the earliest pods are read.
const MAX_LOGS: usize = 16;

/// The first failure of the latest attempt that failed. That is the stored one, unless the pods show a better
/// explanation of it or a later failure.
pub(super) fn find(observed: &Observed, pods: &[&PodFacts], logs: &[CrashLog]) -> Option<Failure> {
    let status = observed.job.status.as_ref();
    let stored = status.and_then(|status| status.last_failure.as_ref());
    if status.is_some_and(|status| status.is(ConditionType::Complete)) {
        return stored.cloned();
    }
    let Some(episode) = Episode::latest(observed, pods, logs) else { return stored.cloned() };
    let mut failure = episode.first_failure().or_else(|| stored.cloned())?;
    failure.count = episode.failed_pods();
    failure.in_a_row = in_a_row(&failure, stored);
    failure.short_attempts = short_attempts(&failure, status, episode.stored.is_some());

    // Some launchers wait for the others in silence, so that a failed rendezvous shows only in this timeout.
    if failure.reason == Reason::CollectiveTimeout
        && let Some(address) = &observed.own_jobset()?.coordinator
    {
        failure.hint = format!("{}. The ranks meet at {address}", failure.reason.fix());
    }
    Some(failure)
}

/// The logs that could name the cause of the latest failure, or show that another pod failed first. Their results go
/// into [`Evidence::crash_logs`].
pub fn crash_logs_to_read(observed: &Observed, evidence: &Evidence) -> Vec<CrashLogRequest> {
    let pods = counted_pods(observed, evidence);
    let Some(Episode { mut crashes, stored }) = Episode::latest(observed, &pods, &evidence.crash_logs) else {
        return Vec::new();
    };
    // A pod that failed after one whose own cause is known cannot be the first.
    let stored = stored.filter(|failure| !is_vague(failure.reason, failure.exception.is_some()));
    let explained = crashes.iter().filter(|crash| crash.is_explained()).map(Order::of_crash);
    let with_own_cause = explained.chain(stored.map(Order::of_stored)).filter(|order| order.role == Role::Culprit);
    let time_to_beat = with_own_cause.map(|order| order.seconds).min().unwrap_or(i64::MAX);

    // The logs that have been read stay in the list, so that they count towards the limit.
    crashes.retain(|crash| !crash.is_explained() || crash.log.is_some());
    crashes.sort_by_key(|crash| (crash.ending == Ending::FailedWhileTerminating, crash.time, crash.pod.index));
    crashes.truncate(MAX_LOGS);
    crashes.retain(|crash| crash.log.is_none() && !crash.is(stored) && crash.time.as_second() < time_to_beat);
    crashes.iter().filter_map(|crash| CrashLogRequest::of(crash.pod, crash.container()?)).collect()
}

/// How many attempts in a row have failed in this failure's container.
fn in_a_row(failure: &Failure, stored: Option<&Failure>) -> i32 {
    match stored {
        Some(stored) if stored.attempt == failure.attempt => stored.in_a_row,
        Some(stored) if follows(failure, stored) && stored.container == failure.container => {
            stored.in_a_row.saturating_add(1)
        }
        _ => 1,
    }
}

/// How many attempts in a row have failed early. On entry, `failure` counts only itself.
fn short_attempts(failure: &Failure, status: Option<&TrainJobStatus>, is_same_episode: bool) -> i32 {
    let own = failure.short_attempts;
    let Some(stored) = status.and_then(|status| status.last_failure.as_ref()) else { return own };
    // A disruption ends the row, even if the end of a peer that it caused was stored first.
    if is_disruption(failure.reason) && own == 0 {
        return 0;
    }
    if is_same_episode {
        return if is_disruption(stored.reason) { stored.short_attempts.max(own) } else { stored.short_attempts };
    }
    // JobSet's attempts span suspensions and restarts for a stall, and each of those ends the row too.
    let is_after_fresh_start = Some(&stored.time) > status.and_then(TrainJobStatus::last_fresh_start);
    if own > 0 && follows(failure, stored) && is_after_fresh_start {
        return stored.short_attempts.saturating_add(1);
    }
    own
}

fn follows(failure: &Failure, earlier: &Failure) -> bool {
    earlier.attempt.checked_add(1) == Some(failure.attempt)
}

fn is_vague(reason: Reason, has_exception: bool) -> bool {
    reason == Reason::ContainerFailed && !has_exception
}

/// The latest crash, and those that belong together with it.
struct Episode<'a> {
    crashes: Vec<Crash<'a>>,
    /// The stored failure, if it is one of them.
    stored: Option<&'a Failure>,
}

impl<'a> Episode<'a> {
    fn latest(observed: &Observed<'a>, pods: &[&'a PodFacts], logs: &'a [CrashLog]) -> Option<Self> {
        let jobset = observed.own_jobset()?;
        let status = observed.job.status.as_ref();
        let is_suspended = jobset.is_suspended() || status.is_some_and(|status| status.is(ConditionType::Suspended));
        let resumed = status.and_then(|status| Some(status.last_resume_time.as_ref()?.0));
        // A pod's exit cannot be compared with its deletion for this, because they are timed by different clocks.
        let was_suspended = |pod: &PodFacts| pod.deleted.is_some() && (is_suspended || pod.deleted <= resumed);
        let mut crashes: Vec<_> = pods
            .iter()
            .filter(|pod| !was_suspended(pod))
            .flat_map(|pod| Crash::all_of(pod, logs))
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
        // What failed before the last one had even started did not bring it down.
        let belongs = |attempt, time: Timestamp| {
            attempt == last.pod.attempt && time >= last.started() && last.time.duration_since(time) <= LONGEST_EPISODE
        };
        crashes.retain(|crash| belongs(crash.pod.attempt, crash.time));
        let stored = stored.filter(|stored| belongs(stored.attempt, stored.time.0));

        let deleted_first = deleted_first(&crashes, stored).map(|pod| &pod.uid);
        crashes.retain(|crash| crash.ending != Ending::Deleted || Some(&crash.pod.uid) == deleted_first);
        Some(Self { crashes, stored })
    }

    fn first_failure(&self) -> Option<Failure> {
        let is_candidate = |crash: &&Crash| match crash.ending {
            Ending::FailedWhileTerminating => crash.is_explained() && !crash.is_caused_by_peer(),
            // The stored failure may have its cause from a log that is gone, and must not lose it.
            _ => crash.is_explained() || !crash.is(self.stored),
        };
        let candidates = || self.crashes.iter().filter(is_candidate);
        let best = candidates().min_by_key(|crash| Order::of_crash(crash))?;
        if let Some(stored) = self.stored
            && !candidates().any(|crash| crash.is(self.stored))
            && Order::of_stored(stored) <= Order::of_crash(best)
        {
            return Some(stored.clone());
        }
        Some(best.to_failure())
    }

    /// The count never falls, though the pods are deleted.
    fn failed_pods(&self) -> i32 {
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
        // This is absent, and so comes first, for what happened before the watch began.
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
    has_failed && !jobset.has_deadline
}

impl Crash<'_> {
    /// True if `failure` describes this very crash.
    fn is(&self, failure: Option<&Failure>) -> bool {
        let Some(failure) = failure else { return false };
        let container = self.container().map(|container| &container.name);
        failure.pod == self.pod.name && failure.container.as_ref() == container && failure.time.0 == self.time
    }
}

/// Sorts the failures of one episode, so that the likeliest cause of the others comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Order<'a> {
    role: Role,
    seconds: i64,
    is_vague: bool,
    /// The length of the pod's name comes before the name, so that rank 2 comes before rank 10.
    pod: (usize, &'a str),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Culprit,
    WaitedForPeer,
    LostPeer,
}

impl<'a> Order<'a> {
    fn new(reason: Reason, time: Timestamp, has_exception: bool, pod: &'a str) -> Self {
        let role = match reason {
            Reason::PeerLost => Role::LostPeer,
            Reason::CollectiveTimeout => Role::WaitedForPeer,
            _ => Role::Culprit,
        };
        // These two may be a peer's reaction in words that are not known, so a clear cause close behind them wins.
        let handicap_seconds = match reason {
            Reason::PodDeleted => 4,
            Reason::ContainerFailed => 3,
            _ => 0,
        };
        let seconds = time.as_second() + handicap_seconds;
        Self { role, seconds, is_vague: is_vague(reason, has_exception), pod: (pod.len(), pod) }
    }

    fn of_crash(crash: &Crash<'a>) -> Self {
        let has_exception = crash.log_match().is_some_and(|found| found.exception.is_some());
        Self::new(crash.reason(), crash.time, has_exception, &crash.pod.name)
    }

    fn of_stored(failure: &'a Failure) -> Self {
        Self::new(failure.reason, failure.time.0, failure.exception.is_some(), &failure.pod)
    }
}
