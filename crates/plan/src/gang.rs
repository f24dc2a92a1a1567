//! Gang scheduling. No such job is rendered, but one that Kubeflow Trainer made must stay in its PodGroup.

use trainyard_api::jobset::JobSetSpec;
use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::TrainJob;

use crate::names;

pub(crate) fn mark_members(job: &TrainJob, runtime: &Runtime, spec: &mut JobSetSpec) {
    let Some(policy) = &runtime.spec.pod_group_policy else { return };
    for pod in spec.replicated_jobs.iter_mut().map(|it| &mut it.template.spec.template.metadata) {
        if policy.coscheduling.is_some() {
            pod.labels.insert("scheduling.x-k8s.io/pod-group".into(), names::of(job).into());
        }
        if policy.volcano.is_some() {
            pod.annotations.insert("scheduling.k8s.io/group-name".into(), names::of(job).into());
        }
    }
}
