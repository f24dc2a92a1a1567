//! The kubelet cannot mount a pod's volumes or create its sandbox. The pod stays in `ContainerCreating`, and only
//! Events say why.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::{Class, Reason};

use super::Finding;
use super::finding::startup::{self, StartupFault};
use crate::api_errors::missing_object;
use crate::attempt::Attempt;
use crate::cause::Cause;
use crate::observed::{EventFacts, PodFacts, Topic};
use crate::time::SETTLE_TIME;

/// The kubelet tries each volume again within this time, so an older complaint than that is settled.
const MOUNT_INTERVAL: SignedDuration = SignedDuration::from_secs(130);

pub(crate) fn detect(attempt: &Attempt, now: Timestamp) -> Vec<Finding> {
    let pods = attempt.active_pods().filter(|pod| pod.is_being_set_up());
    let faults = pods.flat_map(|pod| faults_of(pod, attempt.events_about(&pod.uid)));
    let mut findings = startup::findings(faults, attempt, now);
    // This comes last, so that a finding from a fresh Event takes its place.
    findings.extend(after_event_expired(attempt, now));
    findings
}

/// Returns one fault for each reason that the pod's recent Events show.
fn faults_of<'a>(pod: &'a PodFacts, events: &[&EventFacts]) -> Vec<StartupFault<'a>> {
    // Images are pulled last, so a pull shows that the rest has worked.
    if events.iter().any(|event| event.topic == Topic::PullStarted) {
        return Vec::new();
    }
    let Some(latest) = events.iter().rfind(|event| matches!(event.topic, Topic::Volume | Topic::Sandbox)) else {
        return Vec::new();
    };
    let mut open = events.to_vec();
    open.retain(|event| {
        event.topic == latest.topic && latest.last_seen.duration_since(event.last_seen) <= MOUNT_INTERVAL
    });
    // The oldest complaint speaks for its reason, so that two volumes do not take turns. A summary says the least.
    open.sort_by_key(|event| (event.message.starts_with("Unable to attach or mount"), event.first_seen));

    let mut faults: Vec<StartupFault> = Vec::new();
    for fault in open.into_iter().map(|event| fault_in(event, pod)) {
        if faults.iter().all(|other| other.reason != fault.reason) {
            faults.push(fault);
        }
    }
    faults
}

fn fault_in<'a>(event: &EventFacts, pod: &'a PodFacts) -> StartupFault<'a> {
    let reason = match event.topic {
        Topic::Volume => missing_object(&event.message).unwrap_or(Reason::VolumeNotReady),
        _ => Reason::ContainerNotCreated,
    };
    let text = match event.message.strip_prefix("MountVolume.SetUp failed for ") {
        Some(rest) => format!("cannot mount {}", rest.replacen(" : ", ": ", 1)),
        None => format!("cannot start: {}", event.message),
    };
    let fault = StartupFault::of_pod(reason, &pod.name, text);
    // A missing Secret or ConfigMap does not pass by itself, so it is reported at once.
    if reason.class() == Class::Misconfiguration {
        return StartupFault { began: Some(event.first_seen), ..fault };
    }
    fault.after(event.first_seen, SETTLE_TIME)
}

/// A volume that is attached elsewhere is reported once, and that Event is deleted after an hour. The stored diagnosis
/// then stands for as long as one of its pods still waits.
fn after_event_expired(attempt: &Attempt, now: Timestamp) -> Option<Finding> {
    let stored = attempt.stored_diagnosis(Reason::VolumeNotReady)?;
    let still_waits = |pod: &PodFacts| {
        let was_placed_before = pod.scheduling.as_ref().is_some_and(|placed| placed.time <= stored.since.0);
        pod.node.is_some() && was_placed_before && pod.is_being_set_up() && attempt.events_about(&pod.uid).is_empty()
    };
    let mut named = attempt.active_pods().filter(|pod| stored.pods.contains(&pod.name));
    named.any(still_waits).then(|| startup::with_timeout(Cause::of_diagnosis(stored), now, attempt))
}
