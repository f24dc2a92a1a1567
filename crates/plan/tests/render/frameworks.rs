//! The variables and the port by which ranks meet.

use trainyard_plan::Severity::{Policy, Warning};

use crate::support::{Case, JOBS, env_of, value};

const TORCH: [&str; 5] = [
    "PET_NNODES=2",
    "PET_NPROC_PER_NODE=1",
    "PET_NODE_RANK=<index>",
    "PET_MASTER_ADDR=demo-node-0-0.demo",
    "PET_MASTER_PORT=29500",
];

#[test]
fn each_framework_gets_its_variables_even_without_spec_trainer() {
    let jax = ["JAX_NUM_PROCESSES=2", "JAX_PROCESS_ID=<index>", "JAX_COORDINATOR_ADDRESS=demo-node-0-0.demo:29500"];
    let xgboost =
        ["DMLC_TRACKER_URI=demo-node-0-0.demo", "DMLC_TRACKER_PORT=29500", "DMLC_TASK_ID=<index>", "DMLC_NUM_WORKER=2"];
    for (framework, managed) in [("torch", &TORCH[..]), ("jax", &jax), ("xgboost", &xgboost)] {
        let rendered = Case::with(framework).rendered();
        assert_eq!(rendered.env(), [managed, &["PYTHONUNBUFFERED=1"]].concat());
        assert_eq!(rendered.trainer()["ports"], value("[{containerPort: 29500}]"));
    }
}

#[test]
fn a_plain_runtime_gets_no_rendezvous() {
    for case in [Case::plain(), Case::plain().runtime("spec.mlPolicy", "{}")] {
        let rendered = case.rendered();
        assert_eq!(rendered.env(), ["PYTHONUNBUFFERED=1"]);
        assert_eq!(rendered.trainer().get("ports"), None);
    }
}

#[test]
fn the_coordinator_address_uses_the_real_job_name_and_subdomain() {
    let despite_name = |case: &Case| case.rendered_despite(Warning, &format!("{JOBS}[0].name"), "SDK");
    for (framework, name, port) in [
        ("torch", "PET_MASTER_ADDR", ""),
        ("jax", "JAX_COORDINATOR_ADDRESS", ":29500"),
        ("xgboost", "DMLC_TRACKER_URI", ""),
    ] {
        let renamed = Case::with(framework).node("name", "worker");
        assert_eq!(despite_name(&renamed).var(name), format!("demo-worker-0-0.demo{port}"));
        let moved = renamed.runtime("spec.template.spec.network.subdomain", "mesh");
        assert_eq!(despite_name(&moved).var(name), format!("demo-worker-0-0.mesh{port}"));
    }
}

#[test]
fn the_jobs_node_count_reaches_the_variables() {
    for (framework, name) in [("torch", "PET_NNODES"), ("jax", "JAX_NUM_PROCESSES"), ("xgboost", "DMLC_NUM_WORKER")] {
        assert_eq!(Case::with(framework).trainer("numNodes", "5").rendered().var(name), "5");
    }
}

#[test]
fn unnamed_ports_all_survive() {
    let ports = "{containerPort: 80}, {containerPort: 81}, {containerPort: 29500, protocol: UDP}";
    let rendered = Case::with("torch").container("ports", &format!("[{ports}]")).rendered();
    assert_eq!(rendered.trainer()["ports"], value(&format!("[{ports}, {{containerPort: 29500}}]")));
}

#[test]
fn a_declared_coordinator_port_is_kept_as_it_is() {
    let ports = "[{name: meet, containerPort: 29500, protocol: TCP}]";
    assert_eq!(Case::with("jax").container("ports", ports).rendered().trainer()["ports"], value(ports));
}

#[test]
fn a_process_count_that_would_be_ignored_breaks_a_rule_unless_it_is_one() {
    for case in [Case::plain(), Case::with("jax"), Case::with("xgboost")] {
        case.clone().trainer("numProcPerNode", "4").rendered_despite(
            Policy,
            "spec.trainer.numProcPerNode",
            "no effect",
        );
        case.trainer("numProcPerNode", "1").rendered_despite(Warning, "spec.trainer.numProcPerNode", "no effect");
    }
}

fn injecting(targets: &str) -> Case {
    Case::with("torch")
        .pod("initContainers", "[{name: probe, image: base, env: [{name: OWN, value: $(PET_NNODES)}]}]")
        .pod("containers", "[{name: node, image: base}, {name: bystander, image: base}]")
        .extra_job("monitor", None)
        .runtime("spec.mlPolicy.torch.envInjection.targets", targets)
}

#[test]
fn env_injection_reaches_the_listed_containers_alone_and_opens_no_port() {
    let targets = "[{jobName: node, containerNames: [probe]}, {jobName: monitor, containerNames: [monitor]}]";
    let rendered = injecting(targets).without_shared_memory().rendered();
    assert_eq!(env_of(&rendered.pod(0)["initContainers"][0]), [&TORCH[..], &["OWN=$(PET_NNODES)"]].concat());
    assert_eq!(env_of(&rendered.pod(1)["containers"][0]), TORCH);
    assert_eq!(rendered.pod(1)["containers"][0].get("ports"), None);
    assert_eq!(rendered.pod(0)["containers"][1], value("{name: bystander, image: base}"));
}

#[test]
fn a_missing_injection_target_is_refused() {
    let target = "spec.mlPolicy.torch.envInjection.targets[0]";
    injecting("[{jobName: nodes, containerNames: [probe]}]")
        .refused(&format!("{target}.jobName"), r#""node", "monitor""#);
    injecting("[{jobName: monitor, containerNames: [probe]}]")
        .refused(&format!("{target}.containerNames[0]"), r#"no container "probe""#);
}

#[test]
fn the_setting_gives_torch_its_processes_unless_the_job_has_a_number() {
    let with = |value| {
        let case = Case::with("torch").container("resources.limits", "{cpu: 3, nvidia.com/gpu: 4}");
        case.runtime_setting("processes-per-node", value)
    };
    let processes = |case: Case| case.rendered().var("PET_NPROC_PER_NODE");
    assert_eq!(["auto", "cpu", "gpu", "2"].map(with).map(processes), ["auto", "3", "gpu", "2"]);
    assert_eq!(processes(with("2").trainer("numProcPerNode", "5")), "5");
    assert_eq!(processes(with("2").setting("processes-per-node", "auto")), "auto");
    let field = "metadata.annotations[trainyard.dev/processes-per-node]";
    with("0").refused(field, "not a number of processes");
    Case::with("jax").setting("processes-per-node", "2").rendered_despite(Policy, field, "outside Torch");
}
