//! Tells the first pod to fail from those that died of it.
//!
//! Time alone does not: it has whole seconds, and a launcher can take longer to exit than its peers. So a pod that
//! only lost the others, or waited for them, comes after every pod with a cause of its own.

use std::collections::BTreeSet;

use crate::observed::JobSetFacts;
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::{ConditionType, Failure, TrainJobStatus};

use super::{CLOCK_SKEW, Crash, CrashLogRequest, Manner, is_disruption};
use crate::observed::PodFacts;
use crate::{Evidence, Observed, recovery};

/// No collective waits this long, so failures that are further apart are two.
pub(crate) const LONGEST_EPISODE: SignedDuration = SignedDuration::from_hours(1);
/// How much later than a stored failure an earlier one can come to light.
const LONGEST_DELAY_SECONDS: i64 = 60;
/// Only the logs of this many of the earliest pods are read.
const MAX_LOGS: usize = 16;

/// The failures that belong together with the latest one.
struct Episode<'a> {
    crashes: Vec<Crash<'a>>,
    stored: Option<&'a Failure>,
}

/// The first failure of the latest failed attempt. That is the stored one, unless the pods show a better or a later.
pub(crate) fn first_failure(observed: &Observed, evidence: &Evidence) -> Option<Failure> {
    let Some(Episode { crashes, stored }) = Episode::latest(observed, evidence) else {
        return stored_failure(observed).cloned();
    };
    let failed: BTreeSet<_> = crashes.iter().filter(|it| it.manner == Manner::Own).map(|it| &it.pod.name).collect();
    let count = i32::try_from(failed.len()).unwrap_or(i32::MAX).max(stored.map_or(1, |it| it.count));

    let is_known_episode = stored.is_some();
    let is_stored = |crash: &Crash| stored.is_some_and(|it| crash.is(it));
    let is_usable = |crash: &&Crash| match crash.manner {
        Manner::Torn => crash.is_explained() && !crash.is_second_hand(),
        // The stored one may have come from a log that is gone.
        _ => crash.is_explained() || !is_stored(crash),
    };
    let best = crashes.iter().filter(is_usable).min_by_key(|crash| Order::of_crash(crash));
    let stored = stored.filter(|_| !crashes.iter().filter(is_usable).any(is_stored));
    let first = match (best, stored) {
        (Some(crash), Some(stored)) if Order::of_stored(stored) <= Order::of_crash(crash) => stored.clone(),
        (Some(crash), _) => crash.describe(),
        (None, _) => stored_failure(observed)?.clone(),
    };
    let in_a_row = match stored_failure(observed) {
        Some(before) if before.attempt == first.attempt => before.in_a_row,
        Some(before) if before.attempt.checked_add(1) == Some(first.attempt) && before.container == first.container => {
            before.in_a_row.saturating_add(1)
        }
        _ => 1,
    };
    // An attempt of the JobSet also spans suspensions and restarts for a stall.
    let fresh_start = observed.job.status.as_ref().and_then(TrainJobStatus::last_fresh_start);
    let short_attempts = match stored_failure(observed) {
        // What was stored before it may be the end of a peer.
        _ if is_disruption(first.reason) && first.short_attempts == 0 => 0,
        Some(before) if is_known_episode && is_disruption(before.reason) => {
            before.short_attempts.max(first.short_attempts)
        }
        Some(before) if is_known_episode => before.short_attempts,
        Some(before) if Some(&before.time) <= fresh_start => first.short_attempts,
        Some(before) if before.attempt.checked_add(1) == Some(first.attempt) && first.short_attempts > 0 => {
            before.short_attempts.saturating_add(1)
        }
        _ => first.short_attempts,
    };
    Some(with_coordinator(Failure { count, in_a_row, short_attempts, ..first }, observed))
}

/// Some launchers wait for the others in silence, so that a failed rendezvous shows only in their end.
fn with_coordinator(mut failure: Failure, observed: &Observed) -> Failure {
    let address = observed
        .own_jobset()
        .and_then(|it| it.coordinator.as_ref())
        .filter(|_| failure.reason == Reason::CollectiveTimeout);
    if let Some(address) = address {
        failure.hint = format!("{}. The ranks meet at {address}", failure.reason.fix());
    }
    failure
}

/// The logs that could name the cause of the latest failure, or show that another pod failed first.
pub fn crash_logs_to_read(observed: &Observed, evidence: &Evidence) -> Vec<CrashLogRequest> {
    let evidence = &*recovery::without_replaced_pods(observed, evidence);
    let Some(Episode { mut crashes, stored }) = Episode::latest(observed, evidence) else { return Vec::new() };
    let known = crashes.iter().filter(|it| it.is_explained()).map(Order::of_crash);
    let told = stored.filter(|it| it.reason != Reason::ContainerFailed || it.exception.is_some());
    let to_beat = known.chain(told.map(Order::of_stored)).filter(|it| it.blame == 0).map(|it| it.seconds).min();
    crashes.retain(|crash| !crash.is_explained() || crash.reading.is_some());
    crashes.sort_by_key(|crash| (crash.manner == Manner::Torn, crash.time, crash.pod.index));
    let is_stored = |crash: &Crash| told.is_some_and(|it| crash.is(it));
    let unread = crashes.iter().take(MAX_LOGS).filter(|crash| crash.reading.is_none() && !is_stored(crash));
    unread
        .filter(|crash| to_beat.is_none_or(|seconds| crash.time.as_second() < seconds))
        .filter_map(|crash| CrashLogRequest::of(crash.pod, crash.run?.0))
        .collect()
}

