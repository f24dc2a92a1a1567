//! Checks that the runtime has a place for each thing that the TrainJob sets.

use std::collections::BTreeSet;

use trainyard_api::jobset::{JobSetSpec, ReplicatedJob};
use trainyard_api::metadata::has_label;
use trainyard_api::pod::Metadata;
use trainyard_api::runtime::{DEPRECATED_LABEL, Runtime, STEP_LABEL, Step};
use trainyard_api::trainjob::TrainJob;

use super::counts::Nodes;
use crate::input::role::{self, Role};
use crate::input::sources::{self, POD_SPEC};
use crate::problem::{Field, Problems, Severity, quoted};

const JOBS: &str = "spec.template.spec.replicatedJobs";
/// `status.jobsStatus` holds no more replicated jobs than this.
pub(crate) const MAX_JOBS: usize = 100;

/// Some of the work grows with the cube of the number of replicated jobs, so a runtime with too many is not rendered.
pub(crate) fn is_too_large(runtime: &Runtime) -> bool {
    runtime.spec.template.spec.replicated_jobs.len() > MAX_JOBS
}

pub(crate) fn refuse_size(runtime: &Runtime, problems: &mut Problems) {
    let message = format!("{} jobs are too many", runtime.spec.template.spec.replicated_jobs.len());
    problems.fatal(
        Field::in_runtime(JOBS),
        message,
        format!("use at most {MAX_JOBS}, and replicas for those that are alike"),
    );
}

pub(crate) fn check(job: &TrainJob, runtime: &Runtime, problems: &mut Problems) {
    let spec = &runtime.spec.template.spec;
    check_jobs(runtime, problems);
    check_trainer(job, runtime, problems);
    check_initializers(job, spec, problems);

    check_jobset_metadata(&Field::in_runtime("spec.template"), &runtime.spec.template.metadata, problems);
    for (index, patch) in job.spec.runtime_patches.iter().enumerate() {
        check_jobset_metadata(
            &sources::patch_template(index),
            &patch.training_runtime_spec.template.metadata,
            problems,
        );
    }
    if spec.suspend == Some(true) {
        let field = Field::in_runtime("spec.template.spec.suspend");
        problems.warning(field, "has no effect", "set spec.suspend on the TrainJob");
    }
    if has_label(&runtime.metadata, DEPRECATED_LABEL) {
        let field = Field::in_runtime("metadata").item("labels", DEPRECATED_LABEL.0);
        problems.warning(field, "this runtime is deprecated, and may be removed", "move to another runtime");
    }
}

fn check_jobs(runtime: &Runtime, problems: &mut Problems) {
    let spec = &runtime.spec.template.spec;
    if spec.replicated_jobs.is_empty() {
        problems.fatal(Field::in_runtime(JOBS), "there is no job to run", "add a trainer job");
    }
    for (index, job) in spec.replicated_jobs.iter().enumerate() {
        let field = Field::runtime_job(index);
        let containers = field.child(POD_SPEC).child("containers");
        let Some(step) = job.step() else {
            if job.pod().containers.is_empty() {
                problems.fatal(containers, "the pod has no container", "add one");
            }
            continue;
        };
        // MPI's workers may have the launcher's label too.
        let is_twin = |it: &&ReplicatedJob| it.step() == Some(step) && Role::of(runtime, it) == Role::of(runtime, job);
        if let Some(earlier) = spec.replicated_jobs[..index].iter().find(is_twin) {
            let message = format!("job {:?} is the {step} step already", earlier.name);
            problems.fatal(field.item("template.metadata.labels", STEP_LABEL), message, "label only one of the two");
        }
        if job.step_container().is_none() {
            let wanted = step.container_name();
            let found = quoted(job.pod().containers.iter().map(|container| &container.name));
            let message = format!("the {step} job has no container named {wanted:?}; it has {found}");
            problems.fatal(containers, message, format!("rename its main container to {wanted:?}"));
        }
    }
}

fn check_trainer(job: &TrainJob, runtime: &Runtime, problems: &mut Problems) {
    let spec = &runtime.spec.template.spec;
    if role::trainer(runtime, spec).is_some() || spec.replicated_jobs.is_empty() {
        return;
    }
    let has_several_nodes = Nodes::by_default(runtime).is_some_and(|nodes| nodes.count > 1);
    let has_settings = job.spec.trainer.as_ref().is_some_and(|trainer| *trainer != <_>::default());
    let (severity, message) = match (has_settings, has_several_nodes) {
        (true, _) => (Severity::Fatal, "no job is the trainer, so the TrainJob's spec.trainer would go unused"),
        (_, true) => (Severity::Fatal, "no job is the trainer, so mlPolicy would go unused"),
        _ => (Severity::Warning, "no job is the trainer, so the pods run as they are written"),
    };
    problems.add(severity, Field::in_runtime(JOBS), message, label_fix(Step::Trainer));
}

fn check_initializers(job: &TrainJob, spec: &JobSetSpec, problems: &mut Problems) {
    for step in [Step::DatasetInitializer, Step::ModelInitializer] {
        let Some((field, _)) = sources::initializer(job, step) else { continue };
        let Some(initializer) = spec.job_for(step) else {
            let fix = format!("remove it, or in the runtime {}", label_fix(step));
            problems.fatal(field, format!("the runtime has no {step} step, so this would go unused"), fix);
            continue;
        };
        if initializer.name != step.to_string() {
            let message =
                format!("the runtime's {step} job is named {:?}, so the Kubeflow SDK cannot find it", initializer.name);
            problems.policy(field.clone(), message, format!("in the runtime, name that job \"{step}\""));
        }
        let Some(trainer) = spec.job_for(Step::Trainer) else { continue };
        if mounted_volumes(job, initializer).is_disjoint(&mounted_volumes(job, trainer)) {
            let message = format!("the trainer mounts none of the {step}'s volumes, so it will not see fetched files");
            problems.warning(field, message, "mount one claim in both, unless the data arrives another way");
        }
    }
}

/// The volumes that a job's containers mount, other than those that end with their pod.
fn mounted_volumes<'a>(job: &'a TrainJob, replicated: &'a ReplicatedJob) -> BTreeSet<&'a str> {
    let pod = replicated.pod();
    let patches: Vec<_> = sources::job_patches(job)
        .filter(|(_, patch)| patch.name == replicated.name)
        .map(|(_, patch)| &patch.template.spec.template.spec)
        .collect();
    let is_private = |name: &str| {
        let mut volumes = pod.volumes.iter().chain(patches.iter().flat_map(|patch| &patch.volumes));
        let source = volumes.rfind(|volume| volume.name == name).map(|volume| &volume.source);
        source.is_some_and(|source| source.contains_key("emptyDir") || source.contains_key("ephemeral"))
    };
    let own = pod.containers.iter().flat_map(|container| &container.volume_mounts);
    let added = patches.iter().flat_map(|patch| &patch.containers).flat_map(|container| &container.volume_mounts);
    own.chain(added).map(|mount| mount.name.as_str()).filter(|name| !is_private(name)).collect()
}

fn label_fix(step: Step) -> String {
    format!("put the label {STEP_LABEL}: {step} in that job's template.metadata")
}

fn check_jobset_metadata(template: &Field, metadata: &Metadata, problems: &mut Problems) {
    for key in metadata.rest.keys() {
        let message = "has no effect: only labels and annotations reach the JobSet";
        problems.add(
            Severity::of_ignored(template.subject),
            template.child("metadata").child(key),
            message,
            "remove it",
        );
    }
}
