//! What a container does with its own pod's name.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};
use trainyard_api::jobset::COMPLETION_INDEX;

use super::variables::{from_label, literal};
use crate::commands::convert::json::items;
use crate::commands::convert::notes::Notes;

/// The two variables that a host name is made of.
const JOB: &str = "TRAINYARD_POD_JOB";
const INDEX: &str = "TRAINYARD_POD_INDEX";

/// A variable, or the output of `hostname`, and what a shell script does with it next.
static USE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let name = r"(?:\$[({]?(?<variable>\w+)|\bhostname\b(?: -\w)?)";
    let cuts_number = r#"##\*-\}|[)}"`]* *\| *(?:awk|cut +-d *.?-|grep +-\w*o|rev|sed)"#;
    let cuts_more = r"[%#/][^}.]*[-a-z][^}.]*\}";
    let tests_role = r#"[)}"`]* *(?:[=!][=~]?|in|\| *grep)\s[^\n;&|\]]*?(?i:master|worker|launcher)"#;
    Regex::new(&format!("{name}(?:(?<number>{cuts_number})|{cuts_more}|{tests_role})")).ok()
});

fn is_name(variable: &Value) -> bool {
    variable["valueFrom"]["fieldRef"]["fieldPath"] == "metadata.name"
}

/// The new name has no role in it, and with a Master the Workers' numbers change. Nor does the API server know it.
pub(super) fn refuse_other_uses(container: &Value, keeps_numbers: bool, field: &str, notes: &mut Notes) {
    let variables = items(&container["env"]).iter().filter(|it| is_name(it));
    let names: Vec<_> = variables.filter_map(|it| it["name"].as_str()).chain(["HOSTNAME"]).collect();
    let words = ["command", "args"].into_iter().flat_map(|list| items(&container[list]));
    let script = words.filter_map(Value::as_str).collect::<Vec<_>>().join(" ");
    let mut uses = USE.iter().flat_map(|pattern| pattern.captures_iter(&script));
    let changed = uses.find(|found| {
        let is_own = found.name("variable").is_none_or(|it| it.as_str() == "hostname" || names.contains(&it.as_str()));
        is_own && !(keeps_numbers && found.name("number").is_some())
    });
    if let Some(found) = changed {
        let message = format!("takes the pod's name apart in {:?}, and the pods have other names now", &found[0]);
        notes.refuse(field, &message, "read $RANK and $MASTER_ADDR, or in an MPIJob $K_MPI_JOB_ROLE");
    }
    let calls = script.lines().filter_map(|line| Some(line.split_once("kubectl ")?.1));
    let mut words = calls.flat_map(|call| call.split(|it: char| !it.is_alphanumeric() && it != '_'));
    if let Some(name) = words.find(|word| names.contains(word)) {
        let message = format!("gives ${name} to kubectl, and that is now a host name and not the pod's name");
        notes.refuse(
            field,
            &message,
            "remove that call, and after converting add it with a variable from metadata.name",
        );
    }
}

/// A variable with the pod's name gets the host name.
pub(super) fn replace(container: &mut Value, field: &str, notes: &mut Notes) {
    if !items(&container["env"]).iter().any(is_name) {
        return;
    }
    let mut env = vec![from_label(JOB, "batch.kubernetes.io/job-name"), from_label(INDEX, COMPLETION_INDEX)];
    for variable in items(&container["env"]) {
        match variable["name"].as_str().filter(|_| is_name(variable)) {
            Some(name) => {
                notes.warn(
                    &format!("{field}: env[{name:?}]"),
                    "is now the pod's host name, which resolves as its name did",
                );
                env.push(literal(name, format!("$({JOB})-$({INDEX})")));
            }
            None => env.push(variable.clone()),
        }
    }
    container["env"] = json!(env);
}
