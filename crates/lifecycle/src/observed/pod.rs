//! A pod, as its scheduler and its node describe it.

use std::net::IpAddr;

use k8s_openapi::api::core::v1::{Container, Pod, PodCondition, PodSpec, PodStatus};
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::device;
use trainyard_api::jobset::{ATTEMPT_LABEL, COMPLETION_INDEX, JOB_INDEX_LABEL, REPLICATED_JOB_LABEL, UID_LABEL};
use trainyard_api::metadata::controller_uid;
use trainyard_api::pod::{AVOIDED_NODES_ANNOTATION, REJECTED_CONDITION};
use trainyard_api::podgroup::Scheduler;
use trainyard_api::runtime::Step;
use trainyard_api::supervisor::RunState;

use super::container::{self, ContainerFacts, ContainerState, Lost, Role, STATUS_UNKNOWN};
use super::{ChildJob, JobSetFacts, SupervisorReport};
use crate::cause::shorten;

pub(crate) const DISRUPTION_TARGET: &str = "DisruptionTarget";
/// The reason of each `DisruptionTarget` condition that Trainyard sets. The pod's other fields tell what happened.
pub(crate) const CORRECTED: &str = "CorrectedByTrainyard";
/// The reason that Trainyard gives to a launcher whose mpirun exited with 0 although it had lost a worker.
pub(crate) const WORKER_LOST: &str = "WorkerLost";
/// The reason that Trainyard gives to a pod whose container exited with 0 when it was stopped for failing a probe.
pub(crate) const PROBE_FAILED: &str = "ProbeFailed";
/// The message of a pod that its kubelet has turned down begins with these words.
pub(crate) const WAS_REJECTED: &str = "Pod was rejected";

const AFTERTHOUGHTS: [&str; 2] = [" no new claims to deallocate", " preemption: "];
/// A smaller difference between two clocks may come from their whole seconds, and does no harm.
const LEAST_LAG: SignedDuration = SignedDuration::from_secs(3);
/// Coscheduling, Volcano and KAI put a pod in a gang by these labels or annotations.
const GANG_KEYS: [&str; 4] = [
    Scheduler::Coscheduling.member_key(),
    Scheduler::Volcano.member_key(),
    "scheduling.volcano.sh/group-name",
    "pod-group-name",
];

/// What decisions read of a pod. It holds no text from a log.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "each is a fact of its own")]
pub struct PodFacts {
    /// Its name.
    pub name: String,
    /// Its UID.
    pub uid: String,
    pub(crate) jobset_uid: Option<String>,
    pub(crate) job_uid: String,
    /// The replicated job that it was made from.
    pub replicated_job: String,
    /// The index of its Job, and its own within that Job.
    pub index: (i32, i32),
    /// How often the JobSet had restarted before it was made.
    pub attempt: i32,
    /// When it was made.
    pub created: Timestamp,
    /// When its deletion began.
    pub deleted: Option<Timestamp>,
    /// While it is being deleted, when it should be gone.
    pub(crate) grace_ends: Option<Timestamp>,
    /// Its node.
    pub node: Option<String>,
    /// Its phase.
    pub phase: Phase,
    /// Its init containers, then the others, once its node has reported on them.
    pub containers: Vec<ContainerFacts>,
    /// How far its node's clock was behind when it took the pod. The containers' times have this added.
    pub(crate) clock_lag: SignedDuration,
    /// How many accelerators its node sets aside for it.
    pub(crate) accelerators: u64,
    /// When a watch last showed a change in its containers.
    pub(crate) containers_changed: Option<Timestamp>,
    /// When a watch showed its deletion, and its latest failure. These order what the API's whole seconds cannot.
    pub(crate) deletion_seen: Option<Timestamp>,
    pub(crate) failure_seen: Option<Timestamp>,
    pub(crate) scheduler: String,
    pub(crate) silent_wait: Option<SilentWait>,
    pub(crate) gates: Vec<String>,
    /// The nodes that it was barred from, for its job's faults on them.
    pub(crate) avoided_nodes: Option<Box<str>>,
    /// The `PodScheduled` condition, whatever its value.
    pub(crate) scheduling: Option<Condition>,
    /// True if a claim that is to be made from a template has not been.
    pub(crate) lacks_device_claim: bool,
    pub(crate) has_sandbox: bool,
    pub(crate) ready_since: Option<Timestamp>,
    pub(crate) restarts_in_place: bool,
    /// When it got the condition `DisruptionTarget`, if it then failed or was deleted.
    pub(super) disrupted: Option<Timestamp>,
    /// True if it has failed in a way that uses up a restart.
    pub(crate) is_charged: bool,
    /// Why it was stopped as a whole.
    pub(crate) stop: Option<Condition>,
    pub(crate) ip: Option<IpAddr>,
    /// This and the next two are set by [`Evidence::add_supervisors`](super::Evidence::add_supervisors).
    pub(crate) supervisor: Option<Box<SupervisorReport>>,
    /// Its place among the pods that an elastic job trains on.
    pub(crate) node_rank: Option<i32>,
    /// True if its container may run, but not the ranks of the current attempt.
    pub(crate) awaits_ranks: bool,
}

