//! Decides the finalizers of runtimes.
//!
//! Kueue renders each job from its live runtime. Without the runtime, Kueue refuses every edit of the job, and can
//! neither preempt it nor free its quota. So a finalizer holds a runtime for as long as Kueue needs it.
//!
//! Kubeflow Trainer up to v2.2 put a finalizer of its own on each runtime in use. That one is removed, since deleting
//! such a runtime would otherwise hang.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use trainyard_api::runtime::RuntimeKind;

use super::action::{Action, Sequence};
use super::inputs::Inputs;
use crate::observed::TrainJobFacts;

const KUEUE_FINALIZER: &str = "trainyard.dev/needed-by-kueue";
const TRAINER_FINALIZER: &str = "trainer.kubeflow.org/resource-in-use";
/// Kueue needs the runtime once more after a job has finished, in order to record that.
const NEEDED_AFTER_FINISH: SignedDuration = SignedDuration::from_mins(1);

/// The finalizers that a runtime should have.
#[derive(Clone, Debug, PartialEq)]
pub struct RuntimeFinalizers<'a> {
    /// The runtime's kind.
    pub kind: RuntimeKind,
    /// The runtime's metadata as it was observed.
    pub runtime: &'a ObjectMeta,
    /// The whole new list.
    pub finalizers: Vec<&'a str>,
}

fn finalizers(runtime: &ObjectMeta) -> impl Iterator<Item = &str> {
    runtime.finalizers.iter().flatten().map(String::as_str)
}

fn has(runtime: &ObjectMeta, finalizer: &str) -> bool {
    finalizers(runtime).any(|name| name == finalizer)
}

/// True if the runtime was deleted and still exists only for Kueue. No new job may use it.
pub fn is_kept_only_for_kueue(runtime: &ObjectMeta) -> bool {
    runtime.deletion_timestamp.is_some() && has(runtime, KUEUE_FINALIZER)
}

fn kueue_needs_runtime_of(job: &TrainJobFacts, now: Timestamp) -> bool {
    let end = job.status.as_ref().and_then(|it| it.completion_time.as_ref());
    job.is_known_to_kueue && end.is_none_or(|end| now.duration_since(end.0) < NEEDED_AFTER_FINISH)
}

pub(super) fn hold_for_kueue<'a>(inputs: &Inputs<'a>, now: Timestamp) -> Sequence<'a> {
    let Some(live) = inputs.live_runtime else { return Sequence::empty() };
    let runtime = &live.metadata;
    let can_add = !has(runtime, KUEUE_FINALIZER) && runtime.deletion_timestamp.is_none();
    if !can_add || !kueue_needs_runtime_of(inputs.observed.job, now) {
        return Sequence::empty();
    }
    let finalizers = finalizers(runtime).chain([KUEUE_FINALIZER]).collect();
    Sequence::in_background([Action::SetRuntimeFinalizers(RuntimeFinalizers { kind: live.kind, runtime, finalizers })])
}

/// True if the runtime has a finalizer that [`release_runtime`] removes now or later.
pub fn has_finalizer_to_release(runtime: &ObjectMeta) -> bool {
    has(runtime, TRAINER_FINALIZER) || has(runtime, KUEUE_FINALIZER)
}

/// Returns the runtime's new finalizers, if one of them can be removed now. `jobs` must hold all that name it.
pub fn release_runtime<'a, 'b>(
    kind: RuntimeKind,
    runtime: &'a ObjectMeta,
    mut jobs: impl Iterator<Item = &'b TrainJobFacts>,
    now: Timestamp,
) -> Option<RuntimeFinalizers<'a>> {
    let uses_it = |job: &TrainJobFacts| {
        let wanted = &job.runtime_ref;
        let is_in_scope = kind == RuntimeKind::ClusterTrainingRuntime || job.metadata.namespace == runtime.namespace;
        Some(&wanted.name) == runtime.name.as_ref() && wanted.known_kind() == Some(kind) && is_in_scope
    };
    let released = if has(runtime, TRAINER_FINALIZER) {
        TRAINER_FINALIZER
    } else if has(runtime, KUEUE_FINALIZER) && !jobs.any(|job| uses_it(job) && kueue_needs_runtime_of(job, now)) {
        KUEUE_FINALIZER
    } else {
        return None;
    };
    Some(RuntimeFinalizers { kind, runtime, finalizers: finalizers(runtime).filter(|it| *it != released).collect() })
}
