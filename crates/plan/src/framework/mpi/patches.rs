//! Warns of a patch that misses the launcher. Under every other policy a patch of `node` reaches all nodes, but under
//! MPI it reaches only the workers.

use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::TrainJob;

use crate::input::role::{self, WORKERS};
use crate::input::sources::job_patches;
use crate::problem::Problems;

pub(super) fn check(job: &TrainJob, runtime: &Runtime, problems: &mut Problems) {
    let Some((_, launcher)) = role::launcher_as_node(runtime, &runtime.spec.template.spec) else { return };
    let patch_of = |name: &str| job_patches(job).find(|(_, patch)| patch.name == name);
    if let (Some((field, _)), None) = (patch_of(WORKERS), patch_of(&launcher.name)) {
        let message = "this reaches only the workers, and the launcher runs ranks too";
        problems.warning(field, message, format!("repeat the patch for job {:?}", launcher.name));
    }
}
