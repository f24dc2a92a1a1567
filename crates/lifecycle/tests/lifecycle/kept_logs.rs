//! The logs that outlast their pods.

use serde_json::json;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::State;

use crate::log_matches::raised;
use crate::output::{HOUR, stalled};
use crate::scene::Scene;

/// Each entry of the status as its attempt, its reason and its pods.
fn kept(scene: &mut Scene) -> Vec<String> {
    scene.settle();
    let all = scene.status().kept_logs.iter();
    all.map(|it| format!("{} {} {}", it.attempt, it.reason, it.pods.iter().map(|pod| &*pod.name).collect::<String>()))
        .collect()
}

fn text(scene: &mut Scene, entry: usize, pod: &str) -> String {
    let name = scene.status().kept_logs[entry].secret.clone();
    String::from_utf8(scene.cluster().secrets[&name].data.as_ref().unwrap()[pod].0.clone()).unwrap()
}

fn printing(pods: i32, log: &str) -> Scene {
    let mut scene = Scene::with_coordinator(pods);
    scene.cluster().logs.extend((0..pods).map(|index| (format!("p{index}"), log.to_owned())));
    scene
}

#[test]
fn the_ends_of_the_culprits_log_and_of_three_peers_are_kept_and_none_reaches_the_status() {
    let long = format!("{}\n", "hunter2 ".repeat(100)).repeat(200);
    let mut scene = printing(40, &long);
    assert_eq!(kept(&mut scene), [""; 0]);
    scene.exit_with_log(17, 1, &(long.clone() + &raised("KeyError: 'hunter2'")));
    assert_eq!(kept(&mut scene), ["0 ContainerFailed p17p0p1p2"]);
    let (culprit, peer) = (text(&mut scene, 0, "p17"), text(&mut scene, 0, "p0"));
    assert!(culprit.starts_with(&long[..801]) && culprit.ends_with("KeyError: 'hunter2'\n"));
    assert_eq!([culprit.len().div_ceil(1024), peer.len().div_ceil(1024)], [64, 16]);
    assert!(!json!(scene.status()).to_string().contains("hunter2"));

    scene.cluster().secrets.clear();
    while scene.cluster().pods.pop().is_some() {
        assert_eq!((kept(&mut scene).len(), scene.cluster().secrets.len()), (1, 0));
    }
}

#[test]
fn a_job_keeps_the_first_attempts_logs_and_the_latest_four() {
    let mut scene = printing(1, "");
    for attempt in 0..12 {
        scene.now += 5;
        scene.exit_with_log(0, 1, &format!("attempt {attempt}"));
        scene.settle();
        scene.next_attempt();
    }
    let texts: Vec<_> = (0..5).map(|entry| text(&mut scene, entry, "p0")).collect();
    assert_eq!(texts, [0, 8, 9, 10, 11].map(|attempt| format!("attempt {attempt}")));
    assert_eq!((scene.status().kept_logs.len(), scene.cluster().secrets.len()), (5, 5));
}

#[test]
fn a_culprit_that_exits_last_replaces_what_was_kept_of_it() {
    let mut scene = printing(2, "step 1\n");
    scene.now = 10;
    scene.exit_with_log(0, 1, &raised("RuntimeError: Connection closed by peer"));
    assert_eq!(kept(&mut scene), ["0 PeerLost p1p0"]);
    scene.now = 11;
    scene.delete(1);
    scene.now = 20;
    scene.exit_with_log(1, 1, &raised("KeyError: 1"));
    assert_eq!(
        (kept(&mut scene), text(&mut scene, 0, "p1")),
        (vec!["0 ContainerFailed p1p0".into()], raised("KeyError: 1"))
    );
}

#[test]
fn the_logs_of_a_stall_or_a_deadline_are_kept_before_the_pods_are_stopped() {
    let mut scene = printing(6, "waiting\n");
    scene.set("progress-timeout", "30m");
    scene.print(4, [1], "waiting");
    assert_eq!(scene.verdict_at(HOUR), stalled(Reason::NoProgress));
    assert_eq!(
        (kept(&mut scene), text(&mut scene, 0, "p4")),
        (vec!["0 NoProgress p4p0p1p2".into()], "waiting\n".into())
    );

    let mut scene = printing(1, "slow\n");
    (scene.job.spec.active_deadline_seconds, scene.now) = (Some(60), 60);
    assert_eq!(kept(&mut scene), ["0 DeadlineExceeded p0"]);
}

#[test]
fn a_secret_that_is_refused_is_noted_and_holds_nothing_up() {
    let mut scene = printing(1, "");
    scene.cluster().secret_error = Some("exceeded quota".into());
    scene.exit_with_log(0, 3, "oops");
    scene.settle();
    scene.next_attempt();
    assert_eq!(
        (scene.verdict(), scene.status().kept_logs[0].error.as_deref()),
        ((State::Running, None), Some("exceeded quota"))
    );
}

#[test]
fn a_write_that_fails_does_not_hide_what_an_earlier_one_has_kept() {
    let mut scene = printing(2, "step 1\n");
    scene.exit_with_log(0, 1, &raised("RuntimeError: Connection closed by peer"));
    scene.settle();
    scene.cluster().secret_error = Some("too many requests".into());
    scene.exit_with_log(1, 1, &raised("KeyError: 1"));
    assert_eq!((kept(&mut scene), scene.status().kept_logs[0].error.clone()), (vec!["0 PeerLost p1p0".into()], None));
}
