//! Merged resources, and the process counts that follow from them.

use trainyard_plan::Severity::Warning;

use crate::support::{Case, JOBS, POD, value};

const PER_NODE: &str = "spec.trainer.resourcesPerNode";

fn torch_processes(resources: &str) -> String {
    Case::with("torch").trainer("resourcesPerNode", resources).rendered().var("PET_NPROC_PER_NODE")
}

#[test]
fn the_runtime_then_patches_then_the_job_win_key_by_key() {
    let rendered = Case::with("torch")
        .container("resources", "{requests: {cpu: 1, memory: 1Gi}, limits: {memory: 1Gi, nvidia.com/gpu: 2}}")
        .patch("node", "containers: [{name: node, resources: {requests: {cpu: 2}, limits: {memory: 2Gi}}}]")
        .trainer("resourcesPerNode", "requests: {cpu: 8}")
        .rendered();
    let merged = "{requests: {cpu: '8', memory: 1Gi}, limits: {memory: 2Gi, nvidia.com/gpu: '2'}}";
    assert_eq!(rendered.trainer()["resources"], value(merged));
    assert_eq!(rendered.var("PET_NPROC_PER_NODE"), "auto", "the runtime's GPUs still count");
}

#[test]
fn resources_apply_without_an_ml_policy() {
    let rendered = Case::plain().trainer("resourcesPerNode", "limits: {cpu: 500m}").rendered();
    assert_eq!(rendered.trainer()["resources"], value("limits: {cpu: 500m}"));
}

#[test]
fn nothing_is_requested_that_nobody_asked_for() {
    assert_eq!(Case::with("torch").rendered().trainer().get("resources"), None);
}

#[test]
fn the_runtimes_claims_survive_and_are_not_mistaken_for_cpus() {
    let pod_claims = "[{name: gpus, resourceClaimTemplateName: two-gpus}]";
    let rendered = Case::with("torch")
        .pod("resourceClaims", pod_claims)
        .container("resources", "claims: [{name: gpus, request: large}]")
        .trainer("resourcesPerNode", "requests: {cpu: 16}")
        .rendered();
    assert_eq!(
        rendered.trainer()["resources"],
        value("{claims: [{name: gpus, request: large}], requests: {cpu: '16'}}")
    );
    assert_eq!(rendered.pod(0)["resourceClaims"], value(pod_claims));
    assert_eq!(rendered.var("PET_NPROC_PER_NODE"), "auto");
}

#[test]
fn without_devices_torch_runs_one_process_for_each_cpu() {
    for (resources, expected) in [
        ("{}", "1"),
        ("requests: {cpu: 100m}", "1"),
        ("requests: {cpu: 2500m}", "3"),
        ("{requests: {cpu: 2}, limits: {cpu: 8}}", "2"),
        ("{requests: {cpu: 0}, limits: {cpu: 8}}", "8"),
        ("limits: {cpu: 4, nvidia.com/gpu: 0}", "4"),
    ] {
        assert_eq!(torch_processes(resources), expected, "{resources}");
    }
}

#[test]
fn an_explicit_process_count_wins() {
    let case =
        Case::with("torch").trainer("numProcPerNode", "3").trainer("resourcesPerNode", "limits: {amd.com/gpu: 8}");
    assert_eq!(case.rendered().var("PET_NPROC_PER_NODE"), "3");
}

#[test]
fn devices_are_counted_and_their_memory_and_shares_are_not() {
    for (limits, devices) in [
        ("nvidia.com/gpu: 4", 4),
        ("amd.com/gpu: 2", 2),
        ("gpu.intel.com/i915: 2, gpu.intel.com/memory.max: 16000000000, gpu.intel.com/millicores: 500", 2),
        ("gpu.intel.com/xe: 3", 3),
        ("habana.ai/gaudi: 8", 8),
        ("google.com/tpu: 4", 4),
        ("cloud-tpus.google.com/v3: 8", 8),
        ("nvidia.com/mig-1g.5gb: 2, nvidia.com/mig-3g.20gb: 1", 3),
        ("nvidia.com/gpu: 2, nvidia.com/gpumem: 16000, nvidia.com/gpucores: 50", 2),
        ("volcano.sh/vgpu-number: 2, volcano.sh/vgpu-memory: 3000", 2),
        ("nvidia.com/gpu: 2, rdma/hca: 4, nvidia.com/hostdev: 8", 2),
    ] {
        let resources = format!("limits: {{cpu: 64, {limits}}}");
        let xgboost = Case::with("xgboost").trainer("resourcesPerNode", &resources).rendered();
        assert_eq!(xgboost.var("DMLC_NUM_WORKER"), (2 * devices).to_string(), "{limits}");
        assert_eq!(torch_processes(&resources), "auto", "{limits}");
    }
}

