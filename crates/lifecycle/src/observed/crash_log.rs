//! The log of a container that has failed, or of one that was running when its attempt failed or stalled.

use std::sync::Arc;

use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Catalogue;
use trainyard_api::trainjob::TrainJobStatus;

use super::{ContainerFacts, ContainerState, Exit, PodFacts};
use crate::logs::{Counters, LogMatch, of_latest_attempt};

/// This much of a log's end is held until it is stored.
const TEXT_BYTES: usize = 64 * 1024;
/// A node that has removed a container or its log answers with these words, as if they were the log.
const NO_LOG: [&str; 2] = ["unable to retrieve container logs", "failed to try resolving symlinks"];

/// Names the run of a container whose log the caller should read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CrashLogRequest {
    /// The pod's name.
    pub pod: String,
    /// The container's name.
    pub container: String,
    /// True if a later run has begun, so that the log is the container's previous one.
    pub is_previous: bool,
    /// The run's exit code, if it has failed.
    pub exit_code: Option<i32>,
    /// True if the run may yet print the cause. Its pod is deleted as soon as it ends, too soon for another read, so
    /// the caller should also follow the log to its end.
    pub should_follow: bool,
    /// When the run failed, or else when the attempt did.
    pub(crate) time: Timestamp,
}

impl CrashLogRequest {
    /// Asks for the log of this container's latest run, if that failed.
    pub fn of(pod: &PodFacts, container: &ContainerFacts) -> Option<Self> {
        let exit = container.failure.as_ref()?;
        Some(Self {
            is_previous: container.state != ContainerState::Ended,
            exit_code: Some(exit.code),
            ..Self::so_far(pod, container, exit.finished)
        })
    }

    /// Asks for what the container has printed by the time of a failure or a stall.
    pub(crate) fn so_far(pod: &PodFacts, container: &ContainerFacts, time: Timestamp) -> Self {
        let (pod, container) = (pod.name.clone(), container.name.clone());
        Self { pod, container, is_previous: false, exit_code: None, should_follow: false, time }
    }

    /// `log` is absent if it could not be read.
    pub fn with_log(self, log: Option<&str>, catalogue: &Catalogue) -> CrashLog {
        let log = log.filter(|log| CrashLog::is_log(log)).map(of_latest_attempt);
        let log_match = log.and_then(|log| LogMatch::in_log(log, catalogue));
        let warnings = log.filter(|_| log_match.is_none()).map(|log| LogMatch::in_warnings(log, catalogue));
        CrashLog {
            request: self,
            log_match,
            warnings: warnings.unwrap_or_default(),
            counters: log.map(Counters::in_log).unwrap_or_default(),
            is_readable: log.is_some(),
            text: log.map(|log| end_of(log, TEXT_BYTES).into()),
        }
    }
}

/// The result of a [`CrashLogRequest`].
#[derive(Clone, Debug, PartialEq)]
pub struct CrashLog {
    /// What was read.
    pub request: CrashLogRequest,
    pub(crate) log_match: Option<LogMatch>,
    /// These are looked for only if there is no match.
    pub(crate) warnings: Vec<LogMatch>,
    pub(crate) counters: Counters,
    pub(crate) is_readable: bool,
    /// This is absent if the log could not be read, or is not needed any more. It may go into a Secret, and nowhere else.
    text: Option<Arc<str>>,
}

impl CrashLog {
    /// False for a node's answer that it has no such log.
    pub fn is_log(answer: &str) -> bool {
        !NO_LOG.iter().any(|words| answer.starts_with(words))
    }

    /// True if this is the log of the run that ended with `exit`.
    pub(crate) fn is_of(&self, pod: &PodFacts, container: &ContainerFacts, exit: &Exit) -> bool {
        self.is_of_container(pod, container) && self.request.exit_code.is_some() && self.request.time == exit.finished
    }

    /// True if this log was read for something that happened at `time` or later.
    pub(crate) fn is_since(&self, time: Timestamp) -> bool {
        self.request.time >= time
    }

    pub(crate) fn is_of_container(&self, pod: &PodFacts, container: &ContainerFacts) -> bool {
        self.request.pod == pod.name && self.request.container == container.name
    }

    /// Drops the text of a victim's log, unless `status` keeps it. A fault of the network has many victims in many jobs.
    pub fn drop_spare_text(&mut self, status: &TrainJobStatus) {
        let is_kept = status.kept_logs.iter().flat_map(|kept| &kept.pods).any(|pod| pod.name == self.request.pod);
        let is_victim = self.log_match.as_ref().is_some_and(|found| found.is_symptom() || found.may_be_symptom());
        self.text.take_if(|_| is_victim && !is_kept);
    }

    pub(crate) fn has_text(&self) -> bool {
        self.text.is_some()
    }

    /// At most this many bytes of the log's end.
    pub(crate) fn text(&self, bytes: usize) -> Option<&str> {
        Some(end_of(self.text.as_ref()?, bytes))
    }
}

/// The end begins with a whole line, unless the last line alone is too long.
fn end_of(log: &str, bytes: usize) -> &str {
    let Some(start) = log.len().checked_sub(bytes).filter(|start| *start > 0) else { return log };
    let end = &log[log.ceil_char_boundary(start)..];
    end.split_once('\n').map(|(_, rest)| rest).filter(|rest| !rest.is_empty()).unwrap_or(end)
}
