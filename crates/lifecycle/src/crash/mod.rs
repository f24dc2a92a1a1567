//! Which pod failed first, and of what.

mod clue;
mod first;
mod recovery;
mod signature;
mod size;
mod traceback;
mod words;

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::Reason;

pub use self::clue::{LogMatch, shown_lines};
pub use self::first::crash_logs_to_read;
pub(crate) use self::first::{LONGEST_EPISODE, first_failure};
pub(crate) use self::recovery::{Relapse, relapses};
pub(crate) use self::size::what_is_large;
pub(crate) use self::words::cause_of;
use crate::disruption::WORKER_LOST;
use crate::hang::SHORT_RUN;
use crate::observed::{ContainerFacts, ContainerState, Evidence, Exit, Phase, PodFacts, Role};

/// A deletion is timed by the API server, and an exit by its node.
pub(crate) const CLOCK_SKEW: SignedDuration = SignedDuration::from_secs(3);

/// A run of a container whose log is worth reading.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CrashLogRequest {
    /// The pod's name.
    pub pod: String,
    /// The container's name.
    pub container: String,
    /// Whether a later run has begun.
    pub is_previous: bool,
    /// The run's exit code.
    pub exit_code: i32,
    finished: Timestamp,
}

impl CrashLogRequest {
    /// For the latest run of this container that failed.
    pub fn of(pod: &PodFacts, container: &ContainerFacts) -> Option<Self> {
        let exit = container.failure.as_ref()?;
        Some(Self {
            pod: pod.name.clone(),
            container: container.name.clone(),
            is_previous: container.state != ContainerState::Ended,
            exit_code: exit.code,
            finished: exit.finished,
        })
    }

    /// `log` is absent if it could not be read.
    pub fn with_log(self, log: Option<&str>) -> CrashLog {
        CrashLog { request: self, clue: log.and_then(LogMatch::in_log) }
    }
}

/// What came of a [`CrashLogRequest`].
#[derive(Clone, Debug, PartialEq)]
pub struct CrashLog {
    request: CrashLogRequest,
    clue: Option<LogMatch>,
}

/// How a pod came to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Manner {
    /// It failed, or was preempted or evicted.
    Own,
    /// It exited with an error while it was being deleted. That may be a slow end of a crash.
    Torn,
    /// It was deleted. Only if nothing failed before is that a cause.
    Deleted,
}

/// What the kernel's killing of a process for memory has to do with its container's exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum MemoryKill {
    Cause,
    LikelyCause,
    Survived,
}

/// The kubelet's words for evicting a pod or a container that is over its limit, or over its request on a full node.
const OVERUSE: [&str; 3] =
    ["ephemeral local storage usage exceeds", "exceeded its local ephemeral storage", " was using "];

/// Whether a pod ends this way through no fault of its job.
pub(crate) fn is_disruption(reason: Reason) -> bool {
    matches!(reason, Reason::Preempted | Reason::Evicted | Reason::PodDeleted | Reason::StoppedByNode)
}

/// One pod's end, or the end of one run of one of its containers.
#[derive(Clone, Copy)]
pub(crate) struct Crash<'a> {
    pod: &'a PodFacts,
    /// Absent if the pod was stopped as a whole.
    run: Option<(&'a ContainerFacts, &'a Exit)>,
    reading: Option<&'a CrashLog>,
    manner: Manner,
    time: Timestamp,
}

impl<'a> Crash<'a> {
    fn all(evidence: &'a Evidence) -> impl Iterator<Item = Self> {
        evidence.pods.iter().flat_map(|pod| Self::of(pod, &evidence.crash_logs)).filter(|crash| !crash.is_aside())
    }

    fn of(pod: &'a PodFacts, logs: &'a [CrashLog]) -> Vec<Self> {
        let whole = |manner, time| Self { pod, run: None, reading: None, manner, time };
        let stopped = pod.stop.as_ref().map(|stop| whole(Manner::Own, stop.time));
        let mut crashes = Vec::from_iter(stopped);
        // A sidecar is killed when the others are done.
        let is_done = |it: &ContainerFacts| it.role == Role::Main && it.state == ContainerState::Ended;
        let needs_sidecars = pod.is_active() && !pod.containers.iter().any(is_done);
        for container in pod.containers.iter().filter(|it| it.role != Role::Sidecar || needs_sidecars) {
            let Some(exit) = container.failure.as_deref() else { continue };
            if stopped.is_some_and(|stopped| stopped.time <= exit.finished) {
                continue;
            }
            let is_of_run = |it: &&CrashLog| {
                (&it.request.pod, &it.request.container, it.request.finished)
                    == (&pod.name, &container.name, exit.finished)
            };
            // The times may be a second or a clock apart, so an exit that was seen before the deletion is its own.
            let is_torn =
                pod.deleted.is_some_and(|began| began <= exit.finished) && pod.failure_seen >= pod.deletion_seen;
            let manner = if is_torn { Manner::Torn } else { Manner::Own };
            crashes.push(Self {
                run: Some((container, exit)),
                reading: logs.iter().find(is_of_run),
                ..whole(manner, exit.finished)
            });
        }
        let has_own = crashes.iter().any(|it| it.manner == Manner::Own && !pod.restarts_in_place);
        let deleted = pod.deleted.filter(|_| !has_own && stopped.is_none() && pod.phase != Phase::Succeeded);
        crashes.extend(deleted.map(|began| whole(Manner::Deleted, began)));
        crashes
    }