/// A pod's phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Not all of its containers have started.
    Pending,
    /// All of its containers have started, or its node no longer reports.
    Running,
    /// All of its containers have exited with 0.
    Succeeded,
    /// It ended in another way.
    Failed,
}

/// What a scheduler may wait for without setting a condition on the pod.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SilentWait {
    Gang,
    Volume,
    /// The pod names a ResourceClaim, which may not exist.
    DeviceClaim,
}

/// What a pod's condition, or its own reason and message, say about it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Condition {
    pub reason: String,
    pub message: String,
    pub time: Timestamp,
}

impl From<Pod> for PodFacts {
    fn from(Pod { metadata, spec, status }: Pod) -> Self {
        let (spec, status) = (spec.unwrap_or_default(), status.unwrap_or_default());
        let job_uid = controller_uid(&metadata).unwrap_or_default();
        let (mut labels, annotations) = (metadata.labels.unwrap_or_default(), metadata.annotations.unwrap_or_default());
        let number = |text: Option<&String>| text.and_then(|it| it.parse().ok()).unwrap_or(0);
        let created = metadata.creation_timestamp.map_or(Timestamp::UNIX_EPOCH, |it| it.0);
        let grace = SignedDuration::from_secs(metadata.deletion_grace_period_seconds.unwrap_or(0));
        let grace_ends = metadata.deletion_timestamp.map(|end| end.0);
        let deleted = grace_ends.map(|end| end.checked_sub(grace).unwrap_or(end));
        let phase = match status.phase.as_deref() {
            None | Some("Pending") => Phase::Pending,
            Some("Succeeded") => Phase::Succeeded,
            Some("Failed") => Phase::Failed,
            Some(_) => Phase::Running,
        };
        let is_in_gang = GANG_KEYS.iter().any(|key| labels.contains_key(*key) || annotations.contains_key(*key));
        let silent_wait = silent_wait(&spec, is_in_gang);
        let lacks_device_claim = lacks_device_claim(&spec, &status);
        let clock_lag = clock_lag(&status, created);
        let containers = container::all(&spec, &status, clock_lag);
        // A disruption that came to nothing leaves its condition behind for a while.
        let is_over = phase == Phase::Failed || (deleted.is_some() && phase != Phase::Succeeded);
        let holding = |type_| find_condition(&status, type_).filter(|it| it.status == "True");
        let disruption = if is_over { holding(DISRUPTION_TARGET) } else { None };
        let disrupted = disruption.map(|it| Condition::of(it, created).time);
        let is_excused = deleted.is_some() || disrupted.is_some() || holding(REJECTED_CONDITION).is_some();
        // A node also loses track of the containers of a pod that it is told to delete.
        let is_lost = deleted.is_none()
            && containers.iter().any(|container| container.lost == Some(Lost::ByKubelet))
            && containers.iter().all(|it| it.role == Role::Sidecar || it.failure.is_none());
        Self {
            name: metadata.name.unwrap_or_default(),
            uid: metadata.uid.unwrap_or_default(),
            jobset_uid: labels.remove(UID_LABEL),
            job_uid,
            replicated_job: labels.remove(REPLICATED_JOB_LABEL).unwrap_or_default(),
            index: (number(labels.get(JOB_INDEX_LABEL)), number(annotations.get(COMPLETION_INDEX))),
            attempt: number(labels.get(ATTEMPT_LABEL)),
            created,
            deleted,
            grace_ends,
            clock_lag,
            accelerators: accelerators(&spec),
            node: spec.node_name.filter(|name| !name.is_empty()),
            phase,
            containers_changed: None,
            deletion_seen: None,
            failure_seen: None,
            silent_wait,
            scheduler: spec.scheduler_name.unwrap_or_default(),
            gates: spec.scheduling_gates.into_iter().flatten().map(|gate| gate.name).collect(),
            avoided_nodes: annotations.get(AVOIDED_NODES_ANNOTATION).map(|names| shorten(names.clone()).into()),
            scheduling: find_condition(&status, "PodScheduled").map(|it| Condition::of(it, created)),
            has_sandbox: find_condition(&status, "PodReadyToStartContainers").is_some_and(|it| it.status == "True"),
            lacks_device_claim,
            ready_since: holding("Ready").map(|it| Condition::of(it, created).time),
            restarts_in_place: spec.restart_policy.as_deref() != Some("Never"),
            disrupted,
            is_charged: phase == Phase::Failed && !is_excused,
            stop: if is_over { stop(&status, &containers, is_lost, created) } else { None },
            containers,
            ip: status.pod_ip.as_ref().and_then(|ip| ip.parse().ok()),
            supervisor: None,
            node_rank: None,
            awaits_ranks: false,
        }
    }
}

