//! Failures that keep coming, of one rank or of all together.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::Reason;
use trainyard_api::runtime::Step;
use trainyard_api::trainjob::Failure;

use super::ranks::{Rank, Standing, worker};
use super::{Finding, Hang, Watch, later};
use crate::Cause;
use crate::crash::Relapse;
use crate::time::RETRY;

pub(crate) const LOOP_FAILURES: i32 = 3;
/// The kubelet, too, forgets a container's failures once it has run for this long.
pub(crate) const SHORT_RUN: SignedDuration = SignedDuration::from_mins(10);

/// Where a rank is started again alone.
pub(super) fn of_rank(watch: &Watch, relapses: &[Relapse]) -> Finding {
    // A rank that does not wait for the others fails until they are there.
    let first_starts = watch.running().filter(|rank| rank.failed.is_none()).filter_map(Rank::running_since);
    let all_there = watch.settled_since().map(|_| first_starts.max().unwrap_or(Timestamp::UNIX_EPOCH));
    let is_looping = |relapse: &&Relapse| {
        let name = worker(watch.jobset, relapse.pod()).map(|it| &it.name);
        relapse.failures >= LOOP_FAILURES
            && relapse.crash.counts_towards_loop()
            && all_there.is_some_and(|time| time <= relapse.crash.started())
            && relapse.container().is_some_and(|it| Some(&it.name) == name)
            && watch.ranks.iter().any(|rank| rank.pod.job_uid == relapse.pod().job_uid)
    };
    let worst = relapses.iter().filter(is_looping).min_by_key(|it| (it.crash.is_second_hand(), -it.failures));
    let Some(relapse) = worst else { return Finding::default() };
    // Until then the diagnosis is the crash itself. A pod's status has the time of its last failure only.
    let due = later(relapse.first_failed.min(relapse.pod().created), watch.shortest_timeout());
    if due > watch.now {
        return Finding { hang: None, requeue_at: Some(due) };
    }
    let own = relapse.crash.describe();
    // The stored one may have its cause from a log that was read before.
    let failure = watch.status.last_failure.as_ref().filter(|it| (&it.pod, &it.time) == (&own.pod, &own.time));
    let summary = format!("a rank has failed {} times", relapse.failures);
    Finding::of(Some(looping(watch, &summary, failure.unwrap_or(&own))))
}

/// Where each failure restarts the JobSet, only the status remembers them.
pub(super) fn of_group(watch: &Watch) -> Finding {
    let status = watch.status;
    let fresh_start = status.last_fresh_start();
    let trainer = watch.jobset.trainer().map(|_| Step::Trainer.container_name());
    let is_looping = |failure: &&Failure| {
        failure.short_attempts >= LOOP_FAILURES
            && failure.container.as_ref().zip(trainer).is_none_or(|(its, trainer)| its == trainer)
            && failure.attempt.saturating_add(1) >= watch.jobset.restarts()
            && Some(&failure.time) > fresh_start
    };
    let Some(failure) = status.last_failure.as_ref().filter(is_looping) else { return Finding::default() };
    let starts = watch.ranks.iter().map(|rank| rank.running_since().filter(|since| *since >= failure.time.0));
    let mended_at = if watch.held(&[Reason::CrashLoop]).is_none() {
        Some(later(failure.time.0, RETRY))
    } else if watch.ranks.iter().any(|rank| matches!(rank.standing, Standing::Done(time) if time > failure.time.0)) {
        return Finding::default();
    } else {
        starts.collect::<Option<Vec<_>>>().and_then(|all| all.into_iter().max()).map(|since| later(since, RETRY))
    };
    if mended_at.is_some_and(|time| time <= watch.now) {
        return Finding::default();
    }
    let hang = looping(watch, &format!("{} attempts in a row have failed early", failure.short_attempts), failure);
    Finding { hang: Some(hang), requeue_at: mended_at }
}

fn looping(watch: &Watch, summary: &str, failure: &Failure) -> Hang {
    let cause = Cause::new(Reason::CrashLoop, format!("{summary}; last, {}", failure.message), &failure.hint);
    let since = watch.held(&[Reason::CrashLoop]).map_or(failure.time.0, |held| held.since.0);
    Hang::stall(cause.in_pods([failure.pod.as_str()]), since)
}
