//! Validates an object against its CRD, as the API server does under kubectl's strict field validation.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, bail};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube_cel::{CompiledSchema, ErrorKind, Validator};
use regex::Regex;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};
use trainyard_api::spelling::{nearest, suggestion};
use trainyard_api::{JsonObject, yaml};

use super::objects::Fault;

/// The CRDs and their regular expressions. Each is loaded when an object first needs it.
#[derive(Default)]
pub struct Schemas {
    crds: HashMap<String, Crd>,
    patterns: Patterns,
}

/// The compiled form of each `pattern`. It is `None` if the pattern does not compile.
type Patterns = HashMap<String, Option<Regex>>;

impl Schemas {
    /// Also drops what the API server drops from a new object, and fills in the defaults.
    pub fn check(&mut self, kind: &str, object: &mut Value) -> Result<Vec<Fault>> {
        let crd = match self.crds.entry(kind.into()) {
            Entry::Occupied(loaded) => loaded.into_mut(),
            Entry::Vacant(missing) => missing.insert(Crd::load(kind)?),
        };
        if matches!(kind, "TrainJob" | "OptimizationJob")
            && let Some(fields) = object.as_object_mut()
        {
            fields.remove("status");
        }
        if let Some(metadata) = object["metadata"].as_object_mut() {
            metadata.remove("managedFields");
        }
        *object = kube_cel::apply_defaults(&crd.schema, object);

        let mut walker = Walker { patterns: &mut self.patterns, faults: Vec::new() };
        walker.walk(&crd.schema, object, "");
        // The API server, too, runs the CEL rules only on an object that has the right shape.
        Ok(if walker.faults.is_empty() { crd.broken_rules(object) } else { walker.faults })
    }
}

struct Crd {
    schema: Value,
    rules: CompiledSchema,
    validator: Validator,
}

impl Crd {
    /// Reads the shipped CRD, which is several times quicker than deriving it from the Rust types.
    fn load(kind: &str) -> Result<Self> {
        let text = match kind {
            "TrainJob" => include_str!("../../../../config/crds/trainjobs.yaml"),
            "TrainingRuntime" => include_str!("../../../../config/crds/trainingruntimes.yaml"),
            "ClusterTrainingRuntime" => include_str!("../../../../config/crds/clustertrainingruntimes.yaml"),
            "OptimizationJob" => include_str!("../../../../config/crds/optimizationjobs.yaml"),
            _ => bail!("there is no CRD for {kind}"),
        };
        let mut crd: Value = yaml::read_as(text.as_bytes())?.pop().context("a shipped CRD is empty")?;
        let mut schema = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"].take();
        let generator = SchemaSettings::openapi3().with(|settings| settings.inline_subschemas = true).into_generator();
        schema["properties"]["metadata"] = generator.into_root_schema_for::<ObjectMeta>().to_value();
        schema["required"] = json!(["spec"]);
        Ok(Self { rules: kube_cel::compile_schema(&schema), schema, validator: Validator::new() })
    }

    fn broken_rules(&self, object: &Value) -> Vec<Fault> {
        let Err(errors) = self.validator.validate_compiled(&self.rules, object, None) else { return Vec::new() };
        let mut faults = Vec::new();
        for error in errors.into_vec().into_iter().filter(|error| error.kind == ErrorKind::ValidationFailure) {
            // The only rules on a whole object are those on its name.
            let field = if error.field_path.is_empty() { "metadata.name".into() } else { error.field_path };
            faults.push(Fault::new(field, error.message, "change it to meet that rule"));
        }
        faults
    }
}

/// Checks types, bounds, patterns and field names: all of a schema but its CEL rules.
struct Walker<'a> {
    patterns: &'a mut Patterns,
    faults: Vec<Fault>,
}

impl Walker<'_> {
    fn walk(&mut self, schema: &Value, value: &mut Value, path: &str) {
        // kubectl sends 1.0 as 1.
        if value.is_f64()
            && let Some(whole) = as_whole_number(value)
        {
            *value = whole.into();
        }
        let fault = check_type(schema, value)
            .or_else(|| check_bounds(schema, value))
            .or_else(|| self.check_text(schema, value));
        if let Some((message, fix)) = fault {
            return self.faults.push(Fault::new(path, message, fix));
        }
        match value {
            Value::Object(fields) => self.walk_fields(schema, fields, path),
            Value::Array(items) => self.walk_items(schema, items, path),
            _ => {}
        }
    }

    fn walk_items(&mut self, schema: &Value, items: &mut [Value], path: &str) {
        let mut keys = HashSet::new();
        for (index, item) in items.iter_mut().enumerate() {
            let path = format!("{path}[{index}]");
            self.walk(&schema["items"], item, &path);
            if let Some(key) = key_of(schema, item)
                && !keys.insert(key.clone())
            {
                self.faults.push(Fault::new(path, format!("an earlier item has {key} too"), "keep one of the two"));
            }
        }
    }

    fn walk_fields(&mut self, schema: &Value, fields: &mut JsonObject, path: &str) {
        let known = || schema["properties"].as_object().into_iter().flatten().map(|(name, _)| name.as_str());
        let mut misspelt = Vec::new();
        for (name, value) in fields.iter_mut() {
            let is_plain = name.chars().all(char::is_alphanumeric) && !schema["additionalProperties"].is_object();
            let below = if is_plain { format!("{path}.{name}") } else { format!("{path}[{name}]") };
            let below = below.trim_start_matches('.');
            if let Some(schema) = schema["properties"].get(name).or(schema.get("additionalProperties")) {
                self.walk(schema, value, below);
            } else if schema["x-kubernetes-preserve-unknown-fields"] != true {
                let meant = nearest(name, known());
                let fix =
                    meant.map_or("remove it, or check its indentation".into(), |it| format!("did you mean {it:?}?"));
                self.faults.push(Fault::new(below, format!("unknown field {name:?}"), fix));
                misspelt.extend(meant);
            }
        }
        for name in texts(&schema["required"]).filter(|name| !fields.contains_key(*name) && !misspelt.contains(name)) {
            let below = format!("{path}.{name}");
            self.faults.push(Fault::new(below.trim_start_matches('.'), format!("{name} is missing"), "add it"));
        }
    }

    fn check_text(&mut self, schema: &Value, value: &Value) -> Option<(String, String)> {
        let text = value.as_str()?;
        let choices: Vec<_> = texts(&schema["enum"]).collect();
        if !choices.is_empty() && !choices.contains(&text) {
            let choices: Vec<_> = choices.into_iter().filter(|choice| !choice.is_empty()).collect();
            return Some((format!("{text:?} is not a choice"), suggestion(text, &choices)));
        }
        let pattern = schema["pattern"].as_str()?;
        let regex = self.patterns.entry(pattern.into()).or_insert_with(|| Regex::new(pattern).ok());
        if regex.as_ref()?.is_match(text) {
            return None;
        }
        Some(match schema.get("x-kubernetes-int-or-string") {
            Some(_) => (format!("{text:?} is not a quantity"), "write a quantity such as 2, 500m or 16Gi".into()),
            None => (format!("{text:?} has the wrong form"), format!("make it match {pattern}")),
        })
    }
}

fn as_whole_number(value: &Value) -> Option<i64> {
    value.as_f64()?.to_string().parse().ok()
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
    let bound = |keyword: &str| as_whole_number(&schema[keyword]);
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

/// The key that must be unique among the items of this list, in words for a message.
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
