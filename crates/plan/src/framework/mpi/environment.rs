//! An SSH server starts each session with an empty environment, so a rank on a worker would get none of its
//! container's variables. A hook writes them to a file, and the daemon that starts the ranks reads that first.
//!
//! Open MPI's own `mca_base_env_list` would forbid `-x`, cut values at `=`, and send each pod the launcher's values.

use serde_json::{Value, json};
use trainyard_api::pod::{Container, EnvVar, PodSpec};

use super::Pod;

const DIRECTORY: &str = "/trainyard/mpi";

fn own_hook(pod: &PodSpec) -> &Value {
    let lifecycle = pod.main_index().and_then(|main| pod.containers[main].rest.get("lifecycle"));
    lifecycle.map_or(&Value::Null, |lifecycle| &lifecycle["postStart"])
}

/// A container has only one `postStart` hook, so the user's can be chained after ours only if it is a command.
pub(super) fn can_save(workers: &PodSpec) -> bool {
    let hook = own_hook(workers);
    workers.main_index().is_some() && (hook.is_null() || hook["exec"]["command"].is_array())
}

/// The launcher's variables that make Open MPI's daemon on each worker read the saved file.
pub(super) fn launch_agents() -> [EnvVar; 3] {
    [
        EnvVar::literal("OMPI_MCA_orte_launch_agent", format!(". {DIRECTORY}/env; orted")),
        EnvVar::literal("PRTE_MCA_prte_launch_agent", format!(". {DIRECTORY}/env; prted")),
        // Open MPI 5's daemons may not start each other through such an agent, so the launcher starts them all.
        EnvVar::literal("PRTE_MCA_plm_ssh_no_tree_spawn", "1"),
    ]
}

fn save_statement() -> String {
    format!("export -p >{DIRECTORY}/env")
}

/// Lets a shell statement change the variables that a worker's ranks get. The user's own hook does not see them.
pub(crate) fn run_before_saving_variables(worker: &mut Container, statement: &str) {
    let script = worker.rest.get_mut("lifecycle").and_then(|it| it.pointer_mut("/postStart/exec/command/2"));
    if let Some(Value::String(script)) = script
        && let Some(rest) = script.strip_prefix(&save_statement())
    {
        *script = format!("({statement}; {}){rest}", save_statement());
    }
}

/// Adds the hook to a worker. A pod is not ready until its hook has ended, so the file is there when ranks start.
pub(super) fn save_for_ranks(pod: &mut Pod) {
    let Some(main) = pod.main else { return };
    if !can_save(pod.spec) {
        let message = "the workers have a postStart hook that is no command, so their variables do not reach the ranks";
        return pod.problems.warning(pod.field.clone(), message, "make it an exec hook, or pass each with mpirun -x");
    }
    let save = save_statement();
    let command = match own_hook(pod.spec)["exec"]["command"].as_array() {
        Some(own) => {
            let save_then_run = ["/bin/sh", "-c", &format!("{save} && exec \"$@\""), "sh"].map(Value::from);
            json!([save_then_run.as_slice(), own].concat())
        }
        None => json!(["/bin/sh", "-c", save]),
    };
    if let Value::Object(lifecycle) = pod.spec.containers[main].rest.entry("lifecycle").or_insert(json!({})) {
        lifecycle.insert("postStart".into(), json!({"exec": {"command": command}}));
    }
    // The volume is in memory, because variables can hold secrets.
    pod.mount("trainyard-mpi", ("emptyDir", json!({"medium": "Memory"})), DIRECTORY, "a place for its variables");
}
