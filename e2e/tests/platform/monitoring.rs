//! The metrics as a real Prometheus scrapes them, the dashboard's queries, and the log.

use std::fs;

use serde_json::Value;
use trainyard_e2e::{CHECKOUT, Json, Kind, Lab, obedient, parse};

use crate::job;

/// The value of each series.
fn query(lab: &Lab, expression: &str) -> Vec<f64> {
    let answer = lab.run("promtool", &["query", "instant", "-o", "json", "http://127.0.0.1:9090", expression]);
    parse(&answer).as_array().into_iter().flatten().map(|series| series.text("value.1").parse().unwrap()).collect()
}

fn wait_until_true(lab: &Lab, expression: &str) {
    lab.wait(expression, || query(lab, expression).pop());
}

#[test]
fn prometheus_sees_the_jobs_and_each_query_of_the_dashboard_has_an_answer() {
    let lab = Lab::alone_with_pods();
    let replicas = lab.start_replicas("");
    let _prometheus = lab.start_prometheus();
    wait_until_true(&lab, "sum(up{job='trainyard'}) == 2");

    lab.create(&obedient(2).with("metadata.name", "well"));
    lab.wait_until_running("well", 2);
    lab.verdict(&job().with("spec.trainer.numNodes", "100001")).unwrap_err();
    // No other test asks for this kind.
    lab.patch_status(Kind::Node, "node0", &parse("capacity: {amd.com/gpu: '8'}"));
    let stuck = obedient(2).with("spec.trainer.image", "localhost/absent:1");
    let stuck = stuck.with("spec.trainer.resourcesPerNode", "{limits: {amd.com/gpu: 4}}");
    lab.create(&stuck.with("metadata.annotations", "{trainyard.dev/startup-timeout: 1s}"));
    for expression in [
        "sum(trainyard_jobs{state='Stalled', reason='ImagePullFailing'}) == 1",
        "sum(trainyard_jobs{state='Running', reason=''}) >= 1",
        "sum(trainyard_stalled_accelerators) == 8",
        "sum(trainyard_stalled_accelerator_seconds_total) >= 40",
        "sum(trainyard_lost_accelerator_seconds_total{reason='ImagePullFailing'}) >= 40",
        "sum(trainyard_held_accelerator_seconds_total) >= sum(trainyard_lost_accelerator_seconds_total)",
        "0 < max(trainyard_goodput_ratio) < 0.5",
        "sum(trainyard_time_to_running_seconds_count) == 1",
        "sum(trainyard_webhook_duration_seconds_count{webhook='validate-job', result='refused'}) == 1",
        "sum(trainyard_api_requests_total{verb='create', resource='jobsets', code='201'}) == 2",
        "sum(trainyard_reconciles_total{result='ok'}) > 2",
        "sum(trainyard_leader) == 1",
    ] {
        wait_until_true(&lab, expression);
    }
    // Only the one about the stalled job is on its way.
    wait_until_true(&lab, "count(ALERTS) == count(ALERTS{alertname='TrainyardStalledAccelerators'})");

    let dashboard = fs::read_to_string(format!("{CHECKOUT}/manifests/monitoring/dashboard.json")).unwrap();
    let dashboard: Value = serde_json::from_str(&dashboard).unwrap();
    let targets: Vec<_> = dashboard.items("panels").iter().flat_map(|panel| panel.items("targets")).collect();
    assert!(!targets.is_empty());
    for target in targets {
        let expression = target.text("expr").replace("$__rate_interval", "5m").replace("$__range", "1h");
        lab.wait(&expression, || query(&lab, &expression).into_iter().find(|value| value.is_finite()));
    }
    let (_, metrics) = lab.fetch("https://127.0.0.1:8451/metrics", None);
    assert!(!metrics.contains(&lab.namespace) && !metrics.contains("well"));

    // The new leader takes the counts over, and the old one withdraws its own.
    replicas.send(1, &["freeze"]);
    replicas.wait_for_leader(2);
    replicas.send(1, &["thaw"]);
    wait_until_true(&lab, "sum(up) == 2 unless sum(trainyard_jobs{pod='replica-1'})");
    wait_until_true(&lab, "trainyard_stalled_accelerators{pod='replica-2'} == 8 and on() sum(trainyard_leader) == 1");
    lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
    wait_until_true(&lab, "sum(trainyard_stalled_accelerators) == 0");
}

#[test]
fn each_line_of_the_log_about_a_job_names_it() {
    let lab = Lab::alone_with_pods();
    let replicas = lab.start_replicas("");
    let refusal = lab.refuse("CREATE", "events");
    lab.create(&job());
    lab.finish(&lab.wait_until_running("j", 2));
    lab.wait_for(Kind::TrainJob, "j", "status.state", "Complete");
    drop(refusal);
    let of_job = |line: &Value| [line.text("span.namespace"), line.text("span.job")] == [&lab.namespace, "j"];
    let log = replicas.log(1);
    for message in ["the job is Running", "cannot publish an Event"] {
        assert!(log.iter().any(|line| line["message"] == message && of_job(line)), "{log:?}");
    }
    assert!(
        log.iter().filter(|line| line.text("target").contains("reconcile")).all(|line| line.at("span.job").is_string())
    );
}
