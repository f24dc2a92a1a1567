//! One rank waits far less than the others in step after step, so they wait for it.

use std::array;

use k8s_openapi::jiff::Timestamp;
use trainyard_api::probe::WINDOWS;
use trainyard_api::reason::Reason;

use super::Finding;
use super::finding::messages::at_place;
use crate::attempt::{Attempt, Process};
use crate::cause::Cause;
use crate::logs::place_in;

/// These are in percent of the time. A window has about 40 samples, so one alone is often off by 10.
const GAP_IN_EACH_WINDOW: i32 = 20;
const MEAN_GAP: i32 = 25;
/// A rank that is named stays so down to this, or one near the limit would come and go.
const MEAN_GAP_ONCE_NAMED: i32 = 15;
/// The stored message stays while the gap is within this of the one that it tells of.
const TOLERANCE: i32 = 10;
const MAX_GAP: i32 = 95;

pub(crate) fn detect(attempt: &Attempt, now: Timestamp) -> Vec<Finding> {
    let (probes, stored) = (&attempt.probes, attempt.stored_diagnosis(Reason::Straggler));
    let shares: Option<Vec<_>> = probes.processes.iter().map(|it| it.report.wait_percents).collect();
    let Some(shares) = shares.filter(|_| probes.is_complete()) else {
        let kept = stored.zip(probes.incomplete_until);
        let kept =
            kept.map(|(it, until)| Finding { recheck_at: Some(until), ..Finding::unconfirmed(it, attempt, now) });
        return Vec::from_iter(kept);
    };
    let medians: [i32; WINDOWS] = array::from_fn(|window| {
        let mut all: Vec<_> = shares.iter().map(|shares| shares[window]).collect();
        let middle = all.len() / 2;
        i32::from(*all.select_nth_unstable(middle).1)
    });
    let lagging = probes.processes.iter().zip(&shares).filter_map(|(process, shares)| {
        let gaps: [i32; WINDOWS] = array::from_fn(|window| medians[window] - i32::from(shares[window]));
        let mean = gaps.iter().sum::<i32>() / i32::try_from(WINDOWS).ok()?;
        let is_named = stored.is_some_and(|stored| stored.rank == Some(process.report.rank));
        let is_new = mean >= MEAN_GAP && gaps.iter().all(|gap| *gap >= GAP_IN_EACH_WINDOW);
        (is_new || (is_named && mean >= MEAN_GAP_ONCE_NAMED)).then_some((process, is_named, mean))
    });
    let Some((process, _, gap)) = lagging.max_by_key(|(_, is_named, gap)| gap + TOLERANCE * i32::from(*is_named))
    else {
        return Vec::new();
    };
    let still_holds =
        |message: &str| (gap - TOLERANCE..=gap + TOLERANCE).any(|it| message.starts_with(&summary(process, it)));
    let cause = if let Some(stored) = stored.filter(|stored| still_holds(&stored.message)) {
        Cause::of_diagnosis(stored)
    } else {
        let location = place_in(&process.report.busiest_stack);
        let busiest = at_place("; it is most often", location.clone());
        Cause::plain(Reason::Straggler, summary(process, gap) + &busiest).in_rank(
            &process.pod.name,
            process.report.rank,
            location,
        )
    };
    vec![Finding { recheck_at: probes.next_stale, ..Finding::untimed(cause, attempt, now) }]
}

/// If the others wait for this share of each step, the step would be shorter by just that.
fn summary(process: &Process, gap: i32) -> String {
    let gap = gap.clamp(0, MAX_GAP);
    let slowdown = (100 * gap / (100 - gap) + 5) / 10 * 10;
    format!("{process} keeps the others waiting in each step, which makes a step take about {slowdown}% longer")
}
