//! Decides which nodes a job stays off, and when it gives them another try.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Reason;
use trainyard_api::settings::OnStall;
use trainyard_api::trainjob::{AttemptStatus, AvoidedNode, FaultOnAnyNode, Recovery, State};

use super::crashes::has_made_progress;
use super::{Response, stalls};
use crate::attempt::{Attempt, Fault, FaultKind, SHORT_RUN, must_leave_node, without_suffix};
use crate::detect::Finding;
use crate::time::later;

/// This many unexplained ends in a row on one node are no longer taken for chance.
const ENDS_IN_A_ROW: usize = 3;

/// A change to the nodes that a job stays off.
pub(crate) enum NodeChange {
    Avoid(AvoidedNode),
    /// This fault is the job's own, so these nodes are no longer blamed for it.
    Clear(FaultOnAnyNode, Vec<String>),
    /// Let the pods go to the avoided nodes, if no other fits.
    Retry,
    /// Keep the pods off this node again, since the job has found room without it.
    EndRetry(String),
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
    if let Some(fault) = attempt.fault_of_failure().filter(|_| is_failure_due(attempt))
        && let Some(change) = judge(attempt, &fault)
    {
        return (wait(is_free(&change) && fault.reason != Reason::StoppedByNode), Some(change));
    }
    let is_leaving = must_leave_node(attempt.status, attempt.number);
    let is_restarting = attempt.status.recovery.as_ref().is_some_and(Recovery::is_under_way);
    let Some(finding) = diagnosis.filter(|_| !is_leaving && !is_restarting) else {
        return (wait(is_leaving), end_retry(attempt));
    };

    let restart = || stalls::restart_on_other_nodes(attempt, &finding.cause, now);
    let is_due = match finding.cause.reason() {
        Reason::NoOtherNode if later(finding.since, attempt.wait_for_other_nodes()) <= now => {
            return (Some(restart()), Some(NodeChange::Retry));
        }
        // A job that saves no checkpoints would lose its work, so a long run is stopped only if the user has asked for that.
        Reason::Straggler => {
            let has_just_begun = has_hardly_trained_since(attempt, attempt.status.restarts.unwrap_or(0) - 1, now);
            has_just_begun || attempt.settings().on_stall == Some(OnStall::Restart)
        }
        _ => stalls::is_restart_due(attempt, finding, now),
    };
    let fault = attempt.fault_of_finding(&finding.cause, now).filter(|_| is_due);
    let change = fault.and_then(|fault| judge(attempt, &fault));
    (change.as_ref().is_some_and(|change| may_restart && is_free(change)).then(restart), change)
}

/// An error that a rank also gets when its peer dies may yet give way to that peer's, until the pods are replaced.
fn is_failure_due(attempt: &Attempt) -> bool {
    let Some(failure) = attempt.last_failure.as_ref().filter(|failure| failure.may_be_symptom) else {
        return attempt.is_failure_new();
    };
    attempt.number > failure.attempt
        && (attempt.is_failure_new() || attempt.status.jobset_restarts() == Some(failure.attempt))
}

fn end_retry(attempt: &Attempt) -> Option<NodeChange> {
    let mut retried = attempt.status.avoided_nodes.iter().filter(|node| node.retrying);
    let is_unused = |name: &String| attempt.active_pods().all(|pod| pod.node.as_ref().is_some_and(|node| node != name));
    let node =
        retried.find(|node| attempt.state == State::Running && attempt.has_all_ranks() && is_unused(&node.name))?;
    Some(NodeChange::EndRetry(node.name.clone()))
}

fn judge(attempt: &Attempt, fault: &Fault) -> Option<NodeChange> {
    let (status, name, reason) = (attempt.status, fault.node?, fault.reason.to_string());
    let stored = status.avoided_nodes.iter().find(|node| node.name == name);
    let is_counted =
        |node: &AvoidedNode| node.attempt == fault.attempt && (node.reason == reason || !node.has_stopped_pod());
    if fault.kind == FaultKind::Other || stored.is_some_and(is_counted) {
        return None;
    }
    if let Some(nodes) = wrongly_blamed(attempt, fault, &reason) {
        return Some(NodeChange::Clear(FaultOnAnyNode { reason, attempt: fault.attempt }, nodes));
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
            // A rejection costs nothing, so only this keeps a job with no other node from restarting for ever.
            retrying: fault.reason == Reason::StoppedByNode && stored.is_some_and(|node| node.retrying),
        })
    })
}

/// The nodes that were blamed for this fault, if it has followed the job. That takes a third fault, since two nodes can
/// be broken in the same way. For a node that was only suspected, one fault on another is proof enough.
fn wrongly_blamed(attempt: &Attempt, fault: &Fault, reason: &str) -> Option<Vec<String>> {
    let status = attempt.status;
    let failure = attempt.last_failure.as_ref().filter(|failure| failure.reason == fault.reason);
    let is_at_same_step =
        failure.is_some_and(|it| it.previous.as_ref().is_some_and(|previous| !has_made_progress(it, previous)));
    let is_recent = |number: i32| {
        (is_at_same_step && fault.attempt.saturating_sub(number) <= 2)
            || has_hardly_trained_since(attempt, number, fault.time)
    };
    let blamed: Vec<_> =
        status.avoided_nodes.iter().filter(|it| it.reason == reason && is_recent(it.attempt)).collect();
    let others = blamed.iter().filter(|node| Some(&*node.name) != fault.node).count();
    let has_no_third = blamed.iter().any(|node| node.retrying);
    let least = if fault.kind == FaultKind::OfNode && !has_no_third { 2 } else { 1 };
    let is_known = status.fault_on_any_node.as_ref().is_some_and(|it| it.reason == reason && is_recent(it.attempt));
    (is_known || (others >= least && (fault.kind != FaultKind::OfNode || blamed.len() >= 2)))
        .then(|| blamed.iter().map(|node| node.name.clone()).collect())
}

/// True if the attempts after this one had trained for only a few minutes by this time. A long job meets many broken
/// nodes, but trains in between.
fn has_hardly_trained_since(attempt: &Attempt, number: i32, time: Timestamp) -> bool {
    let mut status = attempt.status.clone();
    status.count_time_until(time);
    let since = status.attempts.iter().filter(|it| it.number > number);
    let seconds = since.clone().map(|it| it.training_seconds).fold(0, i64::saturating_add);
    since.count() < AttemptStatus::KEPT - 1 && seconds < SHORT_RUN.as_secs()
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

/// The pods that had the faults of this kind before it, back to one on another node or to a long run without any.
fn earlier_pods<'a>(attempt: &Attempt<'a>, fault: &Fault) -> Vec<&'a str> {
    let mut pods = Vec::new();
    for earlier in attempt.status.attempts.iter().rev().filter(|it| it.number < fault.attempt) {
        let culprit = match fault.kind {
            FaultKind::Straggler => earlier.straggler.as_ref().map(|it| (&it.pod, &it.node)),
            _ => earlier.pod.as_ref().zip(earlier.node.as_ref()).filter(|_| earlier.unexplained),
        };
        match culprit {
            Some((pod, node)) if Some(node.as_str()) == fault.node => pods.push(pod.as_str()),
            None if earlier.training_seconds < SHORT_RUN.as_secs() => {}
            _ => break,
        }
    }
    pods
}
