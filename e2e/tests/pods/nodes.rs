//! A job leaves a bad node behind, and shows where its time went.

use k8s_openapi::jiff::Timestamp;
use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, POD, assert_contains, busybox, obedient, parse, resuming_job, with_setting};

use crate::APART;

const ECC: &str = "echo 'RuntimeError: CUDA error: uncorrectable ECC error encountered'; exit 1";
const MAX_RESTARTS: &str = "spec.template.spec.failurePolicy.maxRestarts";
const NOT_NODE0: &str = "[{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node1, node2]}]}]";
const REQUIRED: &str = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms";

/// Two pods of this runtime have one of `node1` and `node2` each.
fn on_two_nodes(runtime: Value) -> Value {
    runtime.with(&format!("{POD}.affinity"), APART).with(&format!("{POD}.{REQUIRED}"), NOT_NODE0)
}

fn on_node1(runtime: Value) -> Value {
    runtime.with(&format!("{POD}.nodeSelector"), "{kubernetes.io/hostname: node1}")
}

fn avoided(job: &Value) -> Vec<(&str, &str)> {
    job.items("status.avoidedNodes").iter().map(|node| (node.text("name"), node.text("reason"))).collect()
}

fn of_attempts(job: &Value, field: &str) -> Value {
    job.items("status.attempts").iter().map(|attempt| attempt[field].clone()).collect()
}

fn wait_until_charged(lab: &Lab, count: i64) {
    lab.wait(&format!("JobSet to have counted {count} restarts"), || {
        let jobset = lab.get(Kind::JobSet, "j");
        (jobset.at("status.restartsCountTowardsMax").as_i64().unwrap_or(0) == count).then_some(())
    });
}

#[test]
fn a_broken_gpu_is_left_behind_at_no_cost_within_the_users_own_affinity() {
    Lab::with_pods().side_by_side(["0", "3"], |lab, budget| {
        let runtime = lab.quick_runtime().with(MAX_RESTARTS, budget).with(&format!("{POD}.{REQUIRED}"), NOT_NODE0);
        lab.submit_with(&runtime, obedient(1));
        let first = &lab.wait_until_running("j", 1)[0];
        let bad = first.text("spec.nodeName");
        lab.tell(first, ECC);
        let pods = lab.running_pods_of_attempt("j", 1, 1);
        assert_eq!(pods[0].text("spec.nodeName"), if bad == "node1" { "node2" } else { "node1" });
        assert_contains(lab.wait_for_event("j", "AvoidingNode").text("message"), bad);
        wait_until_charged(lab, 0);
        lab.finish(&pods);

        let job = lab.wait_for_state("j", "Complete");
        assert_eq!(avoided(&job), [(bad, "GpuHardwareError")]);
        assert_eq!(
            [of_attempts(&job, "node"), of_attempts(&job, "charged")],
            [json!([bad, null]), json!([false, false])]
        );
        let listed = lab.run_command(&["nodes", "-n", &lab.namespace]).unwrap();
        let row: Vec<_> = listed.lines().nth(1).unwrap().split_whitespace().take(4).collect();
        assert_eq!(row, [bad, "1", &format!("{}/j", lab.namespace), "GpuHardwareError"]);
    });
}

#[test]
fn a_torch_job_leaves_a_broken_gpu_and_ends_with_the_right_weights() {
    let lab = Lab::with_busy_pods();
    let job = lab.start_resuming("torch", resuming_job(2), |runtime| runtime.with(MAX_RESTARTS, "0"));
    let pod = job.pod_of(&job.wait_until_training(0, &[2])[1]);
    lab.order(&pod, "ecc", 1);
    for rank in job.wait_until_training(1, &[2]) {
        assert_ne!(job.pod_of(&rank).at("spec.nodeName"), pod.at("spec.nodeName"));
    }
    let ended = job.finish();
    assert_eq!((avoided(&ended), job.charged_restarts()), (vec![(pod.text("spec.nodeName"), "GpuHardwareError")], 0));
    assert!(ended.at("status.attempts.0.firstStepTime").is_string(), "{ended}");
    assert!(ended.at("status.attempts.0.lostSeconds").as_i64() > Some(0), "{ended}");
}

