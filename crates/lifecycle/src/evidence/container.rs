//! A container, as its node describes it.

use k8s_openapi::api::core::v1::{Container, ContainerStateTerminated, ContainerStatus, PodSpec, PodStatus};
use k8s_openapi::jiff::Timestamp;

use crate::cause::shorten;
use crate::crash::{Clue, what_is_large};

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
    pub(crate) was_out_of_memory: bool,
    /// What the termination message shows.
    pub(crate) clue: Option<Clue>,
    pub(crate) memory_limit: Option<String>,
    pub(crate) what_is_large: String,
}

pub(super) fn all(spec: &PodSpec, status: &PodStatus) -> Vec<ContainerFacts> {
    let statuses = || status.init_container_statuses.iter().chain(&status.container_statuses).flatten();
    let role =
        |init: &Container| if init.restart_policy.as_deref() == Some("Always") { Role::Sidecar } else { Role::Init };
    let first = spec.init_containers.iter().flatten().map(|container| (container, role(container)));
    let containers = first.chain(spec.containers.iter().map(|container| (container, Role::Main)));
    containers
        .filter_map(|(container, role)| {
            Some(facts(spec, container, role, statuses().find(|it| it.name == container.name)?))
        })
        .collect()
}

fn facts(pod: &PodSpec, container: &Container, role: Role, status: &ContainerStatus) -> ContainerFacts {
    let [now, before] = [&status.state, &status.last_state].map(Option::as_ref);
    let ended = now.and_then(|it| it.terminated.as_ref());
    let state = if ended.is_some() {
        ContainerState::Ended
    } else if let Some(running) = now.and_then(|it| it.running.as_ref()) {
        ContainerState::Running(running.started_at.as_ref().map_or(Timestamp::UNIX_EPOCH, |it| it.0))
    } else {
        let waiting = now.and_then(|it| it.waiting.clone()).unwrap_or_default();
        ContainerState::Waiting {
            reason: waiting.reason.unwrap_or_default(),
            message: shorten(waiting.message.unwrap_or_default()),
            image: container.image.clone().unwrap_or_default(),
        }
    };
    let latest = ended.or_else(|| before?.terminated.as_ref());
    let failure = latest.filter(|it| it.exit_code != 0).and_then(|it| exit(pod, container, it)).map(Box::new);
    let succeeded = ended.filter(|it| it.exit_code == 0).and_then(|it| Some(it.finished_at.as_ref()?.0));
    ContainerFacts { name: container.name.clone(), role, state, restarts: status.restart_count, failure, succeeded }
}

/// `None` for the end that a node makes up, without a time, for a container that it cannot find.
fn exit(pod: &PodSpec, container: &Container, ended: &ContainerStateTerminated) -> Option<Exit> {
    let finished = ended.finished_at.as_ref()?.0;
    let message = ended.message.as_deref().unwrap_or_default();
    let never_ran = matches!(ended.reason.as_deref(), Some("StartError" | "ContainerCannotRun"));
    let limit = container.resources.as_ref().and_then(|it| it.limits.as_ref()?.get("memory"));
    Some(Exit {
        code: ended.exit_code,
        finished,
        started: ended.started_at.as_ref().filter(|_| !never_ran).map_or(finished, |it| it.0),
        was_out_of_memory: ended.reason.as_deref() == Some("OOMKilled"),
        clue: if never_ran { Some(Clue::in_start_error(message, container)) } else { Clue::in_log(message) },
        memory_limit: limit.map(|quantity| quantity.0.clone()),
        what_is_large: what_is_large(pod, container),
    })
}
