//! Gang scheduling: a PodGroup for each set of pods that start together.

mod members;
mod requests;

use std::collections::BTreeMap;

use serde_json::{Value, json};
use trainyard_api::JsonObject;
use trainyard_api::jobset::{JobSet, JobSetSpec, ReplicatedJob};
use trainyard_api::podgroup::{PodGroup, QUEUE_ANNOTATION, Scheduler, is_named_for};
use trainyard_api::runtime::Runtime;
use trainyard_api::supervisor::MIN_NODES_VARIABLE;
use trainyard_api::syntax;
use trainyard_api::trainjob::TrainJob;

use crate::input::sources::{self, POD_SPEC};
use crate::jobs::layout::MAX_JOBS;
use crate::jobs::names;
use crate::problem::{Field, Problem, Problems, Severity};

const DEFAULT_TIMEOUT_SECONDS: i32 = 60;

/// Checks the JobSet as the patches left it, and puts its pods in their groups.
pub(crate) fn apply(job: &TrainJob, runtime: &Runtime, spec: &mut JobSetSpec, problems: &mut Problems) {
    let Some(scheduler) = Scheduler::of(runtime) else { return };
    for (index, replicated) in spec.replicated_jobs.iter().enumerate() {
        let field = Field::runtime_job(index);
        if matches!(replicated.pod().scheduler_name.as_deref(), None | Some("")) {
            let message = "the pods name no scheduler, and Kubernetes' own places each alone, whatever its PodGroup";
            let fix = format!("set it to the scheduler that runs {scheduler}, even if that is default-scheduler");
            problems.warning(field.child(POD_SPEC).child("schedulerName"), message, fix);
        }
        if let Some(own) = scheduler.group_of(&replicated.template.spec.template.metadata) {
            let message = format!("the pods join the job's own PodGroup, and not {own:?}");
            let fix = format!("remove {} from them, or podGroupPolicy from the runtime", scheduler.member_key());
            problems.warning(field.child("template.spec.template.metadata"), message, fix);
        }
    }
    if let Some(index) = members::late_launcher(runtime, spec) {
        let message = "the launcher is a node that starts after the gang, so two jobs can each hold their workers and find no room for it";
        problems.warning(
            Field::runtime_job(index),
            message,
            "remove its dependsOn and let its command wait for the workers, or turn runLauncherAsNode off",
        );
    }
    if scheduler == Scheduler::Volcano {
        check_queue(job, runtime, problems);
    }
    mark_members(job, runtime, spec);
    check_one_scheduler(scheduler, spec, problems);
}

/// A scheduler sees only those pods of a group that name it, and would wait for the others for ever.
fn check_one_scheduler(scheduler: Scheduler, spec: &JobSetSpec, problems: &mut Problems) {
    let mut by_group = BTreeMap::new();
    for (index, job) in spec.replicated_jobs.iter().enumerate() {
        let Some(name) = job.pod().scheduler_name.as_deref().filter(|name| !name.is_empty()) else { continue };
        let first = *by_group.entry(scheduler.group_of(&job.template.spec.template.metadata)).or_insert(name);
        if first != name {
            let message = format!("the pods are in one group with others that name scheduler {first:?}");
            let field = Field::runtime_job(index).child(POD_SPEC).child("schedulerName");
            problems.warning(field, message, "name the same scheduler in both");
        }
    }
}

fn check_queue(job: &TrainJob, runtime: &Runtime, problems: &mut Problems) {
    let named = named_queue(job, runtime);
    let own = job.metadata.annotations.as_ref().and_then(|it| it.get(QUEUE_ANNOTATION));
    if own.is_some_and(|own| named.as_ref().is_none_or(|(_, queue)| *queue != own)) {
        let fix = "move it to trainingRuntimeSpec.template.metadata.annotations, in one of spec.runtimePatches";
        problems.warning(Field::in_job("metadata").item("annotations", QUEUE_ANNOTATION), "has no effect here", fix);
    }
    if let Some((field, queue)) = named {
        let field = || field.item("metadata.annotations", QUEUE_ANNOTATION);
        if queue.is_empty() {
            problems.fatal(field(), "is empty", "name a Volcano queue, or remove it for the default one");
        } else {
            problems.check(Severity::Fatal, field, syntax::object_name(queue));
        }
    }
}

