//! Undoes the changes that Kueue makes to a job by accident.
//!
//! Kueue writes a job back whole, through Go types that drop some empty fields, add others and respell quantities. The
//! CRD would refuse that as a change to an immutable field, and the job could then neither start nor be preempted.

use serde_json::{Value, json};
use trainyard_api::quantity::Amount;
use trainyard_api::yaml::as_text;

use crate::framework::torchtune::BARE_COMMAND;

const JOBS: &str = "/trainingRuntimeSpec/template/spec/replicatedJobs";
const POD_SPEC: &str = "/template/spec/template/spec";
/// The immutable fields of a patch's pod that have more than one spelling.
const IMMUTABLE_FIELDS: [&str; 5] = ["containers", "imagePullSecrets", "initContainers", "securityContext", "volumes"];
/// Go types older than Kubeflow Trainer v2.4 drop this field. The others that they drop affect a job's quota, so those
/// are not restored.
const UNKNOWN_TO_OLD_TYPES: &str = "schedulerName";
const KUEUE: &str = "kueue.x-k8s.io/manager";

/// The immutable values of `old` that `job` only spells differently, each with its JSON pointer in `job`.
pub fn stored_spellings(job: &Value, old: &Value) -> Vec<(String, Value)> {
    let patches = pairs(job, old, "/spec/runtimePatches", "manager");
    let has_met_kueue = patches.iter().any(|(_, patch, _)| patch["manager"] == KUEUE);
    let mut values = respelled("/spec", &job["spec"], &old["spec"], &["initializer", "trainer"]);
    let (trainer, old_trainer) = (&job["spec"]["trainer"], &old["spec"]["trainer"]);
    if has_met_kueue && has_completed_command(trainer, old_trainer) {
        values.push(("/spec/trainer".into(), old_trainer.clone()));
    }
    for (at_patch, patch, old_patch) in patches {
        for (at_job, job, old_job) in pairs(patch, old_patch, JOBS, "name") {
            let (Some(pod), Some(old_pod)) = (job.pointer(POD_SPEC), old_job.pointer(POD_SPEC)) else { continue };
            let at = format!("{at_patch}{at_job}{POD_SPEC}");
            values.extend(respelled(&at, pod, old_pod, &IMMUTABLE_FIELDS));
            if has_met_kueue
                && pod[UNKNOWN_TO_OLD_TYPES].is_null()
                && let Some(lost) = old_pod.get(UNKNOWN_TO_OLD_TYPES)
            {
                values.push((format!("{at}/{UNKNOWN_TO_OLD_TYPES}"), lost.clone()));
            }
        }
    }
    values
}

/// Kueue's own rendering completes torchtune's command in the job that it then writes back.
fn has_completed_command(trainer: &Value, old: &Value) -> bool {
    let bare = BARE_COMMAND.map(Value::from);
    let is_completed = |words: &Vec<Value>| words.starts_with(&bare) && words.contains(&json!("--config"));
    if old["command"] != json!(bare) || !trainer["command"].as_array().is_some_and(is_completed) {
        return false;
    }
    let mut undone = trainer.clone();
    undone["command"] = json!(bare);
    normalize(undone) == normalize(old.clone())
}

/// The items that both objects have in the list at this pointer, matched by `key`, each with its pointer in `new`.
fn pairs<'a>(new: &'a Value, old: &'a Value, list: &str, key: &str) -> Vec<(String, &'a Value, &'a Value)> {
    let items = |object: &'a Value| object.pointer(list).and_then(Value::as_array).into_iter().flatten();
    let pair = |(index, item): (usize, &'a Value)| {
        Some((format!("{list}/{index}"), item, items(old).find(|before| before[key] == item[key])?))
    };
    items(new).enumerate().filter_map(pair).collect()
}

fn respelled(at: &str, new: &Value, old: &Value, fields: &[&str]) -> Vec<(String, Value)> {
    let mut values = Vec::new();
    for field in fields {
        let (Some(new), Some(old)) = (new.get(field), old.get(field)) else { continue };
        if new != old && normalize(new.clone()) == normalize(old.clone()) {
            values.push((format!("{at}/{field}"), old.clone()));
        }
    }
    values
}

/// Maps all the spellings of a part of a job to one value, so that they compare equal.
pub(super) fn normalize(value: Value) -> Value {
    match value {
        Value::Object(fields) => {
            let fields = fields.into_iter().map(|(name, value)| {
                let value = normalize_field(&name, value);
                (name, value)
            });
            fields.filter(|(name, value)| !is_unset(name, value)).collect()
        }
        Value::Array(items) => items.into_iter().map(normalize).collect(),
        other => other,
    }
}

fn normalize_field(name: &str, value: Value) -> Value {
    match (name, value) {
        // In these maps, an entry with an empty value differs from no entry.
        ("annotations" | "labels" | "matchLabels" | "nodeSelector" | "options" | "volumeAttributes", map) => map,
        ("limits" | "requests", Value::Object(map)) => map.into_iter().map(|(key, it)| (key, amount(it))).collect(),
        ("divisor" | "sizeLimit", quantity) => amount(quantity),
        (_, other) => normalize(other),
    }
}

fn amount(quantity: Value) -> Value {
    as_text(&quantity).parse::<Amount>().map_or(quantity, |amount| format!("{amount:?}").into())
}

fn is_unset(name: &str, value: &Value) -> bool {
    match name {
        "divisor" => *value == amount(json!(0)),
        "readOnly" | "sslEnabled" | "chapAuthDiscovery" | "chapAuthSession" => *value == false,
        "partition" => *value == 0,
        // An empty initializer still asks for its step.
        "dataset" | "model" => value.is_null(),
        _ => [Value::Null, json!(""), json!([]), json!({})].contains(value),
    }
}
