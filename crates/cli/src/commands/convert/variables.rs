//! The variables that a v1 script reads, made from what a TrainJob's pods have.

use serde_json::{Value, json};
use trainyard_api::jobset::NAME_LABEL;
use trainyard_plan::COORDINATOR_PORT;

use super::Notes;
use super::framework::Policy;
use super::trainjob::{Layout, WORKERS};
use super::v1::{Group, Job};

/// The variable that holds the job's name. The pods' addresses refer to it, so that the job can be renamed.
const NAME: &str = "TRAINYARD_JOB_NAME";

fn literal(name: &str, value: impl Into<String>) -> Value {
    json!({"name": name, "value": value.into()})
}

fn from_label(name: &str, label: &str) -> Value {
    json!({"name": name, "valueFrom": {"fieldRef": {"fieldPath": format!("metadata.labels['{label}']")}}})
}

/// The DNS name of a rank, in a job of this name.
fn host(name: &str, layout: Layout, rank: u32) -> String {
    match (layout, rank) {
        (Layout::SeparateWorkers, 1..) => format!("{name}-{WORKERS}-{}-0.{name}", rank - 1),
        _ => format!("{name}-node-0-{rank}.{name}"),
    }
}

fn port_of(group: &Group) -> String {
    group.pod.port.map_or(COORDINATOR_PORT.to_string(), |chosen| chosen.to_string())
}

/// The variables that the Training Operator would have set.
fn v1_variables(job: &Job, layout: Layout) -> Vec<Value> {
    let (policy, is_one_job) = (job.framework.policy, layout == Layout::OneJob);
    let host = |rank| host(&format!("$({NAME})"), layout, rank);
    let port = port_of(&job.groups[0]);
    // With separate Workers, each pod is a Job of its own, so its rank is JobSet's global index of that Job.
    let rank = |name, managed: &str| match layout {
        Layout::OneJob => literal(name, format!("$({managed})")),
        Layout::SeparateWorkers => from_label(name, "jobset.sigs.k8s.io/job-global-index"),
    };
    let mut env = Vec::new();
    if policy != Policy::Torch || !is_one_job {
        env.push(from_label(NAME, NAME_LABEL));
    }
    match policy {
        Policy::Torch => {
            if !is_one_job {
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
            literal("NUM_PROCESSES", "$(JAX_NUM_PROCESSES)"),
            literal("COORDINATOR_ADDRESS", host(0)),
            literal("COORDINATOR_PORT", port),
        ]),
    }
    env
}

/// The training container's variables. Those of v1 come first, so that the user's can refer to them.
pub(super) fn of(job: &Job, group: &Group, layout: Layout, notes: &mut Notes) -> Vec<Value> {
    let (mut env, own) = (v1_variables(job, layout), &group.pod.env);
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
            notes.add(&format!("{}: env[{}]", group.field, variable["name"]), "is dropped: it is set for each pod");
        } else {
            env.push(variable.clone());
        }
    }
    env
}

/// Notes any text that still names a v1 pod or label. It is not rewritten, because the same text could be a path.
pub(super) fn note_old_names(job: &Job, layout: Layout, notes: &mut Notes) {
    let name = job.metadata.name.as_deref().unwrap_or_default();
    for group in &job.groups {
        let text = group.pod.assemble(&group.pod.env).to_string();
        for (role, rank) in [("master", 0), ("worker", u32::from(job.has_master()))] {
            if !name.is_empty() && text.contains(&format!("{name}-{role}-")) {
                let (old, new) = (format!("{name}-{role}-0"), host(name, layout, rank));
                notes.add(&group.field, &format!("names a v1 pod such as {old}, which is now {new}; correct that"));
            }
        }
        if text.contains("training.kubeflow.org/") {
            let message = format!("names a training.kubeflow.org/ label, which no pod has now; see {NAME_LABEL}");
            notes.add(&group.field, &message);
        }
    }
}
