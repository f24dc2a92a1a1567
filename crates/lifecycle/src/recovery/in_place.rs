//! Decides whether the ranks restart in their pods, or the pods exit so that JobSet makes new ones.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::{CauseClass, Reason};
use trainyard_api::supervisor::RunState;
use trainyard_api::trainjob::{Failure, Launch};

use super::{Response, nodes};
use crate::attempt::{Attempt, SILENT_AFTER, Supervision};
use crate::cause::{Cause, shorten};
use crate::observed::PodFacts;
use crate::time::{SETTLE_TIME, later};

/// A rank can notice that its peer has died before that peer's torchrun has ended.
const CULPRIT_DELAY: SignedDuration = SignedDuration::from_secs(2);

/// The result is absent unless a torchrun has failed and waits for an order.
pub(super) fn after_crash(attempt: &Attempt, now: Timestamp) -> Option<Response> {
    let pods = attempt.supervision.as_ref().filter(|it| it.launch.is_none_or(|launch| launch.exit_time.is_none()))?;
    let failed = pods.members.iter().filter(|pod| pod.has_failed_in_place());
    let failed_at = failed.filter_map(|pod| Some(pod.supervisor.as_ref()?.since)).min()?;
    let failure = attempt.last_failure.as_ref()?;
    let exit = || {
        // A pod on a dead node would hold up the new pods, unless it has been given up before its Job is deleted.
        if pods.left_behind().any(|pod| pods.has_fallen_silent(pod, now)) {
            return Some(Response::Wait);
        }
        let stored = pods.launch.cloned().unwrap_or(Launch { job_uid: pods.job.uid.clone(), ..Launch::default() });
        Some(Response::Launch(Launch { exit_time: Some(Time(now)), ..stored }))
    };
    if !are_all_there(attempt, pods) {
        return exit();
    }

    let may_be_victim = failure.class == Some(CauseClass::Symptom) || failure.may_be_symptom;
    // The culprit of a timeout has had all that time to show a failure of its own, or to fall silent.
    let has_waited = failure.reason == Reason::CollectiveTimeout && failure.culprits.len() == 1;
    // A victim's culprit may be a node that has died, and only a later report from each pod rules that out.
    let alive_after = if has_waited { later(failed_at, -SETTLE_TIME) } else { failed_at };
    let is_heard = |pod: &&PodFacts| {
        pod.supervisor.as_ref().is_some_and(|it| !may_be_victim || pod.has_failed_in_place() || it.heard > alive_after)
    };
    if !pods.members.iter().all(is_heard) {
        let patience = if pods.is_elastic() { SILENT_AFTER.saturating_add(SETTLE_TIME) } else { SETTLE_TIME };
        return if now <= later(failed_at, patience) { Some(Response::Wait) } else { exit() };
    }
    let may_find_culprit = may_be_victim && !has_waited && !pods.members.iter().all(|pod| pod.has_failed_in_place());
    if may_find_culprit && now < later(failed_at, CULPRIT_DELAY) {
        return Some(Response::Wait);
    }
    let Some(charged) = charged_restarts(attempt).filter(|_| may_help(attempt, failure)) else { return exit() };
    Some(Response::RestartInPlace(next_launch(attempt, pods, &failure.message, now), charged))
}

/// The launch for a stall that `on-stall` restarts, if that can be done in place.
pub(super) fn after_stall(attempt: &Attempt, cause: &Cause, now: Timestamp) -> Option<Launch> {
    let pods = attempt.supervision.as_ref()?;
    let is_of_ranks = matches!(cause.reason(), Reason::RankBehind | Reason::RanksDisagree | Reason::NoProgress);
    let answers = |pod: &&PodFacts| pod.is_in(RunState::Running) && !pods.is_silent(pod, now);
    // A line of output may be a step that the probe has not seen, and is taken for one once.
    let has_printed = attempt.activity.as_ref().is_some_and(|it| it.logs[0].last_progress().is_some());
    let has_trained = attempt.has_stepped() || (has_printed && pods.launch.is_none_or(|it| it.message.is_none()));
    let is_possible = is_of_ranks && are_all_there(attempt, pods) && pods.members.iter().all(answers) && has_trained;
    let must_move = attempt.fault_of_finding(cause, now).is_some_and(|fault| nodes::must_move(attempt, &fault));
    (is_possible && !must_move)
        .then(|| Launch { is_graceful: true, ..next_launch(attempt, pods, cause.message(), now) })
}

fn are_all_there(attempt: &Attempt, pods: &Supervision) -> bool {
    let is_there = |pod: &&PodFacts| pod.is_active() && attempt.lost_node_of(pod).is_none();
    pods.members.len() == pods.size && pods.members.iter().all(is_there) && !pods.is_finishing
}

/// New pods may get past what the same ones would only meet again.
fn may_help(attempt: &Attempt, failure: &Failure) -> bool {
    let has_trained = attempt.has_stepped() || !failure.progress.is_empty();
    let must_move = attempt.fault_of_failure().is_some_and(|fault| nodes::must_move(attempt, &fault));
    has_trained && failure.class != Some(CauseClass::Node) && !must_move
}

/// The count of restarts with this one, if the budget allows it.
fn charged_restarts(attempt: &Attempt) -> Option<i32> {
    let jobset = attempt.jobset?;
    let charged = attempt.status.charged_restarts.unwrap_or(0).max(jobset.counted_restarts);
    (charged < jobset.unreached_max_restarts?).then_some(charged + 1)
}

/// The next attempt, on the same pods.
pub(super) fn next_launch(attempt: &Attempt, pods: &Supervision, message: &str, now: Timestamp) -> Launch {
    // Times have whole seconds, and a failure must not pass for one of the attempt after it.
    let after_failure = attempt.last_failure.as_ref().map(|it| later(it.time.0, SignedDuration::from_secs(1)));
    let launch = Launch {
        job_uid: pods.job.uid.clone(),
        attempt: attempt.number.saturating_add(attempt.status.own_restarts()).saturating_add(1),
        start_time: Some(Time(after_failure.map_or(now, |time| time.clamp(now, later(now, SETTLE_TIME))))),
        message: Some(shorten(message.into())),
        ..Launch::default()
    };
    if attempt.jobset.is_some_and(|it| it.min_nodes.is_some()) { on_pods(launch, &pods.members) } else { launch }
}

pub(super) fn on_pods(launch: Launch, pods: &[&PodFacts]) -> Launch {
    let address = pods.first().and_then(|pod| pod.ip).map(|ip| ip.to_string());
    Launch { pods: Some(pods.iter().map(|pod| pod.name.clone()).collect()), address, ..launch }
}
