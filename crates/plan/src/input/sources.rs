//! Walks a JobSet's replicated jobs and containers, and tells for each where in the inputs it was written.

use trainyard_api::jobset::{JobSetSpec, ReplicatedJob};
use trainyard_api::pod::{Container, PodSpec};
use trainyard_api::runtime::{Runtime, Step};
use trainyard_api::syntax::same_path;
use trainyard_api::trainjob::{ContainerPatch, Initializer, PodSpecPatch, ReplicatedJobPatch, TrainJob};

use super::role::Role;
use crate::problem::Field;

/// The path from a replicated job, or a patch of one, to its pod's spec.
pub(crate) const POD_SPEC: &str = "template.spec.template.spec";

/// A pod's two lists of containers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ContainerList {
    Init,
    Regular,
}

impl ContainerList {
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

/// The parts of the runtime and the TrainJob that one container comes from.
pub(crate) struct ContainerSource<'a> {
    pub job_name: &'a str,
    /// The step of a trainer or initializer container. It is `None` for sidecars and init containers.
    pub step: Option<Step>,
    /// The role of the container's replicated job.
    pub role: Role,
    /// True for each container of a training pod that is not an init container.
    pub is_regular_in_trainer: bool,
    /// The container's field in the runtime.
    pub field: Field,
    /// The patches that name the container, in order.
    pub patches: Vec<(Field, &'a ContainerPatch)>,
}

impl ContainerSource<'_> {
    /// Whether the container takes the image and the variables of `spec.trainer`.
    pub(crate) fn is_trainer(&self) -> bool {
        self.step == Some(Step::Trainer)
    }

    /// Whether the container takes the TrainJob's command and the framework's variables.
    pub(crate) fn runs_command(&self) -> bool {
        self.step.is_some() && self.role.runs_command()
    }

    /// Whether the container takes the resources and claims that the TrainJob asks for each node.
    pub(crate) fn is_node(&self) -> bool {
        self.step.is_some() && self.role.is_node()
    }
}

/// The parts of the runtime and the TrainJob that one replicated job comes from.
pub(crate) struct JobSource<'a> {
    /// The replicated job as the runtime has it.
    pub original: &'a ReplicatedJob,
    /// The replicated job's field in the runtime.
    pub field: Field,
    /// The patches that name the replicated job, in order.
    pub patches: Vec<(Field, &'a ReplicatedJobPatch)>,
}

impl<'a> JobSource<'a> {
    /// One for each replicated job, in the runtime's order, which is also the JobSet's.
    pub(crate) fn all(job: &'a TrainJob, runtime: &'a Runtime) -> impl Iterator<Item = Self> {
        runtime.spec.template.spec.replicated_jobs.iter().enumerate().map(|(index, original)| Self {
            original,
            field: Field::runtime_job(index),
            patches: job_patches(job).filter(|(_, patch)| patch.name == original.name).collect(),
        })
    }

    pub(crate) fn pod_patches(&self) -> impl DoubleEndedIterator<Item = (Field, &'a PodSpecPatch)> {
        self.patches.iter().map(|(field, patch)| (field.child(POD_SPEC), &patch.template.spec.template.spec))
    }

    fn container_patches(&self, list: ContainerList, name: &str) -> Vec<(Field, &'a ContainerPatch)> {
        let mut found = Vec::new();
        for (field, pod) in self.pod_patches() {
            for (index, container) in list.of_patch(pod).iter().enumerate().filter(|(_, it)| it.name == name) {
                found.push((field.item(list.field_name(), index), container));
            }
        }
        found
    }

    /// Whether a patch gives this container a mount at this path.
    pub(crate) fn patches_mount(&self, container: &str, path: &str) -> bool {
        let patches = self.container_patches(ContainerList::Regular, container);
        patches.iter().flat_map(|(_, patch)| &patch.volume_mounts).any(|mount| same_path(&mount.mount_path, path))
    }

    /// The field of the last patch that names this volume, or else the runtime's.
    pub(crate) fn volume_field(&self, name: &str) -> Option<Field> {
        let patched = self.pod_patches().rev().map(|(field, pod)| (field, &pod.volumes));
        let mut lists = patched.chain([(self.field.child(POD_SPEC), &self.original.pod().volumes)]);
        lists.find_map(|(field, volumes)| Some(field.item("volumes", volumes.iter().position(|it| it.name == name)?)))
    }
}

pub(crate) fn each_container(
    job: &TrainJob,
    runtime: &Runtime,
    spec: &mut JobSetSpec,
    mut visit: impl FnMut(&ContainerSource, &mut Container),
) {
    for (job_source, replicated) in JobSource::all(job, runtime).zip(&mut spec.replicated_jobs) {
        let (original, role) = (job_source.original, Role::of(runtime, job_source.original));
        let pod = &mut replicated.template.spec.template.spec;
        for (list, containers) in
            [(ContainerList::Init, &mut pod.init_containers), (ContainerList::Regular, &mut pod.containers)]
        {
            for container in containers {
                // A patch can reorder the containers, so the runtime's is found by name.
                let index = list.of(original.pod()).iter().position(|it| it.name == container.name).unwrap_or(0);
                let is_main = |step: &Step| list == ContainerList::Regular && step.container_name() == container.name;
                let source = ContainerSource {
                    job_name: &original.name,
                    step: role.step().filter(is_main),
                    role,
                    is_regular_in_trainer: list == ContainerList::Regular && role.trains(),
                    field: job_source.field.child(POD_SPEC).item(list.field_name(), index),
                    patches: job_source.container_patches(list, &container.name),
                };
                visit(&source, container);
            }
        }
    }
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

/// What the TrainJob sets for an initializer step, and the field that holds it.
pub(crate) fn initializer(job: &TrainJob, step: Step) -> Option<(Field, &Initializer)> {
    let all = job.spec.initializer.as_ref()?;
    let initializer = match step {
        Step::DatasetInitializer => all.dataset.as_ref(),
        Step::ModelInitializer => all.model.as_ref(),
        Step::Trainer => None,
    };
    Some((step_field(step), initializer?))
}

/// The field in which a TrainJob describes a step.
pub(crate) fn step_field(step: Step) -> Field {
    Field::in_job(match step {
        Step::DatasetInitializer => "spec.initializer.dataset",
        Step::ModelInitializer => "spec.initializer.model",
        Step::Trainer => "spec.trainer",
    })
}
