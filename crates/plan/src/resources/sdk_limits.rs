//! The Kubeflow SDK names a container's device by its limits, and raises if it knows none of them. One such pod breaks
//! the calls about its job, and `list_jobs` for the whole namespace.

use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use trainyard_api::jobset::JobSetSpec;
use trainyard_api::pod::Container;
use trainyard_api::runtime::{FRAMEWORK_LABEL, Runtime};
use trainyard_api::trainjob::TrainJob;

use crate::input::role::{self, Role};
use crate::input::sources::{POD_SPEC, each_container};
use crate::problem::{Field, Problems};

const KNOWN: [&str; 4] = ["cpu", "nvidia.com/gpu", "google.com/tpu", "huawei.com/Ascend910"];
const KNOWN_PREFIX: &str = "nvidia.com/mig-";
/// The SDK knows this name and no node has it, so a limit of 0 changes nothing else. One on `cpu` would clash with a
/// request and evade a LimitRange, and one on `nvidia.com/gpu` can make the pod tolerate the taint of GPU nodes.
const NO_DEVICE: &str = "nvidia.com/mig-none";

/// The SDK ignores a runtime that lacks the framework label, and the jobs on it.
fn is_for_the_sdk(runtime: &Runtime) -> bool {
    runtime.metadata.labels.as_ref().is_some_and(|labels| labels.contains_key(FRAMEWORK_LABEL))
}

fn has_only_unknown_limits(container: &Container) -> bool {
    let limits = container.resources.as_ref().and_then(|resources| resources.limits.as_ref());
    let is_known = |name: &String| KNOWN.contains(&name.as_str()) || name.starts_with(KNOWN_PREFIX);
    limits.is_some_and(|limits| !limits.is_empty() && !limits.keys().any(is_known))
}

/// The SDK also reads the runtime itself, which Trainyard does not change, so there it can only warn.
pub(crate) fn check(runtime: &Runtime, problems: &mut Problems) {
    if !is_for_the_sdk(runtime) {
        return;
    }
    for (index, trainer) in role::jobs(runtime, &runtime.spec.template.spec, Role::runs_command) {
        let Some(main) = trainer.pod().main_index() else { continue };
        if has_only_unknown_limits(&trainer.pod().containers[main]) {
            let field = Field::runtime_job(index).child(POD_SPEC).item("containers", main).child("resources.limits");
            let message = "the Kubeflow SDK cannot read a runtime that limits neither cpu nor a device that it knows";
            let fix = format!("add a limit on cpu, or `{NO_DEVICE}: 0`, which limits nothing");
            problems.warning(field, message, fix);
        }
    }
}

/// Adds a limit that the SDK knows to each step's container that has only limits which it does not know.
pub(crate) fn make_readable(job: &TrainJob, runtime: &Runtime, spec: &mut JobSetSpec) {
    each_container(job, runtime, spec, |source, container| {
        if is_for_the_sdk(runtime) && source.step.is_some() && has_only_unknown_limits(container) {
            let limits = container.resources.get_or_insert_default().limits.get_or_insert_default();
            limits.insert(NO_DEVICE.into(), Quantity("0".into()));
        }
    });
}
