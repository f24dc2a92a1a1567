//! An MPI job's objects, its course and its diagnoses. No SSH runs here; `pods/mpi.rs` has ranks that meet.

use std::fs;
use std::process::Command;

use k8s_openapi::ByteString;
use serde_json::{Value, json};
use tempfile::NamedTempFile;
use trainyard_e2e::{Ended, Json, Kind, Lab, Phase, Refusal, conditions, example, parse, time_in};

use crate::{assert_contains, lab, uid, variable};

const KEYS: &str = "j-mpi-ssh-auth";
const HOSTFILE: &str = "j-mpi-hostfile";

fn job(nodes: usize) -> Value {
    example("mpi").with("spec.trainer.numNodes", &nodes.to_string())
}

/// Returns the workers and the launcher, which does not come before they are ready.
fn start(lab: &Lab, nodes: usize) -> (Vec<Value>, Value) {
    let workers = lab.wait_for_pending_pods("j", nodes - 1);
    assert!(workers.iter().all(|pod| pod.text("metadata.name").starts_with("j-node-")));
    assert_eq!(lab.after_another_look("j").text("status.state"), "Pending");
    lab.report(&workers, Phase::Running);
    let launcher = lab.wait_for_pending_pods("j", 1);
    lab.report(&launcher, Phase::Running);
    lab.wait_for_state("j", "Running");
    (workers, launcher[0].clone())
}

fn key(secret: &Value, name: &str) -> String {
    String::from_utf8(serde_json::from_value::<ByteString>(secret["data"][name].clone()).unwrap().0).unwrap()
}

#[test]
fn a_job_has_keys_and_a_hostfile_of_its_pods_keeps_them_over_a_suspension_and_ends_with_its_launcher() {
    let lab = lab();
    let stored = lab.create(&job(3));
    let (workers, launcher) = start(&lab, 3);
    let running = lab.wait_for(Kind::TrainJob, "j", "status.readyNodes", "3");
    assert_eq!((running.at("status.totalNodes"), conditions(&running)), (&json!(3), vec![]));
    let line = |pod: &Value| format!("{}.{} slots=1\n", pod.text("spec.hostname"), pod.text("spec.subdomain"));
    let (hostfile, secret) = (lab.get(Kind::ConfigMap, HOSTFILE), lab.get(Kind::Secret, KEYS));
    assert_eq!(hostfile.text("data.hostfile"), workers.iter().chain([&launcher]).map(line).collect::<String>());
    assert_eq!([&hostfile, &secret].map(|it| it.text("metadata.ownerReferences.0.uid")), [uid(&stored); 2]);
    assert_eq!((secret.text("type"), &secret["immutable"]), ("kubernetes.io/ssh-auth", &json!(true)));

    let file = NamedTempFile::new().unwrap();
    fs::write(&file, key(&secret, "ssh-privatekey")).unwrap();
    let derived = Command::new(lab.client_tools().join("bin/ssh-keygen")).arg("-yf").arg(file.path()).output().unwrap();
    assert_eq!(String::from_utf8(derived.stdout).unwrap(), key(&secret, "ssh-publickey"));
    assert!(key(&secret, "ssh-publickey").starts_with("ecdsa-sha2-nistp521 "));

    lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
    lab.wait("the pods to go", || lab.pods("j", "").is_empty().then_some(()));
    lab.wait_for(Kind::TrainJob, "j", "status.readyNodes", "0");
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    let (_, launcher) = start(&lab, 3);
    assert_eq!(lab.get(Kind::Secret, KEYS), secret);

    lab.report(&[launcher], Phase::Succeeded);
    lab.wait_for_state("j", "Complete");
    lab.wait("the workers to go", || (lab.pods("j", "").len() == 1).then_some(()));
    assert_eq!(lab.after_another_look("j").at("status.lastFailure"), &Value::Null);
}

#[test]
fn one_node_is_the_launcher_alone_and_the_sdk_sees_it_run() {
    let lab = lab();
    lab.create(&job(1).with("spec.suspend", "true"));
    lab.wait_for(Kind::TrainJob, "j", "status.jobsStatus.1.suspended", "1");
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    let launcher = lab.wait_for_pending_pods("j", 1);
    assert_eq!(lab.get(Kind::ConfigMap, HOSTFILE).text("data.hostfile"), "j-launcher-0-0.j slots=1\n");
    lab.report(&launcher, Phase::Running);
    assert_eq!(lab.wait_for_state("j", "Running").at("status.totalNodes"), 1);
    assert_eq!(lab.user_with("edit").sdk(&["wait", "Running"]), json!(["node-0"]));
    lab.report(&launcher, Phase::Succeeded);
    lab.wait_for_state("j", "Complete");
}

