//! The supervisor that stands around torchrun in a pod: what it reports, and what it can be told to do.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// The path that a supervisor posts its report to. The answer is an [`Order`].
pub const PATH: &str = "/probe/supervisors";
/// The most that a report may have.
pub const MAX_REPORT_BYTES: usize = 1 << 10;
/// The variable that has the number of the attempt, which is that of the restarts before it.
pub const ATTEMPT_VARIABLE: &str = "TRAINYARD_ATTEMPT";
/// A trainer that has this variable gets a supervisor.
pub const IN_PLACE_VARIABLE: &str = "TRAINYARD_RESTARTS_IN_PLACE";
/// The trainer of an elastic job has its `min-nodes` in this variable.
pub const MIN_NODES_VARIABLE: &str = "TRAINYARD_MIN_NODES";

/// What a supervisor says of its torchrun.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// What torchrun does.
    pub state: RunState,
    /// The attempt that it was ordered to run. A pod's first run needs no order.
    pub attempt: Option<i32>,
    /// The code with which torchrun has failed.
    pub exit_code: Option<u8>,
    /// The time since it started.
    pub run_seconds: u32,
}

/// What a pod's torchrun does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RunState {
    /// It has no ranks, and waits for an order.
    Waiting,
    /// It meets the other pods, or its ranks run.
    Running,
    /// Its ranks have had SIGTERM.
    Stopping,
    /// It has failed, and the container goes on only if it gets an order soon.
    Failed,
    /// Its ranks have run to their end.
    Succeeded,
}

/// What a supervisor is to do.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "action", rename_all_fields = "camelCase")]
pub enum Order {
    /// Go on as before.
    Keep,
    /// Stop the ranks, and start those of another attempt.
    Run {
        /// That attempt.
        attempt: i32,
        /// True if the old ranks get SIGTERM and the grace period, and false if they are killed.
        is_graceful: bool,
        /// The pod's place in an elastic job.
        place: Option<Place>,
    },
    /// Stop the ranks, and start none.
    Wait {
        /// The attempt that is to come.
        attempt: i32,
        /// As in [`Order::Run`].
        is_graceful: bool,
    },
    /// Exit with torchrun's code, so that the pod fails.
    Exit,
}

/// A pod's place among those that train.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// How many pods train.
    pub nodes: usize,
    /// Which of them this one is.
    pub rank: usize,
    /// The IP address of the first.
    pub address: String,
}

/// The attempt whose start this line of a log marks, if it is such a line.
pub fn attempt_started_by(line: &str) -> Option<i32> {
    line.strip_prefix("trainyard: attempt ")?.split_once(" starts, as node ")?.0.parse().ok()
}
