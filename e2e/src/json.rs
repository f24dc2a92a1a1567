//! Reads and edits objects by dotted paths, in which a number indexes a list.

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use serde_json::Value;
use trainyard_api::yaml;

/// One YAML document.
pub fn parse(text: &str) -> Value {
    yaml::read(text.as_bytes()).unwrap().pop().unwrap_or_default()
}

/// An object of the core group with a name and these fields.
pub fn core(kind: &str, name: &str, fields: &str) -> Value {
    parse(fields).with("apiVersion", "v1").with("kind", kind).with("metadata.name", name)
}

/// The time this many seconds from now, as the API writes it.
pub fn time_in(seconds: i64) -> String {
    format!("{:.0}", Timestamp::now() + SignedDuration::from_secs(seconds))
}

/// An object's UID.
pub fn uid(object: &Value) -> &str {
    object.text("metadata.uid")
}

/// The value of a variable in a pod's first container.
pub fn variable<'a>(pod: &'a Value, name: &str) -> &'a str {
    let found = pod.items("spec.containers.0.env").iter().find(|variable| variable["name"] == name);
    found.unwrap_or_else(|| panic!("the pod has no {name}")).text("value")
}

/// Prints both texts if it fails.
#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}

/// Shorthands on a JSON value.
pub trait Json {
    /// The value at a path, or null.
    fn at(&self, path: &str) -> &Value;
    /// The text at a path, or an empty one.
    fn text(&self, path: &str) -> &str;
    /// The list at a path, or an empty one.
    fn items(&self, path: &str) -> &[Value];
    /// Sets the value at a path to this YAML.
    #[must_use]
    fn with(self, path: &str, yaml: &str) -> Self;
}

impl Json for Value {
    fn at(&self, path: &str) -> &Value {
        path.split('.').fold(self, |value, key| key.parse::<usize>().map_or(&value[key], |index| &value[index]))
    }

    fn text(&self, path: &str) -> &str {
        self.at(path).as_str().unwrap_or_default()
    }

    fn items(&self, path: &str) -> &[Value] {
        self.at(path).as_array().map_or(&[], Vec::as_slice)
    }

    fn with(mut self, path: &str, yaml: &str) -> Self {
        let target = path.split('.').fold(&mut self, |value, key| match key.parse::<usize>() {
            Ok(index) => &mut value[index],
            Err(_) => &mut value[key],
        });
        *target = parse(yaml);
        self
    }
}
