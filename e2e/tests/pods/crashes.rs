//! Which of several pods failed first. The pods print what real torchrun processes did, in the order that a test needs.

use std::fs;

use serde_json::{Value, json};
use trainyard_e2e::{BUSYBOX, CHECKOUT, JOB, Json, Kind, Lab, POD, assert_contains, busybox, core, obedient, time_in};

use crate::causes::{assert_is_well, assert_says, in_place, running, without_restarts};
use crate::{make_ready, unready};

/// One line of shell that prints a recorded log, and exits with 1.
pub fn crash(log: &str) -> String {
    let log = fs::read_to_string(format!("{CHECKOUT}/crates/lifecycle/tests/logs/{log}.log")).unwrap();
    format!("printf %b '{}'; exit 1", log.replace('\\', r"\\").replace('\n', r"\n").replace('\'', r"'\''"))
}

/// From now on the pod does this on SIGTERM. With `:` it goes on, and can still be told to exit.
pub fn on_sigterm(lab: &Lab, pod: &Value, line: &str) {
    lab.tell(pod, &format!("stop() {{ {line}; }}; trap stop TERM; echo trapped"));
    lab.wait_for_log(pod, "trapped\n");
}

/// Crashes a container that restarts in place, each time that it runs.
pub fn crash_in_place(lab: &Lab, pod: &Value, log: &str, times: usize) {
    for restarts in 0..times {
        lab.wait("the container to run", || {
            let status = lab.get(Kind::Pod, pod.text("metadata.name")).at("status.containerStatuses.0").clone();
            (status["restartCount"] == restarts && status.at("state.running").is_object()).then_some(())
        });
        lab.tell(pod, &crash(log));
    }
}

pub fn start(lab: &Lab, runtime: &Value, nodes: usize) -> Vec<Value> {
    lab.submit_with(runtime, obedient(nodes));
    lab.running_pods("j", nodes)
}

/// The Job waits for every pod, so that none is stopped before it has failed by itself.
pub fn patient_runtime(lab: &Lab) -> Value {
    without_restarts(lab).with(&format!("{JOB}.backoffLimit"), "null").with(&format!("{JOB}.backoffLimitPerIndex"), "0")
}

pub fn with_grace(runtime: Value) -> Value {
    runtime.with(&format!("{POD}.terminationGracePeriodSeconds"), "120")
}

#[test]
fn the_rank_with_a_cause_of_its_own_is_named_though_its_peer_exits_first() {
    let lab = Lab::with_pods();
    let pods = start(&lab, &patient_runtime(&lab), 2);
    assert_is_well(&lab);
    lab.tell(&pods[0], &crash("torchrun-peer-lost"));
    assert_says(&lab.diagnosed("PeerLost"), "Running", "lost its connection");

    // Its termination message holds only torchrun's account.
    lab.tell(&pods[1], &crash("torchrun-exception-beside-peers"));
    let job = lab.diagnosed_as_failed("ContainerFailed-first");
    let first = pods[1].text("metadata.name");
    assert_says(&job, "Failed", &format!("2 pods failed; first, pod {first} exited with code 1: it raised ValueError"));
    assert!(lab.log_reads("j") <= 4, "each log is read once it has ended, and the second is also followed until then");
    for pod in &pods {
        lab.delete(Kind::Pod, pod.text("metadata.name"));
    }
    assert_eq!(lab.after_another_reconcile("j").at("status.lastFailure"), job.at("status.lastFailure"));
}

#[test]
fn a_cause_that_only_the_log_has_is_read_once_and_outlasts_the_operator() {
    let lab = Lab::alone_with_pods();
    let runtime = in_place(lab.quick_runtime()).with(&format!("{POD}.containers.0.terminationMessagePolicy"), "File");
    let pod = &start(&lab, &runtime, 1)[0];
    assert_is_well(&lab);
    lab.tell(pod, &crash("torchrun-shared-memory"));
    lab.wait_for(Kind::Pod, pod.text("metadata.name"), "status.containerStatuses.0.restartCount", "1");
    let job = lab.wait_for(Kind::TrainJob, "j", "status.lastFailure.reason", "SharedMemoryExhausted");
    drop(lab.stop("operator"));
    lab.wait_for_the_operator();
    assert_eq!(lab.after_another_reconcile("j").at("status.lastFailure"), job.at("status.lastFailure"));
    assert_eq!(lab.log_reads("j"), 1);

    // The kubelet restarts a container at once only the first time.
    lab.tell(pod, &crash("torchrun-shared-memory"));
    lab.diagnosed("SharedMemoryExhausted-in-place");
}

