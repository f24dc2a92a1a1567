//! Helpers for the metadata of any object.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, OwnerReference};
use kube::Resource;

/// The annotation in which kubectl keeps the object as it was last applied.
pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// Whether the object has this label with this value.
pub fn has_label(metadata: &ObjectMeta, (key, value): (&str, &str)) -> bool {
    metadata.labels.as_ref().and_then(|labels| labels.get(key)).is_some_and(|its| its == value)
}

/// Drops `managedFields` and kubectl's last applied configuration. They only repeat the spec, and would triple the size
/// of a copy.
pub fn drop_bookkeeping(metadata: &mut ObjectMeta) {
    metadata.managed_fields = None;
    if let Some(annotations) = &mut metadata.annotations {
        annotations.remove(LAST_APPLIED);
    }
}

/// The UID of the object that controls this one.
pub fn controller_uid(metadata: &ObjectMeta) -> Option<String> {
    let controller = metadata.owner_references.iter().flatten().find(|owner| owner.controller == Some(true));
    controller.map(|owner| owner.uid.clone())
}

/// The references that make the object with this metadata the controller of another. One with no UID gives none.
pub fn controlled_by<K: Resource<DynamicType = ()>>(owner: &ObjectMeta) -> Option<Vec<OwnerReference>> {
    Some(vec![OwnerReference {
        api_version: K::api_version(&()).into(),
        kind: K::kind(&()).into(),
        name: owner.name.clone()?,
        uid: owner.uid.clone()?,
        controller: Some(true),
        block_owner_deletion: Some(true),
    }])
}
