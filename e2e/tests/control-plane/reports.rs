//! The progress protocol. Each request comes from a process with the pod's own variables, token and authority.

use std::fs;

use serde_json::{Value, json};
use trainyard_e2e::{CHECKOUT, Json, Kind, Lab, Phase, time_in};

use crate::causes::{assert_is_well, assert_says};
use crate::crashes::start;
use crate::hangs::{set, stalled};
use crate::{assert_contains, job, lab};

fn python(lab: &Lab, pod: &Value, script: &str, input: &str) -> String {
    let pod = pod.clone().with("spec.containers.0.command", &json!(["python", "-c", script]).to_string());
    let ended = lab.run_as_process(&pod.with("spec.containers.0.args", "[]"), input);
    assert_eq!(ended.code, 0, "{}", ended.log);
    ended.log
}

fn report_through_sdk(lab: &Lab, pod: &Value, percentage: u8) {
    let script = format!(
        "from kubeflow.trainer.backends.kubernetes.utils import update_trainjob_status as update\n\
         assert update({percentage}, 60, {{'loss': 0.25}})"
    );
    python(lab, pod, &script, "");
    lab.wait_for(Kind::TrainJob, "j", "status.trainerStatus.progressPercentage", &percentage.to_string());
}

/// The code and the body of each answer.
fn send(lab: &Lab, pod: &Value, requests: &[Value]) -> Vec<(u16, Value)> {
    let script = fs::read_to_string(format!("{CHECKOUT}/e2e/python/report.py")).unwrap();
    let answers = python(lab, pod, &script, &json!(requests).to_string());
    answers.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A request whose report has these fields.
fn request(mut fields: Value) -> Value {
    fields.as_object_mut().unwrap().entry("lastUpdatedTime").or_insert(time_in(0).into());
    json!({"body": json!({"trainerStatus": fields, "other": 1}).to_string()})
}

fn audience(lab: &Lab, job: &str) -> String {
    format!("trainer.kubeflow.org/v1alpha1/namespaces/{}/trainjobs/{job}/status", lab.namespace)
}

fn bearing(token: &str) -> Value {
    request(json!({"progressPercentage": 99})).with("authorization", &format!("Bearer {token}"))
}

#[test]
fn without_the_feature_gate_a_pod_gets_nothing_to_report_with() {
    let lab = lab();
    lab.create(&job());
    assert!(!lab.start_both_pods("j")[0].to_string().to_lowercase().contains("kubeflow_trainer_server"));
    assert!(lab.find(Kind::ConfigMap, "j-tls-config").is_none());
}

#[test]
fn the_sdk_reports_across_a_new_certificate_and_a_job_that_stops_is_stalled() {
    let lab = Lab::alone();
    let _gate = lab.take_reports();
    let pods = start(&lab, &lab.scheduled_runtime(), 2);
    report_through_sdk(&lab, &pods[0], 42);
    let stored = lab.get(Kind::TrainJob, "j");
    assert_eq!(stored.at("status.trainerStatus.metrics"), &json!([{"name": "loss", "value": "0.25"}]));
    let table = lab.kubectl("get trainjob j");
    let (head, row) = table.split_once('\n').unwrap();
    assert!(row[head.find("PROGRESS").unwrap()..].starts_with("42 "), "{table}");

    set(&lab, "progress-timeout", "2s");
    let job = stalled(&lab, "NoProgress-reports");
    assert_says(&job, "Stalled", "has reported no progress for 2s");
    assert_contains(job.text("status.diagnosis.message"), ", at 42%");
    assert_eq!(lab.log_reads("j"), 0);

    let authority = || lab.get(Kind::ConfigMap, "j-tls-config")["data"].clone();
    let before = authority();
    lab.kubectl(r#"patch secret kubeflow-trainer-webhook-cert --namespace kubeflow-system -p {"data":null}"#);
    lab.wait("the new authority", || (authority() != before).then_some(()));
    // No report is missed until the pods can have the new one.
    report_through_sdk(&lab, &pods[1], 43);
    assert_is_well(&lab);
}

#[test]
fn only_a_live_pod_of_the_job_may_report_and_only_what_can_be_stored() {
    let lab = Lab::alone();
    let _gate = lab.take_reports();
    let pods = start(&lab, &lab.scheduled_runtime(), 2);
    assert_is_well(&lab);
    lab.create(&job().with("metadata.name", "j-other"));
    let (stranger, own) = (&lab.wait_for_pending_pods("j-other", 2)[0], audience(&lab, "j"));
    let abroad = lab.neighbour("{}");
    abroad.create(&job());
    let metrics = |count, name: &str| json!({"metrics": vec![json!({"name": name, "value": "1"}); count]});
    let large = json!({"body": format!("{{}}{}", " ".repeat(65535))});
    let cases = [
        (403, bearing("garbage")),
        (403, request(json!({})).with("authorization", "''")),
        (403, bearing(&lab.token_of(stranger, &own))),
        (403, bearing(&abroad.token_of(&abroad.wait_for_pending_pods("j", 2)[0], &own))),
        (403, bearing(&lab.token_of(&pods[0], "https://kubernetes.default.svc"))),
        (403, bearing(lab.kubectl(&format!("create token default --audience={own}")).trim())),
        (403, request(json!({})).with("job", "j-other")),
        (404, bearing(&lab.token_of(&pods[0], &audience(&lab, "absent"))).with("job", "absent")),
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
    let answers = send(&lab, &pods[0], &cases.clone().map(|(_, request)| request));
    assert_eq!(answers.iter().map(|(code, _)| *code).collect::<Vec<_>>(), cases.map(|(code, _)| code), "{answers:?}");
    assert_eq!([answers[0].1.text("status"), answers[0].1.text("reason")], ["Failure", "Forbidden"]);
    // A pod whose reports are refused still shows that it is alive.
    lab.wait("the refused reports", || lab.get(Kind::TrainJob, "j").at("status.lastReportTime").as_str().map(drop));
    assert!(lab.after_another_look("j").at("status.trainerStatus").is_null());

    // A flood is a few writes, and the last report stands.
    let writes = || lab.calls_about("j").iter().filter(|call| call.starts_with("patch trainjobs")).count();
    let (before, began) = (writes(), std::time::Instant::now());
    let mut flood: Vec<_> = (0..=100).map(|percentage| request(json!({"progressPercentage": percentage}))).collect();
    flood.push(request(metrics(256, &"é".repeat(32))));
    let answers = send(&lab, &pods[0], &flood);
    assert!(answers.iter().all(|(code, _)| *code == 200) && answers[7].1.at("trainerStatus.progressPercentage") == 7);
    let stored = lab.wait_for(Kind::TrainJob, "j", "status.trainerStatus.metrics.255.value", "'1'");
    assert!(stored.at("status.trainerStatus.progressPercentage").is_null());
    assert!((writes() - before) as u64 <= 2 + began.elapsed().as_secs() / 5);

    // Its token is still valid, and known.
    let token = lab.token_of(&pods[1], &own);
    assert_eq!(send(&lab, &pods[0], &[bearing(&token)])[0].0, 200);
    lab.report(&pods[1..], Phase::Succeeded);
    lab.wait_for(Kind::TrainJob, "j", "status.readyNodes", "1");
    lab.wait("the refusal", || (send(&lab, &pods[0], &[bearing(&token)])[0].0 == 403).then_some(()));
    lab.report(&pods[..1], Phase::Succeeded);
    assert_eq!(lab.wait_for_state("j", "Complete").at("status.trainerStatus.progressPercentage"), 99);
}