#[test]
fn a_fault_that_comes_on_any_node_blames_none() {
    Lab::with_pods().side_by_side(
        [(ECC, json!([false, false, true, true])), ("exit 1", json!([true, true]))],
        |lab, (script, charged)| {
            lab.submit_with(&lab.quick_runtime().with(MAX_RESTARTS, "1"), busybox(1, script));
            lab.wait_for_state("j", "Failed");
            let job = lab.wait_for(
                Kind::TrainJob,
                "j",
                "status.lastFailure.attempt",
                &(charged.as_array().unwrap().len() - 1).to_string(),
            );
            assert_eq!((avoided(&job), of_attempts(&job, "charged")), (vec![], charged));
        },
    );
}

#[test]
fn a_node_that_rejects_a_pod_is_avoided_until_the_others_do_so_too() {
    let lab = Lab::with_pods();
    let forbidden = "{sysctls: [{name: kernel.msgmax, value: '65536'}]}";
    lab.submit_with(&lab.quick_runtime().with(&format!("{POD}.securityContext"), forbidden), obedient(1));
    let pods = lab.wait_for_pods("j", "", "Failed", 2);
    assert_ne!(pods[0].at("spec.nodeName"), pods[1].at("spec.nodeName"));
    lab.wait_for_event("j", "FaultOnAnyNode");
    let job = lab.get(Kind::TrainJob, "j");
    assert_eq!((avoided(&job), job.at("status.restarts")), (vec![], &json!(0)));
}

#[test]
fn with_no_other_node_the_job_says_so_and_tries_that_one_again_at_its_own_cost() {
    let lab = Lab::with_pods();
    lab.submit_with(&on_node1(lab.quick_runtime()), obedient(1));
    lab.tell(&lab.wait_until_running("j", 1)[0], ECC);
    let job = lab.diagnosed("NoOtherNode");
    assert_contains(job.text("status.diagnosis.message"), "stays off node1 after a fault there");
    // The wait is no longer than this.
    lab.try_patch(Kind::TrainJob, "j", &with_setting(json!({}), "startup-timeout", "1s")).unwrap();
    lab.wait_for_event("j", "RetryingNode");
    wait_until_charged(&lab, 0);
    lab.tell(&lab.running_pods("j", 1)[0], ECC);
    let job = lab.wait_for(Kind::TrainJob, "j", "status.attempts.2.charged", "true");
    assert_eq!(job.at("status.chargedRestarts"), 1);
    assert_eq!(
        ["0", "1"].map(|it| job.text(&format!("status.attempts.{it}.reason"))),
        ["GpuHardwareError", "NoOtherNode"]
    );
}

#[test]
fn crashes_that_stay_on_a_node_while_the_ranks_move_are_blamed_on_it() {
    let lab = Lab::with_pods();
    lab.submit_with(&on_two_nodes(lab.quick_runtime()), with_setting(obedient(2), "max-restarts", "30"));
    let job = (0..30).find_map(|attempt| {
        let pods = lab.running_pods_of_attempt("j", attempt, 2);
        lab.tell(pods.iter().find(|pod| pod.text("spec.nodeName") == "node1").unwrap(), "exit 1");
        let job = lab.wait_for(Kind::TrainJob, "j", "status.restarts", &(attempt + 1).to_string());
        Some(job).filter(|job| !avoided(job).is_empty())
    });
    let job = job.unwrap();
    assert_eq!(avoided(&job), [("node1", "ContainerFailed")]);
    assert!(job.at("status.restarts").as_i64() >= Some(3), "{job}");
    wait_until_charged(&lab, job.at("status.restarts").as_i64().unwrap() - 1);
}

#[test]
fn a_node_that_slows_down_two_ranks_in_turn_is_left_with_no_step_lost() {
    let lab = Lab::with_busy_pods();
    let job = lab.start_resuming("torch", resuming_job(2), on_two_nodes);
    let on_slow_node = |attempt| {
        let ranks = job.wait_until_training(attempt, &[2]);
        let pods = ranks.iter().map(|rank| job.pod_of(rank)).zip(0..);
        pods.into_iter().find(|(pod, _)| pod.text("spec.nodeName") == "node1").unwrap()
    };
    let (mut pod, first) = on_slow_node(0);
    lab.order(&pod, "slow", first);
    lab.wait_for(Kind::TrainJob, "j", "status.attempts.0.straggler.node", "node1");
    // The rank only prefers another node, and the other may have taken that.
    let (mut attempt, mut rank) = (0, first);
    while rank == first {
        lab.evict(pod.text("metadata.name"));
        attempt += 1;
        (pod, rank) = on_slow_node(attempt);
    }
    lab.order(&pod, "slow", rank);
    let stopped = lab.wait_for_reason("j", "NoOtherNode");
    assert_eq!((avoided(&stopped), job.charged_restarts()), (vec![("node1", "Straggler")], 0));
    assert!(job.entries("saved").iter().any(|entry| entry["attempt"] == attempt));
}

