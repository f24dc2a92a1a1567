//! Decides which pods an elastic job trains on.
//!
//! The loss of a pod takes two steps. First all ranks are stopped. Once the last has saved and ended, also in the pod
//! that is leaving, the job starts on the pods that are left.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::supervisor::RunState;
use trainyard_api::trainjob::Launch;

use super::Response;
use super::in_place::{next_launch, on_pods};
use crate::attempt::{Attempt, Supervision};
use crate::observed::{Phase, PodFacts};
use crate::time::{CONTROLLER_DELAY, later};

/// Each change of size is a restart, so the job waits this long for pods that have a node and are about to be ready.
const GATHERING_TIME: SignedDuration = SignedDuration::from_secs(15);

pub(super) fn decide(attempt: &Attempt, now: Timestamp) -> Option<Response> {
    let (pods, min_nodes) = (attempt.supervision.as_ref()?, attempt.jobset?.min_nodes?);
    let total = usize::try_from(attempt.jobset?.trainer()?.total_pods).ok()?;
    if pods.is_finishing {
        let have_succeeded =
            pods.succeeded() >= pods.size && pods.members.iter().all(|pod| pod.phase == Phase::Succeeded);
        // The Job would wait for the other indexes to succeed too.
        return (have_succeeded && (1..total).contains(&pods.size)).then_some(Response::Complete);
    }
    if pods.launch.is_some_and(|launch| launch.exit_time.is_some()) {
        return None;
    }
    let ready = || gathered(attempt, pods, now).filter(|ready| ready.len() >= min_nodes);
    let launch = match pods.launch {
        None => first(attempt, pods, &ready()?, now)?,
        Some(waiting) if pods.size == 0 => {
            on_pods(waiting.clone(), &ready().filter(|_| have_all_ended(attempt, pods, now))?)
        }
        Some(_) => match loss(attempt, pods, now) {
            Some((message, is_graceful)) => {
                on_pods(Launch { is_graceful, ..next_launch(attempt, pods, &message, now) }, &[])
            }
            None => grown(attempt, pods, &ready()?, now)?,
        },
    };
    Some(Response::Launch(launch))
}

/// Pods that have started without the operator all train, and are left to it.
fn first(attempt: &Attempt, pods: &Supervision, ready: &[&PodFacts], now: Timestamp) -> Option<Launch> {
    if ready.iter().all(|pod| !pod.is_in(RunState::Waiting)) && ready.len() == pods.size {
        return None;
    }
    let next = next_launch(attempt, pods, "", now);
    let launch =
        Launch { attempt: next.attempt - 1, start_time: Some(Time(now)), message: None, is_graceful: true, ..next };
    Some(on_pods(launch, ready))
}

fn grown(attempt: &Attempt, pods: &Supervision, ready: &[&PodFacts], now: Timestamp) -> Option<Launch> {
    let all_run = pods.members.iter().all(|pod| pod.is_in(RunState::Running) && !pod.awaits_ranks);
    let message = format!("the job grows from {} to {} nodes", pods.size, ready.len());
    let launch = Launch { is_graceful: true, ..next_launch(attempt, pods, &message, now) };
    (all_run && ready.len() > pods.size).then(|| on_pods(launch, ready))
}

/// What has happened to a pod that trained, and whether its ranks can still save with the others.
fn loss(attempt: &Attempt, pods: &Supervision, now: Timestamp) -> Option<(String, bool)> {
    // If all are silent, or the ranks go on stepping, then only the way to the operator is cut.
    let has_steps = attempt.probes.last_active().is_some_and(|time| now < later(time, CONTROLLER_DELAY));
    let may_be_cut_off =
        has_steps || pods.members.iter().all(|pod| pod.supervisor.is_none() || pods.is_silent(pod, now));
    let of_pod = |pod: &&PodFacts| match attempt.lost_node_of(pod) {
        _ if pod.is_charged => None,
        Some(node) if node.is_shutting_down => Some((format!("node {} shuts down", node.name), true)),
        Some(node) if pods.is_silent(pod, now) => Some((format!("node {} is not ready", node.name), false)),
        _ if !pod.is_active() => Some((format!("pod {} was stopped", pod.name), !pods.is_silent(pod, now))),
        _ if pods.is_silent(pod, now) && !may_be_cut_off => Some((format!("pod {} does not answer", pod.name), false)),
        _ => None,
    };
    // After a failure of its own, JobSet restarts the job.
    if pods.job.pods_wanted == 0 || pods.pods.iter().any(|pod| pod.is_charged) {
        return None;
    }
    pods.members.iter().find_map(of_pod).or((pods.members.len() < pods.size).then(|| ("a pod is gone".into(), false)))
}

/// True once no rank of the attempt before can still be writing a checkpoint.
fn have_all_ended(attempt: &Attempt, pods: &Supervision, now: Timestamp) -> bool {
    let may_have_ranks = |pod: &&PodFacts| match (pod.stops_by(), attempt.lost_node_of(pod)) {
        (_, Some(node)) if node.is_silent => false,
        (Some(end), _) => now < end,
        (None, Some(node)) if node.is_shutting_down => pod.is_active(),
        (None, _) => {
            let is_waiting = pod.is_in(RunState::Waiting) || pod.supervisor.is_none();
            pod.is_active() && !is_waiting && !pods.is_silent(pod, now)
        }
    };
    !pods.pods.iter().any(may_have_ranks)
}

/// The pods that could train now. The result is absent while more are about to come.
fn gathered<'a>(attempt: &Attempt, pods: &Supervision<'a>, now: Timestamp) -> Option<Vec<&'a PodFacts>> {
    let is_placed = |pod: &&PodFacts| pod.is_active() && pod.node.is_some() && attempt.lost_node_of(pod).is_none();
    let placed = pods.pods.iter().copied().filter(is_placed).filter(|pod| !pods.has_fallen_silent(pod, now));
    let (ready, coming): (Vec<_>, Vec<_>) = placed.partition(|pod| pod.supervisor.is_some() && pod.ip.is_some());
    let latest = ready.iter().filter_map(|pod| Some(pod.supervisor.as_ref()?.since)).max()?;
    (coming.is_empty() || later(latest, GATHERING_TIME) <= now).then_some(ready)
}
