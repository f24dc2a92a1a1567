//! The SSH keys: one pair for each job, which is the user's key, the one authorized key and each host's key.

use k8s_openapi::api::core::v1::Secret;
use serde_json::json;
use trainyard_api::pod::PodSpec;
use trainyard_api::runtime::MpiPolicy;
use trainyard_api::trainjob::TrainJob;

use super::Pod;
use crate::input::role::MPI_KEYS_VOLUME;
use crate::jobs::names;

/// The entry of an MPI job's Secret that holds the private key, in PEM.
pub const PRIVATE_KEY: &str = "ssh-privatekey";
/// The entry that holds the public key, as a line of `authorized_keys`.
pub const PUBLIC_KEY: &str = "ssh-publickey";
const ROOTS_DIRECTORY: &str = "/root/.ssh";

/// The name of the Secret that holds the keys of the MPI job with this name.
pub fn name(job: &str) -> String {
    format!("{job}-mpi-ssh-auth")
}

pub(super) fn secret(job: &TrainJob) -> Secret {
    let type_ = Some("kubernetes.io/ssh-auth".into());
    Secret { metadata: job.child_metadata(name(names::of(job))), type_, immutable: Some(true), ..Secret::default() }
}

fn directory(policy: &MpiPolicy) -> &str {
    policy.ssh_auth_mount_path.as_deref().unwrap_or(ROOTS_DIRECTORY)
}

/// Whether the pod runs as root. If it sets no `runAsUser`, the directory of the keys shows who the image's user is.
fn is_root(policy: &MpiPolicy, pod: &PodSpec) -> bool {
    user(pod).map_or(directory(policy).starts_with("/root/"), |user| user == 0)
}

/// Keys that are in no home are copied to one by the pod, and say nothing of its user.
pub(super) fn may_be_root(policy: &MpiPolicy, pod: &PodSpec) -> bool {
    user(pod).map_or(!directory(policy).starts_with("/home/"), |user| user == 0)
}

fn user(pod: &PodSpec) -> Option<u64> {
    pod.user_of(pod.containers.get(pod.main_index().unwrap_or(0))?)
}

/// The mounted files belong to root. ssh refuses a key that its user owns and others can read, so root needs a private
/// mode. Any other user needs a mode that lets it read root's file.
pub(super) fn mount(job: &TrainJob, policy: &MpiPolicy, pod: &mut Pod) {
    let has_group = pod.spec.security_context.as_ref().is_some_and(|context| context.contains_key("fsGroup"));
    let is_root = is_root(policy, pod.spec);
    if is_root && has_group {
        let message = "with an fsGroup, Kubernetes lets that group read the SSH key, and then ssh refuses it to root";
        let fix = "set a runAsUser other than 0, or use a runtime with no fsGroup, which root does not need";
        pod.problems.warning(pod.field.child("securityContext.fsGroup"), message, fix);
    }
    let private = match (is_root, has_group) {
        (true, _) => 0o600,
        (false, true) => 0o640,
        (false, false) => 0o644,
    };
    let items =
        [(PRIVATE_KEY, "id_rsa", private), (PUBLIC_KEY, "id_rsa.pub", 0o644), (PUBLIC_KEY, "authorized_keys", 0o644)];
    let items = items.map(|(key, path, mode)| json!({"key": key, "path": path, "mode": mode}));
    let source = json!({"secretName": name(names::of(job)), "defaultMode": 0o400, "items": items});
    pod.mount(MPI_KEYS_VOLUME, ("secret", source), directory(policy), "the job's SSH keys");
}
