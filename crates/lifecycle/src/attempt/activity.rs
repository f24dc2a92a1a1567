//! The signs of progress of the running ranks: their logs, their reports and their probes.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::Diagnosis;

use super::{Attempt, Rank};
use crate::observed::{JITTER, LogActivity};
use crate::time::later;

/// The logs of at most this many pods count.
const MAX_LOGS: usize = 2048;
/// The `since` of a diagnosis with one of these reasons is the last sign of progress.
const QUIET_REASONS: [Reason; 3] = [Reason::NoProgress, Reason::RankGone, Reason::RendezvousFailing];
/// A silence is unusual for a job once it is this many times as long as its longest one before.
const UNUSUAL_SILENCE_FACTOR: i32 = 4;
/// Launchers back off, but a rank whose last try is older than this, and than the timeout, has got through.
const LONGEST_BACKOFF: SignedDuration = SignedDuration::from_mins(3);

/// A running rank, and what is known of its log.
#[derive(Clone, Copy)]
pub(crate) struct RankLog<'a> {
    pub rank: Rank<'a>,
    /// This is absent until the log of the container's current run has been read.
    pub activity: Option<&'a LogActivity>,
}

impl RankLog<'_> {
    /// When the log was last read. For one that never was, this is earlier than any other time.
    pub fn read_at(&self) -> Timestamp {
        self.activity.map_or(Timestamp::UNIX_EPOCH, |activity| activity.read_at)
    }

    pub fn last_progress(&self) -> Option<Timestamp> {
        self.activity?.last_progress
    }

    pub fn ends_in_nccl_setup(&self) -> bool {
        self.activity.is_some_and(|activity| activity.ends_in_nccl_setup)
    }

    pub fn is_unreadable(&self) -> bool {
        self.activity.is_some_and(|activity| !activity.is_readable)
    }

    /// How long the node can hold a line back, if the line-end probe limits that. A timeout that was cut to less than
    /// the probe's period applies as if there were no probe, unless a progress bar has been seen.
    pub fn longest_delay(&self, timeout: SignedDuration) -> Option<SignedDuration> {
        let activity = self.activity?;
        activity.line_end_period.filter(|period| *period <= timeout || activity.draws_bar)
    }

    fn is_named_in(&self, diagnosis: Option<&Diagnosis>) -> bool {
        diagnosis.is_some_and(|diagnosis| diagnosis.pods.contains(&self.rank.pod.name))
    }
}

/// What is known of the progress of an attempt whose ranks have all started.
pub(crate) struct Activity<'a> {
    /// The running ranks, of which there is at least one. The likeliest to print come first: the one that printed
    /// last, the first rank, the last rank, and then the others.
    pub logs: Vec<RankLog<'a>>,
    /// False if the caller reads no logs.
    pub reads_logs: bool,
    /// When the last rank started or ended. No progress is expected before that.
    pub start: Timestamp,
    /// The time of the last known sign of progress, or else `start`.
    pub quiet_since: Timestamp,
    /// The stored diagnosis, if it is about this very silence.
    pub stored_diagnosis: Option<&'a Diagnosis>,
    /// This is present if the job is judged by its reports, and not by its logs.
    pub reports: Option<Reports>,
    /// How long the logs must be silent for a stall. Some healthy jobs never print, so there may be no such limit.
    pub silence_limit: Option<SignedDuration>,
    /// This is present if the ranks have to meet, and no report shows that they have.
    pub rendezvous: Option<Rendezvous<'a>>,
}

/// The progress reports of a job that is expected to send more.
#[derive(Clone, Copy)]
pub(crate) struct Reports {
    pub latest: Timestamp,
    /// No report can have been missed since this time.
    pub received_since: Timestamp,
}

/// The two logs that show whether the ranks have met.
#[derive(Clone, Copy)]
pub(crate) struct Rendezvous<'a> {
    /// A rank that connects to the coordinator. If any is known to retry, this is one of those.
    pub client: RankLog<'a>,
    /// The first rank, which may still be busy with something else.
    pub server: RankLog<'a>,
    /// The time of the client's latest retry, if it is still trying.
    pub last_retry: Option<Timestamp>,
    pub timeout: SignedDuration,
    /// The stored diagnosis, if that already says that the ranks do not meet.
    pub stored_diagnosis: Option<&'a Diagnosis>,
}

impl<'a> Activity<'a> {
    pub(super) fn of(attempt: &Attempt<'a>) -> Option<Self> {
        // The other ranks wait for an evicted one, which may use its whole grace period.
        let grace_period_ends = attempt.ranks.iter().filter_map(|rank| rank.pod.stops_by());
        let start = grace_period_ends.fold(attempt.last_rank_change()?, Timestamp::max);

        // A restarted operator knows the last sign of progress only from the status.
        let stored = QUIET_REASONS.into_iter().find_map(|reason| attempt.stored_diagnosis(reason));
        let stored = stored.filter(|diagnosis| diagnosis.since.0 >= start);
        let logs = logs_by_likelihood(attempt, stored)?;
        let report = latest_report(attempt);
        let stored_since = stored.map(|diagnosis| diagnosis.since.0);
        let step = attempt.probes.last_active().filter(|step| Some(*step) > stored_since.map(|it| later(it, JITTER)));
        let signs = [logs[0].last_progress(), report, step, stored_since];
        let quiet_since = signs.into_iter().flatten().fold(start, Timestamp::max);

        let mut activity = Self {
            reads_logs: attempt.evidence.reads_logs,
            start,
            quiet_since,
            stored_diagnosis: stored.filter(|diagnosis| diagnosis.since.0 == quiet_since),
            reports: report.and_then(|latest| awaited_reports(attempt, latest)),
            silence_limit: silence_limit(attempt, &logs),
            rendezvous: None,
            logs,
        };
        if attempt.coordinator().is_some() && activity.logs.len() > 1 && report.is_none() {
            activity.rendezvous = attempt.timeouts.hang.and_then(|timeout| Rendezvous::of(&activity, timeout));
        }
        Some(activity)
    }

