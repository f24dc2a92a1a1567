//! Turns an MPIJob into a launcher and its workers.

mod ssh;

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex::Regex;
use serde_json::{Value, json};
use trainyard_api::JsonObject;
use trainyard_plan::{MPI_HOSTFILE_VOLUME, MPI_KEYS_VOLUME, hostfile_name, ssh_secret_name};

use super::job::{Group, Job};
use super::runtime::with_pod;
use super::variables::literal;
use crate::commands::convert::json::{items, items_mut, take};
use crate::commands::convert::notes::Notes;

/// What a launcher can name that only the old operators gave it. Each has its cause and its fix.
const UNSUPPORTED: [(&str, &str, &str); 3] = [
    (
        "discover_hosts.sh",
        "lists the hosts of an elastic Horovod job, and an MPI job has a fixed size",
        "give horovodrun --hostfile /etc/mpi/hostfile, and no --min-np or --max-np",
    ),
    ("kubexec.sh", "started the ranks with kubectl, and they now start over SSH", "remove it"),
    ("/opt/kube", "held the kubectl that started the ranks, and they now start over SSH", "use ssh"),
];
/// The words that show another MPI in a job that does not name its own.
const OTHER_MPIS: [(&str, &str); 4] = [
    ("I_MPI_", "Intel MPI"),
    (".mpich", "MPICH"),
    ("HYDRA_HOST_FILE", "MPICH and Intel MPI"),
    ("mpiexec.hydra", "MPICH and Intel MPI"),
];
const ONLY_OPEN_MPI: &str = "use an image with Open MPI, or keep the job on its own operator, which can run alongside";

static SEEKS_WORKERS: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"grep [^|;&\n]*worker[^|;&\n]*hostfile|hostfile\S* *\| *grep [^|;&\n]*worker").ok());

pub(super) struct MpiFields {
    /// True for `v2beta1`. Under `v1` the launcher started the ranks with `kubectl exec`.
    pub uses_ssh: bool,
    pub run_launcher_as_worker: bool,
    names_open_mpi: bool,
    slots: u32,
    keys_directory: Option<String>,
}

impl MpiFields {
    pub fn read(spec: &mut JsonObject, uses_ssh: bool) -> Result<Self> {
        let mut names_open_mpi = false;
        // The second is the field's name in the first releases.
        for field in ["mpiImplementation", "mpiDistribution"] {
            let name = take::<Option<String>>(spec, "spec.", field)?.unwrap_or_default();
            ensure!(
                ["", "OpenMPI"].contains(&name.as_str()),
                "spec.{field}: {name} is not supported, only OpenMPI\n  fix: {ONLY_OPEN_MPI}"
            );
            names_open_mpi |= !name.is_empty();
        }
        // The launcher always waits for its workers, and the pods that have ended always stay.
        spec.remove("launcherCreationPolicy");
        spec.remove("cleanPodPolicy");
        Ok(Self {
            uses_ssh,
            names_open_mpi,
            run_launcher_as_worker: take(spec, "spec.", "runLauncherAsWorker")?,
            slots: take::<Option<u32>>(spec, "spec.", "slotsPerWorker")?.unwrap_or(1),
            keys_directory: take(spec, "spec.", "sshAuthMountPath")?,
        })
    }
}

