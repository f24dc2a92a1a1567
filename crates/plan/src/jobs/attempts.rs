//! Tells the ranks which attempt they are, and decides whether a job can restart in place and be elastic.

use serde_json::json;
use trainyard_api::jobset::{ATTEMPT_LABEL, Dependency, JobSetSpec, ReplicatedJob};
use trainyard_api::pod::{EnvVar, REPLACED_CONDITION};
use trainyard_api::probe::wrapped_program;
use trainyard_api::runtime::{Runtime, Step};
use trainyard_api::settings::{MIN_NODES, Probe};
use trainyard_api::supervisor::{ATTEMPT_VARIABLE, IN_PLACE_VARIABLE, MIN_NODES_VARIABLE};

use crate::input::role::Role;
use crate::input::settings::ResolvedSettings;
use crate::problem::{Problems, Subject};

/// The label counts JobSet's restarts. A webhook adds Trainyard's own, when it creates a pod after one of those.
pub(crate) fn add_number(runtime: &Runtime, spec: &mut JobSetSpec) {
    let label = json!({"fieldRef": {"fieldPath": format!("metadata.labels['{ATTEMPT_LABEL}']")}});
    for job in spec.replicated_jobs.iter_mut().filter(|job| Role::of(runtime, job).trains()) {
        let pod = &mut job.template.spec.template.spec;
        if let Some(main) = pod.main_index() {
            let variable = EnvVar { name: ATTEMPT_VARIABLE.into(), value: None, value_from: Some(label.clone()) };
            pod.containers[main].add_default(variable);
        }
    }
}

/// This must come after the probe is added and the failure policy is set, since it needs both.
pub(crate) fn allow_restarts_in_place(
    settings: &ResolvedSettings,
    runtime: &Runtime,
    spec: &mut JobSetSpec,
    problems: &mut Problems,
) {
    let Some(index) = spec.replicated_jobs.iter().position(|job| job.step() == Some(Step::Trainer)) else { return };
    let obstacle = obstacle(settings.values.probe, runtime, spec, &spec.replicated_jobs[index]);
    let min_nodes = min_nodes(settings, obstacle, spec, &spec.replicated_jobs[index], problems);
    let job = &mut spec.replicated_jobs[index].template.spec;
    let Some(main) = job.template.spec.main_index().filter(|_| obstacle.is_none()) else { return };
    let trainer = &mut job.template.spec.containers[main];
    trainer.add_default(EnvVar::literal(IN_PLACE_VARIABLE, "true"));
    if let Some(min_nodes) = min_nodes {
        trainer.add_default(EnvVar::literal(MIN_NODES_VARIABLE, min_nodes.to_string()));
        // A webhook sets this condition. Without it, a disruption restarts the whole job, which needs no operator.
        let rule = json!({"action": "Ignore", "onPodConditions": [{"type": REPLACED_CONDITION, "status": "True"}]});
        if let Some(rules) = job.rest.get_mut("podFailurePolicy").and_then(|it| it["rules"].as_array_mut()) {
            rules.insert(0, rule);
        }
    }
}

/// What keeps the job from restarting in place, and the fix.
fn obstacle(
    probe: Probe,
    runtime: &Runtime,
    spec: &JobSetSpec,
    trainer: &ReplicatedJob,
) -> Option<(&'static str, &'static str)> {
    let is_torch = runtime.spec.ml_policy.as_ref().is_some_and(|policy| policy.torch.is_some());
    let container = trainer.step_container();
    let words: Vec<_> = container.iter().flat_map(|it| it.command.iter().chain(&it.args)).cloned().collect();
    if !is_torch {
        Some(("only a Torch job can change its number of nodes", "remove it, or use a Torch runtime"))
    } else if container.is_none_or(|it| it.variable("PET_MASTER_ADDR").is_none()) {
        Some(("torchtune cannot change its number of nodes", "remove it"))
    } else if probe == Probe::Never {
        Some(("an elastic job needs the probe", "remove trainyard.dev/probe: never"))
    } else if !spec.restarts_all_for_any_failure(trainer) {
        Some((
            "the runtime has failure rules of its own, which an elastic job would pass by",
            "use the failurePolicy and the podFailurePolicy of the runtime torch-distributed, or neither",
        ))
    } else if !(0..words.len()).any(|at| wrapped_program(&words[at..]).is_some()) {
        Some((
            "an elastic job needs the probe, which cannot start with this command",
            "give a command that begins with torchrun, python or a shell",
        ))
    } else {
        None
    }
}

fn min_nodes(
    settings: &ResolvedSettings,
    obstacle: Option<(&str, &str)>,
    spec: &JobSetSpec,
    trainer: &ReplicatedJob,
    problems: &mut Problems,
) -> Option<i32> {
    let (min_nodes, field) = (settings.values.min_nodes?, settings.annotation(MIN_NODES)?);
    let nodes = trainer.parallelism();
    let mut dependencies = spec.replicated_jobs.iter().flat_map(|job| &job.depends_on);
    if let Some((message, fix)) = obstacle {
        // A runtime alone has no command yet.
        let is_torch = trainer.step_container().is_some_and(|it| it.variable("PET_NNODES").is_some());
        let severity = if is_torch { problems.fatal_for_jobs() } else { crate::Severity::Fatal };
        problems.add(severity, field, message, fix);
    } else if min_nodes > nodes && field.subject == Subject::TrainJob {
        problems.fatal(field, format!("is more than the job's {nodes} nodes"), "lower it, or raise numNodes");
    } else if dependencies.any(|it| it.name == trainer.name && it.status == Dependency::COMPLETE) {
        let message = "another job of the runtime waits for all of the trainer's pods to complete";
        problems.fatal(field, message, "remove it, or use a runtime that ends with the trainer");
    }
    Some(min_nodes.min(nodes))
}
