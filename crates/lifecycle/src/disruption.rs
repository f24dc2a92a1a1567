//! Corrects the status with which a pod ends, before the Job controller counts it.
//!
//! That controller knows only the phase and the condition `DisruptionTarget`. By those, a pod that is evicted and exits
//! with 0 has succeeded, a reboot is the job's failure, and a pod that fills its node is a victim. A Job that is complete
//! cannot be opened again, so the status is corrected as it is written.

use std::sync::Arc;

use k8s_openapi::api::core::v1::{ContainerStateTerminated, Pod, PodCondition, PodStatus};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::pod::REJECTED_CONDITION;
use trainyard_api::quantity::Amount;
use trainyard_api::runtime::Step;

use crate::crash::CLOCK_SKEW;
use crate::observed::{Phase, PodFacts, STATUS_UNKNOWN};

pub(crate) const DISRUPTION_TARGET: &str = "DisruptionTarget";
/// The reason of each `DisruptionTarget` condition that is set here. The pod's other fields tell what happened.
pub(crate) const CORRECTED: &str = "CorrectedByTrainyard";

/// The reason of a launcher whose mpirun exited with 0 although it had lost a worker.
pub(crate) const WORKER_LOST: &str = "WorkerLost";
/// Open MPI 5 prints this, ends its ranks, and exits with 0.
pub(crate) const LOST_DAEMON: &str = "has lost communication with a remote daemon";
/// That message has 11 lines, and ssh and the ranks may add some.
pub const LAUNCHER_LINES: i64 = 40;

/// The kubelet tries again every 10 s. Some clusters never serve logs.
const LOG_WAIT: SignedDuration = SignedDuration::from_secs(30);
/// A pod that is less than this above its request has not filled its node.
const SMALL_EXCESS_BYTES: u64 = 256 << 20;

/// What is known beside the pod itself.
pub struct PodContext<'a> {
    /// Pods of the namespace, which include those of the job.
    pub pods: &'a [Arc<PodFacts>],
    /// Tells whether a node is not ready.
    pub is_node_lost: &'a dyn Fn(&str) -> bool,
    /// The last lines of the pod's log, if [`is_success_of_mpi_launcher`].
    pub launcher_log: &'a str,
}

