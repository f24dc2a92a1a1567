//! Makes the TrainJob, and a TrainingRuntime if the shipped one and a patch cannot hold its pods.

use std::collections::BTreeSet;
use std::hash::Hasher;

use anyhow::{Context, Result};
use fnv::FnvHasher;
use serde_json::{Value, json};
use trainyard_api::{API_VERSION, JsonObject};

use super::framework::Policy;
use super::pod::{CONTAINER, Pod, items};
use super::v1::Job;
use super::{Notes, run_policy, variables};
use crate::input::runtimes;

/// The name of the Workers' job, where they have one of their own.
pub(super) const WORKERS: &str = "worker";
const MANAGER: &str = "trainyard.dev/convert";
const MAX_RESTARTS: &str = "/spec/template/spec/failurePolicy/maxRestarts";
const TRAINER_FIELDS: [(&str, &str); 4] =
    [("args", "args"), ("command", "command"), ("image", "image"), ("resources", "resourcesPerNode")];
const CONTAINER_PATCH_FIELDS: [&str; 3] = ["name", "securityContext", "volumeMounts"];
/// `schedulerName` is left out, because Kubeflow Trainer v2.3 and Kueue do not know it in a patch.
const POD_PATCH_FIELDS: [&str; 10] = [
    "affinity",
    "containers",
    "imagePullSecrets",
    "nodeSelector",
    "schedulingGates",
    "securityContext",
    "serviceAccountName",
    "terminationGracePeriodSeconds",
    "tolerations",
    "volumes",
];
/// The CRD limits the lengths of a TrainJob's lists. The short ones hold at least this many items.
const SHORT_LIST: usize = 16;
const LONG_LIST: usize = 128;

/// How the ranks are laid out in jobs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// All ranks are pods of the trainer.
    OneJob,
    /// The Master is the trainer, and the Workers, whose template differs, are another job.
    SeparateWorkers,
}

pub(super) fn objects(job: &Job, notes: &mut Notes) -> Result<Vec<Value>> {
    let (first, layout) = (&job.groups[0], layout(job, notes));
    variables::note_old_names(job, layout, notes);
    let mut runtime = runtimes::shipped(job.framework.runtime)?;
    let shipped_limit =
        runtime.pointer(MAX_RESTARTS).and_then(Value::as_u64).context("the shipped runtime never restarts")?;
    let max_restarts = run_policy::max_restarts(job, shipped_limit, notes)?;
    let mut trainjob = json!({"apiVersion": API_VERSION, "kind": "TrainJob", "metadata": job.metadata, "spec": {}});
    job.run_policy.apply(&mut trainjob, notes);
    let env = variables::of(job, first, layout, notes);
    if layout == Layout::OneJob {
        trainjob["spec"]["trainer"] = counts(job, notes);
        // A TrainJob may not give a fixed value to a variable that torchrun sets, but a runtime may.
        let fixes_a_rank = job.framework.policy == Policy::Torch && env.iter().any(is_fixed_rank);
        if max_restarts == shipped_limit && !fixes_a_rank && fits_a_patch(&first.pod, &env) {
            trainjob["spec"]["runtimeRef"] = json!({"name": job.framework.runtime});
            put_in_trainjob(&first.pod, &env, &mut trainjob["spec"]);
            return Ok(vec![trainjob]);
        }
    }

    let jobset = &mut runtime["spec"]["template"]["spec"];
    jobset["failurePolicy"]["maxRestarts"] = json!(max_restarts);
    let shipped = jobset["replicatedJobs"][0].take();
    jobset["replicatedJobs"] = json!([with_pod(&shipped, &first.pod, &env)]);
    if layout == Layout::SeparateWorkers {
        let group = &job.groups[1];
        let mut workers = with_pod(&shipped, &group.pod, &variables::of(job, group, layout, notes));
        (workers["name"], workers["replicas"]) = (json!(WORKERS), json!(group.replicas));
        workers["template"] = json!({"spec": workers["template"]["spec"]});
        jobset["successPolicy"] = json!({"operator": "All", "targetReplicatedJobs": [shipped["name"]]});
        jobset["replicatedJobs"] = json!([jobset["replicatedJobs"][0], workers]);
        runtime["spec"]["mlPolicy"] = json!({"numNodes": 1});
    }
    make_namespaced(job, &mut runtime);
    trainjob["spec"]["runtimeRef"] = json!({"kind": runtime["kind"], "name": runtime["metadata"]["name"]});
    Ok(vec![runtime, trainjob])
}

fn layout(job: &Job, notes: &mut Notes) -> Layout {
    let [master, workers] = &job.groups[..] else { return Layout::OneJob };
    let Some(field) = master.pod.difference(&workers.pod) else { return Layout::OneJob };
    let message = "differs from the Master's, so the Workers are a job of their own, which the Kubeflow SDK and the \
                   search for hangs pass over; to avoid that, make the two templates equal";
    notes.add(&format!("{}.{field}", workers.field), message);
    Layout::SeparateWorkers
}

