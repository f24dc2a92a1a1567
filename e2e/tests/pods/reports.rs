//! The progress protocol. Each request comes from inside a pod, with its own variables, token and authority.

use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, POD, assert_contains, obedient, time_in};

use crate::causes::{assert_is_well, assert_says};
use crate::hangs::{set, stalled};
use crate::job;

/// The pods have Python, and the SDK from the node.
fn start(lab: &Lab) -> Vec<Value> {
    let tools = lab.client_tools();
    let runtime = lab
        .quick_runtime()
        .with(&format!("{POD}.volumes"), &json!([{"name": "sdk", "hostPath": {"path": tools}}]).to_string())
        .with(
            &format!("{POD}.containers.0.volumeMounts"),
            &json!([{"name": "sdk", "mountPath": tools, "readOnly": true}]).to_string(),
        );
    lab.submit_with(&runtime, job().with("spec.trainer.image", "localhost/ml:1"));
    lab.wait_until_running("j", 2)
}

fn report_through_sdk(lab: &Lab, pod: &Value, percentage: u8) {
    let script = format!(
        "from kubeflow.trainer.backends.kubernetes.utils import update_trainjob_status as update\n\
         assert update({percentage}, 60, {{'loss': 0.25}})"
    );
    lab.exec_with_input(pod, &[lab.client_tools().join("bin/python").to_str().unwrap()], &script);
    lab.wait_for(Kind::TrainJob, "j", "status.trainerStatus.progressPercentage", &percentage.to_string());
}

/// A request whose report has these fields.
fn request(mut fields: Value) -> Value {
    fields.as_object_mut().unwrap().entry("lastUpdatedTime").or_insert(time_in(0).into());
    json!({"body": json!({"trainerStatus": fields, "other": 1}).to_string()})
}

fn bearing(token: &str) -> Value {
    request(json!({"progressPercentage": 99})).with("authorization", &format!("Bearer {token}"))
}

#[test]
fn without_the_feature_gate_a_pod_gets_nothing_to_report_with() {
    let lab = Lab::with_pods();
    lab.create(&job());
    assert!(!lab.wait_until_running("j", 2)[0].to_string().to_lowercase().contains("kubeflow_trainer_server"));
    assert!(lab.find(Kind::ConfigMap, "j-tls-config").is_none());
}

