//! A pod, as its scheduler and its node describe it.

use crate::observed::JobSetFacts;
use k8s_openapi::api::core::v1::{Container, Pod, PodCondition, PodSpec, PodStatus};
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::device;
use trainyard_api::jobset::{ATTEMPT_LABEL, JOB_INDEX_LABEL, REPLICATED_JOB_LABEL, UID_LABEL};
use trainyard_api::metadata::controller_uid;
use trainyard_api::pod::REJECTED_CONDITION;
use trainyard_api::podgroup::Scheduler;

use super::ChildJob;
use super::container::{self, ContainerFacts, ContainerState, Role, STATUS_UNKNOWN};
use crate::cause::shorten;
use crate::disruption::{CORRECTED, DISRUPTION_TARGET};

const COMPLETION_INDEX: &str = "batch.kubernetes.io/job-completion-index";
/// A smaller difference between two clocks may come from their whole seconds, and does no harm.
const LEAST_LAG: SignedDuration = SignedDuration::from_secs(3);
/// Those of coscheduling, Volcano and KAI.
const GANG_KEYS: [&str; 4] = [
    Scheduler::Coscheduling.member_key(),
    Scheduler::Volcano.member_key(),
    "scheduling.volcano.sh/group-name",
    "pod-group-name",
];

/// What matters about a pod. It holds no text from a log.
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
    /// How many its node sets aside for it.
    pub(crate) accelerators: u64,
    pub(crate) containers_changed: Option<Timestamp>,
    /// When a watch showed its deletion, and its latest failure. These order what the API's whole seconds cannot.
    pub(crate) deletion_seen: Option<Timestamp>,
    pub(crate) failure_seen: Option<Timestamp>,
    pub(crate) scheduler: String,
    pub(crate) silent_wait: Option<SilentWait>,
    pub(crate) gates: Vec<String>,
    /// The `PodScheduled` condition, whatever its value.
    pub(crate) scheduling: Option<Remark>,
    /// Whether a claim that is to be made from a template has not been.
    pub(crate) lacks_device_claim: bool,
    pub(crate) has_sandbox: bool,
    pub(crate) ready_since: Option<Timestamp>,
    pub(crate) restarts_in_place: bool,
    /// When it got the condition `DisruptionTarget`, if that came to something.
    disrupted: Option<Timestamp>,
    /// Whether it has failed in a way that uses up a restart.
    pub(crate) is_charged: bool,
    /// Why it was stopped as a whole.
    pub(crate) stop: Option<Remark>,
}

/// A pod's phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Not all of its containers have started.
    Pending,
    /// They have, or its node no longer reports.
    Running,
    /// They all exited with 0.
    Succeeded,
    /// It ended in another way.
    Failed,
}

/// What a scheduler may hold a pod back for without a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SilentWait {
    Gang,
    Volume,
    /// One that it names, and that may not exist.
    DeviceClaim,
}

/// What a part of Kubernetes says about a pod.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Remark {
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
        let has_claim =
            spec.volumes.iter().flatten().any(|it| it.persistent_volume_claim.is_some() || it.ephemeral.is_some());
        let device_claims = || spec.resource_claims.iter().flatten();
        let is_made = |name: &String| status.resource_claim_statuses.iter().flatten().any(|it| it.name == *name);
        let lacks_device_claim =
            device_claims().any(|it| it.resource_claim_template_name.is_some() && !is_made(&it.name));
        let silent_waits = [
            (is_in_gang, SilentWait::Gang),
            (device_claims().any(|it| it.resource_claim_name.is_some()), SilentWait::DeviceClaim),
            (has_claim, SilentWait::Volume),
        ];
        let clock_lag = clock_lag(&status, created);
        let containers = container::all(&spec, &status, clock_lag);
        // A disruption that came to nothing leaves its condition behind for a while.
        let is_over = phase == Phase::Failed || (deleted.is_some() && phase != Phase::Succeeded);
        let holding = |type_| condition(&status, type_).filter(|it| it.status == "True");
        let disrupted = holding(DISRUPTION_TARGET).filter(|_| is_over).map(|it| remark(it, created).time);
        let is_excused = deleted.is_some() || disrupted.is_some() || holding(REJECTED_CONDITION).is_some();
        // A node also loses track of the containers of a pod that it is told to delete.
        let is_lost = deleted.is_none()
            && containers.iter().any(|container| container.is_missing)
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
            silent_wait: silent_waits.into_iter().find_map(|(applies, wait)| applies.then_some(wait)),
            scheduler: spec.scheduler_name.unwrap_or_default(),
            gates: spec.scheduling_gates.into_iter().flatten().map(|gate| gate.name).collect(),
            scheduling: condition(&status, "PodScheduled").map(|it| remark(it, created)),
            has_sandbox: condition(&status, "PodReadyToStartContainers").is_some_and(|it| it.status == "True"),
            lacks_device_claim,
            ready_since: condition(&status, "Ready")
                .filter(|it| it.status == "True")
                .map(|it| remark(it, created).time),
            restarts_in_place: spec.restart_policy.as_deref() != Some("Never"),
            disrupted,
            is_charged: phase == Phase::Failed && !is_excused,
            stop: is_over.then(|| stop(&status, &containers, is_lost, created)).flatten(),
            containers,
        }
    }
}

