//! Faults that only a node can show. Each job has the real fault; with no kubelet, the test says what one would.

use serde_json::{Value, json};
use trainyard_e2e::{Ended, JOB, Json, Kind, Lab, POD, conditions, core, example, parse, with_setting};

const TOO_LONG: &str = "exec /usr/bin/true: argument list too long\n";

/// A job of one node.
pub fn running(command: &Value) -> Value {
    example("torch").with("spec.trainer", &json!({"numNodes": 1, "command": command}).to_string())
}

/// The first failure ends the job, and its pod stays.
pub fn without_restarts(lab: &Lab) -> Value {
    lab.scheduled_runtime().with("spec.template.spec.failurePolicy", "null")
}

fn sleeper() -> Value {
    running(&json!(["sleep", "600"]))
}

fn submit(lab: &Lab, runtime: &Value, job: Value) -> Value {
    lab.submit_with(runtime, job);
    lab.placed_pods("j", 1).remove(0)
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
    for (reason, kind, source) in
        [("SecretNotFound", "Secret", "secretKeyRef"), ("ConfigMapNotFound", "ConfigMap", "configMapKeyRef")]
    {
        let lab = Lab::with_pods();
        let variable = format!("[{{name: TOKEN, valueFrom: {{{source}: {{name: hub, key: token}}}}}}]");
        let pod = submit(&lab, &lab.scheduled_runtime(), sleeper().with("spec.trainer.env", &variable));
        lab.kubelet_waits(&pod, "CreateContainerConfigError", &format!("{} \"hub\" not found", kind.to_lowercase()));
        let job = lab.diagnosed(&format!("{reason}-variable"));
        assert_says(&job, "Misconfigured", "\"hub\" not found");
        assert_eq!(conditions(&job), [format!("Misconfigured=True/{reason}")]);
        assert_eq!(job.at("status.diagnosis.pods"), &json!([pod.at("metadata.name")]));
        assert_eq!(lab.wait_for_event("j", reason)["type"], "Warning");

        provide(&lab, kind, "hub", "other");
        let message = format!("couldn't find key token in {kind} {}/hub", lab.namespace);
        lab.kubelet_waits(&pod, "CreateContainerConfigError", &message);
        assert_says(&lab.diagnosed("KeyNotFound-variable"), "Misconfigured", "key token");

        lab.kubectl(&format!("patch {kind} hub --type=merge -p {}", json!({"data": {"token": "eA=="}})));
        lab.kubelet_starts(&pod);
        assert_is_well(&lab);
    }
}

#[test]
fn a_volume_that_does_not_mount_is_named_from_its_event() {
    for (label, source, error, state) in [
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
    ] {
        let lab = Lab::with_pods();
        provide(&lab, "Secret", "present", "other");
        let runtime = lab
            .scheduled_runtime()
            .with(&format!("{POD}.volumes"), &format!("[{{name: data, {source}}}]"))
            .with(&format!("{POD}.containers.0.volumeMounts"), "[{name: data, mountPath: /data}]");
        let pod = submit(&lab, &runtime, sleeper());
        lab.kubelet_waits(&pod, "ContainerCreating", "");
        lab.kubelet_records(&pod, "FailedMount", &format!("MountVolume.SetUp failed for volume \"data\" : {error}"));
        assert_says(&lab.diagnosed(label), state, &format!("1 of 1 pod cannot mount volume \"data\": {error}"));

        if label.starts_with("Secret") {
            provide(&lab, "Secret", "hub", "token");
            // The pod's status stays as it is for as long as the pull takes.
            lab.kubelet_records(&pod, "Pulling", "Pulling image \"localhost/ml:1\"");
            assert_eq!(conditions(&lab.wait_for(Kind::TrainJob, "j", "status.diagnosis", "null")), [""; 0]);
        }
    }
}

