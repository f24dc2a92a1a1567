//! Which pod is blamed, where that is not the one that failed.

use serde_json::json;
use trainyard_api::reason::Reason;
use trainyard_lifecycle::crash_logs_to_read;

use crate::cases::torchrun_summary;
use crate::log_matches::raised;
use crate::scene::Scene;

const TIMEOUT: &str = "[Rank 0] Watchdog caught collective operation timeout\n";
const LOST: &str = "RuntimeError: Connection closed by peer";

/// The first pod has timed out, and the others run with these logs.
fn timed_out(others: &[&str]) -> Scene {
    let mut scene = Scene::training(i32::try_from(others.len()).unwrap() + 1);
    scene
        .cluster()
        .logs
        .extend(others.iter().enumerate().map(|(index, log)| (format!("p{}", index + 1), (*log).into())));
    scene.now = 10;
    scene.exit_with_log(0, 1, &(TIMEOUT.to_owned() + &torchrun_summary(-6, 0)));
    scene
}

#[test]
fn the_pods_that_have_not_timed_out_are_blamed_if_they_are_few() {
    for (others, expected) in [
        (&[TIMEOUT, "tokenizing", TIMEOUT][..], "p2 p0"),
        (&["", TIMEOUT, ""], "p1 p3 p0"),
        (&[TIMEOUT, TIMEOUT], "p0"),
        (&["", "", "", ""], "p0"),
    ] {
        let diagnosis = timed_out(others).diagnosis();
        assert_eq!((diagnosis.reason, diagnosis.pods.join(" ").as_str()), (Reason::CollectiveTimeout, expected));
        assert_eq!(diagnosis.message.contains("probably kept the others waiting"), expected != "p0");
    }
}

#[test]
fn no_pod_is_blamed_while_a_log_is_unknown() {
    let mut scene = timed_out(&["", ""]);
    scene.cluster().logs.remove("p2");
    assert_eq!(scene.diagnosis().pods, ["p0"]);
}

#[test]
fn a_suspect_is_cleared_once_it_times_out_too() {
    let mut scene = timed_out(&[""]);
    assert_eq!(scene.diagnosis().pods, ["p1", "p0"]);
    scene.now = 11;
    scene.delete(1);
    scene.now = 12;
    scene.exit_with_log(1, 134, TIMEOUT);
    assert_eq!(scene.diagnosis().pods, ["p0"]);
}

#[test]
fn what_a_suspect_raises_because_it_is_told_to_stop_is_no_cause() {
    let mut scene = timed_out(&[""]);
    scene.settle();
    scene.now = 11;
    scene.delete(1);
    scene.now = 12;
    scene.exit_with_log(1, 1, &raised("RuntimeError: DataLoader worker (pid 91) is killed by signal: Terminated."));
    assert_eq!((scene.diagnosis().reason, scene.diagnosis().pods[0].as_str()), (Reason::CollectiveTimeout, "p1"));
}

#[test]
fn a_pod_that_never_started_or_left_early_is_named_as_such() {
    let mut scene = timed_out(&[""]);
    scene.wait(1, "ContainerCreating", "");
    assert!(scene.failure().unwrap().message.starts_with("pod p1 had not started, so"));

    let mut scene = Scene::training(2);
    scene.now = 10;
    scene.exit_with_log(1, 0, "done\n");
    scene.pod(1)["status"]["phase"] = "Succeeded".into();
    scene.exit_with_log(0, 1, &raised(LOST));
    let failure = scene.failure().unwrap();
    assert!(
        failure.message.starts_with("pod p1 had already exited with code 0, so it probably is the peer"),
        "{failure:?}"
    );
    assert_eq!(failure.location, None);
}

#[test]
fn a_pod_that_has_raised_and_hangs_on_its_way_out_has_the_cause() {
    let diagnosis = timed_out(&[TIMEOUT, &raised("KeyError: 1")]).diagnosis();
    let expected = (Reason::ContainerFailed, "p2", Some("train.py:1"));
    assert_eq!((diagnosis.reason, diagnosis.pods[0].as_str(), diagnosis.location.as_deref()), expected);
}

#[test]
fn in_a_large_job_the_aborts_whose_logs_are_not_read_do_not_pass_for_the_cause() {
    let mut scene = Scene::training(100);
    scene.now = 10;
    (0..100).for_each(|pod| scene.exit_with_log(pod, 1, &(TIMEOUT.to_owned() + &torchrun_summary(-6, 0))));
    assert_eq!((scene.blame(), scene.cluster().read.len()), ("p0 CollectiveTimeout".into(), 64));
    assert_eq!(scene.observe(|observed| crash_logs_to_read(observed, &scene.evidence().unwrap())), []);
}

#[test]
fn a_rank_that_mpirun_reports_is_blamed_in_its_worker() {
    let killed = "prterun noticed that process rank 2 with PID 84 on node j-node-0-1.j exited on\nsignal 9 (Killed).\n";
    let exited = "mpirun detected that one or more processes exited with non-zero status\n\n  Process name: [[7,1],1]\n  Exit code:    1\n";
    for (log, code, expected) in
        [(killed.into(), 137, "p2 ProcessKilled"), (raised("KeyError: 1") + exited, 1, "p1 ContainerFailed")]
    {
        let mut scene = Scene::under_mpirun(3);
        scene.exit_with_log(0, code, &log);
        let diagnosis = scene.diagnosis();
        assert_eq!(format!("{} {}", diagnosis.pods[0], diagnosis.reason), expected);
    }
}

#[test]
fn a_clusters_own_cause_is_found_and_a_nodes_fault_names_the_node() {
    let cause = json!({"reason": "LustreEvicted", "class": "node", "message": "lost Lustre", "fix": "remount it", "patterns": ["client*evicted"]});
    let mut scene = Scene::training(1);
    scene.cluster().catalogue = serde_json::from_value(json!([cause])).unwrap();
    scene.exit_with_log(0, 1, &raised("OSError: [Errno 5] Input/output error: the Client was Evicted"));
    let diagnosis = scene.diagnosis();
    let told = format!("{}: {}; {}", diagnosis.reason, diagnosis.message, diagnosis.hint);
    assert_eq!(told, "LustreEvicted: pod p0 on node n exited with code 1: lost Lustre (at train.py:1); remount it");
}
