//! Picks the one cause that an unfinished job shows, and decides whether that is a stall.

use crate::observed::JobSetFacts;
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::{Class, Reason};
use trainyard_api::settings::Timeout;
use trainyard_api::trainjob::{ConditionType, Diagnosis, Failure, State, TrainJobStatus};

use crate::crash::{Relapse, cause_of, relapses};
use crate::hang::{self, Finding, Hang, Watch};
use crate::holdup::{Holdup, Look, class_of};
use crate::observed::Role;
use crate::time::{HICCUP, STARTUP, UNWATCHED};
use crate::{Cause, Evidence, Observed, children, conditions, recovery};

/// `status` has the state that the JobSet's counters give. Returns when to look again.
pub(crate) fn describe(
    observed: &Observed,
    evidence: Option<&Evidence>,
    status: &mut TrainJobStatus,
    now: Timestamp,
) -> Option<Timestamp> {
    let in_the_way = observed.live_jobset().and_then(|it| evidence?.service.as_ref()?.conflict_with(it));
    let look_at_service = in_the_way.as_ref().and_then(|_| now.checked_add(UNWATCHED).ok());
    let cause = jobset_in_the_way(observed).or_else(|| observed.obstacle.cloned());
    let cause = cause.or_else(|| children::refusal(observed, evidence)).or(in_the_way).or_else(|| queued(observed));
    let is_free =
        |_: &&JobSetFacts| cause.is_none() && !status.is(ConditionType::Suspended) && !observed.job.spec.suspend;
    let (Some(jobset), Some(evidence)) = (observed.live_jobset().filter(is_free), evidence) else {
        record(status, cause, now);
        return look_at_service;
    };

    status.longest_silence_seconds = status.longest_silence_seconds.max(hang::outlasted(status, evidence));
    let (all_pods, evidence) = (&evidence.pods, &*recovery::without_replaced_pods(observed, evidence));
    let resumed = status.last_resume_time.as_ref().map(|it| it.0);
    let relapses = relapses(evidence, jobset.restarts(), resumed, now);
    let look = Look {
        jobset,
        children: observed.children,
        evidence,
        relapses: &relapses,
        held: status.diagnosis.as_ref(),
        failure: status.last_failure.as_ref(),
        is_failure_new: is_failure_new(observed, status),
        resumed,
        emptied: status.recovery.as_ref().map(|it| it.completion_time.as_ref().map_or(now, |time| time.0)),
        now,
    };
    let (holdup, requeue_at) = look.holdup();
    let watch = Watch::new(observed, jobset, evidence, status, now);
    let found = match holdup.as_ref().map(|it| class_of(it.cause.reason())) {
        Some(Class::Misconfiguration) => Finding::default(),
        Some(Class::StartUp) => watch.in_cluster(all_pods),
        waiting => watch.in_cluster(all_pods).or(watch.in_job(&relapses, waiting.is_some())),
    };
    let may_act = found.hang.as_ref().is_none_or(|hang| hang.may_act || !hang.is_stall);
    let is_failing = relapses.iter().any(|relapse| !relapse.is_aside());
    let due = match (found.hang, holdup) {
        (Some(hang), holdup) if hang.is_stall || (holdup.is_none() && !is_failing) => {
            show_hang(hang, status, now);
            None
        }
        (_, Some(holdup)) => hold_up(observed, evidence, holdup, status, now),
        (_, None) => show_crash(observed, jobset, &relapses, status, now),
    };
    if may_act && status.is(ConditionType::Stalled) {
        recovery::prescribe(observed, evidence, status, now);
    }
    let times = relapses.iter().filter_map(|relapse| relapse.mended_at);
    times.chain(requeue_at).chain(found.requeue_at).chain(due).min()
}

fn show_hang(hang: Hang, status: &mut TrainJobStatus, now: Timestamp) {
    // Its time is its own: a job can come out of one silence and into the next between two looks.
    status.diagnosis = None;
    record_since(status, Some(hang.cause), hang.since, now);
    set_stalled(status, hang.is_stall, now);
}

fn set_stalled(status: &mut TrainJobStatus, is_stalled: bool, now: Timestamp) {
    let Some(Diagnosis { reason, message, .. }) = status.diagnosis.as_ref().filter(|_| is_stalled) else {
        return conditions::remove(status, ConditionType::Stalled);
    };
    let condition = conditions::new(ConditionType::Stalled, true, &reason.to_string(), message, now);
    conditions::set(status, condition);
    status.state = Some(State::Stalled);
}

fn is_failure_new(observed: &Observed, status: &TrainJobStatus) -> bool {
    observed.job.status.as_ref().is_none_or(|stored| stored.last_failure != status.last_failure)
}

