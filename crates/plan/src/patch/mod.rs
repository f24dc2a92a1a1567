//! `runtimePatches`: checks what they name, and merges them in. Variables, resources and claims have rules of
//! their own, in `containers` and `resources`.

mod merge;

use trainyard_api::jobset::{JobSetSpec, ReplicatedJob};
use trainyard_api::pod::{Container, Metadata, PodSpec, Volume, VolumeMount};
use trainyard_api::runtime::{Runtime, STEP_LABEL};
use trainyard_api::syntax;
use trainyard_api::trainjob::{ContainerPatch, PodSpecPatch, TrainJob};

use crate::input::sources::{ContainerList, POD_SPEC, job_patches};
use crate::problem::{Field, Problems, Severity, quoted};

/// Checks against the runtime as it is before any patch, where a misspelt name still shows.
pub(crate) fn check(job: &TrainJob, runtime: &Runtime, problems: &mut Problems) {
    check_managers(job, problems);
    let jobs = &runtime.spec.template.spec.replicated_jobs;
    for (field, patch) in job_patches(job) {
        let Some(target) = jobs.iter().find(|job| job.name == patch.name) else {
            let fix = format!("name one of {}", quoted(jobs.iter().map(|job| &job.name)));
            problems.fatal(field.child("name"), format!("the runtime has no job {:?}", patch.name), fix);
            continue;
        };
        let step = patch.template.metadata.labels.get(STEP_LABEL);
        if step.is_some() && step != target.template.metadata.labels.get(STEP_LABEL) {
            let field = field.item("template.metadata.labels", STEP_LABEL);
            problems.fatal(field, "a patch cannot change which step a job is", "set the label in the runtime");
        }
        check_containers(&field.child(POD_SPEC), &patch.template.spec.template.spec, target, problems);
    }
}

pub(crate) fn check_managers(job: &TrainJob, problems: &mut Problems) {
    for (index, patch) in job.spec.runtime_patches.iter().enumerate() {
        let field = || Field::in_job("spec").item("runtimePatches", index).child("manager");
        problems.check(Severity::Policy, field, syntax::domain_and_path(&patch.manager));
    }
}

fn check_containers(pod_field: &Field, patch: &PodSpecPatch, target: &ReplicatedJob, problems: &mut Problems) {
    let names = |list: ContainerList| list.of(target.pod()).iter().map(|container| &container.name);
    for list in ContainerList::BOTH {
        for (index, ContainerPatch { name, .. }) in list.of_patch(patch).iter().enumerate() {
            let fix = match ContainerList::BOTH.into_iter().find(|&list| names(list).any(|known| known == name)) {
                Some(found) if found == list => continue,
                Some(found) => format!("move it to {}", found.field_name()),
                None => format!("a patch cannot add a container; there the runtime has {}", quoted(names(list))),
            };
            let message = format!("job {:?} has no {name:?} among its {}", target.name, list.field_name());
            problems.fatal(pod_field.item(list.field_name(), index).child("name"), message, fix);
        }
    }
}

pub(crate) fn apply(job: &TrainJob, spec: &mut JobSetSpec) {
    for (_, patch) in job_patches(job) {
        let Some(target) = spec.replicated_jobs.iter_mut().find(|job| job.name == patch.name) else { continue };
        merge_metadata(&mut target.template.metadata, &patch.template.metadata);
        let (pod, pod_patch) = (&mut target.template.spec.template, &patch.template.spec.template);
        merge_metadata(&mut pod.metadata, &pod_patch.metadata);
        merge_pod(&mut pod.spec, &pod_patch.spec);
    }
}

pub(crate) fn merge_metadata(metadata: &mut Metadata, patch: &Metadata) {
    metadata.labels.extend(patch.labels.clone());
    metadata.annotations.extend(patch.annotations.clone());
    merge::object(&mut metadata.rest, &patch.rest);
}

fn merge_pod(pod: &mut PodSpec, patch: &PodSpecPatch) {
    // This pattern has no `..`, so that a new field in the API does not compile until it is handled here.
    let PodSpecPatch {
        service_account_name,
        volumes,
        init_containers,
        containers,
        image_pull_secrets,
        security_context,
        termination_grace_period_seconds,
        node_selector,
        affinity,
        tolerations,
        scheduling_gates,
        resource_claims: _merged_with_the_other_claims,
        scheduler_name,
    } = patch;
    merge::scalar(&mut pod.service_account_name, service_account_name.as_ref());
    merge::scalar(&mut pod.scheduler_name, scheduler_name.as_ref());
    merge::scalar(&mut pod.termination_grace_period_seconds, termination_grace_period_seconds.as_ref());
    merge::optional_object(&mut pod.security_context, security_context.as_ref());
    merge::optional_object(&mut pod.affinity, affinity.as_ref());
    pod.node_selector.extend(node_selector.clone());
    merge::list(&mut pod.volumes, volumes, |a, b| a.name == b.name, |old, new| Some(merge_volume(old, new)));
    merge::list(&mut pod.image_pull_secrets, image_pull_secrets, PartialEq::eq, |_, new| Some(new.clone()));
    merge::list(&mut pod.scheduling_gates, scheduling_gates, PartialEq::eq, |_, new| Some(new.clone()));
    for (list, patches) in [(&mut pod.init_containers, init_containers), (&mut pod.containers, containers)] {
        merge::list(list, patches, |a, b| a.name == b.name, |old, new| Some(merge_container(old?, new)));
    }
    // Tolerations are added and not replaced, so that a queue's patch does not remove the pod's own.
    for toleration in tolerations {
        if !pod.tolerations.contains(toleration) {
            pod.tolerations.push(toleration.clone());
        }
    }
}

fn merge_container(mut container: Container, patch: &ContainerPatch) -> Container {
    let same_path = |a: &VolumeMount, b: &VolumeMount| a.mount_path == b.mount_path;
    merge::list(&mut container.volume_mounts, &patch.volume_mounts, same_path, |old, new| Some(merge_mount(old, new)));
    merge::optional_object(&mut container.security_context, patch.security_context.as_ref());
    container
}

/// A volume has one source, so a patch with another kind replaces it.
fn merge_volume(old: Option<Volume>, patch: &Volume) -> Volume {
    let Some(mut volume) = old.filter(|old| patch.source.keys().all(|kind| old.source.contains_key(kind))) else {
        return patch.clone();
    };
    merge::object(&mut volume.source, &patch.source);
    volume
}

/// A patch that names another volume replaces the mount, whose `subPath` and `readOnly` were meant for the old one.
fn merge_mount(old: Option<VolumeMount>, patch: &VolumeMount) -> VolumeMount {
    let Some(mut mount) = old.filter(|old| old.name == patch.name) else { return patch.clone() };
    merge::object(&mut mount.rest, &patch.rest);
    mount
}