/// A node cannot take a pod before it is placed there, so an earlier start shows a clock that is behind.
fn clock_lag(status: &PodStatus, created: Timestamp) -> SignedDuration {
    let placed = condition(status, "PodScheduled").map_or(created, |it| remark(it, created).time);
    let lag = status.start_time.as_ref().map(|start| placed.duration_since(start.0));
    lag.filter(|lag| *lag >= LEAST_LAG).unwrap_or_default()
}

/// The devices of an init container go on to the others.
fn accelerators(spec: &PodSpec) -> u64 {
    let of = |container: &Container| container.resources.as_ref().map_or(0, device::count);
    let together = spec.containers.iter().map(of).fold(0, u64::saturating_add);
    spec.init_containers.iter().flatten().map(of).fold(together, u64::max)
}

fn condition<'a>(status: &'a PodStatus, type_: &str) -> Option<&'a PodCondition> {
    status.conditions.iter().flatten().find(|condition| condition.type_ == type_)
}

fn remark(condition: &PodCondition, created: Timestamp) -> Remark {
    Remark {
        reason: condition.reason.clone().unwrap_or_default(),
        message: shorten(condition.message.clone().unwrap_or_default()),
        time: condition.last_transition_time.as_ref().map_or(created, |it| it.0),
    }
}

/// The node's own reason is the more exact, but only the condition has a time.
fn stop(status: &PodStatus, containers: &[ContainerFacts], is_lost: bool, created: Timestamp) -> Option<Remark> {
    let disruption = condition(status, DISRUPTION_TARGET)
        .filter(|it| it.status == "True" && it.reason.as_deref() != Some(CORRECTED));
    let disruption = disruption.map(|it| remark(it, created));
    let lost = (is_lost && disruption.is_none()).then(|| STATUS_UNKNOWN.into());
    let Some(reason) = status.reason.clone().filter(|reason| !reason.is_empty()).or(lost) else { return disruption };
    let ended = containers.iter().filter(|it| it.state == ContainerState::Ended);
    let ended = ended.filter_map(|container| Some(container.failure.as_ref()?.finished)).min();
    // After an eviction for storage, the node has often lost track of the container, but not of the pod's readiness.
    let changes = status.conditions.iter().flatten().map(|it| &it.last_transition_time).chain([&status.start_time]);
    let time = disruption.map(|it| it.time).or(ended).or(changes.flatten().map(|it| it.0).max());
    Some(Remark { reason, message: shorten(status.message.clone().unwrap_or_default()), time: time.unwrap_or(created) })
}

impl PodFacts {
    /// Its place among the pods of its replicated job. Its own index starts from 0 in each Job, as in each slice.
    pub fn rank_in(&self, jobset: &JobSetFacts) -> i32 {
        let job = jobset.replicated_jobs.iter().find(|job| job.name == self.replicated_job);
        let per_job = job.map_or(0, |job| job.completions);
        self.index.0.saturating_mul(per_job).saturating_add(self.index.1)
    }

    /// While its node is stopping it, when it must have stopped.
    pub(crate) fn stops_by(&self) -> Option<Timestamp> {
        self.grace_ends.filter(|_| matches!(self.phase, Phase::Pending | Phase::Running))
    }

    /// Whether it may still run.
    pub fn is_active(&self) -> bool {
        self.deleted.is_none() && matches!(self.phase, Phase::Pending | Phase::Running)
    }

    /// Whether it still takes room on a node, as it does while it is being deleted.
    pub(crate) fn occupies_node(&self) -> bool {
        let is_gone = self.deleted.is_some() && self.grace_ends.is_none();
        self.node.is_some() && matches!(self.phase, Phase::Pending | Phase::Running) && !is_gone
    }

    /// Whether it may still run, and one of these Jobs made it.
    pub fn is_live_in(&self, children: &[ChildJob]) -> bool {
        self.is_active() && children.iter().any(|child| child.uid == self.job_uid && !child.deleting)
    }

    /// Adds what only a watch can know, from the version of this pod that came before.
    #[must_use]
    pub fn updated_from(mut self, before: &Self, now: Timestamp) -> Self {
        if before.uid == self.uid {
            self.deletion_seen =
                if before.deleted.is_some() { before.deletion_seen } else { self.deleted.and(Some(now)) };
            // The node's final delete moves the deletion's time to its end.
            self.deleted = before.deleted.or(self.deleted);
            self.containers_changed =
                if before.containers == self.containers { before.containers_changed } else { Some(now) };
            self.stop = self.stop.or_else(|| before.stop.clone().filter(|stop| stop.reason == STATUS_UNKNOWN));
            if let Some((stop, earlier)) = self.stop.as_mut().zip(before.stop.as_ref()) {
                stop.time = earlier.time;
            }
            self.failure_seen =
                if before.last_failed() == self.last_failed() { before.failure_seen } else { Some(now) };
        }
        self
    }

    /// When it began to be deleted or disrupted, unless it had succeeded.
    pub(crate) fn disrupted_since(&self) -> Option<Timestamp> {
        self.deleted.into_iter().chain(self.disrupted).min().filter(|_| self.phase != Phase::Succeeded)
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

    /// Whether its node has yet to get to its first container.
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
