//! Ranks that have waited for long, and the rank that they wait for.

use std::collections::HashMap;

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::probe::{Frame, ProcessState};

use super::probes::{Probes, Process};
use crate::observed::NAMED_AFTER;

/// In calls of these names, ranks that agree may well do different things.
const UNPAIRED_CALLS: [&str; 3] = ["send", "recv", "jax"];

/// A job that had been stepping, and in which ranks wait.
pub(crate) struct Standstill<'a> {
    /// The ranks that wait, of which there is at least one.
    pub waiting: Vec<Process<'a>>,
    /// When the first of them began to wait.
    pub since: Timestamp,
    pub blame: Blame<'a>,
}

/// Why the ranks wait.
pub(crate) enum Blame<'a> {
    /// This rank has not come to the collective. The count is of all such ranks.
    Behind(Process<'a>, usize),
    /// The first rank has left the loop that the second waits in, or has exited.
    LeftLoop(Process<'a>, Process<'a>),
    /// The first rank waits in another collective than the second, which has more ranks on its side.
    OtherCollective(Process<'a>, Process<'a>),
    /// Every rank waits, and all agree on what for.
    Nobody,
}

impl<'a> Standstill<'a> {
    pub(super) fn of(probes: &Probes<'a>) -> Option<Self> {
        let is_long = |it: &&Process| SignedDuration::from_secs(it.report.still_seconds.into()) >= NAMED_AFTER;
        let (mut waiting, others): (Vec<Process>, Vec<_>) = probes.processes.iter().partition(|it| it.waits);
        let longest = waiting.iter().filter(is_long).filter(|it| it.report.is_stepping).min_by_key(|it| it.still_since);
        let longest = *longest?;
        // Ranks that wait for a compilation or a download wait for a good reason.
        if probes.incomplete_until.is_some() || others.iter().any(|it| it.report.is_preparing && !it.is_silent) {
            return None;
        }
        let blame = if !others.is_empty() {
            behind(&others, longest)?
        } else if !longest.has_counters()
            && let Some(odd) = odd_one(&waiting)
        {
            let odd = waiting.remove(odd);
            Blame::Behind(odd, 1)
        } else {
            // One report can be older than another, so a disagreement counts only once all have stood still.
            if !waiting.iter().all(|it| it.is_long(it.report.still_seconds)) {
                return None;
            }
            let of_all = probes.is_complete() && longest.has_counters();
            other_collective(&waiting).or(of_all.then_some(Blame::Nobody))?
        };
        Some(Self { waiting, since: longest.still_since, blame })
    }

    /// The rank to name.
    pub fn culprit(&self) -> Option<Process<'a>> {
        match self.blame {
            Blame::Behind(culprit, _) | Blame::LeftLoop(culprit, _) | Blame::OtherCollective(culprit, _) => {
                Some(culprit)
            }
            Blame::Nobody => None,
        }
    }
}

/// `others` are the ranks that do not wait. One that still computes, as in an evaluation, is not blamed.
fn behind<'a>(others: &[Process<'a>], waiter: Process<'a>) -> Option<Blame<'a>> {
    let is_gone = |it: &Process| it.is_silent || it.state == ProcessState::Exited;
    let is_stuck = |it: &&Process| is_gone(it) || it.is_long(it.report.idle_seconds);
    // A rank that holds the GIL may only be waiting, and a pod may be silent for lack of a network.
    let certainty = |it: &&Process| match it.state {
        _ if it.is_silent => 3,
        ProcessState::Stopped => 0,
        ProcessState::Running | ProcessState::Exited => 1,
        ProcessState::Unresponsive => 2,
    };
    let surest = others.iter().map(|it| certainty(&it)).min()?;
    let suspects: Vec<_> = others.iter().filter(|it| certainty(it) == surest).collect();
    if !suspects.iter().all(is_stuck) {
        return None;
    }
    // In a pipeline, the later stages stop only when their input runs out.
    let culprit = **suspects
        .iter()
        .min_by_key(|it| (it.report.groups.values().copied().fold(0, u64::saturating_add), it.still_since))?;
    if culprit.state == ProcessState::Exited || has_left_loop(culprit.stack(), waiter.stack()) {
        return Some(Blame::LeftLoop(culprit, waiter));
    }
    Some(Blame::Behind(culprit, suspects.len()))
}

/// Any call may be one that JAX has compiled, so all ranks can seem to wait. This finds the only one at another place.
fn odd_one(waiting: &[Process]) -> Option<usize> {
    let is_guess = |it: &Process| it.collective() == Some("jax") && it.is_long(it.report.still_seconds);
    if waiting.len() < 3 || !waiting.iter().all(is_guess) {
        return None;
    }
    let usual = waiting[if waiting[0].stack() == waiting[1].stack() { 0 } else { 2 }].stack();
    let mut odd = (0..waiting.len()).filter(|&at| waiting[at].stack() != usual);
    odd.next().filter(|_| odd.next().is_none())
}

/// True if `stack` is past a loop that `other` is still in. That shows in the first frame in which they differ.
fn has_left_loop(stack: &[Frame], other: &[Frame]) -> bool {
    let Some(at) = stack.iter().zip(other).position(|(own, theirs)| own != theirs) else { return false };
    let (own, theirs) = (&stack[at], &other[at]);
    let is_in_called_loop = other[at..].iter().any(|frame| frame.loop_end.is_some());
    let end = theirs.loop_end.or(is_in_called_loop.then_some(theirs.line));
    (&own.file, &own.function) == (&theirs.file, &theirs.function) && end.is_some_and(|end| own.line > end)
}

/// Finds ranks that have come equally far in one group, and have called different collectives.
fn other_collective<'a>(waiting: &[Process<'a>]) -> Option<Blame<'a>> {
    let mut calls = HashMap::<_, HashMap<&str, Vec<Process>>>::new();
    for process in waiting {
        let Some(name) = process.collective() else { continue };
        if UNPAIRED_CALLS.iter().any(|part| name.to_lowercase().contains(part)) {
            continue;
        }
        let position = match &process.report.unfinished {
            Some(collective) => (Some((&collective.group, collective.number)), None),
            None => (None, Some(&process.report.groups)),
        };
        calls.entry(position).or_default().entry(name).or_default().push(*process);
    }
    let sides = calls.values().filter(|sides| sides.len() > 1).map(|sides| {
        let mut sides: Vec<_> = sides.values().collect();
        // Of two equal sides, the one with the first rank is taken to be right, unless it has left the other's loop.
        sides.sort_by_key(|side| (side.len(), -side[0].report.rank));
        let (few, many) = (sides[0], sides[sides.len() - 1]);
        let is_reversed = few.len() == many.len() && has_left_loop(many[0].stack(), few[0].stack());
        if is_reversed { (many[0], few[0]) } else { (few[0], many[0]) }
    });
    let (culprit, other) = sides.min_by_key(|(culprit, _)| culprit.report.rank)?;
    Some(Blame::OtherCollective(culprit, other))
}
