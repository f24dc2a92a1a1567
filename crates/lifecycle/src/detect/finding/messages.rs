//! The messages that several detectors give.

use trainyard_api::reason::Reason;
use trainyard_api::trainjob::Failure;

use crate::attempt::{Attempt, Rank};
use crate::cause::Cause;
use crate::observed::PodFacts;

/// Returns "pod a", or "pod a and 3 more".
pub(crate) fn pod_and_others(first: &PodFacts, count: usize) -> String {
    match count {
        ..=1 => format!("pod {}", first.name),
        _ => format!("pod {} and {} more", first.name, count - 1),
    }
}

/// Says that the other ranks wait for this one, and `why`. There is no such cause if no rank can be waiting.
pub(crate) fn rank_gone(attempt: &Attempt, rank: &Rank, why: &str) -> Option<Cause> {
    attempt.coordinator()?;
    let others = match attempt.running_ranks().filter(|other| other.pod.uid != rank.pod.uid).count() {
        0 => return None,
        1 => "1 rank waits".into(),
        count => format!("{count} ranks wait"),
    };
    let message = format!("{others} for rank {}: {why}", rank.pod.rank_in(attempt.jobset?));
    Some(Cause::plain(Reason::RankGone, message).in_pods([rank.pod.name.as_str()]))
}

/// Follows the summary of a crash loop with its latest failure.
pub(crate) fn crash_loop(summary: &str, last: &Failure) -> Cause {
    Cause::new(Reason::CrashLoop, format!("{summary}; last, {}", last.message), &last.hint).in_place_of(last)
}

pub(crate) fn ranks(count: usize) -> String {
    if count == 1 { "1 rank".into() } else { format!("{count} ranks") }
}

/// Follows `lead` with `in load_batch at train.py:212`. The result is empty if there is no location.
pub(crate) fn at_place(lead: &str, location: Option<String>) -> String {
    let words = |location: String| match location.split_once(" in ") {
        Some((line, function)) => format!("{lead} in {function} at {line}"),
        None => format!("{lead} at {location}"),
    };
    location.map(words).unwrap_or_default()
}
