//! What has gone wrong in one pod, as far as it bears on that pod's node.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::{CauseClass, Reason};
use trainyard_api::trainjob::TrainJobStatus;

use super::Attempt;
use super::crash_message::IN_A_REBOOT;
use super::episode::Order;
use crate::cause::Cause;
use crate::observed::WAS_REJECTED;

/// The wait for other nodes doubles with each fault on the avoided ones.
const FIRST_WAIT: SignedDuration = SignedDuration::from_mins(1);
const MOST_DOUBLINGS: i32 = 4;

/// A crash, a hang or the slowness of one pod.
pub(crate) struct Fault<'a> {
    pub kind: FaultKind,
    pub reason: Reason,
    pub pod: &'a str,
    pub node: Option<&'a str>,
    pub time: Timestamp,
    /// The attempt's number in the status, which counts the restarts of every kind.
    pub attempt: i32,
}

/// What a fault says about its node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FaultKind {
    /// Its cause is the node's.
    OfNode,
    /// It is a crash or a hang, and could be the node's or the job's.
    Unexplained,
    /// The pod is slow.
    Straggler,
    /// It says nothing about the node.
    Other,
}

impl<'a> Attempt<'a> {
    /// The latest failure. Its number is right only until the restart after the next.
    pub fn fault_of_failure(&self) -> Option<Fault<'_>> {
        let failure = self.last_failure.as_ref()?;
        let kind = match failure.class {
            Some(CauseClass::Node) => FaultKind::OfNode,
            Some(CauseClass::Symptom) if failure.culprits.len() == 1 => FaultKind::Unexplained,
            _ if failure.reason == Reason::StoppedByNode && is_by_kubelet(&failure.message) => FaultKind::OfNode,
            _ if Order::of_stored(failure, self.catalogue()).is_vague => FaultKind::Unexplained,
            _ => FaultKind::Other,
        };
        let TrainJobStatus { launch, recovery, .. } = self.status;
        let in_place = launch.as_ref().filter(|it| it.message.is_some()).and_then(|it| it.start_time.as_ref());
        let has_restarted = in_place.max(recovery.as_ref().map(|it| &it.start_time)) > Some(&failure.time);
        Some(Fault {
            kind,
            reason: failure.reason,
            pod: failure.pods().next()?,
            node: failure.node.as_deref(),
            time: failure.time.0,
            attempt: failure.attempt.saturating_add(self.status.own_restarts()) - i32::from(has_restarted),
        })
    }

    /// The fault of the pod that a diagnosis names first.
    pub fn fault_of_finding(&self, cause: &Cause, now: Timestamp) -> Option<Fault<'a>> {
        let name = cause.culprit_pod()?;
        let pod = self.pods.iter().find(|pod| pod.name == name)?;
        let kind = match cause.reason() {
            Reason::RankBehind => FaultKind::Unexplained,
            Reason::Straggler => FaultKind::Straggler,
            _ => FaultKind::Other,
        };
        let attempt = self.number.saturating_add(self.status.own_restarts());
        Some(Fault { kind, reason: cause.reason(), pod: &pod.name, node: pod.node.as_deref(), time: now, attempt })
    }

    /// True if one of the job's pods is on another node than this.
    pub fn spans_more_than(&self, node: &str) -> bool {
        self.pods.iter().any(|pod| pod.node.as_ref().is_some_and(|other| other != node))
    }

    /// How long pods wait for room elsewhere, before they may go to the avoided nodes.
    pub fn wait_for_other_nodes(&self) -> SignedDuration {
        let faults =
            self.status.avoided_nodes.iter().filter(|node| !node.retrying).map(|node| node.faults).max().unwrap_or(1);
        let wait = FIRST_WAIT.saturating_mul(1 << faults.saturating_sub(1).clamp(0, MOST_DOUBLINGS));
        self.timeouts.waiting.map_or(wait, |limit| limit.min(wait))
    }
}

/// True for a rejection or a reboot. A node also stops a pod for a deadline of its own, and is not to blame for that.
fn is_by_kubelet(message: &str) -> bool {
    message.contains(WAS_REJECTED) || message.ends_with(IN_A_REBOOT)
}

/// True if the status blames a node for a crash in JobSet's attempt of this number, and has seen no restart since.
/// Kubernetes itself replaces a pod that its kubelet rejected or lost.
pub(crate) fn must_leave_node(status: &TrainJobStatus, jobset_attempt: i32) -> bool {
    let blamed = status.restarts.and_then(|number| status.node_to_blame(number));
    status.jobset_restarts() == Some(jobset_attempt)
        && blamed.is_some_and(|node| !node.has_stopped_pod() && Some(&node.time) >= status.last_unsuspended())
}
