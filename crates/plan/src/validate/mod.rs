//! Applies the rules that the API server and JobSet would apply only later. A JobSet is stored without a check of its
//! pod templates, and then waits for ever for Jobs that cannot be created.

mod cursor;
mod jobset;
mod placement;
mod pod;
mod security;
mod variables;
mod volumes;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde_json::{Value, json};
use trainyard_api::jobset::JobSetSpec;
use trainyard_api::pod::EnvVar;
use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::TrainJob;

use self::cursor::{Cursor, Report};
use crate::input::cluster::ClusterContext;
use crate::input::role::Role;
use crate::input::sources::{self, JobSource, POD_SPEC};
use crate::problem::{Field, Problems, Subject};

/// Checks the JobSet once the patches and our volumes are in it.
pub(crate) fn jobset(
    job: &TrainJob,
    runtime: &Runtime,
    cluster: &ClusterContext,
    spec: &JobSetSpec,
    problems: &mut Problems,
) {
    let rendered = json!(spec);
    let root = Cursor::root(&rendered);
    let template = &runtime.spec.template;
    let layers = || vec![(Field::in_runtime("spec.template.spec"), json!(template.spec))];
    jobset::check(&root, &mut Report::new(layers, problems));

    let claims = root.texts(jobset::CLAIM_NAMES);
    for (source, replicated) in
        JobSource::all(job, runtime).zip(rendered["replicatedJobs"].as_array().into_iter().flatten())
    {
        let layers = || {
            let patches = source.patches.iter().map(|(field, patch)| (field.clone(), json!(patch)));
            [(source.field.clone(), json!(source.original))].into_iter().chain(patches).collect()
        };
        let (replicated, report) = (Cursor::root(replicated), &mut Report::new(layers, problems));
        placement::check(&replicated, report);
        pod::check_job(&replicated, report);
        for pod in replicated.select(POD_SPEC) {
            pod::check(&pod, report);
            security::check(&pod, report);
            if cluster.namespace.is_restricted && !cluster.namespace.assigns_uids {
                security::check_restricted(&pod, report);
            }
            volumes::check(&pod, &claims, Role::of(runtime, source.original).mpi_volumes(runtime), report);
        }
    }

    let patched = job.spec.runtime_patches.iter().map(|patch| &patch.training_runtime_spec.template.metadata);
    let patched = patched.enumerate().map(|(index, metadata)| (sources::patch_template(index), metadata));
    for (field, metadata) in patched.chain([(Field::in_runtime("spec.template"), &template.metadata)]) {
        check_unmerged(field, &json!({"metadata": metadata}), problems, |it, report| {
            placement::template(it, "metadata", report);
        });
    }
}

/// Checks the part of each patch that can change, for when there is no runtime to merge it into.
pub(crate) fn placement_patches(job: &TrainJob, problems: &mut Problems) {
    for (field, patch) in sources::job_patches(job) {
        check_unmerged(field, &json!(patch), problems, placement::check);
    }
}

pub(crate) fn variable(field: &Field, EnvVar { name, value_from, .. }: &EnvVar, problems: &mut Problems) {
    check_unmerged(field.clone(), &json!({"name": name, "valueFrom": value_from}), problems, variables::check);
}

/// Checks the metadata of the TrainJob or the runtime itself.
pub(crate) fn own_metadata(subject: Subject, metadata: &ObjectMeta, problems: &mut Problems) {
    let object = json!({"metadata": {"labels": metadata.labels, "annotations": metadata.annotations, "finalizers": metadata.finalizers}});
    let root = Field { subject, path: String::new() };
    check_unmerged(root, &object, problems, |it, report| placement::metadata(it, "metadata", report));
}

/// Checks a value that was written in one place, and not merged from several.
fn check_unmerged(field: Field, value: &Value, problems: &mut Problems, check: impl FnOnce(&Cursor, &mut Report)) {
    check(&Cursor::root(value), &mut Report::new(|| vec![(field, value.clone())], problems));
}
