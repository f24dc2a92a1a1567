//! The ConfigMaps that a TrainJob owns.

use k8s_openapi::api::core::v1::ConfigMap;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use trainyard_api::StringMap;
use trainyard_api::trainjob::child_metadata;

/// This label lets the operator watch its own ConfigMaps and no others.
pub const LABEL: (&str, &str) = ("app.kubernetes.io/managed-by", "trainyard");

/// A ConfigMap that the job with this metadata owns, and that the operator watches.
pub fn owned_by(job: &ObjectMeta, name: String, data: StringMap) -> ConfigMap {
    let labels = [(LABEL.0.into(), LABEL.1.into())].into();
    let metadata = ObjectMeta { labels: Some(labels), ..child_metadata(job, name) };
    ConfigMap { metadata, data: Some(data), ..ConfigMap::default() }
}
