//! The input of a decision, as plain data. Objects are trimmed to these types before they are cached.

mod argument_size;
mod container;
mod crash_log;
mod event;
mod evidence;
mod job;
mod jobset;
mod log_tail;
mod missing_job;
mod node;
mod pod;
mod probe_report;
mod ranks;
mod service;
mod supervisor;
mod trainjob;

use trainyard_api::pod::Placements;
use trainyard_api::trainjob::{Ownership, Recovery};

pub use self::container::{ContainerFacts, ContainerState, Exit, Role};
pub(crate) use self::container::{Lost, STATUS_UNKNOWN};
pub use self::crash_log::{CrashLog, CrashLogRequest};
pub use self::event::EventFacts;
pub(crate) use self::event::Topic;
pub use self::evidence::Evidence;
pub use self::job::ChildJob;
pub(crate) use self::jobset::Coordinator;
pub use self::jobset::{JobSetFacts, ReplicatedJobFacts};
pub use self::log_tail::{LogActivity, LogActivityByPod, LogTail, LogTailRequest};
pub use self::missing_job::{MissingJob, missing_job};
pub use self::node::LostNode;
pub(crate) use self::pod::{
    CORRECTED, Condition, DISRUPTION_TARGET, PROBE_FAILED, SilentWait, WAS_REJECTED, WORKER_LOST,
};
pub use self::pod::{Phase, PodFacts};
pub use self::probe_report::ProbeReport;
pub(crate) use self::probe_report::{JITTER, NAMED_AFTER};
pub use self::service::ServiceFacts;
pub use self::supervisor::SupervisorReport;
pub use self::trainjob::TrainJobFacts;
use crate::cause::Cause;

/// A job with its JobSet and its Jobs.
#[derive(Clone, Copy, Debug)]
pub struct Observed<'a> {
    /// The job, with its stored status.
    pub job: &'a TrainJobFacts,
    /// The JobSet of the job's name, whoever owns it. A started job fails when this is absent, so the caller must
    /// be sure.
    pub jobset: Option<&'a JobSetFacts>,
    /// That JobSet's Jobs.
    pub children: &'a [ChildJob],
    /// Where the pods should go. This is read only while the JobSet is suspended, which it stays until this is known.
    pub placements: Option<&'a Placements>,
    /// What kept the caller from rendering, or from performing the last action.
    pub obstacle: Option<&'a Cause>,
}

impl<'a> Observed<'a> {
    /// The JobSet, if it is this job's.
    pub fn own_jobset(&self) -> Option<&'a JobSetFacts> {
        self.jobset.filter(|jobset| self.job.ownership_of(&jobset.metadata) == Ownership::Own)
    }

    /// The job's JobSet, unless that is being deleted.
    pub(crate) fn live_jobset(&self) -> Option<&'a JobSetFacts> {
        self.own_jobset().filter(|jobset| jobset.metadata.deletion_timestamp.is_none())
    }

    /// The latest restart for a stall that the stored status has.
    pub(crate) fn stored_recovery(&self) -> Option<&'a Recovery> {
        self.job.status.as_ref()?.recovery.as_ref()
    }

    /// True if the stored status has a final result.
    pub fn was_finished(&self) -> bool {
        self.job.is_finished()
    }
}