#[test]
fn a_share_alone_is_no_device_and_draws_a_warning() {
    for share in ["aliyun.com/gpu-mem", "nvidia.com/gpumem", "koordinator.sh/gpu", "tencent.com/vgpu-core"] {
        let with = |framework| Case::with(framework).trainer("resourcesPerNode", &format!("limits: {{{share}: 50}}"));
        assert_eq!(with("xgboost").rendered_despite(Warning, "spec.trainer", share).var("DMLC_NUM_WORKER"), "2");
        assert_eq!(with("torch").rendered_despite(Warning, "spec.trainer", share).var("PET_NPROC_PER_NODE"), "1");
    }
}

#[test]
fn torchrun_counts_time_sliced_gpus_itself() {
    assert_eq!(torch_processes("limits: {cpu: 16, nvidia.com/gpu.shared: 4}"), "auto");
}

#[test]
fn a_result_that_no_pod_can_have_is_refused_at_the_jobs_field() {
    for (runtime, job, field, words) in [
        ("limits: {cpu: 2}", "requests: {cpu: 8}", "requests[cpu]", "request of 8 is above the runtime's limit of 2"),
        ("requests: {memory: 1Gi}", "limits: {memory: 1G}", "limits[memory]", "the runtime's request of 1Gi is above"),
        ("{requests: {a.io/gpu: 1}, limits: {a.io/gpu: 1}}", "limits: {a.io/gpu: 4}", "limits[a.io/gpu]", "differs"),
        ("{}", "requests: {nvidia.com/gpu: 1}", "requests[nvidia.com/gpu]", "needs an equal limit"),
        ("limits: {cpu: 1}", "requests: {hugepages-2Mi: 4Mi}", "requests[hugepages-2Mi]", "needs an equal limit"),
        ("{}", "limits: {hugepages-2Mi: 4Mi}", "limits[hugepages-2Mi]", "ask for memory too"),
        ("{}", "limits: {memory: 512m}", "limits[memory]", "thousandths"),
        ("{}", "limits: {memory: 16}", "limits[memory]", "add a unit"),
        ("{}", "limits: {gpu: 1}", "limits[gpu]", "nvidia.com/gpu"),
        ("{}", "requests: {memroy: 1Gi}", "requests[memroy]", r#"did you mean "memory"?"#),
        ("{}", "limits: {a.io/fpga: 500m}", "limits[a.io/fpga]", "whole number"),
        ("{}", "limits: {memory: 4GB}", "limits[memory]", "not a quantity"),
        ("{}", "requests: {cpu: -1}", "requests[cpu]", "negative"),
    ] {
        let case = Case::plain().container("resources", runtime).trainer("resourcesPerNode", job);
        case.refused(&format!("{PER_NODE}.{field}"), words);
    }
}

#[test]
fn limits_that_the_sdk_could_not_read_gain_one_that_limits_nothing() {
    let for_sdk = || Case::plain().runtime("metadata.labels", "{trainer.kubeflow.org/framework: torch}");
    let limits = |case: Case, given| {
        case.trainer("resourcesPerNode.limits", given).rendered().trainer()["resources"]["limits"].clone()
    };
    assert_eq!(limits(for_sdk(), "{memory: 1Gi}"), value("{memory: 1Gi, nvidia.com/mig-none: '0'}"));
    assert_eq!(limits(for_sdk(), "{amd.com/gpu: '1'}"), value("{amd.com/gpu: '1', nvidia.com/mig-none: '0'}"));
    for given in ["{memory: 1Gi, cpu: '1'}", "{nvidia.com/gpu: '1'}", "{nvidia.com/mig-1g.5gb: '1'}"] {
        assert_eq!(limits(for_sdk(), given), value(given));
    }
    assert_eq!(limits(Case::plain(), "{memory: 1Gi}"), value("{memory: 1Gi}"));

    let path = format!("{JOBS}[0].{POD}.containers[0].resources.limits");
    for_sdk().container("resources.limits", "{memory: 1Gi}").rendered_despite(Warning, &path, "SDK cannot read");
}