pub(super) fn lay_out(job: &mut Job, runtime: &mut Value, trainjob: &mut Value, notes: &mut Notes) {
    let Job { mpi: Some(fields), groups, metadata, framework, .. } = job else { return };
    refuse_unsupported(fields, &groups[0], notes);
    // Under v1, a launcher that asked for GPUs ran ranks too.
    let limits = groups[0].pod.container.get("resources").and_then(|it| it["limits"].as_object());
    let has_gpus = limits.into_iter().flatten().any(|(name, count)| name.contains("gpu") && count != 0 && count != "0");
    let is_node = fields.run_launcher_as_worker || !fields.uses_ssh && has_gpus;
    let workers = groups.get(1).map(|workers| workers.replicas);
    let mut directory = fields.keys_directory.clone().unwrap_or(ssh::ROOTS_KEYS.into());
    if let [launcher, workers] = &mut groups[..] {
        if fields.uses_ssh {
            ssh::default_to_server(&mut workers.pod);
        } else {
            directory = ssh::replace_kubectl(launcher, workers, notes).into();
        }
        ssh::wait_for_server(&mut workers.pod);
    }

    let jobset = &mut runtime["spec"]["template"]["spec"];
    let shipped = jobset["replicatedJobs"].take();
    let mut jobs = Vec::new();
    for group in groups.iter_mut().rev() {
        group.pod.edit(|template| update_volumes(template, metadata.name.as_deref(), &group.field, notes));
        let old = old_variables(group.is_master, is_node || workers.is_none());
        let mut env = old.clone();
        let is_overridden = |name: &Value| group.is_master && framework.managed.iter().any(|managed| name == managed);
        for variable in &group.pod.env {
            if is_overridden(&variable["name"]) || old.iter().any(|set| set["name"] == variable["name"]) {
                notes
                    .warn(&format!("{}: env[{}]", group.field, variable["name"]), "is dropped: it is set for each pod");
            } else {
                env.push(variable.clone());
            }
        }
        let mut replicated = with_pod(&shipped[usize::from(group.is_master)], &group.pod, &env);
        if workers.is_none() {
            replicated.as_object_mut().map(|fields| fields.remove("dependsOn"));
        }
        jobs.push(replicated);
    }
    jobset["replicatedJobs"] = json!(jobs);
    runtime["spec"]["mlPolicy"]["mpi"] =
        json!({"mpiImplementation": "OpenMPI", "sshAuthMountPath": directory, "runLauncherAsNode": is_node});
    let size = (workers.unwrap_or(0) + u32::from(is_node)).max(1);
    trainjob["spec"]["trainer"] = json!({"numNodes": size, "numProcPerNode": fields.slots});
}

/// Refuses a script that needs one of the files that the old operators mounted, as they wrote it.
pub(super) fn refuse_old_files(script: &str, field: &str, notes: &mut Notes) {
    for (word, message, fix) in UNSUPPORTED.iter().filter(|(word, ..)| script.contains(word)) {
        notes.refuse(field, &format!("{word} {message}"), fix);
    }
    if SEEKS_WORKERS.as_ref().is_some_and(|pattern| pattern.is_match(script)) {
        notes.refuse(
            field,
            "looks for \"worker\" in the hostfile, and the workers have other names now",
            "look for -node-",
        );
    }
}

fn refuse_unsupported(fields: &MpiFields, launcher: &Group, notes: &mut Notes) {
    let text = launcher.pod.text().replace("\\n", "\n");
    refuse_old_files(&text, &launcher.field, notes);
    for (word, name) in OTHER_MPIS.iter().filter(|(word, _)| !fields.names_open_mpi && text.contains(word)) {
        let message = format!("{word} belongs to {name}, and Trainyard runs only Open MPI");
        notes.refuse(&launcher.field, &message, ONLY_OPEN_MPI);
    }
    if !fields.uses_ssh && text.contains("kubectl exec") {
        notes.refuse(&launcher.field, "kubectl exec needs a role that only the old operator gave it", "use ssh");
    }
}

/// The variables that the old operators set, beside Open MPI's.
fn old_variables(is_launcher: bool, launcher_has_ranks: bool) -> Vec<Value> {
    let mut env = vec![literal("K_MPI_JOB_ROLE", if is_launcher { "launcher" } else { "worker" })];
    if is_launcher && !launcher_has_ranks {
        // A CUDA image would otherwise show all of its node's GPUs to a launcher that asked for none.
        env.extend(["NVIDIA_VISIBLE_DEVICES", "NVIDIA_DRIVER_CAPABILITIES"].map(|name| literal(name, "")));
    }
    env
}

/// Points what named the old operator's keys and hostfile at the new ones.
fn update_volumes(template: &mut Value, job: Option<&str>, field: &str, notes: &mut Notes) {
    let pod = &mut template["spec"];
    for (old, new) in [("ssh-auth", MPI_KEYS_VOLUME), ("mpi-job-config", MPI_HOSTFILE_VOLUME)] {
        if items(&pod["volumes"]).iter().any(|volume| volume["name"] == old) {
            continue;
        }
        for list in ["initContainers", "containers"] {
            let mounts = items_mut(pod, list).flat_map(|container| items_mut(container, "volumeMounts"));
            mounts.filter(|mount| mount["name"] == old).for_each(|mount| mount["name"] = json!(new));
        }
    }
    if let Some(job) = job {
        let renamed =
            [("/secret/secretName", "ssh", ssh_secret_name(job)), ("/configMap/name", "config", hostfile_name(job))];
        for volume in items_mut(pod, "volumes") {
            for (path, suffix, new) in &renamed {
                if let Some(name) = volume.pointer_mut(path).filter(|name| **name == format!("{job}-{suffix}")) {
                    notes.warn(field, &format!("{name}, which the old operator made, becomes {new:?}"));
                    *name = json!(new);
                }
            }
        }
    }
}
