//! No rank begins a collective any more, and none waits for another. A long upload or evaluation looks the same, so
//! this never stalls a job. It names the place where the logs can show nothing, as when the job keeps printing.

use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Reason;

use super::Finding;
use super::finding::messages::at_place;
use crate::attempt::{Attempt, Process};
use crate::cause::Cause;
use crate::time::later;

pub(crate) fn detect(attempt: &Attempt, _: Timestamp) -> Vec<Finding> {
    let probes = &attempt.probes;
    let is_idle = |it: &Process| {
        let had_stepped = it.has_counters() && it.report.is_stepping && !it.report.is_preparing;
        had_stepped && !it.waits && it.is_long(it.report.idle_seconds)
    };
    let (Some(since), Some(timeout)) = (probes.last_active(), attempt.timeouts.progress) else { return Vec::new() };
    if !probes.is_complete() || !probes.processes.iter().all(is_idle) {
        return Vec::new();
    }
    let first = &probes.processes[0];
    // Several ranks that pause together probably mean to. A lone one that stops within its loop probably does not.
    let is_alone_in_loop = probes.processes.len() == 1 && first.stack().iter().any(|frame| frame.loop_end.is_some());
    let report_at = if is_alone_in_loop { since } else { later(since, timeout) };
    let message =
        format!("no rank has made a step since {since}{}", at_place(&format!("; {first} is"), first.location()));
    let cause = first.blamed_for(Cause::plain(Reason::NoProgress, message));
    vec![Finding { report_at, recheck_at: probes.next_stale, ..Finding::new(cause, since) }]
}