#[test]
fn a_container_that_can_never_start_is_misconfigured() {
    let lab = Lab::with_pods();
    let runtime = lab.scheduled_runtime().with(&format!("{POD}.containers.0.securityContext"), "{runAsNonRoot: true}");
    let pod = submit(&lab, &runtime, sleeper());
    let message = "container has runAsNonRoot and image will run as root (pod: \"j_ns(1234)\", container: node)";
    lab.kubelet_waits(&pod, "CreateContainerConfigError", message);
    assert!(lab.diagnosed("InvalidSecurityContext").text("status.diagnosis.message").ends_with("will run as root"));

    let lab = lab.neighbour("{}");
    let _unguarded = lab.unguarded();
    let pod = submit(&lab, &lab.scheduled_runtime(), sleeper().with("spec.trainer.image", "localhost/ML:1"));
    lab.kubelet_waits(
        &pod,
        "InvalidImageName",
        "Failed to apply default image tag \"localhost/ML:1\": couldn't parse image name",
    );
    assert_says(&lab.diagnosed("InvalidImageName"), "Misconfigured", "localhost/ML:1");
}

#[test]
fn a_failing_pull_is_a_diagnosis_then_a_stall_and_the_timeout_can_be_edited() {
    let lab = Lab::with_pods();
    let pod = submit(&lab, &lab.scheduled_runtime(), sleeper().with("spec.trainer.image", "localhost/absent:1"));
    let error = "failed to pull and unpack image \"localhost/absent:1\": failed to resolve reference \
        \"localhost/absent:1\": failed to do request: dial tcp 127.0.0.1:443: connect: connection refused";
    lab.kubelet_records(&pod, "Failed", &format!("Failed to pull image \"localhost/absent:1\": {error}"));
    lab.kubelet_waits(&pod, "ErrImagePull", error);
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
    let silent = |code| Ended { code, log: String::new() };
    let lab = Lab::with_pods();
    let hungry = running(&json!(["python", "-c", "held = b'x' * (256 << 20)"]));
    let pod = submit(&lab, &without_restarts(&lab), hungry.with("spec.trainer.resourcesPerNode.limits.memory", "64Mi"));
    lab.kubelet_fails(&pod, &silent(137), &json!({"reason": "OOMKilled"}));
    let job = failed(&lab, "OutOfMemory");
    assert_says(&job, "Failed", "its limit is 64Mi");
    assert_eq!(
        [job.at("status.lastFailure.exitCode"), job.at("status.lastFailure.pod")],
        [&json!(137), pod.at("metadata.name")]
    );

    let lab = lab.neighbour("{}");
    let pod = submit(&lab, &without_restarts(&lab), running(&json!(["torchrn"])));
    let message = "failed to create containerd task: failed to create shim task: OCI runtime create failed: runc create \
        failed: unable to start container process: exec: \"torchrn\": executable file not found in $PATH: unknown";
    lab.kubelet_fails(
        &pod,
        &silent(128),
        &json!({"reason": "StartError", "message": message, "startedAt": "1970-01-01T00:00:00Z"}),
    );
    assert_says(&failed(&lab, "CommandNotFound"), "Failed", "there is no command \"torchrn\"");
}

#[test]
fn an_empty_dir_over_its_limit_is_named() {
    let lab = Lab::with_pods();
    let writer = running(&json!(["sh", "-c", "head -c 4M /dev/zero >/scratch/file; sleep 600"]));
    let job = with_setting(writer, "empty-dirs", "[{name: scratch, mountPath: /scratch, sizeLimit: 1Mi}]");
    let pod = submit(&lab, &without_restarts(&lab), job);
    let message = "Usage of EmptyDir volume \"scratch\" exceeds the limit \"1Mi\". ";
    lab.kubelet_reports(&pod, &json!({"phase": "Failed", "reason": "Evicted", "message": message}));
    assert_says(&failed(&lab, "EmptyDirOverLimit"), "Failed", "volume \"scratch\" exceeds the limit \"1Mi\"");
}

