//! The reasons that a diagnosis can give.
//!
//! Those that the code finds are listed here, and each doc comment is also the reason's entry in the manual. Those
//! that only a log shows are data, in the [`Catalogue`].

mod catalogue;
mod entry;
mod name;
mod page;

use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{EnumIter, EnumMessage, IntoStaticStr};

pub use self::catalogue::{Catalogue, CauseClass, KnownCause, Pattern, Signal};
pub use self::entry::Class;
pub use self::name::ReasonName;
pub use self::page::troubleshooting_page;

/// Why a job waits, cannot run or has failed. Programs match on these names, so none is ever renamed.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, SerializeDisplay, DeserializeFromStr, EnumIter, EnumMessage, IntoStaticStr,
)]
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
    /// Someone else's JobSet, Job, ConfigMap, Secret or PodGroup has a name that the job needs, or someone else's
    /// Service keeps its ranks from getting DNS names. That object is never adopted, mirrored or deleted.
    NameConflict,
    /// The objects of a deleted TrainJob of the same name are still being removed.
    WaitingForCleanup,
    /// `trainyard submit` has made the job, and is still sending its folder or was killed while it did.
    WaitingForFolder,
    /// The API server, or a webhook that it calls, has been failing a request for the job. This is never a stall,
    /// whatever `startup-timeout` says.
    ClusterUnavailable,
    /// The job's namespace is being deleted, and takes no new object. This is never a stall.
    NamespaceTerminating,
    /// The API server refused the JobSet or a change to it. A field that the installed JobSet lacks is refused,
    /// not dropped.
    JobSetRefused,
    /// The API server refused a Job, Service or claim that JobSet tried to create.
    JobRefused,
    /// The API server refused the job's copy of its runtime or of the operator's authority.
    SnapshotRefused,
    /// The TrainJob or its JobSet passed the schema, but does not parse. Other jobs are not affected.
    Unreadable,
    /// `runtimeRef` names an unknown group or kind.
    TrainingRuntimeNotSupported,
    /// The job ran for longer than `activeDeadlineSeconds`. Its pods are stopped, and its claims stay.
    DeadlineExceeded,
    /// The JobSet was deleted after the job had started.
    JobSetDeleted,
    /// The JobSet failed, and no pod shows why.
    JobSetFailed,
    /// The API server refuses the pods, as for Pod Security, a missing ServiceAccount or a LimitRange.
    PodRefused,
    /// An image's name does not parse.
    InvalidImageName,
    /// A variable or a volume needs a Secret that does not exist.
    SecretNotFound,
    /// A variable or a volume needs a ConfigMap that does not exist.
    ConfigMapNotFound,
    /// A variable or a volume needs a key that its Secret or ConfigMap lacks.
    KeyNotFound,
    /// A volume needs a PersistentVolumeClaim that does not exist.
    ClaimNotFound,
    /// The node cannot run a container with its security settings, such as `runAsNonRoot` on an image that runs as
    /// root.
    InvalidSecurityContext,
    /// An image cannot be pulled.
    ImagePullFailing,
    /// A volume is not bound, does not attach or does not mount.
    VolumeNotReady,
    /// The node cannot set up the pod's sandbox or network, or cannot create a container.
    ContainerNotCreated,
    /// No scheduler has placed or turned down the pods.
    SchedulerNotResponding,
    /// The JobSet controller has not made, resumed or counted the Jobs.
    JobSetNotResponding,
    /// An init container or an initializer has failed more than once. `lastFailure` has the cause.
    InitCrashLoop,
    /// The scheduler finds no node for a pod.
    Unschedulable,
    /// An elastic job has fewer nodes than its `min-nodes`, and waits for more.
    TooFewNodes,
    /// A pod would exceed a quota of the namespace.
    QuotaExceeded,
    /// A pod has scheduling gates.
    SchedulingGated,
    /// The job stays off a node that it had a fault on, and no other has room. After a while it tries that node again.
    NoOtherNode,
    /// A container was killed at its memory limit, or could not allocate memory.
    OutOfMemory,
    /// The kernel refused to start the container's process, or a hook of the container runtime, because of the size
    /// of its arguments and variables.
    ArgumentListTooLong,
    /// The container's command, or a program or script that it calls, is not in the image. Under CRI-O, a pod that
    /// lacks its command waits, and the job is `Stalled` after `startup-timeout`.
    CommandNotFound,
    /// The container's process could not be started, for another reason than those above.
    StartFailed,
    /// A process was not allowed to use a path.
    PermissionDenied,
    /// The node evicted a pod whose `emptyDir` outgrew its `sizeLimit`.
    EmptyDirOverLimit,
    /// A rank waited too long for the others, in NCCL, in gloo or at the rendezvous.
    CollectiveTimeout,
    /// A rank lost its connection to another, whose own failure was not seen.
    PeerLost,
    /// A pod of higher priority took the place.
    Preempted,
    /// A pod was evicted, by a drain, a taint, or a node that is short of something or shuts down.
    Evicted,
    /// Someone deleted a pod.
    PodDeleted,
    /// A node turned a pod down, stopped it or lost it, as when a device that the scheduler counted on is gone, or in a
    /// reboot.
    StoppedByNode,
    /// A container exited with an error that has no reason of its own. The message has the exit code, and the
    /// class of the exception and its place in your code.
    ContainerFailed,
    /// A rank keeps trying to reach the coordinator, whose address is in the message.
    RendezvousFailing,
    /// The job's ranks have all stopped stepping, it has stopped reporting its progress, or none of its pods logs any
    /// more.
    NoProgress,
    /// The other ranks wait for one that has not come to their collective. The message has its place in your code.
    /// A long checkpoint looks the same, so the job is `Stalled` only after `progress-timeout`.
    RankBehind,
    /// A rank has called another collective than the others, has left their loop or has exited, and they wait. The
    /// message has both places.
    RanksDisagree,
    /// One rank is slower than the others in step after step. The message says by how much, and where it spends its
    /// time.
    Straggler,
    /// An elastic job trains on fewer nodes than its `numNodes`. The message says what keeps the next pod away.
    Shrunk,
    /// A rank has failed three times, the last within 10 minutes of its start; or three attempts in a row have failed
    /// that soon. Evictions and other disruptions do not count.
    CrashLoop,
    /// A rank has failed, has left or was started again alone, and the others wait.
    RankGone,
    /// A pod's node is not ready.
    NodeLost,
    /// A pod has outlived its grace period, and holds up its replacement.
    PodStuckTerminating,
    /// The work has ended, but another container keeps its pod running.
    SidecarStillRunning,
    /// The job waits for Kueue to admit it. This is never a stall, whatever `startup-timeout` says.
    Queued,
    /// The runtime has a `podGroupPolicy`, and the cluster lacks the CRD of that scheduler's PodGroups.
    GangSchedulerNotInstalled,
    /// The API server refused the job's SSH keys, hostfile or PodGroup.
    CompanionRefused,
    /// A pod's device claim cannot be made, mostly because its ResourceClaimTemplate does not exist.
    DeviceClaimNotMade,
    /// An MPI worker has run for a minute without becoming ready, so the launcher has not started.
    WorkersNotReady,
    /// mpirun could not start the ranks: it did not get through to a worker, or was asked for more ranks than there
    /// are slots.
    MpiLaunchFailed,
    /// A process was killed by SIGKILL, and its node has not said that it was for lack of memory.
    ProcessKilled,
    /// A cause that only the catalogue knows.
    #[strum(disabled)]
    Named(ReasonName),
}
