//! Pods that their node cannot start.

use std::collections::HashMap;

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::{Class, Reason};

use super::{Holdup, Look, Snag, class_of};
use crate::Cause;
use crate::observed::{ContainerFacts, ContainerState, EventFacts, PodFacts, Topic};
use crate::time::{HICCUP, RETRY};

/// The kubelet tries each volume again within this time, so an older complaint than that is settled.
const MOUNT_INTERVAL: SignedDuration = SignedDuration::from_secs(130);
/// A pull that keeps failing is tried again within 5 minutes, and each failure changes the pod's status.
const PULL_INTERVAL: SignedDuration = SignedDuration::from_mins(10);
const EVENT_LIFETIME: SignedDuration = SignedDuration::from_hours(1);
const SECURITY_WORDS: [&str; 6] =
    ["runAsNonRoot", "non-root policy", "seccomp", "apparmor", "unable to find user", "no users found"];

pub(super) fn snags<'a>(look: &Look<'a>) -> Vec<Snag<'a>> {
    let mut events = HashMap::<_, Vec<_>>::new();
    for event in &look.evidence.events {
        events.entry(&event.subject_uid).or_default().push(event.as_ref());
    }
    let snag = |pod: &'a PodFacts| {
        let events = events.get(&pod.uid).map_or(&[][..], Vec::as_slice);
        let waiting = pod.containers.iter().filter_map(|container| of_container(look, pod, container, events));
        waiting.min_by_key(|snag| class_of(snag.reason)).or_else(|| of_set_up(pod, events))
    };
    look.evidence.pods.iter().filter(|pod| pod.is_active()).filter_map(|pod| snag(pod)).collect()
}

/// A volume that is attached elsewhere is reported once, and that Event is deleted after an hour.
pub(super) fn remembered(look: &Look) -> Option<Holdup> {
    let held = look.held.filter(|diagnosis| diagnosis.reason == Reason::VolumeNotReady)?;
    let is_silent = |pod: &PodFacts| look.evidence.events.iter().all(|event| event.subject_uid != pod.uid);
    let mut named = look.evidence.pods.iter().filter(|pod| held.pods.contains(&pod.name));
    let was_placed_before = |pod: &PodFacts| pod.scheduling.as_ref().is_some_and(|it| it.time <= held.since.0);
    let is_waiting =
        named.any(|pod| pod.node.is_some() && was_placed_before(pod) && pod.is_being_set_up() && is_silent(pod));
    is_waiting.then(|| Holdup { cause: Cause::stored(held), began: None, is_retrying: false })
}

fn of_container<'a>(
    look: &Look,
    pod: &'a PodFacts,
    container: &ContainerFacts,
    events: &[&EventFacts],
) -> Option<Snag<'a>> {
    let ContainerState::Waiting { reason, message, image } = &container.state else { return None };
    // The end names the pod, and would differ from one to the next.
    let message = message.split(" (pod: ").next().unwrap_or(message);
    let backs_off = matches!(reason.as_str(), "ErrImagePull" | "ImagePullBackOff");
    let missing_command = container.refusal.as_ref().filter(|clue| clue.reason == Reason::CommandNotFound);
    let (reason, text) = match reason.as_str() {
        // CRI-O finds this out when it creates the container, so the pod waits and does not fail.
        _ if missing_command.is_some() => {
            let name = missing_command.and_then(|clue| clue.name.as_ref());
            let why = name.map_or("its command was not found".into(), |name| format!("there is no command {name:?}"));
            (Reason::CommandNotFound, format!("cannot start container {:?}: {why}", container.name))
        }
        "InvalidImageName" => {
            (Reason::InvalidImageName, format!("cannot start: {image:?} is not the name of an image"))
        }
        "ErrImagePull"
        | "ImagePullBackOff"
        | "ErrImageNeverPull"
        | "ImageInspectError"
        | "RegistryUnavailable"
        | "SignatureValidationFailed" => {
            (Reason::ImagePullFailing, format!("cannot pull image {image:?}{}", pull_error(image, message, events)))
        }
        "CreateContainerConfigError" | "CreateContainerError" => {
            let is_security = SECURITY_WORDS.iter().any(|word| message.contains(word));
            let reason = missing_object(message).or(is_security.then_some(Reason::InvalidSecurityContext));
            let text = format!("cannot start container {:?}: {message}", container.name);
            (reason.unwrap_or(Reason::ContainerNotCreated), text)
        }
        _ => return None,
    };
    let failures = || events.iter().filter(|event| event.topic == Topic::StartFailed);
    let pull = events.iter().rfind(|event| event.topic == Topic::PullStarted).map(|event| event.last_seen);
    // The kubelet drops Events when there are many, so a failure may show only in the status.
    let is_under_way = |began: &Timestamp| {
        // The failure's Event expires before that of a long pull.
        failures().next_back().map_or(look.now.duration_since(*began) >= RETRY, |failure| failure.last_seen < *began)
            && pod.containers_changed.is_none_or(|changed| changed.duration_since(*began) <= HICCUP)
    };
    let retry = pull.filter(|began| reason == Reason::ImagePullFailing && is_under_way(began));
    let last_failed = failures().next_back().map(|failure| failure.last_seen);
    // A pull whose Event was dropped or has expired shows only in that the failures have stopped.
    let lapses_at = match pod.containers_changed {
        Some(changed) => last_failed.map_or(changed, |time| time.max(changed)).checked_add(PULL_INTERVAL).ok(),
        None if last_failed.is_none() && !look.holds(reason) => pod.created.checked_add(EVENT_LIFETIME).ok(),
        None => None,
    };
    Some(Snag {
        lapses_at: lapses_at.filter(|_| backs_off),
        began: failures().map(|event| event.first_seen).min(),
        mended_at: retry.and_then(|began| began.checked_add(RETRY).ok()),
        ..Snag::new(reason, Some(&pod.name), text)
    })
}

