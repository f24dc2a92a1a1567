//! `trainyard check`.

use std::fs;

use serde_json::{Value, json};
use trainyard_api::yaml;

use crate::{JOB, trainyard};

const MISNAMED: &str = include_str!("../../../../examples/refused/trainer-name.yaml");

/// The exit code, and each finding as `line severity field: message; fix`.
fn check(input: impl Into<Vec<u8>>) -> (i32, Vec<String>) {
    let run = trainyard(&["check", "-o", "json", "-f", "-"], input);
    let report: Value = serde_json::from_str(&run.output).unwrap();
    assert_eq!((&report["refused"], run.errors.as_str()), (&json!(run.code == 1), ""));
    let brief = |it: &Value| {
        let [severity, field, message, fix] =
            ["severity", "field", "message", "fix"].map(|key| it[key].as_str().unwrap_or("-"));
        format!("{} {severity} {field}: {message}; {fix}", it["line"])
    };
    (run.code, report["findings"].as_array().unwrap().iter().map(brief).collect())
}

#[track_caller]
fn assert_finds(input: impl Into<Vec<u8>>, code: i32, start: &str, words: &str) {
    let (actual, findings) = check(input);
    let [finding] = findings.as_slice() else { panic!("expected {start:?} alone: {findings:#?}") };
    assert!(actual == code && finding.starts_with(start) && finding.contains(words), "{actual}: {finding}");
}

#[test]
fn the_examples_and_the_shipped_runtimes_are_clean() {
    let run = trainyard(&["check", "-f", "examples", "manifests/runtimes"], "");
    assert_eq!((run.code, run.output.as_str()), (0, "21 objects checked: 0 errors, 0 warnings\n"));
}

#[test]
fn a_refusal_shows_its_file_its_line_and_its_fix() {
    let run = trainyard(&["check", "-R", "-f", "examples"], "");
    let expected = r#"error: the trainer job is named "workers", and the Kubeflow SDK finds no pod or log of it
  --> examples/refused/trainer-name.yaml:12:11
   |
12 |         - name: workers
   |           ^^^^
   |
   = in: TrainingRuntime "my-torch", spec.template.spec.replicatedJobs[0].name
   = fix: name it "node", as every Torch runtime must

14 objects checked: 1 error, 0 warnings
"#;
    assert_eq!((run.code, run.output.as_str()), (1, expected));
}

#[test]
fn json_gives_each_part_of_a_finding() {
    let run = trainyard(&["check", "-o", "json", "-f", "-"], JOB.replace(": 2", ": 0"));
    let finding = json!({
        "severity": "error", "file": "standard input", "line": 9, "column": 5, "kind": "TrainJob", "name": "demo",
        "field": "spec.trainer.numNodes", "forJob": null, "message": "0 is too few", "fix": "use 1 or more",
    });
    let report: Value = serde_json::from_str(&run.output).unwrap();
    assert_eq!(report, json!({"refused": true, "checked": 1, "findings": [finding]}));
}

#[test]
fn a_warning_exits_with_0_and_a_wrong_command_line_with_2() {
    assert_finds(format!("{JOB}    env: [{{name: A, value: $(A)}}]"), 0, "10 warning spec.trainer.env[0]", "itself");
    for arguments in [&["check"][..], &["check", "-f", "absent.yaml"], &["check", "-f", "-", "--config", "README.md"]] {
        let run = trainyard(arguments, "");
        assert_eq!((run.code, run.output.as_str()), (2, ""), "{arguments:?}");
    }
    let run = trainyard(&["check", "-f", "config"], "");
    assert_eq!(
        (run.code, run.output.as_str()),
        (0, "the files hold no TrainJob and no runtime; `trainyard convert` makes them from older jobs\n")
    );
}

