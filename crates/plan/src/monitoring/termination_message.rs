//! A group restart deletes a crashed pod and its log within seconds. So the kubelet is asked to put the log's end into
//! the pod's status, where a watch cannot miss it.

use trainyard_api::jobset::JobSetSpec;
use trainyard_api::runtime::Runtime;

use crate::input::cluster::ClusterContext;
use crate::input::role::Role;

/// Sets `terminationMessagePolicy` on each step's container and on its pod's init containers, unless they have one.
pub(crate) fn fall_back_to_logs(runtime: &Runtime, cluster: &ClusterContext, spec: &mut JobSetSpec) {
    if !cluster.defaults.read_logs {
        return;
    }
    for job in &mut spec.replicated_jobs {
        let Some(step) = Role::of(runtime, job).step() else { continue };
        let pod = &mut job.template.spec.template.spec;
        let main = pod.containers.iter_mut().filter(|container| container.name == step.container_name());
        for container in pod.init_containers.iter_mut().chain(main) {
            container.rest.entry("terminationMessagePolicy").or_insert_with(|| "FallbackToLogsOnError".into());
        }
    }
}
