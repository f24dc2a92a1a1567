//! Decides which nodes a job stays off, and when it gives them another try.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::{AttemptStatus, AvoidedNode, FaultOnAnyNode, Recovery};

use super::{Response, stalls};
use crate::attempt::{Attempt, Fault, FaultKind, SHORT_RUN, must_leave_node, without_suffix};
use crate::detect::Finding;
use crate::time::later;

/// This many unexplained ends in a row on one node are no longer taken for chance.
const ENDS_IN_A_ROW: usize = 3;

/// A change to the nodes that a job stays off.
pub(crate) enum NodeChange {
    Avoid(AvoidedNode),
    /// This fault is the job's own, so the nodes that were blamed for it are not.
    Clear(FaultOnAnyNode),
    /// Let the pods go to the avoided nodes, if no other fits.
    Retry,
}

/// The response is absent if the nodes call for none.
pub(super) fn decide(
    attempt: &Attempt,
    diagnosis: Option<&Finding>,
    now: Timestamp,
) -> (Option<Response>, Option<NodeChange>) {
    let is_free = |change: &NodeChange| matches!(change, NodeChange::Avoid(node) if node.is_forgiven());
    let may_restart = attempt.is_active && attempt.jobset.is_some_and(|jobset| jobset.restarts_for_disruptions);
    // The stored node leads to a restart of the JobSet, which nothing else may come before.
    let wait = |must_leave: bool| (must_leave && may_restart).then_some(Response::Wait);
    if let Some(fault) = attempt.fault_of_failure().filter(|_| attempt.is_failure_new())
        && let Some(change) = judge(attempt, &fault)
    {
        return (wait(is_free(&change) && fault.reason != Reason::StoppedByNode), Some(change));
    }
    let is_leaving = must_leave_node(attempt.status, attempt.number);
    let is_restarting = attempt.status.recovery.as_ref().is_some_and(Recovery::is_under_way);
    let Some(finding) = diagnosis.filter(|_| !is_leaving && !is_restarting) else { return (wait(is_leaving), None) };

    let restart = || stalls::restart_on_other_nodes(attempt, &finding.cause, now);
    let is_due = match finding.cause.reason() {
        Reason::NoOtherNode if later(finding.since, attempt.wait_for_other_nodes()) <= now => {
            return (Some(restart()), Some(NodeChange::Retry));
        }
        Reason::Straggler => true,
        _ => stalls::is_restart_due(attempt, finding, now),
    };
    let fault = attempt.fault_of_finding(&finding.cause, now).filter(|_| is_due);
    let change = fault.and_then(|fault| judge(attempt, &fault));
    (change.as_ref().is_some_and(|change| may_restart && is_free(change)).then(restart), change)
}

fn judge(attempt: &Attempt, fault: &Fault) -> Option<NodeChange> {
    let (status, name, reason) = (attempt.status, fault.node?, fault.reason.to_string());
    let stored = status.avoided_nodes.iter().find(|node| node.name == name);
    if fault.kind == FaultKind::Other || stored.is_some_and(|node| node.attempt == fault.attempt) {
        return None;
    }
    if has_followed_job(attempt, fault, &reason) {
        return Some(NodeChange::Clear(FaultOnAnyNode { reason, attempt: fault.attempt }));
    }
    let is_to_blame = match stored {
        Some(stored) => {
            fault.kind == FaultKind::OfNode || (stored.reason == reason && fault.kind != FaultKind::Straggler)
        }
        None => status.avoided_nodes.len() < AvoidedNode::MOST && points_at_node(attempt, fault, name),
    };
    is_to_blame.then(|| {
        NodeChange::Avoid(AvoidedNode {
            name: name.into(),
            reason,
            time: Time(fault.time),
            attempt: fault.attempt,
            faults: stored.map_or(0, |node| node.faults).saturating_add(1),
            retry_time: stored.and_then(|node| node.retry_time.clone()),
            retrying: false,
        })
    })
}

/// Two nodes can be broken in the same way. For a node that was only suspected, one other is proof enough.
fn has_followed_job(attempt: &Attempt, fault: &Fault, reason: &str) -> bool {
    let status = attempt.status;
    let is_recent = |number| has_hardly_trained_since(attempt, number, fault);
    let mut blamed = status.avoided_nodes.iter().filter(|node| node.reason == reason && is_recent(node.attempt));
    let has_followed = match fault.kind {
        FaultKind::OfNode => blamed.count() >= 2,
        _ => blamed.any(|node| Some(&*node.name) != fault.node),
    };
    has_followed || status.fault_on_any_node.as_ref().is_some_and(|it| it.reason == reason && is_recent(it.attempt))
}

/// A long job meets many broken nodes, but trains in between.
fn has_hardly_trained_since(attempt: &Attempt, number: i32, fault: &Fault) -> bool {
    let mut status = attempt.status.clone();
    status.count_time_until(fault.time);
    let since = status.attempts.iter().filter(|it| it.number > number);
    let seconds = since.map(|it| it.training_seconds).fold(0, i64::saturating_add);
    let is_kept = usize::try_from(fault.attempt.saturating_sub(number)).is_ok_and(|age| age < AttemptStatus::KEPT);
    is_kept && seconds < SHORT_RUN.as_secs()
}

/// A fault that stays with one rank is probably that rank's, and a job on one node shows nothing about it.
fn points_at_node(attempt: &Attempt, fault: &Fault, node: &str) -> bool {
    let (earlier, least) = match fault.kind {
        FaultKind::OfNode => return true,
        FaultKind::Straggler => (earlier_pods(attempt, fault), 1),
        FaultKind::Unexplained | FaultKind::Other => (earlier_pods(attempt, fault), ENDS_IN_A_ROW - 1),
    };
    let have_ranks_moved = earlier.iter().any(|pod| without_suffix(pod) != without_suffix(fault.pod));
    earlier.len() >= least && have_ranks_moved && attempt.spans_more_than(node)
}

/// True if one pod keeps failing. Only new pods can show whether its rank or its node is at fault.
pub(super) fn must_move(attempt: &Attempt, fault: &Fault) -> bool {
    fault.kind == FaultKind::Unexplained && earlier_pods(attempt, fault).len() >= ENDS_IN_A_ROW - 1
}

/// The pods that had the faults of this kind before it, back to the last one on another node.
fn earlier_pods<'a>(attempt: &Attempt<'a>, fault: &Fault) -> Vec<&'a str> {
    let earlier = attempt.status.attempts.iter().rev().filter(|it| it.number < fault.attempt);
    let faults = earlier.filter_map(|it| match fault.kind {
        FaultKind::Straggler => it.straggler.as_ref().map(|it| (&it.pod, &it.node)),
        _ => it.pod.as_ref().zip(it.node.as_ref()).filter(|_| it.unexplained),
    });
    faults.take_while(|(_, node)| Some(node.as_str()) == fault.node).map(|(pod, _)| pod.as_str()).collect()
}
