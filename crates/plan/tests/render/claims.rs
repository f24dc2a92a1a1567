//! Device claims in a TrainJob.

use serde_json::Value;
use trainyard_plan::Severity::{Policy, Warning};
use trainyard_plan::admission;

use crate::support::{Case, PATCHED_JOB, POD, Rendered, value};

const GPU: &str = "[{name: gpu, resourceClaimTemplateName: a100}]";
const PER_NODE: &str = "spec.trainer.resourceClaimsPerNode";

fn claiming(case: Case) -> Case {
    case.with_device_claims().job(PER_NODE, GPU)
}

fn claims(rendered: &Rendered, job: usize) -> [&Value; 2] {
    [&rendered.pod(job)["resourceClaims"], &rendered.pod(job)["containers"][0]["resources"]["claims"]]
}

#[test]
fn each_field_needs_the_gate_but_a_job_that_has_them_outlives_it() {
    let declared = || Case::plain().pod("resourceClaims", GPU).container("resources.claims", "[{name: gpu}]");
    let patched = format!("{PATCHED_JOB}.{POD}");
    for (case, path) in [
        (declared().job(PER_NODE, GPU), PER_NODE.into()),
        (declared().patch("node", &format!("resourceClaims: {GPU}")), format!("{patched}.resourceClaims")),
        (
            declared().patch("node", "containers: [{name: node, resources: {claims: [{name: gpu}]}}]"),
            format!("{patched}.containers[0].resources.claims"),
        ),
    ] {
        case.rendered_despite(Policy, &path, "TrainJobDynamicResourceAllocation");
        let (job, runtime) = case.objects();
        assert_eq!(admission::review_job_update(&job, &job, Some(&runtime), &case.cluster(), false), []);
        case.with_device_claims().rendered();
    }
}

#[test]
fn a_pods_claims_merge_by_name_and_a_patch_replaces_a_containers_list() {
    let runtime = Case::plain()
        .pod("resourceClaims", "[{name: gpu, resourceClaimName: shared}, {name: nic, resourceClaimName: nic}]")
        .container("resources.claims", "[{name: gpu, request: big}, {name: nic}]");
    let pod = "[{name: gpu, resourceClaimTemplateName: a100}, {name: nic, resourceClaimName: nic}]";
    assert_eq!(claims(&claiming(runtime.clone()).rendered(), 0), [&value(pod), &value("[{name: nic}, {name: gpu}]")]);

    let patch = format!(
        "{{resourceClaims: {GPU}, containers: [{{name: node, resources: {{claims: [{{name: gpu, request: a}}]}}}}]}}"
    );
    let rendered = runtime.with_device_claims().patch("node", &patch).rendered();
    assert_eq!(claims(&rendered, 0), [&value(pod), &value("[{name: gpu, request: a}]")]);
}

#[test]
fn claims_go_where_ranks_run() {
    let mpi =
        || claiming(Case::mpi().extra_job("helper", None)).trainer("numNodes", "2").trainer("numProcPerNode", "8");
    let claimed = |case: Case| [0, 1, 2].map(|job| claims(&case.rendered(), job).map(Value::is_array));
    assert_eq!(claimed(mpi()), [[true; 2], [false; 2], [false; 2]]);
    assert_eq!(
        claimed(mpi().runtime("spec.mlPolicy.mpi.runLauncherAsNode", "true")),
        [[true; 2], [true; 2], [false; 2]]
    );
}

#[test]
fn no_framework_takes_a_job_with_claims_for_a_cpu_job() {
    let torch = claiming(Case::with("torch")).trainer("resourcesPerNode.requests", "cpu: 32");
    assert_eq!(torch.rendered().var("PET_NPROC_PER_NODE"), "auto");
    for case in [Case::with("xgboost"), Case::mpi()] {
        claiming(case).rendered_despite(Warning, "spec.trainer", "set spec.trainer.numProcPerNode");
    }
    assert_eq!(claiming(Case::with("xgboost")).trainer("numProcPerNode", "4").rendered().var("DMLC_NUM_WORKER"), "8");
}

#[test]
fn a_claim_that_cannot_work_is_named_where_it_was_written() {
    let (case, patched) = (|| Case::plain().with_device_claims(), format!("{PATCHED_JOB}.{POD}"));
    let misnamed = case().job(PER_NODE, "[{name: gpu, resourceClaimTemplateName: A 100}]");
    misnamed.refused(&format!("{PER_NODE}[0].resourceClaimTemplateName"), "A 100");
    let undeclared = claiming(case()).patch("node", "containers: [{name: node, resources: {claims: [{name: gpus}]}}]");
    undeclared.refused(&format!("{patched}.containers[0].resources.claims[0].name"), "did you mean \"gpu\"");
    let unused = case().patch("node", &format!("resourceClaims: {GPU}"));
    unused.rendered_despite(Warning, &format!("{patched}.resourceClaims[0]"), "no container can see");
}