#[test]
fn either_open_mpi_fills_the_launchers_own_slots_before_the_clusters_dns_knows_it() {
    // The host's /etc has no room for the mount.
    const DIRECTORY: &str = "/mpi";
    let lab = lab();
    lab.create(&job(1).with("spec.trainer.numProcPerNode", "2"));
    let launcher = parse(&lab.wait_for_pending_pods("j", 1)[0].to_string().replace("/etc/mpi", DIRECTORY));
    let run = |pod: &Value, mpirun: &str| {
        let no_ssh = ["env", "OMPI_MCA_plm_rsh_agent=false", "PRTE_MCA_plm_ssh_agent=false"];
        let command = json!([no_ssh[0], no_ssh[1], no_ssh[2], lab.client_tools().join(mpirun), "--bind-to", "none"]);
        let pod = pod.clone().with("spec.containers.0.command", &command.to_string());
        lab.run_as_process(&pod.with("spec.containers.0.args", "[printenv, BASE]"), "")
    };
    for mpirun in ["mpi4/bin/mpirun", "bin/mpirun"] {
        let Ended { code, log } = run(&launcher, mpirun);
        assert_eq!((code, log.lines().filter(|line| *line == "100").count()), (0, 2), "{mpirun}: {log}");
    }
    let unaided = run(&launcher.clone().with("spec.hostAliases", "[]"), "mpi4/bin/mpirun");
    assert_contains(&unaided.log, "unable to reliably start one or more daemons");
}