    pub(crate) fn started(&self) -> Timestamp {
        self.run.map_or(self.pod.created, |(_, exit)| exit.started)
    }

    /// Whether it is the job's own failure, and came soon after the start.
    pub(crate) fn counts_towards_loop(&self) -> bool {
        let placed = self.pod.scheduling.as_ref().map(|it| it.time).filter(|_| self.run.is_none());
        !self.is_disruption() && self.time.duration_since(placed.unwrap_or(self.started())) < SHORT_RUN
    }

    /// Whether the cluster or a person ended the pod, and not for what it used.
    fn is_disruption(&self) -> bool {
        let is_for_own_limit = self.pod.stop.as_ref().is_some_and(|stop| {
            stop.reason == "DeadlineExceeded" || OVERUSE.iter().any(|words| stop.message.contains(words))
        });
        is_disruption(self.reason()) && !is_for_own_limit
    }

    pub(crate) fn is_second_hand(&self) -> bool {
        signature::is_second_hand(self.reason())
    }

    fn clue(&self) -> Option<&'a LogMatch> {
        let (_, exit) = self.run?;
        let clue = exit.clue.as_ref().or_else(|| self.reading?.clue.as_ref());
        clue.filter(|clue| clue.explains(exit.code) && !exit.was_lost)
    }

    /// A container reads `OOMKilled` if any of its processes ever was, even one that it then did without.
    fn memory_kill(&self) -> Option<MemoryKill> {
        let (_, exit) = self.run.filter(|(_, exit)| exit.was_out_of_memory)?;
        // The end of a grace period is a SIGKILL too.
        let is_late = self.pod.deleted.is_some_and(|began| exit.finished.duration_since(began) > CLOCK_SKEW);
        let was_stopped = self.manner == Manner::Torn && is_late;
        Some(match self.clue() {
            Some(clue) if clue.is_about_a_kill() || clue.reason == Reason::OutOfMemory => MemoryKill::Cause,
            // The second is the -9 that a Python launcher passes on.
            _ if matches!(exit.code, 137 | 247) && !was_stopped => MemoryKill::Cause,
            Some(clue) if signature::is_second_hand(clue.reason) && !was_stopped => MemoryKill::LikelyCause,
            None if exit.code == 1 && !was_stopped => MemoryKill::LikelyCause,
            _ => MemoryKill::Survived,
        })
    }

    /// Whether it is of a sidecar that has let the others start. That restarts by itself, and takes nothing down.
    fn is_aside(&self) -> bool {
        self.pod.phase != Phase::Pending && self.run.is_some_and(|(container, _)| container.role == Role::Sidecar)
    }

    /// Whether its log could not tell more.
    fn is_explained(&self) -> bool {
        self.run.is_none_or(|(_, exit)| exit.was_lost)
            || self.memory_kill() == Some(MemoryKill::Cause)
            || self.clue().is_some()
    }

    fn reason(&self) -> Reason {
        match (self.run, &self.pod.stop) {
            (Some((_, exit)), _) if exit.was_lost => Reason::StoppedByNode,
            _ if self.memory_kill().is_some_and(|kill| kill != MemoryKill::Survived) => Reason::OutOfMemory,
            (Some((_, exit)), _) => self
                .clue()
                .map_or(if exit.code == 127 { Reason::CommandNotFound } else { Reason::ContainerFailed }, |clue| {
                    clue.reason
                }),
            (None, None) => Reason::PodDeleted,
            (None, Some(stop)) => match stop.reason.as_str() {
                "Evicted" if stop.message.contains("Usage of EmptyDir volume") => Reason::EmptyDirOverLimit,
                WORKER_LOST => Reason::PeerLost,
                "PreemptionByScheduler" | "Preempting" => Reason::Preempted,
                "" | "Evicted" | "Terminated" | "NodeShutdown" => Reason::Evicted,
                other if other.contains("By") => Reason::Evicted,
                _ => Reason::StoppedByNode,
            },
        }
    }
}
