//! Which of a container's resources are accelerators.

use k8s_openapi::api::core::v1::ResourceRequirements;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;

use crate::quantity::Amount;

const DEVICE_NAMES: [&str; 6] = [
    "gpu.intel.com/i915",
    "gpu.intel.com/xe",
    "habana.ai/gaudi",
    "google.com/tpu",
    "volcano.sh/vgpu-number",
    "aliyun.com/gpu-count",
];
const DEVICE_PREFIXES: [&str; 2] = ["nvidia.com/mig-", "cloud-tpus.google.com/"];
/// These resources are named like a device, but are measured in hundredths of one.
const PERCENTAGES: [&str; 2] = ["koordinator.sh/gpu", "kubernetes.io/gpu"];
/// The suffix of a time-sliced resource, several units of which may be one and the same GPU.
pub const TIME_SLICED_SUFFIX: &str = ".shared";

/// Whether this resource counts whole devices or MIG slices.
pub fn is_device(name: &str) -> bool {
    let counted = name.ends_with("/gpu")
        || DEVICE_NAMES.contains(&name)
        || DEVICE_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
    counted && !PERCENTAGES.contains(&name) && !name.ends_with(TIME_SLICED_SUFFIX)
}

/// A quantity in whole units, rounded up. It is zero if the quantity does not parse.
pub fn units(quantity: &Quantity) -> u64 {
    quantity.0.parse().map_or(0, Amount::ceil)
}

/// A container's whole devices and MIG slices. A device's request, if there is one, equals its limit.
pub fn count(resources: &ResourceRequirements) -> u64 {
    let devices = resources.limits.iter().flatten().filter(|(name, _)| is_device(name));
    devices.map(|(_, quantity)| units(quantity)).fold(0, u64::saturating_add)
}
