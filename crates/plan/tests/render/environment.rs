//! The order of variables, and who wins.

use trainyard_plan::Severity::{Policy, Warning};

use crate::support::{Case, JOBS, PATCHED_JOB, POD, env_of, value};

/// Turns `A=1 B=2` into an `env` list.
fn env(pairs: &str) -> String {
    let variable = |pair: &str| pair.split_once('=').map(|(name, value)| format!("{{name: {name}, value: '{value}'}}"));
    format!("[{}]", pairs.split_whitespace().filter_map(variable).collect::<Vec<_>>().join(", "))
}

fn layered(runtime: &str, job: &str) -> Case {
    Case::plain().container("env", &env(runtime)).trainer("env", &env(job))
}

#[test]
fn managed_then_defaults_then_the_runtimes_then_the_jobs() {
    let case = Case::with("jax").container("env", &env("Z=1 A=2")).trainer("env", &env("M=$(JAX_PROCESS_ID) B=3"));
    assert_eq!(case.rendered().env()[3..], ["PYTHONUNBUFFERED=1", "Z=1", "A=2", "M=$(JAX_PROCESS_ID)", "B=3"]);
}

#[test]
fn an_override_takes_the_place_and_what_it_refers_to_moves_ahead() {
    for (runtime, job, expected) in [
        ("A=old B=$(A)", "C=1 A=new", "A=new B=$(A) C=1"),
        ("A=old B=$(A)", "ROOT=/r DIR=$(ROOT)/d C=1 A=$(DIR)/a", "ROOT=/r DIR=$(ROOT)/d A=$(DIR)/a B=$(A) C=1"),
        ("A=old B=1", "A=$(B)", "B=1 A=$(B)"),
        ("A=old B=1", "A=$$(B)", "A=$$(B) B=1"),
        ("A=old B=1", "A=$$$(B)", "B=1 A=$$$(B)"),
        ("A=old B=1", "A=$(hostname)$(B", "A=$(hostname)$(B B=1"),
    ] {
        assert_eq!(layered(runtime, job).rendered().env()[1..].join(" "), expected);
    }
}

#[test]
fn a_reference_that_cannot_expand_draws_a_warning() {
    let in_runtime = format!("{JOBS}[0].{POD}.containers[0].env[1]");
    layered("A=old B=$(A)", "A=$(B)").rendered_despite(Warning, &in_runtime, "$(A) in B stays as written");
    layered("P=/a", "P=$(P):/b").rendered_despite(Warning, "spec.trainer.env[0]", "refers to itself");
    let forward = layered("", "A=$(B) B=1").rendered_despite(Warning, "spec.trainer.env[0]", "B comes after it");
    assert_eq!(forward.env()[1..], ["A=$(B)", "B=1"]);
}

#[test]
fn the_users_pythonunbuffered_stands_in_any_form() {
    let source = r#"{"configMapKeyRef":{"key":"k","name":"c"}}"#;
    for (written, expected) in
        [("value: '0'", "0"), ("value: ''", ""), ("", ""), (&format!("valueFrom: {source}"), source)]
    {
        let variable = format!("[{{name: PYTHONUNBUFFERED, {written}}}]");
        for case in [Case::plain().container("env", &variable), Case::plain().trainer("env", &variable)] {
            assert_eq!(case.rendered().env(), [format!("PYTHONUNBUFFERED={expected}")]);
        }
    }
}

#[test]
fn env_from_is_not_hidden_by_a_default_and_may_be_extended() {
    let case = layered("", "P=$(P):/b").container("envFrom", "[{configMapRef: {name: settings}}]");
    assert_eq!(case.rendered().env(), ["P=$(P):/b"]);
}

#[test]
fn a_managed_variable_keeps_its_managed_value() {
    for (framework, name) in [("torch", "PET_NNODES"), ("jax", "JAX_NUM_PROCESSES"), ("xgboost", "DMLC_NUM_WORKER")] {
        let (clean, variable) = (Case::with(framework), env(&format!("{name}=9")));
        let from_job = clean.clone().trainer("env", &variable).rendered_despite(Policy, "spec.trainer.env[0]", name);
        let in_runtime = format!("{JOBS}[0].{POD}.containers[0].env[0]");
        let from_runtime = clean.clone().container("env", &variable).rendered_despite(Warning, &in_runtime, name);
        assert_eq!([from_job.env(), from_runtime.env()], [clean.rendered().env(), clean.rendered().env()]);
    }
}

#[test]
fn another_frameworks_variable_is_the_users_own() {
    assert_eq!(Case::with("jax").trainer("env", &env("PET_NNODES=9 RANK=0")).rendered().var("PET_NNODES"), "9");
}

#[test]
fn under_torch_a_rank_may_be_derived_but_not_fixed() {
    for name in ["RANK", "LOCAL_RANK", "WORLD_SIZE"] {
        let with = |source: &str| Case::with("torch").trainer("env", &format!("[{{name: {name}, {source}}}]"));
        with("value: '0'").rendered_despite(Policy, "spec.trainer.env[0]", name);
        assert_eq!(with("value: $(PET_NODE_RANK)").rendered().var(name), "$(PET_NODE_RANK)");
        assert!(with("valueFrom: {fieldRef: {fieldPath: spec.nodeName}}").rendered().var(name).contains("fieldRef"));
    }
}

#[test]
fn a_source_of_any_kind_is_copied_unchanged() {
    let variable = "{name: TOKEN, valueFrom: {fileKeyRef: {volumeName: v, path: p, key: k, optional: true}}}";
    let rendered = Case::plain().trainer("env", &format!("[{variable}]")).rendered();
    assert_eq!(rendered.trainer()["env"][2], value(variable));
}

#[test]
fn a_variable_with_two_sources_is_refused() {
    let case = Case::plain().trainer("env", "[{name: A, value: x, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]");
    case.refused("spec.trainer.env[0]", "both value and valueFrom");
}

#[test]
fn a_patch_replaces_a_sidecars_variable_whole() {
    let rendered = Case::plain()
        .pod(
            "containers",
            &format!("[{{name: node, image: base}}, {{name: side, image: base, env: {}}}]", env("A=1 B=2")),
        )
        .patch("node", "containers: [{name: side, env: [{name: C, value: '3'}, {name: A, valueFrom: {fieldRef: {fieldPath: metadata.uid}}}]}]")
        .rendered();
    assert_eq!(
        env_of(&rendered.pod(0)["containers"][1]),
        [r#"A={"fieldRef":{"fieldPath":"metadata.uid"}}"#, "B=2", "C=3"]
    );
}

#[test]
fn a_patch_of_the_trainers_variables_breaks_a_rule_but_is_not_dropped() {
    let case = Case::plain().patch("node", &format!("containers: [{{name: node, env: {}}}]", env("A=1")));
    let rendered = case.rendered_despite(Policy, &format!("{PATCHED_JOB}.{POD}.containers[0].env"), "spec.trainer.env");
    assert_eq!(rendered.var("A"), "1");
}
