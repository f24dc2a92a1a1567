//! What cannot work, and what is not built.

use trainyard_api::reason::Reason;
use trainyard_plan::Severity::{self, Policy};

use crate::support::{Case, JOBS, PATCHED_JOB, POD};

#[test]
fn the_longest_name_that_fits_is_accepted_and_stated() {
    let initializer = |step| Case::plain().extra_job(step, Some(step));
    for (case, longest) in [
        (Case::plain().trainer("numNodes", "10"), 48),
        (Case::plain().trainer("numNodes", "11"), 47),
        (initializer("model-initializer"), 35),
        (initializer("dataset-initializer"), 33),
    ] {
        case.clone().job("metadata.name", &"a".repeat(longest)).rendered();
        case.job("metadata.name", &"a".repeat(longest + 1)).refused("metadata.name", &format!("at most {longest} "));
    }
}

#[test]
fn names_must_be_fit_for_dns() {
    for name in ["My-Job", "1st", "a.b", "end-"] {
        Case::plain().job("metadata.name", name).refused("metadata.name", "a-z");
        let path = "spec.template.spec.network.subdomain";
        Case::plain().runtime(path, name).refused(path, "a-z");
    }
}

#[test]
fn counts_out_of_range_are_refused() {
    for field in ["numNodes", "numProcPerNode"] {
        for (count, fix) in [("0", "1 or more"), ("-1", "1 or more"), ("100001", "at most 100000")] {
            Case::with("torch").trainer(field, count).refused(&format!("spec.trainer.{field}"), fix);
        }
    }
    Case::plain().node("replicas", "0").refused(&format!("{JOBS}[0].replicas"), "1 or more");
}

#[test]
fn a_runtime_needs_one_trainer_with_its_container_and_an_image() {
    let unlabelled = |case: Case| case.node("template.metadata.labels", "{}");
    unlabelled(Case::with("torch")).refused(JOBS, "mlPolicy would go unused");
    unlabelled(Case::plain()).trainer("image", "own").refused(JOBS, "spec.trainer would go unused");
    unlabelled(Case::plain()).rendered_despite(Policy, JOBS, "trainjob-ancestor-step: trainer");
    Case::plain().runtime(JOBS, "[]").refused(JOBS, "no job");
    Case::plain().container("name", "main").refused(&format!("{JOBS}[0].{POD}.containers"), r#"it has "main""#);
    Case::plain().pod("containers", "[{name: node}]").refused("spec.trainer.image", "no image");

    let second = Case::plain().extra_job("node", Some("trainer")).runtime(&format!("{JOBS}.1.name"), "again");
    second.refused(
        &format!("{JOBS}[1].template.metadata.labels[trainer.kubeflow.org/trainjob-ancestor-step]"),
        "already",
    );
}

#[test]
fn a_feature_that_is_not_built_is_named_and_nothing_is_rendered() {
    let torch = || Case::with("torch");
    let claims = "[{name: gpu, resourceClaimTemplateName: gpu}]";
    for (case, path) in [
        (Case::with("mpi"), "spec.mlPolicy.mpi"),
        (Case::with("flux"), "spec.mlPolicy.flux"),
        (torch().runtime("spec.podGroupPolicy.volcano", "{}"), "spec.podGroupPolicy"),
        (torch().runtime("spec.podGroupPolicy.coscheduling", "{}"), "spec.podGroupPolicy"),
        (torch().runtime("spec.scheduling", "{}"), "spec.scheduling"),
        (Case::with("jax").node("replicas", "2"), &format!("{JOBS}[0].replicas")),
        (torch().trainer("command", "[tune, run]"), "spec.trainer.command"),
        (torch().trainer("resourceClaimsPerNode", claims), "spec.trainer.resourceClaimsPerNode"),
        (torch().patch("node", &format!("resourceClaims: {claims}")), &format!("{PATCHED_JOB}.{POD}.resourceClaims")),
        (
            torch().patch("node", "containers: [{name: node, resources: {claims: [{name: gpu}]}}]"),
            &format!("{PATCHED_JOB}.{POD}.containers[0].resources.claims"),
        ),
        (torch().job("metadata.annotations", "trainyard.dev/x: a"), "metadata.annotations[trainyard.dev/x]"),
    ] {
        assert_eq!(case.refused(path, "does not support").problems[0].reason, Reason::FeatureNotSupported);
    }
}

#[test]
fn all_problems_are_reported_at_once_with_the_gravest_first() {
    let case = Case::with("torch")
        .runtime("spec.template.spec.suspend", "true")
        .runtime("spec.template.spec.network.subdomain", "Upper")
        .job("spec.trainer", "{numNodes: 0, env: [{name: RANK, value: '0'}]}");
    let found: Vec<_> = case.plan().problems.iter().map(|problem| (problem.severity, problem.reason)).collect();
    let expected = [
        (Severity::Fatal, Reason::InvalidTrainJob),
        (Severity::Fatal, Reason::InvalidRuntime),
        (Severity::Policy, Reason::InvalidTrainJob),
        (Severity::Warning, Reason::InvalidRuntime),
    ];
    assert_eq!(found, expected);
}