/// How the Job controller should count a pod.
enum Ending {
    /// Something else ended it, so the job restarts at no cost.
    Disrupted(String),
    /// It uses up a restart.
    Failed(&'static str),
    /// Its mpirun lost a worker that nothing had disrupted. That uses up a restart too.
    WorkerLost,
    /// It never ran, so it is replaced alone.
    Rejected,
}

/// The status to store in place of the pod's own, if that would mislead. `before` is the stored one.
pub fn corrected_status(pod: &Pod, before: &PodStatus, around: &PodContext, now: Timestamp) -> Option<PodStatus> {
    let mut status = pod.status.clone().filter(has_ended)?;
    if has_ended(before) {
        // The kubelet writes its own phase again with each later change.
        let is_undone = before.phase.as_deref() == Some("Failed") && status.phase != before.phase;
        let PodStatus { phase, reason, message, .. } = before.clone();
        return is_undone.then_some(PodStatus { phase, reason, message, ..status });
    }
    let mut facts = PodFacts::from(pod.clone());
    if facts.deleted.is_some() {
        // A second, shorter delete moves the time of the deletion.
        let earlier = around.pods.iter().filter(|it| it.uid == facts.uid).filter_map(|it| it.deleted);
        let evicted = disruption(&status).and_then(|it| Some(it.last_transition_time.as_ref()?.0));
        facts.deleted = earlier.chain(evicted).chain(facts.deleted).min();
    }
    let ending = if facts.phase == Phase::Succeeded {
        let of_launcher = || of_launcher(&status, &facts, around).filter(|_| is_success_of_mpi_launcher(pod, before));
        of_success(&status, &facts).or_else(of_launcher)
    } else {
        of_failure(pod, before, &facts, around)
    };
    match (ending?, disruption(&status).is_some()) {
        (Ending::Disrupted(why), false) => set(&mut status, DISRUPTION_TARGET, "True", why, now),
        (Ending::Failed(why), true) => set(&mut status, DISRUPTION_TARGET, "False", why.into(), now),
        (Ending::Disrupted(_), true) | (Ending::Failed(_), false) => {}
        (Ending::Rejected, _) => set(&mut status, REJECTED_CONDITION, "True", "The kubelet rejected it".into(), now),
        (Ending::WorkerLost, _) => {
            status.reason = Some(WORKER_LOST.into());
            status.message = Some("mpirun lost a worker, and exited with 0 all the same".into());
        }
    }
    status.phase = Some("Failed".into());
    Some(status).filter(|status| Some(status) != pod.status.as_ref())
}

/// Whether mpirun has just exited with 0, which does not show that its ranks ran to their end.
pub fn is_success_of_mpi_launcher(pod: &Pod, before: &PodStatus) -> bool {
    let containers = pod.spec.iter().flat_map(|spec| &spec.containers);
    let mut variables = containers.flat_map(|it| it.env.iter().flatten());
    let has_succeeded = pod.status.as_ref().is_some_and(|it| it.phase.as_deref() == Some("Succeeded"));
    has_succeeded && !has_ended(before) && variables.any(|it| it.name == "OMPI_MCA_orte_default_hostfile")
}

/// Whether the launcher ended so lately that its success should wait for a log that could not be read.
pub fn may_wait_for_log(pod: &Pod, now: Timestamp) -> bool {
    let finished = pod.status.as_ref().and_then(main_exit).and_then(|it| it.finished_at.as_ref());
    finished.is_some_and(|finished| now.duration_since(finished.0).abs() < LOG_WAIT)
}

fn of_success(status: &PodStatus, facts: &PodFacts) -> Option<Ending> {
    let began = stop_began(status, facts)?;
    let was_done = ended_before(main_exit(status).and_then(|it| finish_time(it, facts)), began);
    (!was_done).then(|| Ending::Disrupted("It exited with 0 only because it was told to stop".into()))
}

fn of_launcher(status: &PodStatus, facts: &PodFacts, around: &PodContext) -> Option<Ending> {
    let exit = main_exit(status)?;
    // A launcher may wait for its workers, and one that was lost before it began did not run its ranks.
    let started = exit.started_at.as_ref()?.0.checked_add(facts.clock_lag).ok()?;
    let was_during_run = |time: Timestamp| time >= started && !ended_before(finish_time(exit, facts), time);
    let workers = || around.peers_of(facts).filter(|it| it.replicated_job == Step::Trainer.container_name());
    if let Some(worker) = workers().find(|it| it.disrupted_since().is_some_and(was_during_run)) {
        return Some(Ending::Disrupted(format!("Its worker {} was disrupted", worker.name)));
    }
    let has_failed = workers().any(|it| it.is_charged && it.last_failed().is_some_and(was_during_run));
    (has_failed || around.launcher_log.contains(LOST_DAEMON)).then_some(Ending::WorkerLost)
}

fn of_failure(pod: &Pod, before: &PodStatus, facts: &PodFacts, around: &PodContext) -> Option<Ending> {
    let status = pod.status.as_ref()?;
    let message = status.message.as_deref().unwrap_or_default();
    if message.starts_with("Pod was rejected") {
        // A kubelet that has restarted admits its running pods anew.
        let had_run = before.phase.as_deref() == Some("Running");
        return Some(if had_run { Ending::Disrupted("Its node no longer admits it".into()) } else { Ending::Rejected });
    }
    if status.reason.as_deref() == Some("Evicted") {
        return has_filled_node(pod, message).then_some(Ending::Failed("It used more of its node than it requested"));
    }
    let crashed =
        exits(status).filter(|it| it.exit_code != 0 && !is_lost(it)).filter_map(|it| finish_time(it, facts)).min();
    match stop_began(status, facts) {
        Some(began) if !ended_before(crashed, began) => return Some(Ending::Disrupted("It was deleted".into())),
        // An eviction that came to nothing also leaves its condition behind.
        _ if crashed.is_some() && disruption(status).is_some() => return Some(Ending::Failed("It had failed before")),
        // A reason such as a deadline of the pod is the job's own.
        _ if status.reason.as_ref().is_some_and(|reason| !reason.is_empty()) => return None,
        _ if crashed.is_none() && exits(status).any(is_lost) => {
            return Some(Ending::Disrupted("Its node lost its containers, as in a reboot".into()));
        }
        _ => {}
    }
    // The others are deleted once one has failed, and that is no disruption.
    if around.peers_of(facts).any(|peer| peer.is_charged) {
        return None;
    }
    let came_first = |peer: &&PodFacts| match peer.disrupted_since() {
        Some(began) => began >= facts.created && !ended_before(crashed, began),
        None => peer.is_active() && peer.node.as_deref().is_some_and(around.is_node_lost),
    };
    let peer = around.peers_of(facts).find(came_first)?;
    Some(Ending::Disrupted(format!("Its peer {} was disrupted first", peer.name)))
}

/// The kubelet says "was using 9Gi, request is 1Gi" of each container above its request.
fn has_filled_node(pod: &Pod, message: &str) -> bool {
    let bytes = |text: &str| Some(text.split([',', ' ']).next()?.parse::<Amount>().ok()?.ceil());
    let excess = |text: &str| Some(bytes(text)?.saturating_sub(bytes(text.split_once("request is ")?.1)?));
    let is_large = message.split(" was using ").skip(1).filter_map(excess).any(|it| it >= SMALL_EXCESS_BYTES);
    // That figure leaves out the volumes, so one on the node's disk with no limit could hold any amount.
    let mut scratch = pod.spec.iter().flat_map(|it| it.volumes.iter().flatten()).filter_map(|it| it.empty_dir.as_ref());
    let may_be_large = message.contains("low on resource: ephemeral-storage")
        && scratch.any(|it| it.size_limit.is_none() && it.medium.as_deref().is_none_or(str::is_empty));
    is_large || may_be_large
}

impl PodContext<'_> {
    /// The other pods of the same attempt.
    fn peers_of<'a>(&'a self, pod: &'a PodFacts) -> impl Iterator<Item = &'a PodFacts> {
        let is_peer =
            |it: &&PodFacts| it.uid != pod.uid && (&it.jobset_uid, it.attempt) == (&pod.jobset_uid, pod.attempt);
        self.pods.iter().map(AsRef::as_ref).filter(is_peer)
    }
}

