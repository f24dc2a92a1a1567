//! The time from a fault until its job names it, once for each kind of evidence.

use std::time::{Duration, Instant};
use std::{fs, mem, thread};

use serde_json::{Value, json};
use trainyard_e2e::{CHECKOUT, Json, Kind, Lab, POD, core, parse, time_in, variable, with_setting};

use crate::kubelet;
use crate::operator::Operator;
use crate::samples::Figures;
use crate::workload::running_job;

/// So that no write of the job's start holds back the next.
const CALM: Duration = Duration::from_millis(1500);
const SILENCE: Duration = Duration::from_secs(5);

pub struct Case {
    pub evidence: &'static str,
    pub reason: &'static str,
    /// How long the evidence must last before it counts.
    pub wait: Duration,
    /// Brings the job `j` to the brink, and returns the push.
    prepare: for<'a> fn(&'a Lab) -> Fault<'a>,
}

type Fault<'a> = Box<dyn FnOnce() + 'a>;

const fn case(evidence: &'static str, reason: &'static str, wait: u64, prepare: fn(&Lab) -> Fault<'_>) -> Case {
    Case { evidence, reason, wait: Duration::from_secs(wait), prepare }
}

pub const CASES: [Case; 11] = [
    case("A waiting container", "ImagePullFailing", 0, failing_pull),
    case("A container's exit", "OutOfMemory", 0, killed_container),
    case("A termination message", "MissingPythonModule", 0, traceback_in_the_status),
    case("An Event of a pod", "SecretNotFound", 0, missing_secret),
    case("Someone else's Service", "NameConflict", 0, taken_service),
    case("An Event of a JobSet", "JobRefused", 0, refused_job),
    case("An Event of a Job", "PodRefused", 5, refused_pod),
    case("The scheduler's answer", "Unschedulable", 5, no_gpu),
    case("No answer from the scheduler", "SchedulerNotResponding", 10, no_scheduler),
    case("A node's condition", "NodeLost", 0, lost_node),
    case("Progress reports that stop", "NoProgress", SILENCE.as_secs(), last_report),
];

pub fn measure(lab: &Lab) -> Figures {
    take_reports(lab);
    Operator::at_rest(lab);
    let labs = CASES.each_ref().map(|_| lab.neighbour("{}"));
    CASES
        .iter()
        .zip(&labs)
        .map(|(case, lab)| (format!("{}_s", case.evidence), seconds_to_diagnose(lab, case)))
        .collect()
}

fn take_reports(lab: &Lab) {
    let _stopped = lab.stop("deployment");
    let shipped = fs::read_to_string(format!("{CHECKOUT}/config/configuration.yaml")).unwrap();
    let configuration = parse(&shipped).with("featureGates.TrainJobStatus", "true").to_string();
    let patch = json!({"data": {"controller_manager_config.yaml": configuration}});
    lab.kubectl(&format!("patch configmap kubeflow-trainer-config --namespace=kubeflow-system --patch={patch}"));
}

fn seconds_to_diagnose(lab: &Lab, case: &Case) -> f64 {
    let mut jobs = lab.watch(Kind::TrainJob);
    let names_it =
        |job: &Value| ["diagnosis", "lastFailure"].iter().any(|it| job["status"][it]["reason"] == case.reason);
    let fault = (case.prepare)(lab);
    thread::scope(|scope| {
        let seen = scope.spawn(move || jobs.until(|job, _| names_it(job)));
        thread::sleep(CALM);
        assert!(!seen.is_finished(), "{} came before its fault", case.reason);
        let began = Instant::now();
        fault();
        (seen.join().unwrap() - began).as_secs_f64()
    })
}

fn placed_pod(lab: &Lab, runtime: &Value, job: Value) -> Value {
    lab.submit_with(runtime, job);
    lab.placed_pods("j", 1).remove(0)
}

fn pending_pod(lab: &Lab) -> Value {
    placed_pod(lab, &kubelet::scheduled_runtime(lab), running_job("j", 1))
}

fn started(lab: &Lab, pod: Value) -> Value {
    kubelet::starts(lab, &pod);
    lab.wait_for_state("j", "Running");
    pod
}

