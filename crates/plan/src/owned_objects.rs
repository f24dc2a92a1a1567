//! The objects that a JobSet's pods cannot start without.

use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use trainyard_api::jobset::JobSet;
use trainyard_api::podgroup::PodGroup;
use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::TrainJob;

use crate::framework::mpi;
use crate::gang;
use crate::jobs::layout;

/// What a job has beside its snapshot and its JobSet. The job owns each.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OwnedObjects {
    /// Under MPI, the Secret for the SSH keys. It has no data yet, since the keys are random.
    pub ssh_keys: Option<Secret>,
    /// Under MPI, the ConfigMap of the hostfile.
    pub hostfile: Option<ConfigMap>,
    /// Under a `podGroupPolicy`, a group for each set of pods that start together.
    pub pod_groups: Vec<PodGroup>,
}

/// They follow the JobSet as it is, whichever release rendered it.
pub fn owned_objects(job: &TrainJob, runtime: &Runtime, jobset: &JobSet) -> OwnedObjects {
    let (ssh_keys, hostfile) = mpi::owned_objects(job, runtime, &jobset.spec).unzip();
    let pod_groups = if layout::is_too_large(runtime) { Vec::new() } else { gang::groups(job, runtime, jobset) };
    OwnedObjects { ssh_keys, hostfile, pod_groups }
}
