//! Finds the pods that exited with 0 without having run to their end.

use k8s_openapi::api::core::v1::{Pod, PodStatus};
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::runtime::Step;

use super::Correction;
use super::ended_pod::{EndedPod, ended_before, has_ended, main_exit};
use crate::logs::mpirun::LOST_DAEMON;
use crate::observed::WORKER_LOST;

/// This many lines of a launcher's log hold mpirun's 11 about a lost worker, and what ssh and the ranks add to them.
pub const LAUNCHER_LINES: i64 = 40;
/// A success waits this long for its log. The kubelet tries its write again every 10 s, and some clusters never serve logs.
const LOG_WAIT: SignedDuration = SignedDuration::from_secs(30);

/// True if mpirun has just exited with 0, which does not show that its ranks ran to their end.
pub fn is_success_of_mpi_launcher(pod: &Pod, before: &PodStatus) -> bool {
    let containers = pod.spec.iter().flat_map(|spec| &spec.containers);
    let mut variables = containers.flat_map(|container| container.env.iter().flatten());
    has_just_succeeded(pod, before) && variables.any(|variable| variable.name == "OMPI_MCA_orte_default_hostfile")
}

/// True if the launcher ended so lately that its success should wait for a log that could not be read.
pub fn may_wait_for_log(pod: &Pod, now: Timestamp) -> bool {
    let finished = pod.status.as_ref().and_then(main_exit).and_then(|exit| exit.finished_at.as_ref());
    finished.is_some_and(|finished| now.duration_since(finished.0).abs() < LOG_WAIT)
}

fn has_just_succeeded(pod: &Pod, before: &PodStatus) -> bool {
    !has_ended(before) && pod.status.as_ref().is_some_and(|status| status.phase.as_deref() == Some("Succeeded"))
}

pub(super) fn correction(ended: &EndedPod) -> Option<Correction> {
    told_to_stop(ended).or_else(|| lost_worker(ended)).or_else(|| never_joined(ended))
}

/// An index that has succeeded gets no new pod, so the job could never grow back.
fn never_joined(ended: &EndedPod) -> Option<Correction> {
    let others_train =
        ended.members().is_some_and(|members| !members.is_empty() && !members.contains(&ended.facts.name));
    (others_train && ended.is_of_elastic_job())
        .then(|| Correction::Disrupted("It exited with 0 without having joined the pods that train".into()))
}

fn told_to_stop(ended: &EndedPod) -> Option<Correction> {
    let finished = main_exit(ended.status).and_then(|exit| ended.api_time(exit.finished_at.as_ref()));
    if ended_before(finished, ended.stop_began()?) {
        return None;
    }
    Some(Correction::Disrupted("It exited with 0 only because it was told to stop".into()))
}

fn lost_worker(ended: &EndedPod) -> Option<Correction> {
    if !is_success_of_mpi_launcher(ended.pod, ended.before) {
        return None;
    }
    let exit = main_exit(ended.status)?;
    let (started, finished) = (ended.api_time(exit.started_at.as_ref())?, ended.api_time(exit.finished_at.as_ref()));
    // A launcher may wait for its workers, and one that was lost before it began did not run its ranks.
    let was_during_run = |time: Timestamp| time >= started && !ended_before(finished, time);
    let workers = || ended.peers().filter(|pod| pod.replicated_job == Step::Trainer.container_name());
    if let Some(worker) = workers().find(|worker| worker.disrupted_since().is_some_and(was_during_run)) {
        return Some(Correction::Disrupted(format!("Its worker {} was disrupted", worker.name)));
    }
    let has_failed = workers().any(|worker| worker.is_charged && worker.last_failed().is_some_and(was_during_run));
    if !has_failed && !ended.context.launcher_log.contains(LOST_DAEMON) {
        return None;
    }
    let message = "mpirun lost a worker, and exited with 0 all the same".into();
    Some(Correction::FalseSuccess { reason: WORKER_LOST, message })
}
