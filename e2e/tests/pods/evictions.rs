//! A job that is cut short never reads Complete, and only its own failures use up its restarts.

use serde_json::Value;
use trainyard_e2e::{Json, Kind, Lab, OBEY, POD, busybox, example, obedient, time_in, with_setting};

const MAX_RESTARTS: &str = "spec.template.spec.failurePolicy.maxRestarts";

/// A job whose pods exit with 0 on SIGTERM, as a script that saves and exits does.
fn saving(nodes: usize) -> Value {
    busybox(nodes, &OBEY.replace("exit 143", "exit 0"))
}

/// With this runtime, the first failure that is charged fails the job.
fn with_only_free_restarts(lab: &Lab) -> Value {
    lab.quick_runtime().with(MAX_RESTARTS, "0")
}

fn name(pod: &Value) -> &str {
    pod.text("metadata.name")
}

/// Returns once each pod of that attempt has set its trap.
fn attempt(lab: &Lab, number: usize, count: usize) -> Vec<Value> {
    let pods = lab.running_pods_of_attempt("j", number, count);
    for pod in &pods {
        lab.tell(pod, ":");
    }
    pods
}

fn assert_completes_at_no_cost(lab: &Lab, restarts: usize, count: usize) {
    for pod in &attempt(lab, restarts, count) {
        lab.tell(pod, "exit 0");
    }
    let job = lab.wait_for_end("j");
    assert_eq!((job.text("status.state"), job.at("status.restarts")), ("Complete", &restarts.into()));
    assert_eq!(lab.get(Kind::JobSet, "j").at("status.restartsCountTowardsMax").as_u64().unwrap_or(0), 0);
}

#[test]
fn a_pod_that_exits_with_0_when_it_is_evicted_or_deleted_restarts_at_no_cost() {
    let lab = Lab::with_pods();
    lab.submit_with(&with_only_free_restarts(&lab), saving(1));
    for number in 0..4 {
        lab.evict(name(&attempt(&lab, number, 1)[0]));
    }
    lab.wait_for(Kind::TrainJob, "j", "status.lastFailure.reason", "Evicted");
    lab.delete(Kind::Pod, name(&attempt(&lab, 4, 1)[0]));
    lab.wait_for(Kind::TrainJob, "j", "status.lastFailure.reason", "PodDeleted");
    assert_completes_at_no_cost(&lab, 5, 1);
}

#[test]
fn a_pod_that_exits_with_0_when_its_job_is_suspended_runs_again_after_the_resume() {
    let lab = Lab::with_pods();
    lab.submit_with(&with_only_free_restarts(&lab), saving(1));
    let pod = attempt(&lab, 0, 1).remove(0);
    lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
    lab.wait_until_gone(Kind::Pod, name(&pod));
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    assert_completes_at_no_cost(&lab, 0, 1);
}

#[test]
fn the_last_rank_to_run_is_evicted_and_all_ranks_restart() {
    let lab = Lab::with_pods();
    lab.submit_with(&with_only_free_restarts(&lab), saving(2));
    let pods = attempt(&lab, 0, 2);
    lab.tell(&pods[0], "exit 0");
    lab.wait_for_pods("j", "", "Succeeded", 1);
    lab.evict(name(&pods[1]));
    assert_completes_at_no_cost(&lab, 1, 2);
}

#[test]
fn a_rank_that_fails_while_its_evicted_peer_still_saves_costs_no_restart() {
    let lab = Lab::with_pods();
    let runtime = with_only_free_restarts(&lab).with(&format!("{POD}.terminationGracePeriodSeconds"), "120");
    lab.submit_with(&runtime, obedient(2));
    let pods = attempt(&lab, 0, 2);
    lab.tell(&pods[0], "trap 'echo saving; until [ -e /dev/shm/saved ]; do sleep 1; done; exit 0' TERM; echo armed");
    lab.tell(&pods[1], "trap 'exit 1' TERM; echo armed");
    for pod in &pods {
        lab.wait_for_log(pod, "armed");
    }
    lab.evict(name(&pods[0]));
    lab.wait_for_log(&pods[0], "saving");
    lab.wait_until_gone(Kind::Pod, name(&pods[1]));
    lab.exec(&pods[0], "touch /dev/shm/saved");
    assert_completes_at_no_cost(&lab, 1, 2);
}

#[test]
fn a_crash_is_charged_although_its_pod_is_evicted_later() {
    let lab = Lab::with_pods();
    let containers = "[{name: node}, {name: sidecar, image: 'localhost/busybox:1', command: [sleep, '600']}]";
    lab.submit_with(&with_only_free_restarts(&lab).with(&format!("{POD}.containers"), containers), obedient(1));
    let pod = attempt(&lab, 0, 1).remove(0);
    lab.tell(&pod, "exit 7");
    // Within a few seconds, the two clocks cannot tell which came first.
    let failed = lab.wait_for(Kind::TrainJob, "j", "status.lastFailure.exitCode", "7");
    lab.wait("the crash to age", || (time_in(-5).as_str() > failed.text("status.lastFailure.time")).then_some(()));
    lab.evict(name(&pod));
    assert_eq!(lab.wait_for_failure("j", "ContainerFailed").at("status.restarts"), 0);
}

