//! Faults that only a node can show.

use serde_json::{Value, json};
use trainyard_e2e::{
    BUSYBOX, JOB, Json, Kind, Lab, POD, busybox, conditions, core, example, obedient, parse, with_setting,
};

use crate::hangs::stalled;
use crate::retries::with_attempt;

/// A job of one node, in the image that has Python.
pub fn running(command: &Value) -> Value {
    example("torch").with("spec.trainer", &json!({"numNodes": 1, "command": command}).to_string())
}

/// The first failure ends the job, and its pod stays.
pub fn without_restarts(lab: &Lab) -> Value {
    lab.quick_runtime().with("spec.template.spec.failurePolicy", "null")
}

#[track_caller]
pub fn assert_says(job: &Value, state: &str, words: &str) {
    assert_eq!(job.text("status.state"), state);
    let message = job.text("status.diagnosis.message");
    assert!(message.contains(words), "{words:?} is not in {message:?}");
}

pub fn assert_is_well(lab: &Lab) {
    let job = lab.wait_for_state("j", "Running");
    assert_eq!([job.at("status.conditions"), job.at("status.diagnosis")], [&Value::Null; 2]);
}

fn failed(lab: &Lab, label: &str) -> Value {
    let job = lab.diagnosed_as_failed(label);
    assert_eq!(conditions(&job), ["Failed=True/FailedJobs"]);
    assert_eq!(job.at("status.lastFailure.reason"), job.at("status.diagnosis.reason"));
    job
}

fn provide(lab: &Lab, kind: &str, name: &str, key: &str) {
    let object = core(kind, name, "{}");
    lab.create(&object.with(if kind == "Secret" { "stringData" } else { "data" }, &format!("{{{key}: value}}")));
}

#[test]
fn a_missing_object_behind_a_variable_is_named_until_it_is_there() {
    let cases = [("SecretNotFound", "Secret", "secretKeyRef"), ("ConfigMapNotFound", "ConfigMap", "configMapKeyRef")];
    Lab::with_pods().side_by_side(cases, |lab, (reason, kind, source)| {
        let variable = format!("[{{name: TOKEN, valueFrom: {{{source}: {{name: hub, key: token}}}}}}]");
        lab.submit_with(&lab.quick_runtime(), obedient(1).with("spec.trainer.env", &variable));
        let job = lab.diagnosed(&format!("{reason}-variable"));
        assert_says(&job, "Misconfigured", "\"hub\" not found");
        assert_eq!(conditions(&job), [format!("Misconfigured=True/{reason}")]);
        assert_eq!(job.at("status.diagnosis.pods"), &json!([lab.pods("j", "")[0].at("metadata.name")]));
        assert_eq!(lab.wait_for_event("j", reason)["type"], "Warning");

        provide(lab, kind, "hub", "other");
        assert_says(&lab.diagnosed("KeyNotFound-variable"), "Misconfigured", "key token");

        lab.kubectl(&format!("patch {kind} hub --type=merge -p {}", json!({"data": {"token": "eA=="}})));
        assert_is_well(lab);
    });
}

#[test]
fn a_volume_that_does_not_mount_is_named_from_its_event() {
    let cases = [
        ("SecretNotFound-volume", "secret: {secretName: hub}", "secret \"hub\" not found", "Misconfigured"),
        ("ConfigMapNotFound-volume", "configMap: {name: hub}", "configmap \"hub\" not found", "Misconfigured"),
        (
            "KeyNotFound-volume",
            "secret: {secretName: present, items: [{key: k, path: k}]}",
            "references non-existent secret key: k",
            "Misconfigured",
        ),
        (
            "VolumeNotReady",
            "hostPath: {path: /absent, type: Directory}",
            "hostPath type check failed: /absent is not a directory",
            "Pending",
        ),
    ];
    Lab::with_pods().side_by_side(cases, |lab, (label, source, error, state)| {
        provide(lab, "Secret", "present", "other");
        let runtime = lab
            .quick_runtime()
            .with(&format!("{POD}.volumes"), &format!("[{{name: data, {source}}}]"))
            .with(&format!("{POD}.containers.0.volumeMounts"), "[{name: data, mountPath: /data}]");
        lab.submit_with(&runtime, obedient(1));
        assert_says(&lab.diagnosed(label), state, &format!("1 of 1 pod cannot mount volume \"data\": {error}"));

        if label.starts_with("Secret") {
            provide(lab, "Secret", "hub", "token");
            assert_is_well(lab);
        }
    });
}

