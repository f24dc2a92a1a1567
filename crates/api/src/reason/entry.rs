//! What each reason does to a job, and what to do about it.

use super::{Catalogue, Reason};

/// What a reason does to a job. The manual lists the classes in this order, and `trainyard why` compares by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::EnumIter)]
#[non_exhaustive]
pub enum Class {
    /// The job is `Misconfigured` until someone changes something.
    Misconfiguration,
    /// It may pass. The job is `Stalled` once it has lasted for `startup-timeout`.
    StartUp,
    /// It is normal. The job is `Stalled` only if someone set `startup-timeout`.
    InLine,
    /// A pod failed. The job restarts or fails, as its runtime says.
    Crash,
    /// The job has failed.
    Ending,
    /// Its pods have started, and yet it does not get on. The job is `Stalled`.
    Hang,
    /// The job gets on, but more slowly than it could. It is never `Stalled`.
    Slow,
}

impl Reason {
    /// What it does to a job.
    pub fn class(self) -> Class {
        match self {
            Self::RuntimeNotFound
            | Self::InvalidRuntime
            | Self::InvalidTrainJob
            | Self::FeatureNotSupported
            | Self::InvalidSnapshot
            | Self::NameConflict
            | Self::JobSetRefused
            | Self::JobRefused
            | Self::SnapshotRefused
            | Self::Unreadable
            | Self::PodRefused
            | Self::InvalidImageName
            | Self::SecretNotFound
            | Self::ConfigMapNotFound
            | Self::KeyNotFound
            | Self::ClaimNotFound
            | Self::InvalidSecurityContext
            | Self::GangSchedulerNotInstalled
            | Self::CompanionRefused
            | Self::DeviceClaimNotMade => Class::Misconfiguration,
            Self::ImagePullFailing
            | Self::VolumeNotReady
            | Self::ContainerNotCreated
            | Self::SchedulerNotResponding
            | Self::JobSetNotResponding
            | Self::InitCrashLoop
            | Self::WorkersNotReady => Class::StartUp,
            Self::Queued
            | Self::WaitingForCleanup
            | Self::WaitingForFolder
            | Self::ClusterUnavailable
            | Self::NamespaceTerminating
            | Self::Unschedulable
            | Self::NoOtherNode
            | Self::TooFewNodes
            | Self::QuotaExceeded
            | Self::SchedulingGated => Class::InLine,
            Self::OutOfMemory
            | Self::ArgumentListTooLong
            | Self::CommandNotFound
            | Self::StartFailed
            | Self::PermissionDenied
            | Self::EmptyDirOverLimit
            | Self::CollectiveTimeout
            | Self::PeerLost
            | Self::Preempted
            | Self::Evicted
            | Self::PodDeleted
            | Self::StoppedByNode
            | Self::ContainerFailed
            | Self::MpiLaunchFailed
            | Self::ProcessKilled
            | Self::Named(_) => Class::Crash,
            Self::TrainingRuntimeNotSupported | Self::DeadlineExceeded | Self::JobSetDeleted | Self::JobSetFailed => {
                Class::Ending
            }
            Self::RendezvousFailing
            | Self::NoProgress
            | Self::RankBehind
            | Self::RanksDisagree
            | Self::CrashLoop
            | Self::RankGone
            | Self::NodeLost
            | Self::PodStuckTerminating
            | Self::SidecarStillRunning => Class::Hang,
            Self::Straggler | Self::Shrunk => Class::Slow,
        }
    }

