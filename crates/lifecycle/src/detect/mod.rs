//! The detectors. Each file holds one, which looks for one kind of trouble and knows nothing of the others.
//!
//! A detector reports all that it finds. Which finding the job shows is up to the table in [`crate::diagnosis`], and a
//! detector runs only if it has a row there.

pub(crate) mod back_off;
pub(crate) mod container_start;
pub(crate) mod crash;
mod finding;
pub(crate) mod idle_ranks;
pub(crate) mod init_crash_loop;
pub(crate) mod job_creation;
pub(crate) mod jobset_controller;
pub(crate) mod jobset_crash_loop;
pub(crate) mod jobset_name;
pub(crate) mod lost_node;
pub(crate) mod missing_nodes;
pub(crate) mod mpi_workers;
pub(crate) mod no_progress;
pub(crate) mod obstacle;
pub(crate) mod pod_creation;
pub(crate) mod pod_setup;
pub(crate) mod queued;
pub(crate) mod rank_crash_loop;
pub(crate) mod rank_down;
pub(crate) mod rendezvous;
pub(crate) mod restart;
pub(crate) mod scheduling;
pub(crate) mod service_conflict;
pub(crate) mod sidecar_crash;
pub(crate) mod sidecar_running;
pub(crate) mod standstill;
pub(crate) mod straggler;
pub(crate) mod stuck_pod;

use k8s_openapi::jiff::Timestamp;

pub(crate) use self::finding::Finding;
use crate::attempt::Attempt;

/// The shape of every detector: the attempt and the time in, findings out.
pub(crate) type Detector = fn(&Attempt, Timestamp) -> Vec<Finding>;
