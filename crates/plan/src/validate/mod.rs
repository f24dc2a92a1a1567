//! What the API server or JobSet would refuse only later: a JobSet is stored without a look at its pods, and then
//! waits for ever for Jobs that cannot be made.

mod jobset;
mod node;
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

use self::node::{Node, Report};
use crate::facts::Facts;
use crate::problem::{Field, Problems, Subject};
use crate::site::{self, POD_SPEC, PodSite};

/// Checks the JobSet once the patches and our volumes are in it.
pub(crate) fn jobset(job: &TrainJob, runtime: &Runtime, facts: &Facts, spec: &JobSetSpec, problems: &mut Problems) {
    let rendered = json!(spec);
    let root = Node::root(&rendered);
    let template = &runtime.spec.template;
    let layers = || vec![(Field::in_runtime("spec.template.spec"), json!(template.spec))];
    jobset::check(&root, &mut Report::new(layers, problems));

    let claims = root.texts(jobset::CLAIM_NAMES);
    for (site, replicated) in
        PodSite::all(job, runtime).zip(rendered["replicatedJobs"].as_array().into_iter().flatten())
    {
        let layers = || {
            let patches = site.patches.iter().map(|(field, patch)| (field.clone(), json!(patch)));
            [(site.field.clone(), json!(site.original))].into_iter().chain(patches).collect()
        };
        let (replicated, report) = (Node::root(replicated), &mut Report::new(layers, problems));
        placement::check(&replicated, report);
        pod::check_job(&replicated, report);
        for pod in replicated.select(POD_SPEC) {
            pod::check(&pod, report);
            security::check(&pod, report);
            if facts.namespace.is_restricted && !facts.namespace.assigns_uids {
                security::check_restricted(&pod, report);
            }
            volumes::check(&pod, &claims, report);
        }
    }

    let patched = job.spec.runtime_patches.iter().map(|patch| &patch.training_runtime_spec.template.metadata);
    let patched = patched.enumerate().map(|(index, metadata)| (site::patch_template(index), metadata));
    for (field, metadata) in patched.chain([(Field::in_runtime("spec.template"), &template.metadata)]) {
        alone(field, &json!({"metadata": metadata}), problems, |it, report| {
            placement::template(it, "metadata", report);
        });
    }
}

/// Checks the part of each patch that can change, for when there is no runtime to merge it into.
pub(crate) fn placement_patches(job: &TrainJob, problems: &mut Problems) {
    for (field, patch) in site::job_patches(job) {
        alone(field, &json!(patch), problems, placement::check);
    }
}

pub(crate) fn variable(field: &Field, EnvVar { name, value_from, .. }: &EnvVar, problems: &mut Problems) {
    alone(field.clone(), &json!({"name": name, "valueFrom": value_from}), problems, variables::check);
}

/// Checks the metadata of the TrainJob or the runtime itself.
pub(crate) fn own_metadata(subject: Subject, metadata: &ObjectMeta, problems: &mut Problems) {
    let object = json!({"metadata": {"labels": metadata.labels, "annotations": metadata.annotations, "finalizers": metadata.finalizers}});
    let root = Field { subject, path: String::new() };
    alone(root, &object, problems, |it, report| placement::metadata(it, "metadata", report));
}

/// Checks a value that has one source.
fn alone(field: Field, value: &Value, problems: &mut Problems, check: impl FnOnce(&Node, &mut Report)) {
    check(&Node::root(value), &mut Report::new(|| vec![(field, value.clone())], problems));
}
