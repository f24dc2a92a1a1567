//! Adds up where a job's time goes. The sums change only when the phase or the attempt does.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::{Class, Reason};
use trainyard_api::trainjob::{ConditionType, Diagnosis, Failure, State, TimePhase, TimeSpent, TrainJobStatus};

use super::attempts;
use crate::attempt::{Attempt, RankState};

/// `status` is the next one, with all but its time up to date.
pub(super) fn track(attempt: &Attempt, status: &mut TrainJobStatus, now: Timestamp) {
    let stored = attempt.status;
    let before = stored.time_spent.as_ref().and_then(|spent| spent.phase).unwrap_or(TimePhase::Queued);
    let phase = phase_of(attempt, status, before);
    if stored.is_finished() || (stored.time_spent.is_none() && phase == Some(TimePhase::Queued)) {
        return;
    }
    let spent = status.time_spent.get_or_insert_with(|| {
        // Nothing is known of the past of a job that is taken over.
        let was_started = attempt.observed.job.status.as_ref().is_some_and(TrainJobStatus::has_started);
        let created = attempt.observed.job.metadata.creation_timestamp.clone().filter(|_| !was_started);
        Box::new(TimeSpent::queued_since(created.unwrap_or(Time(now))))
    });
    spent.accelerators = attempt.jobset.map_or(spent.accelerators, |jobset| jobset.accelerators);
    spent.phase = phase;
    if before == TimePhase::Training {
        count_start_of_script(stored, status);
    }
    if phase == Some(before) && status.attempt_for(before) == stored.attempt_for(before) {
        return;
    }

    let end = status.completion_time.as_ref().map_or(now, |time| time.0);
    let is_setback = phase == Some(TimePhase::Lost) || status.is(ConditionType::Failed);
    if before == TimePhase::Training && is_setback {
        status.count_time(end_of_training(attempt, status).unwrap_or(end).min(end), before, stored.attempt_for(before));
        status.count_time(end, TimePhase::Lost, stored.attempt_for(before));
    } else {
        status.count_time(end, before, stored.attempt_for(before));
    }
    // The attempt has got over its failure, as when a single pod is replaced.
    if let Some(current) = status.attempts.last_mut().filter(|_| phase == Some(TimePhase::Training)) {
        attempts::describe(current, attempt, None, now);
    }
}

fn phase_of(attempt: &Attempt, status: &TrainJobStatus, before: TimePhase) -> Option<TimePhase> {
    let has_rank_down = attempt.ranks.iter().any(|rank| matches!(rank.state, RankState::Down(_)));
    let waits = |it: &Diagnosis| it.reason.class() == Class::InLine;
    // A job stays in its crash loop for a while after it has begun to train again.
    let is_in_loop = status.state == Some(State::Stalled) && status.diagnosis.as_ref().is_some_and(is_crash_loop);
    Some(match if is_in_loop && attempt.state == State::Running { State::Running } else { status.state? } {
        State::Complete | State::Failed => return None,
        State::Suspended => TimePhase::Queued,
        State::Running if !has_rank_down => TimePhase::Training,
        State::Running | State::Restarting => TimePhase::Lost,
        _ if matches!(before, TimePhase::Training | TimePhase::Lost) => TimePhase::Lost,
        _ if !status.has_started() || status.diagnosis.as_ref().is_some_and(waits) => TimePhase::Queued,
        State::Stalled => TimePhase::Lost,
        State::Pending | State::Initializing | State::Misconfigured => TimePhase::Starting,
    })
}

fn is_crash_loop(diagnosis: &Diagnosis) -> bool {
    diagnosis.reason == Reason::CrashLoop
}

/// Running pods pass for training, until the probe shows how long the script took to get to its first step.
fn count_start_of_script(stored: &TrainJobStatus, status: &mut TrainJobStatus) {
    let Some(number) = stored.attempt_for(TimePhase::Training) else { return };
    let Some(current) = status.attempts.iter().find(|it| it.number == number) else { return };
    let Some(first_step) = current.first_step_time.as_ref().map(|time| time.0) else { return };
    let is_restart = number > 0 && status.last_resume_time.as_ref().is_none_or(|it| *it <= current.start_time);
    status.count_time(first_step, if is_restart { TimePhase::Lost } else { TimePhase::Starting }, Some(number - 1));
}

/// A hang or a crash is known only some time after the last step.
fn end_of_training(attempt: &Attempt, status: &TrainJobStatus) -> Option<Timestamp> {
    let since = status.time_spent.as_ref()?.since.0;
    let failure = status.last_failure.as_ref().filter(|failure| failure.time.0 >= since);
    let has_stepped = attempt.status.attempts.last().is_some_and(|it| it.first_step_time.is_some());
    let is_in_vain = |failure: &Failure| failure.short_attempts > 0 && failure.progress.is_empty();
    if failure.is_some_and(is_in_vain) && !has_stepped && attempt.first_step(since).is_none() {
        return Some(since);
    }
    // A quiet job or a checkpoint also looks like a hang, until the job stalls or a collective times out.
    let has_waited = failure.is_some_and(|failure| failure.reason == Reason::CollectiveTimeout);
    let is_sure = has_waited || status.is(ConditionType::Stalled);
    let diagnoses =
        [&attempt.status.diagnosis, &status.diagnosis].into_iter().flatten().filter(|it| !is_crash_loop(it));
    let hangs = diagnoses.filter(|it| it.reason == Reason::NodeLost || (is_sure && it.reason.class() == Class::Hang));
    let hangs = hangs.map(|diagnosis| diagnosis.since.0);
    // A collective can time out before the hang is named.
    let last_step = attempt.last_step().filter(|_| has_waited);
    hangs.chain(failure.map(|failure| failure.time.0)).chain(last_step).min()
}
