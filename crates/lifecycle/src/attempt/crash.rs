//! How a pod or a container ended, and for what reason.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::{Catalogue, CauseClass, KnownCause, Reason};

use crate::logs::LogMatch;
use crate::observed::{
    ContainerFacts, ContainerState, CrashLog, Evidence, Exit, Lost, PROBE_FAILED, Phase, PodFacts, Role, WORKER_LOST,
};
use crate::time::CLOCK_SKEW;

/// A failure after a shorter run than this counts towards a crash loop. The kubelet, too, forgets a container's
/// failures once it has run for this long.
pub(crate) const SHORT_RUN: SignedDuration = SignedDuration::from_mins(10);
/// The kubelet's words for evicting a pod or a container that is over its limit, or over its request on a full node.
const OVERUSE: [&str; 3] =
    ["ephemeral local storage usage exceeds", "exceeded its local ephemeral storage", " was using "];

/// One pod's end, or the end of one run of one of its containers.
#[derive(Clone, Copy)]
pub(crate) struct Crash<'a> {
    pub pod: &'a PodFacts,
    /// The container and its exit. This is absent if the pod was stopped as a whole.
    pub(super) run: Option<(&'a ContainerFacts, &'a Exit)>,
    /// What the log of that run shows, once it has been read.
    pub(super) log: Option<&'a CrashLog>,
    pub(super) ending: Ending,
    pub(super) time: Timestamp,
    pub(super) catalogue: &'a Catalogue,
}

/// How a pod came to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    /// It failed, or was preempted or evicted.
    Failed,
    /// It exited with an error while it was being deleted. That may be the slow end of a crash.
    FailedWhileTerminating,
    /// It was deleted. That is a cause only if nothing failed before it.
    Deleted,
}

/// What the kernel's killing of a process for memory has to do with its container's exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OomKill {
    Cause,
    LikelyCause,
    /// The container went on without that process, and failed later for another reason.
    Survived,
}

/// True if a pod that ends for this reason does so through no fault of its job.
pub(crate) fn is_disruption(reason: Reason) -> bool {
    matches!(reason, Reason::Preempted | Reason::Evicted | Reason::PodDeleted | Reason::StoppedByNode)
}

impl<'a> Crash<'a> {
    /// Every end that this pod's status shows.
    pub(super) fn all_of(pod: &'a PodFacts, evidence: &'a Evidence) -> Vec<Self> {
        let catalogue = &evidence.catalogue;
        let of_whole_pod = |ending, time| Self { pod, run: None, log: None, ending, time, catalogue };
        let stopped = pod.stop.as_ref().map(|stop| stop.time);
        let mut crashes = Vec::from_iter(stopped.map(|time| of_whole_pod(Ending::Failed, time)));

        // A sidecar is killed when the other containers are done, and that is no crash.
        let is_done = |it: &ContainerFacts| it.role == Role::Main && it.state == ContainerState::Ended;
        let needs_sidecars = pod.is_active() && !pod.containers.iter().any(is_done);
        for container in pod.containers.iter().filter(|it| it.role != Role::Sidecar || needs_sidecars) {
            let Some(exit) = container.failure.as_deref() else { continue };
            if stopped.is_some_and(|stopped| stopped <= exit.finished) {
                continue;
            }
            // The times may be a second or a clock apart, so the order in which the watch saw the two counts as well.
            let was_terminating =
                pod.deleted.is_some_and(|deleted| deleted <= exit.finished) && pod.failure_seen >= pod.deletion_seen;
            crashes.push(Self {
                pod,
                run: Some((container, exit)),
                log: evidence.crash_logs.iter().find(|log| log.is_of(pod, container, exit)),
                ending: if was_terminating { Ending::FailedWhileTerminating } else { Ending::Failed },
                time: exit.finished,
                catalogue,
            });
        }

        let has_failed_for_good = !pod.restarts_in_place && crashes.iter().any(|it| it.ending == Ending::Failed);
        let had_ended = has_failed_for_good || stopped.is_some() || pod.phase == Phase::Succeeded;
        if let Some(deleted) = pod.deleted
            && !had_ended
        {
            crashes.push(of_whole_pod(Ending::Deleted, deleted));
        }
        crashes
    }