#[test]
fn a_container_that_can_never_start_is_misconfigured() {
    let lab = Lab::with_pods();
    let runtime = lab.quick_runtime().with(&format!("{POD}.containers.0.securityContext"), "{runAsNonRoot: true}");
    lab.submit_with(&runtime, obedient(1));
    assert!(lab.diagnosed("InvalidSecurityContext").text("status.diagnosis.message").ends_with("will run as root"));

    let lab = lab.neighbour("{}");
    let _unguarded = lab.unguarded();
    lab.submit_with(&lab.quick_runtime(), obedient(1).with("spec.trainer.image", "localhost/ML:1"));
    assert_says(&lab.diagnosed("InvalidImageName"), "Misconfigured", "localhost/ML:1");
}

#[test]
fn a_failing_pull_is_a_diagnosis_then_a_stall_and_the_timeout_can_be_edited() {
    let lab = Lab::with_pods();
    lab.submit_with(&lab.quick_runtime(), obedient(1).with("spec.trainer.image", "localhost/absent:1"));
    let job = lab.diagnosed("ImagePullFailing");
    assert_says(&job, "Pending", "cannot pull image \"localhost/absent:1\": ");
    assert_eq!(conditions(&job), [""; 0]);

    let set_timeout = |value| lab.try_patch(Kind::TrainJob, "j", &with_setting(json!({}), "startup-timeout", value));
    assert!(set_timeout("3").unwrap_err().contains("with its unit"));
    set_timeout("3s").unwrap();
    let stalled = lab.wait_for_state("j", "Stalled");
    assert_eq!(conditions(&stalled), ["Stalled=True/ImagePullFailing"]);
    assert_eq!(stalled.at("status.diagnosis.since"), job.at("status.diagnosis.since"));
    set_timeout("never").unwrap();
    assert_eq!(conditions(&lab.wait_for_state("j", "Pending")), [""; 0]);
}

#[test]
fn a_container_that_is_killed_or_never_runs_is_explained_by_its_status() {
    let lab = Lab::with_pods();
    let hungry = running(&json!(["python", "-c", "held = b'x' * (256 << 20)"]));
    lab.submit_with(&without_restarts(&lab), hungry.with("spec.trainer.resourcesPerNode.limits.memory", "64Mi"));
    let job = failed(&lab, "OutOfMemory");
    assert_says(&job, "Failed", "its limit is 64Mi");
    assert_eq!(
        [job.at("status.lastFailure.exitCode"), job.at("status.lastFailure.pod")],
        [&json!(137), lab.pods("j", "")[0].at("metadata.name")]
    );

    let lab = lab.neighbour("{}");
    lab.submit_with(&without_restarts(&lab), running(&json!(["torchrn"])));
    assert_says(&failed(&lab, "CommandNotFound"), "Failed", "there is no command \"torchrn\"");
}

#[test]
fn an_empty_dir_over_its_limit_is_named() {
    let lab = Lab::with_pods();
    let writer = busybox(1, "head -c 4000000 /dev/zero >/scratch/file; sleep 600");
    let job = with_setting(writer, "empty-dirs", "[{name: scratch, mountPath: /scratch, sizeLimit: 1Mi}]");
    lab.submit_with(&without_restarts(&lab), job);
    assert_says(&failed(&lab, "EmptyDirOverLimit"), "Failed", "volume \"scratch\" exceeds the limit \"1Mi\"");
}

#[test]
fn too_long_an_argument_list_names_its_source_in_an_init_container_too() {
    let big = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "big"}, "data": {"DATA": "x".repeat(140_000)}});
    let from_big = "[{configMapRef: {name: big}}]";
    let lab = Lab::with_pods();
    lab.create(&big);
    let runtime = without_restarts(&lab).with(&format!("{POD}.containers.0.envFrom"), from_big);
    lab.submit_with(&runtime, busybox(1, "true"));
    assert!(failed(&lab, "ArgumentListTooLong-log").text("status.diagnosis.hint").contains("ConfigMap \"big\""));

    let lab = lab.neighbour("{}");
    lab.create(&big);
    let init = format!("[{{name: prepare, image: '{BUSYBOX}', command: ['true'], envFrom: {from_big}}}]");
    let runtime = in_place(lab.quick_runtime()).with(&format!("{POD}.initContainers"), &init);
    lab.submit_with(&runtime, with_setting(obedient(1), "startup-timeout", "2s"));
    let job = stalled(&lab, "InitCrashLoop");
    assert_says(&job, "Stalled", "init container \"prepare\"");
    assert_eq!(job.text("status.lastFailure.reason"), "ArgumentListTooLong");
    assert!(job.text("status.diagnosis.hint").contains("ConfigMap \"big\""));
}

