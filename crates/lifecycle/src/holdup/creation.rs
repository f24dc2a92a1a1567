//! The Job controller tells of a pod that it cannot create only in an Event, which outlasts its cause.

use k8s_openapi::jiff::SignedDuration;
use trainyard_api::reason::Reason;

use super::{Look, Snag};
use crate::observed::{EventFacts, Topic};
use crate::time::HICCUP;
use crate::{ChildJob, outage_in};

/// The Job controller tries every minute, but its recorder lets only one Event through every five.
const FRESH: SignedDuration = SignedDuration::from_mins(7);
/// JobSet's exclusive placement refuses the other pods until the first has a node.
const EXPECTED: &str = "expected, transient error";

pub(super) fn snags<'a>(look: &Look<'a>) -> Vec<Snag<'a>> {
    let open = look.children.iter().filter(|child| !child.finished && !child.deleting && !child.idle);
    open.filter_map(|child| snag(look, child)).collect()
}

fn snag<'a>(look: &Look<'a>, child: &ChildJob) -> Option<Snag<'a>> {
    let is_refusal = |event: &&EventFacts| {
        event.topic == Topic::PodCreation && event.subject_uid == child.uid && Some(event.last_seen) >= look.resumed
    };
    let refusals: Vec<_> = look.evidence.events.iter().map(AsRef::as_ref).filter(is_refusal).collect();
    let latest = refusals.last().filter(|event| !event.message.contains(EXPECTED))?;
    let pods = || look.evidence.pods.iter().filter(|pod| pod.job_uid == child.uid);
    let present = i32::try_from(pods().filter(|pod| pod.is_active()).count()).ok()?;
    let missing = Some(child.pods_wanted.saturating_sub(present)).filter(|missing| *missing > 0)?;

    let (reason, text) = cause_in(&latest.message, Reason::PodRefused);
    // A pod that was made after the refusal, or has ended since, leaves a gap of another kind.
    let has_ended = pods().any(|pod| !pod.is_active() && pod.created >= latest.last_seen);
    let is_current =
        pods().all(|pod| pod.created <= latest.last_seen) && look.now.duration_since(latest.last_seen) < FRESH;
    if has_ended || !(is_current || look.holds(reason)) {
        return None;
    }
    let began = refusals.iter().map(|event| event.first_seen).min().max(look.resumed)?;
    let hint = text.contains("serviceaccount \"").then(|| {
        "create that ServiceAccount, and the pods are made within a minute; or submit the job again with another".into()
    });
    Some(Snag {
        count: missing,
        hint,
        ..Snag::new(reason, None, format!("cannot be created: {text}")).after(began, HICCUP)
    })
}

/// The text lacks the object's name, which is another with each try and would change the status each time.
pub(super) fn cause_in(message: &str, unless_quota: Reason) -> (Reason, &str) {
    let message = message.strip_prefix("Error creating: ").unwrap_or(message);
    let after_name = ["\" is forbidden: ", "\" is invalid: "].iter().find_map(|mark| message.split_once(mark));
    let text = after_name.map_or(message, |(_, rest)| rest);
    let refusal = if text.contains("exceeded quota") { Reason::QuotaExceeded } else { unless_quota };
    (outage_in(message, None).unwrap_or(refusal), text)
}
