//! Two replicas, of which one leads.

use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, POD, obedient, time_in};

use crate::{assert_contains, job, with_no_submission_refused};

fn uids(pods: &[Value]) -> Vec<&str> {
    pods.iter().map(|pod| pod.text("metadata.uid")).collect()
}

fn jobsets_made(lab: &Lab) -> usize {
    lab.calls_about("j").iter().filter(|call| *call == "create jobsets 201").count()
}

#[test]
fn a_rolling_upgrade_refuses_no_submission_and_restarts_no_pod() {
    let lab = Lab::alone_with_pods();
    let replicas = lab.start_replicas("");
    lab.create(&job());
    let pods = lab.wait_until_running("j", 2);
    let generation = lab.get(Kind::JobSet, "j").at("metadata.generation").clone();
    with_no_submission_refused(&lab, || {
        for (old, new) in [(1, 3), (2, 4)] {
            replicas.start(new);
            // As in a cluster, the Service learns of the end only after the signal.
            replicas.send(old, &["drain", "withdraw"]);
            lab.wait("the end of the old replica", || {
                lab.script("get")
                    .arg(format!("http://127.0.0.1:809{old}/healthz"))
                    .output()
                    .ok()
                    .filter(|it| !it.status.success())
            });
        }
    });
    assert_eq!(lab.after_another_reconcile("j").text("status.state"), "Running");
    assert_eq!(uids(&lab.pods("j", "")), uids(&pods));
    assert_eq!(lab.get(Kind::JobSet, "j").at("metadata.generation"), &generation);
    replicas.assert_only_leaders_wrote();
}

#[test]
fn a_leader_that_is_told_to_stop_hands_over_and_serves_on_but_is_not_ready() {
    let lab = Lab::alone();
    let replicas = lab.start_replicas("");
    replicas.send(2, &["kill", "withdraw"]);
    replicas.send(1, &["drain"]);
    lab.wait("the handover", || replicas.lease().at("holderIdentity").is_null().then_some(()));
    lab.verdict(&job()).unwrap();
    assert_eq!(lab.fetch("http://127.0.0.1:8091/readyz", None).0, 503);
}

#[test]
fn a_replica_is_ready_once_it_has_its_caches_and_its_certificate_and_need_not_lead() {
    let lab = Lab::alone();
    let flaky = lab.start_flaky();
    let replicas = lab.start_replicas("");
    let wait_to_hear = |wanted: u16, words: &str| {
        lab.wait(words, || {
            let (code, body) = lab.fetch("http://127.0.0.1:8092/readyz", None);
            (code == wanted && body.contains(words)).then_some(())
        });
    };
    for (held, words) in [("Pulling", "the caches are still filling"), ("/secrets/", "no certificate")] {
        flaky.order(&json!({"held": held}));
        replicas.send(2, &["kill", "launch"]);
        wait_to_hear(503, words);
        flaky.order(&json!({}));
        wait_to_hear(200, "ok");
    }
    assert_eq!(replicas.leader(), Some(1));
}

#[test]
fn a_new_leader_does_not_trust_what_it_heard_as_a_follower() {
    let lab = Lab::alone_with_pods();
    let flaky = lab.start_flaky();
    let replicas = lab.start_replicas("");
    flaky.order(&json!({"deaf": "replica-2", "to": lab.namespace}));
    lab.submit_with(&lab.copy_of_runtime("torch").with("spec.template.spec.ttlSecondsAfterFinished", "0"), job());
    lab.finish(&lab.wait_until_running("j", 2));
    lab.wait_until_gone(Kind::JobSet, "j");
    // To the second, the job is new and has no JobSet.
    replicas.send(1, &["kill", "withdraw"]);
    lab.wait("its term", || replicas.has_logged(2, "reconciling").then_some(()));
    lab.wait_for_webhooks();
    lab.create(&job().with("metadata.name", "next"));
    lab.running_pods("next", 2);
    assert_eq!((lab.get(Kind::TrainJob, "j").text("status.state"), jobsets_made(&lab)), ("Complete", 1));
}

#[test]
fn a_leader_that_does_not_hear_its_own_status_makes_no_second_jobset() {
    let lab = Lab::alone();
    let flaky = lab.start_flaky();
    let _replicas = lab.start_replicas("");
    flaky.order(&json!({"deaf": "replica-1", "to": lab.namespace}));
    lab.create(&job());
    lab.wait_for_state("j", "Pending");
    lab.delete(Kind::JobSet, "j");
    lab.wait("its doubt", || lab.calls_about("j").into_iter().find(|call| call == "get trainjobs 200"));
    flaky.order(&json!({}));
    lab.wait_for_failure("j", "JobSetDeleted");
    assert_eq!(jobsets_made(&lab), 1);
}

#[test]
fn a_follower_passes_progress_reports_on_to_the_leader() {
    let lab = Lab::alone_with_pods();
    let replicas = lab.start_replicas("featureGates: {TrainJobStatus: true}");
    // The Service would pick either replica, so its name leads straight to their address.
    let alias = "[{ip: 10.244.0.1, hostnames: [kubeflow-trainer-controller-manager.kubeflow-system.svc]}]";
    let runtime = lab.copy_of_runtime("torch").with(&format!("{POD}.hostAliases"), alias);
    lab.submit_with(&runtime, obedient(1).with("spec.trainer.image", "localhost/ml:1"));
    let pod = &lab.wait_until_running("j", 1)[0];
    let report = |percentage: u8| json!({"port": 10452, "body": json!({"trainerStatus": {"progressPercentage": percentage, "lastUpdatedTime": time_in(0)}}).to_string()});
    let send = |requests: Value| {
        lab.send_reports(pod, requests.as_array().unwrap()).into_iter().map(|(code, _)| code).collect::<Vec<_>>()
    };
    let refused = [
        report(1).with("authorization", "Bearer other"),
        report(101),
        json!({"body": " ".repeat(65_537), "port": 10452}),
    ];
    assert_eq!(send(json!([refused[0], refused[1], refused[2], report(42)])), [403, 422, 413, 200]);
    lab.wait_for(Kind::TrainJob, "j", "status.trainerStatus.progressPercentage", "42");

    replicas.send(1, &["drain"]);
    replicas.wait_for_leader(2);
    assert_eq!(send(json!([report(1), report(43).with("port", "10451")])), [200, 200]);
    lab.wait_for(Kind::TrainJob, "j", "status.trainerStatus.progressPercentage", "43");
    replicas.assert_only_leaders_wrote();
}

#[test]
fn webhooks_that_no_replica_answers_do_not_lock_the_operator_out() {
    let lab = Lab::alone_with_pods();
    let replicas = lab.start_replicas("");
    lab.create(&job());
    let pods = lab.wait_until_running("j", 2);
    lab.create(&lab.copy_of_runtime("torch"));
    for digit in [1, 2] {
        replicas.send(digit, &["kill", "withdraw"]);
    }
    assert_contains(&lab.verdict(&job().with("metadata.name", "new")).unwrap_err(), "failed calling webhook");
    lab.set(Kind::TrainingRuntime, "own", "metadata.finalizers", "[trainer.kubeflow.org/resource-in-use]");
    lab.finish(&pods);
    lab.kubectl("delete lease trainer.kubeflow.org -n kubeflow-system");

    replicas.send(1, &["start"]);
    lab.wait_for_event("j", "Complete");
    lab.wait_for(Kind::TrainingRuntime, "own", "metadata.finalizers", "null");
}
