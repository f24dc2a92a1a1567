//! One attempt after another fails early, in a runtime where each failure restarts the JobSet.
//!
//! The pods of those attempts are gone, so only the status remembers them.

use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Reason;
use trainyard_api::runtime::Step;
use trainyard_api::trainjob::Failure;

use super::Finding;
use super::finding::messages;
use crate::attempt::{Attempt, CRASH_LOOP_FAILURES, RankState};
use crate::time::{STABLE_AFTER, later};

pub(crate) fn detect(attempt: &Attempt, now: Timestamp) -> Vec<Finding> {
    let Some(failure) = attempt.last_failure.as_ref().filter(|failure| is_looping(attempt, failure)) else {
        return Vec::new();
    };
    let failed = failure.time.0;
    let (since, recovered_at) = match attempt.stored_diagnosis(Reason::CrashLoop) {
        None => (failed, Some(later(failed, STABLE_AFTER))),
        Some(_) if has_succeeded_since(attempt, failed) => return Vec::new(),
        Some(stored) => (stored.since.0, all_running_since(attempt, failed).map(|time| later(time, STABLE_AFTER))),
    };
    if recovered_at.is_some_and(|time| time <= now) {
        return Vec::new();
    }
    let summary = format!("{} attempts in a row have failed early", failure.short_attempts);
    vec![Finding { recheck_at: recovered_at, ..Finding::stall(messages::crash_loop(&summary, failure), since, now) }]
}

fn is_looping(attempt: &Attempt, failure: &Failure) -> bool {
    let has_trainer = attempt.jobset.is_some_and(|jobset| jobset.trainer().is_some());
    let is_of_other_container = failure.container.as_ref().is_some_and(|name| name != Step::Trainer.container_name());
    let is_recent =
        failure.attempt.saturating_add(1) >= attempt.number && Some(&failure.time) > attempt.status.last_fresh_start();
    failure.short_attempts >= CRASH_LOOP_FAILURES && is_recent && !(has_trainer && is_of_other_container)
}

fn has_succeeded_since(attempt: &Attempt, failed: Timestamp) -> bool {
    attempt.ranks.iter().any(|rank| matches!(rank.state, RankState::Succeeded(time) if time > failed))
}

/// When the last rank started, if all of them have started since the failure and still run.
fn all_running_since(attempt: &Attempt, failed: Timestamp) -> Option<Timestamp> {
    let mut latest = None;
    for rank in &attempt.ranks {
        let started = rank.running_since().filter(|started| *started >= failed)?;
        latest = latest.max(Some(started));
    }
    latest
}
