//! Warns of the jobs that an older Kueue mishandles. Kueue renders a job by itself, with the version of Kubeflow
//! Trainer that it was built on. These are only warnings, because nothing shows which Kueue the cluster runs.

use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::ResourceRequirements;
use trainyard_api::runtime::{Runtime, Step};
use trainyard_api::trainjob::TrainJob;

use crate::input::role::{self, Role};
use crate::input::sources::{ContainerList, POD_SPEC, job_patches};
use crate::jobs::counts::{Nodes, default_for};
use crate::problem::{Field, Problems, quoted};
use crate::resources::claims;

pub(super) fn check(job: &TrainJob, runtime: Option<&Runtime>, problems: &mut Problems) {
    if job.queue().is_none() {
        return;
    }
    check_unknown_fields(job, problems);
    if let Some(runtime) = runtime {
        check_counts(job, runtime, problems);
        check_resources(job, runtime, problems);
    }
}

fn check_resources(job: &TrainJob, runtime: &Runtime, problems: &mut Problems) {
    let Some(own) = job.spec.trainer.as_ref().and_then(|trainer| trainer.resources_per_node.as_ref()) else { return };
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

fn check_counts(job: &TrainJob, runtime: &Runtime, problems: &mut Problems) {
    let Some((_, trainer)) = role::trainer(runtime, &runtime.spec.template.spec) else { return };
    let (role, field) = (Role::of(runtime, trainer), Field::in_job("spec.trainer"));
    if trainer.replicas() > 1 {
        let message = "Kueue up to v0.19 does not know trainers of several replicas, and miscounts their pods";
        problems.warning(Field::in_job("spec.runtimeRef"), message, "use a runtime with one, or a later Kueue");
    }
    let has_default_size = Nodes::requested(job).is_none() && Nodes::by_default(runtime).is_some_and(|it| it.count > 1);
    if role != Role::Trainer && has_default_size {
        let message = "Kueue counts the runtime's numNodes as launchers or not at all, and not as workers";
        problems.warning(field.child("numNodes"), message, "set it here");
    }
    let workers = role::workers(runtime, &runtime.spec.template.spec);
    let nodes = workers.and_then(|(_, workers)| Nodes::requested(job).or_else(|| default_for(runtime, workers)));
    if role.is_node() && nodes.is_some_and(|it| it.count == 1) {
        let message = "the launcher runs alone, but Kueue up to v0.19 admits it only with quota for a worker too";
        problems.warning(field.child("numNodes"), message, "use a queue with room for two nodes");
    }
    if !role.is_node() && job.spec.trainer.as_ref().is_some_and(|it| it.resources_per_node.is_some()) {
        let message =
            "Kueue up to v0.19 counts these for the launcher or not at all, and not for the workers that get them";
        problems.warning(
            field.child("resourcesPerNode"),
            message,
            "use a runtime with runLauncherAsNode, or set them in the runtime",
        );
    }
}

fn check_unknown_fields(job: &TrainJob, problems: &mut Problems) {
    const MESSAGE: &str = "Kueue up to v0.19 does not know this field, and cannot start a job that has it";
    for field in claims::fields(job).into_iter().filter(|field| !field.path.ends_with("resources.claims")) {
        problems.warning(field, MESSAGE, "declare the claim in the runtime");
    }
    for (field, patch) in job_patches(job) {
        for list in ContainerList::BOTH {
            let containers = list.of_patch(&patch.template.spec.template.spec).iter().enumerate();
            for (index, _) in containers.filter(|(_, container)| container.resources.is_some()) {
                let field = field.child(POD_SPEC).item(list.field_name(), index).child("resources");
                problems.warning(field, MESSAGE, "use spec.trainer.resourcesPerNode, or set them in the runtime");
            }
        }
    }
}
