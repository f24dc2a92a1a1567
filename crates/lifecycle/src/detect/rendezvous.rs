//! The ranks keep trying to reach their coordinator.
//!
//! A healthy rank retries until the first pod is up, and may never print again. So a retry counts only if it was
//! logged after the timeout had passed with no progress anywhere.

use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Reason;

use super::Finding;
use crate::attempt::Attempt;
use crate::cause::Cause;

pub(crate) fn detect(attempt: &Attempt, now: Timestamp) -> Vec<Finding> {
    Vec::from_iter(find(attempt, now))
}

fn find(attempt: &Attempt, now: Timestamp) -> Option<Finding> {
    let activity = attempt.activity.as_ref().filter(|activity| activity.is_judged_by_logs())?;
    let rendezvous = activity.rendezvous?;
    let (client, server, timeout) = (rendezvous.client, rendezvous.server, rendezvous.timeout);
    if client.is_unreadable() || server.is_unreadable() {
        return None;
    }
    if client.activity.is_none() || server.activity.is_none() {
        return rendezvous.stored_diagnosis.map(|stored| Finding::unconfirmed(stored, attempt, now));
    }
    // A launcher that backs off may not have retried lately. If the job is stuck anyway, an earlier retry says why.
    let is_silent = attempt.timeouts.progress.is_some_and(|timeout| activity.was_silent_for(timeout));
    let is_known_stuck = is_silent || rendezvous.stored_diagnosis.is_some();
    let retries_count_from = activity.quiet_for(if is_known_stuck { timeout / 2 } else { timeout });
    if rendezvous.last_retry? < retries_count_from || server.read_at() < activity.quiet_for(timeout) {
        return None;
    }
    let (name, address) = (&client.rank.pod.name, attempt.coordinator()?);
    let message = format!("the ranks have not met within {timeout:#}: pod {name} keeps trying to reach {address}");
    let cause = Cause::plain(Reason::RendezvousFailing, message).in_pods([name.as_str()]);
    Some(Finding::stall(cause, activity.quiet_since, now))
}
