//! A trainer of several replicas.

use serde_json::{Value, json};
use trainyard_plan::Severity::Warning;
use trainyard_plan::admission;

use crate::support::{Case, JOBS, Rendered, assert_one, value};

fn shape(rendered: &Rendered) -> Value {
    let job = rendered.job(0);
    json!([job["replicas"], job["template"]["spec"]["parallelism"], job["template"]["spec"]["completions"]])
}

#[test]
fn the_nodes_are_the_total_over_the_replicas() {
    let plain = || Case::plain().node("replicas", "2").node("template.spec.parallelism", "3");
    assert_eq!(shape(&plain().rendered()), json!([2, 3, 3]));
    assert_eq!(shape(&plain().trainer("numNodes", "8").rendered()), json!([2, 4, 4]));
    assert_eq!(shape(&plain().runtime("spec.mlPolicy.numNodes", "6").rendered()), json!([2, 3, 3]));
    plain().trainer("numNodes", "5").refused("spec.trainer.numNodes", "a multiple of 2");

    let unsized_runtime = Case::plain().node("replicas", "2").runtime("spec.mlPolicy", "{}");
    unsized_runtime.refused("spec.mlPolicy.numNodes", "a multiple of 2");
    assert_one(
        &admission::review_runtime(&unsized_runtime.objects().1, None),
        Warning,
        "spec.mlPolicy.numNodes",
        "equal",
    );
    assert_eq!(shape(&unsized_runtime.trainer("numNodes", "2").rendered()), json!([2, 1, 1]));
}

#[test]
fn jax_is_left_to_find_its_place_on_tpus_and_a_job_without_them_is_told() {
    let sliced = || Case::with("jax").node("replicas", "2").trainer("env", "[{name: JAX_PROCESS_ID, value: own}]");
    let rendered = sliced().trainer("resourcesPerNode.limits", "google.com/tpu: 4").rendered();
    assert_eq!(rendered.env(), ["PYTHONUNBUFFERED=1", "JAX_PROCESS_ID=own"]);
    assert_eq!(rendered.trainer()["ports"], value("[{containerPort: 29500}]"));
    sliced().rendered_despite(Warning, "spec.trainer", "no JAX_ variables");
    let nameless =
        Case::plain().node("replicas", "2").runtime("spec.template.spec.network.enableDNSHostnames", "false");
    assert!(admission::refuses(&nameless.plan().problems));
}

#[test]
fn a_framework_that_ranks_pods_by_their_index_is_refused() {
    for framework in ["torch", "xgboost"] {
        Case::with(framework).node("replicas", "2").refused(&format!("{JOBS}[0].replicas"), "one rank");
    }
}
