//! Decides what to do about a stall, as `on-stall` asks.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Reason;
use trainyard_api::settings::OnStall;
use trainyard_api::trainjob::{ConditionType, Recovery, TrainJobStatus};

use super::{Response, in_place};
use crate::attempt::{Attempt, CRASH_LOOP_FAILURES};
use crate::cause::Cause;
use crate::detect::Finding;
use crate::observed::{ChildJob, JobSetFacts, Observed};

/// The reasons of the `Failed` condition of a job that was failed for a stall. Its diagnosis keeps the stall's reason.
const STALLED: &str = "Stalled";
const OUT_OF_RESTARTS: &str = "ReachedMaxStallRestarts";

pub(super) fn decide(attempt: &Attempt, diagnosis: Option<&Finding>, now: Timestamp) -> Response {
    let Some(Finding { cause, .. }) = diagnosis.filter(|finding| may_act_on(finding, attempt, now)) else {
        return Response::Wait;
    };
    match attempt.settings().on_stall {
        None | Some(OnStall::Report) => Response::Wait,
        Some(OnStall::Fail) => Response::Fail { reason: STALLED, message: cause.message().into() },
        Some(OnStall::Restart) => restart(attempt, cause, now),
    }
}

/// True if `on-stall` restarts the job for this finding now.
pub(super) fn is_restart_due(attempt: &Attempt, finding: &Finding, now: Timestamp) -> bool {
    attempt.settings().on_stall == Some(OnStall::Restart) && may_act_on(finding, attempt, now)
}

/// Makes the pods again, so that they get other nodes. That does not count against `max-stall-restarts`.
pub(super) fn restart_on_other_nodes(attempt: &Attempt, cause: &Cause, now: Timestamp) -> Response {
    let next = next_recovery(attempt, cause, now);
    Response::Restart(Recovery { uncharged: Some(next.uncharged.unwrap_or(0) + 1), ..next }, None)
}

fn next_recovery(attempt: &Attempt, cause: &Cause, now: Timestamp) -> Recovery {
    Recovery {
        number: attempt.status.recoveries() + 1,
        uncharged: attempt.status.recovery.as_ref().and_then(|recovery| recovery.uncharged),
        reason: cause.reason().to_string(),
        message: cause.message().into(),
        job_uids: jobs_to_replace(attempt).map(|job| job.uid.clone()).collect(),
        start_time: Time(now),
        completion_time: None,
    }
}

fn may_act_on(finding: &Finding, attempt: &Attempt, now: Timestamp) -> bool {
    let reason = finding.cause.reason();
    let is_due = finding.is_stall(now) && finding.act_at.is_some_and(|time| time <= now);
    // The stall is stored first, so that whoever watches the job sees why it is restarted or failed.
    let is_stored = attempt.status.is(ConditionType::Stalled) && attempt.stored_diagnosis(reason).is_some();
    // Without its controller, a JobSet neither stops nor starts.
    let can_act = reason != Reason::JobSetNotResponding;
    let has_own_budget = reason == Reason::CrashLoop && attempt.settings().max_restarts.is_some();
    is_due && is_stored && can_act && !has_own_budget && !attempt.has_trained()
}

fn restart(attempt: &Attempt, cause: &Cause, now: Timestamp) -> Response {
    // No new pod can come before the old ones have gone.
    let is_under_way = attempt.status.recovery.as_ref().is_some_and(Recovery::is_under_way);
    if is_under_way || cause.reason() == Reason::PodStuckTerminating {
        return Response::Wait;
    }
    let recovery = next_recovery(attempt, cause, now);
    let (done, limit) = (attempt.status.charged_stall_restarts(), attempt.settings().max_stall_restarts);
    let by_jobset = restarts_by_jobset(attempt, cause);
    if done.saturating_add(by_jobset.unwrap_or(0)) >= limit.into() {
        let message = format!("max-stall-restarts is {limit}, and {}", cause.message());
        return Response::Fail { reason: OUT_OF_RESTARTS, message };
    }
    if by_jobset.is_some() || recovery.job_uids.is_empty() {
        return Response::Wait;
    }
    match in_place::after_stall(attempt, cause, now) {
        None => Response::Restart(recovery, None),
        launch => {
            Response::Restart(Recovery { job_uids: Vec::new(), completion_time: Some(Time(now)), ..recovery }, launch)
        }
    }
}

/// In a crash loop that JobSet restarts by itself, this is how often it has done so since the loop was diagnosed.
/// Those restarts count against the limit, and we add none.
fn restarts_by_jobset(attempt: &Attempt, cause: &Cause) -> Option<i32> {
    let short_attempts = attempt.last_failure.as_ref()?.short_attempts;
    if cause.reason() != Reason::CrashLoop || short_attempts < CRASH_LOOP_FAILURES {
        return None;
    }
    Some(short_attempts - CRASH_LOOP_FAILURES)
}

/// A restart replaces every Job of the trainer, and each other Job that has not finished, such as one of workers.
fn jobs_to_replace<'a>(attempt: &Attempt<'a>) -> impl Iterator<Item = &'a ChildJob> {
    let trainer = attempt.jobset.and_then(JobSetFacts::trainer).map(|job| &job.name);
    attempt.jobs().filter(move |job| !job.finished || Some(&job.replicated_job) == trainer)
}

/// The Jobs that the stored restart has yet to delete. Training that has succeeded meanwhile makes it needless.
pub(crate) fn jobs_to_delete(observed: &Observed, jobset: &JobSetFacts) -> Vec<ChildJob> {
    if jobset.has_trained() {
        return Vec::new();
    }
    remaining_jobs(observed).filter(|job| !job.deleting).cloned().collect()
}

/// True if the stored restart has nothing left to do.
pub(crate) fn is_restart_done(observed: &Observed) -> bool {
    remaining_jobs(observed).next().is_none() || observed.own_jobset().is_some_and(JobSetFacts::has_trained)
}

/// The Jobs that the stored restart replaces and that still exist.
fn remaining_jobs<'a>(observed: &Observed<'a>) -> impl Iterator<Item = &'a ChildJob> {
    let recovery = observed.stored_recovery().filter(|recovery| recovery.is_under_way());
    let uids = recovery.map_or(&[][..], |recovery| &recovery.job_uids);
    observed.children.iter().filter(|job| uids.contains(&job.uid))
}

pub(crate) fn has_failed_for_stall(status: &TrainJobStatus) -> bool {
    let failed = status.condition(ConditionType::Failed);
    failed.is_some_and(|failed| matches!(failed.reason.as_str(), STALLED | OUT_OF_RESTARTS))
}
