//! The kubelet cannot pull a container's image, or cannot create the container.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::pod::HOME_INIT_CONTAINER;
use trainyard_api::reason::Reason;

use super::Finding;
use super::finding::startup::{self, StartupFault};
use crate::api_errors::missing_object;
use crate::attempt::{Attempt, HOME_CONTAINER_FIX, missing_command};
use crate::observed::{ContainerFacts, ContainerState, EventFacts, PodFacts, Topic};
use crate::time::{SETTLE_TIME, STABLE_AFTER, later};

/// A pull that keeps failing is tried again within half of this time, and each failure changes the pod's status.
const PULL_INTERVAL: SignedDuration = SignedDuration::from_mins(10);
const EVENT_LIFETIME: SignedDuration = SignedDuration::from_hours(1);
const SECURITY_WORDS: [&str; 6] =
    ["runAsNonRoot", "non-root policy", "seccomp", "apparmor", "unable to find user", "no users found"];

pub(crate) fn detect(attempt: &Attempt, now: Timestamp) -> Vec<Finding> {
    let mut faults = Vec::new();
    for pod in attempt.active_pods() {
        let first_of_pod = faults.len();
        for fault in pod.containers.iter().filter_map(|container| fault_of(attempt, pod, container, now)) {
            // A pod counts once for each reason, however many of its containers have it.
            if faults[first_of_pod..].iter().all(|other: &StartupFault| other.reason != fault.reason) {
                faults.push(fault);
            }
        }
    }
    startup::findings(faults, attempt, now)
}

fn fault_of<'a>(
    attempt: &Attempt,
    pod: &'a PodFacts,
    container: &ContainerFacts,
    now: Timestamp,
) -> Option<StartupFault<'a>> {
    let ContainerState::Waiting { reason, message, image } = &container.state else { return None };
    // The message's end names the pod, and would differ from one pod to the next.
    let message = message.split(" (pod: ").next().unwrap_or(message);
    let events = attempt.events_about(&pod.uid);
    let failures = || events.iter().filter(|event| event.topic == Topic::StartFailed);
    let fault = |reason, text| StartupFault {
        began: failures().map(|event| event.first_seen).min(),
        ..StartupFault::of_pod(reason, &pod.name, text)
    };
    let cannot_start = |why: &str| format!("cannot start container {:?}: {why}", container.name);

    // CRI-O finds a command missing when it creates the container, so the pod waits and does not fail.
    if let Some(error) = container.creation_error.as_ref().filter(|error| error.reason() == Reason::CommandNotFound) {
        let text = cannot_start(&missing_command(container, error.name.as_deref()));
        let hint = (container.name == HOME_INIT_CONTAINER).then(|| HOME_CONTAINER_FIX.into());
        return Some(StartupFault { hint, ..fault(Reason::CommandNotFound, text) });
    }
    let last_failed = failures().next_back().map(|event| event.last_seen);
    let pull_fault = || StartupFault {
        recovered_at: retry_began(pod, events, last_failed, now).map(|began| later(began, STABLE_AFTER)),
        ..fault(Reason::ImagePullFailing, format!("cannot pull image {image:?}{}", pull_error(image, message, events)))
    };
    match reason.as_str() {
        "InvalidImageName" => {
            Some(fault(Reason::InvalidImageName, format!("cannot start: {image:?} is not the name of an image")))
        }
        "ErrImagePull" | "ImagePullBackOff" => {
            Some(StartupFault { expires_at: back_off_expires_at(attempt, pod, last_failed), ..pull_fault() })
        }
        "ErrImageNeverPull" | "ImageInspectError" | "RegistryUnavailable" | "SignatureValidationFailed" => {
            Some(pull_fault())
        }
        "CreateContainerConfigError" | "CreateContainerError" => {
            let is_about_security = SECURITY_WORDS.iter().any(|word| message.contains(word));
            let otherwise =
                if is_about_security { Reason::InvalidSecurityContext } else { Reason::ContainerNotCreated };
            Some(fault(missing_object(message).unwrap_or(otherwise), cannot_start(message)))
        }
        _ => None,
    }
}

/// When the pull began that is under way. A pod's status still shows the failure before it, so only an Event tells.
fn retry_began(
    pod: &PodFacts,
    events: &[&EventFacts],
    last_failed: Option<Timestamp>,
    now: Timestamp,
) -> Option<Timestamp> {
    let began = events.iter().rfind(|event| event.topic == Topic::PullStarted)?.last_seen;
    let follows_failure = match last_failed {
        Some(failed) => failed < began,
        // The failure's Event expires before that of a long pull.
        None => now.duration_since(began) >= STABLE_AFTER,
    };
    // The kubelet drops Events when there are many, so a new failure may show only as a change of the status.
    let has_failed_again = pod.containers_changed.is_some_and(|changed| changed.duration_since(began) > SETTLE_TIME);
    (follows_failure && !has_failed_again).then_some(began)
}

/// A pull whose Event was dropped or has expired shows only in that the failures have stopped.
fn back_off_expires_at(attempt: &Attempt, pod: &PodFacts, last_failed: Option<Timestamp>) -> Option<Timestamp> {
    if let Some(changed) = pod.containers_changed {
        return Some(later(last_failed.map_or(changed, |failed| failed.max(changed)), PULL_INTERVAL));
    }
    let has_sign_of_failure = last_failed.is_some() || attempt.stored_diagnosis(Reason::ImagePullFailing).is_some();
    (!has_sign_of_failure).then(|| later(pod.created, EVENT_LIFETIME))
}

/// Gives the same words during a pull's back-off as right after its failure. Older kubelets have them only in an Event.
fn pull_error(image: &str, message: &str, events: &[&EventFacts]) -> String {
    let in_event = || {
        let prefix = format!("Failed to pull image {image:?}: ");
        events.iter().rev().find_map(|event| event.message.strip_prefix(&prefix))
    };
    let error = match message.strip_prefix("Back-off pulling image ") {
        Some(rest) => rest.split_once("ErrImagePull: ").map(|(_, error)| error).or_else(in_event).unwrap_or_default(),
        None => message,
    };
    // Each layer of the container runtime puts its own words and the image's name in front.
    match error.rsplit(&format!("{image}\": ")).next() {
        None | Some("") => String::new(),
        Some(innermost) => format!(": {innermost}"),
    }
}
