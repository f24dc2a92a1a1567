//! Input that is large or empty, and output that nobody reads.

use std::fs;
use std::process::{Command, Stdio};

use crate::{JOB, trainyard};

#[test]
fn a_list_is_read_however_many_values_it_has() {
    let item = format!("- kind: Secret\n  keys: [{}]\n", "a,".repeat(1000));
    let job = JOB.trim_end().replace('\n', "\n  ");
    let run = trainyard(&["check", "-f", "-"], format!("kind: List\nitems:\n{}- {job}\n", item.repeat(1100)));
    assert_eq!((run.code, run.output.as_str()), (0, "1 object checked: 0 errors, 0 warnings\n"));
}

#[test]
fn aliases_count_across_documents() {
    let levels: Vec<_> = (1..5).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(10))).collect();
    let document = format!("---\na0: &a0 [x, x, x]\n{}", levels.concat());
    assert_eq!(trainyard(&["check", "-f", "-"], document.as_str()).code, 0);
    for command in ["check", "render", "convert"] {
        let run = trainyard(&[command, "-f", "-"], document.repeat(300));
        let said = run.output + &run.errors;
        assert!(run.code == 1 && said.contains("aliases that stand for more than 16 MiB"), "{said}");
    }
}

#[test]
fn empty_input_does_not_pass_but_an_empty_list_or_a_spare_file_does() {
    for input in ["", "\u{feff}\r\n", "# nothing\n---\n"] {
        let run = trainyard(&["check", "-f", "examples/jax.yaml", "-"], input);
        assert!(run.code == 1 && run.output.contains("the file is empty"), "{}", run.output);
    }
    assert_eq!(trainyard(&["check", "-f", "-"], "{kind: List, items: []}").code, 0);
    let directory = tempfile::tempdir().unwrap();
    let code = || trainyard(&["check", "-f", directory.path().to_str().unwrap()], "").code;
    assert_eq!(code(), 2);
    fs::write(directory.path().join("a.yaml"), "").unwrap();
    assert_eq!(code(), 1);
    fs::write(directory.path().join("b.yaml"), JOB).unwrap();
    assert_eq!(code(), 0);
}

#[test]
fn a_reader_that_has_stopped_changes_no_exit_code() {
    for (command, file, code) in [
        ("convert", "pytorchjob-elastic", 0),
        ("render", "trainer-2.1", 1),
        ("render", "mpi-no-label", 0),
        ("check", "trainer-2.1", 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let file = format!("{}/../../e2e/files/{file}.yaml", env!("CARGO_MANIFEST_DIR"));
        let mut process = Command::new(env!("CARGO_BIN_EXE_trainyard"));
        process.args([command, "-f", &file]).stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(process.status().unwrap().code(), Some(code), "{command} {file}");
    }
}
