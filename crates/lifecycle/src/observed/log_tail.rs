//! The end of a running container's log. Only the times of its lines are kept, and none of its text.

use std::collections::BTreeMap;

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use super::{ContainerFacts, PodFacts};
use crate::logs::rendezvous::{self, Line};
use crate::time::{NODE_DELAY, later, whole_seconds};

/// The latest [`LogActivity`] of each pod, by the pod's name.
pub type LogActivityByPod = BTreeMap<String, LogActivity>;

/// Names a running container whose log the caller should read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LogTailRequest {
    /// The pod's name.
    pub pod: String,
    /// The container's name.
    pub container: String,
    /// If the container has the line-end probe, this many entries must be read to see past the probe's empty lines.
    /// Only the start of each line is needed then.
    pub entries: Option<i64>,
    started: Timestamp,
    coordinator_host: Option<String>,
    clock_lag: SignedDuration,
    line_end_period: Option<SignedDuration>,
}

/// The end of a log, with the time that the node puts before each line.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct LogTail {
    /// The last [`LogTailRequest::entries`], or else up to [`LogTail::LINES`] entries cut off at [`LogTail::BYTES`].
    pub text: String,
    /// The very last entry, if `text` [may lack it](LogTail::is_open).
    pub last: String,
}

/// What the reads of one container's log have shown. Its times have whole seconds.
#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::struct_excessive_bools, reason = "each is a fact of its own")]
pub struct LogActivity {
    /// When the container started, which tells one of its runs from the next.
    pub(crate) started: Timestamp,
    pub(crate) read_at: Timestamp,
    pub(crate) is_readable: bool,
    /// The time of the last line that shows progress.
    pub(crate) last_progress: Option<Timestamp>,
    /// The time of the last try to reach the coordinator, if no progress has followed it.
    pub(crate) last_retry: Option<Timestamp>,
    /// The time from the first line to the last.
    pub(crate) span: SignedDuration,
    /// The longest time between two of the lines that were read last.
    pub(crate) longest_gap: SignedDuration,
    /// The period of the line-end probe, once its lines have been seen. No output is held back for longer.
    pub(crate) line_end_period: Option<SignedDuration>,
    /// True once a line was redrawn with a carriage return.
    pub(crate) draws_bar: bool,
    /// True if the last line is one of those with which NCCL connects the GPUs.
    pub(crate) ends_in_nccl_setup: bool,
    was_empty: bool,
}

impl LogTail {
    /// This many lines reach past a retry with its stack trace, and show how often the job logs.
    pub const LINES: u8 = 100;
    /// This holds four of the entries that a container runtime cuts a long line into.
    pub const BYTES: u32 = 64 * 1024;

    /// True if the time of the latest output may be missing from `text`. The server cuts off a log's end rather than
    /// its start, and a line has only the time of its first entry, however many a progress bar has added since.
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

    /// False for the line without a time by which a node says that it cannot find the log.
    fn is_log(&self) -> bool {
        self.text.is_empty() || self.lines().next().is_some()
    }
}

impl LogTailRequest {
    pub(crate) fn new(
        pod: &PodFacts,
        container: &ContainerFacts,
        started: Timestamp,
        coordinator_host: Option<&str>,
        progress_timeout: Option<SignedDuration>,
    ) -> Self {
        // Each period adds an empty line to each of two streams, and the read must reach back two timeouts.
        let empty_lines = |period: SignedDuration| {
            let periods = progress_timeout.unwrap_or_default().as_secs() / period.as_secs();
            4 * periods.min(1 << 20)
        };
        Self {
            pod: pod.name.clone(),
            container: container.name.clone(),
            entries: container.line_end_period.map(|period| i64::from(LogTail::LINES) + empty_lines(period)),
            started,
            coordinator_host: coordinator_host.map(str::to_owned),
            clock_lag: pod.clock_lag,
            line_end_period: container.line_end_period,
        }
    }

