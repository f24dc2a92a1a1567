//! A container, as its node describes it.

use k8s_openapi::api::core::v1::{
    Container, ContainerStateTerminated, ContainerStatus, PodSpec, PodStatus, ResourceRequirements,
};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::reason::Catalogue;
use trainyard_api::{line_ends, probe};

use super::argument_size::what_is_large;
use crate::cause::shorten;
use crate::logs::{LogMatch, of_latest_attempt};

/// The kubelet's reason for the end of a container that it cannot find.
pub(crate) const STATUS_UNKNOWN: &str = "ContainerStatusUnknown";

/// Who found a container gone, as after a reboot, and made up its exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lost {
    /// The container runtime found it gone on starting up.
    ByRuntime,
    /// The kubelet cannot find it. That also happens to a pod which it is told to delete.
    ByKubelet,
}

impl Lost {
    pub(crate) fn of(ended: &ContainerStateTerminated) -> Option<Self> {
        match (ended.reason.as_deref()?, ended.exit_code) {
            ("Unknown", 255) => Some(Self::ByRuntime),
            (STATUS_UNKNOWN, _) => Some(Self::ByKubelet),
            _ => None,
        }
    }
}

/// What decisions read of a container.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContainerFacts {
    /// Its name.
    pub name: String,
    /// When it runs.
    pub role: Role,
    /// What it does now.
    pub state: ContainerState,
    /// How often it was restarted in place.
    pub restarts: i32,
    /// How its latest run to end did so, unless that was a success.
    pub failure: Option<Box<Exit>>,
    /// When it exited with 0.
    pub(crate) succeeded: Option<Timestamp>,
    /// This is present if its node does not know how its latest run to end did so.
    pub(crate) lost: Option<Lost>,
    /// What the container runtime's refusal to create it shows.
    pub(crate) creation_error: Option<Box<LogMatch>>,
    /// How often the line-end probe runs, if the container has it.
    pub(crate) line_end_period: Option<SignedDuration>,
    /// The interpreter that starts the probe, and the user's program, if the two differ.
    pub(crate) wrapper: Option<Box<[String; 2]>>,
}

impl ContainerFacts {
    /// True if it has never failed, and waits for nothing but its turn.
    pub(super) fn is_healthy(&self) -> bool {
        let is_on_its_way = match &self.state {
            ContainerState::Waiting { reason, .. } => {
                matches!(reason.as_str(), "ContainerCreating" | "PodInitializing")
            }
            ContainerState::Running(_) => true,
            ContainerState::Ended => self.role == Role::Init,
        };
        is_on_its_way && self.restarts == 0 && self.failure.is_none() && self.lost.is_none()
    }
}

/// When a container runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It runs to its end before the others start.
    Init,
    /// It runs from before the others start until they have ended.
    Sidecar,
    /// It is a regular container. The pod ends when all of these have.
    Main,
}

/// What a container does now.
#[derive(Clone, Debug, PartialEq)]
pub enum ContainerState {
    /// It has not started, or waits to start again.
    #[non_exhaustive]
    Waiting {
        /// The kubelet's reason.
        reason: String,
        /// The kubelet's message.
        message: String,
        /// Its image.
        image: String,
    },
    /// It has been running since this time.
    Running(Timestamp),
    /// It has ended.
    Ended,
}

/// How a run of a container failed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Exit {
    /// Its exit code.
    pub code: i32,
    /// When it ended.
    pub finished: Timestamp,
    pub(crate) started: Timestamp,
    /// True if any of its processes was killed for memory.
    pub(crate) was_out_of_memory: bool,
    /// What the termination message shows by the shipped catalogue. The log itself is read with the cluster's.
    pub(crate) log_match: Option<LogMatch>,
    /// Its own memory limit and its pod's, in words.
    pub(crate) memory_limits: Option<String>,
    /// What could have made its arguments and variables too large, in words.
    pub(crate) what_is_large: String,
}

impl Exit {
    /// The end of a torchrun whose container runs on.
    pub(super) fn of_torchrun(code: i32, started: Timestamp, finished: Timestamp) -> Self {
        let what_is_large = String::new();
        Self { code, finished, started, was_out_of_memory: false, log_match: None, memory_limits: None, what_is_large }
    }
}

