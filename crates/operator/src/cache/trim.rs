//! Cuts objects down to what decisions read, before they are cached.

use k8s_openapi::api::core::v1::Namespace;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::core::{DeserializeGuard, PartialObjectMeta};
use trainyard_api::jobset::{JobSet, JobSetSpec};
use trainyard_api::pod::{PodSpec, Volume};
use trainyard_api::reporting;
use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::controlling_trainjob;
use trainyard_lifecycle::evidence::{keep_addresses, service_name};
use trainyard_plan::NamespaceFacts;

/// An object, or why it does not parse.
pub type Parsed<T> = Result<T, String>;

pub fn runtime<K: Into<Runtime>>(stored: DeserializeGuard<K>) -> Parsed<Runtime> {
    stored.0.map(K::into).map_err(|invalid| invalid.error)
}

pub struct KeptNamespace {
    pub facts: NamespaceFacts,
    pub is_terminating: bool,
}

pub(super) fn namespace(PartialObjectMeta { metadata, .. }: PartialObjectMeta<Namespace>) -> KeptNamespace {
    KeptNamespace { facts: NamespaceFacts::of(&metadata), is_terminating: metadata.deletion_timestamp.is_some() }
}

/// Of a JobSet that no TrainJob controls, only the name matters, and it need not parse.
pub fn jobset(stored: DeserializeGuard<JobSet>) -> Parsed<JobSet> {
    let mut jobset = match stored.0 {
        Ok(jobset) if controlling_trainjob(&jobset.metadata).is_some() => jobset,
        Err(invalid) if controlling_trainjob(&invalid.metadata).is_some() => return Err(invalid.error),
        Ok(JobSet { metadata, .. }) => return Ok(name_only(metadata)),
        Err(invalid) => return Ok(name_only(invalid.metadata)),
    };
    let subdomain = service_name(&jobset).to_owned();
    for job in &mut jobset.spec.replicated_jobs {
        let containers = keep_addresses(job, &subdomain);
        job.template.spec.rest.retain(|field, _| field == "activeDeadlineSeconds");
        let pod = &mut job.template.spec.template;
        let placement = pod.placement();
        let volumes = pod.spec.volumes.iter().filter(|it| is_for_reports(it)).map(|it| it.name.clone());
        let volumes = volumes.map(|name| Volume { name, source: <_>::default() }).collect();
        pod.spec = PodSpec { containers, volumes, ..PodSpec::default() };
        pod.place(placement);
    }
    // A copy has no spare room in its lists and maps, which is more than half of what is left.
    Ok(jobset.clone())
}

fn is_for_reports(volume: &Volume) -> bool {
    volume.name.starts_with(reporting::VOLUME)
}

/// Whether its pods were given what they need to report their progress.
pub fn can_report(jobset: &JobSet) -> bool {
    jobset.spec.replicated_jobs.iter().flat_map(|job| &job.pod().volumes).any(is_for_reports)
}

fn name_only(metadata: ObjectMeta) -> JobSet {
    let metadata = ObjectMeta { name: metadata.name, ..ObjectMeta::default() };
    JobSet { metadata, spec: JobSetSpec::default(), status: None }
}
