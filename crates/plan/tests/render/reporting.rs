//! What a pod gets in order to report its progress.

use serde_json::json;

use crate::support::{Case, value};

const AUDIENCE: &str = "trainer.kubeflow.org/v1alpha1/namespaces/team/trainjobs/demo/status";
const DIRECTORY: &str = "/var/run/secrets/kubeflow/trainer";

fn case() -> Case {
    Case::plain().without_shared_memory().reporting()
}

#[test]
fn each_regular_container_of_the_trainer_gets_the_url_the_authority_and_a_token() {
    let rendered = case()
        .pod("initContainers", "[{name: first, image: a}]")
        .pod("containers", "[{name: node, image: a}, {name: monitor, image: b}]")
        .extra_job("dataset-initializer", Some("dataset-initializer"))
        .rendered();
    let pod = rendered.pod(0);
    let url = format!("https://kubeflow-trainer-controller-manager.ops.svc:10443/apis/{AUDIENCE}");
    let variables = [("URL", url), ("CA_CERT", format!("{DIRECTORY}/ca.crt")), ("TOKEN", format!("{DIRECTORY}/token"))]
        .map(|(name, value)| json!({"name": format!("KUBEFLOW_TRAINER_SERVER_{name}"), "value": value}));
    for container in pod["containers"].as_array().unwrap() {
        assert!(container["env"].as_array().unwrap().ends_with(&variables));
        let mount = json!({"name": "kubeflow-trainer-token", "mountPath": DIRECTORY, "readOnly": true});
        assert_eq!(container["volumeMounts"], json!([mount]));
    }
    let sources = format!(
        "[{{serviceAccountToken: {{audience: {AUDIENCE}, expirationSeconds: 3600, path: token}}}}, \
         {{configMap: {{name: demo-tls-config, items: [{{key: ca.crt, path: ca.crt}}]}}}}]"
    );
    assert_eq!(pod["volumes"][0]["projected"]["sources"], value(&sources));
    assert!(!format!("{}{}", pod["initContainers"], rendered.pod(1)).contains("kubeflow"));
}

#[test]
fn a_users_own_variable_volume_and_mount_stand() {
    let rendered = case()
        .trainer("env", "[{name: KUBEFLOW_TRAINER_SERVER_URL, value: ''}]")
        .pod("volumes", "[{name: kubeflow-trainer-token, emptyDir: {}}]")
        .container("volumeMounts", &format!("[{{name: kubeflow-trainer-token, mountPath: {DIRECTORY}}}]"))
        .rendered();
    let pod = rendered.pod(0);
    assert_eq!(pod["containers"][0]["env"][2], json!({"name": "KUBEFLOW_TRAINER_SERVER_URL", "value": ""}));
    assert_eq!(
        pod["containers"][0]["volumeMounts"],
        json!([{"name": "kubeflow-trainer-token", "mountPath": DIRECTORY}])
    );
    assert_eq!(pod["volumes"][1]["name"], "kubeflow-trainer-token-2");
}
