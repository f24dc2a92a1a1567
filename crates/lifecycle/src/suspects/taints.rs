//! Decides which nodes get the taint that keeps all new pods off them, and which lose it.

use std::cmp::Reverse;
use std::collections::HashMap;

use k8s_openapi::jiff::Timestamp;
use trainyard_api::configuration::NodeTaints;

use super::Suspect;
use crate::time::{later, next_after};

/// The key of the taint. Its effect is `NoSchedule`.
pub const TAINT_KEY: &str = "trainyard.dev/suspect";
/// This annotation has the time of the node's latest taint. It stays, so that the same faults never count twice.
pub const TAINTED_ANNOTATION: &str = "trainyard.dev/tainted-at";

/// What decisions read of any node of the cluster.
#[derive(Clone, Debug)]
pub struct TaintedNode {
    /// Its name.
    pub name: String,
    /// True if it has the taint.
    pub has_taint: bool,
    /// When the operator last tainted it.
    pub tainted_at: Option<Timestamp>,
}

/// A write to the node of this name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TaintChange<'a> {
    /// Add the taint and the annotation.
    Add(&'a str),
    /// Remove the taint.
    Remove(&'a str),
}

/// What is due now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TaintChanges<'a> {
    /// The writes. Each needs those before it, or the cap could be passed.
    pub writes: Vec<TaintChange<'a>>,
    /// The nodes that only the cap keeps from being tainted.
    pub spared: Vec<&'a str>,
    /// When the next taint expires.
    pub next_expiry: Option<Timestamp>,
}

/// A taint on a node that the operator has never tainted counts towards the cap, and does not expire.
pub fn taint_changes<'a>(
    nodes: &'a [TaintedNode],
    suspects: &[Suspect],
    rules: &NodeTaints,
    now: Timestamp,
) -> TaintChanges<'a> {
    let expiry = |node: &TaintedNode| Some(later(node.tainted_at?, rules.duration));
    let (expired, tainted): (Vec<_>, Vec<_>) =
        nodes.iter().filter(|node| node.has_taint).partition(|node| expiry(node).is_some_and(|time| time <= now));

    let by_name: HashMap<_, _> = suspects.iter().map(|suspect| (&suspect.node, suspect)).collect();
    let oldest = later(now, -rules.duration);
    let with_count = |node: &'a TaintedNode| {
        let count = by_name.get(&node.name)?.namespaces_since(node.tainted_at.map_or(oldest, |time| time.max(oldest)));
        (!node.has_taint && count >= rules.min_namespaces).then_some((Reverse(count), node.name.as_str()))
    };
    let mut due: Vec<_> = nodes.iter().filter_map(with_count).collect();
    due.sort_unstable();
    let room = (nodes.len() * rules.max_percent / 100).saturating_sub(tainted.len());
    let spared = due.split_off(room.min(due.len())).into_iter().map(|(_, name)| name).collect();

    let new_expiry = (!due.is_empty()).then(|| later(now, rules.duration));
    let removals = expired.into_iter().map(|node| TaintChange::Remove(&node.name));
    TaintChanges {
        writes: removals.chain(due.into_iter().map(|(_, name)| TaintChange::Add(name))).collect(),
        spared,
        next_expiry: next_after(now, tainted.into_iter().map(expiry).chain([new_expiry])),
    }
}
