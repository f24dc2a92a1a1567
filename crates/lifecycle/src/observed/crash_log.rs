//! The log of a container that has failed.

use k8s_openapi::jiff::Timestamp;

use super::{ContainerFacts, ContainerState, Exit, PodFacts};
use crate::logs::LogMatch;

/// Names the failed run of a container whose log the caller should read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CrashLogRequest {
    /// The pod's name.
    pub pod: String,
    /// The container's name.
    pub container: String,
    /// True if a later run has begun, so that the log is the container's previous one.
    pub is_previous: bool,
    /// The run's exit code.
    pub exit_code: i32,
    finished: Timestamp,
}

impl CrashLogRequest {
    /// Asks for the log of this container's latest run, if that failed.
    pub fn of(pod: &PodFacts, container: &ContainerFacts) -> Option<Self> {
        let exit = container.failure.as_ref()?;
        Some(Self {
            pod: pod.name.clone(),
            container: container.name.clone(),
            is_previous: container.state != ContainerState::Ended,
            exit_code: exit.code,
            finished: exit.finished,
        })
    }

    /// Keeps what the log shows, and none of its text. `log` is absent if it could not be read.
    pub fn with_log(self, log: Option<&str>) -> CrashLog {
        CrashLog { request: self, log_match: log.and_then(LogMatch::in_log) }
    }
}

/// The result of a [`CrashLogRequest`].
#[derive(Clone, Debug, PartialEq)]
pub struct CrashLog {
    request: CrashLogRequest,
    pub(crate) log_match: Option<LogMatch>,
}

impl CrashLog {
    /// True if this is the log of the run that ended with `exit`.
    pub(crate) fn is_of(&self, pod: &PodFacts, container: &ContainerFacts, exit: &Exit) -> bool {
        self.request.pod == pod.name
            && self.request.container == container.name
            && self.request.finished == exit.finished
    }
}