    /// The container that failed. This is absent if the pod was stopped as a whole.
    pub fn container(&self) -> Option<&'a ContainerFacts> {
        self.run.map(|(container, _)| container)
    }

    /// When the run began that ended this way.
    pub fn started(&self) -> Timestamp {
        self.run.map_or(self.pod.created, |(_, exit)| exit.started)
    }

    /// True if this is the job's own failure, and came soon after the start.
    pub fn counts_towards_loop(&self) -> bool {
        let began = match (self.run, &self.pod.scheduling) {
            (None, Some(scheduled)) => scheduled.time,
            _ => self.started(),
        };
        !self.is_disruption() && self.time.duration_since(began) < SHORT_RUN
    }

    /// True if the rank only lost another, or waited for it in vain.
    pub fn is_caused_by_peer(&self) -> bool {
        self.class() == Some(CauseClass::Symptom)
    }

    /// True if a rank also fails in this way when its peer dies.
    pub(super) fn may_be_symptom(&self) -> bool {
        self.known_cause().is_some_and(|cause| cause.may_be_symptom)
    }

    /// True for a sidecar that has let the other containers start. It restarts by itself, and takes nothing down.
    pub fn is_of_sidecar(&self) -> bool {
        self.pod.phase != Phase::Pending && self.container().is_some_and(|container| container.role == Role::Sidecar)
    }

    /// True if the cluster or a person ended the pod, and not for what it used.
    fn is_disruption(&self) -> bool {
        let is_for_own_limit = self.pod.stop.as_ref().is_some_and(|stop| {
            stop.reason == "DeadlineExceeded" || OVERUSE.iter().any(|words| stop.message.contains(words))
        });
        is_disruption(self.reason()) && !is_for_own_limit
    }

    /// True if the exit code is only what the container runtime made up for a container that it found gone.
    pub(super) fn was_lost(&self) -> bool {
        self.container().is_some_and(|container| container.lost == Some(Lost::ByRuntime))
    }

    /// What the log shows, if that fits the exit code. The termination message has only the log's very end.
    pub(super) fn log_match(&self) -> Option<&'a LogMatch> {
        let (_, exit) = self.run?;
        if self.was_lost() {
            return None;
        }
        let matches = [self.log.and_then(|log| log.log_match.as_ref()), exit.log_match.as_ref()];
        matches.into_iter().flatten().find(|found| found.explains(exit.code))
    }

    /// The catalogue's entry for what the log shows, or else for the exit code.
    pub(super) fn known_cause(&self) -> Option<&'a KnownCause> {
        let (_, exit) = self.run.filter(|_| !self.was_lost())?;
        let is_oom_kill = matches!(self.oom_kill(), Some(OomKill::Cause | OomKill::LikelyCause));
        let cause = match (self.log_match(), exit.code) {
            _ if is_oom_kill => Catalogue::general(Reason::OutOfMemory),
            (Some(found), _) => found.cause.as_ref(),
            (None, 127) => Catalogue::general(Reason::CommandNotFound),
            // A shell adds the signal's number to 128, and a Python launcher takes it from 256.
            (None, code @ 129..=192) => self.catalogue.of_signal(code - 128),
            (None, code @ 245..=252) => self.catalogue.of_signal(256 - code),
            (None, _) => None,
        };
        cause.map(AsRef::as_ref)
    }

    /// Whose fault it is, if the evidence is sure enough to say.
    pub(super) fn class(&self) -> Option<CauseClass> {
        let Some((_, exit)) = self.run else {
            return (self.reason() == Reason::PeerLost).then_some(CauseClass::Symptom);
        };
        let found = self.log_match();
        match self.known_cause() {
            // A node that runs out of memory may have been filled by another pod.
            Some(cause) if cause.reason == Reason::OutOfMemory && exit.was_out_of_memory => {
                exit.memory_limits.as_ref().map(|_| cause.class)
            }
            _ if found.is_some_and(|found| found.may_be_caught) => None,
            Some(cause) => Some(cause.class),
            None => found?.class(),
        }
    }

    /// A container reads `OOMKilled` if any of its processes ever was, even one that it then did without.
    pub(super) fn oom_kill(&self) -> Option<OomKill> {
        let (_, exit) = self.run.filter(|(_, exit)| exit.was_out_of_memory)?;
        // The end of a grace period is a SIGKILL too.
        let is_late = self.pod.deleted.is_some_and(|began| exit.finished.duration_since(began) > CLOCK_SKEW);
        let was_stopped = self.ending == Ending::FailedWhileTerminating && is_late;
        Some(match self.log_match() {
            Some(found) if matches!(found.reason(), Reason::ProcessKilled | Reason::OutOfMemory) => OomKill::Cause,
            _ if was_stopped => OomKill::Survived,
            // A Python launcher passes on its worker's -9 as 247.
            _ if matches!(exit.code, 137 | 247) => OomKill::Cause,
            Some(found) if found.is_symptom() => OomKill::LikelyCause,
            None if exit.code == 1 => OomKill::LikelyCause,
            _ => OomKill::Survived,
        })
    }

    /// True if it has a cause other than the loss of a peer, or the SIGTERM and SIGKILL with which a pod is stopped.
    pub(super) fn has_own_cause(&self) -> bool {
        let has_crashed =
            self.is_fully_known() && self.known_cause().is_some_and(|it| it.reason != Reason::ProcessKilled);
        let is_explained = self.was_lost() || self.oom_kill() == Some(OomKill::Cause) || self.log_match().is_some();
        (has_crashed || is_explained) && !self.is_caused_by_peer()
    }

    /// True if reading its log could not tell more.
    pub(super) fn is_fully_known(&self) -> bool {
        self.run.is_none() || self.was_lost() || self.log.is_some_and(|log| log.is_readable)
    }

    pub(super) fn reason(&self) -> Reason {
        match self.run {
            None => self.reason_of_stop(),
            Some(_) if self.was_lost() => Reason::StoppedByNode,
            Some(_) => self.known_cause().map_or(Reason::ContainerFailed, |cause| cause.reason),
        }
    }

    fn reason_of_stop(&self) -> Reason {
        let Some(stop) = &self.pod.stop else { return Reason::PodDeleted };
        match stop.reason.as_str() {
            WORKER_LOST => Reason::PeerLost,
            PROBE_FAILED => Reason::ContainerFailed,
            "Evicted" if stop.message.contains("Usage of EmptyDir volume") => Reason::EmptyDirOverLimit,
            "PreemptionByScheduler" | "Preempting" => Reason::Preempted,
            "" | "Evicted" | "Terminated" | "NodeShutdown" => Reason::Evicted,
            // The reasons of a `DisruptionTarget` condition have the form `DeletionByTaintManager`.
            other if other.contains("By") => Reason::Evicted,
            _ => Reason::StoppedByNode,
        }
    }
}
