//! Counts the devices and CPUs of one training container.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::ResourceRequirements;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use trainyard_api::device::{self, TIME_SLICED_SUFFIX, is_device, units};
use trainyard_api::jobset::{JobSetSpec, ReplicatedJob};
use trainyard_api::runtime::{Runtime, Step};

use crate::input::role;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hardware {
    /// The number of whole devices and MIG slices.
    pub accelerators: u64,
    /// Whether the container has claimed or time-sliced devices, whose number only the node knows.
    pub uncounted_accelerators: bool,
    /// Whether any of its accelerators is a TPU.
    pub has_tpus: bool,
    /// The CPU request, or else the limit, rounded up. It is zero if neither is stated.
    pub cpus: u64,
}

/// The resources of a job's training container.
fn resources_of(job: &ReplicatedJob) -> Option<&ResourceRequirements> {
    job.pod().containers[job.pod().main_index()?].resources.as_ref()
}

/// The resources of a training node. Under MPI that is a worker, if there is one.
pub(crate) fn resources_of_node<'a>(runtime: &'a Runtime, spec: &'a JobSetSpec) -> Option<&'a ResourceRequirements> {
    let workers = role::workers(runtime, spec).map(|(_, job)| job).filter(|job| job.total_pods() > 0);
    resources_of(workers.or_else(|| spec.job_for(Step::Trainer))?)
}

impl Hardware {
    pub(crate) fn of_node(runtime: &Runtime, spec: &JobSetSpec) -> Self {
        resources_of_node(runtime, spec).map(Self::of).unwrap_or_default()
    }

    pub(crate) fn of_job(job: &ReplicatedJob) -> Self {
        resources_of(job).map(Self::of).unwrap_or_default()
    }

    pub(crate) fn of(resources: &ResourceRequirements) -> Self {
        let limits = || resources.limits.iter().flatten().map(|(name, quantity)| (name.as_str(), units(quantity)));
        let cpus = |section: &Option<BTreeMap<String, Quantity>>| section.as_ref()?.get("cpu").map(units);
        let time_sliced =
            limits().any(|(name, n)| n > 0 && name.strip_suffix(TIME_SLICED_SUFFIX).is_some_and(is_device));
        Self {
            accelerators: device::count(resources),
            uncounted_accelerators: time_sliced || resources.claims.iter().any(|claims| !claims.is_empty()),
            has_tpus: limits().any(|(name, _)| is_device(name) && name.contains("tpu")),
            cpus: cpus(&resources.requests).filter(|cpus| *cpus > 0).or(cpus(&resources.limits)).unwrap_or(0),
        }
    }
}

/// The name of a claim, or of a resource that looks like part of a GPU, in a container that has no countable device.
pub(crate) fn uncountable(resources: &ResourceRequirements) -> Option<String> {
    if device::count(resources) > 0 {
        return None;
    }
    let mut limits = resources.limits.iter().flatten();
    if let Some((name, _)) = limits.find(|(name, quantity)| name.to_lowercase().contains("gpu") && units(quantity) > 0)
    {
        return Some(name.clone());
    }
    let claim = resources.claims.as_ref()?.first()?;
    Some(format!("claim {:?}", claim.name))
}
