//! A pod whose end is being written.

use k8s_openapi::api::core::v1::{ContainerStateTerminated, Pod, PodCondition, PodStatus};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use trainyard_api::runtime::Step;
use trainyard_api::trainjob::Launch;

use super::PodContext;
use crate::observed::{DISRUPTION_TARGET, Phase, PodFacts};
use crate::time::CLOCK_SKEW;

pub(super) struct EndedPod<'a> {
    pub pod: &'a Pod,
    /// The status that the kubelet is writing.
    pub status: &'a PodStatus,
    /// The status that is stored.
    pub before: &'a PodStatus,
    pub facts: PodFacts,
    pub context: &'a PodContext<'a>,
}

impl<'a> EndedPod<'a> {
    pub fn new(pod: &'a Pod, status: &'a PodStatus, before: &'a PodStatus, context: &'a PodContext<'a>) -> Self {
        let mut facts = PodFacts::from(pod.clone());
        if facts.deleted.is_some() {
            // A second, shorter delete moves the time of the deletion, so the earliest that is known counts.
            let cached = context.pods.iter().filter(|cached| cached.uid == facts.uid).filter_map(|it| it.deleted);
            let evicted = disruption_of(status).and_then(|condition| Some(condition.last_transition_time.as_ref()?.0));
            facts.deleted = cached.chain(evicted).chain(facts.deleted).min();
        }
        Self { pod, status, before, facts, context }
    }

    fn launch(&self) -> Option<&Launch> {
        self.context.job?.launch.as_ref()
    }

    /// The pods that its job trains on, if that is elastic.
    pub fn members(&self) -> Option<&[String]> {
        self.launch().filter(|launch| launch.job_uid == self.facts.job_uid)?.pods.as_deref()
    }

    /// True if its job can go on without it. A pod that has succeeded cannot take part in another attempt.
    pub fn is_of_elastic_job(&self) -> bool {
        let mut pods =
            self.context.pods.iter().filter(|it| it.job_uid == self.facts.job_uid && it.uid != self.facts.uid);
        let goes_on = self.launch().is_some_and(|launch| launch.exit_time.is_none());
        goes_on && self.members().is_some() && pods.all(|pod| pod.phase != Phase::Succeeded)
    }

    /// The other pods of the same attempt. Those that Trainyard has replaced have the same number, and are left out.
    pub fn peers(&self) -> impl Iterator<Item = &PodFacts> {
        let own = &self.facts;
        let pods = self.context.pods.iter().map(AsRef::as_ref);
        let recovery = self.context.job.and_then(|job| job.recovery.as_ref());
        let was_replaced = move |pod: &PodFacts| recovery.is_some_and(|it| it.job_uids.contains(&pod.job_uid));
        pods.filter(|pod| pod.uid != own.uid && pod.jobset_uid == own.jobset_uid && pod.attempt == own.attempt)
            .filter(move |pod| was_replaced(pod) == was_replaced(own))
            .filter(|pod| pod.is_charged || self.members().is_none_or(|members| members.contains(&pod.name)))
    }

    /// When the pod was told to stop, if it was. Only the kubelet stops a pod without deleting it.
    pub fn stop_began(&self) -> Option<Timestamp> {
        match disruption_of(self.status).and_then(|condition| condition.reason.as_deref()) {
            // The kubelet writes its condition only once the containers have ended, so its time says nothing.
            Some("TerminationByKubelet") => Some(self.facts.created),
            _ => self.facts.deleted,
        }
    }

    /// Moves a time from the node's clock to the API server's.
    pub fn api_time(&self, time: Option<&Time>) -> Option<Timestamp> {
        time?.0.checked_add(self.facts.clock_lag).ok()
    }
}

/// True if a container had clearly finished when something else began.
pub(super) fn ended_before(finished: Option<Timestamp>, began: Timestamp) -> bool {
    finished.is_some_and(|finished| began.duration_since(finished) > CLOCK_SKEW)
}

pub(super) fn has_ended(status: &PodStatus) -> bool {
    matches!(status.phase.as_deref(), Some("Succeeded" | "Failed"))
}

pub(super) fn disruption_of(status: &PodStatus) -> Option<&PodCondition> {
    status.conditions.iter().flatten().find(|it| it.type_ == DISRUPTION_TARGET && it.status == "True")
}

/// The ends of the regular containers. Sidecars are left out, since they are killed when the others are done.
pub(super) fn exits(status: &PodStatus) -> impl Iterator<Item = &ContainerStateTerminated> {
    status.container_statuses.iter().flatten().filter_map(|it| it.state.as_ref()?.terminated.as_ref())
}

/// The end of the trainer's container or, in another pod, the last end of any.
pub(super) fn main_exit(status: &PodStatus) -> Option<&ContainerStateTerminated> {
    let trainer = status.container_statuses.iter().flatten().find(|it| it.name == Step::Trainer.container_name());
    let of_trainer = trainer.and_then(|trainer| trainer.state.as_ref()?.terminated.as_ref());
    of_trainer.or_else(|| exits(status).max_by_key(|exit| exit.finished_at.as_ref()))
}
