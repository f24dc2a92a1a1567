//! A replica's pod template. It stays JSON, so that no field is lost.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use trainyard_api::JsonObject;
use trainyard_api::runtime::Step;

use super::framework::Framework;
use super::{Notes, template_cleanup};

/// The name of a TrainJob's training container.
pub(super) const CONTAINER: &str = Step::Trainer.container_name();

pub(super) struct Pod {
    /// The template without the training container.
    pub template: Value,
    /// The training container without its variables.
    pub container: JsonObject,
    pub env: Vec<Value>,
    /// The port on which the first pod listens, if the user has chosen one.
    pub port: Option<u64>,
}

pub(super) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

impl Pod {
    pub fn read(framework: &Framework, template: JsonObject, field: &str, notes: &mut Notes) -> Result<Self> {
        let mut template = Value::Object(template);
        template_cleanup::rename_container(&mut template, framework.container, field, notes);
        template_cleanup::drop_kueue_admission(&mut template, field, notes);
        let missing = || format!("it has no container named {:?}", framework.container);
        let containers =
            template.pointer_mut("/spec/containers").and_then(Value::as_array_mut).with_context(missing)?;
        let place = containers.iter().position(|it| it["name"] == framework.container).with_context(missing)?;
        let mut container: JsonObject = serde_json::from_value(containers.remove(place))?;
        container.insert("name".into(), CONTAINER.into());
        for other in containers.iter() {
            let field = format!("{field}.template.spec.containers[{}]", other["name"]);
            notes.add(&field, "is kept, but only the training container gets the rank and the first pod's address");
        }
        if template["spec"].as_object_mut().and_then(|spec| spec.remove("restartPolicy")).is_some() {
            notes.add(&format!("{field}.template.spec.restartPolicy"), "is dropped: the replica's own is the one used");
        }
        let env = container.remove("env").unwrap_or(json!([]));
        ensure!(env.is_array(), "the env of container {:?} is not a list", framework.container);
        let port = take_default_port(&mut container, framework.port);
        Ok(Self { template, container, env: last_of_each(items(&env), field, notes), port })
    }

    /// The whole template, with these variables.
    pub fn assemble(&self, env: &[Value]) -> Value {
        let (mut template, mut container) = (self.template.clone(), json!(self.container));
        container["env"] = json!(env);
        template["spec"]["containers"] =
            [&container].into_iter().chain(items(&template["spec"]["containers"])).cloned().collect();
        template
    }

    /// The path of the first field in which the two templates differ.
    pub fn difference(&self, other: &Self) -> Option<String> {
        difference(&self.assemble(&self.env), &other.assemble(&other.env)).map(|path| format!("template{path}"))
    }
}

fn difference(left: &Value, right: &Value) -> Option<String> {
    let is_empty = |value: &Value| [Value::Null, json!({}), json!([])].contains(value);
    match (left, right) {
        (Value::Object(one), Value::Object(other)) => {
            let mut names = one.keys().chain(other.keys());
            names.find_map(|name| Some(format!(".{name}{}", difference(&left[name], &right[name])?)))
        }
        (Value::Array(one), Value::Array(other)) if one.len() == other.len() => {
            (0..one.len()).find_map(|at| Some(format!("[{at}]{}", difference(&one[at], &other[at])?)))
        }
        _ => (left != right && !(is_empty(left) && is_empty(right))).then(String::new),
    }
}

/// The Training Operator adds the default port to each stored job, so only another number is the user's choice.
fn take_default_port(container: &mut JsonObject, (name, default): (&str, u16)) -> Option<u64> {
    let ports = container.get_mut("ports")?.as_array_mut()?;
    ports.retain(|port| port["name"] != name || port["containerPort"] != default || port.get("hostPort").is_some());
    let chosen = ports.iter().find(|port| port["name"] == name).and_then(|port| port["containerPort"].as_u64());
    if ports.is_empty() {
        container.remove("ports");
    }
    chosen
}

/// A pod may set a variable twice, but a TrainJob may not. This keeps the later one, which is what the process saw.
fn last_of_each(env: &[Value], field: &str, notes: &mut Notes) -> Vec<Value> {
    let (mut seen, mut kept) = (BTreeSet::new(), Vec::new());
    for variable in env.iter().rev() {
        if seen.insert(variable["name"].to_string()) {
            kept.push(variable.clone());
        } else {
            notes.add(&format!("{field}: env[{}]", variable["name"]), "is set twice, and only the last is kept");
        }
    }
    kept.reverse();
    kept
}