#[test]
fn with_logs_switched_off_the_operator_reads_none_and_why_still_can() {
    let lab = Lab::alone_with_pods();
    let _configured = lab.configure("{readLogs: false}");
    let pod = &start(&lab, &without_restarts(&lab), 1)[0];
    assert_eq!(pod.text("spec.containers.0.terminationMessagePolicy"), "File");
    lab.tell(pod, &crash("torchrun-module"));
    lab.wait_for_failure("j", "ContainerFailed");
    assert_eq!((lab.log_reads("j"), lab.list(Kind::Secret, "").len()), (0, 0));
    assert_eq!(lab.why_as_json("j").text("diagnosis.reason"), "MissingPythonModule");
}

#[test]
fn a_process_that_the_runtime_cannot_start_is_told_without_the_runtimes_words() {
    let lab = Lab::with_pods();
    let runtime = without_restarts(&lab).with(&format!("{POD}.containers.0.workingDir"), "/bin/busybox/hunter2");
    lab.submit_with(&runtime, busybox(1, "true"));
    let job = lab.diagnosed_as_failed("StartFailed");
    assert_contains(job.text("status.diagnosis.hint"), "trainyard why");
    assert!(!job["status"].to_string().contains("hunter2"));
}

/// These nodes have no GPU and no hook, so the test writes the status that such a node would.
#[test]
fn a_hook_that_gets_too_long_an_argument_list_names_the_variable() {
    let lab = Lab::without_pods();
    let variables = "[{name: VOCABULARY, valueFrom: {configMapKeyRef: {name: big, key: words}}}]";
    lab.submit_with(&without_restarts(&lab), running(&json!(["true"])).with("spec.trainer.env", variables));
    let message = "failed to create containerd task: OCI runtime create failed: unable to start container process: \
        error running hook #0: fork/exec /usr/bin/nvidia-ctk: argument list too long";
    let ended = json!({"exitCode": 128, "reason": "StartError", "message": message, "finishedAt": time_in(0)});
    let status = json!({"phase": "Failed", "containerStatuses": [{"name": "node", "state": {"terminated": ended}}]});
    lab.patch_status(Kind::Pod, lab.wait_for_pending_pods("j", 1)[0].text("metadata.name"), &status);
    let job = lab.diagnosed_as_failed("ArgumentListTooLong-hook");
    assert_contains(job.text("status.diagnosis.hint"), "variable \"VOCABULARY\" from ConfigMap \"big\"");
}

#[test]
fn an_eviction_or_a_deletion_is_the_cause_of_the_restart() {
    Lab::with_pods().side_by_side(["Evicted", "PodDeleted"], |lab, reason| {
        let pods = start(lab, &unready(with_grace(lab.quick_runtime())), 2);
        make_ready(lab, &pods);
        for pod in &pods {
            on_sigterm(lab, pod, &crash("torchrun-terminated"));
        }
        assert_is_well(lab);
        let name = pods[1].text("metadata.name");
        if reason == "Evicted" {
            lab.evict(name);
        } else {
            lab.delete(Kind::Pod, name);
        }
        let next = lab.running_pods_of_attempt("j", 1, 2);
        lab.wait_for_state("j", "Restarting");
        let job = lab.wait_for_reason("j", reason);
        assert_eq!((job.at("status.restarts"), job.text("status.lastFailure.pod")), (&json!(1), name));
        make_ready(lab, &next);
        assert_is_well(lab);
        assert_eq!(lab.after_another_reconcile("j").at("status.lastFailure"), job.at("status.lastFailure"));
        assert_eq!(job.at("status.lastFailure.count"), 1);
    });
}

