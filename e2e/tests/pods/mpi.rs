//! The MPI example, on a launcher and workers that meet over SSH.

use std::collections::BTreeSet;

use serde_json::Value;
use trainyard_e2e::{Json, Lab, example};

use crate::frameworks::reports;
use crate::{APART, assert_are_apart};

pub const WORKERS: &str = "spec.template.spec.replicatedJobs.0.template.spec.template.spec";
pub const LAUNCHER: &str = "spec.template.spec.replicatedJobs.1.template.spec.template.spec";

/// A copy of the MPI runtime whose workers are found ready sooner, and whose pods are killed soon after SIGTERM.
pub fn mpi_runtime(lab: &Lab) -> Value {
    lab.copy_of_runtime("deepspeed")
        .with(&format!("{WORKERS}.containers.0.readinessProbe"), "{tcpSocket: {port: 2222}, periodSeconds: 2}")
        .with(&format!("{WORKERS}.terminationGracePeriodSeconds"), "2")
        .with(&format!("{LAUNCHER}.terminationGracePeriodSeconds"), "2")
}

fn all_reduce(version: &str, uid: &str) {
    let lab = Lab::with_pods();
    let mut runtime = lab.copy_of_runtime("deepspeed").with("spec.template.spec.failurePolicy", "null");
    // No rank could run in it, so the TrainJob's image must reach both.
    for pod in [WORKERS, LAUNCHER] {
        runtime = runtime
            .with(&format!("{pod}.containers.0.image"), "localhost/busybox:1")
            .with(&format!("{pod}.affinity"), APART);
    }
    if uid == "0" {
        runtime = runtime
            .with("spec.mlPolicy.mpi.sshAuthMountPath", "/root/.ssh")
            .with(&format!("{WORKERS}.containers.0.args.2"), "/root/.sshd_config")
            .with(&format!("{WORKERS}.securityContext"), "{}")
            .with(&format!("{LAUNCHER}.securityContext"), "{}");
    }
    let job = example("mpi").with("spec.trainer.numNodes", "3");
    lab.submit_with(&runtime, job.with("spec.trainer.image", &format!("localhost/mpi{version}:1")));
    // The workers go when the launcher ends.
    let workers = lab.wait_for_pods("j", "jobset.sigs.k8s.io/replicatedjob-name=node", "Running", 2);

    let job = lab.wait_for_end("j");
    let launcher = lab.pods("j", "jobset.sigs.k8s.io/replicatedjob-name=launcher");
    let log = lab.log_of(&launcher[0]);
    assert_are_apart(&[workers, launcher].concat());
    assert_eq!(job.text("status.state"), "Complete", "{log}");
    let distinct = |field: &str| reports(&log).map(|report| report[field].clone()).collect::<BTreeSet<_>>();
    assert_eq!(distinct("host"), ["j-launcher-0-0".into(), "j-node-0-0".into(), "j-node-0-1".into()].into(), "{log}");
    for (field, expected) in [("world", "3"), ("total", "303"), ("uid", uid), ("mpi", version)] {
        assert_eq!(distinct(field), [expected.into()].into(), "{log}");
    }
}

#[test]
fn open_mpi_4_reduces_across_three_nodes_as_root() {
    all_reduce("4", "0");
}

#[test]
fn open_mpi_4_reduces_across_three_nodes_as_another_user() {
    all_reduce("4", "1000");
}

#[test]
fn open_mpi_5_reduces_across_three_nodes_as_root() {
    all_reduce("5", "0");
}

#[test]
fn open_mpi_5_reduces_across_three_nodes_as_another_user() {
    all_reduce("5", "1000");
}
