//! Refuses the edits of a TrainJob that its JobSet cannot follow. The CRD already makes everything immutable but
//! `suspend`, the patches and the metadata.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use serde_json::{Value, json};
use trainyard_api::pod::Metadata;
use trainyard_api::settings::{Settings, written};
use trainyard_api::trainjob::{PodSpecPatch, RuntimePatch, TrainJob};

use super::round_trip::normalize;
use crate::input::settings;
use crate::input::sources::{POD_SPEC, job_patches};
use crate::problem::{Field, Problems, Subject};

const PATCHES: &str = "spec.runtimePatches";
const SUBMIT_AGAIN: &str = "undo this, or delete the job and submit it again";

/// Whether an edit touches the patches or the settings. Any other is admitted, whatever has become of the runtime.
pub fn needs_review(job: &TrainJob, old: &TrainJob) -> bool {
    patches_differ(job, old) || !written(&job.metadata).eq(written(&old.metadata))
}

fn patches_differ(job: &TrainJob, old: &TrainJob) -> bool {
    let (new, old) = (&job.spec.runtime_patches, &old.spec.runtime_patches);
    new.len() != old.len() || !new.iter().zip(old).all(|(new, old)| is_same(new, old))
}

fn is_same(new: &RuntimePatch, old: &RuntimePatch) -> bool {
    let [new_spec, old_spec] = [new, old].map(|patch| normalize(json!(patch.training_runtime_spec)));
    new.manager == old.manager && new_spec == old_spec
}

/// The patches whose `time` is not that of their last change, by index, each with the time to set.
pub fn patch_times(job: &TrainJob, old: Option<&TrainJob>, now: &Time) -> Vec<(usize, Time)> {
    let old_patches = old.map_or(&[][..], |old| &old.spec.runtime_patches);
    let mut times = Vec::new();
    for (index, patch) in job.spec.runtime_patches.iter().enumerate() {
        let last_change = match old_patches.iter().find(|before| before.manager == patch.manager) {
            Some(before) if is_same(patch, before) => before.time.as_ref(),
            Some(_) => Some(now),
            None => Some(patch.time.as_ref().unwrap_or(now)),
        };
        if let Some(time) = last_change
            && patch.time.as_ref() != Some(time)
        {
            times.push((index, time.clone()));
        }
    }
    times
}

/// Compares the values in force, so that an edit may write or remove a value that the job has anyway.
pub(super) fn check_settings(new: &Settings, old: &Settings, problems: &mut Problems) {
    for name in new.immutable_differences(old) {
        let message = "this setting shapes the pods, and is fixed when the job is created";
        problems.policy(settings::field(Subject::TrainJob, name), message, SUBMIT_AGAIN);
    }
}

pub(super) fn check_patches(job: &TrainJob, old: &TrainJob, has_active_pods: bool, problems: &mut Problems) {
    if !patches_differ(job, old) {
        return;
    }
    if !job.spec.suspend && !old.spec.suspend {
        let message = "patches can change only while the job is suspended";
        problems.policy(Field::in_job(PATCHES), message, "set spec.suspend, and wait until the pods have stopped");
    } else if has_active_pods {
        let fix = "suspend the job alone first, and wait until status.jobsStatus shows nothing active";
        problems.policy(Field::in_job(PATCHES), "patches cannot change while the job has pods", fix);
    }
    check_immutable(job, old, problems);

    let jobset_metadata = |job: &TrainJob| {
        let all = job.spec.runtime_patches.iter().map(|patch| patch.training_runtime_spec.template.metadata.clone());
        all.filter(|metadata| !metadata.is_empty()).collect::<Vec<_>>()
    };
    // This only warns, because a queue that removes its own patch would otherwise be stuck for good.
    if jobset_metadata(job) != jobset_metadata(old) {
        let message = "the JobSet keeps the labels and annotations that it was created with";
        problems.warning(Field::in_job(PATCHES), message, "change them on the JobSet itself");
    }
}

/// For each replicated job and field path, the values that the patches give it, in order, with where each was written.
type PatchedValues<'a> = BTreeMap<(&'a str, String), Vec<(Value, Field)>>;

/// The patched values of the fields that JobSet does not let change.
fn immutable_values(job: &TrainJob) -> PatchedValues<'_> {
    let mut values = PatchedValues::new();
    for (field, patch) in job_patches(job) {
        let pod = &patch.template.spec.template;
        let spec = PodSpecPatch {
            node_selector: <_>::default(),
            tolerations: Vec::new(),
            scheduling_gates: Vec::new(),
            ..pod.spec.clone()
        };
        let pod_metadata = Metadata { rest: pod.metadata.rest.clone(), ..Metadata::default() };
        for (path, part) in [
            (POD_SPEC, json!(spec)),
            ("template.metadata", json!(patch.template.metadata)),
            ("template.spec.template.metadata", json!(pod_metadata)),
        ] {
            for (name, value) in normalize(part).as_object().into_iter().flatten() {
                let path = format!("{path}.{name}");
                let place = field.child(&path);
                values.entry((&patch.name, path)).or_default().push((value.clone(), place));
            }
        }
    }
    values
}

fn check_immutable(job: &TrainJob, old: &TrainJob, problems: &mut Problems) {
    const RULE: &str =
        "JobSet lets only the pods' labels, annotations, nodeSelector, tolerations and schedulingGates change";
    let mut before = immutable_values(old);
    for (key, values) in immutable_values(job) {
        let earlier = before.remove(&key).unwrap_or_default();
        let (name, path) = key;
        let is_changed = |index: &usize| values.get(*index).map(|it| &it.0) != earlier.get(*index).map(|it| &it.0);
        if let Some(index) = (0..values.len().max(earlier.len())).find(is_changed) {
            let field = values.get(index).map_or(Field::in_job(PATCHES), |(_, field)| field.clone());
            let message = format!("{} of job {name:?} cannot change: {RULE}", last_part(&path));
            problems.policy(field, message, SUBMIT_AGAIN);
        }
    }
    for (name, path) in before.keys() {
        let message = format!("{} of job {name:?} cannot be removed: {RULE}", last_part(path));
        problems.policy(Field::in_job(PATCHES), message, SUBMIT_AGAIN);
    }
}

fn last_part(path: &str) -> &str {
    path.strip_prefix(POD_SPEC).and_then(|rest| rest.strip_prefix('.')).unwrap_or(path)
}