#[test]
fn the_sdk_reports_across_a_new_certificate_and_a_job_that_stops_is_stalled() {
    let lab = Lab::alone_with_pods();
    let _gate = lab.take_reports();
    let pods = start(&lab);
    report_through_sdk(&lab, &pods[0], 42);
    let stored = lab.get(Kind::TrainJob, "j");
    assert_eq!(stored.at("status.trainerStatus.metrics"), &json!([{"name": "loss", "value": "0.25"}]));
    let table = lab.kubectl("get trainjob j");
    let (head, row) = table.split_once('\n').unwrap();
    assert!(row[head.find("PROGRESS").unwrap()..].starts_with("42 "), "{table}");

    assert_eq!(lab.log_reads("j"), 0);
    set(&lab, "progress-timeout", "2s");
    let job = stalled(&lab, "NoProgress-reports");
    assert_says(&job, "Stalled", "has reported no progress for 2s");
    assert_contains(job.text("status.diagnosis.message"), ", at 42%");
    assert!(lab.log_reads("j") <= 2, "each log is read only to be kept");

    let authority = || lab.get(Kind::ConfigMap, "j-tls-config")["data"].clone();
    let before = authority();
    lab.kubectl(r#"patch secret kubeflow-trainer-webhook-cert --namespace kubeflow-system -p {"data":null}"#);
    lab.wait("the new authority", || (authority() != before).then_some(()));
    // A kubelet refreshes a pod's volumes once a minute, and when the pod changes.
    let has_it = |file: String| authority().as_object().unwrap().values().any(|it| *it == file);
    lab.wait("the pod to have it", || {
        lab.set(Kind::Pod, pods[1].text("metadata.name"), "metadata.annotations.poked", &format!("'{}'", time_in(0)));
        has_it(lab.exec(&pods[1], "cat $KUBEFLOW_TRAINER_SERVER_CA_CERT")).then_some(())
    });
    // No report is missed until the pods can have the new one.
    report_through_sdk(&lab, &pods[1], 43);
    assert_is_well(&lab);
}

#[test]
fn only_a_live_pod_of_the_job_may_report_and_only_what_can_be_stored() {
    let lab = Lab::alone_with_pods();
    let _gate = lab.take_reports();
    let pods = start(&lab);
    lab.create(&obedient(1).with("metadata.name", "j-other"));
    let (stranger, own) = (&lab.running_pods("j-other", 1)[0], lab.audience_of("j"));
    let abroad = lab.neighbour("{}");
    abroad.create(&obedient(1));
    let metrics = |count, name: &str| json!({"metrics": vec![json!({"name": name, "value": "1"}); count]});
    let large = json!({"body": format!("{{}}{}", " ".repeat(65535))});
    let cases = [
        (403, bearing("garbage")),
        (403, request(json!({})).with("authorization", "''")),
        (403, bearing(&lab.token_of(stranger, &own))),
        (403, bearing(&abroad.token_of(&abroad.running_pods("j", 1)[0], &own))),
        (403, bearing(&lab.token_of(&pods[0], "https://kubernetes.default.svc"))),
        (403, bearing(lab.kubectl(&format!("create token default --audience={own}")).trim())),
        (403, request(json!({})).with("job", "j-other")),
        (404, bearing(&lab.token_of(&pods[0], &lab.audience_of("absent"))).with("job", "absent")),
        (404, request(json!({})).with("method", "PUT")),
        (413, large.clone()),
        (413, large.with("chunked", "true")),
        (422, json!({"body": "{} {}"})),
        (422, request(json!({"progressPercentage": 101}))),
        (422, request(json!({"estimatedRemainingSeconds": -1}))),
        (422, request(json!({"lastUpdatedTime": null}))),
        (422, request(json!({"lastUpdatedTime": "-000001-01-01T00:00:00Z"}))),
        (422, request(metrics(257, "loss"))),
        (422, request(metrics(1, &"é".repeat(65)))),
        (200, json!({"body": "{}"})),
    ];
    let answers = lab.send_reports(&pods[0], &cases.clone().map(|(_, request)| request));
    assert_eq!(answers.iter().map(|(code, _)| *code).collect::<Vec<_>>(), cases.map(|(code, _)| code), "{answers:?}");
    assert_eq!([answers[0].1.text("status"), answers[0].1.text("reason")], ["Failure", "Forbidden"]);
    // A pod whose reports are refused still shows that it is alive.
    lab.wait("the refused reports", || lab.get(Kind::TrainJob, "j").at("status.lastReportTime").as_str().map(drop));
    assert!(lab.after_another_reconcile("j").at("status.trainerStatus").is_null());

    // A flood is a few writes, and the last report stands.
    let writes = || lab.calls_about("j").iter().filter(|call| call.starts_with("patch trainjobs")).count();
    let (before, began) = (writes(), std::time::Instant::now());
    let mut flood: Vec<_> = (0..=100).map(|percentage| request(json!({"progressPercentage": percentage}))).collect();
    flood.push(request(metrics(256, &"é".repeat(32))));
    let answers = lab.send_reports(&pods[0], &flood);
    assert!(answers.iter().all(|(code, _)| *code == 200) && answers[7].1.at("trainerStatus.progressPercentage") == 7);
    let stored = lab.wait_for(Kind::TrainJob, "j", "status.trainerStatus.metrics.255.value", "'1'");
    assert!(stored.at("status.trainerStatus.progressPercentage").is_null());
    assert!((writes() - before) as u64 <= 2 + began.elapsed().as_secs() / 5);

    // Its token is still valid, and known.
    let token = lab.token_of(&pods[1], &own);
    assert_eq!(lab.send_reports(&pods[0], &[bearing(&token)])[0].0, 200);
    lab.finish(&pods[1..]);
    lab.wait_for(Kind::TrainJob, "j", "status.readyNodes", "1");
    lab.wait("the refusal", || (lab.send_reports(&pods[0], &[bearing(&token)])[0].0 == 403).then_some(()));
    lab.finish(&pods[..1]);
    assert_eq!(lab.wait_for_state("j", "Complete").at("status.trainerStatus.progressPercentage"), 99);
}
