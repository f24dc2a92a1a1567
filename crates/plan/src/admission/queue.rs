//! Kueue renders a job for itself, with the Kubeflow Trainer that it was built on. These warn where an older one
//! goes wrong, since nothing tells which Kueue runs.

use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::ResourceRequirements;
use trainyard_api::runtime::{Runtime, Step};
use trainyard_api::trainjob::TrainJob;

use crate::problem::{Field, Problems, quoted};
use crate::site::{List, POD_SPEC, job_patches};

pub(super) fn check(job: &TrainJob, runtime: Option<&Runtime>, problems: &mut Problems) {
    if job.queue().is_none() {
        return;
    }
    check_patches(job, problems);
    let own = job.spec.trainer.as_ref().and_then(|trainer| trainer.resources_per_node.as_ref());
    let Some((own, runtime)) = own.zip(runtime) else { return };
    let field = Field::in_job("spec.trainer.resourcesPerNode");
    if runtime.spec.ml_policy.is_none() {
        let message = "Kueue may not count these, as the runtime has no mlPolicy";
        return problems.warning(field, message, "use a runtime that has one; `mlPolicy: {}` is enough");
    }
    let inherited =
        runtime.spec.template.spec.job_for(Step::Trainer).and_then(|it| it.step_container()?.resources.as_ref());
    let uncounted = &inherited.map(names).unwrap_or_default() - &names(own);
    if !uncounted.is_empty() {
        let message = format!("Kueue up to v0.19 counts only these, and not the runtime's {}", quoted(uncounted));
        problems.warning(field, message, "repeat those here");
    }
}

fn names(resources: &ResourceRequirements) -> BTreeSet<&String> {
    resources.limits.iter().chain(&resources.requests).flat_map(|quantities| quantities.keys()).collect()
}

fn check_patches(job: &TrainJob, problems: &mut Problems) {
    const MESSAGE: &str = "Kueue up to v0.19 does not know this field, and cannot start a job that has it";
    for (field, patch) in job_patches(job) {
        for list in List::BOTH {
            let containers = list.of_patch(&patch.template.spec.template.spec).iter().enumerate();
            for (index, _) in containers.filter(|(_, container)| container.resources.is_some()) {
                let field = field.child(POD_SPEC).item(list.field_name(), index).child("resources");
                problems.warning(field, MESSAGE, "use spec.trainer.resourcesPerNode, or set them in the runtime");
            }
        }
    }
}
