//! Puts a crash into words.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use trainyard_api::pod::HOME_INIT_CONTAINER;
use trainyard_api::reason::{CauseClass, Reason};
use trainyard_api::runtime::Step;
use trainyard_api::trainjob::{Failure, Progress};

use super::crash::{Crash, OomKill};
use crate::cause::shorten;
use crate::logs::LogMatch;
use crate::observed::{ContainerFacts, Exit, PROBE_FAILED, PodFacts, Role, STATUS_UNKNOWN};

/// The hint for an image that lacks the program of Trainyard's own init container.
pub(crate) const HOME_CONTAINER_FIX: &str =
    "set HOME to /trainyard/home in spec.trainer.env, or set the annotation trainyard.dev/writable-home to never";
pub(super) const IN_A_REBOOT: &str = "probably in a reboot";
const PROBE_FIX: &str = "read that container's log with `trainyard logs`; if it was only slow to answer, raise the probe's failureThreshold or timeoutSeconds";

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
    if let Some([_, program]) = container.wrapper.as_deref().filter(|[interpreter, _]| Some(&**interpreter) == name) {
        return format!(
            "{missing}, so there is probably no command {program:?} either; if there is, set trainyard.dev/probe to never"
        );
    }
    missing
}

/// Says what a log shows, and where in the user's code.
pub(super) fn what_log_shows(found: &LogMatch) -> Option<String> {
    let what = found.message().or_else(|| Some(format!("it raised {}", found.exception.as_ref()?)))?;
    Some(match &found.location {
        Some(location) if found.cause.is_some() => format!("{what} (at {location})"),
        Some(location) => format!("{what} at {location}"),
        None => what,
    })
}

/// Returns "pod a", and the node too if that is at fault.
pub(super) fn subject(pod: &PodFacts, class: Option<CauseClass>) -> String {
    match &pod.node {
        Some(node) if class == Some(CauseClass::Node) => format!("pod {} on node {node}", pod.name),
        _ => format!("pod {}", pod.name),
    }
}

impl Crash<'_> {
    /// Describes the crash as if it were the only one.
    pub fn to_failure(self) -> Failure {
        let (class, found) = (self.class(), self.log_match());
        let pod = subject(self.pod, class);
        let message = match self.run {
            Some((container, exit)) => {
                format!("{}{pod} {}", prefix_for(container), self.how_it_exited(container, exit))
            }
            None => format!("{pod} {}", self.how_it_was_stopped()),
        };
        Failure {
            reason: self.reason(),
            class,
            may_be_symptom: self.may_be_symptom(),
            message: shorten(message),
            hint: shorten(self.hint()),
            pod: self.pod.name.clone(),
            culprits: Vec::new(),
            node: None,
            container: self.container().map(|container| container.name.clone()),
            exit_code: self.run.map(|(_, exit)| exit.code),
            exception: found.and_then(|found| found.exception.clone()),
            rank: found.and_then(|found| found.rank),
            location: found.and_then(|found| found.location.clone()),
            progress: Progress::new(),
            previous: None,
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
        let killed_process = self.log_match().filter(|found| found.reason() == Reason::ProcessKilled);
        match self.oom_kill() {
            Some(OomKill::Cause) if let Some(what) = killed_process.and_then(what_log_shows) => {
                format!("was killed for lack of memory; {limit}; {what}")
            }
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
        match (self.log_match(), self.known_cause()) {
            (found, Some(cause)) if cause.reason == Reason::CommandNotFound => {
                Some(missing_command(container, found.and_then(|found| found.name.as_deref())))
            }
            (Some(found), _) => what_log_shows(found),
            (None, Some(cause)) => Some(cause.message.clone()),
            (None, None) => (exit.code == 143).then(|| "a process died of SIGTERM".into()),
        }
    }

    fn how_it_was_lost(&self) -> String {
        let node = self.pod.node.as_ref().map_or("its node".into(), |node| format!("node {node}"));
        format!("was lost by {node}, {IN_A_REBOOT}")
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

    fn hint(&self) -> String {
        let reason = self.reason();
        let Some((container, exit)) = self.run else {
            let has_failed_probe = self.pod.stop.as_ref().is_some_and(|stop| stop.reason == PROBE_FAILED);
            return if has_failed_probe { PROBE_FIX } else { reason.fix() }.into();
        };
        let fix = self.known_cause().map_or(reason.fix(), |cause| &cause.fix);
        let particular = match reason {
            Reason::CommandNotFound if container.name == HOME_INIT_CONTAINER => return HOME_CONTAINER_FIX.into(),
            Reason::ArgumentListTooLong => exit.what_is_large.as_str(),
            Reason::OutOfMemory if exit.memory_limits.is_none() => {
                "request the memory that it needs in resourcesPerNode"
            }
            _ => return fix.into(),
        };
        format!("{particular}; {fix}")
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
