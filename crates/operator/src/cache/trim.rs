//! Cuts objects down to what decisions read, before they are cached.

use k8s_openapi::api::core::v1::Namespace;
use kube::core::{DeserializeGuard, PartialObjectMeta};
use trainyard_api::jobset::JobSet;
use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::controlling_trainjob;
use trainyard_lifecycle::JobSetFacts;
use trainyard_plan::NamespaceInfo;

/// An object, or why it does not parse.
pub type Parsed<T> = Result<T, String>;

pub fn runtime<K: Into<Runtime>>(stored: DeserializeGuard<K>) -> Parsed<Runtime> {
    stored.0.map(K::into).map_err(|invalid| invalid.error)
}

pub struct KeptNamespace {
    pub facts: NamespaceInfo,
    pub is_terminating: bool,
}

pub(super) fn namespace(PartialObjectMeta { metadata, .. }: PartialObjectMeta<Namespace>) -> KeptNamespace {
    KeptNamespace { facts: NamespaceInfo::of(&metadata), is_terminating: metadata.deletion_timestamp.is_some() }
}

/// A JobSet that no TrainJob controls matters only for its name, and so need not parse.
pub fn jobset(stored: DeserializeGuard<JobSet>) -> Parsed<JobSetFacts> {
    match stored.0 {
        Ok(jobset) if controlling_trainjob(&jobset.metadata).is_some() => Ok(JobSetFacts::from(&jobset)),
        Err(invalid) if controlling_trainjob(&invalid.metadata).is_some() => Err(invalid.error),
        Ok(jobset) => Ok(JobSetFacts::foreign(jobset.metadata.name)),
        Err(invalid) => Ok(JobSetFacts::foreign(invalid.metadata.name)),
    }
}