/// A node cannot take a pod before it is placed there, so an earlier start shows a clock that is behind.
fn clock_lag(status: &PodStatus, created: Timestamp) -> SignedDuration {
    let placed = find_condition(status, "PodScheduled").map_or(created, |it| Condition::of(it, created).time);
    let lag = status.start_time.as_ref().map(|start| placed.duration_since(start.0));
    lag.filter(|lag| *lag >= LEAST_LAG).unwrap_or_default()
}

/// The devices of an init container are passed on to the other containers, so the two do not add up.
fn accelerators(spec: &PodSpec) -> u64 {
    let of = |container: &Container| container.resources.as_ref().map_or(0, device::count);
    let together = spec.containers.iter().map(of).fold(0, u64::saturating_add);
    spec.init_containers.iter().flatten().map(of).fold(together, u64::max)
}

fn find_condition<'a>(status: &'a PodStatus, type_: &str) -> Option<&'a PodCondition> {
    status.conditions.iter().flatten().find(|condition| condition.type_ == type_)
}

impl Condition {
    /// A scheduler's message, without what it has then tried in vain.
    pub fn first_part(&self) -> &str {
        let end = AFTERTHOUGHTS.iter().filter_map(|words| self.message.find(words)).min();
        self.message[..end.unwrap_or(self.message.len())].trim_end_matches(['.', ',', ' '])
    }

    /// `created` stands in for a time that is missing.
    fn of(condition: &PodCondition, created: Timestamp) -> Self {
        Self {
            reason: condition.reason.clone().unwrap_or_default(),
            message: shorten(condition.message.clone().unwrap_or_default()),
            time: condition.last_transition_time.as_ref().map_or(created, |it| it.0),
        }
    }
}

