//! Which logs of running ranks to read, and when. A healthy job of any size costs one read for each timeout.

use k8s_openapi::jiff::{SignedDuration, Timestamp};

use super::{Activity, Attempt, RankLog};
use crate::observed::LogTailRequest;
use crate::time::{later, next_after};

/// One reconcile reads at most this many logs.
const BATCH: usize = 16;
/// A rendezvous is checked after each of this many timeouts. Launchers give up by themselves within 20 minutes.
const RENDEZVOUS_CHECKS: i32 = 4;

/// Logs that are due to be read from some time on.
struct Read<'a> {
    at: Timestamp,
    logs: Vec<RankLog<'a>>,
}

impl<'a> Attempt<'a> {
    /// The next batch of logs that are due.
    pub fn log_tails_due(&self, now: Timestamp) -> Vec<LogTailRequest> {
        let due = self.reads(now).into_iter().filter(|read| read.at <= now).flat_map(|read| read.logs);
        let mut requests = Vec::new();
        for request in due.filter_map(|log| self.request_for(&log)) {
            if !requests.contains(&request) {
                requests.push(request);
            }
            if requests.len() == BATCH {
                break;
            }
        }
        requests
    }

    pub(super) fn next_log_read(&self, now: Timestamp) -> Option<Timestamp> {
        next_after(now, self.reads(now).into_iter().map(|read| Some(read.at)))
    }

    fn request_for(&self, RankLog { rank, .. }: &RankLog) -> Option<LogTailRequest> {
        let host = self.coordinator().map(|coordinator| coordinator.host.as_str());
        Some(LogTailRequest::new(rank.pod, rank.container?, rank.running_since()?, host, self.timeouts.progress))
    }

    fn reads(&self, now: Timestamp) -> Vec<Read<'a>> {
        let Some(activity) = self.activity.as_ref().filter(|activity| activity.is_judged_by_logs()) else {
            return Vec::new();
        };
        let mut reads = Vec::from_iter(for_rendezvous(activity, self.timeouts.progress, now));
        if let Some(timeout) = self.timeouts.progress {
            reads.extend(for_silence(activity, timeout));
        }
        reads
    }
}

fn for_rendezvous<'a>(
    activity: &Activity<'a>,
    progress_timeout: Option<SignedDuration>,
    now: Timestamp,
) -> Option<Read<'a>> {
    let rendezvous = activity.rendezvous?;
    let (client, server, timeout) = (rendezvous.client, rendezvous.server, rendezvous.timeout);
    if rendezvous.last_retry.is_some() || rendezvous.stored_diagnosis.is_some() {
        let again = later(client.read_at().min(server.read_at()), interval_while_stalled(timeout));
        return Some(Read { at: again.max(activity.quiet_for(timeout)), logs: vec![client, server] });
    }
    // With equal timeouts, the check for silence comes just as soon.
    if Some(timeout) == progress_timeout {
        return None;
    }
    let at = later(client.read_at().max(activity.start), timeout);
    let checks_end = later(activity.start, timeout.saturating_mul(RENDEZVOUS_CHECKS + 1));
    (at.max(now) < checks_end).then(|| Read { at, logs: vec![client] })
}

fn for_silence<'a>(activity: &Activity<'a>, timeout: SignedDuration) -> Vec<Read<'a>> {
    if !activity.was_silent_for(timeout) {
        return vec![confirm_silence(activity, timeout, timeout)];
    }
    // The end of a silence is looked for in the log that printed last, and in the others by turns.
    let first = activity.logs[0];
    let longest_unread = activity.logs.iter().copied().min_by_key(RankLog::read_at).unwrap_or(first);
    let look_for_end = |interval| Read { at: later(first.read_at(), interval), logs: vec![first, longest_unread] };
    match activity.silence_limit {
        Some(limit) if activity.was_silent_for(limit) => vec![look_for_end(interval_while_stalled(timeout))],
        Some(limit) => vec![confirm_silence(activity, limit, timeout), look_for_end(timeout)],
        None => vec![look_for_end(timeout)],
    }
}

/// The next read that it takes to show a silence of this length. In a healthy job the first log shows progress, which
/// ends the matter. Only if it does not are the others read.
fn confirm_silence<'a>(activity: &Activity<'a>, length: SignedDuration, timeout: SignedDuration) -> Read<'a> {
    let (at, first) = (activity.quiet_for(length), activity.logs[0]);
    if first.read_at() < at {
        return Read { at, logs: vec![first] };
    }
    let unreadable = activity.logs.iter().copied().filter(RankLog::is_unreadable);
    let Some(longest_untried) = unreadable.clone().min_by_key(RankLog::read_at) else {
        return Read { at, logs: activity.logs.iter().copied().filter(|log| log.read_at() < at).collect() };
    };
    // While one log cannot be read, the others could prove nothing, so that one is tried again after a pause.
    let last_try = unreadable.map(|log| log.read_at()).fold(at, Timestamp::max);
    let pause = SignedDuration::from_secs((timeout.as_secs() / 4).max(1));
    Read { at: later(last_try, pause), logs: vec![first, longest_untried] }
}

/// The time between two reads that look for the end of a stall.
fn interval_while_stalled(timeout: SignedDuration) -> SignedDuration {
    SignedDuration::from_secs((timeout.as_secs() / 5).clamp(1, 60))
}