fn failing_pull(lab: &Lab) -> Fault<'_> {
    let pod = pending_pod(lab);
    Box::new(move || kubelet::waits(lab, &pod, "ErrImagePull", "failed to resolve reference \"localhost/ml:1\""))
}

fn missing_secret(lab: &Lab) -> Fault<'_> {
    let pod = pending_pod(lab);
    kubelet::waits(lab, &pod, "ContainerCreating", "");
    let message = "MountVolume.SetUp failed for volume \"data\" : secret \"hub\" not found";
    Box::new(move || kubelet::warns(lab, &pod, "FailedMount", message))
}

fn exit<'a>(lab: &'a Lab, code: i32, reason: &'a str, message: &'a str) -> Fault<'a> {
    let pod = started(lab, pending_pod(lab));
    Box::new(move || kubelet::fails(lab, &pod, code, reason, message))
}

fn killed_container(lab: &Lab) -> Fault<'_> {
    exit(lab, 137, "OOMKilled", "")
}

fn traceback_in_the_status(lab: &Lab) -> Fault<'_> {
    let log = "Traceback (most recent call last):\n  File \"train.py\", line 1, in <module>\n\
        ModuleNotFoundError: No module named 'absent'\n";
    exit(lab, 1, "Error", log)
}

fn submission(lab: &Lab, runtime: Value, job: Value) -> Fault<'_> {
    Box::new(move || drop(lab.submit_with(&runtime, job)))
}

fn taken_service(lab: &Lab) -> Fault<'_> {
    lab.create(&core("Service", "j", "spec: {selector: {app: inference}, ports: [{port: 80}]}"));
    submission(lab, kubelet::scheduled_runtime(lab), running_job("j", 2))
}

fn refused_job(lab: &Lab) -> Fault<'_> {
    // It must outlast the fault, and ends with the cluster.
    mem::forget(lab.refuse("CREATE", "jobs"));
    submission(lab, kubelet::scheduled_runtime(lab), running_job("j", 1))
}

fn refused_pod(lab: &Lab) -> Fault<'_> {
    submission(
        lab,
        kubelet::scheduled_runtime(lab).with(&format!("{POD}.serviceAccountName"), "absent"),
        running_job("j", 1),
    )
}

fn no_gpu(lab: &Lab) -> Fault<'_> {
    let job = running_job("j", 1).with("spec.trainer.resourcesPerNode.limits", "{nvidia.com/gpu: 1}");
    submission(lab, kubelet::scheduled_runtime(lab), job)
}

fn no_scheduler(lab: &Lab) -> Fault<'_> {
    submission(
        lab,
        kubelet::scheduled_runtime(lab).with(&format!("{POD}.schedulerName"), "absent"),
        running_job("j", 1),
    )
}

fn lost_node(lab: &Lab) -> Fault<'_> {
    let health = |ready| json!([{"type": "Ready", "status": ready, "lastHeartbeatTime": time_in(0), "lastTransitionTime": time_in(0)}]);
    let mut node = core("Node", &lab.namespace, "spec: {unschedulable: true}");
    node["status"] = json!({"conditions": health("True")});
    lab.create(&node);
    let runtime = lab.copy_of_runtime("torch").with(&format!("{POD}.nodeName"), &lab.namespace);
    started(lab, placed_pod(lab, &runtime, running_job("j", 1)));
    Box::new(move || lab.patch_status(Kind::Node, &lab.namespace, &json!({"conditions": health("Unknown")})))
}

/// The fault is the start of the process that sends the last one.
fn last_report(lab: &Lab) -> Fault<'_> {
    let job = with_setting(running_job("j", 1), "progress-timeout", &format!("{}s", SILENCE.as_secs()));
    let pod = started(lab, placed_pod(lab, &kubelet::scheduled_runtime(lab), job));
    let port_and_path = variable(&pod, "KUBEFLOW_TRAINER_SERVER_URL").rsplit_once(':').unwrap().1;
    let (url, token) = (format!("https://127.0.0.1:{port_and_path}"), lab.token_of(&pod, &lab.audience_of("j")));
    let report = json!({"trainerStatus": {"progressPercentage": 42, "lastUpdatedTime": time_in(0)}});
    Box::new(move || {
        let answer = lab.script("get").args([url, token, report.to_string()]).output().unwrap();
        assert!(answer.stdout.starts_with(b"200"), "{answer:?}");
    })
}
