//! An elastic job has fewer nodes than it could use, or than it needs.

use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Reason;

use super::Finding;
use crate::attempt::{Attempt, Supervision};
use crate::cause::Cause;
use crate::observed::PodFacts;
use crate::time::{SETTLE_TIME, later};

pub(crate) fn detect(attempt: &Attempt, now: Timestamp) -> Vec<Finding> {
    let (Some(pods), Some(jobset)) = (&attempt.supervision, attempt.jobset) else { return Vec::new() };
    let (Some(min_nodes), Some(trainer)) = (jobset.min_nodes, jobset.trainer()) else { return Vec::new() };
    let total = trainer.total_pods.try_into().unwrap_or_default();
    let is_there = |pod: &&PodFacts| {
        pod.node.is_some() && attempt.lost_node_of(pod).is_none() && !pods.has_fallen_silent(pod, now)
    };
    let (there, missing): (Vec<_>, Vec<_>) =
        pods.pods.iter().copied().filter(|pod| pod.is_active()).partition(is_there);
    let (reason, message) = match attempt.elastic_size() {
        Some(size) if size < total && !pods.is_finishing => {
            (Reason::Shrunk, format!("the job trains on {size} of its {total} nodes"))
        }
        None if there.len() < min_nodes && (pods.launch.is_some() || !missing.is_empty()) => (
            Reason::TooFewNodes,
            format!("the job has {} of the {min_nodes} nodes that it needs at least", there.len()),
        ),
        _ => return Vec::new(),
    };
    let mut left_out = pods.pods.iter().copied().filter(|pod| pod.is_active() && pod.node_rank.is_none());
    let waiting = missing.first().copied().or(left_out.next_back().filter(|_| reason == Reason::Shrunk));
    let cause = Cause::plain(reason, message);
    let cause = match waiting {
        Some(pod) => {
            cause.and(&format!("pod {} {}", pod.name, what_holds(attempt, pods, pod, now))).in_pods([pod.name.as_str()])
        }
        None => cause,
    };
    // A new pod gets a moment to be placed.
    let is_starting = pods.launch.is_none() && attempt.stored_diagnosis(reason).is_none();
    let report_at = waiting.filter(|_| is_starting).map_or(now, |pod| later(pod.created, SETTLE_TIME));
    vec![Finding { report_at, blocks_pods: reason == Reason::TooFewNodes, ..Finding::untimed(cause, attempt, now) }]
}

fn what_holds(attempt: &Attempt, pods: &Supervision, pod: &PodFacts, now: Timestamp) -> String {
    match (attempt.lost_node_of(pod), pod.scheduling.as_ref().filter(|it| !it.reason.is_empty())) {
        (Some(node), _) => format!("is on node {}, which is not ready", node.name),
        (None, Some(answer)) => format!("cannot be scheduled: {}", answer.first_part()),
        _ if pod.node.is_none() => "waits for its scheduler".into(),
        _ if pods.has_fallen_silent(pod, now) => "does not answer".into(),
        _ => pod
            .waiting_reason()
            .map_or("has not got to torchrun yet".into(), |reason| format!("has not started: {reason}")),
    }
}
