//! The fixed list of reasons that a diagnosis can give.

use serde::{Deserialize, Serialize};

/// Why a job waits, cannot run or has failed. Programs match on these names, so none is ever renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumIter)]
pub enum Reason {
    /// The runtime that `runtimeRef` names does not exist.
    RuntimeNotFound,
    /// The runtime cannot be rendered.
    InvalidRuntime,
    /// The TrainJob cannot be rendered with its runtime.
    InvalidTrainJob,
    /// The job or its runtime needs a feature that this release lacks.
    FeatureNotSupported,
    /// The job's stored copy of its runtime cannot be used.
    InvalidSnapshot,
    /// An object that the job needs to create exists, and belongs to someone else.
    NameConflict,
    /// The objects of a deleted TrainJob of the same name are still being removed.
    WaitingForCleanup,
    /// The API server refused the JobSet, or a change to it.
    JobSetRefused,
    /// The API server refused a Job, Service or claim that JobSet tried to create.
    JobRefused,
    /// The API server refused the job's copy of its runtime.
    SnapshotRefused,
    /// The operator cannot parse the TrainJob or its JobSet.
    Unreadable,
    /// `runtimeRef` names an unknown group or kind.
    TrainingRuntimeNotSupported,
    /// The job ran for longer than `activeDeadlineSeconds`.
    DeadlineExceeded,
    /// The JobSet was deleted after the job had started.
    JobSetDeleted,
    /// The JobSet reported a failure.
    JobSetFailed,
}
