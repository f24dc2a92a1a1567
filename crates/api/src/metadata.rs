//! Helpers for the metadata of any object.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;

/// Drops what appliers keep for themselves. It only repeats the spec, and would triple the size of a copy.
pub fn drop_bookkeeping(metadata: &mut ObjectMeta) {
    metadata.managed_fields = None;
    if let Some(annotations) = &mut metadata.annotations {
        annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
    }
}