#[test]
fn a_session_with_no_environment_gets_the_workers_own_from_the_hook_and_either_launch_agent() {
    const AWKWARD: &str = "a=b 'c' \"d\" `e` $f;\n\\g é";
    let lab = lab();
    lab.create(&job(2).with("spec.trainer.env", &json!([{"name": "WORD", "value": AWKWARD}]).to_string()));
    let (workers, launcher) = start(&lab, 2);
    let hook = workers[0].items("spec.containers.0.lifecycle.postStart.exec.command");
    for (name, daemon) in [("OMPI_MCA_orte_launch_agent", "orted"), ("PRTE_MCA_prte_launch_agent", "prted")] {
        let session = variable(&launcher, name).replace(daemon, "printenv WORD PYTHONUNBUFFERED");
        for shell in ["/bin/sh", "/bin/bash"] {
            let words =
                ["sh", "-c", r#"shell=$0 session=$1; shift; "$@" && env -i "$shell" -c "$session""#, shell, &session];
            let command = words.map(Value::from).into_iter().chain(hook.iter().cloned()).collect::<Value>();
            let pod = workers[0].clone().with("spec.containers.0.command", &command.to_string());
            let ended = lab.run_as_process(&pod.with("spec.containers.0.args", "[]"), "");
            assert_eq!(ended, Ended { code: 0, log: format!("{AWKWARD}\n1\n") });
        }
    }
}

#[test]
fn keys_and_a_hostfile_that_are_deleted_come_back() {
    let lab = lab();
    lab.create(&job(2));
    let worker = lab.bind_pods("j", 1).remove(0);
    let (hostfile, secret) = (lab.get(Kind::ConfigMap, HOSTFILE), lab.get(Kind::Secret, KEYS));
    lab.delete(Kind::ConfigMap, HOSTFILE);
    lab.wait_for(Kind::ConfigMap, HOSTFILE, "data", &hostfile["data"].to_string());

    lab.delete(Kind::Secret, KEYS);
    lab.kubelet_waits(&worker, "ContainerCreating", "");
    let message = format!("MountVolume.SetUp failed for volume \"mpi-ssh-auth\" : secret \"{KEYS}\" not found");
    lab.kubelet_records(&worker, "FailedMount", &message);
    assert_ne!(lab.wait("new keys", || lab.find(Kind::Secret, KEYS))["data"], secret["data"]);
    lab.kubelet_starts(&worker);
    lab.wait_for_state("j", "Pending");
    lab.kubelet_removes(&worker);
}

#[test]
fn someone_elses_secret_is_not_taken_for_the_jobs_keys_and_a_refused_one_is_reported() {
    let lab = lab();
    lab.create(&parse("{apiVersion: v1, kind: Secret}").with("metadata.name", KEYS));
    lab.create(&job(2));
    assert_contains(lab.wait_for_reason("j", "NameConflict").text("status.diagnosis.message"), KEYS);
    let refusal = lab.refuse("CREATE", "secrets");
    lab.delete(Kind::Secret, KEYS);
    assert_contains(lab.diagnosed("CompanionRefused").text("status.diagnosis.message"), Refusal::MESSAGE);
    assert_eq!(lab.find(Kind::JobSet, "j"), None);
    drop(refusal);
    lab.wait_for_pending_pods("j", 1);
}

#[test]
fn someone_elses_service_keeps_the_launcher_from_its_workers() {
    let lab = lab();
    lab.create(&parse("{apiVersion: v1, kind: Service, metadata: {name: j}, spec: {ports: [{port: 80}]}}"));
    lab.create(&job(2));
    assert_contains(lab.wait_for_reason("j", "NameConflict").text("status.diagnosis.message"), "Service");
}

#[test]
fn workers_that_run_and_are_not_ready_are_named() {
    let lab = lab();
    lab.create(&job(3));
    let workers = lab.bind_pods("j", 2);
    lab.kubelet_started(&workers[0], 90);
    let container =
        json!({"name": "node", "image": "i", "restartCount": 0, "state": {"running": {"startedAt": time_in(-90)}}});
    lab.kubelet_reports(&workers[1], &json!({"phase": "Running", "containerStatuses": [container]}));
    let diagnosed = lab.diagnosed("WorkersNotReady");
    assert_eq!(
        diagnosed.text("status.diagnosis.message"),
        "1 of 2 pods cannot become ready, and the launcher waits for that"
    );
    assert_eq!(diagnosed.at("status.diagnosis.pods.0"), workers[1].at("metadata.name"));
    lab.kubelet_started(&workers[1], 90);
    lab.wait_for(Kind::TrainJob, "j", "status.diagnosis", "null");
    for pod in &workers {
        lab.kubelet_removes(pod);
    }
}

/// One message of the installed Open MPI, from its own help files, as mpirun frames it.
fn message_of(lab: &Lab, file: &str, topic: &str) -> String {
    let help = fs::read_to_string(lab.client_tools().join(file)).unwrap();
    let lines =
        help.split_once(&format!("[{topic}]\n")).unwrap().1.lines().take_while(|it| !it.starts_with(['#', '[']));
    format!("{0}\n{1}\n{0}\n", "-".repeat(74), lines.collect::<Vec<_>>().join("\n"))
}

#[test]
fn what_either_open_mpi_says_of_a_failed_launch_is_understood() {
    const OLDER: &str = "mpi4/share/openmpi";
    const NEWER: &str = "share/prte";
    for (directory, file, topic, reason) in [
        (OLDER, "help-errmgr-base.txt", "failed-daemon-launch", "MpiLaunchFailed"),
        (NEWER, "help-errmgr-base.txt", "failed-daemon-launch", "MpiLaunchFailed"),
        (OLDER, "help-orte-rmaps-base.txt", "orte-rmaps-base:alloc-error", "MpiLaunchFailed"),
        (NEWER, "help-prte-rmaps-base.txt", "prte-rmaps-base:alloc-error", "MpiLaunchFailed"),
        (OLDER, "help-errmgr-base.txt", "node-died", "PeerLost"),
        (NEWER, "help-errmgr-base.txt", "node-died", "PeerLost"),
    ] {
        let lab = lab();
        lab.submit_with(&lab.copy_of_runtime("deepspeed").with("spec.template.spec.failurePolicy", "null"), job(1));
        let log = message_of(&lab, &format!("{directory}/{file}"), topic);
        lab.kubelet_fails(&lab.bind_pods("j", 1)[0], &Ended { code: 1, log }, &json!({}));
        lab.wait_for_failure("j", reason);
        if topic == "failed-daemon-launch" {
            lab.diagnosed_as_failed(reason);
        }
    }
}

#[test]
fn a_failed_launch_restarts_the_workers_too() {
    let lab = lab();
    lab.create(&job(2));
    let (workers, launcher) = start(&lab, 2);
    let log = "ssh: connect to host j-node-0-0.j port 22: Connection refused\n\
               ORTE was unable to reliably start one or more daemons.\n";
    lab.kubelet_fails(&launcher, &Ended { code: 255, log: log.into() }, &json!({}));
    lab.wait_for(Kind::TrainJob, "j", "status.restarts", "1");
    let again = lab.wait_for_pending_pods("j", 1);
    assert!(again[0].text("metadata.name").starts_with("j-node-") && uid(&again[0]) != uid(&workers[0]));
    assert_eq!(lab.wait_for_reason("j", "MpiLaunchFailed").at("status.lastFailure.pod"), launcher.at("metadata.name"));
}
