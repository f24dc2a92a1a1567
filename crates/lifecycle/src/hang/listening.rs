//! Whether running ranks get on, and which of their logs must be read to know.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::Diagnosis;

use super::ranks::Rank;
use super::{Finding, LogActivity, LogTailRequest, Watch, later, rendezvous, silence};

/// The most logs that one look reads.
const BATCH: usize = 16;
/// The most pods whose logs count.
const MAX_PODS: usize = 2048;
/// The diagnoses whose `since` is the last sign of progress.
const QUIET: [Reason; 3] = [Reason::NoProgress, Reason::RankGone, Reason::RendezvousFailing];

/// A running rank, and the latest read of its log.
#[derive(Clone, Copy)]
pub(super) struct RankLog<'a> {
    pub rank: &'a Rank<'a>,
    pub pulse: Option<&'a LogActivity>,
}

impl RankLog<'_> {
    /// The start of time if it has not been read.
    pub fn read_at(&self) -> Timestamp {
        self.pulse.map_or(Timestamp::UNIX_EPOCH, |pulse| pulse.read_at)
    }

    pub fn progress(&self) -> Option<Timestamp> {
        self.pulse?.progress
    }

    /// How long a line can be held back, where that is known. A timeout that was cut to less than that applies as if
    /// there were no probe, unless a bar has been seen.
    pub fn longest_delay(&self, timeout: SignedDuration) -> Option<SignedDuration> {
        let pulse = self.pulse?;
        pulse.longest_delay.filter(|delay| *delay <= timeout || pulse.draws_bar)
    }

    pub fn is_unreadable(&self) -> bool {
        self.pulse.is_some_and(|pulse| !pulse.is_readable)
    }
}

/// Logs to read, from that time on.
pub(super) type Errand<'a> = (Timestamp, Vec<RankLog<'a>>);

/// A job whose ranks have all started.
pub(super) struct Listening<'a> {
    pub watch: &'a Watch<'a>,
    /// The likeliest to print come first: the one that did last, the first rank, the last, and then the rest.
    pub voices: Vec<RankLog<'a>>,
    /// When the last rank started or ended.
    pub start: Timestamp,
    /// The latest report of these ranks.
    pub report: Option<Timestamp>,
    /// The last sign of progress that is known.
    pub quiet_since: Timestamp,
    pub coordinator: Option<String>,
}

impl<'a> Listening<'a> {
    pub fn to(watch: &'a Watch<'a>) -> Option<Self> {
        // The others wait for an evicted rank, which may use its whole grace period.
        let stops = watch.ranks.iter().filter_map(|rank| rank.pod.stops_by());
        let start = stops.fold(watch.settled_since()?, Timestamp::max);
        let pulse_of = |rank: &Rank| {
            watch.evidence.log_activity.get(&rank.pod.name).filter(|pulse| Some(pulse.started) == rank.running_since())
        };
        let mut voices: Vec<_> = watch.running().map(|rank| RankLog { rank, pulse: pulse_of(rank) }).collect();
        voices.get_mut(1..)?.rotate_right(usize::from(watch.running().nth(1).is_some()));
        voices.truncate(MAX_PODS);
        let held = watch.held(&QUIET).filter(|held| held.since.0 >= start);
        let is_named = |voice: &RankLog| held.is_some_and(|held| held.pods.contains(&voice.rank.pod.name));
        let (talker, _) = voices.iter().enumerate().rev().max_by_key(|(_, it)| (it.progress(), is_named(it)))?;
        voices[..=talker].rotate_right(1);

        let made = watch.ranks.iter().map(|rank| rank.pod.created).min();
        let report = watch.status.last_report_time.as_ref().map(|it| it.0).filter(|time| Some(*time) >= made);
        let signs = [voices[0].progress(), report, held.map(|held| held.since.0)];
        let quiet_since = signs.into_iter().flatten().fold(start, Timestamp::max);
        Some(Self {
            watch,
            voices,
            start,
            report,
            quiet_since,
            coordinator: watch.jobset.coordinator.as_ref().map(ToString::to_string),
        })
    }

    pub fn finding(&self) -> Finding {
        if let Some(report) = self.awaited_report() {
            return silence::of_reports(self, report);
        }
        let hang = rendezvous::hang(self).or_else(|| silence::hang(self)).filter(|_| self.watch.evidence.reads_logs);
        let times = self.errands().into_iter().map(|(time, _)| time);
        Finding { hang, requeue_at: times.filter(|time| *time > self.watch.now).min() }
    }

    pub fn log_tails_to_read(&self) -> Vec<LogTailRequest> {
        let due = self.errands().into_iter().filter(|(time, _)| *time <= self.watch.now).flat_map(|(_, voices)| voices);
        let (mut checks, timeout) = (Vec::new(), self.watch.progress_timeout());
        for check in due.filter_map(|voice| LogTailRequest::of(voice.rank, self.coordinator.as_deref(), timeout)) {
            if checks.len() < BATCH && !checks.contains(&check) {
                checks.push(check);
            }
        }
        checks
    }

    /// The latest report, if more should follow. After the last, a job may still evaluate or upload for long.
    fn awaited_report(&self) -> Option<Timestamp> {
        // The SDK drops a report that follows another within 5 s, and often that is the one of 100.
        let is_done = self.watch.status.trainer_status.as_ref().is_some_and(|it| {
            it.progress_percentage >= Some(99) || it.estimated_remaining_seconds.is_some_and(|seconds| seconds <= 10)
        });
        self.report.filter(|_| self.watch.evidence.receives_reports_since.is_some() && !is_done)
    }

    fn errands(&self) -> Vec<Errand<'a>> {
        if !self.watch.evidence.reads_logs || self.awaited_report().is_some() {
            return Vec::new();
        }
        rendezvous::errand(self).into_iter().chain(silence::errands(self)).collect()
    }

    /// The stored diagnosis, if it has one of these reasons and nothing since shows progress.
    pub fn held(&self, reasons: &[Reason]) -> Option<&'a Diagnosis> {
        self.watch.held(reasons).filter(|held| held.since.0 == self.quiet_since)
    }

    /// When the job will have been quiet for this long.
    pub fn after(&self, duration: SignedDuration) -> Timestamp {
        later(self.quiet_since, duration)
    }
}

/// Between two reads that wait for the end of a hang.
pub(super) fn recheck_interval(timeout: SignedDuration) -> SignedDuration {
    SignedDuration::from_secs((timeout.as_secs() / 5).clamp(1, 60))
}
