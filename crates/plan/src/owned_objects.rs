//! The objects that a JobSet's pods cannot start without.

use k8s_openapi::api::core::v1::{ConfigMap, Secret};
use trainyard_api::jobset::JobSet;
use trainyard_api::podgroup::PodGroup;
use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::TrainJob;

use crate::framework::mpi;
use crate::gang;
use crate::jobs::layout;

/// The objects that a job owns beside its snapshot and its JobSet.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OwnedObjects {
    /// The Secret for an MPI job's SSH keys. It has no data yet, because the keys are random.
    pub ssh_keys: Option<Secret>,
    /// The ConfigMap that holds an MPI job's hostfile.
    pub hostfile: Option<ConfigMap>,
    /// A group for each set of pods that start together, if the runtime has a `podGroupPolicy`.
    pub pod_groups: Vec<PodGroup>,
}

/// The objects that this JobSet needs. They are derived from the JobSet as it is, whichever release rendered it.
pub fn owned_objects(job: &TrainJob, runtime: &Runtime, jobset: &JobSet) -> OwnedObjects {
    let (ssh_keys, hostfile) = mpi::owned_objects(job, runtime, &jobset.spec).unzip();
    let pod_groups = if layout::is_too_large(runtime) { Vec::new() } else { gang::groups(job, runtime, jobset) };
    OwnedObjects { ssh_keys, hostfile, pod_groups }
}
