//! MPI runtimes that were written for Kubeflow Trainer, and MPIJobs, on real pods.

use serde_json::Value;
use trainyard_e2e::{Json, Lab, older_file};

const LAUNCHER: &str = "spec.template.spec.replicatedJobs.0.template.spec.template.spec";
const WORKERS: &str = "spec.template.spec.replicatedJobs.1.template.spec.template.spec";
const OLD_LAUNCHER: &str = "spec.mpiReplicaSpecs.Launcher.template.spec";
const OLD_WORKERS: &str = "spec.mpiReplicaSpecs.Worker.template.spec";

/// Each rank adds 1.
fn assert_reduces(lab: &Lab, ranks: usize) {
    let job = lab.wait_for_end("j");
    let launchers = lab.pods("j", "jobset.sigs.k8s.io/replicatedjob-name=launcher");
    let log: String = launchers.iter().map(|pod| lab.log_of(pod)).collect();
    assert_eq!((job.text("status.state"), log.matches(&format!("sum={ranks}.")).count()), ("Complete", ranks), "{log}");
}

fn run_as_written(file: &str, change: impl FnOnce(Value) -> Value) {
    let (lab, objects) = (Lab::with_pods(), older_file(file));
    lab.submit_with(&change(objects[0].clone()), objects[1].clone());
    assert_reduces(&lab, 2);
}

fn run_converted(ranks: usize, change: impl FnOnce(Value) -> Value) {
    let lab = Lab::with_pods();
    lab.create_converted(&[change(older_file("mpijob").remove(0))]);
    assert_reduces(&lab, ranks);
}

#[test]
fn a_runtime_with_no_label_runs_its_own_command() {
    run_as_written("mpi-no-label", |runtime| runtime);
}

#[test]
fn init_containers_get_the_keys_and_the_hostfile() {
    run_as_written("mpi-copied-keys", |runtime| runtime);
}

#[test]
fn containers_of_other_names_mount_the_keys_and_the_hostfile_themselves() {
    const KEYS: &str = "{name: mpi-ssh-auth, mountPath: /root/.ssh}";
    let command = "[mpirun, --allow-run-as-root, --hostfile, /hosts/hostfile, /opt/mpi/bin/python, -c, \
                   \"from mpi4py import MPI; print(f'sum={MPI.COMM_WORLD.allreduce(1)}.')\"]";
    run_as_written("mpi-no-label", |runtime| {
        runtime
            .with(&format!("{LAUNCHER}.containers.0.name"), "launcher")
            .with(&format!("{LAUNCHER}.containers.0.command"), command)
            .with(
                &format!("{LAUNCHER}.containers.0.env"),
                "[{name: PRTE_MCA_prte_launch_agent, value: /opt/mpi/bin/prted}]",
            )
            .with(
                &format!("{LAUNCHER}.containers.0.volumeMounts"),
                &format!("[{KEYS}, {{name: mpi-hostfile, mountPath: /hosts}}]"),
            )
            .with(&format!("{WORKERS}.containers.0.name"), "worker")
            .with(&format!("{WORKERS}.containers.0.volumeMounts"), &format!("[{KEYS}]"))
    });
}

#[test]
fn an_mpijob_fills_its_workers_slots_at_the_first_try() {
    run_converted(4, |job| job);
}

#[test]
fn an_mpijobs_launcher_can_be_a_worker_too() {
    run_converted(2, |job| {
        job.with("spec.runLauncherAsWorker", "true")
            .with("spec.slotsPerWorker", "1")
            .with("spec.mpiReplicaSpecs.Worker.replicas", "1")
    });
}

fn v1(job: Value) -> Value {
    job.with("apiVersion", "kubeflow.org/v1").with("spec.slotsPerWorker", "1")
}

#[test]
fn a_v1_mpijob_gets_an_ssh_server_for_any_user() {
    run_converted(2, |job| {
        let users = [OLD_LAUNCHER, OLD_WORKERS].map(|pod| format!("{pod}.securityContext.runAsUser"));
        users.iter().fold(v1(job), |job, user| job.with(user, "1000"))
    });
}

#[test]
fn a_v1_mpijobs_workers_keep_their_own_command_beside_that_server() {
    run_converted(2, |job| {
        let job = [OLD_LAUNCHER, OLD_WORKERS]
            .iter()
            .fold(v1(job), |job, pod| job.with(&format!("{pod}.containers.0.image"), "localhost/mpi4:1"));
        job.with(&format!("{OLD_WORKERS}.containers.0.command"), "[sleep, 365d]")
            .with(&format!("{OLD_WORKERS}.terminationGracePeriodSeconds"), "2")
    });
}
