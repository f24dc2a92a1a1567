//! Pods that their node has lost, or does not let go of.

use std::collections::HashSet;

use trainyard_api::reason::Reason;

use super::{Finding, Hang, Watch, later, some_pods};
use crate::Cause;
use crate::observed::{LostNode, Phase, PodFacts};

fn lost_node<'a>(watch: &Watch<'a>, pod: &PodFacts) -> Option<&'a LostNode> {
    watch.evidence.lost_nodes.iter().map(AsRef::as_ref).find(|node| Some(&node.name) == pod.node.as_ref())
}

pub(super) fn stuck(watch: &Watch, pods: &[&PodFacts]) -> Finding {
    if watch.is_whole() {
        return Finding::default();
    }
    // One that has been replaced holds nothing up.
    let taken: HashSet<_> =
        pods.iter().filter(|pod| pod.is_active()).map(|it| (&it.replicated_job, it.index)).collect();
    let blocking = || pods.iter().filter(|pod| !taken.contains(&(&pod.replicated_job, pod.index)));
    let stopping = || blocking().filter_map(|pod| Some((pod.grace_ends?, *pod)));
    let Some((since, first)) = stopping().min_by_key(|(end, pod)| (*end, &pod.name)) else { return Finding::default() };
    let timeout = watch.shortest_timeout();
    let found = watch.after(since, Some(timeout), || {
        let overdue = stopping().filter(|(end, _)| later(*end, timeout) <= watch.now);
        let names: Vec<_> = overdue.map(|(_, pod)| pod.name.as_str()).collect();
        let place = match &first.node {
            Some(node) if lost_node(watch, first).is_some() => format!("on node {node}, which is not ready"),
            Some(node) => format!("on node {node}"),
            None => "with no node".into(),
        };
        let message =
            format!("the grace period is over for {}, still terminating {place}", some_pods(first, names.len()));
        Cause::plain(Reason::PodStuckTerminating, message).in_pods(names)
    });
    with_patience(watch, found)
}

/// Kubernetes itself gives a node five minutes to come back, and the training may be going on meanwhile.
fn with_patience(watch: &Watch, mut found: Finding) -> Finding {
    if let Some(hang) = found.hang.as_mut().filter(|hang| hang.is_stall) {
        let due = watch.short_timeout().map(|timeout| later(hang.since, timeout));
        hang.may_act = due.is_some_and(|due| due <= watch.now);
        found.requeue_at = due.filter(|_| !hang.may_act);
    }
    found
}

pub(super) fn lost(watch: &Watch, pods: &[&PodFacts]) -> Finding {
    let is_stopping = |pod: &PodFacts| pod.grace_ends.is_some() && matches!(pod.phase, Phase::Pending | Phase::Running);
    let is_whole = watch.is_whole();
    let needed = pods.iter().filter(|pod| pod.is_active() || (is_stopping(pod) && !is_whole));
    let stranded: Vec<_> = needed.filter_map(|pod| Some((lost_node(watch, pod)?, *pod))).collect();
    let Some((node, first)) = stranded.iter().min_by_key(|(node, pod)| (node.since, &pod.name)) else {
        return Finding::default();
    };
    let names: Vec<_> = stranded.iter().filter(|(its, _)| its == node).map(|(_, pod)| pod.name.as_str()).collect();
    let fault = if node.is_silent { "has stopped reporting" } else { "is not ready" };
    let message = format!("node {} {fault}; it holds {}", node.name, some_pods(first, names.len()));
    let since = node.since.max(first.created);
    // A kubelet that restarts leaves its containers running.
    let due = Some(later(since, watch.shortest_timeout())).filter(|due| *due > watch.now);
    let hang = Hang::stall(Cause::plain(Reason::NodeLost, message).in_pods(names), since);
    with_patience(watch, Finding { hang: Some(Hang { is_stall: due.is_none(), ..hang }), requeue_at: due })
}