    /// What to do about it in general. A diagnosis may have a more particular hint.
    #[rustfmt::skip]
    pub fn fix(self) -> &'static str {
        match self {
            Self::RuntimeNotFound => "create it, and the job starts by itself; or submit the job again with another runtimeRef name or kind",
            Self::InvalidRuntime => "correct the field that the message names, and the job starts by itself",
            Self::InvalidTrainJob => "correct the field that the message names, and submit the job again",
            Self::FeatureNotSupported => "use a runtime and a job that do without that feature",
            Self::InvalidSnapshot => "delete it, and it is taken again from the runtime",
            Self::NameConflict => "submit the job under another name; or delete that object, and the job starts by itself",
            Self::WaitingForCleanup => "wait; if this lasts, look at that object's finalizers and at pods that do not stop, or delete it",
            Self::WaitingForFolder => "wait; if that command no longer runs, delete the job and submit it again",
            Self::ClusterUnavailable => "wait, and the job goes on by itself; if this lasts, ask the cluster's admins to check the API server and any webhook that the message names; JobSet's webhooks need its controller to run",
            Self::NamespaceTerminating => "submit the job in another namespace; this one will be deleted along with the job",
            Self::JobSetRefused | Self::SnapshotRefused | Self::CompanionRefused => "mend what the message names, in the runtime or in the cluster, and the job goes on by itself; if it is in the TrainJob, submit that again",
            Self::JobRefused => "if the fault is in the TrainJob or its runtime, mend it and submit the job again; if it is in the cluster, JobSet keeps trying",
            Self::Unreadable => "correct that field, or submit the job again",
            Self::TrainingRuntimeNotSupported => "submit the job again with a ClusterTrainingRuntime or TrainingRuntime of trainer.kubeflow.org",
            Self::DeadlineExceeded => "submit the job again with a larger activeDeadlineSeconds",
            Self::JobSetDeleted => "submit the job again; to pause a job, set spec.suspend instead",
            Self::JobSetFailed => "read the job's logs with `trainyard logs`, and the conditions of its Jobs",
            Self::PodRefused => "change the job or its runtime as the message asks, and submit the job again; if the rule is changed instead, the pods are made within a minute",
            Self::InvalidImageName => "submit the job again with a name such as registry.example.com/team/image:tag, in lower case",
            Self::SecretNotFound | Self::ConfigMapNotFound | Self::ClaimNotFound => "create it in the job's namespace, and the job goes on by itself; or submit the job again with the right name",
            Self::KeyNotFound => "add that key, and the job goes on by itself; or submit the job again with the right key",
            Self::InvalidSecurityContext => "submit the job again with a securityContext that fits the image and the node; runAsNonRoot needs a numeric runAsUser other than 0, or an image that has one",
            Self::ImagePullFailing => "check the image's name and tag, and that the pods have an imagePullSecret for its registry; the node keeps trying",
            Self::VolumeNotReady => "run `kubectl describe pvc`, and check the storage driver; pods on several nodes need a ReadWriteMany or ReadOnlyMany volume",
            Self::ContainerNotCreated => "mend what the message names; if it is about the node's network or container runtime, tell the cluster's admins",
            Self::SchedulerNotResponding => "check that a scheduler of that name runs; if the pods have a new claim, see `kubectl describe pvc`",
            Self::JobSetNotResponding => "ask the cluster's admins to check the JobSet controller's pod and leader lease, and its log for a refusal of the job's Service or claims; the job goes on once it answers",
            Self::InitCrashLoop | Self::CrashLoop => "follow the hint in `lastFailure`, and submit the job again",
            Self::Queued => "wait for quota; `trainyard why` shows what Kueue says of the job, such as that the queue does not exist or is too small for it",
            Self::Unschedulable => "wait for room; if no node could ever fit, submit the job again with smaller resourcesPerNode, or another nodeSelector or tolerations",
            Self::NoOtherNode => "tell the cluster's admins of that node; the job goes on by itself",
            Self::TooFewNodes => "wait for room, and the job goes on by itself; or submit it again with a lower trainyard.dev/min-nodes",
            Self::Shrunk => "nothing: the job grows back by itself once its other pods run",
            Self::QuotaExceeded => "wait for other pods of the namespace to end, or have the quota raised; if the job alone exceeds it, submit a smaller one",
            Self::SchedulingGated => "wait for the controller that owns the gate to remove it; if this lasts, check that controller",
            Self::EmptyDirOverLimit => "raise that volume's sizeLimit, or write less to it",
            Self::Preempted => "save checkpoints, so that a restart loses little; or use a higher priority class",
            Self::Evicted => "save checkpoints, so that a restart loses little; if the node was short of something, request enough of it",
            Self::PodDeleted => "the audit log says who; to pause a job, set spec.suspend instead",
            Self::StoppedByNode => "save checkpoints, so that a restart loses little; if the same node does it again, tell the cluster's admins",
            Self::ContainerFailed => "read the end of its log with `trainyard why`, or more of it with `trainyard logs`",
            Self::RendezvousFailing => "check that the first pod has started its launcher, that its name resolves in the other pods, and that no NetworkPolicy or service mesh blocks that port",
            Self::NoProgress => "see where each rank is with `trainyard stacks`; if such a pause is normal, raise trainyard.dev/progress-timeout; to recover from hangs, set trainyard.dev/on-stall to restart",
            Self::RankBehind => "see what that line waits for, and all ranks with `trainyard stacks`; if such a pause is normal, do nothing; to recover from hangs, set trainyard.dev/on-stall to restart",
            Self::RanksDisagree => "make every rank call the same collectives in the same order; look for a branch on the rank or on the data, and give each rank as many batches, as with drop_last or DDP's join()",
            Self::Straggler => "if that line reads data, spread the data more evenly or check that node's storage; otherwise have that node's GPU and CPU checked for throttling",
            Self::RankGone => "read that rank's log with `trainyard logs`; a rank cannot rejoin alone, so use a runtime that restarts all ranks together, or set trainyard.dev/on-stall to restart",
            Self::NodeLost => "tell the cluster's admins; if the machine is off, the taint node.kubernetes.io/out-of-service on its Node releases its pods",
            Self::PodStuckTerminating => "check that node and the pod's finalizers; once the pod's processes are surely gone, `kubectl delete pod --force` lets the job go on",
            Self::SidecarStillRunning => "make that container an init container with restartPolicy: Always, or have it exit with the training; to end this job, stop its process",
            Self::GangSchedulerNotInstalled => "have that scheduler installed, and the job starts by itself; or use a runtime without podGroupPolicy",
            Self::DeviceClaimNotMade => "create that ResourceClaimTemplate in the job's namespace, and Kubernetes tries again, at growing intervals; or submit the job again with the right name",
            Self::WorkersNotReady => "read a worker's log with `trainyard logs`, and check that its SSH server listens on the port of its readinessProbe",
            Self::OutOfMemory | Self::ArgumentListTooLong | Self::CommandNotFound | Self::StartFailed | Self::PermissionDenied | Self::CollectiveTimeout | Self::PeerLost | Self::MpiLaunchFailed | Self::ProcessKilled | Self::Named(_) => {
                Catalogue::general(self).map_or(Self::ContainerFailed.fix(), |cause| &cause.fix)
            }
        }
    }
}
