//! The home, the signals and the variables that a command gets.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, POD, example, parse, with_setting};

use crate::fitness::{RESTRICTED, restricted_runtime};
use crate::mpi::mpi_runtime;

const BUSYBOX: &str = "localhost/busybox:1";
/// Its `HOME` is `/home/user`, which only root can write to, and which holds the module `in_home`.
const WITH_HOME: &str = "localhost/ml-home:1";
/// The same home in an image with no Python, whose entry point is `sh -c`.
const BUSYBOX_WITH_HOME: &str = "localhost/busybox-home:1";

fn job(name: &str, trainer: &Value) -> Value {
    example("environment").with("metadata.name", name).with("spec.trainer", &trainer.to_string())
}

/// The restricted Torch runtime, with a read-only root and with these variables from `envFrom`.
fn read_only_runtime(lab: &Lab, variables: Option<&str>) -> Value {
    let container = format!("{POD}.containers.0");
    let runtime = restricted_runtime(lab, "torch")
        .with(&format!("{container}.securityContext.readOnlyRootFilesystem"), "true")
        .with("spec.template.spec.failurePolicy", "null");
    let Some(variables) = variables else { return runtime };
    lab.create(&parse("{apiVersion: v1, kind: ConfigMap, metadata: {name: own}}").with("data", variables));
    runtime.with(&format!("{container}.envFrom"), "[{configMapRef: {name: own}}]")
}

#[test]
fn a_variable_from_env_from_stands_and_the_defaults_fill_in_for_the_others() {
    let beside = Lab::with_pods();
    let cases = [
        ("{HOME: /tmp/mine, PYTHONUNBUFFERED: ''}", "/tmp/mine /tmp/mine/cache \n"),
        ("{OTHER: value}", "/trainyard/home /trainyard/home/cache 1\n"),
    ];
    beside.side_by_side(cases, |lab, (variables, expected)| {
        let trainer = json!({
            "image": BUSYBOX, "env": [{"name": "CACHE", "value": "$(HOME)/cache"}],
            "command": ["sh", "-c", "mkdir -p $CACHE && echo \"$HOME $CACHE $PYTHONUNBUFFERED\""],
        });
        lab.submit_with(&read_only_runtime(lab, Some(variables)), job("j", &trainer).with("spec.suspend", "true"));
        lab.wait_for_state("j", "Suspended");
        lab.wait("the JobSet", || lab.find(Kind::JobSet, "j"));
        // They are made again if they are deleted.
        lab.delete(Kind::ConfigMap, "j.node.env");
        lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
        assert_eq!(lab.logs_of_success("j", 1), [expected]);
    });
}

#[test]
fn packages_in_the_images_home_import_beside_those_that_pip_installs() {
    let beside = Lab::with_busy_pods();
    let index = beside.serve_index();
    let host = index.url.split('/').nth(2).unwrap();
    let install = format!("python -m pip install -q --user --index-url {} --trusted-host {host} tiny", index.url);
    let report = "import os, in_home, tiny; print('result', os.environ['HOME'], tiny.ANSWER)";
    let script = format!("{install} && python -c \"{report}\"");
    let program = format!("import in_home, subprocess; subprocess.run({script:?}, shell=True, check=True)");
    let cases = [
        (None, ("command", ["python", "-c", &program]), "/trainyard/home"),
        (None, ("args", ["bash", "-c", &script]), "/trainyard/home"),
        (Some("{HOME: /home/user}"), ("command", ["bash", "-c", &script]), "/home/user"),
    ];
    for (variables, (field, words), home) in cases {
        let lab = beside.neighbour(RESTRICTED);
        let trainer = json!({"image": WITH_HOME, field: words});
        lab.submit_with(&read_only_runtime(&lab, variables), job("j", &trainer));
        let log = lab.logs_of_success("j", 1).remove(0);
        assert!(log.contains(&format!("result {home} 42\n")), "{log}");
    }
}

