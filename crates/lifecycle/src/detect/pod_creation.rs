//! The API server refuses the pods. The Job controller says so only in an Event, which outlasts its cause.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::Reason;

use super::Finding;
use super::finding::startup::{self, StartupFault};
use crate::api_errors::creation_error;
use crate::attempt::Attempt;
use crate::observed::{ChildJob, Topic};
use crate::time::SETTLE_TIME;

/// The Job controller tries every minute, but its recorder lets only one Event through every five.
const EVENT_INTERVAL: SignedDuration = SignedDuration::from_mins(7);
/// JobSet's exclusive placement refuses the other pods with these words, until the first has a node.
const EXPECTED: &str = "expected, transient error";
const SERVICE_ACCOUNT_FIX: &str =
    "create that ServiceAccount, and the pods are made within a minute; or submit the job again with another";

pub(crate) fn detect(attempt: &Attempt, now: Timestamp) -> Vec<Finding> {
    let running = attempt.observed.children.iter().filter(|job| !job.finished && !job.deleting && !job.idle);
    startup::findings(running.filter_map(|job| fault_of(attempt, job, now)), attempt, now)
}

fn fault_of(attempt: &Attempt, job: &ChildJob, now: Timestamp) -> Option<StartupFault<'static>> {
    let events = attempt.events_about(&job.uid).iter();
    let refusals = events.filter(|event| event.topic == Topic::PodCreation && Some(event.last_seen) >= attempt.resumed);
    let latest = refusals.clone().next_back().filter(|event| !event.message.contains(EXPECTED))?;
    let pods = || attempt.pods_made_by(job);
    let present = i32::try_from(pods().filter(|pod| pod.is_active()).count()).ok()?;
    if present >= job.pods_wanted {
        return None;
    }

    let (reason, error) = creation_error(&latest.message, Reason::PodRefused);
    // If a pod was made after the refusal and has ended since, it is missing for another reason.
    if pods().any(|pod| !pod.is_active() && pod.created >= latest.last_seen) {
        return None;
    }
    let is_current =
        pods().all(|pod| pod.created <= latest.last_seen) && now.duration_since(latest.last_seen) < EVENT_INTERVAL;
    if !is_current && attempt.stored_diagnosis(reason).is_none() {
        return None;
    }
    let began = refusals.map(|event| event.first_seen).min().max(attempt.resumed)?;
    Some(StartupFault {
        count: job.pods_wanted - present,
        hint: error.contains("serviceaccount \"").then(|| SERVICE_ACCOUNT_FIX.into()),
        ..StartupFault::of_job(reason, format!("cannot be created: {error}")).after(began, SETTLE_TIME)
    })
}
