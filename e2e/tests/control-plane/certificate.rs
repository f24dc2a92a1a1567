//! The certificate that the operator issues for its webhooks.

use std::process::Stdio;

use trainyard_e2e::Lab;

use crate::job;

pub const SECRET: &str = "secret/kubeflow-trainer-webhook-cert -n kubeflow-system";
const VALIDATOR: &str = "validatingwebhookconfiguration/validator.trainer.kubeflow.org";

fn served(lab: &Lab) -> String {
    let mut openssl = lab.in_cluster("openssl");
    let output = openssl.args(["s_client", "-connect", "127.0.0.1:9443"]).stdin(Stdio::null()).output().unwrap();
    String::from_utf8(output.stdout).unwrap().split("-----").nth(2).unwrap().into()
}

#[test]
fn a_certificate_outlasts_a_restart_and_is_renewed_with_no_failed_request() {
    let lab = Lab::alone();
    let first = served(&lab);
    drop(lab.stop("operator"));
    assert_eq!(served(&lab), first);

    lab.kubectl(&format!(r#"patch {SECRET} -p {{"data":null}}"#));
    lab.wait("a new certificate", || {
        lab.verdict(&job()).unwrap();
        Some(served(&lab)).filter(|now| *now != first)
    });
    lab.verdict(&job()).unwrap();
}

#[test]
fn an_authority_that_was_wiped_from_a_webhook_is_put_back() {
    let lab = Lab::alone();
    let bundle = || lab.kubectl(&format!("get {VALIDATOR} -o jsonpath={{.webhooks[2].clientConfig.caBundle}}"));
    let before = bundle();
    assert_eq!(before, lab.kubectl(&format!(r"get {SECRET} -o jsonpath={{.data.ca\.crt}}")));
    lab.kubectl(&format!(
        r#"patch {VALIDATOR} --type=json -p [{{"op":"remove","path":"/webhooks/2/clientConfig/caBundle"}}]"#
    ));
    lab.wait("the authority", || (bundle() == before).then_some(()));
    lab.wait("the webhook", || lab.verdict(&job()).ok());
}