/// The same words during a pull's back-off as right after its failure. Older kubelets have them only in an Event.
fn pull_error(image: &str, message: &str, events: &[&EventFacts]) -> String {
    let in_event = || {
        let prefix = format!("Failed to pull image {image:?}: ");
        events.iter().rev().find_map(|event| event.message.strip_prefix(&prefix))
    };
    let error = match message.strip_prefix("Back-off pulling image ") {
        Some(rest) => rest.split_once("ErrImagePull: ").map(|(_, error)| error).or_else(in_event),
        None => Some(message),
    };
    // Each layer of the container runtime puts its own words and the image's name in front.
    let innermost = error.map(|error| error.rsplit(&format!("{image}\": ")).next().unwrap_or(error));
    innermost.filter(|error| !error.is_empty()).map(|error| format!(": {error}")).unwrap_or_default()
}

/// Only Events say why a pod stays in `ContainerCreating`.
fn of_set_up<'a>(pod: &'a PodFacts, events: &[&EventFacts]) -> Option<Snag<'a>> {
    // Images are pulled last, so a pull shows that the rest has worked.
    if !pod.is_being_set_up() || events.iter().any(|event| event.topic == Topic::PullStarted) {
        return None;
    }
    let latest = events.iter().rfind(|event| matches!(event.topic, Topic::Volume | Topic::Sandbox))?;
    let reason_in = |event: &EventFacts| match event.topic {
        Topic::Volume => missing_object(&event.message).unwrap_or(Reason::VolumeNotReady),
        _ => Reason::ContainerNotCreated,
    };
    let is_open = |event: &&&EventFacts| {
        event.topic == latest.topic && latest.last_seen.duration_since(event.last_seen) <= MOUNT_INTERVAL
    };
    let is_summary = |event: &EventFacts| event.message.starts_with("Unable to attach or mount");
    let rank = |event: &&&EventFacts| {
        (reason_in(event).class(), is_summary(event), reason_in(event) as usize, event.first_seen)
    };
    let event = events.iter().filter(is_open).min_by_key(rank)?;
    let reason = reason_in(event);
    let text = match event.message.strip_prefix("MountVolume.SetUp failed for ") {
        Some(rest) => format!("cannot mount {}", rest.replacen(" : ", ": ", 1)),
        None => format!("cannot start: {}", event.message),
    };
    let patience = if reason.class() == Class::Misconfiguration { SignedDuration::ZERO } else { HICCUP };
    Some(Snag::new(reason, Some(&pod.name), text).after(event.first_seen, patience))
}

/// The kubelet has the same words for a variable as for a volume, but for a missing key.
fn missing_object(message: &str) -> Option<Reason> {
    let last = message.rsplit(": ").next().unwrap_or(message);
    let is_missing = |kind| last.starts_with(kind) && last.ends_with("\" not found");
    if message.contains("couldn't find key ") || message.contains("references non-existent ") {
        Some(Reason::KeyNotFound)
    } else if is_missing("secret \"") {
        Some(Reason::SecretNotFound)
    } else {
        // A new namespace gets this one within moments, and no user asked for it.
        (is_missing("configmap \"") && !last.contains("kube-root-ca.crt")).then_some(Reason::ConfigMapNotFound)
    }
}