/// When the pod was told to stop. Only the kubelet stops a pod without deleting it.
fn stop_began(status: &PodStatus, facts: &PodFacts) -> Option<Timestamp> {
    let by_kubelet = disruption(status).filter(|it| it.reason.as_deref() == Some("TerminationByKubelet"));
    // The kubelet writes its condition only once the containers have ended, so its time says nothing.
    by_kubelet.map(|_| facts.created).or(facts.deleted)
}

fn ended_before(finished: Option<Timestamp>, began: Timestamp) -> bool {
    finished.is_some_and(|finished| began.duration_since(finished) > CLOCK_SKEW)
}

fn has_ended(status: &PodStatus) -> bool {
    matches!(status.phase.as_deref(), Some("Succeeded" | "Failed"))
}

fn disruption(status: &PodStatus) -> Option<&PodCondition> {
    status.conditions.iter().flatten().find(|it| it.type_ == DISRUPTION_TARGET && it.status == "True")
}

/// Sidecars are left out, since they are killed when the others are done.
fn exits(status: &PodStatus) -> impl Iterator<Item = &ContainerStateTerminated> {
    status.container_statuses.iter().flatten().filter_map(|it| it.state.as_ref()?.terminated.as_ref())
}

/// The end of the trainer's container or, in another pod, the last of any.
fn main_exit(status: &PodStatus) -> Option<&ContainerStateTerminated> {
    let trainer = status.container_statuses.iter().flatten().find(|it| it.name == Step::Trainer.container_name());
    trainer
        .and_then(|it| it.state.as_ref()?.terminated.as_ref())
        .or_else(|| exits(status).max_by_key(|it| it.finished_at.as_ref()))
}

/// The time is that of the API server's clock.
fn finish_time(exit: &ContainerStateTerminated, facts: &PodFacts) -> Option<Timestamp> {
    exit.finished_at.as_ref()?.0.checked_add(facts.clock_lag).ok()
}

/// The first is the container runtime's word for a container that it finds gone, and the second the kubelet's.
fn is_lost(exit: &ContainerStateTerminated) -> bool {
    matches!(exit.reason.as_deref(), Some("Unknown" | STATUS_UNKNOWN))
}

fn set(status: &mut PodStatus, type_: &str, value: &str, message: String, now: Timestamp) {
    let conditions = status.conditions.get_or_insert_default();
    conditions.retain(|it| it.type_ != type_);
    conditions.push(PodCondition {
        type_: type_.into(),
        status: value.into(),
        reason: Some(CORRECTED.into()),
        message: Some(message),
        last_transition_time: Some(Time(crate::whole_seconds(now))),
        ..PodCondition::default()
    });
}
