//! An init container or an initializer has failed more than once.

use k8s_openapi::jiff::Timestamp;
use trainyard_api::pod::HOME_INIT_CONTAINER;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::Failure;

use super::Finding;
use super::finding::startup::{self, StartupFault};
use crate::attempt::{Attempt, FailingPod, is_disruption};
use crate::observed::{ContainerState, Role};
use crate::time::{STABLE_AFTER, later};

pub(crate) fn detect(attempt: &Attempt, now: Timestamp) -> Vec<Finding> {
    let mut faults: Vec<_> = attempt.failing.iter().filter_map(|failing| in_this_attempt(attempt, failing)).collect();
    if faults.is_empty() {
        faults.extend(across_attempts(attempt));
    }
    startup::findings(faults, attempt, now)
}

fn in_this_attempt<'a>(attempt: &Attempt, failing: &FailingPod<'a>) -> Option<StartupFault<'a>> {
    let container = failing.crash.container()?;
    let is_init = container.role != Role::Main || is_initializer(attempt, &container.name);
    if !is_init || failing.failures < 2 || failing.crash.is_of_sidecar() {
        return None;
    }
    Some(StartupFault {
        began: Some(failing.first_failed),
        recovered_at: failing.recovered_at,
        ..fault(&failing.crash.pod.name, &failing.crash.to_failure(), failing.failures)
    })
}

/// In a runtime where each failure restarts the JobSet, only the status remembers the tries.
fn across_attempts<'a>(attempt: &'a Attempt) -> Option<StartupFault<'a>> {
    let failure = attempt.last_failure.as_ref()?;
    let (name, next_attempt) = (failure.container.as_ref()?, failure.attempt.saturating_add(1));
    if failure.in_a_row < 2 || next_attempt < attempt.number || is_disruption(failure.reason) {
        return None;
    }
    // Between two attempts there may be no pod to show what kind of container it is, so a stored diagnosis stands.
    let is_init = is_initializer(attempt, name) || attempt.containers_since(0, name).any(|it| it.role != Role::Main);
    let is_fresh = attempt.is_failure_new() || attempt.shows_crash();
    let is_diagnosed = attempt.stored_diagnosis(reason_for(failure)).is_some();
    if !(is_diagnosed || (is_init && is_fresh)) {
        return None;
    }
    let mut recovered_at = None;
    for container in attempt.containers_since(next_attempt, name) {
        match container.state {
            ContainerState::Ended if container.failure.is_none() => return None,
            ContainerState::Running(since) => recovered_at = recovered_at.max(Some(later(since, STABLE_AFTER))),
            _ => {}
        }
    }
    Some(StartupFault { began: Some(failure.time.0), recovered_at, ..fault(&failure.pod, failure, failure.in_a_row) })
}

fn fault<'a>(pod: &'a str, failure: &Failure, tries: i32) -> StartupFault<'a> {
    let text = format!("cannot initialize; after {tries} tries, {}", failure.message);
    StartupFault { hint: Some(failure.hint.clone()), ..StartupFault::of_pod(reason_for(failure), pod, text) }
}

/// A job may have no init container of its own, so a program that ours lacks keeps the reason that says so.
fn reason_for(failure: &Failure) -> Reason {
    match (failure.reason, failure.container.as_deref()) {
        (Reason::CommandNotFound, Some(HOME_INIT_CONTAINER)) => Reason::CommandNotFound,
        _ => Reason::InitCrashLoop,
    }
}

fn is_initializer(attempt: &Attempt, container: &str) -> bool {
    let jobs = attempt.jobset.iter().flat_map(|jobset| &jobset.replicated_jobs);
    jobs.filter(|job| job.is_initializer()).filter_map(|job| job.step).any(|step| step.container_name() == container)
}
