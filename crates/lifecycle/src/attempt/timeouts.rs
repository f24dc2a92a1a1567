//! How long each kind of trouble may last before the job is stalled.

use k8s_openapi::jiff::SignedDuration;
use trainyard_api::line_ends::DEFAULT_PROGRESS_TIMEOUT;
use trainyard_api::settings::{Settings, Timeout};

use crate::time::NODE_DELAY;

/// What `startup-timeout: auto` allows a fault.
pub(crate) const DEFAULT_STARTUP_TIMEOUT: SignedDuration = SignedDuration::from_mins(5);

/// The job's settings as durations. One that is absent never passes.
#[derive(Clone, Copy)]
pub(crate) struct Timeouts {
    /// This applies to a fault that keeps a pod from starting.
    pub startup: Option<SignedDuration>,
    /// This applies to a normal wait, as for room on a node.
    pub waiting: Option<SignedDuration>,
    /// This applies to running ranks that show no progress.
    pub progress: Option<SignedDuration>,
    /// This applies to a hang that is surely a fault, but could still end by itself. It is the shorter of `startup`
    /// and `progress`.
    pub hang: Option<SignedDuration>,
    /// This applies to a fault that only the cluster can mend. It is at most a minute.
    pub node: SignedDuration,
}

impl Timeouts {
    pub(super) fn new(settings: &Settings) -> Self {
        let duration = |timeout| match timeout {
            Timeout::After(duration) => Some(duration),
            Timeout::Never => None,
        };
        let startup = settings.startup_timeout.map_or(Some(DEFAULT_STARTUP_TIMEOUT), duration);
        let progress = settings.progress_timeout.map_or(Some(DEFAULT_PROGRESS_TIMEOUT), duration);
        let hang = [startup, progress].into_iter().flatten().min();
        Self {
            startup,
            waiting: settings.startup_timeout.and_then(duration),
            progress,
            hang,
            node: hang.map_or(NODE_DELAY, |hang| hang.min(NODE_DELAY)),
        }
    }
}
