//! The operator reads no Secret but its own, and an MPI job still mounts no keys but its own.

use std::fs;
use std::process::Output;

use serde_json::{Value, json};
use tempfile::NamedTempFile;
use trainyard_e2e::{BUSYBOX, Json, Kind, Lab, example, parse};

use crate::{assert_contains, lab};

const OPERATOR: &str = "system:serviceaccount:kubeflow-system:kubeflow-trainer-controller-manager";
const KEYS: &str = "j-mpi-ssh-auth";

/// It has the usual entries, so nothing but its origin is wrong with it.
fn strangers_keys() -> Value {
    parse("{apiVersion: v1, kind: Secret, type: kubernetes.io/ssh-auth}")
        .with("metadata.name", KEYS)
        .with("stringData", "{ssh-privatekey: stranger, ssh-publickey: stranger}")
}

/// A launcher alone, which prints the keys that it trusts.
fn job() -> Value {
    let trainer = json!({"numNodes": 1, "image": BUSYBOX, "command": ["cat", "/home/mpiuser/.ssh/authorized_keys"]});
    example("mpi").with("spec.trainer", &trainer.to_string())
}

fn as_operator(lab: &Lab, arguments: &str) -> Output {
    lab.try_kubectl(&format!("--as {OPERATOR} {arguments}"))
}

fn suspended(lab: &Lab) {
    lab.create(&job().with("spec.suspend", "true"));
    lab.wait_for_state("j", "Suspended");
}

fn assert_gets_keys_of_its_own(lab: &Lab) {
    assert_contains(&lab.logs_of_success("j", 1)[0], "ecdsa-sha2-nistp521 ");
}

#[test]
fn the_operator_may_read_no_secret_but_its_own() {
    let lab = lab();
    let may = |what: &str| as_operator(&lab, &format!("auth can-i {what}")).status.success();
    assert!(may("create secrets") && may("get secrets/kubeflow-trainer-webhook-cert -n kubeflow-system"));
    for verb in ["get", "list", "watch", "patch", "delete", "deletecollection"] {
        for what in ["secrets -A", "secrets -n kubeflow-system", "secrets/kubeflow-trainer-webhook-cert"] {
            assert!(!may(&format!("{verb} {what}")), "{verb} {what}");
        }
    }
    assert!(!may("create serviceaccounts --subresource=token"));
}

#[test]
fn the_operator_may_write_no_secret_but_a_jobs_keys_and_logs() {
    let lab = lab();
    // Its controller is another, so the job owns nothing but what the test gives it.
    let owner = lab.create(&example("torch").with("spec.managedBy", "kueue.x-k8s.io/multikueue"));
    let keys = strangers_keys().with(
        "metadata.ownerReferences",
        &format!(
            "[{{apiVersion: trainer.kubeflow.org/v1alpha1, kind: TrainJob, name: j, uid: {}}}]",
            owner.text("metadata.uid")
        ),
    );
    let token = keys
        .clone()
        .with("type", "kubernetes.io/service-account-token")
        .with("metadata.annotations", "kubernetes.io/service-account.name: default");
    let (other_name, unowned) = (keys.clone().with("metadata.name", "registry"), strangers_keys());
    let logs = keys.clone().with("type", "trainyard.dev/logs").with("metadata.name", "j-logs-0");
    let of_other_type = lab.create(&keys.clone().with("type", "Opaque").with("metadata.name", "j-logs-1"));
    let kept = lab.create(&logs.clone().with("metadata.name", "j-logs-2"));
    lab.create(&keys);
    for (verb, secret, is_allowed) in [
        ("create", keys.clone().with("metadata.name", "j-mpi-ssh-auth-u"), true),
        ("create", logs.clone(), true),
        ("create", logs.with("metadata.name", "registry"), false),
        ("create", token, false),
        ("create", other_name, false),
        ("create", unowned, false),
        ("replace", kept, true),
        ("replace", keys, false),
        ("replace", of_other_type, false),
    ] {
        let file = NamedTempFile::new().unwrap();
        fs::write(&file, secret.to_string()).unwrap();
        // Without `--raw`, kubectl reads an object before it replaces it.
        let name = if verb == "replace" { secret.text("metadata.name") } else { "" };
        let path = format!("/api/v1/namespaces/{}/secrets/{name}", lab.namespace);
        let answer = as_operator(&lab, &format!("{verb} --raw {path}?dryRun=All -f {}", file.path().display()));
        let is_refused = String::from_utf8_lossy(&answer.stderr).contains("no Secret but the SSH keys");
        assert_eq!((answer.status.success(), is_refused), (is_allowed, !is_allowed), "{secret}: {answer:?}");
    }
}

#[test]
fn a_job_passes_over_a_secret_that_has_the_name_of_its_keys() {
    let lab = Lab::with_pods();
    let strangers = lab.create(&strangers_keys());
    lab.create(&job());
    assert_gets_keys_of_its_own(&lab);
    assert_eq!(lab.get(Kind::Secret, KEYS), strangers);
}

#[test]
fn a_job_does_not_get_the_keys_that_its_predecessor_left() {
    let lab = Lab::with_pods();
    suspended(&lab);
    lab.set(Kind::Secret, KEYS, "metadata.finalizers", "[example.com/hold]");
    lab.delete(Kind::TrainJob, "j");
    lab.create(&job());
    assert_gets_keys_of_its_own(&lab);
    assert_contains(&lab.pods("j", "")[0].at("spec.volumes").to_string(), &format!("\"{KEYS}-"));
    lab.set(Kind::Secret, KEYS, "metadata.finalizers", "null");
}

#[test]
fn a_secret_that_takes_the_place_of_a_jobs_keys_is_not_mounted_and_they_come_back_once_it_goes() {
    let lab = Lab::with_pods();
    suspended(&lab);
    lab.delete(Kind::Secret, KEYS);
    lab.create(&strangers_keys());
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    assert_contains(lab.wait_for_reason("j", "KeyNotFound").text("status.diagnosis.message"), "-of-trainjob-");
    lab.delete(Kind::Secret, KEYS);
    assert_gets_keys_of_its_own(&lab);
}

#[test]
fn a_job_that_has_its_keys_resumes_although_no_more_secrets_may_be_created() {
    let lab = Lab::with_pods();
    suspended(&lab);
    let _refusal = lab.refuse("CREATE", "secrets");
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    assert_gets_keys_of_its_own(&lab);
}
