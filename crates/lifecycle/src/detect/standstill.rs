//! Ranks wait in a collective for a rank that is behind, that disagrees with them, or for no reason that shows.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::probe::ProcessState;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::Diagnosis;

use super::Finding;
use super::finding::messages::{at_place, ranks};
use crate::attempt::{Attempt, Blame, Process, Standstill};
use crate::cause::Cause;
use crate::observed::JITTER;
use crate::time::later;

const ALL_WAIT_FIX: &str = "no rank is behind, so look at the network between the nodes and at the GPUs; \
    `trainyard stacks` shows where the ranks wait; to recover from hangs, set trainyard.dev/on-stall to restart";

pub(crate) fn detect(attempt: &Attempt, now: Timestamp) -> Vec<Finding> {
    let probes = &attempt.probes;
    let Some(standstill) = &attempt.standstill else {
        let stored =
            [Reason::RankBehind, Reason::RanksDisagree].into_iter().find_map(|it| attempt.stored_diagnosis(it));
        let stored = stored.filter(|stored| probes.incomplete_until.is_some() || victims_give_up(attempt, stored));
        let recheck_at = probes.incomplete_until.or(probes.next_stale);
        return Vec::from_iter(stored.map(|it| Finding { recheck_at, ..Finding::unconfirmed(it, attempt, now) }));
    };
    // The ranks wait for an evicted pod too, which another detector explains.
    if !attempt.has_all_ranks() {
        return Vec::new();
    }
    let since = stable_since(attempt, standstill.since);
    let cause = describe(standstill, &rounded(now.duration_since(since)));

    let culprit = standstill.culprit();
    // Without counters, or with no word from the culprit, the logs must confirm the stall.
    let is_certain = standstill.waiting.iter().any(Process::has_counters) && !culprit.is_some_and(|it| it.is_silent);
    let pause = culprit.map_or(standstill.waiting[0].usual_pause(), |culprit| culprit.usual_pause());
    let last_progress = probes.last_active().map_or(since, |active| active.max(since));
    let timeout = attempt.timeouts.progress.filter(|_| is_certain);
    let stall_at = timeout.map(|timeout| later(last_progress, timeout.max(pause.saturating_mul(2))));
    vec![Finding { stall_at, act_at: stall_at, recheck_at: probes.next_stale, ..Finding::new(cause, since) }]
}

/// The ranks that waited have exited, as after a timeout, and their pods will soon fail. That failure gets its culprit
/// from the stored diagnosis.
fn victims_give_up(attempt: &Attempt, stored: &Diagnosis) -> bool {
    let processes = || attempt.probes.processes.iter();
    let is_culprit = |it: &Process| Some(it.report.rank) == stored.rank;
    let has_not_moved = |it: &Process| it.has_counters() && it.still_since <= later(stored.since.0, JITTER);
    attempt.has_all_ranks()
        && processes().any(|it| is_culprit(it) && has_not_moved(it))
        && processes().any(|it| !is_culprit(it) && it.state == ProcessState::Exited)
}

/// A new leader works the time out from other reports, and must come to the stored one.
fn stable_since(attempt: &Attempt, since: Timestamp) -> Timestamp {
    let stored = attempt.status.diagnosis.as_ref().map(|diagnosis| diagnosis.since.0);
    stored.filter(|stored| stored.duration_since(since).abs() <= JITTER).unwrap_or(since)
}

/// The text changes less often as the wait grows, because each change is a write.
fn rounded(wait: SignedDuration) -> String {
    match wait.as_secs() {
        seconds @ ..60 => format!("{} s", seconds / 5 * 5),
        seconds @ ..600 => format!("{} min", seconds / 60),
        seconds => format!("{} min", seconds / 600 * 10),
    }
}

fn describe(Standstill { waiting, blame, .. }: &Standstill, wait: &str) -> Cause {
    let waits_in = |process: &Process| {
        let name = process.collective().filter(|name| *name != "jax").unwrap_or("a collective");
        format!("in {name}{}", at_place(",", process.location()))
    };
    match blame {
        Blame::Behind(culprit, count) => {
            let is_guess = culprit.is_silent || !culprit.has_counters();
            let doing = match culprit.state {
                _ if culprit.is_silent => ", since its pod has stopped reporting".into(),
                ProcessState::Stopped => ", and is stopped by a signal".into(),
                ProcessState::Unresponsive => {
                    format!(", and does not release the GIL{}", at_place(",", culprit.location()))
                }
                _ => at_place(",", culprit.location()),
            };
            let probably = if is_guess { " probably" } else { "" };
            let message = format!("{culprit} has{probably} kept {} waiting for {wait}{doing}", ranks(waiting.len()));
            let cause = culprit.blamed_for(Cause::plain(Reason::RankBehind, message));
            if *count > 1 { cause.and(&format!("{} behind too", ranks_are(count - 1))) } else { cause }
        }
        Blame::LeftLoop(culprit, waiter) => {
            let has_done = match culprit.state {
                ProcessState::Exited => "has exited".into(),
                _ => format!("has left the loop{}", at_place(" and is", culprit.location())),
            };
            let message = format!(
                "{culprit} {has_done}, and has kept {} waiting for {wait} {}",
                ranks(waiting.len()),
                waits_in(waiter)
            );
            culprit.blamed_for(Cause::plain(Reason::RanksDisagree, message))
        }
        Blame::OtherCollective(culprit, other) => {
            let (own, theirs) = (waits_in(culprit), waits_in(other));
            let message =
                format!("{culprit} has waited for {wait} {own}, but rank {} waits {theirs}", other.report.rank);
            culprit.blamed_for(Cause::plain(Reason::RanksDisagree, message))
        }
        Blame::Nobody => {
            let message = format!(
                "every rank has waited for {wait}; rank {} is {}",
                waiting[0].report.rank,
                waits_in(&waiting[0])
            );
            Cause::new(Reason::NoProgress, message, ALL_WAIT_FIX)
        }
    }
}

fn ranks_are(count: usize) -> String {
    if count == 1 { "1 more rank is".into() } else { format!("{count} more ranks are") }
}
