//! Pods that have no node.

use trainyard_api::reason::Reason;

use super::{Look, Snag};
use crate::evidence::{Phase, PodFacts};
use crate::patience::{HICCUP, SILENCE};

/// Where the scheduler goes on to what it tried in vain.
const REMEDIES: [&str; 2] = [" no new claims to deallocate", " preemption: "];

pub(super) fn snags<'a>(look: &Look<'a>) -> Vec<Snag<'a>> {
    let pods = || look.evidence.pods.iter().filter(|pod| pod.is_active());
    // A scheduler that is working through a large job is not silent.
    let last_answer = pods().filter_map(|pod| Some(pod.scheduling.as_ref()?.time)).max();
    let snag = |pod: &'a PodFacts| {
        let snag = |reason, text| Snag::new(reason, Some(&pod.name), text);
        match &pod.scheduling {
            _ if !pod.gates.is_empty() => {
                let text = format!("cannot be scheduled until a gate is removed: {}", pod.gates.join(", "));
                Some(snag(Reason::SchedulingGated, text).after(pod.created, HICCUP))
            }
            None => {
                let text = format!("had no answer from scheduler {:?}", pod.scheduler);
                let since = last_answer.map_or(pod.created, |time| time.max(pod.created));
                Some(snag(Reason::SchedulerNotResponding, text).after(since, SILENCE))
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
                Some(snag(reason_in(text), format!("cannot be scheduled: {text}")).after(answer.time, HICCUP))
            }
        }
    };
    pods().filter(|pod| pod.phase == Phase::Pending && pod.node.is_none()).filter_map(|pod| snag(pod)).collect()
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
