//! An MPI job's objects, its course and its diagnoses.

use serde_json::{Value, json};
use trainyard_e2e::{
    BUSYBOX, Json, Kind, Lab, OBEY, Refusal, assert_contains, conditions, example, parse, uid, variable,
};

use crate::make_ready;
use crate::mpi::{LAUNCHER, WORKERS, mpi_runtime};

const KEYS: &str = "j-mpi-ssh-auth";
const HOSTFILE: &str = "j-mpi-hostfile";

fn running(nodes: usize, script: &str) -> Value {
    example("mpi").with("spec.trainer", &json!({"numNodes": nodes, "command": ["sh", "-c", script]}).to_string())
}

/// Its launcher waits for orders.
fn job(nodes: usize) -> Value {
    running(nodes, OBEY)
}

/// Returns the workers and the launcher.
fn started(lab: &Lab, nodes: usize) -> (Vec<Value>, Value) {
    let mut workers = lab.wait_until_running("j", nodes);
    let launcher = workers.remove(0);
    (workers, launcher)
}

#[test]
fn a_job_has_keys_and_a_hostfile_of_its_pods_keeps_them_over_a_suspension_and_ends_with_its_launcher() {
    let lab = Lab::with_pods();
    let stored = lab.submit_with(&mpi_runtime(&lab), job(3));
    let (workers, launcher) = started(&lab, 3);
    let running = lab.wait_for(Kind::TrainJob, "j", "status.readyNodes", "3");
    assert_eq!((running.at("status.totalNodes"), conditions(&running)), (&json!(3), vec![]));
    let line = |pod: &Value| format!("{}.{} slots=1\n", pod.text("spec.hostname"), pod.text("spec.subdomain"));
    let (hostfile, secret) = (lab.get(Kind::ConfigMap, HOSTFILE), lab.get(Kind::Secret, KEYS));
    assert_eq!(hostfile.text("data.hostfile"), workers.iter().chain([&launcher]).map(line).collect::<String>());
    assert_eq!([&hostfile, &secret].map(|it| it.text("metadata.ownerReferences.0.uid")), [uid(&stored); 2]);
    assert_eq!((secret.text("type"), &secret["immutable"]), ("kubernetes.io/ssh-auth", &json!(true)));

    let public = lab.exec(&launcher, "cat /home/mpiuser/.ssh/authorized_keys");
    assert_eq!(lab.exec(&launcher, "ssh-keygen -yf /home/mpiuser/.ssh/id_rsa"), public);
    assert!(public.starts_with("ecdsa-sha2-nistp521 "));

    lab.set(Kind::TrainJob, "j", "spec.suspend", "true");
    lab.wait("the pods to go", || lab.pods("j", "").is_empty().then_some(()));
    lab.wait_for(Kind::TrainJob, "j", "status.readyNodes", "0");
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    let (_, launcher) = started(&lab, 3);
    assert_eq!(lab.get(Kind::Secret, KEYS), secret);

    lab.finish(&[launcher]);
    lab.wait_for_state("j", "Complete");
    lab.wait("the workers to go", || (lab.pods("j", "").len() == 1).then_some(()));
    assert_eq!(lab.after_another_reconcile("j").at("status.lastFailure"), &Value::Null);
}

#[test]
fn one_node_is_the_launcher_alone_and_the_sdk_sees_it_run() {
    let lab = Lab::with_pods();
    lab.create(&job(1).with("spec.suspend", "true"));
    lab.wait_for(Kind::TrainJob, "j", "status.jobsStatus.1.suspended", "1");
    lab.set(Kind::TrainJob, "j", "spec.suspend", "false");
    let launcher = lab.running_pods("j", 1);
    assert_eq!(lab.get(Kind::ConfigMap, HOSTFILE).text("data.hostfile"), "j-launcher-0-0.j slots=1\n");
    assert_eq!(lab.wait_for_state("j", "Running").at("status.totalNodes"), 1);
    assert_eq!(lab.user_with("edit").sdk(&["wait", "Running"]), json!(["node-0"]));
    lab.finish(&launcher);
    lab.wait_for_state("j", "Complete");
}

#[test]
fn either_open_mpi_fills_the_launchers_own_slots_before_the_clusters_dns_knows_it() {
    Lab::with_pods().side_by_side(["localhost/mpi4:1", "localhost/mpi5:1"], |lab, image| {
        let runtime = mpi_runtime(lab)
            .with("spec.template.spec.failurePolicy", "null")
            .with(&format!("{LAUNCHER}.dnsPolicy"), "None")
            .with(&format!("{LAUNCHER}.dnsConfig"), "{nameservers: [127.0.0.1]}");
        let job = running(1, "mpirun --bind-to none echo rank").with("spec.trainer.numProcPerNode", "2");
        lab.submit_with(&runtime, job.with("spec.trainer.image", image));
        let log = lab.logs_of_success("j", 1).remove(0);
        assert_eq!(log.lines().filter(|line| *line == "rank").count(), 2, "{log}");
    });
}

#[test]
fn a_session_with_no_environment_gets_the_workers_own_from_the_hook_and_either_launch_agent() {
    const AWKWARD: &str = "a=b 'c' \"d\" `e` $f;\n\\g é";
    let lab = Lab::with_pods();
    let variables = json!([{"name": "WORD", "value": AWKWARD}]).to_string();
    lab.submit_with(&mpi_runtime(&lab), job(2).with("spec.trainer.env", &variables));
    let (workers, launcher) = started(&lab, 2);
    for (name, daemon) in [("OMPI_MCA_orte_launch_agent", "orted"), ("PRTE_MCA_prte_launch_agent", "prted")] {
        let session = variable(&launcher, name).replace(daemon, "printenv WORD PYTHONUNBUFFERED");
        for shell in ["/bin/sh", "/bin/bash"] {
            let printed = lab.exec_with_input(&workers[0], &["env", "-i", shell, "-c", &session], "");
            assert_eq!(printed, format!("{AWKWARD}\n1\n"));
        }
    }
}

