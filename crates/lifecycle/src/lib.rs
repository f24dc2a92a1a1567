//! What was observed and the time in; the status, the action that is due and the next time to look out.
//!
//! Everything here is pure. A caller decides, performs the action, and decides again with what came of it, so a
//! status only ever says what has happened.

mod actions;
mod cause;
mod children;
mod conditions;
mod crash;
mod diagnosis;
pub mod disruption;
mod events;
mod hang;
mod holdup;
mod measure;
pub mod observed;
mod outage;
mod outcome;
mod progress;
mod recovery;
mod rollback;
mod status;
mod time;

use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::{CONTROLLER_NAME, TrainJob, TrainJobStatus};

pub use crate::actions::{Action, PLACEMENT_GENERATION_ANNOTATION, expires_at};
pub use crate::cause::Cause;
pub use crate::children::{MissingJob, missing_job};
pub use crate::crash::{CrashLog, CrashLogRequest, LogMatch, crash_logs_to_read, shown_lines};
pub use crate::events::{Event, events_for, is_minor_change, is_only_a_report};
pub use crate::hang::{LogActivity, LogActivityByPod, LogTail, LogTailRequest, log_tails_to_read};
pub use crate::measure::{held_accelerators, time_to_running};
pub use crate::observed::{ChildJob, Evidence, JobSetFacts, Observed};
pub use crate::outage::outage_in;
pub use crate::rollback::{Harm, Risk, rollback_risks};

/// What follows from one look at a job.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// The status that the job should have.
    pub status: TrainJobStatus,
    /// The change to make in the cluster.
    pub action: Option<Action>,
    /// When to look again even if nothing changes.
    pub requeue_at: Option<Timestamp>,
}

/// Whether the operator has any business with this job. For other jobs it writes nothing, not even a status.
pub fn is_managed(job: &TrainJob) -> bool {
    job.spec.managed_by == CONTROLLER_NAME && job.metadata.deletion_timestamp.is_none()
}

/// Decides about a job that [`is_managed`], without a look at its pods. The action does not depend on them:
/// what is to be done about a stall is first stored in the status.
pub fn decide(observed: &Observed, now: Timestamp) -> Decision {
    decide_from(observed, None, now)
}

/// As [`decide`], with a diagnosis of the pods.
pub fn decide_with(observed: &Observed, evidence: &Evidence, now: Timestamp) -> Decision {
    decide_from(observed, Some(evidence), now)
}

fn decide_from(observed: &Observed, evidence: Option<&Evidence>, now: Timestamp) -> Decision {
    let (status, requeue_at) = status::next(observed, evidence, whole_seconds(now));
    let action = actions::due(observed, &status, now);
    let times = [outcome::deadline(observed.job, &status), actions::next_due(observed, &status, now), requeue_at];
    let requeue_at = times.into_iter().flatten().min();
    Decision { status, action, requeue_at }
}

/// The status of a job about which nothing can be decided, because the object of this kind does not parse.
pub fn unreadable(mut stored: TrainJobStatus, kind: &str, error: &str, now: Timestamp) -> TrainJobStatus {
    if !stored.is_finished() {
        let message = format!("the {kind} cannot be read: {error}");
        diagnosis::record(&mut stored, Some(Cause::plain(Reason::Unreadable, message)), whole_seconds(now));
    }
    stored
}

/// The API stores whole seconds; a finer time would never equal the stored one.
fn whole_seconds(time: Timestamp) -> Timestamp {
    Timestamp::from_second(time.as_second()).unwrap_or(time)
}
