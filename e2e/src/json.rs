//! Reads and edits objects by dotted paths, in which a number indexes a list.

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
