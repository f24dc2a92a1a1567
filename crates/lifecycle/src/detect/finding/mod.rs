//! What a detector returns, and the means of building it that several detectors share.

pub(super) mod messages;
pub(super) mod startup;

use k8s_openapi::jiff::Timestamp;
use trainyard_api::trainjob::{ConditionType, Diagnosis};

use crate::attempt::Attempt;
use crate::cause::Cause;

/// Something that is wrong with an attempt.
///
/// A finding escalates in three steps: it is reported, it stalls the job, and `on-stall` acts on it. Each step has its
/// time, which may lie ahead. So a detector need not wait for a timeout itself, and the job is reconciled just then.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub cause: Cause,
    /// When it began, for the status.
    pub since: Timestamp,
    /// From this time on it can be the diagnosis.
    pub report_at: Timestamp,
    /// From this time on the job is `Stalled`. Some findings never stall it.
    pub stall_at: Option<Timestamp>,
    /// From this time on `on-stall` may act. This is absent if the evidence is not sure enough for that.
    pub act_at: Option<Timestamp>,
    /// At this time the finding may change or end, though no object changes.
    pub recheck_at: Option<Timestamp>,
    /// True if it keeps pods from starting, so that a job whose trainer is not up cannot be called `Running`.
    pub blocks_pods: bool,
}

impl Finding {
    /// A finding that is reported at once, and is no stall.
    pub(super) fn new(cause: Cause, since: Timestamp) -> Self {
        let report_at = Timestamp::MIN;
        Self { cause, since, report_at, stall_at: None, act_at: None, recheck_at: None, blocks_pods: false }
    }

    /// As [`Finding::new`], for a cause that has no time of its own. It counts from when it was first diagnosed.
    pub(super) fn untimed(cause: Cause, attempt: &Attempt, now: Timestamp) -> Self {
        let since = attempt.stored_diagnosis(cause.reason()).map_or(now, |stored| stored.since.0);
        Self::new(cause, since)
    }

    /// A finding that takes all three steps at the time `at`.
    pub(super) fn stall(cause: Cause, since: Timestamp, at: Timestamp) -> Self {
        Self { report_at: at, stall_at: Some(at), act_at: Some(at), ..Self::new(cause, since) }
    }

    /// Keeps the stored diagnosis while its evidence is gathered again, as after a restart of the operator. It is
    /// neither withdrawn nor acted on meanwhile.
    pub(super) fn unconfirmed(stored: &Diagnosis, attempt: &Attempt, now: Timestamp) -> Self {
        let stall_at = attempt.status.is(ConditionType::Stalled).then_some(now);
        Self { stall_at, ..Self::new(Cause::of_diagnosis(stored), stored.since.0) }
    }

    pub fn is_stall(&self, now: Timestamp) -> bool {
        self.stall_at.is_some_and(|time| time <= now)
    }
}