/// Why a pod that has failed or is being deleted was stopped as a whole, if it was.
fn stop(status: &PodStatus, containers: &[ContainerFacts], is_lost: bool, created: Timestamp) -> Option<Condition> {
    let disruption = find_condition(status, DISRUPTION_TARGET)
        .filter(|it| it.status == "True" && it.reason.as_deref() != Some(CORRECTED))
        .map(|it| Condition::of(it, created));
    // The kubelet's own reason is more exact than the condition's, but only the condition has a time.
    let reason = match status.reason.as_deref() {
        Some(reason) if !reason.is_empty() => reason,
        _ if is_lost && disruption.is_none() => STATUS_UNKNOWN,
        _ => return disruption,
    };
    let ended = containers.iter().filter(|it| it.state == ContainerState::Ended);
    let first_exit = ended.filter_map(|container| Some(container.failure.as_ref()?.finished)).min();
    // After an eviction for storage, the node has often lost track of the container, but not of the pod's readiness.
    let changes = status.conditions.iter().flatten().map(|it| &it.last_transition_time).chain([&status.start_time]);
    let last_change = changes.flatten().map(|time| time.0).max();
    Some(Condition {
        reason: reason.into(),
        message: shorten(status.message.clone().unwrap_or_default()),
        time: disruption.map(|it| it.time).or(first_exit).or(last_change).unwrap_or(created),
    })
}

fn silent_wait(spec: &PodSpec, is_in_gang: bool) -> Option<SilentWait> {
    let mut volumes = spec.volumes.iter().flatten();
    if is_in_gang {
        Some(SilentWait::Gang)
    } else if spec.resource_claims.iter().flatten().any(|claim| claim.resource_claim_name.is_some()) {
        Some(SilentWait::DeviceClaim)
    } else if volumes.any(|volume| volume.persistent_volume_claim.is_some() || volume.ephemeral.is_some()) {
        Some(SilentWait::Volume)
    } else {
        None
    }
}

fn lacks_device_claim(spec: &PodSpec, status: &PodStatus) -> bool {
    let is_made = |name: &String| status.resource_claim_statuses.iter().flatten().any(|claim| claim.name == *name);
    let mut claims = spec.resource_claims.iter().flatten();
    claims.any(|claim| claim.resource_claim_template_name.is_some() && !is_made(&claim.name))
}

impl PodFacts {
    /// True if the pod is starting or running, and shows no fault.
    pub fn is_healthy(&self) -> bool {
        let is_scheduled_or_new = self.scheduling.as_ref().is_none_or(|it| it.reason.is_empty());
        matches!(self.phase, Phase::Pending | Phase::Running)
            && self.deleted.is_none()
            && self.stop.is_none()
            && is_scheduled_or_new
            && self.containers.iter().all(ContainerFacts::is_healthy)
    }

    /// Its place among the pods of its replicated job. Its own index starts from 0 in each Job, as in each slice.
    pub fn rank_in(&self, jobset: &JobSetFacts) -> i32 {
        let job = jobset.job(&self.replicated_job);
        let per_job = job.map_or(0, |job| job.completions);
        self.node_rank.unwrap_or(self.index.0.saturating_mul(per_job).saturating_add(self.index.1))
    }

    /// True if its supervisor last reported this state.
    pub(crate) fn is_in(&self, state: RunState) -> bool {
        self.supervisor.as_ref().is_some_and(|it| it.report.state == state)
    }

    /// True if the current attempt's torchrun has failed in it, and its supervisor has told of that.
    pub(crate) fn has_failed_in_place(&self) -> bool {
        self.is_in(RunState::Failed) && !self.awaits_ranks
    }

    /// The kubelet's reason for the first container that has not started.
    pub(crate) fn waiting_reason(&self) -> Option<&str> {
        self.containers.iter().find_map(|container| match &container.state {
            ContainerState::Waiting { reason, .. } => Some(reason.as_str()),
            _ => None,
        })
    }

    pub(crate) fn container(&self, name: &str) -> Option<&ContainerFacts> {
        self.containers.iter().find(|container| container.name == name)
    }

    /// The container that does the pod's work. The others are its sidecars, whatever they are declared as.
    pub fn work_container(&self, jobset: &JobSetFacts) -> Option<&ContainerFacts> {
        let name = jobset.job(&self.replicated_job)?.step.unwrap_or(Step::Trainer).container_name();
        let regular = || self.containers.iter().filter(|container| container.role == Role::Main);
        regular().find(|container| container.name == name).or_else(|| regular().next())
    }