#[test]
fn too_long_an_argument_list_names_its_source_in_an_init_container_too() {
    let big = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "big"}, "data": {"DATA": "x".repeat(140_000)}});
    let from_big = "[{configMapRef: {name: big}}]";
    let refused = Ended { code: 255, log: TOO_LONG.into() };
    let lab = Lab::with_pods();
    lab.create(&big);
    let runtime = without_restarts(&lab).with(&format!("{POD}.containers.0.envFrom"), from_big);
    lab.kubelet_fails(&submit(&lab, &runtime, running(&json!(["true"]))), &refused, &json!({}));
    assert!(failed(&lab, "ArgumentListTooLong-log").text("status.diagnosis.hint").contains("ConfigMap \"big\""));

    let lab = lab.neighbour("{}");
    lab.create(&big);
    let init = format!("[{{name: prepare, image: 'localhost/ml:1', command: ['true'], envFrom: {from_big}}}]");
    let runtime = in_place(lab.scheduled_runtime()).with(&format!("{POD}.initContainers"), &init);
    let pod = submit(&lab, &runtime, with_setting(sleeper(), "startup-timeout", "2s"));
    lab.kubelet_backs_off(&pod, &refused, 2);
    lab.wait_for_state("j", "Stalled");
    let job = lab.diagnosed("InitCrashLoop");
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
    for (label, program, script, words) in [
        ("ContainerFailed", "python", "raise ValueError('hunter2')", "exited with code 1: it raised ValueError"),
        ("MissingPythonModule", "python", "import absent.part  # hunter2", "no module \"absent\""),
        ("ReadOnlyFileSystem", "python", "open('/workspace/hunter2', 'w')", "read-only path under /workspace"),
        ("PermissionDenied", "python", "open('/etc/shadow')", "may not use a path under /etc"),
        ("DiskFull", "python", "open('/small/hunter2', 'wb').write(bytes(1 << 22))", "no space is left"),
        ("SharedMemoryExhausted", "sh", "cp /usr/bin/bash /dev/shm/hunter2", "/dev/shm is full"),
        ("CommandNotFound-script", "sh", "hunter2 --help", "a command or script was not found"),
        ("GpuOutOfMemory", "python", gpu, "its GPU ran out of memory"),
        ("CollectiveTimeout", "sh", nccl, "timed out waiting for other ranks"),
    ] {
        let lab = Lab::with_pods();
        let runtime = without_restarts(&lab)
            .with(&format!("{POD}.securityContext"), "{runAsUser: 1000}")
            .with(&format!("{POD}.containers.0.securityContext"), "{readOnlyRootFilesystem: true}");
        let job = with_setting(running(&json!([program, "-c", script])), "shared-memory", "64Ki");
        let job = with_setting(job, "empty-dirs", "[{mountPath: /small, medium: Memory, sizeLimit: 1Mi}]");
        lab.kubelet_runs(&submit(&lab, &runtime, job));
        let job = failed(&lab, label);
        assert_says(&job, "Failed", words);
        let event = lab.wait_for_event("j", job.text("status.diagnosis.reason"));
        assert!(!format!("{}{event}", job["status"]).contains("hunter2"), "{job}");
    }
}

#[test]
fn a_cause_outlasts_its_pod_and_a_group_restart() {
    let lab = Lab::with_pods();
    let script = "import os, time\nif os.environ['ATTEMPT'] == '0': import absent\ntime.sleep(600)";
    let attempt = "[{name: ATTEMPT, valueFrom: {fieldRef: {fieldPath: \"metadata.labels['jobset.sigs.k8s.io/restart-attempt']\"}}}]";
    lab.submit_with(
        &lab.scheduled_runtime(),
        running(&json!(["python", "-c", script])).with("spec.trainer.env", attempt),
    );
    lab.kubelet_runs(&lab.placed_pods("j", 1)[0]);
    lab.wait_for(Kind::TrainJob, "j", "status.restarts", "1");
    let second = lab.wait("the next attempt", || lab.pods("j", "jobset.sigs.k8s.io/restart-attempt=1").pop());
    lab.kubelet_starts(&second);
    assert_is_well(&lab);
    let failure = lab.get(Kind::TrainJob, "j")["status"]["lastFailure"].take();
    let facts = ["reason", "exception", "exitCode", "attempt"].map(|field| failure[field].clone());
    assert_eq!(json!(facts), parse("[MissingPythonModule, ModuleNotFoundError, 1, 0]"));
    assert_eq!(lab.find(Kind::Pod, failure.text("pod")), None);
}
