//! The probe's volume, and the words that put it on Python's path. The commands are really run.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{from_value, json};

use crate::support::{Case, value};

fn case(words: &[&str]) -> Case {
    Case::plain().with_probe().job_value("spec.trainer.command", json!(words))
}

fn command(case: &Case) -> Vec<String> {
    from_value(case.rendered().trainer()["command"].clone()).unwrap()
}

/// The command, with a star for the script that adds the probe.
fn outline(words: &str) -> String {
    let words = command(&case(&words.split(' ').collect::<Vec<_>>()));
    words.iter().map(|word| if word.contains("/trainyard/probe") { "*" } else { word }).collect::<Vec<_>>().join(" ")
}

fn run(words: &[&str], python_path: Option<&str>) -> (Option<i32>, String) {
    let words = command(&case(words));
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).env_remove("PYTHONPATH").envs(python_path.map(|path| ("PYTHONPATH", path)));
    let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    process.stdin.take().unwrap().write_all(b"input\n").unwrap();
    let id = process.id().to_string();
    let output = process.wait_with_output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap().replace(&format!("<{id}>"), "same process"))
}

#[test]
fn the_command_keeps_its_process_arguments_input_exit_code_and_the_images_path() {
    let shell = r#"read -r line; echo "$PYTHONPATH|$1|$line|<$$>"; exit 7"#;
    let python = "import os, sys; print(os.environ['PYTHONPATH'], sys.argv[2], input(), f'<{os.getpid()}>', sep='|'); sys.exit(7)";
    for (interpreter, script) in [("sh", shell), ("bash", shell), ("python3", python)] {
        for (own, path) in [(None, "/trainyard/probe/"), (Some("/a b:/c"), "/trainyard/probe:/a b:/c")] {
            let expected = format!("{path}|it's $(one) `word`|input|same process\n");
            assert_eq!(run(&[interpreter, "-c", script, "name", "it's $(one) `word`"], own), (Some(7), expected));
        }
    }
}

#[test]
fn a_script_file_that_has_a_default_for_the_path_gets_that() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("run.sh").display().to_string();
    for (path, expected) in [("${PYTHONPATH:-/app}", "/app\n"), ("${PYTHONPATH:-}", "/trainyard/probe/\n")] {
        std::fs::write(&file, format!("read -r line; echo {path}")).unwrap();
        for words in [&["bash", &file][..], &["sh", "-c", &format!("cd /;sh {file};")]] {
            assert_eq!(run(words, None), (Some(0), expected.into()), "{words:?}");
        }
    }
}

#[test]
fn only_an_interpreter_that_the_command_needs_is_used() {
    for (words, expected) in [
        ("torchrun train.py", "python3 -S -c * torchrun train.py"),
        ("/opt/venv/bin/accelerate launch", "/opt/venv/bin/python3 -S -c * /opt/venv/bin/accelerate launch"),
        ("/usr/local/bin/torchrun", "python3 -S -c * /usr/local/bin/torchrun"),
        ("/opt/python3.9 train.py", "/opt/python3.9 -S -c * /opt/python3.9 train.py"),
        ("bash -c x", "bash -p -c * bash -c x"),
        ("./run.sh", "/bin/sh -c * ./run.sh"),
        ("mpirun python train.py", "/bin/sh -c * mpirun python train.py"),
        ("env PYTHONPATH=/app/python python x", "env PYTHONPATH=/app/python python -S -c * python x"),
        ("uv run --python python3.12 -- torchrun x", "uv run --python python3.12 -- python3 -S -c * torchrun x"),
        ("uv run --no-sync torchrun x", "uv run --no-sync python3 -S -c * torchrun x"),
        ("tini -- stdbuf -oL timeout -k 5 3h python", "tini -- stdbuf -oL timeout -k 5 3h python -S -c * python"),
        ("conda run -n ml python x", "/bin/sh -c * conda run -n ml python x"),
        ("uv run train.py tune", "uv run train.py tune"),
        ("uv pip install x", "uv pip install x"),
        ("timeout 3h ./trainer tune", "timeout 3h ./trainer tune"),
        ("env -u", "env -u"),
        ("/train --with python", "/train --with python"),
        ("sh -c ${PYTHONPATH:-/app}", "sh -c ${PYTHONPATH:-/app}"),
        ("sh -c ${PYTHONPATH:-}", "sh -c * sh -c ${PYTHONPATH:-}"),
    ] {
        assert_eq!(outline(words), expected);
    }
}

#[test]
fn an_entry_point_and_a_variable_that_a_shell_would_drop_are_left_alone() {
    let rendered = Case::plain().with_probe().trainer("args", "[python, train.py]").rendered();
    assert_eq!(
        (&rendered.trainer()["command"], &rendered.trainer()["args"]),
        (&json!(null), &value("[python, train.py]"))
    );
    assert_eq!(command(&case(&["./run.sh"]).trainer("env", "[{name: my.key, value: v}]")), ["./run.sh"]);
}

#[test]
fn the_files_are_optional_and_never_removes_every_trace() {
    let probed = case(&["torchrun"]).extra_job("dataset-initializer", Some("dataset-initializer"));
    let sources = "[{serviceAccountToken: {audience: trainyard.dev/probe, expirationSeconds: 86400, path: token}}, \
        {configMap: {name: demo.probe, optional: true}}]";
    assert_eq!(probed.rendered().volume_at("/trainyard/probe")["projected"]["sources"], value(sources));
    assert!(!probed.rendered().pod(1).to_string().contains("probe"));
    assert!(!probed.setting("probe", "never").rendered().0.to_string().contains("probe"));
}

#[test]
fn the_ranks_on_an_mpi_worker_get_it_with_the_workers_variables() {
    let rendered = Case::mpi().with_probe().container("command", "[/usr/sbin/sshd]").rendered();
    let worker = rendered.trainer();
    assert_eq!(worker["command"], value("[/usr/sbin/sshd]"));
    let hook = worker["lifecycle"]["postStart"]["exec"]["command"][2].as_str().unwrap();
    let hook = hook.replace("/trainyard/mpi/env", "&1");
    let saved = Command::new("sh").args(["-c", &hook]).env("PYTHONPATH", "/app").output().unwrap().stdout;
    assert!(String::from_utf8(saved).unwrap().contains("/trainyard/probe:/app"));
}

#[test]
fn every_source_file_of_the_probe_is_shipped() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../probe")).unwrap();
    let shipped = trainyard_plan::probe_files("", "");
    for path in files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "py")) {
        assert_eq!(shipped[path.file_name().unwrap().to_str().unwrap()], std::fs::read_to_string(&path).unwrap());
    }
}
