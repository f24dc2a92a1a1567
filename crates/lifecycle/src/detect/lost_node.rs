//! The node of one of the pods is not ready.

use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Reason;

use super::Finding;
use super::finding::messages::pod_and_others;
use crate::attempt::Attempt;
use crate::cause::Cause;
use crate::time::later;

pub(crate) fn detect(attempt: &Attempt, _now: Timestamp) -> Vec<Finding> {
    let stranded: Vec<_> = attempt.awaited_pods().filter_map(|pod| Some((attempt.lost_node_of(pod)?, pod))).collect();
    let Some(&(node, first)) = stranded.iter().min_by_key(|(node, pod)| (node.since, &pod.name)) else {
        return Vec::new();
    };
    let on_that_node = stranded.iter().filter(|(other, _)| other.name == node.name);
    let names: Vec<_> = on_that_node.map(|(_, pod)| pod.name.as_str()).collect();
    let fault = if node.is_silent { "has stopped reporting" } else { "is not ready" };
    let message = format!("node {} {fault}; it holds {}", node.name, pod_and_others(first, names.len()));
    let since = node.since.max(first.created);
    vec![Finding {
        // A kubelet that restarts leaves its containers running, so a short absence is no stall.
        stall_at: Some(later(since, attempt.timeouts.node)),
        // Kubernetes itself gives a node five minutes to come back, and the training may be going on meanwhile.
        act_at: attempt.timeouts.hang.map(|timeout| later(since, timeout)),
        ..Finding::new(Cause::plain(Reason::NodeLost, message).in_pods(names), since)
    }]
}
