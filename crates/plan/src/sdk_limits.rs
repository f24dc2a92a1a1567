//! The Kubeflow SDK names a container's device by its limits, and raises if it knows none of them. One such pod breaks
//! the calls about its job, and `list_jobs` for the whole namespace.

use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use trainyard_api::jobset::JobSetSpec;
use trainyard_api::pod::Container;
use trainyard_api::runtime::{FRAMEWORK_LABEL, Runtime, Step};
use trainyard_api::trainjob::TrainJob;

use crate::problem::Problems;
use crate::site::each_container;

const KNOWN: [&str; 4] = ["cpu", "nvidia.com/gpu", "google.com/tpu", "huawei.com/Ascend910"];
const KNOWN_PREFIX: &str = "nvidia.com/mig-";
/// The SDK knows this name and no node has it, so a limit of 0 changes nothing else. One on `cpu` would clash with a
/// request and evade a LimitRange, and one on `nvidia.com/gpu` can make the pod tolerate the taint of GPU nodes.
const NO_DEVICE: &str = "nvidia.com/mig-none";

/// The SDK reads no runtime without this label, and none of its jobs.
fn is_for_the_sdk(runtime: &Runtime) -> bool {
    runtime.metadata.labels.as_ref().is_some_and(|labels| labels.contains_key(FRAMEWORK_LABEL))
}

fn has_only_unknown_limits(container: &Container) -> bool {
    let limits = container.resources.as_ref().and_then(|resources| resources.limits.as_ref());
    let is_known = |name: &String| KNOWN.contains(&name.as_str()) || name.starts_with(KNOWN_PREFIX);
    limits.is_some_and(|limits| !limits.is_empty() && !limits.keys().any(is_known))
}

/// The SDK reads the runtime itself too, which is not ours to change.
pub(crate) fn check(job: &TrainJob, runtime: &Runtime, spec: &mut JobSetSpec, problems: &mut Problems) {
    each_container(job, runtime, spec, |site, container| {
        let is_read = is_for_the_sdk(runtime) && site.step == Some(Step::Trainer) && site.runs_command();
        if is_read && has_only_unknown_limits(container) {
            let message = "the Kubeflow SDK cannot read a runtime that limits neither cpu nor a device that it knows";
            let fix = format!("add a limit on cpu, or `{NO_DEVICE}: 0`, which limits nothing");
            problems.warning(site.field.child("resources.limits"), message, fix);
        }
    });
}

pub(crate) fn make_readable(job: &TrainJob, runtime: &Runtime, spec: &mut JobSetSpec) {
    each_container(job, runtime, spec, |site, container| {
        if is_for_the_sdk(runtime) && site.step.is_some() && has_only_unknown_limits(container) {
            let limits = container.resources.get_or_insert_default().limits.get_or_insert_default();
            limits.insert(NO_DEVICE.into(), Quantity("0".into()));
        }
    });
}
