//! What was observed and the time in; the status, the action that is due and the next time to look out.
//!
//! Everything here is pure. A caller decides, performs the action, and decides again with what came of it, so a
//! status only ever says what has happened.

mod action;
mod cause;
mod conditions;
mod observed;
mod outcome;
mod placement;
mod progress;
mod status;

use k8s_openapi::jiff::Timestamp;
use trainyard_api::trainjob::{CONTROLLER_NAME, TrainJob, TrainJobStatus};

pub use crate::action::Action;
pub use crate::cause::Cause;
pub use crate::observed::{ChildJob, Observed};
pub use crate::placement::PLACEMENT_GENERATION_ANNOTATION;

/// What follows from one look at a job.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// The status that the job should have.
    pub status: TrainJobStatus,
    /// The change to make in the cluster.
    pub action: Option<Action>,
    /// When to look again even if nothing changes.
    pub next_look: Option<Timestamp>,
}

/// Whether the operator has any business with this job. For other jobs it writes nothing, not even a status.
pub fn is_managed(job: &TrainJob) -> bool {
    job.spec.managed_by == CONTROLLER_NAME && job.metadata.deletion_timestamp.is_none()
}

/// Decides about a job that [`is_managed`].
pub fn decide(observed: &Observed, now: Timestamp) -> Decision {
    // The API stores whole seconds; a finer time would never equal the stored one.
    let now = Timestamp::from_second(now.as_second()).unwrap_or(now);
    let status = status::next(observed, now);
    let action = action::due(observed, &status);
    let next_look = outcome::deadline(observed.job, &status);
    Decision { status, action, next_look }
}
