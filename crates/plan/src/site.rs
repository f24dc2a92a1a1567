//! Walks the containers of a JobSet, together with the parts of the TrainJob that speak about each.

use trainyard_api::jobset::JobSetSpec;
use trainyard_api::pod::{Container, PodSpec};
use trainyard_api::runtime::Step;
use trainyard_api::trainjob::{ContainerPatch, Initializer, PodSpecPatch, ReplicatedJobPatch, TrainJob};

use crate::problem::Field;

/// The path from a replicated job, or a patch of one, to its pod's spec.
pub(crate) const POD_SPEC: &str = "template.spec.template.spec";

/// A pod's two lists of containers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum List {
    Init,
    Regular,
}

impl List {
    pub(crate) const BOTH: [Self; 2] = [Self::Init, Self::Regular];

    pub(crate) fn field_name(self) -> &'static str {
        match self {
            Self::Init => "initContainers",
            Self::Regular => "containers",
        }
    }

    pub(crate) fn of(self, pod: &PodSpec) -> &[Container] {
        match self {
            Self::Init => &pod.init_containers,
            Self::Regular => &pod.containers,
        }
    }

    pub(crate) fn of_patch(self, pod: &PodSpecPatch) -> &[ContainerPatch] {
        match self {
            Self::Init => &pod.init_containers,
            Self::Regular => &pod.containers,
        }
    }
}

/// Where a container stands.
pub(crate) struct Site<'a> {
    pub job_name: &'a str,
    /// Set on the one container that does its job's step.
    pub step: Option<Step>,
    /// Its place in the runtime.
    pub field: Field,
    /// The patches that name it, in order.
    pub patches: Vec<(Field, &'a ContainerPatch)>,
}

pub(crate) fn each_container(job: &TrainJob, spec: &mut JobSetSpec, mut visit: impl FnMut(&Site, &mut Container)) {
    for (job_index, replicated) in spec.replicated_jobs.iter_mut().enumerate() {
        let step = replicated.step();
        let job_name = replicated.name.as_str();
        let pod = &mut replicated.template.spec.template.spec;
        let pod_field = Field::runtime_job(job_index).child(POD_SPEC);
        for (list, containers) in [(List::Init, &mut pod.init_containers), (List::Regular, &mut pod.containers)] {
            for (index, container) in containers.iter_mut().enumerate() {
                let site = Site {
                    job_name,
                    step: step.filter(|step| list == List::Regular && step.container_name() == container.name),
                    field: pod_field.item(list.field_name(), index),
                    patches: container_patches(job, job_name, list, &container.name),
                };
                visit(&site, container);
            }
        }
    }
}

fn container_patches<'a>(
    job: &'a TrainJob,
    job_name: &str,
    list: List,
    name: &str,
) -> Vec<(Field, &'a ContainerPatch)> {
    let mut found = Vec::new();
    for (field, patch) in job_patches(job).filter(|(_, patch)| patch.name == job_name) {
        for (index, container) in list.of_patch(&patch.template.spec.template.spec).iter().enumerate() {
            if container.name == name {
                found.push((field.child(POD_SPEC).item(list.field_name(), index), container));
            }
        }
    }
    found
}

/// The JobSet template within the patch at this index.
pub(crate) fn patch_template(index: usize) -> Field {
    Field::in_job(format!("spec.runtimePatches[{index}].trainingRuntimeSpec.template"))
}

/// Every patch of a replicated job, in order.
pub(crate) fn job_patches(job: &TrainJob) -> impl Iterator<Item = (Field, &ReplicatedJobPatch)> {
    job.spec.runtime_patches.iter().enumerate().flat_map(|(patch_index, patch)| {
        let jobs = patch.training_runtime_spec.template.spec.replicated_jobs.iter().enumerate();
        jobs.map(move |(index, job)| (patch_template(patch_index).item("spec.replicatedJobs", index), job))
    })
}

/// The TrainJob's settings for an initializer step.
pub(crate) fn initializer(job: &TrainJob, step: Step) -> Option<(Field, &Initializer)> {
    let all = job.spec.initializer.as_ref()?;
    let initializer = match step {
        Step::DatasetInitializer => all.dataset.as_ref(),
        Step::ModelInitializer => all.model.as_ref(),
        Step::Trainer => None,
    };
    Some((settings_field(step), initializer?))
}

/// Where a TrainJob holds its settings for a step.
pub(crate) fn settings_field(step: Step) -> Field {
    Field::in_job(match step {
        Step::DatasetInitializer => "spec.initializer.dataset",
        Step::ModelInitializer => "spec.initializer.model",
        Step::Trainer => "spec.trainer",
    })
}
