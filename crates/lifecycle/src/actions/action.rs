//! The writes that the operator can make for a job, and the checks that guard them.

use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use trainyard_api::jobset::JobSet;
use trainyard_api::pod::Placements;
use trainyard_api::podgroup::{PodGroup, Scheduler};
use trainyard_api::trainjob::TrainJobStatus;

use super::inputs::StoredPodGroup;
use super::runtime::RuntimeFinalizers;
use crate::cause::Cause;
use crate::observed::{ChildJob, JobSetFacts};
use crate::status::Event;

/// One write, or a check that must pass before the writes that follow it. Each is safe to repeat.
#[derive(Clone, Debug, PartialEq)]
pub enum Action<'a> {
    /// Fail unless the API server has the TrainJob at the observed version. This guards writes to other objects,
    /// which cannot have the job's version as their precondition.
    RequireCurrentJob,
    /// Go on only if the search that the job is a trial of has stored its result.
    RequireRecordedTrial,
    /// Fail if the caches have missed a change to the job's JobSet, Jobs or pods. A watch can fall silent for a minute
    /// with no sign of it.
    RequireCurrentCaches,
    /// Fail unless the cluster serves this scheduler's PodGroups.
    RequireScheduler(Scheduler),
    /// Fail unless a dry run of creating this JobSet passes.
    RequireValidJobSet(&'a JobSet),

    /// Create the JobSet. Its pods mount the Secret that [`Self::CreateSshKeys`] made, if there is one.
    CreateJobSet(&'a JobSet),
    /// Suspend, resume or move the JobSet.
    UpdateJobSet {
        /// The JobSet as it was observed.
        jobset: &'a JobSetFacts,
        /// The new value of `suspend`.
        suspend: bool,
        /// The new placement of each replicated job that has one.
        placements: &'a Placements,
    },
    /// Suspend the JobSet. If that fails for another reason than a conflict, delete these Jobs.
    SuspendOrDeleteJobs(&'a JobSetFacts, &'a [ChildJob]),
    /// Set the JobSet's `status.restartsCountTowardsMax`, unless it has restarted meanwhile.
    SetCountedRestarts(&'a JobSetFacts, i32),
    /// Add one to the JobSet's `status.restarts`, unless that has changed. It then stops all pods and makes them again.
    RestartJobSet(&'a JobSetFacts),
    /// Fail this pod, whose node is lost, so that its Job replaces it.
    GiveUpPod {
        /// Its name.
        name: String,
        /// Its UID.
        uid: String,
    },
    /// Set the JobSet's `ttlSecondsAfterFinished`.
    SetJobSetTtl(&'a JobSetFacts, i32),
    /// Delete the JobSet in the foreground.
    DeleteJobSet(&'a JobSetFacts),
    /// Delete these Jobs in the foreground.
    DeleteJobs(&'a [ChildJob]),
    /// Patch the JobSet of a deleted job of the same name, so that the garbage collector checks its owner again.
    PromptGarbageCollector {
        /// The JobSet as it was observed.
        jobset: &'a JobSetFacts,
        /// The index of the owner reference whose `blockOwnerDeletion` becomes false.
        owner_index: usize,
        /// The JobSet's new finalizers.
        finalizers: Vec<&'a str>,
    },

    /// Create the ConfigMap or update its data. Fail if one of its name exists that the job does not own.
    EnsureConfigMap(ConfigMapKind, &'a ConfigMap),
    /// Put the operator's label on the job's snapshot, so that it is cached from then on.
    LabelSnapshot(&'a ObjectMeta),
    /// Create this Secret with a new key pair, for a JobSet that does not exist yet. If the name is taken, use one
    /// that no other job can have.
    CreateSshKeys(&'a Secret),
    /// Create this Secret with a new key pair, unless it exists. Keys are never replaced, because the pods that have
    /// the old ones could not reach those that get the new.
    RestoreSshKeys {
        /// The Secret, without its data.
        secret: &'a Secret,
        /// Whether a failure is ignored. A quota or a policy refuses even a Secret that exists, so a refusal counts
        /// only once a pod has missed the Secret.
        may_fail: bool,
    },
    /// Create or replace this Secret, which has the ends of logs.
    KeepLogs(&'a Secret),
    /// Create the PodGroup or update its spec. Fail if one of its name exists that the job does not own.
    EnsurePodGroup(Scheduler, &'a PodGroup),
    /// Delete the PodGroup.
    DeletePodGroup(&'a StoredPodGroup),

    /// Replace a runtime's finalizers. A failure is retried, but is not the job's.
    SetRuntimeFinalizers(RuntimeFinalizers<'a>),
    /// Delete the TrainJob in the foreground. No action is applied after that.
    DeleteTrainJob,
    /// Replace the TrainJob's status.
    UpdateStatus {
        /// The status as it was observed.
        old: &'a TrainJobStatus,
        /// The status to store.
        new: &'a TrainJobStatus,
    },
    /// Create an Event about the TrainJob. A failure is only logged, since the status has what matters.
    RecordEvent(Event),
}

/// What one of a job's ConfigMaps holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConfigMapKind {
    /// The job's copy of its runtime.
    Snapshot,
    /// The CA certificates by which the job's pods trust the server of progress reports.
    Authority,
    /// The files of the probe.
    Probe,
    /// The hostfile of an MPI job.
    Hostfile,
    /// The variables that a container gets unless the user sets them.
    DefaultEnv,
}

/// Actions of which each needs those before it, so that the first failure stops the rest.
#[derive(Clone, Debug, PartialEq)]
pub struct Sequence<'a> {
    /// The actions, in order.
    pub actions: Vec<Action<'a>>,
    /// Why the job can get no further than these actions. It counts as a failure of the sequence.
    pub obstacle: Option<Cause>,
    /// Whether a failure holds the job up, and so becomes its diagnosis. Any failure is retried.
    pub blocks_job: bool,
}

impl<'a> Sequence<'a> {
    pub(super) fn blocking(actions: impl IntoIterator<Item = Action<'a>>) -> Self {
        Self { actions: actions.into_iter().collect(), obstacle: None, blocks_job: true }
    }

    pub(super) fn in_background(actions: impl IntoIterator<Item = Action<'a>>) -> Self {
        Self { blocks_job: false, ..Self::blocking(actions) }
    }

    pub(super) fn empty() -> Self {
        Self::in_background([])
    }

    pub(super) fn is_empty(&self) -> bool {
        self.actions.is_empty() && self.obstacle.is_none()
    }
}
