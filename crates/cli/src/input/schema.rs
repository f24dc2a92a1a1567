//! Holds an object to its CRD, as the API server does under kubectl's strict field validation.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube_cel::{CompiledSchema, ErrorKind, Validator};
use regex::Regex;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};
use trainyard_api::spelling::{nearest, suggestion};
use trainyard_api::{JsonObject, crd};

use crate::input::objects::Fault;

pub struct Schemas {
    by_kind: BTreeMap<String, (Value, OnceCell<CompiledSchema>)>,
    rules: Validator,
    patterns: RefCell<HashMap<String, Option<Regex>>>,
}

impl Schemas {
    pub fn new() -> Result<Self> {
        let generator = SchemaSettings::openapi3().with(|settings| settings.inline_subschemas = true).into_generator();
        let metadata = generator.into_root_schema_for::<ObjectMeta>().to_value();
        let mut by_kind = BTreeMap::new();
        for mut crd in crd::all()? {
            let mut schema = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"].take();
            schema["properties"]["metadata"] = metadata.clone();
            schema["required"] = json!(["spec"]);
            by_kind.insert(crd["spec"]["names"]["kind"].as_str().unwrap_or_default().into(), (schema, OnceCell::new()));
        }
        Ok(Self { by_kind, rules: Validator::new(), patterns: RefCell::default() })
    }

    /// Also drops what the API server drops from a new object, and fills in the defaults.
    pub fn check(&self, kind: &str, object: &mut Value) -> Vec<Fault> {
        let Some((schema, rules)) = self.by_kind.get(kind) else { return Vec::new() };
        if let Some(fields) = object.as_object_mut().filter(|_| kind == "TrainJob") {
            fields.remove("status");
        }
        object["metadata"].as_object_mut().map(|metadata| metadata.remove("managedFields"));
        *object = kube_cel::apply_defaults(schema, object);
        let mut faults = Vec::new();
        self.walk(schema, object, "", &mut faults);
        if faults.is_empty()
            && let Err(errors) =
                self.rules.validate_compiled(rules.get_or_init(|| kube_cel::compile_schema(schema)), object, None)
        {
            for error in errors.into_vec().into_iter().filter(|error| error.kind == ErrorKind::ValidationFailure) {
                // The only rules on a whole object are those on its name.
                let field = if error.field_path.is_empty() { "metadata.name".into() } else { error.field_path };
                faults.push(Fault::new(field, error.message, "change it to meet that rule"));
            }
        }
        faults
    }

    fn walk(&self, schema: &Value, value: &mut Value, path: &str, faults: &mut Vec<Fault>) {
        // kubectl sends 1.0 as 1.
        if let Some(whole) = value.as_f64().filter(|_| value.is_f64()).and_then(|it| it.to_string().parse::<i64>().ok())
        {
            *value = whole.into();
        }
        let fault = check_type(schema, value)
            .or_else(|| check_bounds(schema, value))
            .or_else(|| self.check_text(schema, value));
        if let Some((message, fix)) = fault {
            return faults.push(Fault::new(path, message, fix));
        }
        match value {
            Value::Object(fields) => self.walk_fields(schema, fields, path, faults),
            Value::Array(items) => {
                let mut keys = HashSet::new();
                for (index, item) in items.iter_mut().enumerate() {
                    let path = format!("{path}[{index}]");
                    self.walk(&schema["items"], item, &path, faults);
                    if let Some(key) = key_of(schema, item).filter(|key| !keys.insert(key.clone())) {
                        faults.push(Fault::new(path, format!("an earlier item has {key} too"), "keep one of the two"));
                    }
                }
            }
            _ => {}
        }
    }

    fn walk_fields(&self, schema: &Value, fields: &mut JsonObject, path: &str, faults: &mut Vec<Fault>) {
        let known = || schema["properties"].as_object().into_iter().flatten().map(|(name, _)| name.as_str());
        let mut misspelt = Vec::new();
        for (name, value) in fields.iter_mut() {
            let is_plain = name.chars().all(char::is_alphanumeric) && !schema["additionalProperties"].is_object();
            let below = if is_plain { format!("{path}.{name}") } else { format!("{path}[{name}]") };
            let below = below.trim_start_matches('.');
            if let Some(schema) = schema["properties"].get(name).or(schema.get("additionalProperties")) {
                self.walk(schema, value, below, faults);
            } else if schema["x-kubernetes-preserve-unknown-fields"] != true {
                let meant = nearest(name, known());
                let fix =
                    meant.map_or("remove it, or check its indentation".into(), |it| format!("did you mean {it:?}?"));
                faults.push(Fault::new(below, format!("unknown field {name:?}"), fix));
                misspelt.extend(meant);
            }
        }
        for name in texts(&schema["required"]).filter(|name| !fields.contains_key(*name) && !misspelt.contains(name)) {
            let below = format!("{path}.{name}");
            faults.push(Fault::new(below.trim_start_matches('.'), format!("{name} is missing"), "add it"));
        }
    }

