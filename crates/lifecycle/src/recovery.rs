//! What `on-stall` and `ttl-after-finished` ask for.

use std::borrow::Cow;

use crate::observed::JobSetFacts;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Reason;
use trainyard_api::settings::OnStall;
use trainyard_api::trainjob::{ConditionType, Diagnosis, Recovery, State, TrainJobStatus};

use crate::hang::{LOOP_FAILURES, has_trained};
use crate::observed::PodFacts;
use crate::{ChildJob, Evidence, Observed, children, conditions, diagnosis};

/// The reasons of the `Failed` condition. The diagnosis keeps that of the stall.
const STALLED: &str = "Stalled";
const OUT_OF_RESTARTS: &str = "ReachedMaxStallRestarts";

/// Changes the status of a job whose stall may be acted on. What is then stored is what gets done.
pub(crate) fn prescribe(observed: &Observed, evidence: &Evidence, status: &mut TrainJobStatus, now: Timestamp) {
    let (Some(jobset), Some(stall)) = (observed.live_jobset(), status.diagnosis.clone()) else { return };
    // The stall is stored first, so that whoever watches sees why.
    let stored = observed.job.status.as_ref().filter(|it| it.is(ConditionType::Stalled));
    let was_shown = stored.and_then(|it| it.diagnosis.as_ref()).is_some_and(|it| it.reason == stall.reason);
    // Without its controller, a JobSet neither stops nor starts.
    if !was_shown || stall.reason == Reason::JobSetNotResponding || has_trained(observed, jobset, Some(evidence)) {
        return;
    }
    match evidence.settings.on_stall {
        None | Some(OnStall::Report) => {}
        Some(OnStall::Fail) => fail(status, STALLED, &stall.message, now),
        Some(OnStall::Restart) => {
            let most = evidence.settings.max_stall_restarts.into();
            restart(observed, jobset, &stall, most, status, now);
        }
    }
}

fn restart(
    observed: &Observed,
    jobset: &JobSetFacts,
    stall: &Diagnosis,
    most: i32,
    status: &mut TrainJobStatus,
    now: Timestamp,
) {
    // No new pod can come before the old ones have gone.
    if is_under_way(status) || stall.reason == Reason::PodStuckTerminating {
        return;
    }
    // JobSet restarts such a job by itself, so each further attempt only counts.
    let looping = status.last_failure.as_ref().filter(|_| stall.reason == Reason::CrashLoop);
    let by_jobset = looping.map(|failure| failure.short_attempts - LOOP_FAILURES).filter(|extra| *extra >= 0);
    let job_uids: Vec<_> = to_replace(observed, jobset).map(|child| child.uid.clone()).collect();
    if status.stall_restarts().saturating_add(by_jobset.unwrap_or(0)) >= most {
        fail(status, OUT_OF_RESTARTS, &format!("max-stall-restarts is {most}, and {}", stall.message), now);
    } else if by_jobset.is_none() && !job_uids.is_empty() {
        status.recovery = Some(Recovery {
            number: status.stall_restarts() + 1,
            reason: stall.reason.to_string(),
            message: stall.message.clone(),
            job_uids,
            start_time: Time(now),
            completion_time: None,
        });
        diagnosis::record(status, None, now);
        status.state = Some(State::Restarting);
    }
}

/// Every Job of the trainer, and each other that has not finished, such as one of workers.
fn to_replace<'a>(observed: &Observed<'a>, jobset: &'a JobSetFacts) -> impl Iterator<Item = &'a ChildJob> {
    let trainer = jobset.trainer().map(|job| &job.name);
    children::current(observed, jobset).filter(move |child| !child.finished || Some(&child.replicated_job) == trainer)
}

fn fail(status: &mut TrainJobStatus, reason: &str, message: &str, now: Timestamp) {
    status.conditions = vec![conditions::new(ConditionType::Failed, true, reason, message, now)];
}

pub(crate) fn has_failed_for_stall(status: &TrainJobStatus) -> bool {
    status.condition(ConditionType::Failed).is_some_and(|it| [STALLED, OUT_OF_RESTARTS].contains(&it.reason.as_str()))
}

pub(crate) fn is_under_way(status: &TrainJobStatus) -> bool {
    status.recovery.as_ref().is_some_and(|recovery| recovery.completion_time.is_none())
}

fn stored<'a>(observed: &Observed<'a>) -> Option<&'a Recovery> {
    observed.job.status.as_ref()?.recovery.as_ref()
}

/// The Jobs of the stored restart that still exist.
fn left<'a>(observed: &Observed<'a>) -> impl Iterator<Item = &'a ChildJob> {
    let recovery = stored(observed).filter(|recovery| recovery.completion_time.is_none());
    observed.children.iter().filter(move |child| recovery.is_some_and(|it| it.job_uids.contains(&child.uid)))
}

/// The Jobs that the stored restart has yet to delete.
pub(crate) fn jobs_to_delete(observed: &Observed, jobset: &JobSetFacts) -> Vec<ChildJob> {
    left(observed).filter(|child| !child.deleting && !has_trained(observed, jobset, None)).cloned().collect()
}

/// Notes the end of the stored restart. Training that finished first has made it needless.
pub(crate) fn follow_up(observed: &Observed, status: &mut TrainJobStatus, now: Timestamp) {
    let has_trained = || observed.own_jobset().is_some_and(|jobset| has_trained(observed, jobset, None));
    if let Some(recovery) = status.recovery.as_mut().filter(|it| it.completion_time.is_none())
        && (left(observed).next().is_none() || has_trained())
    {
        recovery.completion_time = Some(Time(now));
    }
}

/// The pods that a restart stops belong to the same attempt of the JobSet as their successors, and are no failures.
pub(crate) fn without_replaced_pods<'a>(observed: &Observed, evidence: &'a Evidence) -> Cow<'a, Evidence> {
    let mut current = Cow::Borrowed(evidence);
    let Some(recovery) = stored(observed) else { return current };
    let is_replaced = |pod: &PodFacts| {
        recovery.job_uids.contains(&pod.job_uid) || (pod.deleted.is_some() && pod.created < recovery.start_time.0)
    };
    if evidence.pods.iter().any(|pod| is_replaced(pod)) {
        current.to_mut().pods.retain(|pod| !is_replaced(pod));
    }
    current
}
