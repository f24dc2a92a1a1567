//! Decides what to do about a failure or a diagnosis.
//!
//! The result goes into the status, and the actions follow only from what is stored there. So a restart happens
//! exactly once, wherever the operator itself is interrupted.

mod crashes;
mod elastic;
mod in_place;
mod nodes;
mod stalls;

use k8s_openapi::jiff::Timestamp;
use trainyard_api::trainjob::{Launch, Recovery};

pub(crate) use self::crashes::{WHY_NOT_TRIED_AGAIN, has_failed_for_repeat};
pub(crate) use self::nodes::NodeChange;
pub(crate) use self::stalls::{has_failed_for_stall, is_restart_done, jobs_to_delete};
use crate::attempt::Attempt;
use crate::detect::Finding;

/// What to do about a job's diagnosis.
pub(crate) enum Response {
    /// Leave the job as it is.
    Wait,
    /// Hold back the restart that JobSet has begun until this time.
    BackOff(Timestamp),
    /// Restart for a stall: by this launch in place, or else by having JobSet make the Jobs again.
    Restart(Recovery, Option<Launch>),
    /// Restart in place after a crash, which brings the charged restarts to this count.
    RestartInPlace(Launch, i32),
    /// Give the pods this order.
    Launch(Launch),
    /// Complete an elastic job that has trained to its end on some of its pods.
    Complete,
    /// Fail the job, with this reason and message in its condition.
    Fail { reason: &'static str, message: String },
}

/// Also returns what changes about the nodes that the job stays off.
pub(crate) fn decide(attempt: &Attempt, diagnosis: Option<&Finding>, now: Timestamp) -> (Response, Option<NodeChange>) {
    let (response, nodes) = nodes::decide(attempt, diagnosis, now);
    let response = response
        .or_else(|| crashes::decide(attempt, now))
        .or_else(|| elastic::decide(attempt, now))
        .or_else(|| in_place::after_crash(attempt, now))
        .unwrap_or_else(|| stalls::decide(attempt, diagnosis, now));
    (response, nodes)
}
