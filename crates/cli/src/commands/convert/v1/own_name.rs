//! What a container does with its own pod's name.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};
use trainyard_api::jobset::COMPLETION_INDEX;

use super::pod::command_line;
use super::variables::{from_label, literal};
use crate::commands::convert::json::items;
use crate::commands::convert::notes::Notes;

/// The two variables that a host name is made of.
const JOB: &str = "TRAINYARD_POD_JOB";
const INDEX: &str = "TRAINYARD_POD_INDEX";

/// What follows a name in a script that only takes the domain off it.
const DROPS_DOMAIN: &str = r"\| *awk +-F *.?\.";
/// What follows a name in a script that reads only the number at its end.
const READS_NUMBER: [&str; 7] = [
    r"\| *awk +-F *.?-.? +.\{ *print +\$NF",
    r"\| *rev *\| *cut +-d *.?-.? +-f *1\b",
    r"\| *grep +-\w*o\w* +.?(?:\[0-9\]|\\d)[*+]\$",
    r"\| *sed +(?:-\w +)?.s/\^?\.\*-//",
    r"=~ +-?\(\[0-9\]\+\)\$",
    r#"(?:[=!]=|in)\s+\*"?-\d+\b"#,
    r"\.r?split\(.-.[^)]*\)\[-1\]",
];
/// What follows a name in a script that reads any other part of it.
const READS_PART: [&str; 5] = [
    r"\| *(?:awk|cut +(?:-f *[\d,-]+ +)?-d *.?-|cut +-[bc]|grep +-\w*o|rev|sed|tail +-c|tr +-(?:cd|dc))",
    r"(?:[=!][=~]?|\| *grep)\s[^\n;&|\]]*?(?i:master|worker|launcher)",
    r"=~\s[^\n;&|]*?\[(?:0-9|\[:digit:)",
    r"in\s+[^\s)]*\*[^\s)]*\)",
    r"\.(?:r?split\(.-|endswith\()",
];

/// The same two kinds, as the shell writes them between a variable's braces.
const EXPANDS_NUMBER: &str = r"##\*-\}|: -1\}";
const EXPANDS_PART: &str = r"[%#/][^}.]*[-a-z][^}.]*\}|:(?: -)?\d\d?(?::\d+)?\}";

/// A variable or the host's name, in a shell script or in Python, and what is done with it.
static USE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let variable = r#"(?:\$[({]?|(?:environ\[|environ\.get\(|getenv\()["'])(?<variable>\w+)"#;
    let name = format!(r"(?:{variable}|\b(?:get)?hostname\b(?:\(\)| -[fs]\b)?)");
    let end = r#"[)}\]"'`]* *"#;
    let number = format!("{EXPANDS_NUMBER}|{end}(?:{})", READS_NUMBER.join("|"));
    let part = format!("{EXPANDS_PART}|{end}(?:{})", READS_PART.join("|"));
    let seeks_role = r"(?i:master|worker|launcher)[-\d]*. +(?:not +)?in +socket\.gethostname";
    Regex::new(&format!("{name}(?:(?<domain>{end}{DROPS_DOMAIN})|(?<number>{number})|{part})|{seeks_role}")).ok()
});

/// The name of this variable, if it holds the pod's name.
pub(super) fn variable(variable: &Value) -> Option<&str> {
    variable["name"].as_str().filter(|_| variable["valueFrom"]["fieldRef"]["fieldPath"] == "metadata.name")
}

pub(super) fn refuse_in_container(container: &Value, keeps_numbers: bool, field: &str, notes: &mut Notes) {
    let variables = items(&container["env"]).iter().filter_map(variable).map(String::from).collect();
    let script = container.as_object().map(command_line).unwrap_or_default();
    refuse_in_script(&script, &variables, keeps_numbers, field, notes);
}

/// The new name has no role in it, and with a Master the Workers' numbers change. Nor does the API server know it.
/// `variables` are those that hold the pod's name.
pub(super) fn refuse_in_script(
    script: &str,
    variables: &HashSet<String>,
    keeps_numbers: bool,
    field: &str,
    notes: &mut Notes,
) {
    let is_name = |word: &str| word == "HOSTNAME" || variables.contains(word);
    let mut uses = USE.iter().flat_map(|pattern| pattern.captures_iter(script));
    let changed = uses.find(|found| {
        let is_own = found.name("variable").is_none_or(|it| it.as_str() == "hostname" || is_name(it.as_str()));
        is_own && found.name("domain").is_none() && !(keeps_numbers && found.name("number").is_some())
    });
    if let Some(found) = changed {
        let message = format!("takes the pod's name apart in {:?}, and the pods have other names now", &found[0]);
        notes.refuse(field, &message, "read $RANK and $MASTER_ADDR, or in an MPIJob $K_MPI_JOB_ROLE");
    }
    let calls = script.lines().filter_map(|line| Some(line.split_once("kubectl ")?.1));
    let mut words = calls.flat_map(|call| call.split(|it: char| !it.is_alphanumeric() && it != '_'));
    if let Some(name) = words.find(|word| is_name(word)) {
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
    if !items(&container["env"]).iter().any(|it| variable(it).is_some()) {
        return;
    }
    let mut env = vec![from_label(JOB, "batch.kubernetes.io/job-name"), from_label(INDEX, COMPLETION_INDEX)];
    for entry in items(&container["env"]) {
        match variable(entry) {
            Some(name) => {
                notes.warn(
                    &format!("{field}: env[{name:?}]"),
                    "is now the pod's host name, which resolves as its name did",
                );
                env.push(literal(name, format!("$({JOB})-$({INDEX})")));
            }
            None => env.push(entry.clone()),
        }
    }
    container["env"] = json!(env);
}
