//! The probe that makes a progress bar show in a container's log.
//!
//! containerd holds a line back until it ends or has 16 KiB, so from outside a bar that redraws with `\r` looks like a
//! hang. This liveness probe writes a line end to both streams at intervals, and never restarts the container.

use k8s_openapi::api::core::v1::{ExecAction, Probe};
use k8s_openapi::jiff::SignedDuration;

/// `progress-timeout`, unless someone set it.
pub const DEFAULT_PROGRESS_TIMEOUT: SignedDuration = SignedDuration::from_mins(30);
const ENDS_PER_TIMEOUT: i64 = 5;
/// A stream that the command has sent to a file is left alone. Running pods are known by these very words.
const COMMAND: [&str; 3] = ["sh", "-c", "for f in /proc/1/fd/1 /proc/1/fd/2; do [ -f $f ] || echo >>$f; done; true"];

/// The probe for a job with this `progress-timeout`.
pub fn probe(timeout: SignedDuration) -> Probe {
    Probe {
        exec: Some(ExecAction { command: Some(COMMAND.map(str::to_owned).into()) }),
        period_seconds: Some((timeout.as_secs() / ENDS_PER_TIMEOUT).max(1).try_into().unwrap_or(i32::MAX)),
        timeout_seconds: Some(30),
        failure_threshold: Some(i32::MAX),
        ..Probe::default()
    }
}

/// How often this probe runs, if it is ours.
pub fn period_of(probe: &Probe) -> Option<SignedDuration> {
    probe.exec.as_ref()?.command.as_ref().filter(|command| **command == COMMAND)?;
    Some(SignedDuration::from_secs(probe.period_seconds?.max(1).into()))
}
