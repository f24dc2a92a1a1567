//! Which of the things that a container printed or suffered its exit is put down to.

use serde_json::{Value, json};
use trainyard_api::reason::Reason;

use crate::log_matches::{log, raised};
use crate::scene::Scene;

const IMPORT: &str = "ModuleNotFoundError: No module named 'apex'";

fn ended(code: i32, log: &str, fields: &[(&str, Value)]) -> Scene {
    let mut scene = Scene::training(1);
    scene.crash(0, code, log);
    for (field, value) in fields {
        scene.pod(0)["status"]["containerStatuses"][0]["state"]["terminated"][field] = value.clone();
    }
    scene
}

fn told(mut scene: Scene) -> String {
    let diagnosis = scene.diagnosis();
    format!("{}: {}", diagnosis.reason, diagnosis.message.strip_prefix("pod p0 ").unwrap())
}

#[test]
fn an_error_explains_only_the_exit_code_that_it_would_have_given() {
    let under_torchrun = format!("{}E1226 api.py:1002] failed (exitcode: 3) local_rank: 0\n", raised(IMPORT));
    for (code, log, expected) in [
        (3, raised(IMPORT), "ContainerFailed: exited with code 3"),
        (255, raised("ImportError: no"), "ContainerFailed: exited with code 255"),
        (1, under_torchrun, "ContainerFailed: exited with code 1"),
        (3, "[rank1]: KeyError: 1\n".into(), "ContainerFailed: exited with code 3: it raised KeyError"),
        (3, "sh: nvidia-smi: not found\n".into(), "ContainerFailed: exited with code 3"),
        (127, "sh: git: not found\n".into(), "CommandNotFound: exited with code 127: there is no command \"git\""),
        (1, raised(IMPORT), "MissingPythonModule: exited with code 1: Python has no module \"apex\" (at train.py:1)"),
    ] {
        assert_eq!(told(ended(code, &log, &[])), expected);
    }
    assert_eq!(ended(2, &raised("RuntimeError: Connection closed by peer"), &[]).blame(), "p0 PeerLost");
}

#[test]
fn an_exception_that_may_have_been_caught_is_only_probably_the_cause() {
    for log in [raised(IMPORT) + "going on without it\n", raised("KeyError: 1") + &"step\n".repeat(10)] {
        assert!(told(ended(1, &log, &[])).ends_with("probably the cause, though it printed more afterwards"), "{log}");
    }
}

#[test]
fn a_kill_for_memory_is_the_cause_only_of_an_exit_that_fits_it() {
    let loader = raised("RuntimeError: DataLoader worker (pid 7) is killed by signal: Killed.");
    let (killed, earlier) = ("OutOfMemory: was killed for lack of memory", "; earlier, one of its processes");
    for (code, log, expected) in [
        (137, String::new(), killed.into()),
        (1, log("torchrun-killed"), killed.into()),
        (1, loader, killed.into()),
        (1, String::new(), "OutOfMemory: exited with code 1, probably because".into()),
        (3, String::new(), format!("ContainerFailed: exited with code 3{earlier}")),
        (
            1,
            raised("KeyError: 1"),
            format!("ContainerFailed: exited with code 1: it raised KeyError at train.py:1{earlier}"),
        ),
    ] {
        let told = told(ended(code, &log, &[("reason", json!("OOMKilled"))]));
        assert!(told.starts_with(&expected), "{told}");
    }
}

#[test]
fn the_kill_at_the_end_of_a_grace_period_is_not_taken_for_an_earlier_one_for_memory() {
    let mut scene = Scene::training(2);
    scene.now = 10;
    scene.crash(0, 1, "RuntimeError: Timed out waiting 8ms for recv operation");
    scene.now = 20;
    scene.delete(1);
    scene.now = 50;
    scene.crash(1, 137, "");
    scene.pod(1)["status"]["containerStatuses"][0]["state"]["terminated"]["reason"] = "OOMKilled".into();
    assert_eq!(scene.blame(), "p0 CollectiveTimeout");
}

#[test]
fn a_memory_limit_of_the_whole_pod_is_named() {
    let mut scene = ended(137, "", &[("reason", json!("OOMKilled"))]);
    scene.pod(0)["spec"]["resources"] = json!({"limits": {"memory": "2Gi"}});
    assert!(told(scene.clone()).ends_with("memory; the limit of the whole pod is 2Gi"), "{}", told(scene));
    assert_eq!(scene.clone().diagnosis().hint, Reason::OutOfMemory.fix());
    scene.pod(0)["spec"]["containers"][0]["resources"] = json!({"limits": {"memory": "1Gi"}});
    assert!(told(scene).ends_with("its limit is 1Gi, and that of the whole pod is 2Gi"));
}