#[test]
fn keys_and_a_hostfile_that_are_deleted_come_back() {
    let lab = Lab::with_pods();
    // The worker must not have mounted them yet.
    let runtime = mpi_runtime(&lab).with(&format!("{WORKERS}.schedulingGates"), "[{name: example.com/turn}]");
    lab.submit_with(&runtime, running(2, "mpirun true"));
    let worker = lab.wait_for_pending_pods("j", 1).remove(0);
    let (hostfile, secret) = (lab.get(Kind::ConfigMap, HOSTFILE), lab.get(Kind::Secret, KEYS));
    lab.delete(Kind::ConfigMap, HOSTFILE);
    lab.wait_for(Kind::ConfigMap, HOSTFILE, "data", &hostfile["data"].to_string());

    lab.delete(Kind::Secret, KEYS);
    lab.set(Kind::Pod, worker.text("metadata.name"), "spec.schedulingGates", "null");
    assert_ne!(lab.wait("new keys", || lab.find(Kind::Secret, KEYS))["data"], secret["data"]);
    lab.wait_for_state("j", "Complete");
}

#[test]
fn keys_that_are_refused_are_reported() {
    let lab = Lab::without_pods();
    let refusal = lab.refuse("CREATE", "secrets");
    lab.create(&job(2));
    assert_contains(lab.diagnosed("CompanionRefused").text("status.diagnosis.message"), Refusal::MESSAGE);
    assert_eq!(lab.find(Kind::JobSet, "j"), None);
    drop(refusal);
    lab.wait_for_pending_pods("j", 1);
}

#[test]
fn someone_elses_service_keeps_the_launcher_from_its_workers() {
    let lab = Lab::without_pods();
    lab.create(&parse("{apiVersion: v1, kind: Service, metadata: {name: j}, spec: {ports: [{port: 80}]}}"));
    lab.create(&job(2));
    assert_contains(lab.wait_for_reason("j", "NameConflict").text("status.diagnosis.message"), "Service");
}

#[test]
fn workers_that_run_and_are_not_ready_are_named() {
    let lab = Lab::with_pods();
    let runtime = mpi_runtime(&lab)
        .with(&format!("{WORKERS}.containers.0.command"), &json!(["sh", "-c", OBEY]).to_string())
        .with(&format!("{WORKERS}.containers.0.args"), "[]");
    lab.submit_with(&runtime, job(3).with("spec.trainer.image", BUSYBOX));
    let workers = lab.running_pods("j", 2);
    make_ready(&lab, &workers[..1]);
    let diagnosed = lab.diagnosed("WorkersNotReady");
    assert_eq!(
        diagnosed.text("status.diagnosis.message"),
        "1 of 2 pods cannot become ready, and the launcher waits for that"
    );
    assert_eq!(diagnosed.at("status.diagnosis.pods.0"), workers[1].at("metadata.name"));
    assert_eq!((diagnosed.text("status.state"), lab.pods("j", "").len()), ("Pending", 2));
    make_ready(&lab, &workers[1..]);
    assert_eq!(lab.wait_for_state("j", "Running").at("status.diagnosis"), &Value::Null);
}

/// The worker's rank ends the daemon that started it, after which Open MPI 5 exits with 0. The daemon's parent is frozen
/// first, or mpirun would at times hear from ssh before it misses the daemon.
const LOSE_A_DAEMON: &str = r#"mpirun sh -c 'if hostname | grep -qv launcher; then
    kill -STOP `cut -d" " -f4 /proc/$PPID/stat`; kill -KILL $PPID; fi; sleep 600'"#;

#[test]
fn what_either_open_mpi_says_of_a_failed_launch_is_understood() {
    let cases = [
        (2, "OMPI_MCA_plm_rsh_agent=false PRTE_MCA_plm_ssh_agent=false mpirun true", "MpiLaunchFailed"),
        (1, "mpirun -np 9 true", "MpiLaunchFailed-slots"),
        (2, LOSE_A_DAEMON, "PeerLost-mpi"),
    ];
    let beside = Lab::with_pods();
    for image in ["localhost/mpi4:1", "localhost/mpi5:1"] {
        beside.side_by_side(cases, |lab, (nodes, script, label)| {
            let runtime = mpi_runtime(lab).with("spec.template.spec.failurePolicy", "null");
            lab.submit_with(&runtime, running(nodes, script).with("spec.trainer.image", image));
            lab.diagnosed_as_failed(label);
        });
    }
}

#[test]
fn a_failed_launch_restarts_the_workers_too() {
    let lab = Lab::with_pods();
    lab.submit_with(&mpi_runtime(&lab), job(2));
    let (workers, launcher) = started(&lab, 2);
    lab.tell(&launcher, "PRTE_MCA_plm_ssh_agent=false exec mpirun true");
    let again = lab.running_pods_of_attempt("j", 1, 2);
    assert!(again[1].text("metadata.name").starts_with("j-node-") && uid(&again[1]) != uid(&workers[0]));
    let job = lab.wait_for(Kind::TrainJob, "j", "status.lastFailure.reason", "MpiLaunchFailed");
    assert_eq!(
        [job.at("status.lastFailure.pod"), job.at("status.restarts")],
        [launcher.at("metadata.name"), &json!(1)]
    );
}
