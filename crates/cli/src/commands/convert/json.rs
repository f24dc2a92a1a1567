//! Reads and edits objects as JSON, which loses no field.

use anyhow::{Result, anyhow};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use trainyard_api::JsonObject;
use trainyard_api::settings::PREFIX;

/// The fields of the metadata that the API server writes into a stored object.
pub(super) const SERVER_FIELDS: [&str; 6] =
    ["creationTimestamp", "generation", "managedFields", "resourceVersion", "selfLink", "uid"];
/// The manager of the patches that a conversion writes.
pub(super) const MANAGER: &str = "trainyard.dev/convert";

pub(super) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn items_mut<'a>(object: &'a mut Value, field: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    object.get_mut(field).and_then(Value::as_array_mut).into_iter().flatten()
}

/// A value and all the values in it.
pub(super) fn nested(value: &Value) -> impl Iterator<Item = &Value> {
    let mut pending = vec![value];
    std::iter::from_fn(move || {
        let next = pending.pop()?;
        pending.extend(items(next).iter().chain(next.as_object().into_iter().flat_map(JsonObject::values)));
        Some(next)
    })
}

/// Removes a field from an object and parses it. `parent` is the object's path for messages, with a trailing dot.
pub(super) fn take<T: DeserializeOwned + Default>(object: &mut JsonObject, parent: &str, field: &str) -> Result<T> {
    object.remove(field).map_or_else(|| Ok(T::default()), |value| parse(&format!("{parent}{field}"), value))
}

pub(super) fn parse<T: DeserializeOwned>(path: &str, value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let below = error.path().iter().map(|step| format!(".{step}")).collect::<Vec<_>>().concat();
        anyhow!("{path}{}: {}", below.replace(".[", "["), error.into_inner())
    })
}

/// Gives an object one of Trainyard's settings, unless it has that one already. Its metadata must be valid.
pub(super) fn set_default(object: &mut Value, setting: &str, value: &impl ToString) {
    let annotation = &mut object["metadata"]["annotations"][format!("{PREFIX}{setting}")];
    if annotation.is_null() {
        *annotation = value.to_string().into();
    }
}

/// Calls `edit` on each text in a value.
pub(super) fn edit_texts(value: &mut Value, edit: &mut impl FnMut(&mut String)) {
    match value {
        Value::String(text) => edit(text),
        Value::Array(items) => items.iter_mut().for_each(|item| edit_texts(item, edit)),
        Value::Object(fields) => fields.values_mut().for_each(|field| edit_texts(field, edit)),
        _ => {}
    }
}

/// Quotes each quantity that is written as a fraction, such as `cpu: 0.5`. A CRD takes only whole numbers and text.
pub(super) fn quote_fractions(value: &mut Value) {
    fn quote(quantity: &mut Value) {
        if let Some(number) = quantity.as_f64().filter(|_| quantity.is_f64()) {
            *quantity = json!(number.to_string());
        }
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(quote_fractions),
        Value::Object(fields) => {
            for (name, field) in fields {
                match (name.as_str(), field) {
                    ("limits" | "requests" | "overhead", Value::Object(all)) => all.values_mut().for_each(quote),
                    ("divisor" | "sizeLimit", quantity) => quote(quantity),
                    (_, field) => quote_fractions(field),
                }
            }
        }
        _ => {}
    }
}
