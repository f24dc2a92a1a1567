//! Strings that Linux would refuse. `long_scripts` runs the scripts that are cut up.

use serde_json::{Value, json};

use crate::support::{Case, JOBS, POD};

const LIMIT: usize = 131_071;

fn text(bytes: usize) -> String {
    "x".repeat(bytes)
}

/// `BIG` stands for a string of this size.
fn running(command: &str, bytes: usize) -> Case {
    let words = command.split(' ').map(|word| if word == "BIG" { text(bytes) } else { word.into() });
    Case::plain().job_value("spec.trainer.command", words.collect())
}

fn strings(container: &Value) -> Vec<&str> {
    let list = |field: &str| container[field].as_array().into_iter().flatten();
    let values = list("env").filter_map(|variable| variable["value"].as_str());
    list("command").chain(list("args")).filter_map(Value::as_str).chain(values).collect()
}

#[track_caller]
fn assert_carries(container: &Value, bytes: usize) {
    let strings = strings(container);
    assert!(strings.iter().all(|string| string.len() <= LIMIT / 2 + 1));
    assert_eq!(strings.iter().filter(|string| string.starts_with("xxx")).map(|it| it.len()).sum::<usize>(), bytes);
}

#[test]
fn a_script_at_the_limit_is_left_alone_and_one_past_it_is_cut_up() {
    assert_eq!(running("sh -c BIG", LIMIT).rendered().trainer()["command"], json!(["sh", "-c", text(LIMIT)]));
    for command in [
        "sh -c BIG",
        "/bin/bash -euo pipefail -c BIG name argument",
        "bash --login -ec -- BIG",
        "bash -c -x BIG",
        "python -c BIG",
        "/opt/bin/python3.12 -u -W ignore -Bc BIG argument",
        "env A=/bin/python bash -c BIG",
        "torchrun --no-python python -c BIG",
        "mpirun --hostfile /etc/mpi/hostfile bash -c BIG",
    ] {
        for bytes in [LIMIT + 1, 1 << 20] {
            assert_carries(running(command, bytes).rendered().trainer(), bytes);
        }
    }
}

#[test]
fn a_script_in_args_or_in_an_init_container_is_cut_up_too() {
    let case = Case::plain().trainer("command", "[bash, -c]").job_value("spec.trainer.args", json!([text(LIMIT + 1)]));
    assert_carries(case.rendered().trainer(), LIMIT + 1);
    let init = json!([{"name": "fetch", "image": "base", "command": ["sh", "-c", text(LIMIT + 1)]}]);
    let rendered = Case::plain().runtime_value(&format!("{JOBS}.0.{POD}.initContainers"), init).rendered();
    assert_carries(&rendered.pod(0)["initContainers"][0], LIMIT + 1);
}

#[test]
fn any_other_long_argument_is_refused_with_its_size_and_the_limit() {
    for (command, index) in [
        ("train BIG", 1),
        ("bash BIG", 1),
        ("bash -c true BIG", 3),
        ("python train.py -c BIG", 3),
        ("python -m module -c BIG", 4),
        ("perl -c BIG", 2),
        ("echo bash -c BIG", 3),
    ] {
        running(command, LIMIT + 1).refused(
            &format!("spec.trainer.command[{index}]"),
            "131072 bytes, and Linux starts no process with more than 131071",
        );
    }
    let init = json!([{"name": "fetch", "image": "base", "args": [text(LIMIT + 1)]}]);
    let case = Case::plain().runtime_value(&format!("{JOBS}.0.{POD}.initContainers"), init);
    case.refused(&format!("{JOBS}[0].{POD}.initContainers[0].args[0]"), "131072 bytes");
}

#[test]
fn a_variable_counts_with_its_name_and_in_bytes() {
    let with = |value: String| Case::plain().job_value("spec.trainer.env", json!([{"name": "AB", "value": value}]));
    with(text(LIMIT - 3)).rendered();
    with(text(LIMIT - 2)).refused("spec.trainer.env[0]", "AB with its value has 131072 bytes");
    with("é".repeat(LIMIT / 2)).refused("spec.trainer.env[0]", "131073 bytes");
}

#[test]
fn a_string_counts_as_the_kubelet_expands_it() {
    let half = json!([{"name": "HALF", "value": text(70_000)}]);
    let case = |words: Value| {
        Case::plain().job_value("spec.trainer.env", half.clone()).job_value("spec.trainer.command", words)
    };
    case(json!(["train", "$(HALF)$(HALF)"])).refused("spec.trainer.command[1]", "140000 bytes");
    case(json!(["train", "$$(HALF)$(HALF)"])).rendered();
    case(json!(["train", "$$".repeat(LIMIT)])).rendered();
    let rendered = case(json!(["sh", "-c", "$(HALF)$(HALF)"])).rendered();
    assert_eq!(rendered.trainer()["command"].as_array().unwrap()[3..], ["sh", "$(HALF)", "$(HALF)"]);
}

#[test]
fn cutting_a_script_up_hardly_lengthens_it() {
    let script = "echo $1 ${2} $(id)\n".repeat(50_000);
    let rendered = Case::plain().job_value("spec.trainer.command", json!(["sh", "-c", script])).rendered();
    assert!((script.len()..script.len() + 512).contains(&strings(rendered.trainer()).concat().len()));
}

#[test]
fn a_total_past_the_limit_is_refused_at_its_largest_string() {
    let case = running("bash -c BIG", 1 << 20).job_value("spec.trainer.args", json!(vec![text(100_000); 4]));
    case.refused("spec.trainer.command[2]", "1048576 of them here, and the limit is 1400000");
    let escaped = Case::plain().job_value("spec.trainer.command", json!(["sh", "-c", "a<b\n".repeat(150_000)]));
    escaped.refused("spec.trainer.command[2]", "1500000 of them here");

    let doubling = (1..100).map(|n| json!({"name": format!("V{n}"), "value": format!("x$(V{0})$(V{0})", n - 1)}));
    assert_eq!(Case::plain().job_value("spec.trainer.env", doubling.collect()).plan().jobset, None);
}
