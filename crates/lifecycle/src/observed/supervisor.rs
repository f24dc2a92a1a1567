//! What a pod's supervisor has reported, and what that changes about the pod.
//!
//! A container that restarts in place runs on, as its node sees it. So the end of each torchrun is entered here as if it
//! were the container's, and all that finds a crash's cause works on it unchanged.

use std::collections::HashMap;
use std::sync::Arc;

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::runtime::Step;
use trainyard_api::supervisor::{Report, RunState};
use trainyard_api::trainjob::Launch;

use super::{ContainerState, Evidence, Exit, Observed, PodFacts};
use crate::time::{later, next_whole_second, whole_seconds};

/// A supervisor's latest report, with its times on the operator's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SupervisorReport {
    /// What it said.
    pub report: Report,
    /// When it first said so.
    pub(crate) since: Timestamp,
    /// When it last said so.
    pub(crate) heard: Timestamp,
    /// When its torchrun started.
    pub(crate) started: Timestamp,
}

impl SupervisorReport {
    /// `previous` is the same pod's last report.
    pub fn new(report: Report, now: Timestamp, previous: Option<&Self>) -> Self {
        let same_run = previous.filter(|it| it.report.attempt == report.attempt);
        let same_state = same_run.filter(|it| it.report.state == report.state);
        let was_running = same_run.filter(|it| it.report.state == RunState::Running).or(same_state);
        let started = next_whole_second(later(now, -SignedDuration::from_secs(report.run_seconds.into())));
        Self {
            report,
            since: same_state.map_or(whole_seconds(now), |it| it.since),
            heard: whole_seconds(now),
            started: was_running.map_or(started, |it| it.started),
        }
    }

    /// True if its torchrun is, or was, that of this launch.
    pub(crate) fn runs(&self, launch: Option<&Launch>) -> bool {
        let ordered = launch.filter(|it| it.start_time.is_some()).map(|it| it.attempt);
        self.report.attempt == ordered && !matches!(self.report.state, RunState::Waiting | RunState::Stopping)
    }
}

impl PodFacts {
    /// True if the launch has the orders for this pod.
    pub fn is_of_launch(&self, launch: &Launch) -> bool {
        launch.job_uid == self.job_uid
    }

    /// The pod with its place among those that an elastic job trains on, if it is one of them.
    pub fn as_one_of(&self, members: &[String]) -> Option<Self> {
        let place = members.iter().position(|name| *name == self.name)?;
        Some(Self { node_rank: place.try_into().ok(), ..self.clone() })
    }
}

impl Evidence {
    /// Enters the reports, which are by their pod's UID, and the stored launch in the pods.
    pub fn add_supervisors(&mut self, observed: &Observed, reports: &HashMap<String, SupervisorReport>) {
        let launch = observed.job.status.as_ref().and_then(|status| status.launch.as_ref());
        let ranks: HashMap<_, _> = launch.iter().flat_map(|it| it.pods.iter().flatten()).zip(0..).collect();
        for pod in &mut self.pods {
            let (report, launch) = (reports.get(&pod.uid), launch.filter(|it| it.job_uid == pod.job_uid));
            if report.is_some() || launch.is_some() {
                let pod = Arc::make_mut(pod);
                pod.node_rank = ranks.get(&pod.name).copied();
                add(pod, report, launch);
            }
        }
    }
}

fn add(pod: &mut PodFacts, report: Option<&SupervisorReport>, launch: Option<&Launch>) {
    pod.supervisor = report.map(|it| Box::new(*it));
    let is_left_out = launch.is_some_and(|it| it.pods.is_some()) && pod.node_rank.is_none();
    pod.awaits_ranks = is_left_out || report.is_some_and(|it| !it.runs(launch));
    let report = report.filter(|_| !pod.awaits_ranks);
    let launched = launch.and_then(|it| it.start_time.as_ref()).map(|time| time.0);
    let Some(container) = pod.containers.iter_mut().find(|it| it.name == Step::Trainer.container_name()) else {
        return;
    };
    let started = match (&container.state, &container.failure) {
        (ContainerState::Running(since), _) => *since,
        (_, Some(exit)) => exit.started,
        _ => return,
    };
    let started = launched.map_or(started, |launched| launched.max(started));
    let failed = report.and_then(|it| Some((it.report.exit_code.filter(|_| it.report.state == RunState::Failed)?, it)));
    match (&mut container.failure, failed) {
        (Some(exit), _) => {
            exit.started = started;
            exit.finished = failed.map_or(exit.finished, |(_, report)| report.since).max(started);
        }
        (None, Some((code, report))) => {
            container.state = ContainerState::Ended;
            container.failure = Some(Box::new(Exit::of_torchrun(code.into(), started, report.since.max(started))));
        }
        (None, None) => {
            let relaunched = report.filter(|_| launched.is_some()).map(|it| it.started);
            container.state = ContainerState::Running(relaunched.map_or(started, |time| time.max(started)));
        }
    }
}