#[test]
fn a_pod_that_the_kubelet_rejects_is_replaced_and_costs_no_restart() {
    let lab = Lab::with_pods();
    // A pod that names its node gets past the scheduler.
    let runtime = with_only_free_restarts(&lab).with(&format!("{POD}.nodeName"), "node1");
    lab.submit_with(&runtime, obedient(1).with("spec.trainer.resourcesPerNode", "{requests: {cpu: 1000}}"));
    let rejected = lab.wait_for_pods("j", "", "Failed", 2);
    assert_eq!(rejected[0].text("status.reason"), "OutOfcpu");
    let job = lab.wait_for_reason("j", "StoppedByNode");
    assert_eq!((job.text("status.state"), job.at("status.restarts")), ("Pending", &0.into()));
}

/// Ranks that run until they are stopped, on a launcher and a worker.
fn start_mpi(lab: &Lab, version: u8, attempt: usize) -> Value {
    if attempt == 0 {
        let job = example("mpi").with("spec.trainer.image", &format!("localhost/mpi{version}:1"));
        let job = job
            .with("spec.trainer.command", "[mpirun, sh, -c]")
            .with("spec.trainer.args", "['echo on $(hostname); exec sleep 600']");
        lab.submit_with(&lab.copy_of_runtime("deepspeed").with(MAX_RESTARTS, "0"), job);
    }
    let [launcher, worker] = lab.running_pods_of_attempt("j", attempt, 2).try_into().unwrap();
    lab.wait_for_log(&launcher, "on j-node-0-0");
    worker
}

#[test]
fn an_evicted_mpi_worker_restarts_the_job_at_no_cost() {
    Lab::with_pods().side_by_side([4, 5], |lab, version| {
        lab.evict(name(&start_mpi(lab, version, 0)));
        start_mpi(lab, version, 1);
        lab.wait_for(Kind::TrainJob, "j", "status.lastFailure.reason", "Evicted");
        lab.wait_for_state("j", "Running");
    });
}

#[test]
fn an_eviction_while_no_operator_runs_restarts_the_job_once_one_does() {
    let lab = Lab::alone_with_pods();
    lab.submit_with(&with_only_free_restarts(&lab), saving(1));
    let pod = attempt(&lab, 0, 1).remove(0);
    let operator = lab.crash_operator();
    lab.evict(name(&pod));
    let kubelet_log = lab.cluster_file(&format!("log/kubelet-{}", pod.text("spec.nodeName")));
    lab.wait("the kubelet to report the success in vain", || {
        let log = std::fs::read_to_string(&kubelet_log).unwrap();
        log.lines().any(|line| line.contains(name(&pod)) && line.contains("successes.pod.trainyard.dev")).then_some(())
    });
    assert_eq!(lab.get(Kind::Job, "j-node-0").at("status.succeeded"), &Value::Null);
    drop(operator);
    assert_completes_at_no_cost(&lab, 1, 1);
}

#[test]
fn a_reboot_costs_no_restart_and_is_not_blamed_on_the_program() {
    let lab = Lab::alone_with_pods();
    let runtime = with_only_free_restarts(&lab).with(&format!("{POD}.nodeSelector"), "{kubernetes.io/hostname: node2}");
    // The job has no other node, and goes back to this one after the timeout.
    lab.submit_with(&runtime, with_setting(obedient(1), "startup-timeout", "1s"));
    attempt(&lab, 0, 1);
    drop(lab.kill_node("node2"));
    let job = lab.wait_for(Kind::TrainJob, "j", "status.lastFailure.reason", "StoppedByNode");
    assert_eq!(job.text("status.avoidedNodes.0.name"), "node2");
    lab.wait_for_event("j", "RetryingNode");
    lab.finish(&attempt(&lab, 1, 1));
    assert_eq!(lab.wait_for_state("j", "Complete").at("status.chargedRestarts"), 0);
}

#[test]
fn a_pod_that_fills_its_nodes_disk_is_charged() {
    let lab = Lab::alone_with_pods();
    let runtime = with_only_free_restarts(&lab)
        .with(&format!("{POD}.nodeSelector"), "{kubernetes.io/hostname: node2}")
        .with(&format!("{POD}.volumes"), "[{name: scratch, emptyDir: {}}]")
        .with(&format!("{POD}.containers.0.volumeMounts"), "[{name: scratch, mountPath: /scratch}]");
    // The node has 2 GiB, and evicts when less than half is free.
    lab.submit_with(&runtime, busybox(1, "echo filling; fallocate -l 1100M /scratch/all && sleep 600"));
    let job = lab.wait_for_failure("j", "Evicted");
    assert!(job.text("status.diagnosis.message").contains("ephemeral-storage"), "{job}");
    assert_eq!(job.at("status.restarts"), 0);
    lab.wait("the node to recover", || lab.get(Kind::Node, "node2").items("spec.taints").is_empty().then_some(()));
}
