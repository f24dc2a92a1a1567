//! The value of `empty-dirs`, which is a list in YAML.

use serde_json::Value;

use super::size;
use crate::JsonObject;
use crate::spelling::suggestion;
use crate::syntax::{self, BadValue};
use crate::yaml::{self, as_text};

/// The most that Kubernetes allows for all annotations of an object.
const MAX_ANNOTATION_BYTES: usize = 256 << 10;
const MAX_EMPTY_DIRS: usize = 128;
const EMPTY_DIR_FIELDS: [&str; 4] = ["mountPath", "name", "medium", "sizeLimit"];

/// One item of `empty-dirs`.
#[derive(Clone, Debug, PartialEq)]
pub struct EmptyDir {
    /// The absolute path at which the training container mounts the volume.
    pub mount_path: String,
    /// The volume's name.
    pub name: Option<String>,
    /// The `medium` of the `emptyDir`.
    pub medium: Option<String>,
    /// The `sizeLimit` of the `emptyDir`.
    pub size_limit: Option<String>,
}

pub(super) fn read(text: &str) -> Result<Vec<EmptyDir>, BadValue> {
    const EXAMPLE: &str = "write a list such as [{mountPath: /scratch, sizeLimit: 10Gi}]";
    let unreadable = |error: yaml::ReadError| BadValue::new(format!("is not YAML: {}", yaml::explain(&error)), EXAMPLE);
    let documents = yaml::read_within(text, MAX_ANNOTATION_BYTES).map_err(unreadable)?;
    let [Value::Array(items)] = documents.as_slice() else { return Err(BadValue::new("is not a list", EXAMPLE)) };
    if items.len() > MAX_EMPTY_DIRS {
        return Err(BadValue::new(
            format!("{} items are too many", items.len()),
            format!("use at most {MAX_EMPTY_DIRS}"),
        ));
    }
    let mut dirs: Vec<EmptyDir> = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let in_item = |error: BadValue| BadValue::new(format!("item {}: {}", index + 1, error.message), error.fix);
        let fields = item.as_object().ok_or_else(|| in_item(BadValue::new("has no fields", EXAMPLE)))?;
        let dir = empty_dir(fields, &dirs).map_err(in_item)?;
        dirs.push(dir);
    }
    Ok(dirs)
}

fn empty_dir(fields: &JsonObject, earlier: &[EmptyDir]) -> Result<EmptyDir, BadValue> {
    if let Some(unknown) = fields.keys().find(|name| !EMPTY_DIR_FIELDS.contains(&name.as_str())) {
        return Err(BadValue::new(format!("unknown field {unknown:?}"), suggestion(unknown, &EMPTY_DIR_FIELDS)));
    }
    let [mount_path, name, medium, size_limit] =
        EMPTY_DIR_FIELDS.map(|field| fields.get(field).map(as_text).filter(|text| !text.is_empty()));
    let mount_path = mount_path.ok_or_else(|| BadValue::new("mountPath is missing", "add it"))?;
    syntax::absolute_path(&mount_path)?;
    syntax::mount_path(&mount_path)?;
    name.as_deref().map_or(Ok(()), syntax::dns_label)?;
    medium.as_deref().map_or(Ok(()), syntax::medium)?;
    size_limit.as_deref().map_or(Ok(()), size)?;
    if earlier.iter().any(|other| syntax::same_path(&other.mount_path, &mount_path)) {
        return Err(BadValue::new(format!("an earlier item is at {mount_path} too"), "keep one of the two"));
    }
    if name.is_some() && earlier.iter().any(|other| other.name == name) {
        return Err(BadValue::new("an earlier item has that name too", "rename one of the two"));
    }
    Ok(EmptyDir { mount_path, name, medium, size_limit })
}