/// Containers restart in place, as they do in Kubeflow Trainer's runtimes.
pub fn in_place(runtime: Value) -> Value {
    runtime
        .with("spec.template.spec.failurePolicy", "null")
        .with(&format!("{JOB}.podFailurePolicy"), "null")
        .with(&format!("{JOB}.backoffLimit"), "100")
        .with(&format!("{POD}.restartPolicy"), "OnFailure")
}

#[test]
fn a_process_that_fails_is_explained_by_its_log_and_none_of_that_reaches_the_job() {
    let gpu = "raise MemoryError('CUDA out of memory. Tried to allocate 2.00 GiB')";
    let nccl = "echo '[rank0]:[E ProcessGroupNCCL.cpp:616] [Rank 0] Watchdog caught collective operation timeout: \
        WorkNCCL(SeqNum=8, OpType=ALLREDUCE) ran for 600020 milliseconds before timing out.'; exit 134";
    let cases = [
        ("ContainerFailed", "python", "raise ValueError('hunter2')", "exited with code 1: it raised ValueError"),
        ("MissingPythonModule", "python", "import absent.part  # hunter2", "no module \"absent\""),
        ("ReadOnlyFileSystem", "python", "open('/workspace/hunter2', 'w')", "read-only path under /workspace"),
        ("PermissionDenied", "python", "open('/root/hunter2')", "may not use a path under /root"),
        ("DiskFull", "python", "open('/small/hunter2', 'wb').write(bytes(1 << 22))", "no space is left"),
        ("SharedMemoryExhausted", "sh", "cp /usr/bin/bash /dev/shm/hunter2", "/dev/shm is full"),
        ("CommandNotFound-script", "sh", "hunter2 --help", "a command or script was not found"),
        ("GpuOutOfMemory", "python", gpu, "its GPU ran out of memory"),
        ("CollectiveTimeout", "sh", nccl, "an NCCL collective timed out"),
    ];
    Lab::with_pods().side_by_side(cases, |lab, (label, program, script, words)| {
        let runtime = without_restarts(lab)
            .with(&format!("{POD}.securityContext"), "{runAsUser: 1000}")
            .with(&format!("{POD}.containers.0.securityContext"), "{readOnlyRootFilesystem: true}");
        let job = with_setting(running(&json!([program, "-c", script])), "shared-memory", "64Ki");
        let job = with_setting(job, "empty-dirs", "[{mountPath: /small, medium: Memory, sizeLimit: 1Mi}]");
        lab.submit_with(&runtime, job);
        let job = failed(lab, label);
        assert_says(&job, "Failed", words);
        let event = lab.wait_for_event("j", job.text("status.diagnosis.reason"));
        assert!(!format!("{}{event}", job["status"]).contains("hunter2"), "{job}");
    });
}

#[test]
fn a_cause_outlasts_its_pod_and_a_group_restart() {
    let lab = Lab::with_pods();
    let script = "import os, time\nif os.environ['ATTEMPT'] == '0': import absent\ntime.sleep(600)";
    lab.submit_with(&lab.quick_runtime(), with_attempt(running(&json!(["python", "-c", script]))));
    lab.wait_for(Kind::TrainJob, "j", "status.restarts", "1");
    lab.running_pods_of_attempt("j", 1, 1);
    assert_is_well(&lab);
    let failure = lab.get(Kind::TrainJob, "j")["status"]["lastFailure"].take();
    let facts = ["reason", "exception", "exitCode", "attempt"].map(|field| failure[field].clone());
    assert_eq!(json!(facts), parse("[MissingPythonModule, ModuleNotFoundError, 1, 0]"));
    assert_eq!(lab.find(Kind::Pod, failure.text("pod")), None);
}
