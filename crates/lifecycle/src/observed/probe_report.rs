//! The latest report of one pod's probe.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::probe::{RankReport, Report};

use crate::time::{later, whole_seconds};

/// A rank that has stood still for this long may be named.
pub(crate) const NAMED_AFTER: SignedDuration = SignedDuration::from_secs(20);
/// A report tells how long ago something was, so two reports of one moment differ by their delays.
pub(crate) const JITTER: SignedDuration = SignedDuration::from_secs(4);

/// A report, with its durations turned into times on the operator's clock.
#[derive(Clone, Debug, PartialEq)]
pub struct ProbeReport {
    /// When it arrived.
    pub arrived: Timestamp,
    pub(crate) ranks: Vec<TimedRank>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TimedRank {
    pub report: RankReport,
    pub still_since: Timestamp,
    pub idle_since: Timestamp,
}

impl ProbeReport {
    /// `previous` is the same pod's last report. Its times are kept while they tell of the same moment, because a time
    /// that wavered would be written to the status again and again.
    pub fn new(Report { mut ranks }: Report, arrived: Timestamp, previous: Option<&Self>) -> Self {
        ranks.sort_by_key(|it| it.rank);
        ranks.dedup_by_key(|it| it.rank);
        let time = |seconds: u32, known: Option<Timestamp>| {
            let time = whole_seconds(later(arrived, -SignedDuration::from_secs(seconds.into())));
            known.filter(|known| time.duration_since(*known).abs() <= JITTER && seconds > 0).unwrap_or(time)
        };
        let timed = |report: RankReport| {
            let known = previous.and_then(|it| it.ranks.iter().find(|known| known.report.rank == report.rank));
            let known = known.filter(|known| known.report.groups == report.groups);
            TimedRank {
                still_since: time(report.still_seconds, known.map(|it| it.still_since)),
                idle_since: time(report.idle_seconds, known.map(|it| it.idle_since)),
                report,
            }
        };
        Self { arrived, ranks: ranks.into_iter().map(timed).collect() }
    }

    /// When the first of its ranks began to step.
    pub(crate) fn first_step(&self) -> Option<Timestamp> {
        let seconds = self.ranks.iter().filter_map(|it| it.report.stepping_seconds).max()?;
        Some(whole_seconds(later(self.arrived, -SignedDuration::from_secs(seconds.into()))))
    }

    /// True if a rank stands still for long enough that the diagnosis may change with each report.
    pub fn shows_standstill(&self) -> bool {
        let is_long = |seconds: u32| SignedDuration::from_secs(seconds.into()) >= NAMED_AFTER;
        self.ranks.iter().any(|it| it.report.is_stepping && is_long(it.report.still_seconds))
    }
}
