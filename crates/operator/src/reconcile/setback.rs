//! Why a step did not work, and what follows from that.

use trainyard_api::reason::Reason;
use trainyard_lifecycle::{Cause, outage_in};

use super::Pass;
use crate::client::CallError;
use crate::metrics::Outcome;

pub(super) enum Setback {
    /// Something that is watched must change, so there is nothing to retry.
    Blocked(Cause),
    /// Something that is not watched must change, such as a quota or an admission policy.
    Refused(Cause),
    /// A call failed in a way that may pass. It is the job's diagnosis only if it lasts.
    Unanswered(Cause),
    /// The step rested on an outdated read.
    Outdated,
    /// A call failed that says nothing about the job.
    Incidental(CallError),
}

impl Setback {
    /// `doing` completes "cannot ...".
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
}

fn outage(error: &CallError) -> Option<Reason> {
    error.code().map_or(Some(Reason::ClusterUnavailable), |code| outage_in(&error.to_string(), Some(code)))
}

impl From<CallError> for Setback {
    fn from(error: CallError) -> Self {
        match outage(&error) {
            _ if error.is_conflict() => Self::Outdated,
            Some(reason) => Self::Unanswered(Cause::plain(reason, format!("a request for the job failed: {error}"))),
            None => Self::Incidental(error),
        }
    }
}

impl Pass<'_> {
    /// Arranges the retry, and returns the cause if the job should show it.
    pub(super) fn note<'a>(&mut self, setback: &'a Setback) -> Option<&'a Cause> {
        self.outcome = self.outcome.max(match setback {
            Setback::Blocked(_) | Setback::Refused(_) => Outcome::Blocked,
            Setback::Outdated => Outcome::Conflict,
            Setback::Unanswered(_) | Setback::Incidental(_) => Outcome::Error,
        });
        match setback {
            Setback::Blocked(cause) => Some(cause),
            Setback::Refused(cause) => {
                tracing::debug!(cause = cause.message(), "will retry");
                self.pace.fail();
                Some(cause)
            }
            Setback::Unanswered(cause) => {
                tracing::warn!(cause = cause.message(), "will retry");
                self.pace.fail();
                self.pace.has_failed_for_a_while().then_some(cause)
            }
            Setback::Outdated => {
                self.pace.fail();
                None
            }
            Setback::Incidental(error) => {
                tracing::warn!(cause = error.to_string(), "will retry");
                self.pace.fail();
                None
            }
        }
    }
}
