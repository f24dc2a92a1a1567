//! Cuts objects down to what decisions read, before they are cached.

use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::{Event, Namespace};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::core::{DeserializeGuard, PartialObjectMeta};
use trainyard_api::jobset::{JobSet, JobSetSpec, REPLICATED_JOB_LABEL};
use trainyard_api::pod::{Placement, PodSpec};
use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::controlling_trainjob;
use trainyard_lifecycle::{ChildJob, Warning};
use trainyard_plan::NamespaceFacts;

/// An object, or why it does not parse.
pub type Parsed<T> = Result<T, String>;

pub struct OwnedJob {
    pub jobset_uid: Option<String>,
    pub job: ChildJob,
}

pub struct WarningAbout {
    pub uid: Option<String>,
    pub warning: Warning,
}

pub fn runtime<K: Into<Runtime>>(stored: DeserializeGuard<K>) -> Parsed<Runtime> {
    stored.0.map(K::into).map_err(|invalid| invalid.error)
}

pub(super) fn namespace(PartialObjectMeta { metadata, .. }: PartialObjectMeta<Namespace>) -> NamespaceFacts {
    NamespaceFacts::of(&metadata)
}

/// Of a JobSet that no TrainJob controls, only the name matters, and it need not parse.
pub fn jobset(stored: DeserializeGuard<JobSet>) -> Parsed<JobSet> {
    let mut jobset = match stored.0 {
        Ok(jobset) if controlling_trainjob(&jobset.metadata).is_some() => jobset,
        Err(invalid) if controlling_trainjob(&invalid.metadata).is_some() => return Err(invalid.error),
        Ok(JobSet { metadata, .. }) => return Ok(name_only(metadata)),
        Err(invalid) => return Ok(name_only(invalid.metadata)),
    };
    for job in &mut jobset.spec.replicated_jobs {
        job.template.spec.rest.clear();
        let pod = &mut job.template.spec.template;
        let placement = pod.placement();
        pod.spec = PodSpec::default();
        pod.place(placement);
    }
    Ok(jobset)
}

fn name_only(metadata: ObjectMeta) -> JobSet {
    let metadata = ObjectMeta { name: metadata.name, ..ObjectMeta::default() };
    JobSet { metadata, spec: JobSetSpec::default(), status: None }
}

pub(super) fn job(Job { metadata, spec, status }: Job) -> OwnedJob {
    let (spec, status) = (spec.unwrap_or_default(), status.unwrap_or_default());
    let pod = spec.template.spec.unwrap_or_default();
    let pod_metadata = spec.template.metadata.unwrap_or_default();
    let [labels, annotations] = [pod_metadata.labels, pod_metadata.annotations]
        .map(|entries| entries.into_iter().flatten().filter(|(key, _)| !is_controllers_key(key)).collect());
    let mut results = status.conditions.iter().flatten().filter(|it| matches!(&*it.type_, "Complete" | "Failed"));
    let controller = metadata.owner_references.into_iter().flatten().find(|owner| owner.controller == Some(true));
    let job = ChildJob {
        name: metadata.name.unwrap_or_default(),
        uid: metadata.uid.unwrap_or_default(),
        replicated_job: metadata.labels.and_then(|mut labels| labels.remove(REPLICATED_JOB_LABEL)).unwrap_or_default(),
        placement: Placement {
            labels,
            annotations,
            node_selector: pod.node_selector.unwrap_or_default(),
            tolerations: pod.tolerations.unwrap_or_default(),
            scheduling_gates: pod.scheduling_gates.unwrap_or_default(),
        },
        ready_pods: status.ready.unwrap_or(0),
        idle: spec.suspend == Some(true) && status.active.unwrap_or(0) == 0,
        finished: results.any(|it| it.status == "True"),
        deleting: metadata.deletion_timestamp.is_some(),
    };
    OwnedJob { jobset_uid: controller.map(|owner| owner.uid), job }
}

/// Whether JobSet or Kubernetes puts this label or annotation on a Job's pod template.
fn is_controllers_key(key: &str) -> bool {
    let domain = key.split_once('/').map_or("", |(domain, _)| domain);
    domain.ends_with("jobset.sigs.k8s.io")
        || domain == "batch.kubernetes.io"
        || matches!(key, "controller-uid" | "job-name")
}

pub(super) fn warning(event: Event) -> WarningAbout {
    let warning = Warning { reason: event.reason.unwrap_or_default(), message: event.message.unwrap_or_default() };
    WarningAbout { uid: event.involved_object.uid, warning }
}
