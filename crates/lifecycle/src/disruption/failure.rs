//! Tells the failures that are the job's own from those that the cluster caused.

use k8s_openapi::api::core::v1::{Container, Pod, PodSpec};
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use k8s_openapi::jiff::Timestamp;
use trainyard_api::quantity::Amount;
use trainyard_api::trainjob::TrainJobStatus;

use super::Correction;
use super::ended_pod::{EndedPod, disruption_of, ended_before, exits};
use crate::attempt::must_leave_node;
use crate::observed::{JobSetFacts, Lost, PodFacts, WAS_REJECTED};

/// A pod that is less than this above its request has not filled its node.
const SMALL_EXCESS_BYTES: u64 = 256 << 20;

/// True if this end would fail the job, and its status does not say yet whether a node is at fault.
pub fn awaits_diagnosis(pod: &PodFacts, jobset: &JobSetFacts, job: &TrainJobStatus) -> bool {
    let is_last_try = jobset.restarts_for_disruptions && jobset.unreached_max_restarts.is_none();
    let is_known = job.last_failure.as_ref().is_some_and(|failure| failure.attempt >= pod.attempt);
    pod.is_charged && is_last_try && !is_known && !job.is_finished()
}

pub(super) fn correction(ended: &EndedPod) -> Option<Correction> {
    let status = ended.status;
    let (reason, message) =
        (status.reason.as_deref().unwrap_or_default(), status.message.as_deref().unwrap_or_default());
    let disrupted = |why: &str| Some(Correction::Disrupted(why.into()));
    if message.starts_with(WAS_REJECTED) {
        // A kubelet that has restarted admits its running pods anew.
        let had_run = ended.before.phase.as_deref() == Some("Running");
        return if had_run { disrupted("Its node no longer admits it") } else { Some(Correction::Rejected) };
    }
    if reason == "Evicted" {
        let charged = Correction::Charged("It used more of its node than it requested");
        return has_filled_node(ended.pod, message).then_some(charged);
    }

    let leaves_node = ended.context.job.is_some_and(|job| must_leave_node(job, ended.facts.attempt));
    if leaves_node && ended.context.jobset.restarts_for_disruptions {
        return disrupted("A node of its job is at fault");
    }

    let own_exits = exits(status).filter(|exit| exit.exit_code != 0 && Lost::of(exit).is_none());
    let crashed = own_exits.filter_map(|exit| ended.api_time(exit.finished_at.as_ref())).min();
    if ended.stop_began().is_some_and(|began| !ended_before(crashed, began)) {
        return disrupted("It was deleted");
    }
    // An eviction that came too late, or came to nothing, also leaves its condition behind.
    if crashed.is_some() && disruption_of(status).is_some() {
        return Some(Correction::Charged("It had failed before"));
    }
    // Any other reason, such as a deadline of the pod, is the job's own.
    if !reason.is_empty() {
        return None;
    }
    if crashed.is_none() && exits(status).any(|exit| Lost::of(exit).is_some()) {
        return disrupted("Its node lost its containers, as in a reboot");
    }
    let peer = peer_disrupted_first(ended, crashed)?;
    disrupted(&format!("Its peer {} was disrupted first", peer.name))
}

fn peer_disrupted_first<'a>(ended: &'a EndedPod, crashed: Option<Timestamp>) -> Option<&'a PodFacts> {
    // The other pods are deleted once one has failed, and that is no disruption.
    if ended.peers().any(|peer| peer.is_charged) {
        return None;
    }
    ended.peers().find(|peer| match peer.disrupted_since() {
        Some(began) => began >= ended.facts.created && !ended_before(crashed, began),
        None => peer.is_active() && peer.node.as_deref().is_some_and(ended.context.is_node_lost),
    })
}

/// Reads the message of an eviction, which says "was using 9Gi, request is 1Gi" of each container above its request.
fn has_filled_node(pod: &Pod, message: &str) -> bool {
    let leading_bytes = |text: &str| Some(text.split([',', ' ']).next()?.parse::<Amount>().ok()?.ceil());
    let excess = |usage: &str| {
        let (_, request) = usage.split_once("request is ")?;
        Some(leading_bytes(usage)?.saturating_sub(leading_bytes(request)?))
    };
    let is_large = message.split(" was using ").skip(1).filter_map(excess).any(|bytes| bytes >= SMALL_EXCESS_BYTES);
    let is_disk_full =
        ["ephemeral-storage", "inodes"].iter().any(|it| message.contains(&format!("low on resource: {it}")));
    is_large || (is_disk_full && pod.spec.as_ref().is_some_and(has_large_scratch_volume))
}

/// The figure in an eviction's message leaves out the volumes, so one on the node's disk could hold as much as its limit.
fn has_large_scratch_volume(pod: &PodSpec) -> bool {
    let bytes = |quantity: &Quantity| quantity.0.parse::<Amount>().ok().map(Amount::ceil);
    let request_of =
        |container: &Container| bytes(container.resources.as_ref()?.requests.as_ref()?.get("ephemeral-storage")?);
    let requested = pod.containers.iter().filter_map(request_of).fold(0, u64::saturating_add);
    let scratch = pod.volumes.iter().flatten().filter_map(|volume| volume.empty_dir.as_ref());
    let mut limits = scratch
        .filter(|it| it.medium.as_deref().is_none_or(str::is_empty))
        .map(|it| it.size_limit.as_ref().and_then(bytes));
    limits.any(|limit| limit.is_none_or(|limit| limit.saturating_sub(requested) >= SMALL_EXCESS_BYTES))
}
