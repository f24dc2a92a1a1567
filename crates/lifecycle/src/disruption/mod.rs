//! Corrects the status with which a pod ends, before the Job controller counts it.
//!
//! That controller knows only the phase and the condition `DisruptionTarget`. By those, a pod that is evicted and exits
//! with 0 has succeeded, a reboot is the job's failure, and a pod that fills its node is a victim. A Job that is complete
//! cannot be opened again, so the status is corrected as it is written.

mod ended_pod;
mod failure;
mod success;

use std::sync::Arc;

use k8s_openapi::api::core::v1::{Pod, PodCondition, PodStatus};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use trainyard_api::pod::{REJECTED_CONDITION, REPLACED_CONDITION};
use trainyard_api::trainjob::TrainJobStatus;

use self::ended_pod::{EndedPod, disruption_of, has_ended};
pub use self::failure::awaits_diagnosis;
pub use self::success::{LAUNCHER_LINES, is_success_of_mpi_launcher, may_wait_for_log};
use crate::observed::{CORRECTED, DISRUPTION_TARGET, JobSetFacts, Phase, PodFacts};
use crate::time::whole_seconds;

/// What is known beside the pod itself.
pub struct PodContext<'a> {
    /// Pods of the namespace, which include those of the job.
    pub pods: &'a [Arc<PodFacts>],
    /// Tells whether the node of this name is not ready.
    pub is_node_lost: &'a dyn Fn(&str) -> bool,
    /// The TrainJob's stored status.
    pub job: Option<&'a TrainJobStatus>,
    /// The pod's JobSet.
    pub jobset: &'a JobSetFacts,
    /// The last lines of the pod's log, if [`is_success_of_mpi_launcher`].
    pub launcher_log: &'a str,
}

/// How the Job controller should count a pod.
enum Correction {
    /// Something else ended it, so the job restarts at no cost. The text says what.
    Disrupted(String),
    /// It uses up a restart, even if it is marked as disrupted. The text says why.
    Charged(&'static str),
    /// It exited with 0 without having run to its end, and no disruption was behind that. It uses up a restart.
    FalseSuccess { reason: &'static str, message: String },
    /// It never ran, so it is replaced alone.
    Rejected,
}

/// The status to store in place of the pod's own, if that would mislead. `before` is the stored one.
pub fn corrected_status(pod: &Pod, before: &PodStatus, context: &PodContext, now: Timestamp) -> Option<PodStatus> {
    let written = pod.status.as_ref().filter(|status| has_ended(status))?;
    if has_ended(before) {
        return keep_failed(written, before);
    }
    let ended = EndedPod::new(pod, written, before, context);
    let correction = match ended.facts.phase {
        Phase::Succeeded => success::correction(&ended),
        _ => failure::correction(&ended),
    };
    let is_marked = disruption_of(written).is_some();
    // Kubernetes' own mark needs no correction, but the pod may yet be replaced alone.
    let is_disrupted = is_marked && ended.facts.phase == Phase::Failed;
    let correction = correction.or(is_disrupted.then(|| Correction::Disrupted(String::new())))?;

    let mut status = PodStatus { phase: Some("Failed".into()), ..written.clone() };
    if matches!(correction, Correction::Disrupted(_))
        && ended.is_of_elastic_job()
        && !has_condition(written, REPLACED_CONDITION)
    {
        set_condition(&mut status, REPLACED_CONDITION, "True", "Its job goes on without it", now);
    }
    match correction {
        Correction::Disrupted(why) if !is_marked => set_condition(&mut status, DISRUPTION_TARGET, "True", &why, now),
        Correction::Charged(why) if is_marked => set_condition(&mut status, DISRUPTION_TARGET, "False", why, now),
        Correction::Disrupted(_) | Correction::Charged(_) => {}
        Correction::Rejected => set_condition(&mut status, REJECTED_CONDITION, "True", "The kubelet rejected it", now),
        Correction::FalseSuccess { reason, message } => {
            status.reason = Some(reason.into());
            status.message = Some(message);
        }
    }
    (status != *written).then_some(status)
}

/// The conditions of a pod of an elastic job that is given up, because its node is lost.
pub fn given_up_conditions(now: Timestamp) -> Option<Vec<PodCondition>> {
    let mut status = PodStatus::default();
    for type_ in [DISRUPTION_TARGET, REPLACED_CONDITION] {
        set_condition(&mut status, type_, "True", "Its node is lost, and its job has gone on without it", now);
    }
    status.conditions
}

/// The kubelet writes its own phase again with each later change, which would undo a correction.
fn keep_failed(written: &PodStatus, before: &PodStatus) -> Option<PodStatus> {
    if before.phase.as_deref() != Some("Failed") || written.phase == before.phase {
        return None;
    }
    let PodStatus { phase, reason, message, .. } = before.clone();
    Some(PodStatus { phase, reason, message, ..written.clone() })
}

fn has_condition(status: &PodStatus, type_: &str) -> bool {
    status.conditions.iter().flatten().any(|condition| condition.type_ == type_)
}

fn set_condition(status: &mut PodStatus, type_: &str, value: &str, message: &str, now: Timestamp) {
    let conditions = status.conditions.get_or_insert_default();
    conditions.retain(|condition| condition.type_ != type_);
    conditions.push(PodCondition {
        type_: type_.into(),
        status: value.into(),
        reason: Some(CORRECTED.into()),
        message: Some(message.into()),
        last_transition_time: Some(Time(whole_seconds(now))),
        ..PodCondition::default()
    });
}
