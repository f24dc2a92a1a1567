//! The SSH server in an MPIJob's workers.

use serde_json::json;

use crate::commands::convert::json::items;
use crate::commands::convert::notes::Notes;
use crate::commands::convert::v1::job::Group;
use crate::commands::convert::v1::pod::Pod;
use crate::commands::convert::v1::variables::literal;

pub(super) const ROOTS_KEYS: &str = "/root/.ssh";
/// The home of any other user is not known.
const OTHERS_KEYS: &str = "/etc/mpi-keys";
const SSHD: &str = "/usr/sbin/sshd";
/// The port needs no root, and is not one that the node's or the user's own server is likely to have.
const PORT: u16 = 22022;
/// With these, ssh is called on the usual port and with the keys in the home directory. Each has its fix.
const OWN_CLIENTS: [(&str, &str); 3] = [
    ("horovodrun", "start the ranks with mpirun"),
    ("deepspeed ", "start the ranks with mpirun"),
    ("plm_rsh_agent", "remove that flag"),
];
/// This looks for the process, since only the image knows the port. It needs no program but the shell.
const HAS_SERVER: &str = r#"for f in /proc/[0-9]*/comm; do read -r name <"$f" && case $name in sshd | dropbear) exit 0 ;; esac; done 2>/dev/null; exit 1"#;

pub(super) fn default_to_server(workers: &mut Pod) {
    if workers.command_line().is_empty() {
        workers.container.insert("command".into(), json!([SSHD, "-De"]));
    }
}

/// The launcher starts once its workers are ready, and mpirun does not wait for them.
pub(super) fn wait_for_server(workers: &mut Pod) {
    let probe = json!({"exec": {"command": ["/bin/sh", "-c", HAS_SERVER]}, "periodSeconds": 2, "timeoutSeconds": 10});
    workers.container.entry("readinessProbe").or_insert(probe);
}

/// The user that logs in, which is root unless `runAsUser` says otherwise.
fn common_user(launcher: &Group, workers: &Group, notes: &mut Notes) -> u64 {
    let [client, server] = [launcher, workers].map(|group| {
        let context = &group.pod.template["spec"]["securityContext"];
        let mut contexts = group.pod.container.get("securityContext").into_iter().chain([context]);
        let user = contexts.find_map(|it| it["runAsUser"].as_u64()).unwrap_or(0);
        if user == 0 && !context["fsGroup"].is_null() {
            notes.refuse(
                &format!("{}.template.spec.securityContext.fsGroup", group.field),
                "lets that group read the key that the ranks now start with, and then SSH refuses it to root",
                "set a runAsUser other than 0, or remove fsGroup, which root does not need",
            );
        }
        user
    });
    if client != server {
        let message =
            format!("runs as user {client} and the workers as {server}, but it now logs in to them as itself");
        notes.refuse(&launcher.field, &message, "give both the same securityContext.runAsUser");
    }
    server
}

/// A `v1` job's image was not set up for SSH, so both ends get all their options here. Returns the keys' directory.
pub(super) fn replace_kubectl(launcher: &mut Group, workers: &mut Group, notes: &mut Notes) -> &'static str {
    let template = workers.pod.assemble(&[]);
    let pod = &template["spec"];
    let is_root = common_user(launcher, workers, notes) == 0;
    let keys = if is_root { ROOTS_KEYS } else { OTHERS_KEYS };

    let client = format!(
        "ssh -p {PORT} -i {keys}/id_rsa -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o LogLevel=ERROR"
    );
    let agents = ["OMPI_MCA_plm_rsh_agent", "PRTE_MCA_plm_ssh_agent"];
    launcher.pod.env.retain(|variable| agents.iter().all(|name| variable["name"] != *name));
    launcher.pod.env.extend(agents.map(|name| literal(name, &client)));

    let can_have_usual_port = is_root && pod["hostNetwork"] != true;
    let has_own_server = workers.pod.command_line().contains("sshd");
    let line = launcher.pod.command_line();
    if !can_have_usual_port
        && !has_own_server
        && let Some((word, fix)) = OWN_CLIENTS.iter().find(|(word, _)| line.contains(word))
    {
        let message = format!("{} calls ssh on port 22, which these workers cannot open", word.trim());
        notes.refuse(&launcher.field, &message, fix);
    }
    let usual_port = if can_have_usual_port && !has_own_server { " -p 22" } else { "" };
    let options = format!(
        "-f /dev/null -p {PORT}{usual_port} -h {keys}/id_rsa -o AuthorizedKeysFile={keys}/authorized_keys -o StrictModes=no -o PidFile=none"
    );
    let start =
        |flags: &str| json!(["/bin/sh", "-c", format!("mkdir -p /run/sshd 2>/dev/null; exec {SSHD} {flags}{options}")]);
    if items(&pod["containers"][0]["command"]).is_empty() {
        // The old operator also ignored the arguments of a worker with no command.
        workers.pod.container.remove("args");
        workers.pod.container.insert("command".into(), start("-De "));
    } else if pod["containers"][0]["lifecycle"].get("postStart").is_some() {
        let message =
            "the workers need an SSH server now, and their own command and postStart hook leave no place to start one";
        notes.refuse(&workers.field, message, "move the hook's work into the command, or remove the command");
    } else {
        let mut lifecycle = pod["containers"][0]["lifecycle"].as_object().cloned().unwrap_or_default();
        lifecycle.insert("postStart".into(), json!({"exec": {"command": start("")}}));
        workers.pod.container.insert("lifecycle".into(), lifecycle.into());
    }
    let text = format!(
        "an MPIJob of kubeflow.org/v1 now starts its ranks over SSH, so its image needs ssh and {SSHD}, and a runAsUser unless it runs as root"
    );
    notes.requirements.push(text);
    keys
}
