//! Clients that are slow, idle, too large or not allowed.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use trainyard_e2e::{Json, Lab};

use crate::{assert_contains, job};

const METRICS: &str = "https://127.0.0.1:8443/metrics";

#[test]
fn a_crowd_of_idle_and_slow_clients_keeps_nobody_else_out() {
    let lab = Lab::alone_with_pods();
    let _gate = lab.take_reports();
    let mut crowd = lab.script("crowd").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut says = BufReader::new(crowd.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!([says.next().unwrap(), says.next().unwrap()], ["413", "6000"]);

    let large = job().with("metadata.annotations.note", &"x".repeat(200_000));
    lab.create(&large);
    lab.wait_until_running("j", 2);
    assert_eq!(lab.fetch("http://127.0.0.1:8081/readyz", None).0, 200);
    assert_eq!(lab.fetch("https://127.0.0.1:10443/", None).0, 404);
    let (_, metrics) = lab.fetch(METRICS, None);
    for (server, too_many) in
        [("webhook", 600 - 400), ("reports", 4200 - 4096), ("metrics", 600 - 32), ("health", 600 - 32)]
    {
        let series = format!("trainyard_connections_dropped_total{{server=\"{server}\"}} ");
        let dropped: u32 = metrics.lines().find_map(|line| line.strip_prefix(&series)).unwrap().parse().unwrap();
        assert!(dropped >= too_many, "{server} dropped {dropped}");
    }

    drop(crowd.stdin.take());
    assert_eq!(says.next().unwrap(), "408");
    assert!(crowd.wait().unwrap().success());
}

#[test]
fn the_default_port_of_the_metrics_gives_way_to_one_that_is_configured() {
    let lab = Lab::alone();
    let _configured = lab.configure_part("featureGates: {TrainJobStatus: true}\nstatusServer: {port: 8443}");
    assert_contains(&lab.fetch(METRICS, None).1, "there is no such path");
}

#[test]
fn with_auth_the_metrics_need_a_token_that_may_get_them() {
    let lab = Lab::alone();
    let _configured = lab.configure_part("metrics: {auth: {enabled: true}}");
    let token = lab.kubectl("create token default");
    let code = |token| lab.fetch(METRICS, token).0;
    assert_eq!([None, Some("other"), Some(token.trim())].map(code), [401, 401, 403]);
    let role = &lab.namespace;
    lab.kubectl(&format!("create clusterrole {role} --verb=get --non-resource-url=/metrics"));
    lab.kubectl(&format!("create clusterrolebinding {role} --clusterrole={role} --serviceaccount={role}:default"));
    lab.wait("the role", || (code(Some(token.trim())) == 200).then_some(()));
}
