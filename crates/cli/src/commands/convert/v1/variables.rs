//! The variables that a v1 script reads, made from what a TrainJob's pods have.

use serde_json::{Value, json};
use trainyard_api::jobset::{COMPLETION_INDEX, NAME_LABEL};
use trainyard_plan::COORDINATOR_PORT;

use super::elastic;
use super::framework::Policy;
use super::job::{Group, Job};
use super::trainjob::Layout;
use crate::commands::convert::json::{items, items_mut};
use crate::commands::convert::notes::Notes;

/// The variable that holds the job's name. The pods' addresses refer to it, so that the job can be renamed.
const NAME: &str = "TRAINYARD_JOB_NAME";

pub(super) fn literal(name: &str, value: impl Into<String>) -> Value {
    json!({"name": name, "value": value.into()})
}

pub(super) fn from_label(name: &str, label: &str) -> Value {
    json!({"name": name, "valueFrom": {"fieldRef": {"fieldPath": format!("metadata.labels['{label}']")}}})
}

fn port_of(group: &Group) -> String {
    group.pod.port.map_or(COORDINATOR_PORT.to_string(), |chosen| chosen.to_string())
}

/// The variables that the Training Operator would have set. With `has_managed`, the container gets the framework's own.
fn v1_variables(job: &Job, layout: Layout, has_managed: bool) -> Vec<Value> {
    let policy = job.framework.policy;
    let host = |rank| format!("{}.$({NAME})", layout.host(&format!("$({NAME})"), rank));
    let port = port_of(&job.groups[0]);
    let rank = |name, managed: &str| match layout {
        _ if has_managed => literal(name, format!("$({managed})")),
        // Each pod is a Job of its own, so its rank is JobSet's global index of that Job.
        Layout::SeparateWorkers => from_label(name, "jobset.sigs.k8s.io/job-global-index"),
        _ => from_label(name, COMPLETION_INDEX),
    };
    // torchrun hosts the store in the pod whose own host name this is, so it has no subdomain.
    let rendezvous = elastic::rendezvous(job, &layout.host(&format!("$({NAME})"), job.has_master().into()));
    let mut env = Vec::new();
    if policy != Policy::Torch || !has_managed || !rendezvous.is_empty() {
        env.push(from_label(NAME, NAME_LABEL));
    }
    env.extend(rendezvous.into_iter().map(|(name, value)| literal(name, value)));
    match policy {
        Policy::Torch => {
            if !has_managed {
                env.extend([
                    literal("PET_NNODES", job.size().to_string()),
                    literal("PET_NPROC_PER_NODE", job.processes.as_deref().unwrap_or("auto")),
                    rank("PET_NODE_RANK", ""),
                    literal("PET_MASTER_ADDR", host(0)),
                    literal("PET_MASTER_PORT", &port),
                ]);
            }
            let processes = job.process_count().filter(|count| *count > 1);
            let world = processes.map(|count| (i64::from(count) * i64::from(job.size())).to_string());
            env.extend([
                literal("RANK", "$(PET_NODE_RANK)"),
                literal("WORLD_SIZE", world.unwrap_or("$(PET_NNODES)".into())),
                literal("MASTER_ADDR", "$(PET_MASTER_ADDR)"),
                literal("MASTER_PORT", port),
            ]);
        }
        Policy::XgBoost => {
            env.extend([
                rank("RANK", "DMLC_TASK_ID"),
                literal("WORLD_SIZE", job.size().to_string()),
                literal("MASTER_ADDR", host(0)),
                literal("MASTER_PORT", port),
            ]);
            // LightGBM, which also runs as an XGBoostJob, reads these.
            if let Some(workers) = job.groups.get(1) {
                env.push(literal("WORKER_ADDRS", (1..job.size()).map(host).collect::<Vec<_>>().join(",")));
                env.push(literal("WORKER_PORT", port_of(workers)));
            }
        }
        Policy::Jax => env.extend([
            rank("PROCESS_ID", "JAX_PROCESS_ID"),
            literal("NUM_PROCESSES", job.size().to_string()),
            literal("COORDINATOR_ADDRESS", host(0)),
            literal("COORDINATOR_PORT", port),
        ]),
        Policy::Mpi => {}
    }
    env
}

/// The training container's variables. Those of v1 come first, so that the user's can refer to them.
pub(super) fn of(job: &Job, group: &Group, layout: Layout, notes: &mut Notes) -> Vec<Value> {
    let (mut env, own) = (v1_variables(job, layout, layout == Layout::OneJob), &group.pod.env);
    let is_users = |name: &Value| own.iter().any(|variable| variable["name"] == *name);
    // v1 gave no rank and no address to a PyTorchJob with no Master, so there the user's own values win.
    if job.framework.policy == Policy::Torch && !job.has_master() {
        env.retain(|variable| !is_users(&variable["name"]));
    }
    let mut taken: Vec<Value> = env.iter().map(|variable| variable["name"].clone()).collect();
    if layout == Layout::OneJob {
        taken.extend(job.framework.managed.iter().map(|name| json!(name)));
    }
    // Rendering sets this variable only in the trainer, so separate Workers need it written.
    let unbuffered = literal("PYTHONUNBUFFERED", "1");
    let is_helper = layout == Layout::SeparateWorkers && !group.is_master;
    if is_helper && !is_users(&unbuffered["name"]) && !group.pod.container.contains_key("envFrom") {
        env.push(unbuffered);
    }
    for variable in own {
        if taken.contains(&variable["name"]) {
            notes.warn(&format!("{}: env[{}]", group.field, variable["name"]), "is dropped: it is set for each pod");
        } else {
            env.push(variable.clone());
        }
    }
    env
}

/// The Training Operator gave its variables to the sidecars too.
pub(super) fn give_to_sidecars(job: &mut Job, layout: Layout) {
    let variables = v1_variables(job, layout, false);
    for sidecar in job.groups.iter_mut().flat_map(|group| items_mut(&mut group.pod.template["spec"], "containers")) {
        let own = items(&sidecar["env"]).iter().filter(|own| variables.iter().all(|it| it["name"] != own["name"]));
        sidecar["env"] = variables.iter().chain(own).cloned().collect();
    }
}
