//! The MPI example, on a launcher and a worker that meet over SSH.

use std::collections::BTreeSet;

use trainyard_e2e::{Json, Lab, example};

use crate::reports;

const JOBS: &str = "spec.template.spec.replicatedJobs";

fn all_reduce(version: &str, uid: &str) {
    let lab = Lab::with_pods();
    let mut runtime = lab.copy_of_runtime("deepspeed").with("spec.template.spec.failurePolicy", "null");
    let [workers, launcher] = [0, 1].map(|index| format!("{JOBS}.{index}.template.spec.template.spec"));
    // No rank could run in it, so the TrainJob's image must reach both.
    for pod in [&workers, &launcher] {
        runtime = runtime.with(&format!("{pod}.containers.0.image"), "localhost/busybox:1");
    }
    if uid == "0" {
        runtime = runtime
            .with("spec.mlPolicy.mpi.sshAuthMountPath", "/root/.ssh")
            .with(&format!("{workers}.containers.0.args.2"), "/root/.sshd_config")
            .with(&format!("{workers}.securityContext"), "{}")
            .with(&format!("{launcher}.securityContext"), "{}");
    }
    lab.submit_with(&runtime, example("mpi").with("spec.trainer.image", &format!("localhost/mpi{version}:1")));

    let job = lab.wait_for_end("j");
    let log = lab.kubectl("logs job/j-launcher-0");
    assert_eq!(job.text("status.state"), "Complete", "{log}");
    let distinct = |field: &str| reports(&log).map(|report| report[field].clone()).collect::<BTreeSet<_>>();
    assert_eq!(distinct("host"), ["j-launcher-0-0".into(), "j-node-0-0".into()].into(), "{log}");
    for (field, expected) in [("world", "2"), ("total", "201"), ("uid", uid), ("mpi", version)] {
        assert_eq!(distinct(field), [expected.into()].into(), "{log}");
    }
}

#[test]
fn open_mpi_4_reduces_across_two_pods_as_root() {
    all_reduce("4", "0");
}

#[test]
fn open_mpi_4_reduces_across_two_pods_as_another_user() {
    all_reduce("4", "1000");
}

#[test]
fn open_mpi_5_reduces_across_two_pods_as_root() {
    all_reduce("5", "0");
}

#[test]
fn open_mpi_5_reduces_across_two_pods_as_another_user() {
    all_reduce("5", "1000");
}
