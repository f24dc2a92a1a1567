//! Checks a variable's name and source. Its Secret or ConfigMap need not exist, because it may be created later.

use trainyard_api::syntax::{self, BadValue};

use super::cursor::{Cursor, Report};

const SOURCES: [&str; 5] = ["secretKeyRef", "configMapKeyRef", "fieldRef", "resourceFieldRef", "fileKeyRef"];
const POD_FIELDS: [&str; 9] = [
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];
const RESOURCES: [&str; 6] = [
    "limits.cpu",
    "limits.memory",
    "limits.ephemeral-storage",
    "requests.cpu",
    "requests.memory",
    "requests.ephemeral-storage",
];

pub(super) fn check(variable: &Cursor, report: &mut Report) {
    report.check(variable, syntax::variable_name(variable.text_of("name")));
    if !variable.has("valueFrom") {
        return;
    }
    report.exactly_one(variable, "valueFrom", &SOURCES);
    report.required(variable, "valueFrom.secretKeyRef|configMapKeyRef", &["name", "key"]);
    report.texts(variable, "valueFrom.secretKeyRef|configMapKeyRef.name", syntax::object_name);
    report.texts(variable, "valueFrom.secretKeyRef|configMapKeyRef.key", syntax::data_key);
    report.required(variable, "valueFrom.fieldRef", &["fieldPath"]);
    report.texts(variable, "valueFrom.fieldRef.fieldPath", pod_field);
    report.texts(variable, "valueFrom.resourceFieldRef.resource", |resource| {
        if resource.contains(".hugepages-") { Ok(()) } else { syntax::one_of(resource, &RESOURCES) }
    });
}

fn pod_field(path: &str) -> Result<(), BadValue> {
    let key_in = |map: &str| path.strip_prefix(map)?.strip_prefix("['")?.strip_suffix("']");
    match (key_in("metadata.labels"), key_in("metadata.annotations")) {
        (Some(label), _) => syntax::qualified_name(label),
        (_, Some(annotation)) => syntax::qualified_name(&annotation.to_lowercase()),
        _ => syntax::one_of(path, &POD_FIELDS),
    }
}
