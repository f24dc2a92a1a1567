//! `config/`, as the API server takes it.

use std::fs;

use serde_json::json;
use trainyard_e2e::{CHECKOUT, Json, Kind, Lab, parse};

use crate::{assert_contains, lab};

const OPERATOR: &str = "system:serviceaccount:kubeflow-system:kubeflow-trainer-controller-manager";

#[test]
fn the_operators_pod_is_admitted_under_the_restricted_standard() {
    let lab = lab();
    lab.set(Kind::Namespace, &lab.namespace, "metadata.labels", "{pod-security.kubernetes.io/enforce: restricted}");
    let file = fs::read_to_string(format!("{CHECKOUT}/config/deployment.yaml")).unwrap();
    let deployment = parse(file.split("\n---").next().unwrap());
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"}, "spec": deployment.at("spec.template.spec")})
        .with("spec.serviceAccountName", "default");
    let lax = pod.clone().with("spec.securityContext", "{}");
    lab.wait("the standard to be in force", || {
        lab.try_create(&lax, true).err().filter(|it| it.contains("PodSecurity"))
    });
    let admitted = lab.try_create(&pod, true).unwrap();
    assert_eq!(admitted.at("spec.containers.0.securityContext.readOnlyRootFilesystem"), true);
}

#[test]
fn the_operator_can_only_watch_pods_and_can_change_no_jobs_spec_and_read_no_secret_but_its_own() {
    let rights = lab().kubectl(&format!("auth can-i --list --as {OPERATOR}"));
    let of = |resource: &str| rights.lines().find(|line| line.split(' ').next() == Some(resource));
    assert_eq!([of("pods/exec"), of("*"), of("*.*")], [None; 3]);
    let only_writes = |line: &str| ["[create]", "[create update]"].iter().any(|verbs| line.ends_with(verbs));
    assert!(only_writes(of("secrets").unwrap()), "{rights}");
    assert_contains(of("pods").unwrap(), "[list watch]");
    let in_its_namespace = lab().kubectl(&format!("auth can-i --list --as {OPERATOR} -n kubeflow-system"));
    let secrets: Vec<_> =
        in_its_namespace.lines().filter(|line| line.starts_with("secrets ") && !only_writes(line)).collect();
    assert!(matches!(secrets[..], [only] if only.contains("[kubeflow-trainer-webhook-cert]")), "{secrets:?}");
    assert_contains(of("trainjobs.trainer.kubeflow.org").unwrap(), "[get list watch create delete]");
}

#[test]
fn an_operator_without_its_role_stops_at_once_with_the_fix() {
    let lab = lab();
    let nobody = lab.kubeconfig_of("default");
    let kubeconfig = format!("{}/{}", env!("CARGO_TARGET_TMPDIR"), lab.namespace);
    fs::write(&kubeconfig, nobody.to_string()).unwrap();
    let output = lab.trainyard().args(["run", "--kubeconfig", &kubeconfig]).output().unwrap();
    fs::remove_file(kubeconfig).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_contains(&String::from_utf8_lossy(&output.stderr), "config/rbac.yaml");
}

#[test]
fn kubernetes_roles_reach_jobs_and_runtimes_and_anyone_can_read_the_version() {
    let lab = lab();
    let verbs = |role: &str, resource: &str| {
        let rights = lab.kubectl(&format!("auth can-i --list --as system:serviceaccount:{}:{role}", lab.namespace));
        let lines = rights.lines().filter(|line| line.starts_with(&format!("{resource}.trainer")));
        let lines = lines.collect::<String>();
        ["list", "create"].map(|verb| lines.contains(verb))
    };
    for (role, of_jobs, of_runtimes) in [("view", false, false), ("edit", true, false), ("admin", true, true)] {
        lab.user_with(role);
        let all =
            ["trainjobs", "optimizationjobs", "trainingruntimes", "clustertrainingruntimes"].map(|it| verbs(role, it));
        assert_eq!(all, [[true, of_jobs], [true, of_jobs], [true, of_runtimes], [true, false]], "{role}");
    }
    let public = "get configmap kubeflow-trainer-public -n kubeflow-system --as anyone -o jsonpath={.data.*}";
    assert_eq!(lab.kubectl(public), "v2.4.0");
}

#[test]
fn an_old_finalizer_is_taken_off_runtimes_of_both_kinds_and_no_other() {
    let lab = Lab::alone();
    let stopped = lab.stop("operator");
    let metadata = json!({
        "name": lab.namespace, "labels": {"trainer.kubeflow.org/webhook-validation": "disabled"},
        "finalizers": ["trainer.kubeflow.org/resource-in-use", "example.com/other"],
    });
    let kinds = [Kind::TrainingRuntime, Kind::ClusterTrainingRuntime];
    for kind in kinds {
        lab.create(
            &lab.copy_of_runtime("torch").with("kind", &format!("{kind:?}")).with("metadata", &metadata.to_string()),
        );
        lab.delete(kind, &lab.namespace);
    }
    drop(stopped);
    for kind in kinds {
        lab.wait_for(kind, &lab.namespace, "metadata.finalizers", "[example.com/other]");
        lab.set(kind, &lab.namespace, "metadata.finalizers", "null");
    }
}