    /// Adds the result of the read to `all`. `tail` is absent if the log could not be read, and `now` is when the read
    /// began.
    pub fn record(self, tail: Option<&LogTail>, now: Timestamp, all: &mut LogActivityByPod) {
        let of_this_run = all.remove(&self.pod).filter(|activity| activity.started == self.started);
        let mut activity = of_this_run.unwrap_or(LogActivity::unread(self.started));
        let tail = tail.filter(|tail| tail.is_log());
        activity.read_at = whole_seconds(now);
        activity.is_readable = tail.is_some();
        if let Some(tail) = tail {
            self.read(tail, &mut activity);
        }
        all.insert(self.pod, activity);
    }

    fn read(&self, tail: &LogTail, activity: &mut LogActivity) {
        // A node serves only the newest file of a log, and begins a new one when much was written. That is progress.
        let mut progress = Vec::new();
        if tail.text.is_empty() && !activity.was_empty {
            progress.push(activity.read_at);
        }
        progress.extend(self.rotated_at(tail).map(|time| time.min(activity.read_at)));
        activity.was_empty = tail.text.is_empty();

        activity.last_retry = None;
        let mut is_retrying = false;
        for (time, text) in tail.lines() {
            if text.is_empty() && self.line_end_period.is_some() {
                activity.line_end_period = self.line_end_period;
                continue;
            }
            activity.draws_bar |= text.contains('\r');
            // A node's clock may be behind or ahead.
            let time = later(time, self.clock_lag).min(activity.read_at);
            match rendezvous::classify(text, self.coordinator_host.as_deref()) {
                Line::Retry => {
                    activity.last_retry = Some(time);
                    is_retrying = true;
                }
                Line::RetryDetail => is_retrying = true,
                Line::Blank if is_retrying => {}
                Line::Blank | Line::Progress => {
                    activity.last_retry = None;
                    is_retrying = false;
                    progress.push(time);
                    activity.ends_in_nccl_setup = rendezvous::is_nccl_setup(text);
                }
            }
        }
        let is_whole_log = tail.last.is_empty() && tail.lines().count() < LogTail::LINES.into();
        activity.add_progress(&progress, is_whole_log);
    }

    /// When the log was rotated, if it has only the probe's lines and lacks the first of those.
    fn rotated_at(&self, tail: &LogTail) -> Option<Timestamp> {
        let first_line = later(tail.lines().next()?.0, self.clock_lag);
        let first_line_due = self.line_end_period?.saturating_mul(2).saturating_add(NODE_DELAY);
        let starts_late = first_line.duration_since(self.started) > first_line_due;
        let is_whole_file = i64::try_from(tail.lines().count()).ok()? < self.entries?;
        let has_only_probe_lines = tail.lines().all(|(_, text)| text.is_empty());
        (starts_late && is_whole_file && has_only_probe_lines).then_some(first_line)
    }
}

impl LogActivity {
    fn unread(started: Timestamp) -> Self {
        Self {
            started,
            read_at: Timestamp::UNIX_EPOCH,
            is_readable: false,
            last_progress: None,
            last_retry: None,
            span: SignedDuration::ZERO,
            longest_gap: SignedDuration::ZERO,
            line_end_period: None,
            draws_bar: false,
            ends_in_nccl_setup: false,
            was_empty: true,
        }
    }

    fn add_progress(&mut self, times: &[Timestamp], is_whole_log: bool) {
        let (Some(&first), Some(&last)) = (times.first(), times.last()) else { return };
        let (began, latest) = match self.last_progress {
            Some(before) => (before - self.span, before.max(last)),
            None if is_whole_log => (first, last),
            None => (self.started, last),
        };
        let gaps = times.windows(2).map(|pair| pair[1].duration_since(pair[0]));
        self.longest_gap = gaps.max().unwrap_or(self.longest_gap);
        self.span = latest.duration_since(began);
        self.last_progress = Some(latest);
    }
}
