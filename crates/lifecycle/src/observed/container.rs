//! A container, as its node describes it.

use k8s_openapi::api::core::v1::{
    Container, ContainerStateTerminated, ContainerStatus, PodSpec, PodStatus, ResourceRequirements,
};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::line_ends;

use crate::cause::shorten;
use crate::crash::{LogMatch, what_is_large};

/// The kubelet's reason for the end of a container that it cannot find.
pub(crate) const STATUS_UNKNOWN: &str = "ContainerStatusUnknown";

/// What matters about a container.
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
    /// Whether its node cannot find it, and so does not know how it ended.
    pub(crate) is_missing: bool,
    /// What the container runtime's refusal to create it shows.
    pub(crate) refusal: Option<Box<LogMatch>>,
    /// How often our probe ends the unfinished lines of its log, if it has that probe.
    pub(crate) line_ends: Option<SignedDuration>,
}

/// When a container runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// To its end, before the others start.
    Init,
    /// From before the others start until they have ended.
    Sidecar,
    /// Its end is the pod's.
    Main,
}

/// What a container does now.
#[derive(Clone, Debug, PartialEq)]
pub enum ContainerState {
    /// It has not started, or waits to start again.
    #[non_exhaustive]
    Waiting {
        /// The node's word for it.
        reason: String,
        /// The node's explanation.
        message: String,
        /// Its image.
        image: String,
    },
    /// It has run since then.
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
    /// Whether any of its processes was killed for memory.
    pub(crate) was_out_of_memory: bool,
    /// Whether the container runtime found it gone on starting up, and made up the code.
    pub(crate) was_lost: bool,
    /// What the termination message shows.
    pub(crate) clue: Option<LogMatch>,
    /// Its own limit and its pod's, in words.
    pub(crate) memory_limits: Option<String>,
    pub(crate) what_is_large: String,
}

/// `lag` is how far the node's clock is behind.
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
    let mut refusal = None;
    let [now, before] = [&status.state, &status.last_state].map(Option::as_ref);
    let ended = now.and_then(|it| it.terminated.as_ref());
    let state = if ended.is_some() {
        ContainerState::Ended
    } else if let Some(running) = now.and_then(|it| it.running.as_ref()) {
        ContainerState::Running(corrected(running.started_at.as_ref(), lag).unwrap_or(Timestamp::UNIX_EPOCH))
    } else {
        let waiting = now.and_then(|it| it.waiting.clone()).unwrap_or_default();
        let error = waiting.message.as_ref().filter(|_| waiting.reason.as_deref() == Some("CreateContainerError"));
        refusal = error.map(|message| Box::new(LogMatch::in_start_error(message, container)));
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
        is_missing: latest.is_some_and(|it| it.reason.as_deref() == Some(STATUS_UNKNOWN)),
        refusal,
        line_ends: container.liveness_probe.as_ref().and_then(line_ends::period_of),
    }
}

fn corrected(time: Option<&Time>, lag: SignedDuration) -> Option<Timestamp> {
    time?.0.checked_add(lag).ok()
}

/// `None` for the end that a node makes up, without a time, for a container that it cannot find.
fn exit(pod: &PodSpec, container: &Container, ended: &ContainerStateTerminated, lag: SignedDuration) -> Option<Exit> {
    let finished = corrected(ended.finished_at.as_ref(), lag)?;
    let message = ended.message.as_deref().unwrap_or_default();
    let never_ran = matches!(ended.reason.as_deref(), Some("StartError" | "ContainerCannotRun"));
    Some(Exit {
        code: ended.exit_code,
        finished,
        started: corrected(ended.started_at.as_ref().filter(|_| !never_ran), lag).unwrap_or(finished),
        was_out_of_memory: ended.reason.as_deref() == Some("OOMKilled"),
        was_lost: ended.reason.as_deref() == Some("Unknown") && ended.exit_code == 255,
        clue: if never_ran { Some(LogMatch::in_start_error(message, container)) } else { LogMatch::in_log(message) },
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