    /// True if the logs are read, and no reports take their place.
    pub fn is_judged_by_logs(&self) -> bool {
        self.reads_logs && self.reports.is_none()
    }

    /// When the job will have been quiet for this long.
    pub fn quiet_for(&self, duration: SignedDuration) -> Timestamp {
        later(self.quiet_since, duration)
    }

    /// True if every log was read after the job had been quiet for this long, and showed nothing new.
    pub fn was_silent_for(&self, duration: SignedDuration) -> bool {
        self.logs.iter().all(|log| !log.is_unreadable() && log.read_at() >= self.quiet_for(duration))
    }
}

impl<'a> Rendezvous<'a> {
    fn of(activity: &Activity<'a>, timeout: SignedDuration) -> Option<Self> {
        let last_retry_in = |log: &RankLog| {
            let read = log.activity.filter(|read| read.is_readable)?;
            let retry = read.last_retry?;
            let is_recent = read.read_at.duration_since(retry) <= LONGEST_BACKOFF.max(timeout);
            (is_recent && retry > activity.quiet_since).then_some(retry)
        };
        let stored = activity.stored_diagnosis.filter(|diagnosis| diagnosis.reason == Reason::RendezvousFailing);
        let logs = || activity.logs.iter().copied();
        let client =
            logs().max_by_key(|log| (last_retry_in(log).is_some(), log.is_named_in(stored), log.rank.pod.index))?;
        let server = logs().min_by_key(|log| log.rank.pod.index)?;
        Some(Self { client, server, last_retry: last_retry_in(&client), timeout, stored_diagnosis: stored })
    }
}

/// Returns `None` if no rank runs.
fn logs_by_likelihood<'a>(attempt: &Attempt<'a>, stored: Option<&Diagnosis>) -> Option<Vec<RankLog<'a>>> {
    let log_of = |rank: &Rank<'a>| {
        let activity = attempt.evidence.log_activity.get(&rank.pod.name);
        RankLog { rank: *rank, activity: activity.filter(|activity| Some(activity.started) == rank.running_since()) }
    };
    let mut logs: Vec<_> = attempt.running_ranks().map(log_of).collect();
    // Frameworks print on the first rank or on the last, so the last moves to second place.
    if logs.len() > 2 {
        logs[1..].rotate_right(1);
    }
    logs.truncate(MAX_LOGS);
    // Of several equals, `max_by_key` returns the last, so the list is reversed to get the first.
    let numbered = logs.iter().enumerate().rev();
    let (printed_last, _) = numbered.max_by_key(|(_, log)| (log.last_progress(), log.is_named_in(stored)))?;
    logs[..=printed_last].rotate_right(1);
    Some(logs)
}

/// The time of the latest report, unless that came from pods which have since been replaced.
fn latest_report(attempt: &Attempt) -> Option<Timestamp> {
    let first_pod = attempt.ranks.iter().map(|rank| rank.pod.created).min()?;
    let report = attempt.status.last_report_time.as_ref()?.0;
    (report >= first_pod).then_some(report)
}

/// After its last report a job may still evaluate or upload for long, so its logs count again.
fn awaited_reports(attempt: &Attempt, latest: Timestamp) -> Option<Reports> {
    // The SDK drops a report that follows another within 5 s, and often that is the one of 100%.
    let was_last = attempt.status.trainer_status.as_ref().is_some_and(|report| {
        report.progress_percentage >= Some(99) || report.estimated_remaining_seconds.is_some_and(|left| left <= 10)
    });
    if was_last {
        return None;
    }
    Some(Reports { latest, received_since: attempt.evidence.receives_reports_since? })
}

fn silence_limit(attempt: &Attempt, logs: &[RankLog]) -> Option<SignedDuration> {
    let timeout = attempt.timeouts.progress?;
    let was_asked_for = attempt.settings().progress_timeout.is_some() || attempt.settings().on_stall.is_some();
    let has_rank_left = attempt.coordinator().is_some() && attempt.ranks.iter().any(Rank::has_succeeded);
    if was_asked_for || has_rank_left {
        // A line that was printed just in time may show only with the probe's next line end.
        let delay = logs.iter().filter_map(|log| log.longest_delay(timeout)).max();
        return Some(timeout.saturating_add(delay.unwrap_or_default()));
    }
    // Otherwise a silence counts only if the job has logged for long enough to show that it is unusual.
    let steady = logs.iter().filter_map(|log| log.activity).filter(|activity| activity.span > timeout);
    let recent_gap = steady.max_by_key(|activity| activity.last_progress)?.longest_gap;
    let stored_gap = SignedDuration::from_secs(attempt.status.longest_silence_seconds.unwrap_or(0));
    Some(recent_gap.max(stored_gap).saturating_mul(UNUSUAL_SILENCE_FACTOR).max(timeout))
}

impl Attempt<'_> {
    /// The length in seconds of the diagnosed silence that the job has just come out of by itself, if it has.
    pub fn ended_silence_seconds(&self) -> Option<i64> {
        if !self.is_active {
            return None;
        }
        let since = self.stored_diagnosis(Reason::NoProgress)?.since.0;
        let same_runs = self.evidence.log_activity.values().filter(|activity| activity.started <= since);
        let last_line = same_runs.filter_map(|activity| activity.last_progress).max()?;
        (last_line > since).then(|| last_line.duration_since(since).as_secs())
    }
}
