//! A replica's pod template. It stays JSON, so that no field is lost.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use trainyard_api::JsonObject;
use trainyard_api::pod::PodTemplate;
use trainyard_api::runtime::Step;
use trainyard_plan::references;

use super::framework::Framework;
use super::template_cleanup;
use crate::commands::convert::json::{items, parse};
use crate::commands::convert::notes::Notes;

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

impl Pod {
    /// `name` is that of the training container, which is otherwise the first.
    pub fn read(
        framework: &Framework,
        name: Option<&str>,
        template: JsonObject,
        field: &str,
        notes: &mut Notes,
    ) -> Result<Self> {
        let mut template = Value::Object(template);
        // The steps that follow write into the template, and count on its shape.
        parse::<PodTemplate>("template", template.clone())?;
        let first = template["spec"]["containers"][0]["name"].as_str();
        let name = name.or(first).context("it has no container")?.to_owned();
        template_cleanup::rename_container(&mut template, &name, field, notes);
        template_cleanup::drop_kueue_admission(&mut template, field, notes);
        let missing = || format!("it has no container named {name:?}; give that name to the one that trains");
        let containers =
            template.pointer_mut("/spec/containers").and_then(Value::as_array_mut).with_context(missing)?;
        let place = containers.iter().position(|it| it["name"] == name).with_context(missing)?;
        let mut container: JsonObject = serde_json::from_value(containers.remove(place))?;
        container.insert("name".into(), CONTAINER.into());
        if template["spec"].as_object_mut().and_then(|spec| spec.remove("restartPolicy")).is_some() {
            notes
                .warn(&format!("{field}.template.spec.restartPolicy"), "is dropped: the replica's own is the one used");
        }
        let env = container.remove("env").unwrap_or(json!([]));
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

    /// Edits the whole template, in which the training container is the first.
    pub fn edit(&mut self, change: impl FnOnce(&mut Value)) {
        let mut template = self.assemble(&self.env);
        change(&mut template);
        if let Some(Value::Object(mut container)) =
            template["spec"]["containers"].as_array_mut().map(|all| all.remove(0))
        {
            self.env = items(&container.remove("env").unwrap_or_default()).to_vec();
            (self.template, self.container) = (template, container);
        }
    }

    /// The whole template as JSON, to search in.
    pub fn text(&self) -> String {
        self.assemble(&self.env).to_string()
    }

    /// The training container's command and arguments, as one line.
    pub fn command_line(&self) -> String {
        command_line(&self.container)
    }

    /// The path of the first field in which the two templates differ.
    pub fn difference(&self, other: &Self) -> Option<String> {
        difference(&self.assemble(&self.env), &other.assemble(&other.env)).map(|path| format!("template{path}"))
    }
}

/// A container's command and arguments, as one line.
pub(super) fn command_line(container: &JsonObject) -> String {
    let words = ["command", "args"].into_iter().filter_map(|field| container.get(field)).flat_map(items);
    words.filter_map(Value::as_str).collect::<Vec<_>>().join(" ")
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
    refuse_reads_of_earlier_values(env, field, notes);
    let (mut seen, mut kept) = (BTreeSet::new(), Vec::new());
    for variable in env.iter().rev() {
        if seen.insert(variable["name"].to_string()) {
            kept.push(variable.clone());
        } else {
            notes.warn(&format!("{field}: env[{}]", variable["name"]), "is set twice, and only the last is kept");
        }
    }
    kept.reverse();
    kept
}

fn refuse_reads_of_earlier_values(env: &[Value], field: &str, notes: &mut Notes) {
    let (mut set, mut read) = (BTreeSet::new(), BTreeSet::new());
    for variable in env {
        let [name, value] = ["name", "value"].map(|key| variable[key].as_str().unwrap_or_default());
        read.extend(references(value).filter(|it| set.contains(it)));
        if !set.insert(name) && read.remove(name) {
            let message = format!("is set twice, and a $({name}) reads the earlier value, which cannot be kept");
            notes.refuse(&format!("{field}: env[{name:?}]"), &message, "give the earlier one another name");
        }
    }
}
