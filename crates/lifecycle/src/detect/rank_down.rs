//! A rank has failed and does not run again. The others cannot finish without it, whatever they log.

use k8s_openapi::jiff::Timestamp;

use super::Finding;
use super::finding::messages;
use crate::attempt::{Attempt, RankState};
use crate::time::later;

pub(crate) fn detect(attempt: &Attempt, _now: Timestamp) -> Vec<Finding> {
    let down = attempt.ranks.iter().filter_map(|rank| match rank.state {
        RankState::Down(since) => Some((since, rank)),
        _ => None,
    });
    let (Some((failed, rank)), Some(timeout)) = (down.min_by_key(|(since, _)| *since), attempt.timeouts.hang) else {
        return Vec::new();
    };
    let why = match &attempt.last_failure {
        Some(failure) if failure.time.0 == failed => failure.message.clone(),
        _ => format!("pod {} is not running", rank.pod.name),
    };
    let Some(cause) = messages::rank_gone(attempt, rank, &why) else { return Vec::new() };
    // An evicted pod may use its whole grace period, and nothing can restart before that.
    let since = rank.pod.stops_by().map_or(failed, |end| end.max(failed));
    vec![Finding::stall(cause, since, later(since, timeout))]
}
