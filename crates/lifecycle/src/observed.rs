//! The input of a decision.

use trainyard_api::jobset::JobSet;
use trainyard_api::pod::Placements;
use trainyard_api::trainjob::{Ownership, TrainJob, TrainJobStatus};

use crate::{Cause, ChildJob};

/// A job and what surrounds it.
#[derive(Clone, Copy, Debug)]
pub struct Observed<'a> {
    /// The job, with its stored status.
    pub job: &'a TrainJob,
    /// The JobSet of the job's name, whoever owns it. A started job fails when this is absent, so the caller must
    /// be sure.
    pub jobset: Option<&'a JobSet>,
    /// That JobSet's Jobs.
    pub children: &'a [ChildJob],
    /// That JobSet's warning Events, the oldest first.
    pub jobset_warnings: &'a [Warning],
    /// Where the pods should go. Only read while the JobSet is suspended, which it stays until this is known.
    pub placements: Option<&'a Placements>,
    /// What kept the caller from rendering, or from performing the last action.
    pub obstacle: Option<&'a Cause>,
}

/// What matters about a warning Event.
#[derive(Clone, Debug, PartialEq)]
pub struct Warning {
    /// One word.
    pub reason: String,
    /// What happened.
    pub message: String,
}

impl<'a> Observed<'a> {
    /// The JobSet, if it is this job's.
    pub fn own_jobset(&self) -> Option<&'a JobSet> {
        self.jobset.filter(|jobset| self.job.ownership_of(&jobset.metadata) == Ownership::Own)
    }

    /// The job's JobSet, unless that is being deleted.
    pub(crate) fn live_jobset(&self) -> Option<&'a JobSet> {
        self.own_jobset().filter(|jobset| jobset.metadata.deletion_timestamp.is_none())
    }

    /// Whether the stored status has a final result.
    pub fn was_finished(&self) -> bool {
        self.job.status.as_ref().is_some_and(TrainJobStatus::is_finished)
    }
}
