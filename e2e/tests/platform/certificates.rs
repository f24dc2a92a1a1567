//! New certificates on two replicas.

use std::fs;

use serde_json::json;
use trainyard_e2e::Lab;

use crate::with_no_submission_refused;

const SECRET: &str = "secret/kubeflow-trainer-webhook-cert";
const HOST: &str = "kubeflow-trainer-controller-manager.kubeflow-system.svc";

fn served(lab: &Lab) -> [String; 2] {
    ["127.0.0.1:9451", "127.0.0.1:9452"]
        .map(|address| lab.run("openssl", &["s_client", "-connect", address]).split("-----").nth(2).unwrap().into())
}

fn patch(lab: &Lab, object: &str, kind: &str, patch: &serde_json::Value) {
    lab.run("kubectl", &["-n", "kubeflow-system", "patch", object, "--type", kind, "-p", &patch.to_string()]);
}

/// The API server keeps its connections, so only a replica's restart shows that it trusts the new one.
fn assert_rotates(lab: &Lab, rotate: impl FnOnce(), restart: impl FnOnce()) {
    let [before, _] = served(lab);
    with_no_submission_refused(lab, || {
        rotate();
        lab.wait("both to serve the new one", || Some(served(lab)).filter(|[a, b]| a == b && *a != before));
        restart();
    });
}

#[test]
fn the_operators_own_is_renewed_once_for_both_and_fails_no_request() {
    let lab = Lab::alone();
    let replicas = lab.start_replicas("");
    assert_rotates(
        &lab,
        || patch(&lab, SECRET, "merge", &json!({"data": null})),
        || replicas.send(1, &["withdraw", "stop", "start", "join"]),
    );
    let lines = [replicas.log(1), replicas.log(2)].concat();
    assert_eq!(lines.iter().filter(|line| line["message"] == format!("issued a certificate for {HOST}")).count(), 1);
}

#[test]
fn one_that_is_renewed_as_cert_manager_does_fails_no_request() {
    let lab = Lab::alone();
    let replicas = lab.start_replicas("certManagement: {enable: false}");
    let path = |name: &str| lab.cluster_file(name).to_str().unwrap().to_owned();
    let read = |name: &str| fs::read_to_string(path(name)).unwrap();
    // An RSA key in its older form, from an authority that stays.
    let issue = || {
        lab.run("openssl", &["genrsa", "-traditional", "-out", &path("issued.key"), "2048"]);
        let request = format!(
            "req -x509 -subj /CN=issued -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:{HOST} -key"
        );
        let files = [&path("issued.key"), "-CA", &path("ca.crt"), "-CAkey", &path("ca.key")].map(str::to_owned);
        let certificate =
            lab.run("openssl", &request.split(' ').chain(files.iter().map(String::as_str)).collect::<Vec<_>>());
        let data = json!({"ca.crt": read("ca.crt"), "tls.crt": certificate, "tls.key": read("issued.key")});
        patch(&lab, SECRET, "merge", &json!({"stringData": data}));
    };
    let bundle = lab.run("base64", &["-w0", &path("ca.crt")]);
    for (webhooks, count) in [
        ("mutatingwebhookconfiguration/defaulter.trainer.kubeflow.org", 3),
        ("validatingwebhookconfiguration/validator.trainer.kubeflow.org", 4),
    ] {
        let step = |at| json!({"op": "add", "path": format!("/webhooks/{at}/clientConfig/caBundle"), "value": bundle});
        patch(&lab, webhooks, "json", &(0..count).map(step).collect());
    }
    let [own, _] = served(&lab);
    issue();
    lab.wait("the first one", || Some(served(&lab)).filter(|both| !both.contains(&own)));
    lab.wait_for_webhooks();
    assert_rotates(&lab, issue, || replicas.send(1, &["withdraw", "stop", "start", "join"]));
    patch(&lab, SECRET, "merge", &json!({"data": null}));
}
