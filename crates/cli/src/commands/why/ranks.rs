//! The table of a job's pods and their states.

use serde::Serialize;
use trainyard_lifecycle::observed::{ContainerFacts, ContainerState, JobSetFacts, Phase, PodFacts};

use super::objects::{Analysis, JobObjects};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PodRow {
    /// The name of the pod's replicated job.
    pub job: String,
    /// The pod's index in its replicated job, counted across the replicas.
    pub rank: i32,
    pub pod: String,
    pub node: Option<String>,
    pub status: String,
    pub restarts: i32,
    /// Whether the diagnosis or the last failure names the pod.
    pub is_named: bool,
}

pub(super) fn of(objects: &JobObjects, analysis: &Analysis) -> Vec<PodRow> {
    let Analysis { status, evidence, .. } = analysis;
    let first = status.last_failure.as_ref().map(|failure| &failure.pod);
    let jobset = objects.jobset.as_ref().map(JobSetFacts::from);
    let mut pods: Vec<_> = evidence.pods.iter().collect();
    pods.sort_by_key(|pod| (&pod.replicated_job, pod.index, pod.created));
    let rank = |pod: &PodFacts| {
        let is_first = first == Some(&pod.name);
        let is_pulling =
            evidence.events.iter().rfind(|it| it.subject == pod.name).is_some_and(|it| it.reason == "Pulling");
        let is_culprit = status.last_failure.as_ref().is_some_and(|failure| failure.culprits.contains(&pod.name));
        let remark = match (is_culprit, is_first) {
            (true, _) => " (to blame)",
            (_, true) => " (failed first)",
            _ => "",
        };
        PodRow {
            job: pod.replicated_job.clone(),
            rank: jobset.as_ref().map_or(pod.index.1, |jobset| pod.rank_in(jobset)),
            pod: pod.name.clone(),
            node: pod.node.clone(),
            status: status_of(pod, is_pulling) + remark,
            restarts: pod.containers.iter().fold(0, |sum, container| sum.saturating_add(container.restarts)),
            is_named: is_first || status.diagnosis.as_ref().is_some_and(|it| it.pods.contains(&pod.name)),
        }
    };
    pods.into_iter().map(|pod| rank(pod)).collect()
}

fn status_of(pod: &PodFacts, is_pulling: bool) -> String {
    let trouble = |container: &ContainerFacts| match (&container.state, &container.failure) {
        (ContainerState::Ended, Some(exit)) => Some(format!("Exited with {}", exit.code)),
        (ContainerState::Waiting { reason, .. }, _)
            if !matches!(&**reason, "" | "PodInitializing" | "ContainerCreating") =>
        {
            Some(reason.clone())
        }
        _ => None,
    };
    let is_initializing = pod.containers.iter().any(|it| matches!(it.state, ContainerState::Running(_)));
    let plain = match pod.phase {
        Phase::Succeeded => return "Succeeded".into(),
        Phase::Failed => "Failed",
        _ if pod.deleted.is_some() => return "Terminating".into(),
        Phase::Running => "Running",
        Phase::Pending if pod.node.is_none() => "Not scheduled",
        Phase::Pending if is_initializing => "Initializing",
        Phase::Pending if is_pulling => "Pulling its image",
        Phase::Pending => "Starting",
    };
    pod.containers.iter().find_map(trouble).unwrap_or_else(|| plain.into())
}
