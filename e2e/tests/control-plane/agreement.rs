//! The webhooks, `trainyard check`, JobSet's webhook and Kubernetes' own validation agree.

use std::io::Write;
use std::process::{Output, Stdio};

use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};
use trainyard_api::yaml;
use trainyard_e2e::{Json, Lab, parse};

use crate::{POD, job, lab};

/// Where a table's edits go.
const PLACES: [(&str, &str); 5] = [
    ("pod", POD),
    ("container", "spec.template.spec.replicatedJobs.0.template.spec.template.spec.containers.0"),
    ("job", "spec.template.spec.replicatedJobs.0.template.spec"),
    ("jobset", "spec.template.spec"),
    ("trainjob", "spec"),
];

/// A path, a value, and whether Kubernetes or JobSet takes the result.
#[derive(Clone, Debug)]
struct Edit {
    path: String,
    value: Value,
    is_in_trainjob: bool,
    is_valid: bool,
}

fn edits() -> Vec<Edit> {
    let table = parse(include_str!("agreement.yaml"));
    let mut edits = Vec::new();
    for (place, prefix) in PLACES {
        for (path, values) in table[place].as_object().unwrap() {
            let prefix = match path.strip_prefix("patch.") {
                Some(path) => format!(
                    "spec.runtimePatches.0.trainingRuntimeSpec.template.spec.replicatedJobs.0.template.spec.template.{path}"
                ),
                None => format!("{prefix}.{path}"),
            };
            for (list, is_valid) in [("valid", true), ("invalid", false)] {
                let edit = |value: &Value| Edit {
                    path: prefix.clone(),
                    value: value.clone(),
                    is_in_trainjob: place == "trainjob",
                    is_valid,
                };
                edits.extend(values.items(list).iter().map(edit));
            }
        }
    }
    edits
}

/// A job and its runtime, which is stored unchecked, so that the job's verdict covers both.
struct Case {
    job: Value,
    runtime: Value,
}

impl Case {
    fn new(base: &Value, name: &str, edits: &[Edit]) -> Self {
        let metadata = format!("{{name: {name}, labels: {{trainer.kubeflow.org/webhook-validation: disabled}}}}");
        let mut runtime = base.clone().with("metadata", &metadata);
        let mut job = job().with("spec.runtimeRef", &format!("{{kind: TrainingRuntime, name: {name}}}"));
        job = job.with("spec.runtimePatches", &crate::patches("{}"));
        for edit in edits {
            let target = if edit.is_in_trainjob { &mut job } else { &mut runtime };
            *target = target.take().with(&edit.path, &edit.value.to_string());
        }
        Self { job, runtime }
    }

    fn admission(&self, lab: &Lab) -> Result<Vec<String>, String> {
        lab.try_create(&self.runtime, false).and_then(|_| lab.verdict(&self.job))
    }
}