    fn has_ended(&self) -> bool {
        matches!(self.phase, Phase::Succeeded | Phase::Failed)
    }

    /// If its node is stopping it, this is when it must have stopped.
    pub(crate) fn stops_by(&self) -> Option<Timestamp> {
        if self.has_ended() { None } else { self.grace_ends }
    }

    /// True if it may still run.
    pub fn is_active(&self) -> bool {
        self.deleted.is_none() && !self.has_ended()
    }

    /// True if it still takes room on a node, as it does while it is being deleted.
    pub(crate) fn occupies_node(&self) -> bool {
        let is_gone = self.deleted.is_some() && self.grace_ends.is_none();
        self.node.is_some() && !self.has_ended() && !is_gone
    }

    /// True if it may still run, and one of these Jobs made it.
    pub fn is_live_in(&self, children: &[ChildJob]) -> bool {
        self.is_active() && children.iter().any(|child| child.uid == self.job_uid && !child.deleting)
    }

    /// Adds what only a watch can know, given the version of this pod that came before.
    #[must_use]
    pub fn updated_from(mut self, before: &Self, now: Timestamp) -> Self {
        if before.uid != self.uid {
            return self;
        }
        // A kubelet undoes a correction if its write misses the webhook, but the pod has been counted as failed.
        if (before.phase, self.phase) == (Phase::Failed, Phase::Succeeded) {
            self = Self { deleted: self.deleted, grace_ends: self.grace_ends, ..before.clone() };
        }
        if before.deleted.is_some() {
            // The node's final delete moves the deletion's time to its end, so the earlier time is kept.
            (self.deleted, self.deletion_seen) = (before.deleted, before.deletion_seen);
        } else if self.deleted.is_some() {
            self.deletion_seen = Some(now);
        }
        self.containers_changed =
            if before.containers == self.containers { before.containers_changed } else { Some(now) };
        match (&mut self.stop, &before.stop) {
            (Some(stop), Some(earlier)) => stop.time = earlier.time,
            // Once the pod is deleted, its status no longer shows that the node had lost it before.
            (None, Some(earlier)) if earlier.reason == STATUS_UNKNOWN => self.stop = Some(earlier.clone()),
            _ => {}
        }
        self.failure_seen = if before.last_failed() == self.last_failed() { before.failure_seen } else { Some(now) };
        self
    }

    /// When it began to be deleted or disrupted, unless it had succeeded.
    pub(crate) fn disrupted_since(&self) -> Option<Timestamp> {
        if self.phase == Phase::Succeeded {
            return None;
        }
        [self.deleted, self.disrupted].into_iter().flatten().min()
    }

    pub(crate) fn last_failed(&self) -> Option<Timestamp> {
        let exits = self.containers.iter().filter_map(|container| Some(container.failure.as_ref()?.finished));
        self.stop.as_ref().map(|stop| stop.time).or(exits.max())
    }

    /// What to keep of a pod that is gone, if it could explain a failure.
    pub fn into_deleted(self, now: Timestamp) -> Option<Self> {
        match (self.phase, self.deleted) {
            (Phase::Succeeded, _) => None,
            (_, Some(_)) => Some(Self { grace_ends: None, ..self }),
            (_, None) => Some(Self { deleted: Some(now), deletion_seen: Some(now), ..self }),
        }
    }

    /// True if its node has yet to get to its first container.
    pub(crate) fn is_being_set_up(&self) -> bool {
        let is_untouched = |container: &ContainerFacts| match &container.state {
            ContainerState::Waiting { reason, .. } => matches!(&**reason, "ContainerCreating" | "PodInitializing"),
            _ => false,
        };
        self.is_active()
            && self.phase == Phase::Pending
            && !self.has_sandbox
            && self.containers.iter().all(is_untouched)
    }
}