/// The Volcano queue that the JobSet ends up with, and the template that names it.
fn named_queue<'a>(job: &'a TrainJob, runtime: &'a Runtime) -> Option<(Field, &'a String)> {
    for (index, patch) in job.spec.runtime_patches.iter().enumerate().rev() {
        if let Some(queue) = patch.training_runtime_spec.template.metadata.annotations.get(QUEUE_ANNOTATION) {
            return Some((sources::patch_template(index), queue));
        }
    }
    let queue = runtime.spec.template.metadata.annotations.get(QUEUE_ANNOTATION)?;
    Some((Field::in_runtime("spec.template"), queue))
}

/// Gives each pod template the label or annotation that names its PodGroup.
pub(crate) fn mark_members(job: &TrainJob, runtime: &Runtime, spec: &mut JobSetSpec) {
    let Some(scheduler) = Scheduler::of(runtime) else { return };
    for (replicated, group) in spec.replicated_jobs.iter_mut().zip(members::group_names(names::of(job), runtime)) {
        scheduler.add_to_group(&mut replicated.template.spec.template.metadata, group);
    }
}

/// The groups that a JobSet's pods name, sized for the Jobs that are yet to finish.
pub(crate) fn groups(job: &TrainJob, runtime: &Runtime, jobset: &JobSet) -> Vec<PodGroup> {
    let Some(scheduler) = Scheduler::of(runtime) else { return Vec::new() };
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for replicated in &jobset.spec.replicated_jobs {
        let named = scheduler.group_of(&replicated.template.spec.template.metadata);
        if let Some(name) = named.filter(|name| is_named_for(name, names::of(job))) {
            groups.entry(name).or_default().push((replicated, pods_left(jobset, replicated)));
        }
    }
    let group = |(name, members): (&str, Vec<_>)| {
        let mut spec = shared_spec(runtime, jobset);
        spec.insert("minMember".into(), members::first_wave(&jobset.spec, &members).max(1).into());
        // Volcano reserves these at once, so an initializer that asked for its own could wait behind the trainer.
        let resources = requests::of_all(&members);
        if name == names::of(job) && !resources.is_empty() {
            spec.insert("minResources".into(), json!(resources));
        }
        scheduler.pod_group(job.child_metadata(name.into()), &spec)
    };
    groups.into_iter().map(group).collect()
}

/// An elastic job needs only its minimum.
fn pods_left(jobset: &JobSet, job: &ReplicatedJob) -> i32 {
    let done = jobset.counts_of(job).map_or(0, |counts| counts.succeeded);
    let min_nodes = job.step_container().and_then(|it| it.variable(MIN_NODES_VARIABLE)?.value.as_ref()?.parse().ok());
    job.replicas().saturating_sub(done).max(0).saturating_mul(min_nodes.unwrap_or(job.parallelism()))
}

/// The fields of the spec that all of a job's groups share.
fn shared_spec(runtime: &Runtime, jobset: &JobSet) -> JsonObject {
    let policy = runtime.spec.pod_group_policy.clone().unwrap_or_default();
    let fields = if let Some(volcano) = policy.volcano {
        vec![
            ("queue", json!(jobset.metadata.annotations.as_ref().and_then(|it| it.get(QUEUE_ANNOTATION)))),
            ("priorityClassName", json!(jobset.spec.replicated_jobs.iter().rev().find_map(priority_class))),
            ("networkTopology", json!(volcano.network_topology)),
        ]
    } else {
        let seconds = policy.coscheduling.and_then(|it| it.schedule_timeout_seconds);
        vec![("scheduleTimeoutSeconds", seconds.unwrap_or(DEFAULT_TIMEOUT_SECONDS).into())]
    };
    fields.into_iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| (name.into(), value)).collect()
}

fn priority_class(job: &ReplicatedJob) -> Option<&str> {
    job.pod().rest.get("priorityClassName").and_then(Value::as_str).filter(|name| !name.is_empty())
}

/// The priority classes that Volcano needs for a job on this runtime, each with the problem to report if it is missing.
pub fn priority_classes(runtime: &Runtime) -> Vec<(&str, Problem)> {
    if Scheduler::of(runtime) != Some(Scheduler::Volcano) {
        return Vec::new();
    }
    let mut classes = Vec::new();
    for (index, job) in runtime.spec.template.spec.replicated_jobs.iter().enumerate().take(MAX_JOBS) {
        let Some(name) = priority_class(job).filter(|name| syntax::object_name(name).is_ok()) else { continue };
        let field = Field::runtime_job(index).child(POD_SPEC).child("priorityClassName");
        let message = format!("there is no PriorityClass {name:?}");
        classes
            .push((name, Problem::new(Severity::Policy, field, message, "create it, or name one that exists".into())));
    }
    classes
}