#[test]
fn an_image_with_no_python_on_its_path_keeps_its_home_too() {
    let lab = Lab::with_pods();
    let script = "touch ~/.local/new && cat ~/.local/lib/*/site-packages/in_home.py";
    lab.submit_with(&read_only_runtime(&lab, None), job("j", &json!({"image": BUSYBOX_WITH_HOME, "args": [script]})));
    assert_eq!(lab.logs_of_success("j", 1), ["NAME = \"in_home\"\n"]);
}

#[test]
fn new_files_in_a_home_that_is_on_a_claim_go_to_the_claim() {
    let script = "echo saved >~/checkpoint";
    let cases = [
        (json!({"image": BUSYBOX_WITH_HOME, "args": [script]}), "/home/user", true),
        (json!({"image": WITH_HOME, "command": ["sh", "-c", script]}), "/home/user", true),
        (json!({"image": WITH_HOME, "command": ["sh", "-c", script]}), "/data", false),
    ];
    Lab::with_pods().side_by_side(cases, |lab, (trainer, path, is_home)| {
        let directory = lab.provide_volume("own");
        fs::set_permissions(&directory, fs::Permissions::from_mode(0o777)).unwrap();
        let claim = "{accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}";
        lab.create(&parse("{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: own}}").with("spec", claim));
        let runtime = read_only_runtime(lab, None)
            .with(&format!("{POD}.volumes"), "[{name: own, persistentVolumeClaim: {claimName: own}}]")
            .with(&format!("{POD}.containers.0.volumeMounts"), &format!("[{{name: own, mountPath: {path}}}]"));
        lab.submit_with(&runtime, job("j", &trainer));
        lab.logs_of_success("j", 1);
        assert_eq!(directory.join("checkpoint").is_file(), is_home, "{trainer}");
    });
}

#[test]
fn each_mpi_rank_gets_a_home_with_what_its_images_holds() {
    let lab = Lab::with_pods();
    let command = ["mpirun", "sh", "-c", "test -f ~/.sshd_config && touch ~/file && echo home $HOME"];
    let job = example("mpi").with("spec.trainer", &json!({"numNodes": 2, "command": command}).to_string());
    lab.submit_with(&mpi_runtime(&lab), with_setting(job, "writable-home", "always"));
    let state = lab.wait_for_end("j");
    let log = lab.log_of(&lab.pods("j", "jobset.sigs.k8s.io/replicatedjob-name=launcher")[0]);
    assert_eq!((state.text("status.state"), log.matches("home /trainyard/home\n").count()), ("Complete", 2), "{log}");
}

#[test]
fn the_last_command_of_a_long_script_gets_sigterm() {
    let python = "python -c \"import signal, sys\nsignal.signal(15, lambda *_: print('saved'))\n\
                  print('started')\nwhile True: signal.pause()\"";
    let shell = "sh -c \"trap 'echo saved' TERM; echo started; while true; do sleep 1; done\"";
    let padding = "x".repeat(200_000);
    let cases = [
        ("localhost/ml:1", "bash", format!("set -e\n# {padding}\nEPOCHS=3 {python}\n")),
        ("localhost/ml:1", "bash", format!("cat >/tmp/data <<EOF && {shell}\n{padding}\nEOF")),
        (BUSYBOX, "sh", format!("data='{padding}'; {shell} 2>&1")),
    ];
    Lab::with_pods().side_by_side(cases, |lab, (image, interpreter, script)| {
        lab.create(&job("j", &json!({"image": image, "command": [interpreter, "-c", script]})));
        let pod = lab.running_pods("j", 1).remove(0);
        lab.wait_for_log(&pod, "started");
        lab.evict(pod.text("metadata.name"));
        lab.wait_for_log(&pod, "saved");
    });
}

#[test]
fn the_sdk_reads_a_job_that_limits_only_its_memory() {
    let lab = Lab::with_pods();
    let user = lab.user_with("edit");
    let resources = json!({"requests": {"cpu": "10m"}, "limits": {"memory": "64Mi"}});
    lab.create(&job("j", &json!({"image": BUSYBOX, "command": ["echo", "trained"], "resourcesPerNode": resources})));
    lab.wait_for_state("j", "Complete");
    assert_eq!(user.sdk(&["jobs"]), json!({"j": "Complete"}));
    assert_eq!(user.sdk(&["logs", "node-0"]), json!(["trained"]));
}
