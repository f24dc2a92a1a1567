//! Rewritten commands, run as plain processes by the real interpreters.

use serde_json::{Value, json};
use trainyard_e2e::{Ended, Json, Lab};

use crate::fitness::runtime_with_code;
use crate::{POD, assert_contains, job, lab};

const SHELL: &str = r#"read -r line; echo "$0|$#|$1|$2|$line|$(WORD)|$(JOB_COMPLETION_INDEX)|"'$$(WORD)|$$$$|$(NONE)|é'
printf %s "$filler" | cksum; env | grep -c SCRIPT; exit 7"#;
const PYTHON: &str = r#"import os, sys, zlib
print(sys.argv, sys.stdin.readline().strip(), "$(WORD)|$(JOB_COMPLETION_INDEX)|$$(WORD)|$$$$|$(NONE)|é", __name__, sorted(globals()))
print(zlib.crc32(filler.encode()), sum("SCRIPT" in name for name in os.environ)); sys.exit(7)"#;

fn run(lab: &Lab, name: &str, command: Value) -> Ended {
    let mut job = job().with("metadata.name", name).with("spec.trainer", "{env: [{name: WORD, value: word}]}");
    job["spec"]["trainer"]["command"] = command;
    lab.create(&job);
    let pod = lab.wait_for_pending_pods(name, 1).remove(0);
    let mut ended = lab.run_as_process(&pod, "input\n");
    // mpirun's report of the exit code holds process ids.
    ended.log.truncate(ended.log.find("-----").unwrap_or(ended.log.len()));
    ended
}

/// Runs a script as it is, and again behind a comment that makes it too long. The filler is nearly all `$`, `(` and
/// wide characters, and the comment's length moves the cuts across them.
fn assert_same_when_long(prefix: &[&str], body: &str, arguments: &[&str]) {
    let lab = lab();
    let filler = format!("filler='{}'\n", "$$$(WORD)é$$(WORD)$(€)$ ".repeat(3500));
    let command = |comment: usize| {
        let script = format!("#{}\n{filler}{body}", "x".repeat(comment));
        prefix.iter().copied().chain([script.as_str()]).chain(arguments.iter().copied()).collect::<Value>()
    };
    let short = run(&lab, "short", command(0));
    assert_eq!(short.code, 7, "{short:?}");
    assert_contains(&short.log, "input");
    assert_contains(&short.log, "word|0|$(WORD)|$$|$(NONE)|é");
    for comment in [100_000, 900_001] {
        let long = run(&lab, &format!("long{comment}"), command(comment));
        assert_eq!(long, short, "{prefix:?}");
    }
}

#[test]
fn a_long_shell_script_does_what_a_short_one_does() {
    assert_same_when_long(&["sh", "-c"], SHELL, &[]);
    assert_same_when_long(&["bash", "-o", "pipefail", "-c"], SHELL, &["name", "a b", "-x"]);
}

#[test]
fn a_long_python_script_does_what_a_short_one_does() {
    assert_same_when_long(&["python", "-u", "-c"], PYTHON, &["a b", "-x"]);
}

#[test]
fn so_do_both_behind_either_open_mpi() {
    let tools = lab().client_tools();
    for mpirun in [tools.join("bin/mpirun"), tools.join("mpi4/bin/mpirun")] {
        let launcher = [mpirun.to_str().unwrap(), "--allow-run-as-root", "-np", "1"];
        assert_same_when_long(&[&launcher[..], &["bash", "-c"]].concat(), SHELL, &["name", "a"]);
        assert_same_when_long(&[&launcher[..], &["python", "-c"]].concat(), PYTHON, &["a"]);
    }
}

#[test]
fn a_script_at_the_total_limit_is_stored_however_it_is_escaped() {
    let lab = lab();
    // Each line takes 21 bytes once it is JSON.
    let ended = run(&lab, "j", json!(["bash", "-c", ": \"$1<\" $$$$\n".repeat(66_660) + "echo done"]));
    assert_eq!(ended, Ended { code: 0, log: "done\n".into() });
}

/// The pod of an SDK job, with the UID that OpenShift gives it after rendering.
fn run_on_openshift(beside: &Lab, edit: impl Fn(Value) -> Value) -> Ended {
    let index = beside.serve_index();
    let lab = beside.neighbour("annotations: {openshift.io/sa.scc.uid-range: 1000650000/10000}");
    lab.create(&edit(runtime_with_code(&lab).with(&format!("{POD}.securityContext"), "{}")));
    lab.submit_through_sdk("own", &index, 0);
    let pod = lab.wait_for_pending_pods("j", 1).remove(0);
    assert_eq!(pod.at("spec.securityContext.runAsUser"), &Value::Null);
    lab.run_as_process(&pod.with("spec.securityContext.runAsUser", "1000650000"), "")
}

#[test]
fn openshift_is_known_by_its_namespace_and_a_command_moves_only_if_it_must() {
    let lab = lab();
    assert_contains(&run_on_openshift(&lab, |runtime| runtime).log, "result 1000650000 42 helper data 0");

    let in_tmp = |runtime: Value| runtime.with(&format!("{POD}.containers.0.workingDir"), "/tmp");
    assert_contains(&run_on_openshift(&lab, in_tmp).log, r#"File "/tmp/submit.py""#);

    let homeless = |runtime| in_tmp(runtime).with("metadata.annotations", "{trainyard.dev/writable-home: never}");
    assert_contains(&run_on_openshift(&lab, homeless).log, "Permission denied: '/.local'");
}
