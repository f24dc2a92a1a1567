//! Building blocks for the OpenAPI schemas of the custom resources.

use std::borrow::Cow;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::JsonObject;

/// A setting that is switched on by being there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Enabled {}

/// Adds a CEL rule.
pub(crate) fn rule(rule: &str, message: &str) -> impl FnMut(&mut Schema) {
    let entry = json!({"rule": rule, "message": message});
    move |schema| {
        let rules = schema.ensure_object().entry("x-kubernetes-validations").or_insert_with(|| json!([]));
        if let Value::Array(rules) = rules {
            rules.push(entry.clone());
        }
    }
}

/// Refuses a change of value. The rule does not run when the field is added or removed.
pub(crate) fn immutable(schema: &mut Schema) {
    rule("self == oldSelf", "field is immutable")(schema);
}

/// On an object, refuses an update that adds or removes `field`.
pub(crate) fn immutable_presence(field: &str) -> impl FnMut(&mut Schema) {
    let expression = format!("has(self.{field}) == has(oldSelf.{field})");
    let message = format!("{field} is immutable: it cannot be added or removed");
    move |schema| rule(&expression, &message)(schema)
}

/// On an object, requires exactly one of two fields.
pub(crate) fn either(first: &str, second: &str) -> impl FnMut(&mut Schema) {
    let expression = format!("has(self.{first}) != has(self.{second})");
    let message = format!("set exactly one of {first} and {second}");
    move |schema| rule(&expression, &message)(schema)
}

/// Makes a list a map, so that keys are unique and server-side apply merges item by item.
pub(crate) fn keyed_by(key: &str) -> impl FnMut(&mut Schema) {
    move |schema| set_list_keys(schema.ensure_object(), &[key])
}

/// Makes a list one value, replaced as a whole.
pub(crate) fn atomic(schema: &mut Schema) {
    schema.insert("x-kubernetes-list-type".into(), "atomic".into());
}

/// Makes a list's items unique.
pub(crate) fn unique(schema: &mut Schema) {
    schema.insert("x-kubernetes-list-type".into(), "set".into());
}

fn set_list_keys(list: &mut JsonObject, keys: &[&str]) {
    list.insert("x-kubernetes-list-type".into(), "map".into());
    list.insert("x-kubernetes-list-map-keys".into(), json!(keys));
}

/// Calls `visit` on every schema in a tree, parents first, with the name of the field that holds it.
pub(crate) fn walk(field: &str, schema: &mut Value, visit: &mut impl FnMut(&str, &mut JsonObject)) {
    let Value::Object(schema) = schema else { return };
    visit(field, schema);
    for (keyword, child) in schema {
        match (keyword.as_str(), child) {
            ("properties", Value::Object(properties)) => {
                for (name, property) in properties {
                    walk(name, property, visit);
                }
            }
            ("items" | "additionalProperties", child) => walk("", child, visit),
            _ => {}
        }
    }
}

/// The schema of a built-in Kubernetes type, made fit to embed in a CRD.
pub(crate) struct Builtin<T>(PhantomData<T>);

impl<T: JsonSchema> JsonSchema for Builtin<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Builtin_{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = T::json_schema(generator).to_value();
        walk("", &mut schema, &mut adapt_builtin);
        schema.try_into().unwrap_or_default()
    }
}

const QUANTITY_PATTERN: &str = r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$";
const TEMPLATE_METADATA: [&str; 5] = ["annotations", "finalizers", "labels", "name", "namespace"];

/// Restores the markers that Kubernetes has on its types and `k8s-openapi` leaves out.
fn adapt_builtin(field: &str, schema: &mut JsonObject) {
    // The descriptions are dropped, because those of one pod template alone exceed what `kubectl apply` can store.
    schema.remove("description");

    if schema.contains_key("x-kubernetes-int-or-string") {
        schema.insert("anyOf".into(), json!([{"type": "integer"}, {"type": "string"}]));
        // In a Job template, every such field but a probe's port is a quantity.
        if field != "port" {
            schema.insert("pattern".into(), QUANTITY_PATTERN.into());
        }
    }
    if let Some(Value::Object(properties)) = schema.get_mut("properties")
        && properties.contains_key("managedFields")
    {
        properties.retain(|name, _| TEMPLATE_METADATA.contains(&name.as_str()));
    }
    match field {
        "protocol" => drop(schema.insert("default".into(), "TCP".into())),
        "ports" => set_list_keys(schema, &["containerPort", "protocol"]),
        "volumeMounts" => set_list_keys(schema, &["mountPath"]),
        "volumeDevices" => set_list_keys(schema, &["devicePath"]),
        "hostAliases" => set_list_keys(schema, &["ip"]),
        "topologySpreadConstraints" => set_list_keys(schema, &["topologyKey", "whenUnsatisfiable"]),
        "claims"
        | "containers"
        | "env"
        | "ephemeralContainers"
        | "imagePullSecrets"
        | "initContainers"
        | "resourceClaims"
        | "schedulingGates"
        | "volumes" => set_list_keys(schema, &["name"]),
        _ => {}
    }
}