/// Returns when it becomes a stall.
fn hold_up(
    observed: &Observed,
    evidence: &Evidence,
    holdup: Holdup,
    status: &mut TrainJobStatus,
    now: Timestamp,
) -> Option<Timestamp> {
    let reason = holdup.cause.reason();
    let was_stalled =
        status.is(ConditionType::Stalled) && status.diagnosis.as_ref().is_some_and(|it| it.reason == reason);
    // A job that was running when it lost a pod is not running while the new one waits.
    if status.state == Some(State::Running) && !observed.live_jobset().is_some_and(JobSetFacts::trainer_is_up) {
        status.state = Some(State::Pending);
    }
    // An Event's time may be that of an earlier, other failure. It is used only where nobody has been watching.
    let was_watched = observed.job.status.as_ref().is_some_and(|it| it.state.is_some());
    let seen = holdup.began.filter(|_| !was_watched).map_or(now, |began| began.min(now));
    record_since(status, Some(holdup.cause), seen, now);

    let diagnosis = status.diagnosis.as_ref()?;
    let stalls_at = timeout(evidence, reason).and_then(|timeout| diagnosis.since.0.checked_add(timeout).ok());
    set_stalled(status, stalls_at.is_some_and(|time| time <= now) && (was_stalled || !holdup.is_retrying), now);
    stalls_at.filter(|time| *time > now)
}

/// How long this reason may last before it is a stall.
fn timeout(evidence: &Evidence, reason: Reason) -> Option<SignedDuration> {
    match (evidence.settings.startup_timeout, class_of(reason)) {
        _ if matches!(reason, Reason::ClusterUnavailable | Reason::NamespaceTerminating) => None,
        (Some(Timeout::After(timeout)), Class::StartUp | Class::InLine) => Some(timeout),
        (None, Class::StartUp) => Some(STARTUP),
        _ => None,
    }
}

/// A crash shows until the job has got over it. During a restart it does not come back once something else showed.
/// Returns when one that is held back is due.
fn show_crash(
    observed: &Observed,
    jobset: &JobSetFacts,
    relapses: &[Relapse],
    status: &mut TrainJobStatus,
    now: Timestamp,
) -> Option<Timestamp> {
    let waits_in_place = |relapse: &Relapse| {
        let is_main = relapse.container().is_some_and(|it| it.role == Role::Main);
        is_main && relapse.pod().restarts_in_place && relapse.mended_at.is_none()
    };
    let is_down = matches!(status.state, Some(State::Pending | State::Running)) && !jobset.trainer_is_up();
    if is_down && relapses.iter().any(waits_in_place) {
        status.state = Some(State::Restarting);
    }

    let failure = status.last_failure.as_ref();
    let was_showing = status.diagnosis.as_ref().is_some_and(|it| it.reason.class() == Class::Crash);
    // The rank that was lost is mostly about to report its own cause.
    let due = failure
        .filter(|it| it.reason == Reason::PeerLost && !was_showing)
        .and_then(|it| it.time.0.checked_add(HICCUP).ok());
    let is_news = is_failure_new(observed, status)
        || status.jobset_restarts() != Some(jobset.restarts())
        || due.is_some_and(|due| now.duration_since(due) <= HICCUP);
    let is_restarting = status.state == Some(State::Restarting) && (is_news || was_showing);
    let is_open = |failure: &&Failure| match jobset.restarts().saturating_sub(failure.attempt) {
        ..=0 => relapses.iter().any(|relapse| !relapse.is_aside()),
        restarts_since => is_restarting && restarts_since == 1,
    };
    let held_back = due.filter(|due| *due > now);
    let cause = failure.filter(is_open).filter(|_| held_back.is_none()).map(cause_of);
    let sidecar = || Some(cause_of(&relapses.iter().find(|it| it.is_aside() && it.failures > 1)?.crash.describe()));
    record(status, cause.or_else(sidecar), now);
    held_back
}

/// Records what holds an unfinished job up, or that nothing does.
pub(crate) fn record(status: &mut TrainJobStatus, cause: Option<Cause>, now: Timestamp) {
    conditions::remove(status, ConditionType::Stalled);
    record_since(status, cause, now, now);
}

fn record_since(status: &mut TrainJobStatus, cause: Option<Cause>, seen: Timestamp, now: Timestamp) {
    if let Some(cause) = cause.as_ref().filter(|cause| cause.reason().class() == Class::Misconfiguration) {
        let reason = cause.reason().to_string();
        conditions::set(status, conditions::new(ConditionType::Misconfigured, true, &reason, cause.message(), now));
        status.state = Some(State::Misconfigured);
    } else {
        conditions::remove(status, ConditionType::Misconfigured);
    }
    status.diagnosis = cause.map(|cause| cause.into_diagnosis(status.diagnosis.as_ref(), seen));
}

/// Kueue keeps a job suspended for as long as it is not admitted.
fn queued(observed: &Observed) -> Option<Cause> {
    let queue = observed.job.queue().filter(|_| observed.job.spec.suspend)?;
    Some(Cause::plain(Reason::Queued, format!("the job waits for its queue {queue:?} to admit it")))
}

fn jobset_in_the_way(observed: &Observed) -> Option<Cause> {
    let metadata = &observed.jobset.filter(|_| observed.live_jobset().is_none())?.metadata;
    let name = metadata.name.as_deref().unwrap_or_default();
    Some(Cause::name_taken("JobSet", name, observed.job.ownership_of(metadata)))
}
