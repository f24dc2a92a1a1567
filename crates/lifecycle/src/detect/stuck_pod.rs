//! A pod has outlived its grace period, and keeps its successor from being made.

use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Reason;

use super::Finding;
use super::finding::messages::pod_and_others;
use crate::attempt::Attempt;
use crate::cause::Cause;
use crate::time::later;

pub(crate) fn detect(attempt: &Attempt, now: Timestamp) -> Vec<Finding> {
    let pods = attempt.pods_in_the_way();
    let Some(&(first, since)) = pods.iter().min_by_key(|(pod, grace_ends)| (*grace_ends, &pod.name)) else {
        return Vec::new();
    };
    let timeout = attempt.timeouts.node;
    let overdue = pods.iter().filter(|(_, grace_ends)| later(*grace_ends, timeout) <= now);
    let names: Vec<_> = overdue.map(|(pod, _)| pod.name.as_str()).collect();
    let place = match &first.node {
        Some(node) if attempt.lost_node_of(first).is_some() => format!("on node {node}, which is not ready"),
        Some(node) => format!("on node {node}"),
        None => "with no node".into(),
    };
    let message =
        format!("the grace period is over for {}, still terminating {place}", pod_and_others(first, names.len()));
    let cause = Cause::plain(Reason::PodStuckTerminating, message).in_pods(names);
    // The node may yet come back and remove the pod, so `on-stall` waits for longer.
    let act_at = attempt.timeouts.hang.map(|timeout| later(since, timeout));
    vec![Finding { act_at, ..Finding::stall(cause, since, later(since, timeout)) }]
}