fn trainyard(lab: &Lab, arguments: &str, objects: &[&Value]) -> Output {
    let mut command = lab.trainyard();
    let mut process = command
        .args(arguments.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    process.stdin.take().unwrap().write_all(json!({"kind": "List", "items": objects}).to_string().as_bytes()).unwrap();
    process.wait_with_output().unwrap()
}

/// Takes a JobSet through each later gate: its webhook, then its claims, Jobs and pods as the controllers make them.
fn later_gates(lab: &Lab, jobset: &Value) -> Result<(), String> {
    let defaulted = lab.try_create(jobset, true)?;
    let object = |version: &str, kind: &str, template: &Value| {
        let mut object = template.clone().with("apiVersion", version).with("kind", kind);
        object["metadata"]["name"] = "j".into();
        object
    };
    let claims = defaulted.items("spec.volumeClaimPolicies").iter().flat_map(|policy| policy.items("templates"));
    let mut volumes = Vec::new();
    for claim in claims {
        lab.try_create(&object("v1", "PersistentVolumeClaim", claim), true)?;
        volumes.push(json!({"name": claim.at("metadata.name"), "persistentVolumeClaim": {"claimName": "j"}}));
    }
    for replicated in defaulted.items("spec.replicatedJobs") {
        let mut job = object("batch/v1", "Job", &replicated["template"]);
        let pod = &mut job["spec"]["template"];
        pod["spec"]["volumes"] = [pod.items("spec.volumes"), &volumes].concat().into();
        lab.try_create(&object("v1", "Pod", pod), true)?;
        lab.try_create(&job, true)?;
    }
    Ok(())
}

#[test]
fn a_runtime_is_refused_exactly_when_kubernetes_or_jobset_would_refuse_what_it_holds() {
    let lab = lab();
    let base = lab.copy_of_runtime("torch");
    for (index, edit) in edits().into_iter().enumerate() {
        let case = Case::new(&base, &format!("r{index}"), std::slice::from_ref(&edit));
        let verdict = case.admission(&lab);
        assert_eq!(verdict.is_ok(), edit.is_valid, "{edit:?}: {verdict:?}");
        if !edit.is_in_trainjob {
            let spec = case.runtime.at("spec.template.spec").clone();
            let spec = spec
                .with("replicatedJobs.0.template.spec.parallelism", "2")
                .with("replicatedJobs.0.template.spec.completions", "2");
            let jobset = json!({"apiVersion": "jobset.x-k8s.io/v1alpha2", "kind": "JobSet", "metadata": {"name": "j"}, "spec": spec});
            let later = later_gates(&lab, &jobset);
            assert_eq!(later.is_ok(), edit.is_valid, "{edit:?}: {later:?}");
        }
    }
}

#[test]
fn what_admission_accepts_the_later_gates_accept_and_check_gives_the_same_verdicts() {
    let lab = lab();
    let (valid, invalid): (Vec<_>, Vec<_>) = edits().into_iter().partition(|edit| edit.is_valid);
    let singles = valid.iter().chain(&invalid).map(|edit| vec![edit.clone()]);
    let mixtures =
        (subsequence(valid.clone(), 2..8), prop_oneof![3 => Just(vec![]), 1 => subsequence(invalid.clone(), 1)]);
    let mut seeded = TestRunner::deterministic();
    let mixtures = (0..150).map(|_| mixtures.new_tree(&mut seeded).unwrap().current()).map(|(a, b)| [a, b].concat());

    let base = lab.copy_of_runtime("torch");
    let name = |index| format!("case{index}");
    let case = |(index, edits): (usize, Vec<Edit>)| {
        let case = Case::new(&base, &name(index), &edits);
        Case { job: case.job.with("metadata.name", &name(index)), ..case }
    };
    let cases: Vec<_> = singles.chain(mixtures).enumerate().map(case).collect();
    let everything: Vec<_> = cases.iter().flat_map(|case| [&case.runtime, &case.job]).collect();
    let report: Value = serde_json::from_slice(&trainyard(&lab, "check -o json -f -", &everything).stdout).unwrap();

    let mut admitted = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let verdict = case.admission(&lab);
        let error = report.items("findings").iter().find(|it| it["severity"] == "error" && it["name"] == name(index));
        assert_eq!(verdict.is_ok(), error.is_none(), "{verdict:?} against {error:?}");
        admitted.extend(verdict.ok().map(|_| [&case.runtime, &case.job]));
    }
    assert!(admitted.len() > valid.len() + 50 && cases.len() - admitted.len() > invalid.len() + 20);

    let rendered = trainyard(&lab, "render -f -", &admitted.concat());
    let jobsets = yaml::read(rendered.stdout.as_slice()).unwrap().into_iter().filter(|it| it["kind"] == "JobSet");
    let passed = jobsets.inspect(|jobset| assert_eq!(later_gates(&lab, jobset), Ok(()), "{jobset}"));
    assert_eq!(passed.count(), admitted.len(), "{}", String::from_utf8_lossy(&rendered.stderr));
}
