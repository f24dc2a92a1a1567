//! Makes the TrainJob, and a TrainingRuntime if the shipped one and a patch cannot hold its pods.

use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::{Value, json};
use trainyard_api::settings::{MAX_RESTARTS, MIN_NODES, PROCESSES_PER_NODE, RESOLVE_HOSTNAMES};
use trainyard_api::{API_VERSION, JsonObject};

use super::framework::Policy;
use super::job::Job;
use super::pod::{CONTAINER, Pod};
use super::runtime::{make_namespaced, with_pod};
use super::{elastic, gang, hostnames, labels, mpi, run_policy, variables};
use crate::commands::convert::json::{MANAGER, items, set_default};
use crate::commands::convert::notes::Notes;
use crate::input::runtimes;

/// The name of the Workers' job, where they have one of their own.
const WORKERS: &str = "worker";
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
    /// A launcher starts the ranks on the Workers.
    Mpi,
}

impl Layout {
    /// The host name of a node, in a job of this name.
    pub fn host(self, job: &str, rank: u32) -> String {
        match (self, rank) {
            (Self::SeparateWorkers, 1..) => format!("{job}-{WORKERS}-{}-0", rank - 1),
            _ => format!("{job}-node-0-{rank}"),
        }
    }
}

pub(super) fn objects(mut job: Job, notes: &mut Notes) -> Result<Vec<Value>> {
    let min_nodes = elastic::min_nodes(&mut job, notes);
    // A launcher starts after its workers' gang.
    let gang_size = min_nodes.unwrap_or((job.size() - u32::from(job.mpi.is_some())).max(1));
    let gang = gang::of(&mut job, gang_size, min_nodes.is_some(), notes);
    let layout = layout(&job, min_nodes.is_some(), notes);
    labels::carry_over(&mut job, layout, notes);
    hostnames::carry_over(&mut job, layout, notes);

    let mut runtime = runtimes::shipped(job.framework.runtime)?;
    let mut trainjob = json!({"apiVersion": API_VERSION, "kind": "TrainJob", "metadata": job.metadata, "spec": {}});
    job.run_policy.apply(&mut trainjob, notes);
    set_default(&mut trainjob, RESOLVE_HOSTNAMES, &"always");
    let max_restarts = run_policy::max_restarts(&job, notes);
    if runtime["spec"]["template"]["spec"]["failurePolicy"]["maxRestarts"] != max_restarts {
        set_default(&mut trainjob, MAX_RESTARTS, &max_restarts);
    }
    if let Some(least) = min_nodes {
        set_default(&mut trainjob, MIN_NODES, &least);
    }

    if layout == Layout::Mpi {
        mpi::lay_out(&mut job, &mut runtime, &mut trainjob, notes);
    } else {
        variables::give_to_sidecars(&mut job, layout);
        let (pod, env) = (&job.groups[0].pod, variables::of(&job, &job.groups[0], layout, notes));
        if layout == Layout::OneJob {
            set_counts(&job, &mut trainjob);
        }
        // A TrainJob may not give a fixed value to a variable that torchrun sets, but a runtime may.
        let fixes_a_rank = job.framework.policy == Policy::Torch && env.iter().any(is_fixed_rank);
        if layout == Layout::OneJob && gang.is_none() && !fixes_a_rank && fits_a_patch(pod, &env) {
            let name = job.framework.runtime;
            trainjob["spec"]["runtimeRef"] = json!({"name": name});
            put_in_trainjob(pod, &env, &mut trainjob["spec"]);
            notes
                .requirements
                .push(format!("the restarts come from {name}, which must be Trainyard's and not Kubeflow Trainer's"));
            return Ok(vec![trainjob]);
        }
        put_in_runtime(&job, layout, &env, &mut runtime, notes);
    }
    if let Some(gang) = gang {
        gang.put_in(&mut runtime);
    }
    make_namespaced(&job, &mut runtime);
    trainjob["spec"]["runtimeRef"] = json!({"kind": runtime["kind"], "name": runtime["metadata"]["name"]});
    notes.requirements.push("creating a TrainingRuntime takes the role admin in its namespace".into());
    Ok(vec![runtime, trainjob])
}

fn layout(job: &Job, is_elastic: bool, notes: &mut Notes) -> Layout {
    if job.mpi.is_some() {
        return Layout::Mpi;
    }
    let [master, workers] = &job.groups[..] else { return Layout::OneJob };
    let (field, cause, fix) = match master.pod.difference(&workers.pod) {
        Some(field) => (field, "differs from the Master's", "make the two templates equal"),
        None if labels::tell_apart(workers) => {
            ("template".into(), "reads a label that differs in the Master", "read RANK instead")
        }
        None => return Layout::OneJob,
    };
    let field = format!("{}.{field}", workers.field);
    if is_elastic {
        notes.refuse(
            &field,
            &format!("{cause}, and all pods of an elastic job are alike"),
            &format!("{fix}, or remove the Master"),
        );
    } else {
        let result = "the Workers are a job of their own, which the Kubeflow SDK and the search for hangs pass over";
        notes.warn(&field, &format!("{cause}, so {result}; to avoid that, {fix}"));
    }
    Layout::SeparateWorkers
}

fn set_counts(job: &Job, trainjob: &mut Value) {
    trainjob["spec"]["trainer"] = json!({"numNodes": job.size()});
    match (job.process_count(), &job.processes) {
        (Some(count), _) => trainjob["spec"]["trainer"]["numProcPerNode"] = json!(count),
        (None, Some(kind)) => set_default(trainjob, PROCESSES_PER_NODE, kind),
        (None, None) => {}
    }
}

/// `env` holds the variables of the first group.
fn put_in_runtime(job: &Job, layout: Layout, env: &[Value], runtime: &mut Value, notes: &mut Notes) {
    let jobset = &mut runtime["spec"]["template"]["spec"];
    let shipped = jobset["replicatedJobs"][0].take();
    jobset["replicatedJobs"] = json!([with_pod(&shipped, &job.groups[0].pod, env)]);
    if layout == Layout::SeparateWorkers {
        let group = &job.groups[1];
        let mut workers = with_pod(&shipped, &group.pod, &variables::of(job, group, layout, notes));
        (workers["name"], workers["replicas"]) = (json!(WORKERS), json!(group.replicas));
        workers["template"] = json!({"spec": workers["template"]["spec"]});
        jobset["successPolicy"] = json!({"operator": "All", "targetReplicatedJobs": [shipped["name"]]});
        jobset["replicatedJobs"] = json!([jobset["replicatedJobs"][0], workers]);
        runtime["spec"]["mlPolicy"] = json!({"numNodes": 1});
    }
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
