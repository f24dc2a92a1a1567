//! Pods have no node.

use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Reason;

use super::Finding;
use super::finding::startup::{self, StartupFault};
use crate::api_errors::creation_error;
use crate::attempt::Attempt;
use crate::observed::{Condition, Phase, PodFacts, SilentWait, Topic};
use crate::time::{CONTROLLER_DELAY, SETTLE_TIME, STABLE_AFTER, later};

pub(crate) fn detect(attempt: &Attempt, now: Timestamp) -> Vec<Finding> {
    let last_answer = attempt.active_pods().filter_map(|pod| Some(pod.scheduling.as_ref()?.time)).max();
    let unplaced = attempt.active_pods().filter(|pod| pod.phase == Phase::Pending && pod.node.is_none());
    let faults = unplaced.filter_map(|pod| Some(with_avoided_nodes(fault_of(attempt, pod, last_answer)?, pod)));
    let mut findings = startup::findings(faults, attempt, now);
    for finding in findings.iter_mut().filter(|finding| finding.cause.reason() == Reason::NoOtherNode) {
        let retry_at = later(finding.since, attempt.wait_for_other_nodes());
        finding.cause = finding.cause.clone().and(&format!("that holds until {retry_at}"));
        finding.recheck_at = Some(retry_at);
    }
    findings
}

/// A scheduler does not say whether the avoided nodes would have had room.
fn with_avoided_nodes<'a>(fault: StartupFault<'a>, pod: &PodFacts) -> StartupFault<'a> {
    let Some(nodes) = pod.avoided_nodes.as_ref().filter(|_| fault.reason == Reason::Unschedulable) else {
        return fault;
    };
    let text = format!("{}; the job stays off {nodes} after a fault there", fault.text);
    StartupFault { reason: Reason::NoOtherNode, text, ..fault }
}

/// `last_answer` is when the scheduler last placed or turned down any of the job's pods.
fn fault_of<'a>(attempt: &Attempt, pod: &'a PodFacts, last_answer: Option<Timestamp>) -> Option<StartupFault<'a>> {
    if let Some(fault) = refused_device_claim(attempt, pod) {
        return Some(fault);
    }
    if !pod.gates.is_empty() {
        let text = format!("cannot be scheduled until a gate is removed: {}", pod.gates.join(", "));
        return Some(StartupFault::of_pod(Reason::SchedulingGated, &pod.name, text).after(pod.created, SETTLE_TIME));
    }
    let Some(answer) = &pod.scheduling else { return Some(unanswered(pod, last_answer)) };
    match answer.reason.as_str() {
        "" => None,
        // Nothing says when the last gate was removed, so the wait since then cannot be timed.
        "SchedulingGated" => {
            attempt.stored_diagnosis(Reason::SchedulingGated)?;
            let text = format!("had their gates removed, and wait for scheduler {:?}", pod.scheduler);
            Some(StartupFault::of_pod(Reason::SchedulingGated, &pod.name, text))
        }
        _ => Some(turned_down(pod, answer)),
    }
}

/// A scheduler does not look at a pod before its claims are made, so only an Event tells that they cannot be.
fn refused_device_claim<'a>(attempt: &Attempt, pod: &'a PodFacts) -> Option<StartupFault<'a>> {
    if !pod.lacks_device_claim {
        return None;
    }
    let event = attempt.events_about(&pod.uid).iter().rfind(|event| event.topic == Topic::DeviceClaim)?;
    let (reason, error) = creation_error(&event.message, Reason::DeviceClaimNotMade);
    let text = format!("cannot get a device claim: {error}");
    Some(StartupFault::of_pod(reason, &pod.name, text).after(event.first_seen, SETTLE_TIME))
}

fn unanswered(pod: &PodFacts, last_answer: Option<Timestamp>) -> StartupFault<'_> {
    let fault = |reason, text| StartupFault::of_pod(reason, &pod.name, text);
    // A scheduler that is working through a large job is not silent.
    let since = last_answer.map_or(pod.created, |time| time.max(pod.created));
    let no_answer = format!("had no answer from scheduler {:?}", pod.scheduler);
    match pod.silent_wait {
        None => fault(Reason::SchedulerNotResponding, no_answer).after(since, CONTROLLER_DELAY),
        Some(SilentWait::Gang) => {
            let text = format!("cannot be scheduled until scheduler {:?} has room for the whole gang", pod.scheduler);
            fault(Reason::Unschedulable, text).after(pod.created, CONTROLLER_DELAY)
        }
        Some(SilentWait::DeviceClaim) => {
            let reason = Reason::SchedulerNotResponding;
            let text = format!("{no_answer}, which gives none while a ResourceClaim is missing");
            let hint = format!("check that the pods' resourceClaimName exists; {}", reason.fix());
            StartupFault { hint: Some(hint), ..fault(reason, text).after(since, CONTROLLER_DELAY) }
        }
        Some(SilentWait::Volume) => {
            let reason = if last_answer.is_some() { Reason::VolumeNotReady } else { Reason::SchedulerNotResponding };
            fault(reason, format!("{no_answer}, which may be waiting for a new volume")).after(since, STABLE_AFTER)
        }
    }
}

fn turned_down<'a>(pod: &'a PodFacts, answer: &Condition) -> StartupFault<'a> {
    let why = answer.first_part();
    let names_claim = why.contains("persistentvolumeclaim \"");
    let reason = if names_claim && why.contains("\" not found") {
        Reason::ClaimNotFound
    } else if names_claim || why.contains("unbound immediate PersistentVolumeClaims") || why.contains("binding volumes")
    {
        Reason::VolumeNotReady
    } else {
        Reason::Unschedulable
    };
    // After an error of its own the scheduler tries again at once, and may then wait for a volume.
    let delay = if answer.reason == "SchedulerError" { STABLE_AFTER } else { SETTLE_TIME };
    StartupFault::of_pod(reason, &pod.name, format!("cannot be scheduled: {why}")).after(answer.time, delay)
}
