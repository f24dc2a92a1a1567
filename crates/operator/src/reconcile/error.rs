//! Why a read or a write for a job did not work.

use std::fmt::{self, Display};

use trainyard_api::reason::Reason;
use trainyard_lifecycle::{Cause, outage_in};

use crate::client::CallError;

pub(super) enum ReconcileError {
    /// Something that is watched must change, so there is nothing to retry.
    Blocked(Cause),
    /// Something that is not watched must change, such as a quota or an admission policy.
    Refused(Cause),
    /// A call failed in a way that may pass. It is the job's diagnosis only if it lasts.
    Unanswered(Cause),
    /// The decision rested on an outdated read.
    Outdated,
    /// Too many jobs with long scripts are being reconciled already.
    Busy,
    /// The job was deleted during its reconcile.
    JobGone,
    /// A call failed that says nothing about the job.
    Incidental(CallError),
}

impl ReconcileError {
    /// `doing` completes "cannot ...". `reason` is the diagnosis if the API server has refused the write.
    pub fn of_write(reason: Reason, doing: &str, error: CallError) -> Self {
        let message = format!("cannot {doing}: {error}");
        match (error.code(), outage(&error)) {
            (Some(409), _) => error.into(),
            (_, Some(outage)) => Self::Unanswered(Cause::plain(outage, message)),
            // The object, its namespace or its CRD has just gone.
            (Some(404), None) => Self::Unanswered(Cause::plain(Reason::ClusterUnavailable, message)),
            (_, None) => Self::Refused(Cause::plain(reason, message)),
        }
    }

    /// An obstacle that was decided is retried. If it is an outage, it becomes the diagnosis only if it lasts.
    pub fn of_obstacle(cause: Cause) -> Self {
        if cause.reason() == Reason::ClusterUnavailable { Self::Unanswered(cause) } else { Self::Refused(cause) }
    }
}

impl Display for ReconcileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blocked(cause) | Self::Refused(cause) | Self::Unanswered(cause) => {
                formatter.write_str(cause.message())
            }
            Self::Outdated => formatter.write_str("an object has changed since it was read"),
            Self::Busy => formatter.write_str("the operator is busy"),
            Self::JobGone => formatter.write_str("the job was deleted"),
            Self::Incidental(error) => error.fmt(formatter),
        }
    }
}

fn outage(error: &CallError) -> Option<Reason> {
    error.code().map_or(Some(Reason::ClusterUnavailable), |code| outage_in(&error.to_string(), Some(code)))
}

impl From<CallError> for ReconcileError {
    fn from(error: CallError) -> Self {
        match outage(&error) {
            _ if error.is_conflict() => Self::Outdated,
            Some(reason) => Self::Unanswered(Cause::plain(reason, format!("a request for the job failed: {error}"))),
            None => Self::Incidental(error),
        }
    }
}

/// A failure that holds a job up.
pub(super) struct Failure {
    /// This is `None` while the failure may still pass before the job's owner needs to know.
    pub cause: Option<Cause>,
}
