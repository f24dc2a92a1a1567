//! What the times in the end of a running container's log say. None of its text is kept.

use std::collections::BTreeMap;

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use super::later;
use super::ranks::Rank;
use super::rendezvous::{self, Line};
use crate::time::BLIP;
use crate::whole_seconds;

/// The latest [`LogActivity`] of each pod, by its name.
pub type LogActivityByPod = BTreeMap<String, LogActivity>;

/// A running container whose log is due to be read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LogTailRequest {
    /// The pod's name.
    pub pod: String,
    /// The container's name.
    pub container: String,
    /// Where our probe ends the lines, how many of the last entries reach past its empty ones. Of each line, only the
    /// start is needed then.
    pub entries: Option<i64>,
    started: Timestamp,
    coordinator: Option<String>,
    clock_lag: SignedDuration,
    line_ends: Option<SignedDuration>,
}

/// The end of a log, with the time that the node puts before each line.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct LogTail {
    /// Up to [`LogTail::LINES`] entries, cut off after [`LogTail::BYTES`]; or else those of [`LogTailRequest::entries`].
    pub text: String,
    /// The very last entry, if `text` [is open](LogTail::is_open).
    pub last: String,
}

/// What one read showed, in whole seconds.
#[derive(Clone, Debug, PartialEq)]
pub struct LogActivity {
    /// Tells one run of the container from the next.
    pub(super) started: Timestamp,
    pub(super) read_at: Timestamp,
    pub(super) is_readable: bool,
    /// Its last line that shows progress.
    pub(super) progress: Option<Timestamp>,
    /// Its last try to reach the coordinator, if nothing has followed.
    pub(super) retry: Option<Timestamp>,
    /// For how long it has been logging.
    pub(super) span: SignedDuration,
    pub(super) longest_gap: SignedDuration,
    /// The period of the probe that ends its lines, once that has been seen to work.
    pub(super) longest_delay: Option<SignedDuration>,
    /// Whether a line of it was ever redrawn.
    pub(super) draws_bar: bool,
    was_empty: bool,
}

impl LogTail {
    /// Enough to see past a retry with its stack trace, and to show a rhythm.
    pub const LINES: u8 = 100;
    /// Four of the entries that a container runtime cuts a long line into.
    pub const BYTES: u32 = 64 * 1024;

    /// Whether the latest time may be missing. The server cuts off a log's end, and not its start; and a line has only
    /// the time of its first entry, however many a progress bar has added since.
    pub fn is_open(text: &str) -> bool {
        let last = text.trim_end_matches('\n').rsplit('\n').next().unwrap_or_default();
        let is_long = text.len().max(last.len() * 4) >= Self::BYTES as usize;
        !text.is_empty() && (!text.ends_with('\n') || is_long || last.trim_end().contains('\r'))
    }

    /// Each line with its time.
    pub fn lines(&self) -> impl Iterator<Item = (Timestamp, &str)> {
        self.text.lines().chain(self.last.lines()).filter_map(|line| {
            let (time, text) = line.split_once(' ')?;
            Some((whole_seconds(time.parse().ok()?), text))
        })
    }
}

impl LogTailRequest {
    pub(super) fn of(rank: &Rank, coordinator: Option<&str>, timeout: Option<SignedDuration>) -> Option<Self> {
        let line_ends = rank.container?.line_ends;
        // Each period adds a line to each of two streams, and the read must reach back two timeouts.
        let empty =
            |period: SignedDuration| 4 * (timeout.unwrap_or_default().as_secs() / period.as_secs()).min(1 << 20);
        Some(Self {
            pod: rank.pod.name.clone(),
            container: rank.container?.name.clone(),
            entries: line_ends.map(|period| i64::from(LogTail::LINES) + empty(period)),
            clock_lag: rank.pod.clock_lag,
            line_ends,
            started: rank.running_since()?,
            coordinator: coordinator.and_then(|address| address.split(':').next()).map(str::to_owned),
        })
    }

    /// `tail` is absent if the log could not be read. `now` is when the read began.
    pub fn record(self, tail: Option<&LogTail>, now: Timestamp, log_activity: &mut LogActivityByPod) {
        let before = log_activity.remove(&self.pod).filter(|it| it.started == self.started);
        let mut pulse = before.unwrap_or(LogActivity {
            started: self.started,
            read_at: now,
            is_readable: false,
            progress: None,
            retry: None,
            span: SignedDuration::ZERO,
            longest_gap: SignedDuration::ZERO,
            longest_delay: None,
            draws_bar: false,
            was_empty: true,
        });
        pulse.read_at = whole_seconds(now);
        // A node that cannot find the log says so in a line with no time.
        let tail = tail.filter(|tail| tail.text.is_empty() || tail.lines().next().is_some());
        pulse.is_readable = tail.is_some();
        if let Some(tail) = tail {
            self.hear(tail, &mut pulse);
        }
        log_activity.insert(self.pod, pulse);
    }

    /// A log that has only the probe's lines, and lacks its first ones, was rotated because much had been written.
    fn rotated_at(&self, tail: &LogTail) -> Option<Timestamp> {
        let first = later(tail.lines().next()?.0, self.clock_lag);
        let is_late = first.duration_since(self.started) > self.line_ends?.saturating_mul(2).saturating_add(BLIP);
        let is_whole = i64::try_from(tail.lines().count()).ok()? < self.entries?;
        (is_late && is_whole && tail.lines().all(|(_, text)| text.is_empty())).then_some(first)
    }

    fn hear(&self, tail: &LogTail, pulse: &mut LogActivity) {
        // Only the newest file of a log is served, and a node begins one when much was written.
        let was_rotated = tail.text.is_empty() && !pulse.was_empty;
        pulse.was_empty = tail.text.is_empty();
        pulse.retry = None;
        let mut times = Vec::from_iter(was_rotated.then_some(pulse.read_at));
        times.extend(self.rotated_at(tail).map(|time| time.min(pulse.read_at)));
        let mut is_retrying = false;
        for (time, text) in tail.lines() {
            if text.is_empty() && self.line_ends.is_some() {
                pulse.longest_delay = self.line_ends;
                continue;
            }
            pulse.draws_bar |= text.contains('\r');
            // A node's clock may be behind or ahead.
            let time = later(time, self.clock_lag).min(pulse.read_at);
            match rendezvous::classify(text, self.coordinator.as_deref()) {
                Line::Retry => (pulse.retry, is_retrying) = (Some(time), true),
                Line::Aside => is_retrying = true,
                Line::Blank if is_retrying => {}
                Line::Blank | Line::Progress => {
                    (pulse.retry, is_retrying) = (None, false);
                    times.push(time);
                }
            }
        }
        let (Some(first), Some(last)) = (times.first(), times.last()) else { return };
        let is_whole = pulse.progress.is_none() && tail.last.is_empty() && tail.lines().count() < LogTail::LINES.into();
        let began = if is_whole { *first } else { pulse.progress.map_or(self.started, |it| it - pulse.span) };
        let gaps = times.windows(2).map(|pair| pair[1].duration_since(pair[0]));
        pulse.longest_gap = gaps.max().unwrap_or(pulse.longest_gap);
        let latest = pulse.progress.map_or(*last, |before| before.max(*last));
        (pulse.span, pulse.progress) = (latest.duration_since(began), Some(latest));
    }
}