    fn check_text(&self, schema: &Value, value: &Value) -> Option<(String, String)> {
        let text = value.as_str()?;
        let choices: Vec<_> = texts(&schema["enum"]).collect();
        if !choices.is_empty() && !choices.contains(&text) {
            let choices: Vec<_> = choices.into_iter().filter(|choice| !choice.is_empty()).collect();
            return Some((format!("{text:?} is not a choice"), suggestion(text, &choices)));
        }
        let pattern = schema["pattern"].as_str()?;
        let mut patterns = self.patterns.borrow_mut();
        if patterns.entry(pattern.into()).or_insert_with(|| Regex::new(pattern).ok()).as_ref()?.is_match(text) {
            return None;
        }
        Some(match schema.get("x-kubernetes-int-or-string") {
            Some(_) => (format!("{text:?} is not a quantity"), "write a quantity such as 2, 500m or 16Gi".into()),
            None => (format!("{text:?} has the wrong form"), format!("make it match {pattern}")),
        })
    }
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn check_type(schema: &Value, value: &Value) -> Option<(String, String)> {
    let is_whole = value.is_i64() || value.is_u64();
    let (wanted, fits) = match schema["type"].as_str() {
        _ if schema["x-kubernetes-int-or-string"] == true => ("a whole number or text", is_whole || value.is_string()),
        Some("string") => ("text", value.is_string()),
        Some("integer") => ("a whole number", is_whole),
        Some("boolean") => ("true or false", value.is_boolean()),
        Some("array") => ("a list", value.is_array()),
        Some("object") => ("a map of fields", value.is_object()),
        _ => return None,
    };
    let (found, fix) = match value {
        _ if fits => return None,
        Value::Array(_) => ("a list".into(), format!("write {wanted}")),
        Value::Object(_) => ("a map of fields".into(), format!("write {wanted}")),
        Value::Null => ("empty".into(), format!("write {wanted}")),
        Value::String(text) => (format!("the text {text:?}"), format!("write {wanted}")),
        _ if wanted.ends_with("text") => (value.to_string(), "put it in quotes".into()),
        _ => (value.to_string(), format!("write {wanted}")),
    };
    Some((format!("must be {wanted}, and is {found}"), fix))
}

fn check_bounds(schema: &Value, value: &Value) -> Option<(String, String)> {
    let count = |count: usize| i64::try_from(count).ok();
    let (size, unit, [least, most]) = match value {
        Value::String(text) => (count(text.chars().count())?, " characters", ["minLength", "maxLength"]),
        Value::Array(items) => (count(items.len())?, " items", ["minItems", "maxItems"]),
        Value::Object(fields) => (count(fields.len())?, " fields", ["minProperties", "maxProperties"]),
        _ => (value.as_i64()?, "", ["minimum", "maximum"]),
    };
    // The schema holds a number's bounds as floats.
    let bound = |keyword: &str| schema[keyword].as_f64()?.to_string().parse::<i64>().ok();
    let verb = if unit.is_empty() { "is" } else { "are" };
    match (bound(least), bound(most)) {
        (Some(least), _) if size < least => {
            Some((format!("{size}{unit} {verb} too few"), format!("use {least} or more")))
        }
        (_, Some(most)) if size > most => {
            Some((format!("{size}{unit} {verb} too many"), format!("use at most {most}")))
        }
        _ => None,
    }
}

/// What must differ between the items of this list, in words.
fn key_of(list: &Value, item: &Value) -> Option<String> {
    match list["x-kubernetes-list-type"].as_str()? {
        "set" => Some(format!("the value {item}")),
        "map" => {
            let keys =
                texts(&list["x-kubernetes-list-map-keys"]).map(|key| Some(format!("the {key} {}", item.get(key)?)));
            Some(keys.collect::<Option<Vec<_>>>()?.join(" and "))
        }
        _ => None,
    }
}
