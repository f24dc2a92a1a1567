//! The input of a decision, as plain data. Objects are trimmed to these types before they are cached.

mod container;
mod event;
mod evidence;
mod job;
mod jobset;
mod node;
mod pod;
mod service;

use trainyard_api::pod::Placements;
use trainyard_api::trainjob::{Ownership, TrainJob, TrainJobStatus};

pub(crate) use self::container::STATUS_UNKNOWN;
pub use self::container::{ContainerFacts, ContainerState, Exit, Role};
pub use self::event::EventFacts;
pub(crate) use self::event::Topic;
pub use self::evidence::Evidence;
pub use self::job::ChildJob;
pub use self::jobset::{JobSetFacts, ReplicatedJobFacts};
pub use self::node::LostNode;
pub(crate) use self::pod::SilentWait;
pub use self::pod::{Phase, PodFacts};
pub use self::service::ServiceFacts;
use crate::cause::Cause;

/// A job and what surrounds it.
#[derive(Clone, Copy, Debug)]
pub struct Observed<'a> {
    /// The job, with its stored status.
    pub job: &'a TrainJob,
    /// The JobSet of the job's name, whoever owns it. A started job fails when this is absent, so the caller must
    /// be sure.
    pub jobset: Option<&'a JobSetFacts>,
    /// That JobSet's Jobs.
    pub children: &'a [ChildJob],
    /// Where the pods should go. Only read while the JobSet is suspended, which it stays until this is known.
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

    /// Whether the stored status has a final result.
    pub fn was_finished(&self) -> bool {
        self.job.status.as_ref().is_some_and(TrainJobStatus::is_finished)
    }
}
