//! Acts on a disruption as it begins. Kubernetes would wait until the pod has ended, or its node is back.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::supervisor::RunState;

use super::action::Action;
use crate::attempt::{Attempt, must_leave_node};
use crate::observed::{Evidence, Observed, Phase, PodFacts};
use crate::status::refreshed;
use crate::time::later;

/// A node may be back within this time, and its pod then needs no new start.
const REPLACE_AFTER: SignedDuration = SignedDuration::from_secs(20);

/// The writes that the pods call for. They follow from the objects and the stored status alone.
pub fn for_disruptions<'a>(observed: &Observed<'a>, evidence: &Evidence, now: Timestamp) -> Vec<Action<'a>> {
    let Some(jobset) = observed.live_jobset().filter(|jobset| jobset.restarts_for_disruptions) else {
        return Vec::new();
    };
    let leaves_node = observed.job.status.as_ref().is_some_and(|status| must_leave_node(status, jobset.restarts()));
    let are_all_well = evidence.lost_nodes.is_empty() && evidence.pods.iter().all(|pod| pod.is_active());
    if are_all_well && jobset.min_nodes.is_none() && !leaves_node {
        return Vec::new();
    }
    let status = refreshed(observed, Some(evidence), now);
    let attempt = Attempt::new(observed, Some(evidence), &status, now);
    if !attempt.is_active || attempt.has_trained() {
        return Vec::new();
    }
    if leaves_node {
        return vec![Action::RestartJobSet(jobset)];
    }
    if let Some(pods) = attempt.supervision.as_ref().filter(|pods| pods.is_elastic()) {
        let is_stranded = |pod: &&PodFacts| {
            attempt.lost_node_of(pod).is_some_and(|node| node.is_silent && later(node.since, REPLACE_AFTER) <= now)
        };
        let stranded = pods.left_behind().filter(is_stranded);
        return stranded.map(|pod| Action::GiveUpPod { name: pod.name.clone(), uid: pod.uid.clone() }).collect();
    }
    let is_due = has_pod_that_must_stop(&attempt) || cannot_finish(&attempt);
    Vec::from_iter(is_due.then_some(Action::RestartJobSet(jobset)))
}

/// True if a pod was told to stop and others still run, unless a failure or an end came first.
fn has_pod_that_must_stop(attempt: &Attempt) -> bool {
    let Some(jobset) = attempt.jobset else { return false };
    let trains = |name: &str| jobset.job(name).is_some_and(|it| it.runs_ranks || jobset.trainer() == Some(it));
    let jobs: Vec<_> = attempt.jobs().filter(|job| trains(&job.replicated_job)).collect();
    let was_suspended = |pod: &&PodFacts| pod.deleted.is_some() && pod.deleted <= attempt.resumed;
    let pods: Vec<_> =
        jobs.iter().flat_map(|job| attempt.pods_made_by(job)).filter(|pod| !was_suspended(pod)).collect();
    let has_crashed = |pod: &&PodFacts| {
        let has_exited =
            pod.work_container(jobset).is_some_and(|it| it.failure.is_some()) && !pod.has_failed_in_place();
        pod.is_charged || has_exited
    };
    // The Job controller also deletes pods, for a deadline or because enough have succeeded.
    let may_be_ending = jobset.has_deadline || pods.iter().any(|pod| pod.phase == Phase::Succeeded);
    let must_stop = |pod: &&PodFacts| {
        let is_deleted = pod.stops_by().is_some() && (pod.stop.is_some() || !may_be_ending);
        is_deleted || (pod.is_active() && attempt.lost_node_of(pod).is_some_and(|node| node.is_shutting_down))
    };
    let is_job_ending = jobs.iter().any(|job| job.pods_wanted == 0 && (job.failed || !job.finished));
    let others_run = pods.iter().any(|pod| pod.is_active() && pod.phase == Phase::Running && !must_stop(pod));
    pods.iter().any(must_stop) && others_run && !is_job_ending && !pods.iter().any(has_crashed)
}

/// A pod that has succeeded cannot train again. So the job is stuck if that pod has missed the order to restart, or if
/// the job is elastic and has lost another or has not begun, as after a suspension.
fn cannot_finish(attempt: &Attempt) -> bool {
    let Some(pods) = attempt.supervision.as_ref().filter(|it| it.job.pods_wanted > 0) else { return false };
    let Some(launch) = pods.launch else {
        return pods.succeeded() > 0 && pods.pods.iter().any(|pod| pod.is_active() && pod.is_in(RunState::Waiting));
    };
    if launch.exit_time.is_some() {
        return false;
    }
    let has_missed_order =
        |pod: &&PodFacts| pod.phase == Phase::Succeeded && pod.awaits_ranks && pod.is_in(RunState::Succeeded);
    let left = pods.members.iter().filter(|pod| pod.is_active() || pod.is_charged).count() + pods.succeeded();
    pods.members.iter().any(has_missed_order) || (launch.pods.is_some() && (pods.size == 0 || left < pods.size))
}