/// Returns the containers that the node has reported on. `lag` is how far the node's clock is behind.
pub(super) fn all(spec: &PodSpec, status: &PodStatus, lag: SignedDuration) -> Vec<ContainerFacts> {
    let statuses = || status.init_container_statuses.iter().chain(&status.container_statuses).flatten();
    let role =
        |init: &Container| if init.restart_policy.as_deref() == Some("Always") { Role::Sidecar } else { Role::Init };
    let first = spec.init_containers.iter().flatten().map(|container| (container, role(container)));
    let containers = first.chain(spec.containers.iter().map(|container| (container, Role::Main)));
    containers
        .filter_map(|(container, role)| {
            Some(facts(spec, container, role, statuses().find(|it| it.name == container.name)?, lag))
        })
        .collect()
}

fn facts(
    pod: &PodSpec,
    container: &Container,
    role: Role,
    status: &ContainerStatus,
    lag: SignedDuration,
) -> ContainerFacts {
    let mut creation_error = None;
    let [now, before] = [&status.state, &status.last_state].map(Option::as_ref);
    let ended = now.and_then(|it| it.terminated.as_ref());
    let state = if ended.is_some() {
        ContainerState::Ended
    } else if let Some(running) = now.and_then(|it| it.running.as_ref()) {
        ContainerState::Running(corrected(running.started_at.as_ref(), lag).unwrap_or(Timestamp::UNIX_EPOCH))
    } else {
        let waiting = now.and_then(|it| it.waiting.clone()).unwrap_or_default();
        if let (Some("CreateContainerError"), Some(message)) = (waiting.reason.as_deref(), &waiting.message) {
            creation_error = Some(Box::new(LogMatch::in_start_error(message, container)));
        }
        ContainerState::Waiting {
            reason: waiting.reason.unwrap_or_default(),
            message: shorten(waiting.message.unwrap_or_default()),
            image: container.image.clone().unwrap_or_default(),
        }
    };
    let latest = ended.or_else(|| before?.terminated.as_ref());
    let failure = latest.filter(|it| it.exit_code != 0).and_then(|it| exit(pod, container, it, lag)).map(Box::new);
    let succeeded = ended.filter(|it| it.exit_code == 0).and_then(|it| corrected(it.finished_at.as_ref(), lag));
    ContainerFacts {
        name: container.name.clone(),
        role,
        state,
        restarts: status.restart_count,
        failure,
        succeeded,
        lost: latest.and_then(Lost::of),
        creation_error,
        line_end_period: container.liveness_probe.as_ref().and_then(line_ends::period_of),
        wrapper: container.command.as_deref().and_then(wrapper),
    }
}

fn wrapper(command: &[String]) -> Option<Box<[String; 2]>> {
    let (interpreter, program) = (command.first()?, probe::wrapped_program(command)?);
    (interpreter != program).then(|| Box::new([interpreter, program].map(|word| shorten(word.clone()))))
}

/// Moves a time from the node's clock to the API server's.
fn corrected(time: Option<&Time>, lag: SignedDuration) -> Option<Timestamp> {
    time?.0.checked_add(lag).ok()
}

/// Returns `None` for the end that a node makes up, without a time, for a container that it cannot find.
fn exit(pod: &PodSpec, container: &Container, ended: &ContainerStateTerminated, lag: SignedDuration) -> Option<Exit> {
    let finished = corrected(ended.finished_at.as_ref(), lag)?;
    let message = ended.message.as_deref().unwrap_or_default();
    let never_ran = matches!(ended.reason.as_deref(), Some("StartError" | "ContainerCannotRun"));
    let started = if never_ran { None } else { corrected(ended.started_at.as_ref(), lag) };
    Some(Exit {
        code: ended.exit_code,
        finished,
        started: started.unwrap_or(finished),
        was_out_of_memory: ended.reason.as_deref() == Some("OOMKilled"),
        log_match: if never_ran {
            Some(LogMatch::in_start_error(message, container))
        } else {
            LogMatch::in_log(of_latest_attempt(message), &Catalogue::default())
        },
        memory_limits: memory_limits(pod, container),
        what_is_large: what_is_large(pod, container),
    })
}

fn memory_limits(pod: &PodSpec, container: &Container) -> Option<String> {
    let limit = |resources: &ResourceRequirements| Some(resources.limits.as_ref()?.get("memory")?.0.clone());
    match [&container.resources, &pod.resources].map(|resources| resources.as_ref().and_then(limit)) {
        [Some(own), Some(pods)] => Some(format!("its limit is {own}, and that of the whole pod is {pods}")),
        [Some(own), None] => Some(format!("its limit is {own}")),
        [None, Some(pods)] => Some(format!("the limit of the whole pod is {pods}")),
        [None, None] => None,
    }
}
