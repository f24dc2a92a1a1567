//! Rewritten commands, run by the real interpreters.

use serde_json::{Value, json};
use trainyard_e2e::{Ended, Index, Json, Kind, Lab, POD, assert_contains, core};

use crate::causes::{running, without_restarts};
use crate::fitness::runtime_with_code;

const ML: &str = "localhost/ml:1";
const SHELL: &str = r#"read -r line; echo "$0|$#|$1|$2|$line|$(WORD)|$(JOB_COMPLETION_INDEX)|"'$$(WORD)|$$$$|$(NONE)|é'
printf %s "$filler" | cksum; env | grep -c SCRIPT; exit 7"#;
const PYTHON: &str = r#"import os, sys, zlib
print(sys.argv, sys.stdin.readline().strip(), "$(WORD)|$(JOB_COMPLETION_INDEX)|$$(WORD)|$$$$|$(NONE)|é", __name__, sorted(globals()))
print(zlib.crc32(filler.encode()), sum("SCRIPT" in name for name in os.environ)); sys.exit(7)"#;

fn run(beside: &Lab, image: &str, command: &Value) -> Ended {
    let lab = beside.neighbour("{}");
    let job =
        running(command).with("spec.trainer.image", image).with("spec.trainer.env", "[{name: WORD, value: word}]");
    lab.submit_with(&without_restarts(&lab).with(&format!("{POD}.containers.0.stdin"), "true"), job);
    lab.attach(&lab.running_pods("j", 1)[0], "input\n");
    let mut ended = lab.run_to_the_end("j", 1).remove(0);
    // mpirun's report of the exit code holds process ids. It stands between two rules, before or after the output.
    let mut is_in_report = false;
    let is_output = |line: &&str| {
        let is_rule = line.starts_with("-----");
        is_in_report ^= is_rule;
        !is_in_report && !is_rule
    };
    ended.log = ended.log.split_inclusive('\n').filter(is_output).collect();
    ended
}

/// Runs a script as it is, and again behind a comment that makes it too long. The filler is nearly all `$`, `(` and
/// wide characters, and the comment's length moves the cuts across them.
fn assert_same_when_long(image: &str, prefix: &[&str], body: &str, arguments: &[&str]) {
    let lab = Lab::with_pods();
    let filler = format!("filler='{}'\n", "$$$(WORD)é$$(WORD)$(€)$ ".repeat(3500));
    let command = |comment: usize| {
        let script = format!("#{}\n{filler}{body}", "x".repeat(comment));
        prefix.iter().copied().chain([script.as_str()]).chain(arguments.iter().copied()).collect::<Value>()
    };
    let short = run(&lab, image, &command(0));
    assert_eq!(short.code, 7, "{short:?}");
    assert_contains(&short.log, "input");
    assert_contains(&short.log, "word|0|$(WORD)|$$|$(NONE)|é");
    // mpirun adds nothing to the second, which is there for its many parts.
    for comment in [100_000, 900_001].into_iter().take(if image == ML { 2 } else { 1 }) {
        let long = run(&lab, image, &command(comment));
        assert_eq!(long, short, "{prefix:?}");
    }
}

#[test]
fn a_long_shell_script_does_what_a_short_one_does() {
    assert_same_when_long(ML, &["sh", "-c"], SHELL, &[]);
    assert_same_when_long(ML, &["bash", "-o", "pipefail", "-c"], SHELL, &["name", "a b", "-x"]);
}

#[test]
fn a_long_python_script_does_what_a_short_one_does() {
    assert_same_when_long(ML, &["python", "-u", "-c"], PYTHON, &["a b", "-x"]);
}

#[test]
fn so_do_both_behind_either_open_mpi() {
    for image in ["localhost/mpi4:1", "localhost/mpi5:1"] {
        let launcher = ["mpirun", "--allow-run-as-root", "-np", "1"];
        assert_same_when_long(image, &[&launcher[..], &["bash", "-c"]].concat(), SHELL, &["name", "a"]);
        assert_same_when_long(image, &[&launcher[..], &["python", "-c"]].concat(), PYTHON, &["a"]);
    }
}

#[test]
fn a_script_at_the_total_limit_is_stored_however_it_is_escaped() {
    let lab = Lab::with_pods();
    // Each line takes 21 bytes once it is JSON.
    let ended = run(&lab, ML, &json!(["bash", "-c", ": \"$1<\" $$$$\n".repeat(66_660) + "head -n 1"]));
    assert_eq!(ended, Ended { code: 0, log: "input\n".into() });
}

/// Runs a copy of an SDK job's pod, with the UID that OpenShift gives it after rendering. Returns its log.
fn run_on_openshift(beside: &Lab, index: &Index, edit: impl Fn(Value) -> Value) -> String {
    let lab = beside.neighbour("annotations: {openshift.io/sa.scc.uid-range: 1000650000/10000}");
    let runtime = runtime_with_code(&lab)
        .with(&format!("{POD}.securityContext"), "{}")
        .with(&format!("{POD}.containers.0.env"), &format!("[{{name: PIP_TRUSTED_HOST, value: '{}'}}]", index.host))
        .with(&format!("{POD}.schedulerName"), "absent");
    lab.create(&edit(runtime));
    lab.submit_through_sdk("own", index, 0);
    let pod = lab.wait_for_pending_pods("j", 1).remove(0);
    assert_eq!(pod.at("spec.securityContext.runAsUser"), &Value::Null);
    let mut copy = core("Pod", "copy", "{}");
    copy["metadata"]["annotations"] = pod.at("metadata.annotations").clone();
    copy["spec"] = pod["spec"].clone().with("securityContext.runAsUser", "1000650000").with("schedulerName", "null");
    lab.create(&copy);
    lab.wait("its end", || {
        lab.get(Kind::Pod, "copy").at("status.containerStatuses.0.state.terminated").as_object().map(drop)
    });
    lab.log_of(&copy)
}

#[test]
fn openshift_is_known_by_its_namespace_and_a_command_moves_only_if_it_must() {
    let lab = Lab::with_busy_pods();
    let index = lab.serve_index();
    assert_contains(&run_on_openshift(&lab, &index, |runtime| runtime), "result 1000650000 42 helper data 0");

    let in_tmp = |runtime: Value| runtime.with(&format!("{POD}.containers.0.workingDir"), "/tmp");
    assert_contains(&run_on_openshift(&lab, &index, in_tmp), r#"File "/tmp/submit.py""#);

    let homeless = |runtime| in_tmp(runtime).with("metadata.annotations", "{trainyard.dev/writable-home: never}");
    assert_contains(&run_on_openshift(&lab, &index, homeless), "Permission denied: '/.local'");
}
