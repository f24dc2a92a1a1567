//! JobSet and the kubelet restart a job that crashes. This stops them where that cannot help, and slows them down
//! where time may.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::CauseClass;
use trainyard_api::trainjob::{ConditionType, Failure, PreviousFailure, TrainJobStatus};

use super::Response;
use crate::attempt::Attempt;
use crate::time::later;

/// The reason of the `Failed` condition of a job that was not tried again. Its diagnosis keeps the crash's reason.
const REPEATED: &str = "RepeatedFailure";
pub(crate) const WHY_NOT_TRIED_AGAIN: &str = "the job was not tried again, because the attempt before failed in the \
    same way and this one made no progress; to retry regardless, set trainyard.dev/max-restarts";
/// The wait doubles with each attempt in a row that fails early.
const FIRST_BACK_OFF: SignedDuration = SignedDuration::from_secs(10);
const LONGEST_BACK_OFF: SignedDuration = SignedDuration::from_mins(5);

pub(super) fn decide(attempt: &Attempt, now: Timestamp) -> Option<Response> {
    let failure = attempt.last_failure.as_ref().filter(|_| attempt.is_active)?;
    // An operator that was down may find the next attempt at work, and leaves it so.
    let is_next_attempt_up = attempt.number > failure.attempt && attempt.running_ranks().next().is_some();
    if is_next_attempt_up || attempt.number.saturating_sub(failure.attempt) > 1 || attempt.has_trained() {
        return None;
    }
    match failure.class? {
        CauseClass::Bug if attempt.is_failure_new() && is_hopeless(attempt, failure) => {
            Some(Response::Fail { reason: REPEATED, message: format!("{}; {WHY_NOT_TRIED_AGAIN}", failure.message) })
        }
        CauseClass::Transient if is_restart_new(attempt, failure) => {
            Some(Response::BackOff(later(now, back_off(failure))))
        }
        _ => None,
    }
}

pub(crate) fn has_failed_for_repeat(status: &TrainJobStatus) -> bool {
    status.condition(ConditionType::Failed).is_some_and(|failed| failed.reason == REPEATED)
}

fn is_hopeless(attempt: &Attempt, failure: &Failure) -> bool {
    let Some(previous) = failure.previous.as_ref().filter(|_| attempt.settings().max_restarts.is_none()) else {
        return false;
    };
    let is_same = (previous.reason, &previous.exception, &previous.location)
        == (failure.reason, &failure.exception, &failure.location);
    // A signal can come from outside, and says nothing of the place.
    let is_signal = attempt.catalogue().is_signal(failure.reason);
    is_same
        && !failure.may_be_symptom
        && (failure.location.is_some() || !is_signal)
        && !has_made_progress(failure, previous)
}

/// Where the counters do not tell, a long run or a first counter is taken for progress.
pub(super) fn has_made_progress(failure: &Failure, previous: &PreviousFailure) -> bool {
    let pairs = failure.progress.iter().filter_map(|(name, value)| Some((value, previous.progress.get(name)?)));
    let gains: Vec<_> = pairs.map(|(value, before)| value > before).collect();
    if gains.is_empty() { failure.short_attempts == 0 || !failure.progress.is_empty() } else { gains.contains(&true) }
}

/// True if JobSet has just begun the restart for this failure. A suspension before that could delete the failed pod
/// before its Job has counted it.
fn is_restart_new(attempt: &Attempt, failure: &Failure) -> bool {
    attempt.number > failure.attempt && attempt.status.jobset_restarts() == Some(failure.attempt)
}

fn back_off(failure: &Failure) -> SignedDuration {
    let doublings = failure.short_attempts.saturating_sub(1).clamp(0, 8);
    FIRST_BACK_OFF.saturating_mul(1 << doublings).min(LONGEST_BACK_OFF)
}
