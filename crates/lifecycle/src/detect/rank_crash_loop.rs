//! One rank keeps failing, in a runtime that starts it again alone.

use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Reason;

use super::Finding;
use super::finding::messages;
use crate::attempt::{Attempt, CRASH_LOOP_FAILURES, FailingPod, Rank};
use crate::time::later;

pub(crate) fn detect(attempt: &Attempt, _now: Timestamp) -> Vec<Finding> {
    if attempt.failing.is_empty() || attempt.last_rank_change().is_none() {
        return Vec::new();
    }
    // A rank that does not wait for the others fails until they are there, so only its runs since then count.
    let first_runs = attempt.ranks.iter().filter(|rank| rank.last_failed.is_none()).filter_map(Rank::running_since);
    let all_started = first_runs.max();
    let is_looping = |FailingPod { crash, failures, .. }: &&FailingPod| {
        *failures >= CRASH_LOOP_FAILURES
            && crash.counts_towards_loop()
            && all_started <= Some(crash.started())
            && attempt.is_crash_of_rank(crash)
    };
    let looping = attempt.failing.iter().filter(is_looping);
    let Some(worst) = looping.min_by_key(|failing| (failing.crash.is_caused_by_peer(), -failing.failures)) else {
        return Vec::new();
    };

    let latest = worst.crash.to_failure();
    // The attempt's failure may have its cause from a log that was read earlier.
    let known = attempt.last_failure.as_ref().filter(|known| known.pod == latest.pod && known.time == latest.time);
    let cause = messages::crash_loop(&format!("a rank has failed {} times", worst.failures), known.unwrap_or(&latest));
    let since = attempt.stored_diagnosis(Reason::CrashLoop).map_or(latest.time.0, |stored| stored.since.0);
    // A pod's status has the time of its last failure only, so its creation stands in for the first.
    let began = worst.first_failed.min(worst.crash.pod.created);
    vec![Finding::stall(cause, since, later(began, attempt.timeouts.node))]
}
