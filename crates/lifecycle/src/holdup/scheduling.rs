//! Pods that have no node.

use trainyard_api::reason::Reason;

use super::creation::cause_in;
use super::{Look, Snag};
use crate::observed::{EventFacts, Phase, PodFacts, SilentWait, Topic};
use crate::time::{CONTROLLER_DELAY, HICCUP, RETRY};

/// Where the scheduler goes on to what it tried in vain.
const REMEDIES: [&str; 2] = [" no new claims to deallocate", " preemption: "];
const MAY_PROVISION: &str = ", which may be waiting for a new volume";

pub(super) fn snags<'a>(look: &Look<'a>) -> Vec<Snag<'a>> {
    let pods = || look.evidence.pods.iter().filter(|pod| pod.is_active());
    // A scheduler that is working through a large job is not silent.
    let last_answer = pods().filter_map(|pod| Some(pod.scheduling.as_ref()?.time)).max();
    let snag = |pod: &'a PodFacts| {
        let snag = |reason, text| Snag::new(reason, Some(&pod.name), text);
        if let Some(event) = claim_refusal(look, pod) {
            let (reason, cause) = cause_in(&event.message, Reason::DeviceClaimNotMade);
            return Some(snag(reason, format!("cannot get a device claim: {cause}")).after(event.first_seen, HICCUP));
        }
        let since = last_answer.map_or(pod.created, |time| time.max(pod.created));
        match &pod.scheduling {
            _ if !pod.gates.is_empty() => {
                let text = format!("cannot be scheduled until a gate is removed: {}", pod.gates.join(", "));
                Some(snag(Reason::SchedulingGated, text).after(pod.created, HICCUP))
            }
            None if pod.silent_wait == Some(SilentWait::Gang) => {
                let text =
                    format!("cannot be scheduled until scheduler {:?} has room for the whole gang", pod.scheduler);
                Some(snag(Reason::Unschedulable, text).after(pod.created, CONTROLLER_DELAY))
            }
            None if pod.silent_wait == Some(SilentWait::DeviceClaim) => {
                let text = format!(
                    "had no answer from scheduler {:?}, which gives none while a ResourceClaim is missing",
                    pod.scheduler
                );
                let hint =
                    format!("check that the pods' resourceClaimName exists; {}", Reason::SchedulerNotResponding.fix());
                Some(Snag {
                    hint: Some(hint),
                    ..snag(Reason::SchedulerNotResponding, text).after(since, CONTROLLER_DELAY)
                })
            }
            None => {
                let silent = format!("had no answer from scheduler {:?}", pod.scheduler);
                Some(match (pod.silent_wait.is_some(), last_answer) {
                    (false, _) => snag(Reason::SchedulerNotResponding, silent).after(since, CONTROLLER_DELAY),
                    (true, None) => snag(Reason::SchedulerNotResponding, silent + MAY_PROVISION).after(since, RETRY),
                    (true, Some(_)) => snag(Reason::VolumeNotReady, silent + MAY_PROVISION).after(since, RETRY),
                })
            }
            // Nothing says when the last gate was removed, so a silence cannot be timed.
            Some(answer) if answer.reason == "SchedulingGated" => look.holds(Reason::SchedulingGated).then(|| {
                snag(
                    Reason::SchedulingGated,
                    format!("had their gates removed, and wait for scheduler {:?}", pod.scheduler),
                )
            }),
            Some(answer) if answer.reason.is_empty() => None,
            Some(answer) => {
                let text = REMEDIES.iter().fold(&*answer.message, |text, mark| text.split(mark).next().unwrap_or(text));
                let text = text.trim_end_matches(['.', ',', ' ']);
                // It tries again at once after an error of its own, and may then wait for a volume.
                let patience = if answer.reason == "SchedulerError" { RETRY } else { HICCUP };
                Some(snag(reason_in(text), format!("cannot be scheduled: {text}")).after(answer.time, patience))
            }
        }
    };
    pods().filter(|pod| pod.phase == Phase::Pending && pod.node.is_none()).filter_map(|pod| snag(pod)).collect()
}

/// A scheduler does not look at a pod before its claims are made, so only an Event tells.
fn claim_refusal<'a>(look: &Look<'a>, pod: &PodFacts) -> Option<&'a EventFacts> {
    let events = pod.lacks_device_claim.then_some(&look.evidence.events)?;
    events.iter().map(AsRef::as_ref).rfind(|event| event.topic == Topic::DeviceClaim && event.subject_uid == pod.uid)
}

fn reason_in(answer: &str) -> Reason {
    let has = |words| answer.contains(words);
    if has("persistentvolumeclaim \"") && has("\" not found") {
        Reason::ClaimNotFound
    } else if has("unbound immediate PersistentVolumeClaims")
        || has("binding volumes")
        || has("persistentvolumeclaim \"")
    {
        Reason::VolumeNotReady
    } else {
        Reason::Unschedulable
    }
}