#[test]
fn the_attempts_and_the_time_outlast_the_operator_and_why_draws_them() {
    let lab = Lab::alone_with_pods();
    // No other test asks for this kind.
    lab.patch_status(Kind::Node, "node0", &parse("capacity: {habana.ai/gaudi: '8'}"));
    let job = obedient(2).with("spec.trainer.resourcesPerNode", "{limits: {habana.ai/gaudi: 4}}");
    lab.submit_with(&lab.quick_runtime(), job);
    lab.tell(&lab.wait_until_running("j", 2)[1], "exit 3");
    let pods = lab.running_pods_of_attempt("j", 1, 2);
    let before = lab.wait_for(Kind::TrainJob, "j", "status.timeSpent.phase", "Training");
    drop(lab.crash_operator());
    let after = lab.after_another_reconcile("j");
    for field in ["status.attempts", "status.timeSpent"] {
        assert_eq!(after.at(field), before.at(field));
    }
    lab.finish(&pods);

    let job = lab.wait_for_state("j", "Complete");
    let seconds = |phase| job.at(&format!("status.timeSpent.{phase}Seconds")).as_i64().unwrap();
    let time = |path| job.text(path).parse::<Timestamp>().unwrap().as_second();
    let life = time("status.completionTime") - time("metadata.creationTimestamp");
    assert_eq!(["queued", "starting", "training", "lost"].map(seconds).iter().sum::<i64>(), life, "{job}");
    let text = lab.why(&["j", "-n", &lab.namespace]).unwrap();
    assert_contains(&text, &format!("x lost {}s\n", seconds("lost")));
    assert_contains(&text, "GPU hours were lost\n\nAttempts\n");
    assert!(text.lines().any(|line| line.contains("ContainerFailed") && line.ends_with("node0  yes")), "{text}");
    assert!(seconds("lost") > 0 && job.at("status.timeSpent.accelerators") == 8, "{job}");
}

#[test]
fn only_with_its_role_and_its_switch_does_the_operator_taint_a_node_and_only_for_a_while() {
    const OPERATOR: &str = "--as=system:serviceaccount:kubeflow-system:kubeflow-trainer-controller-manager";
    let lab = Lab::alone_with_pods();
    let taints = || lab.get(Kind::Node, "node1").items("spec.taints").to_vec();
    let label = format!("label nodes -l kubernetes.io/hostname=node1 a=b --dry-run=server {OPERATOR}");
    let refusal = || String::from_utf8(lab.try_kubectl(&label).stderr).unwrap();
    assert_contains(&refusal(), "cannot patch resource \"nodes\"");
    lab.kubectl("apply -k manifests/node-taints");
    lab.wait("the policy", || refusal().contains("nothing of a node but its taint").then_some(()));
    let _configured = lab.configure("{nodeTaints: {enabled: true, minNamespaces: 2, duration: 20s, maxPercent: 34}}");
    lab.wait_for_webhooks();

    let tenants = [lab.neighbour("{}"), lab.neighbour("{}")];
    let pods = tenants.each_ref().map(|tenant| {
        tenant.submit_with(&on_node1(tenant.quick_runtime()), obedient(1));
        tenant.wait_until_running("j", 1).remove(0)
    });
    for (tenant, pod) in tenants.iter().zip(&pods) {
        tenant.tell(pod, ECC);
    }
    let taint = lab.wait("the taint", || taints().pop());
    assert_eq!(taint, parse("{key: trainyard.dev/suspect, effect: NoSchedule}"));
    let suspects = parse(&lab.run_command(&["nodes", "-o", "json"]).unwrap());
    assert_eq!(suspects.text("0.node"), "node1");
    let metric = "trainyard_suspect_node_namespaces{node=\"node1\"} ";
    lab.wait("the metric", || lab.fetch("https://127.0.0.1:8443/metrics", None).1.contains(metric).then_some(()));
    lab.wait("the taint to expire", || taints().is_empty().then_some(()));
    lab.kubectl("delete -k manifests/node-taints");
}
