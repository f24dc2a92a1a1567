//! Helpers for the metadata of any object.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;

/// Whether the object has this label with this value.
pub fn has_label(metadata: &ObjectMeta, (key, value): (&str, &str)) -> bool {
    metadata.labels.as_ref().and_then(|labels| labels.get(key)).is_some_and(|its| its == value)
}

/// Drops `managedFields` and kubectl's last applied configuration. They only repeat the spec, and would triple the size
/// of a copy.
pub fn drop_bookkeeping(metadata: &mut ObjectMeta) {
    metadata.managed_fields = None;
    if let Some(annotations) = &mut metadata.annotations {
        annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
    }
}

/// The UID of the object that controls this one.
pub fn controller_uid(metadata: &ObjectMeta) -> Option<String> {
    let controller = metadata.owner_references.iter().flatten().find(|owner| owner.controller == Some(true));
    controller.map(|owner| owner.uid.clone())
}
