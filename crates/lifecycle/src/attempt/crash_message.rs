//! Puts a crash into words.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use trainyard_api::pod::HOME_INIT_CONTAINER;
use trainyard_api::reason::Reason;
use trainyard_api::runtime::Step;
use trainyard_api::trainjob::Failure;

use super::crash::{Crash, OomKill};
use crate::cause::shorten;
use crate::observed::{ContainerFacts, Exit, PROBE_FAILED, Role, STATUS_UNKNOWN};

/// The hint for an image that lacks the program of Trainyard's own init container.
pub(crate) const HOME_CONTAINER_FIX: &str =
    "set HOME to /trainyard/home in spec.trainer.env, or set the annotation trainyard.dev/writable-home to never";
const PROBE_FIX: &str =
    "read that container's log; if it was only slow to answer, raise the probe's failureThreshold or timeoutSeconds";

/// Says that a container's image lacks a command. `name` is absent if it is not known, or may not be repeated.
pub(crate) fn missing_command(container: &ContainerFacts, name: Option<&str>) -> String {
    let missing = match name {
        Some(name) => format!("there is no command {name:?}"),
        None => "a command or script was not found".into(),
    };
    // The user did not write this container, and must be told why it is there.
    if container.name == HOME_INIT_CONTAINER {
        return format!("{missing}, which Trainyard's init container needs to keep the image's home");
    }
    missing
}

impl Crash<'_> {
    /// Describes the crash as if it were the only one.
    pub fn to_failure(self) -> Failure {
        let pod = &self.pod.name;
        let message = match self.run {
            Some((container, exit)) => {
                format!("{}pod {pod} {}", prefix_for(container), self.how_it_exited(container, exit))
            }
            None => format!("pod {pod} {}", self.how_it_was_stopped()),
        };
        Failure {
            reason: self.reason(),
            message: shorten(message),
            hint: shorten(self.hint()),
            pod: pod.clone(),
            container: self.container().map(|container| container.name.clone()),
            exit_code: self.run.map(|(_, exit)| exit.code),
            exception: self.log_match().and_then(|found| found.exception.clone()),
            count: 1,
            attempt: self.pod.attempt,
            in_a_row: 1,
            short_attempts: self.counts_towards_loop().into(),
            time: Time(self.time),
        }
    }

    fn how_it_exited(&self, container: &ContainerFacts, exit: &Exit) -> String {
        if self.was_lost() {
            return self.how_it_was_lost();
        }
        let limit = exit.memory_limits.as_deref().unwrap_or("it has no limit, so its node ran out");
        let exited = format!("exited with code {}", exit.code);
        let explained = match self.explanation(container, exit) {
            Some(why) => format!("{exited}: {why}"),
            None => exited.clone(),
        };
        match self.oom_kill() {
            Some(OomKill::Cause) => format!("was killed for lack of memory; {limit}"),
            Some(OomKill::LikelyCause) => {
                format!("{exited}, probably because one of its processes was killed for lack of memory; {limit}")
            }
            Some(OomKill::Survived) => format!("{explained}; earlier, one of its processes was killed for memory"),
            None if self.log_match().is_some_and(|found| found.may_be_caught) => {
                format!("{explained}; that is probably the cause, though it printed more afterwards")
            }
            None => explained,
        }
    }

    fn explanation(&self, container: &ContainerFacts, exit: &Exit) -> Option<String> {
        let name = self.log_match().and_then(|found| found.name.as_deref());
        let under = name.map(|path| format!(" under {path}")).unwrap_or_default();
        Some(match self.reason() {
            Reason::OutOfMemory => "it could not allocate memory".into(),
            Reason::GpuOutOfMemory => "its GPU ran out of memory".into(),
            Reason::ArgumentListTooLong => "its arguments and variables are too large for the kernel".into(),
            Reason::CommandNotFound => missing_command(container, name),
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
            // A reason that has no sentence above ends here.
            _ => match self.log_match().and_then(|found| found.exception.as_ref()) {
                Some(class) => format!("it raised {class}"),
                None => format!("a process died of {}", self.signal(exit)?),
            },
        })
    }

    fn how_it_was_lost(&self) -> String {
        let node = self.pod.node.as_ref().map_or("its node".into(), |node| format!("node {node}"));
        format!("was lost by {node}, probably in a reboot")
    }

    fn how_it_was_stopped(&self) -> String {
        let Some(stop) = &self.pod.stop else { return "was deleted".into() };
        if stop.reason == STATUS_UNKNOWN {
            return self.how_it_was_lost();
        }
        let verb = match self.reason() {
            Reason::Preempted => "preempted",
            Reason::Evicted | Reason::EmptyDirOverLimit => "evicted",
            _ => "stopped",
        };
        let node = self.pod.node.as_ref().map(|node| format!(" on node {node}")).unwrap_or_default();
        let texts = [&stop.message, &stop.reason].map(|text| text.trim_end_matches(['.', ' ']));
        match texts.into_iter().find(|text| !text.is_empty()) {
            Some(why) => format!("was {verb}{node}: {why}"),
            None => format!("was {verb}{node}"),
        }
    }

    /// The signal that the log names, or else the one that the exit code stands for.
    fn signal(&self, exit: &Exit) -> Option<&str> {
        let by_code = match exit.code {
            132 => Some("SIGILL"),
            134 => Some("SIGABRT"),
            135 => Some("SIGBUS"),
            137 => Some("SIGKILL"),
            139 => Some("SIGSEGV"),
            143 => Some("SIGTERM"),
            _ => None,
        };
        self.log_match().and_then(|found| found.name.as_deref()).or(by_code)
    }

    fn hint(&self) -> String {
        let reason = self.reason();
        let Some((container, exit)) = self.run else {
            let has_failed_probe = self.pod.stop.as_ref().is_some_and(|stop| stop.reason == PROBE_FAILED);
            return if has_failed_probe { PROBE_FIX } else { reason.fix() }.into();
        };
        let particular = match (reason, self.signal(exit)) {
            (Reason::CommandNotFound, _) if container.name == HOME_INIT_CONTAINER => return HOME_CONTAINER_FIX.into(),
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
}

/// The words that come before "pod NAME". The trainer's own container needs no mention.
fn prefix_for(container: &ContainerFacts) -> String {
    match container.role {
        Role::Main if container.name == Step::Trainer.container_name() => String::new(),
        Role::Main => format!("container {:?} of ", container.name),
        Role::Init | Role::Sidecar => format!("init container {:?} of ", container.name),
    }
}
