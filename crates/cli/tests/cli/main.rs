//! `trainyard`, run as a user runs it.
#![cfg(test)]

mod check;
mod convert;
mod large_input;
mod render;
mod run;
mod submit;

use assert_cmd::Command;

const JOB: &str = "\
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: demo
spec:
  runtimeRef:
    name: torch-distributed
  trainer:
    numNodes: 2
";

struct Run {
    code: i32,
    output: String,
    errors: String,
}

fn trainyard(arguments: &[&str], input: impl Into<Vec<u8>>) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_trainyard"));
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    let done = command.args(arguments).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: done.status.code().unwrap(), output: text(done.stdout), errors: text(done.stderr) }
}