#[test]
fn a_misspelt_field_is_named_at_any_depth() {
    assert_finds(
        JOB.replace("numNodes", "numnodes"),
        1,
        "9 error spec.trainer.numnodes",
        r#"did you mean "numNodes"?"#,
    );
    assert_finds(JOB.replace("runtimeRef", "runtimRef"), 1, "6 error spec.runtimRef", r#""runtimeRef"?"#);
    assert_finds(
        JOB.replace("  name: demo", "  name: demo\n  lables: {}"),
        1,
        "5 error metadata.lables",
        r#""labels"?"#,
    );
    assert_finds(
        format!("{MISNAMED}                      workDir: /a\n"),
        1,
        "23 error spec.template",
        r#""workingDir"?"#,
    );
    assert_finds(
        JOB.replace("torch-distributed", "torch-distribted"),
        1,
        "7 error spec.runtimeRef.name",
        r#""torch-distributed"?"#,
    );
    assert_finds(JOB.replace("TrainJob", "Trainjob"), 1, "2 error kind", r#""TrainJob"?"#);
}

#[test]
fn what_the_api_server_refuses_before_any_webhook_is_refused() {
    for (line, field, words) in [
        ("env: [{name: EPOCHS, value: 3}]", "env[0].value", "put it in quotes"),
        ("env: [{name: DEBUG, value: yes}]", "env[0].value", "put it in quotes"),
        ("env: [{name: A}, {name: A}]", "env[1]", r#"an earlier item has the name "A""#),
        ("env: [{value: a}]", "env[0].name", "name is missing"),
        ("command: python train.py", "command", "must be a list"),
        ("numProcPerNode: 1.5", "numProcPerNode", "must be a whole number"),
        ("numProcPerNode: 9999999999", "numProcPerNode", "i32"),
        ("resourcesPerNode: {limits: {cpu: 0.5}}", "resourcesPerNode.limits[cpu]", "put it in quotes"),
        ("resourcesPerNode: {limits: {memory: 4GB}}", "resourcesPerNode.limits[memory]", "not a quantity"),
        ("resourcesPerNode: {claims: [{name: a}]}", "resourcesPerNode", "resourceClaimsPerNode"),
    ] {
        assert_finds(format!("{JOB}    {line}\n"), 1, &format!("10 error spec.trainer.{field}:"), words);
    }
    assert_finds(JOB.replace("demo", "Demo"), 1, "4 error metadata.name", "must start with a letter");
    assert_finds(MISNAMED.replace("torch: {}", "torch: {}\n    jax: {}"), 1, "7 error spec.mlPolicy", "at most one");
    assert_eq!(check(format!("{JOB}    resourcesPerNode: {{limits: {{cpu: 2.0}}}}\n")), (0, vec![]));
}

#[test]
fn a_runtime_is_judged_once_however_many_jobs_use_it() {
    let job = JOB.replace("name: torch-distributed", "{name: my-torch, kind: TrainingRuntime}");
    assert_finds(format!("{MISNAMED}---\n{job}---\n{job}"), 1, "12 error", "workers");
    let label = "name: my-torch\n  labels: {trainer.kubeflow.org/webhook-validation: disabled}";
    assert_finds(format!("{}---\n{job}", MISNAMED.replace("name: my-torch", label)), 0, "13 warning", "workers");
    let (code, findings) = check(format!("{}---\n{job}", MISNAMED.replace("image:", "imag:")));
    assert!(code == 1 && findings.len() == 2 && findings[1].contains("its runtime is refused"), "{findings:#?}");
}

#[test]
fn a_copy_of_a_shipped_runtime_is_checked_even_with_kubeflow_trainers_labels() {
    let copy = include_str!("../../../../manifests/runtimes/torch-distributed.yaml")
        .replace("name: torch-distributed", "name: my-torch")
        .replacen("- name: node", "- name: workers", 1);
    let labelled =
        copy.replacen("  labels:\n", "  labels:\n    trainer.kubeflow.org/webhook-validation: disabled\n", 1);
    for copy in [copy, labelled] {
        let (code, findings) = check(copy);
        assert!(code == 1 && findings.len() == 1 && findings[0].contains("workers"), "{findings:#?}");
    }
}

#[test]
fn a_file_gives_the_same_verdict_at_the_right_line_however_it_was_saved() {
    let bad = format!("{JOB}    env:\n      - {{name: NOTE, value: é}}\n      - name: RANK\n        value: '0'\n");
    let object = yaml::read(bad.as_bytes()).unwrap().remove(0);
    let line_of_rank = |text: &str| text.lines().position(|line| line.contains("RANK")).unwrap() + 1;
    for text in [
        bad.clone(),
        format!("\u{feff}{}", bad.replace('\n', "\r\n")),
        format!("---\n# nothing\n---\napiVersion: v1\nkind: Secret\n---\n{JOB}---\n{bad}status: {{}}\n...\n"),
        format!("{object:#}").replace("  ", "\t"),
        object.to_string(),
        yaml::write(&json!({"apiVersion": "v1", "kind": "List", "items": [{"kind": "Secret"}, object]})).unwrap(),
        format!(
            "kind: List\nshared: &rank {{name: RANK}}\nitems:\n- {}",
            object.to_string().replace(r#""name":"RANK""#, "<<: *rank").replace(r#","value":"0""#, "")
        ),
    ] {
        assert_finds(text.as_str(), 1, &format!("{} error spec.trainer.env[1]", line_of_rank(&text)), "RANK");
    }
    let utf16: Vec<u8> = format!("\u{feff}{bad}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(check(utf16), check(bad));
}

#[test]
fn a_sweep_may_be_many_documents_or_share_one_anchor_but_not_explode() {
    assert_eq!(check(format!("{}{JOB}", "kind: ConfigMap\n---\n".repeat(2000))), (0, vec![]));
    let job = |spec: &str| {
        format!(
            "- {{apiVersion: trainer.kubeflow.org/v1alpha1, kind: TrainJob, metadata: {{name: a}}, spec: {spec}}}\n"
        )
    };
    let sweep = job("&spec {runtimeRef: {name: jax-distributed}}") + &job("*spec").repeat(150);
    assert_eq!(check(format!("kind: List\nitems:\n{sweep}")), (0, vec![]));
    let doubling: Vec<_> = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    assert_eq!(check(format!("a0: &a0 x\n{}", doubling.concat())).0, 1);
}

#[test]
fn a_file_mode_is_octal_with_a_leading_zero() {
    let with_mode = |mode| {
        let mount = "                      volumeMounts: [{name: keys, mountPath: /keys}]\n";
        let volume = format!(
            "                  volumes: [{{name: keys, secret: {{secretName: later, defaultMode: {mode}}}}}]\n"
        );
        format!("{}{mount}{volume}", MISNAMED.replace("workers", "node"))
    };
    assert_eq!(check(with_mode("0644")), (0, vec![]));
    assert_finds(with_mode("644"), 1, "24 error", "not a file mode");
}

#[test]
fn a_file_that_cannot_be_read_is_refused_and_the_others_are_still_checked() {
    assert_finds(JOB.replace("    numNodes", "\tnumNodes"), 1, "9 error", "not YAML");
    assert_finds(format!("{JOB}    numNodes: 3\n"), 1, "10 error", "duplicate");
    assert_finds([JOB.as_bytes(), b"# caf\xe9\n"].concat(), 1, "10 error", "save it as UTF-8");
    assert_finds(" ".repeat((16 << 20) + 1), 1, "null error", "larger than 16 MiB");

    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("a.yaml"), "a: [").unwrap();
    fs::write(directory.path().join("b.yaml"), JOB.replace("numNodes", "\"\\e[2J\"")).unwrap();
    let run = trainyard(&["check", "-f", directory.path().to_str().unwrap()], "");
    assert!(
        run.output.ends_with("1 object checked: 2 errors, 0 warnings\n") && !run.output.contains('\u{1b}'),
        "{}",
        run.output
    );
}

#[test]
fn a_search_is_checked_with_its_template() {
    let search = include_str!("../../../../examples/search.yaml");
    let in_template = "spec.trainJobTemplate.spec";
    for (written, wrong, place, words) in [
        ("min: \"5\"", "min: 5", "17 error spec.parameters[1].searchSpace.uniform.min".into(), "put it in quotes"),
        ("max: \"20\"", "max: \"2\"", "16 error spec.parameters[1].searchSpace".into(), "min is not below max"),
        ("parallelTrials: 2", "parallelTrials: 5", "6 error spec".into(), "at most numTrials"),
        (
            "torch-distributed",
            "torch",
            format!("23 error {in_template}.runtimeRef.name"),
            "hold no ClusterTrainingRuntime",
        ),
        ("command: [python, -c]", "image: A b", format!("25 error {in_template}.trainer.image"), "A b"),
    ] {
        assert_finds(search.replace(written, wrong), 1, &place, words);
    }
}
