//! A crash in words.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use trainyard_api::reason::Reason;
use trainyard_api::runtime::Step;
use trainyard_api::trainjob::Failure;

use super::{Crash, LogMatch, MemoryKill};
use crate::Cause;
use crate::cause::shorten;
use crate::observed::{ContainerFacts, Exit, Role, STATUS_UNKNOWN};

/// The diagnosis of a job that has not got over this failure.
pub(crate) fn cause_of(failure: &Failure) -> Cause {
    let message = match failure.count {
        ..=1 => failure.message.clone(),
        count => format!("{count} pods failed; first, {}", failure.message),
    };
    Cause::new(failure.reason, message, &failure.hint).in_pods([failure.pod.as_str()])
}

impl Crash<'_> {
    pub(crate) fn describe(&self) -> Failure {
        let (reason, pod) = (self.reason(), &self.pod.name);
        let (message, hint) = match self.run {
            Some((container, exit)) => {
                (format!("{}pod {pod} {}", place(container), self.exit(exit)), hint(reason, exit, self.clue()))
            }
            None => (format!("pod {pod} {}", self.stop(reason)), reason.fix().into()),
        };
        Failure {
            reason,
            message: shorten(message),
            hint: shorten(hint),
            pod: pod.clone(),
            container: self.run.map(|(container, _)| container.name.clone()),
            exit_code: self.run.map(|(_, exit)| exit.code),
            exception: self.clue().and_then(|clue| clue.exception.clone()),
            count: 1,
            attempt: self.pod.attempt,
            in_a_row: 1,
            short_attempts: self.counts_towards_loop().into(),
            time: Time(self.time),
        }
    }

    fn exit(&self, exit: &Exit) -> String {
        if exit.was_lost {
            return self.lost();
        }
        let limit = exit.memory_limits.as_deref().unwrap_or("it has no limit, so its node ran out");
        let told = || ending(self.reason(), exit, self.clue());
        match self.memory_kill() {
            Some(MemoryKill::Cause) => format!("was killed for lack of memory; {limit}"),
            Some(MemoryKill::LikelyCause) => format!(
                "exited with code {}, probably because one of its processes was killed for lack of memory; {limit}",
                exit.code
            ),
            Some(MemoryKill::Survived) => format!("{}; earlier, one of its processes was killed for memory", told()),
            None if self.clue().is_some_and(|clue| clue.may_be_caught) => {
                format!("{}; that is probably the cause, though it printed more afterwards", told())
            }
            None => told(),
        }
    }

    fn lost(&self) -> String {
        let node = self.pod.node.as_ref().map_or("its node".into(), |node| format!("node {node}"));
        format!("was lost by {node}, probably in a reboot")
    }

    fn stop(&self, reason: Reason) -> String {
        let Some(stop) = &self.pod.stop else { return "was deleted".into() };
        if stop.reason == STATUS_UNKNOWN {
            return self.lost();
        }
        let done = match reason {
            Reason::Preempted => "preempted",
            Reason::StoppedByNode | Reason::PeerLost => "stopped",
            _ => "evicted",
        };
        let node = self.pod.node.as_ref().map(|node| format!(" on node {node}")).unwrap_or_default();
        let why = [&stop.message, &stop.reason]
            .into_iter()
            .map(|it| it.trim_end_matches(['.', ' ']))
            .find(|it| !it.is_empty());
        format!("was {done}{node}{}", why.map(|why| format!(": {why}")).unwrap_or_default())
    }
}

fn place(container: &ContainerFacts) -> String {
    match container.role {
        Role::Main if container.name == Step::Trainer.container_name() => String::new(),
        Role::Main => format!("container {:?} of ", container.name),
        Role::Init | Role::Sidecar => format!("init container {:?} of ", container.name),
    }
}

fn ending(reason: Reason, exit: &Exit, clue: Option<&LogMatch>) -> String {
    let name = clue.and_then(|clue| clue.name.as_deref());
    let under = name.map(|path| format!(" under {path}")).unwrap_or_default();
    let why = match reason {
        Reason::OutOfMemory => "it could not allocate memory".into(),
        Reason::GpuOutOfMemory => "its GPU ran out of memory".into(),
        Reason::ArgumentListTooLong => "its arguments and variables are too large for the kernel".into(),
        Reason::CommandNotFound => {
            name.map_or("a command or script was not found".into(), |name| format!("there is no command {name:?}"))
        }
        Reason::StartFailed => "its process could not be started".into(),
        Reason::ReadOnlyFileSystem => format!("it wrote to a read-only path{under}"),
        Reason::PermissionDenied => format!("it may not use a path{under}"),
        Reason::SharedMemoryExhausted => "/dev/shm is full".into(),
        Reason::DiskFull => format!("no space is left{under}"),
        Reason::MissingPythonModule => {
            name.map_or("Python lacks a module".into(), |name| format!("Python has no module {name:?}"))
        }
        Reason::CollectiveTimeout => "it timed out waiting for other ranks".into(),
        Reason::MpiLaunchFailed => "mpirun could not start the ranks".into(),
        Reason::PeerLost => "it lost its connection to another rank".into(),
        _ => match (clue.and_then(|clue| clue.exception.as_ref()), signal(exit, clue)) {
            (Some(class), _) => format!("it raised {class}"),
            (None, Some(signal)) => format!("a process died of {signal}"),
            (None, None) => return format!("exited with code {}", exit.code),
        },
    };
    format!("exited with code {}: {why}", exit.code)
}

fn signal<'a>(exit: &Exit, clue: Option<&'a LogMatch>) -> Option<&'a str> {
    let by_code =
        [(132, "SIGILL"), (134, "SIGABRT"), (135, "SIGBUS"), (137, "SIGKILL"), (139, "SIGSEGV"), (143, "SIGTERM")];
    let by_code = by_code.iter().find(|(code, _)| *code == exit.code).map(|(_, name)| *name);
    clue.and_then(|clue| clue.name.as_deref()).or(by_code)
}

fn hint(reason: Reason, exit: &Exit, clue: Option<&LogMatch>) -> String {
    let particular = match (reason, signal(exit, clue)) {
        (Reason::ArgumentListTooLong, _) => exit.what_is_large.as_str(),
        (Reason::OutOfMemory, _) if exit.memory_limits.is_none() => {
            "request the memory that it needs in resourcesPerNode"
        }
        (Reason::ContainerFailed, Some("SIGKILL")) => "that is mostly a lack of memory, or a failed liveness probe",
        (Reason::ContainerFailed, Some("SIGBUS")) => "that is mostly a full /dev/shm",
        _ => return reason.fix().into(),
    };
    format!("{particular}; {}", reason.fix())
}
