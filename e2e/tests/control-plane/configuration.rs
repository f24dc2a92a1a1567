//! The fields of Kubeflow Trainer's Configuration that shape the servers.

use std::process::Stdio;

use trainyard_e2e::Lab;

use crate::certificate::SECRET;
use crate::job;

fn shakes_hands(lab: &Lab, version: &str) -> bool {
    let mut openssl = lab.in_cluster("openssl");
    openssl.args(["s_client", "-connect", "127.0.0.1:9443", version]).stdin(Stdio::null());
    openssl.output().unwrap().status.success()
}

fn status_of(lab: &Lab, path: &str) -> String {
    let request = format!(r"printf 'GET /{path} HTTP/1.0\r\n\r\n' | socat - TCP:127.0.0.1:8081,shut-none");
    let answer = lab.in_cluster("sh").args(["-c", &request]).output().unwrap();
    String::from_utf8(answer.stdout).unwrap().split(' ').nth(1).unwrap().into()
}

#[test]
fn the_oldest_tls_version_and_the_names_of_the_probes_are_honoured() {
    let lab = Lab::alone();
    assert!(shakes_hands(&lab, "-tls1_2"));
    let _configured = lab
        .configure_part("tls: {minVersion: '1.3'}\nhealth: {readinessEndpointName: /up, livenessEndpointName: alive}");
    assert_eq!(["-tls1_2", "-tls1_3"].map(|version| shakes_hands(&lab, version)), [false, true]);
    assert_eq!(["up", "alive", "readyz", "other"].map(|path| status_of(&lab, path)), ["200", "200", "200", "404"]);
}

#[test]
fn a_certificate_that_someone_else_manages_is_served_and_never_replaced() {
    let lab = Lab::alone();
    let data = || lab.kubectl(&format!("get {SECRET} -o jsonpath={{.data}}"));
    let _configured = lab.configure_part("certManagement: {enable: false}");
    // With no authority in it, the operator would issue its own anew.
    lab.kubectl(&format!(r#"patch {SECRET} -p {{"data":{{"ca.crt":null}}}}"#));
    let before = data();
    drop(lab.stop("operator"));
    lab.verdict(&job()).unwrap();
    assert_eq!(data(), before);
}