fn counts(job: &Job, notes: &mut Notes) -> Value {
    let mut trainer = json!({"numNodes": job.size()});
    match (job.process_count(), &job.processes) {
        (Some(count), _) => trainer["numProcPerNode"] = json!(count),
        (None, Some(_)) => notes.add("spec.nprocPerNode", "is dropped: torchrun starts one for each GPU, or else CPU"),
        (None, None) => {}
    }
    trainer
}

fn is_fixed_rank(variable: &Value) -> bool {
    let is_literal = variable.get("valueFrom").is_none() && !variable["value"].to_string().contains("$(");
    is_literal && ["RANK", "LOCAL_RANK", "WORLD_SIZE"].iter().any(|name| variable["name"] == *name)
}

fn fits_a_patch(pod: &Pod, env: &[Value]) -> bool {
    let (spec, container) = (&pod.template["spec"], json!(pod.container));
    let is_among = |name: &String, fields: &[&str]| fields.contains(&name.as_str());
    let is_patchable = |name| is_among(name, &CONTAINER_PATCH_FIELDS) || is_among(name, &TRAINER_FIELDS.map(|it| it.0));
    let mounts = items(&container["volumeMounts"]);
    let long_lists = [&container["args"], &container["command"], &spec["tolerations"], &spec["volumes"]];

    pod.container.keys().all(is_patchable)
        && container["image"].is_string()
        && container["resources"].get("claims").is_none()
        && spec.as_object().into_iter().flat_map(JsonObject::keys).all(|name| is_among(name, &POD_PATCH_FIELDS))
        && items(&spec["containers"]).is_empty()
        // A patch can mount each volume only once.
        && mounts.iter().map(|mount| mount["name"].to_string()).collect::<BTreeSet<_>>().len() == mounts.len()
        && long_lists.map(items).iter().chain([&env]).all(|list| list.len() <= LONG_LIST)
        && [&spec["imagePullSecrets"], &spec["schedulingGates"]].iter().all(|list| items(list).len() <= SHORT_LIST)
}

fn put_in_trainjob(pod: &Pod, env: &[Value], spec: &mut Value) {
    let (mut template, mut container) = (pod.template.clone(), pod.container.clone());
    spec["trainer"]["env"] = json!(env);
    for (field, in_trainer) in TRAINER_FIELDS {
        if let Some(value) = container.remove(field) {
            spec["trainer"][in_trainer] = value;
        }
    }
    if container.len() > 1 {
        template["spec"]["containers"] = json!([container]);
    } else {
        template["spec"].as_object_mut().map(|fields| fields.remove("containers"));
    }
    if template.as_object().into_iter().flatten().any(|(_, part)| *part != json!({})) {
        let jobs = json!([{"name": CONTAINER, "template": {"spec": {"template": template}}}]);
        let patch = json!({"template": {"spec": {"replicatedJobs": jobs}}});
        spec["runtimePatches"] = json!([{"manager": MANAGER, "trainingRuntimeSpec": patch}]);
    }
}

/// The shipped replicated job with the user's pod template. A field that the user does not set keeps the shipped value.
fn with_pod(shipped: &Value, pod: &Pod, env: &[Value]) -> Value {
    let (mut job, mut template) = (shipped.clone(), pod.assemble(env));
    for (field, value) in shipped["template"]["spec"]["template"]["spec"].as_object().into_iter().flatten() {
        if template["spec"].get(field).is_none() {
            template["spec"][field] = value.clone();
        }
    }
    job["template"]["spec"]["template"] = template;
    job
}

/// Turns the shipped runtime into the job's own TrainingRuntime. Its name ends in a digest of its spec, so that a
/// changed job never runs on the runtime of an earlier one.
fn make_namespaced(job: &Job, runtime: &mut Value) {
    const FRAMEWORK: &str = "trainer.kubeflow.org/framework";
    let mut digest = FnvHasher::default();
    digest.write(runtime["spec"].to_string().as_bytes());
    let stem = job.metadata.name.as_ref().or(job.metadata.generate_name.as_ref());
    let name = format!("{}-{:08x}", stem.map_or("", |it| it.trim_end_matches('-')), digest.finish() >> 32);
    runtime["kind"] = json!("TrainingRuntime");
    runtime["metadata"] = json!({"name": name, "labels": {FRAMEWORK: runtime["metadata"]["labels"][FRAMEWORK]}});
    if let Some(namespace) = &job.metadata.namespace {
        runtime["metadata"]["namespace"] = json!(namespace);
    }
}