fn stored_failure<'a>(observed: &Observed<'a>) -> Option<&'a Failure> {
    observed.job.status.as_ref()?.last_failure.as_ref()
}

impl Crash<'_> {
    fn is(&self, failure: &Failure) -> bool {
        let container = self.run.map(|(container, _)| &container.name);
        (&failure.pod, failure.container.as_ref(), failure.time.0) == (&self.pod.name, container, self.time)
    }

    /// Absent, and so the least, if it came before the watch began.
    fn seen(&self) -> Option<Timestamp> {
        if self.manner == Manner::Deleted { self.pod.deletion_seen } else { self.pod.failure_seen }
    }
}

impl<'a> Episode<'a> {
    fn latest(observed: &Observed<'a>, evidence: &'a Evidence) -> Option<Self> {
        let jobset = observed.own_jobset()?;
        let status = observed.job.status.as_ref();
        let is_paused = jobset.is_suspended() || status.is_some_and(|it| it.is(ConditionType::Suspended));
        let resumed = status.and_then(|it| Some(it.last_resume_time.as_ref()?.0));
        let mut crashes: Vec<_> = Crash::all(evidence).collect();
        // Not by comparing its end with its deletion, which are on different clocks.
        let was_suspended = |pod: &PodFacts| pod.deleted.is_some() && (is_paused || pod.deleted <= resumed);
        crashes.retain(|it| !was_suspended(it.pod) && (it.manner != Manner::Deleted || could_be_cause(it, jobset)));
        let causes = crashes.iter().filter(|crash| crash.manner != Manner::Torn);
        let last = *causes.max_by_key(|crash| (crash.pod.attempt, crash.manner == Manner::Own, crash.time))?;

        let stored = stored_failure(observed);
        let latest = (last.pod.attempt, last.time.as_second() + LONGEST_DELAY_SECONDS);
        if stored.is_some_and(|it| (it.attempt, it.time.0.as_second()) > latest) {
            return None;
        }
        // What failed before the last one had even started did not bring it down.
        let belongs = |attempt, time: Timestamp| {
            let is_near = last.time.duration_since(time) <= LONGEST_EPISODE;
            attempt == last.pod.attempt && time >= last.started() && is_near
        };
        crashes.retain(|crash| belongs(crash.pod.attempt, crash.time));
        let stored = stored.filter(|it| belongs(it.attempt, it.time.0));

        let leading = leading_deletion(&crashes, stored).map(|it| &it.pod.uid);
        crashes.retain(|crash| crash.manner != Manner::Deleted || Some(&crash.pod.uid) == leading);
        Some(Self { crashes, stored })
    }
}

/// Once a pod has failed the others are deleted, often within the same second. So a deletion counts only if it came
/// before all else. Among those that are close the watch's order decides, and without one, what is stored stands.
fn leading_deletion<'a>(crashes: &[Crash<'a>], stored: Option<&Failure>) -> Option<Crash<'a>> {
    let is_stored = |crash: &Crash| stored.is_some_and(|it| crash.is(it));
    let causes = || crashes.iter().filter(|crash| crash.manner != Manner::Torn);
    let start = causes().map(|crash| crash.time).min()?;
    let is_close = |time: Timestamp| time.duration_since(start) <= CLOCK_SKEW;
    if stored.is_some_and(|it| is_close(it.time.0)) && !causes().any(is_stored) {
        return None;
    }
    let first = causes().filter(|it| is_close(it.time)).min_by_key(|it| {
        // A peer can lose a deleted pod at once, but it takes time to time out.
        let may_follow = it.manner != Manner::Deleted && it.reason() != Reason::CollectiveTimeout;
        (it.seen(), !is_stored(it), it.time, may_follow, it.manner == Manner::Deleted, it.pod.index)
    })?;
    (first.manner == Manner::Deleted).then_some(*first)
}

/// Pods are also deleted when a job is done, or passes a deadline of its Jobs.
fn could_be_cause(deletion: &Crash, jobset: &JobSetFacts) -> bool {
    let has_failed = jobset.restarts() > deletion.pod.attempt || jobset.result().is_some_and(|it| it.type_ == "Failed");
    has_failed && !jobset.has_deadline
}

/// The lesser is the more likely cause.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Order<'a> {
    blame: u8,
    seconds: i64,
    is_vague: bool,
    pod: (usize, &'a str),
}

impl<'a> Order<'a> {
    fn new(reason: Reason, time: Timestamp, has_exception: bool, pod: &'a str) -> Self {
        let is_vague = reason == Reason::ContainerFailed && !has_exception;
        let (blame, handicap) = match reason {
            Reason::PeerLost => (2, 0),
            Reason::CollectiveTimeout => (1, 0),
            // These may be a peer's answer in words that are not known, so a clear cause close behind them wins.
            Reason::PodDeleted => (0, 4),
            Reason::ContainerFailed => (0, 3),
            _ => (0, 0),
        };
        // By length first, so that rank 2 comes before rank 10.
        Self { blame, seconds: time.as_second() + handicap, is_vague, pod: (pod.len(), pod) }
    }

    fn of_crash(crash: &Crash<'a>) -> Self {
        Self::new(crash.reason(), crash.time, crash.clue().is_some_and(|it| it.exception.is_some()), &crash.pod.name)
    }

    fn of_stored(failure: &'a Failure) -> Self {
        Self::new(failure.reason, failure.time.0, failure.exception.is_some(), &failure.pod)
    }
}