/// A finalizer keeps each pod for the capture.
#[test]
fn a_pod_that_is_on_its_way_out_says_who_sent_it() {
    // The scheduler makes room for this port, which no other test uses.
    const PORT: &str = "[{containerPort: 80, hostPort: 18080}]";
    const NODE: &str = "{kubernetes.io/hostname: node1}";
    Lab::with_pods().side_by_side(["Preempted", "Evicted", "PodDeleted"], |lab, reason| {
        let mut runtime = with_grace(without_restarts(lab)).with(&format!("{JOB}.podFailurePolicy"), "null");
        if reason == "Preempted" {
            runtime =
                runtime.with(&format!("{POD}.containers.0.ports"), PORT).with(&format!("{POD}.nodeSelector"), NODE);
        }
        let pod = &start(lab, &runtime, 1)[0];
        let name = pod.text("metadata.name");
        assert_is_well(lab);
        let finalizers = [pod.items("metadata.finalizers"), &[json!("example.com/hold")]].concat();
        lab.set(Kind::Pod, name, "metadata.finalizers", &json!(finalizers).to_string());
        match reason {
            "Preempted" => {
                let containers = format!("[{{name: urgent, image: '{BUSYBOX}', ports: {PORT}}}]");
                // For a critical pod, a full node's kubelet would also evict the pods of other tests.
                lab.kubectl(&format!("create priorityclass {} --value=1000", lab.namespace));
                let spec = format!("priorityClassName: {}, nodeSelector: {NODE}, restartPolicy: Never", lab.namespace);
                let urgent = core("Pod", "urgent", &format!("spec: {{{spec}, containers: {containers}}}"));
                lab.wait("the class to be known", || lab.try_create(&urgent, false).ok());
            }
            "Evicted" => lab.evict(name),
            _ => lab.delete(Kind::Pod, name),
        }
        lab.wait_for(Kind::Pod, name, "status.phase", "Failed");
        assert_says(&lab.diagnosed_as_failed(reason), "Failed", &format!("pod {name} was "));
        lab.set(Kind::Pod, name, "metadata.finalizers", "null");
    });
}

#[test]
fn a_node_that_turns_a_pod_down_is_quoted_and_a_failure_with_no_trace_is_jobsets() {
    let lab = Lab::with_pods();
    // No scheduler would have sent it there.
    let runtime = without_restarts(&lab).with(&format!("{POD}.nodeName"), "node0");
    lab.submit_with(&runtime, obedient(1).with("spec.trainer.resourcesPerNode.requests.cpu", "1000"));
    assert_says(&lab.diagnosed("StoppedByNode"), "Pending", "on node node0: Pod was rejected: ");

    let lab = lab.neighbour("{}");
    lab.submit_with(&without_restarts(&lab).with(&format!("{JOB}.activeDeadlineSeconds"), "5"), obedient(1));
    assert_eq!(lab.diagnosed_as_failed("JobSetFailed").at("status.lastFailure"), &Value::Null);
}

#[test]
fn a_rank_that_is_stopped_for_a_timeout_of_another_does_not_take_the_blame() {
    let lab = Lab::with_pods();
    let pods = start(&lab, &with_grace(without_restarts(&lab)), 2);
    on_sigterm(&lab, &pods[1], &crash("torchrun-terminated"));
    lab.tell(&pods[0], &crash("torchrun-gloo-timeout"));
    lab.wait_until_gone(Kind::Pod, pods[1].text("metadata.name"));
    lab.diagnosed_as_failed("CollectiveTimeout-gloo");
    let failure = lab.after_another_reconcile("j")["status"]["lastFailure"].take();
    assert_eq!([&failure["pod"], &failure["count"]], [pods[0].at("metadata.name"), &json!(1)]);
}

/// Alone, since the log has one try of a few seconds.
#[test]
fn a_cause_is_found_behind_a_progress_bar_of_megabytes() {
    let lab = Lab::alone_with_pods();
    let bar = r"yes ' 10%|#   | 70/700 [00:07<01:03]' | head -n 100000 | tr '\n' '\r'; echo";
    let pod = &start(&lab, &without_restarts(&lab), 1)[0];
    lab.tell(pod, &format!("{bar}; {}", crash("torchrun-exception-beside-peers")));
    assert_says(&lab.wait_for_failure("j", "ContainerFailed"), "Failed", "it raised ValueError");
    assert_contains(&lab.why_as_json("j")["evidence"].to_string(), "ValueError: bad batch");
}

#[test]
fn pods_that_a_suspension_stops_are_no_failure_even_if_they_outlast_it() {
    let lab = Lab::with_pods();
    let pod = &start(&lab, &with_grace(lab.quick_runtime()), 1)[0];
    assert_is_well(&lab);
    on_sigterm(&lab, pod, ":");
    lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
    lab.wait_for(Kind::TrainJob, "j", "status.jobsStatus.0.active", "0");
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    lab.wait_for_event("j", "Resumed");
    lab.tell(pod, &crash("torchrun-terminated"));
    lab.wait_until_gone(Kind::Pod, pod.text("metadata.name"));
    assert_is_well(&lab);
    assert_eq!(lab.get(Kind::TrainJob, "j").at("status.lastFailure"), &Value::Null);
}
