//! Updates the parts of a pod template that made sense only in the v1 job.

use serde_json::Value;
use trainyard_api::JsonObject;

use super::pod::CONTAINER;
use crate::commands::convert::notes::Notes;

const APP_ARMOR: &str = "container.apparmor.security.beta.kubernetes.io/";
/// The labels and annotations that Kueue writes when it admits a job. Its others are the user's requests.
const ADMISSION_KEYS: [&str; 6] = ["cluster-queue-name", "local-queue-name", "podset", "tas", "topology", "workload"];

fn map<'a>(template: &'a mut Value, name: &str) -> Option<&'a mut JsonObject> {
    template.pointer_mut(&format!("/metadata/{name}"))?.as_object_mut()
}

/// Renames Kubernetes' own references to the training container. An annotation of another tool only draws a note.
pub(super) fn rename_container(template: &mut Value, old_name: &str, field: &str, notes: &mut Notes) {
    rename_references(template, old_name);
    let Some(annotations) = map(template, "annotations") else { return };
    if let Some(profile) = annotations.remove(&format!("{APP_ARMOR}{old_name}")) {
        annotations.insert(format!("{APP_ARMOR}{CONTAINER}"), profile);
    }
    for (key, value) in annotations {
        let mut names = value.as_str().unwrap_or_default().split(',').chain(key.split(['/', '.']));
        if names.any(|name| name.trim() == old_name) {
            let message = format!("is kept; if it means the container {old_name}, write {CONTAINER} there");
            notes.warn(&format!("{field}.template.metadata.annotations[{key:?}]"), &message);
        }
    }
}

fn rename_references(value: &mut Value, old_name: &str) {
    match value {
        Value::Object(fields) => {
            for (name, field) in fields {
                let is_reference = name == "containerName" || name == "kubectl.kubernetes.io/default-container";
                if is_reference && field == old_name {
                    *field = CONTAINER.into();
                }
                rename_references(field, old_name);
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| rename_references(item, old_name)),
        _ => {}
    }
}

pub(super) fn drop_kueue_admission(template: &mut Value, field: &str, notes: &mut Notes) {
    let is_from_admission =
        |key: &str| key.strip_prefix("kueue.x-k8s.io/").is_some_and(|name| ADMISSION_KEYS.contains(&name));
    let before = template.clone();
    for name in ["labels", "annotations"] {
        if let Some(entries) = map(template, name) {
            entries.retain(|key, _| !is_from_admission(key));
        }
    }
    if let Some(gates) = template.pointer_mut("/spec/schedulingGates").and_then(Value::as_array_mut) {
        gates.retain(|gate| !gate["name"].as_str().is_some_and(is_from_admission));
    }
    if *template != before {
        let message = "Kueue's marks of an admission are dropped; take that flavor's nodeSelector and tolerations out \
                       too, or convert the job as it was submitted";
        notes.warn(&format!("{field}.template"), message);
    }
}
