//! Describes the first failure of an episode, with what the stored status remembers of earlier ones.

use trainyard_api::reason::{CauseClass, Reason};
use trainyard_api::runtime::Step;
use trainyard_api::trainjob::{ConditionType, Failure, PreviousFailure, Progress, TrainJobStatus};

use super::crash::is_disruption;
use super::culprits;
use super::episode::Episode;
use super::ranks::without_suffix;
use crate::logs::Counters;
use crate::observed::{Evidence, Observed, PodFacts};

/// The name of the counter that a job's progress reports give.
const REPORTED: &str = "percent";

/// The first failure of the latest attempt that failed. That is the stored one, unless the pods show a better
/// explanation of it or a later failure. `status` is the stored one, with the latest progress report.
pub(super) fn find(
    observed: &Observed,
    pods: &[&PodFacts],
    evidence: &Evidence,
    status: &TrainJobStatus,
) -> Option<Failure> {
    let stored = status.last_failure.as_ref();
    if status.is(ConditionType::Complete) {
        return stored.cloned();
    }
    let Some(episode) = Episode::latest(observed, pods, evidence) else { return stored.cloned() };
    let mut failure = match episode.first_crash() {
        Some(crash) => culprits::weigh(&episode, crash),
        None => stored?.clone(),
    };
    failure.count = episode.failed_pods();
    failure.node = node_of(&failure, pods);
    let follows = episode.stored.is_none() && stored.is_some_and(|stored| follows(&failure, stored, status));
    failure.in_a_row = in_a_row(&failure, stored, follows);
    failure.short_attempts = short_attempts(&failure, status, episode.stored.is_some(), follows);
    failure.progress = progress(&episode, status, failure.short_attempts > 0);
    failure.previous = match episode.stored {
        Some(stored) => stored.previous.clone(),
        None => stored.and_then(|stored| as_previous(stored, &failure, follows)),
    };

    // Some launchers wait for the others in silence, so that a failed rendezvous shows only in this timeout.
    if failure.reason == Reason::CollectiveTimeout
        && let Some(address) = &episode.jobset.coordinator
    {
        let addition = format!(". The ranks meet at {address}");
        failure.hint = failure.hint.trim_end_matches(&addition).to_owned() + &addition;
    }
    Some(failure)
}

/// A stored failure keeps its node when the pod is gone.
fn node_of(failure: &Failure, pods: &[&PodFacts]) -> Option<String> {
    let culprit = failure.pods().next().filter(|_| failure.culprits.len() <= 1)?;
    pods.iter().find(|pod| pod.name == culprit).map_or(&failure.node, |pod| &pod.node).clone()
}

/// Often only the first rank prints its steps, so each log of the episode counts.
fn progress(episode: &Episode, status: &TrainJobStatus, was_short: bool) -> Progress {
    let Counters { rising, steady } = episode.logs().fold(Counters::default(), |all, log| all.with(&log.counters));
    let stored = episode.stored.map(|stored| stored.progress.clone());
    // A long run has probably got further, unless a counter that surely measures its work says otherwise.
    let mut progress = if was_short { steady } else { Progress::new() };
    let percentage = status.trainer_status.as_ref().and_then(|report| report.progress_percentage);
    // A report that comes after the failure was stored may be from the next attempt.
    progress.extend(percentage.filter(|_| was_short && stored.is_none()).map(|it| (REPORTED.into(), it.into())));
    progress.extend(stored.into_iter().flatten().chain(rising));
    progress
}

/// Keeps a bug of the job or a fault of a node, if `failure` ended the very next try. JobSet makes that by a restart, and a Job or a
/// kubelet by running the same rank or initializer again.
fn as_previous(earlier: &Failure, failure: &Failure, follows: bool) -> Option<PreviousFailure> {
    let is_same_rank = earlier.attempt == failure.attempt
        && without_suffix(&earlier.pod) == without_suffix(&failure.pod)
        && earlier.container.as_deref().is_some_and(|name| Step::ALL.iter().any(|step| step.container_name() == name));
    (matches!(earlier.class, Some(CauseClass::Bug | CauseClass::Node)) && (follows || is_same_rank)).then(|| {
        PreviousFailure {
            reason: earlier.reason,
            exception: earlier.exception.clone(),
            location: earlier.location.clone(),
            progress: earlier.progress.clone(),
        }
    })
}

/// How many attempts in a row have failed in this failure's container.
fn in_a_row(failure: &Failure, stored: Option<&Failure>, follows: bool) -> i32 {
    match stored {
        Some(stored) if follows && stored.container == failure.container => stored.in_a_row.saturating_add(1),
        Some(stored) if stored.attempt == failure.attempt => stored.in_a_row,
        _ => 1,
    }
}

/// How many attempts in a row have failed early. On entry, `failure` counts only itself.
fn short_attempts(failure: &Failure, status: &TrainJobStatus, is_same_episode: bool, follows: bool) -> i32 {
    let own = failure.short_attempts;
    let Some(stored) = &status.last_failure else { return own };
    // A disruption ends the row, even if the end of a peer that it caused was stored first.
    if is_disruption(failure.reason) && own == 0 {
        return 0;
    }
    if is_same_episode {
        return if is_disruption(stored.reason) { stored.short_attempts.max(own) } else { stored.short_attempts };
    }
    // JobSet's attempts span suspensions and restarts for a stall, and each of those ends the row too.
    let is_after_fresh_start = Some(&stored.time) > status.last_fresh_start();
    if own > 0 && follows && is_after_fresh_start {
        return stored.short_attempts.saturating_add(1);
    }
    own
}

/// True if `failure` ended the attempt after that of `earlier`, which JobSet or a restart in place began.
fn follows(failure: &Failure, earlier: &Failure, status: &TrainJobStatus) -> bool {
    let launched = status.launch.as_ref().and_then(|launch| launch.start_time.as_ref());
    let is_in_place =
        earlier.attempt == failure.attempt && launched.is_some_and(|it| earlier.time < *it && *it <= failure.time);
    is_in_place || earlier.attempt.checked_add(1) == Some(failure.attempt)
}
