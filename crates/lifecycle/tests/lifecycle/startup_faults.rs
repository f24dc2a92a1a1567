//! When a pod that does not start is worth a word, when that is a stall, and when it clears.

use k8s_openapi::jiff::SignedDuration;
use serde_json::{from_value, json};
use trainyard_api::reason::Reason;
use trainyard_api::settings::Timeout;
use trainyard_api::trainjob::State;
use trainyard_lifecycle::{ChildJob, events_for};

use crate::scene::{Scene, at};

const WELL: (State, Option<Reason>) = (State::Pending, None);
const POD: (&str, &str) = ("Pod", "p0");
const JOB: (&str, &str) = ("Job", "node");
const QUOTA: &str = "Error creating: pods \"p1-x\" is forbidden: exceeded quota: team";

fn failing_pull() -> Scene {
    let mut scene = Scene::placed(2);
    scene.record(POD, "Failed", "Failed to pull image \"i\": denied");
    scene.wait(0, "ErrImagePull", "failed to pull and unpack image \"i\": denied");
    scene
}

fn unschedulable(scene: &mut Scene, pod: usize) {
    let (message, since) = ("0/3 nodes are available: 3 Insufficient cpu. preemption: no victims.", at(scene.now));
    scene.pod(pod)["spec"]["nodeName"].take();
    scene.pod(pod)["status"]["conditions"] = json!([{"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": message, "lastTransitionTime": since}]);
}

#[test]
fn a_failing_pull_stalls_after_five_minutes_with_one_event_each_and_then_clears() {
    let mut scene = failing_pull();
    assert_eq!(
        (scene.verdict(), scene.decide().requeue_at),
        ((State::Pending, Some(Reason::ImagePullFailing)), Some(at(300).0))
    );
    let waiting = scene.status().clone();
    assert_eq!(scene.diagnosis().message, "1 of 2 pods cannot pull image \"i\": denied");
    for message in ["Back-off pulling image \"i\"", "Back-off pulling image \"i\": ErrImagePull: denied"] {
        scene.wait(0, "ImagePullBackOff", message);
        scene.verdict_at(299);
        assert_eq!(scene.status(), &waiting);
    }

    assert_eq!(
        (scene.verdict_at(300).0, scene.conditions()),
        (State::Stalled, vec!["Stalled=True:ImagePullFailing".into()])
    );
    let stalled = scene.status().clone();
    assert!(matches!(&events_for(&waiting, &stalled)[..], [only] if only.is_warning));
    scene.verdict_at(900);
    assert_eq!((scene.status(), scene.decide().requeue_at), (&stalled, None));
    scene.run_all();
    assert_eq!(scene.conditions(), [""; 0]);
}

#[test]
fn a_pull_that_is_under_way_after_a_failure_is_no_stall_though_the_status_stands_still() {
    let mut scene = failing_pull();
    scene.settle();
    scene.now = 290;
    scene.record(POD, "Pulling", "");
    assert_eq!(scene.verdict_at(400), (State::Pending, Some(Reason::ImagePullFailing)));
    assert_eq!(
        (scene.decide().requeue_at, scene.verdict_at(410), scene.verdict_at(5000)),
        (Some(at(410).0), WELL, WELL)
    );
}

#[test]
fn a_stall_does_not_flap_with_each_new_try() {
    let mut scene = failing_pull();
    scene.settle();
    for now in [300, 600, 900] {
        assert_eq!(scene.verdict_at(now).0, State::Stalled);
        scene.now += 1;
        scene.record(POD, "Pulling", "");
        assert_eq!(scene.verdict_at(now + 30).0, State::Stalled);
        scene.record(POD, "Failed", "");
    }
    assert_eq!(scene.status().conditions[0].last_transition_time, at(300));
}

#[test]
fn a_try_whose_event_of_failure_was_dropped_ends_with_the_next_status() {
    let mut scene = failing_pull();
    scene.settle();
    scene.now = 290;
    scene.record(POD, "Pulling", "");
    scene.watch(0, 302);
    scene.wait(0, "ImagePullBackOff", "");
    assert_eq!(scene.verdict_at(500), (State::Stalled, Some(Reason::ImagePullFailing)));
}

#[test]
fn a_scheduler_that_waits_for_a_gang_or_a_new_volume_is_not_called_silent() {
    let unanswered = || {
        let mut scene = Scene::placed(2);
        scene.pod(1)["spec"]["nodeName"].take();
        scene.pod(1)["status"]["conditions"].take();
        scene
    };
    let mut scene = unanswered();
    scene.pod(1)["metadata"]["labels"]["scheduling.x-k8s.io/pod-group"] = "demo".into();
    assert_eq!([scene.verdict_at(10), scene.verdict_at(9000)], [(State::Pending, Some(Reason::Unschedulable)); 2]);

    let mut scene = unanswered();
    scene.pod(1)["spec"]["volumes"] = json!([{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]);
    assert_eq!([scene.verdict_at(119), scene.verdict_at(120)], [WELL, (State::Pending, Some(Reason::VolumeNotReady))]);
}

#[test]
fn the_clock_starts_with_the_cause_and_anew_after_a_suspension() {
    let mut scene = Scene::placed(1);
    scene.now = 7200;
    scene.record(POD, "Failed", "Error: secret \"a\" not found");
    scene.now = 9000;
    scene.wait(0, "ErrImagePull", "denied");
    assert_eq!(scene.verdict().0, State::Pending);
    scene.job.spec.suspend = true;
    assert_eq!(scene.verdict_at(9200), (State::Suspended, None));
    scene.job.spec.suspend = false;
    assert_eq!((scene.verdict_at(9400).0, scene.decide().requeue_at), (State::Pending, Some(at(9700).0)));
}

#[test]
fn waiting_in_line_is_a_stall_only_with_a_timeout_that_someone_set() {
    let mut scene = Scene::placed(240);
    (0..240).for_each(|pod| unschedulable(&mut scene, pod));
    assert_eq!((scene.verdict(), scene.decide().requeue_at), (WELL, Some(at(5).0)));
    assert_eq!(scene.verdict_at(5), scene.verdict_at(86_400));
    let diagnosis = scene.diagnosis();
    assert_eq!(diagnosis.message, "240 of 240 pods cannot be scheduled: 0/3 nodes are available: 3 Insufficient cpu");
    assert_eq!((diagnosis.pods, scene.conditions()), (["p0", "p1", "p2"].map(String::from).into(), vec![]));
    scene.cluster().startup_timeout = Some(Timeout::After(SignedDuration::from_hours(1)));
    assert_eq!(scene.verdict(), (State::Stalled, Some(Reason::Unschedulable)));
}

#[test]
fn what_needs_a_change_comes_before_what_may_pass() {
    let mut scene = failing_pull();
    scene.add_pod("node", 2);
    unschedulable(&mut scene, 2);
    assert_eq!(scene.verdict_at(10).1, Some(Reason::ImagePullFailing));
    scene.wait(1, "CreateContainerConfigError", "secret \"hub\" not found");
    assert_eq!(scene.verdict_at(900), (State::Misconfigured, Some(Reason::SecretNotFound)));
}

#[test]
fn the_kubelets_own_hiccups_are_no_misconfiguration() {
    for error in [
        "failed to sync secret cache: timed out",
        "configmap \"kube-root-ca.crt\" not found",
        "object \"a\"/\"b\" not registered",
    ] {
        let mut scene = Scene::placed(1);
        scene.wait(0, "ContainerCreating", "");
        scene.record(POD, "FailedMount", &format!("MountVolume.SetUp failed for volume \"v\" : {error}"));
        assert_eq!([scene.verdict_at(4), scene.verdict_at(5)], [WELL, (State::Pending, Some(Reason::VolumeNotReady))]);
        scene.record(POD, "Pulling", "");
        assert_eq!(scene.verdict_at(3000), WELL);
    }
}

#[test]
fn two_missing_volumes_do_not_take_turns_and_one_that_is_mended_gives_way() {
    let mut scene = Scene::placed(1);
    let complain = |scene: &mut Scene, now, kind| {
        scene.now = now;
        scene.record(
            POD,
            "FailedMount",
            &format!("MountVolume.SetUp failed for volume \"v\" : {kind} \"a\" not found"),
        );
        scene.verdict().1.unwrap()
    };
    let reasons = [(0, "secret"), (1, "configmap"), (122, "secret"), (123, "configmap"), (367, "configmap")];
    let reasons = reasons.map(|(now, kind)| complain(&mut scene, now, kind));
    assert_eq!((&reasons[..4], reasons[4]), (&[Reason::SecretNotFound; 4][..], Reason::ConfigMapNotFound));
}

#[test]
fn a_volume_that_does_not_attach_stays_a_stall_when_its_one_event_expires() {
    let mut scene = Scene::placed(1);
    scene.record(POD, "FailedAttachVolume", "Multi-Attach error for volume \"pv\"");
    scene.verdict_at(5);
    scene.cluster().events.clear();
    assert_eq!(scene.verdict_at(3600), (State::Stalled, Some(Reason::VolumeNotReady)));
    scene.run_all();
}

#[test]
fn a_refused_pod_is_named_only_while_it_is_missing_for_that_reason() {
    let mut scene = Scene::placed(2);
    scene.cluster().pods.pop();
    scene.record(JOB, "FailedCreate", QUOTA);
    assert_eq!([scene.verdict_at(4), scene.verdict_at(5)], [WELL, (State::Pending, Some(Reason::QuotaExceeded))]);
    assert_eq!(scene.diagnosis().message, "1 of 2 pods cannot be created: exceeded quota: team");
    assert_eq!(scene.verdict_at(3000).1, Some(Reason::QuotaExceeded));
    scene.add_pod("node", 1);
    assert_eq!(scene.verdict(), WELL);
    scene.cluster().pods.pop();
    assert_eq!(scene.verdict(), WELL, "the Event is old");

    scene.record(JOB, "FailedCreate", "leader pod not yet scheduled. this is an expected, transient error");
    assert_eq!(scene.verdict_at(3100), WELL);
}

#[test]
fn a_running_job_whose_new_pod_waits_is_pending() {
    let mut scene = Scene::training(2);
    scene.cluster().pods.pop();
    scene.add_pod("node", 1);
    unschedulable(&mut scene, 1);
    scene.count("node", |counts| counts.active = 1);
    assert_eq!(scene.verdict_at(5), (State::Pending, Some(Reason::Unschedulable)));
}

#[test]
fn a_scheduler_is_silent_only_if_it_has_answered_for_none_of_the_pods_lately() {
    let mut scene = Scene::placed(2);
    scene.pod(1)["spec"]["nodeName"].take();
    scene.pod(1)["status"]["conditions"].take();
    scene.pod(0)["status"]["conditions"][0]["lastTransitionTime"] = json!(at(50));
    assert_eq!(
        [scene.verdict_at(59), scene.verdict_at(60)],
        [WELL, (State::Pending, Some(Reason::SchedulerNotResponding))]
    );
    assert_eq!(scene.verdict_at(360).0, State::Stalled);
}

#[test]
fn jobset_gets_ten_seconds_to_make_a_job_or_resume_it() {
    let mut scene = Scene::placed(0);
    scene.children = vec![ChildJob { finished_at: Some(at(500).0), ..scene.children[0].clone() }];
    assert_eq!([scene.verdict_at(509).1, scene.verdict_at(510).1], [None, Some(Reason::JobSetNotResponding)]);
    scene.jobset().spec.managed_by = Some("example.com/other".into());
    assert_eq!(scene.verdict(), WELL);

    let mut scene = Scene::placed(0);
    (scene.job.spec.suspend, scene.children[1].idle) = (true, true);
    scene.report("Suspended", "SuspendedJobs");
    assert_eq!(scene.verdict_at(500), (State::Suspended, None));
    scene.job.spec.suspend = false;
    assert_eq!([scene.verdict_at(900).1, scene.verdict_at(910).1], [None, Some(Reason::JobSetNotResponding)]);
    scene.children[1].idle = false;
    assert_eq!(scene.verdict().1, None, "jobs that start in order leave the condition until the last has started");
}

#[test]
fn jobset_gets_up_to_five_minutes_more_while_it_works_on_others() {
    for (worked, due) in [(400, 510), (600, 610), (900, 810)] {
        let mut scene = Scene::placed(0);
        scene.children = vec![ChildJob { finished_at: Some(at(500).0), ..scene.children[0].clone() }];
        scene.cluster().jobset_last_worked = Some(worked);
        assert_eq!([scene.verdict_at(due - 1).1, scene.verdict_at(due).1], [None, Some(Reason::JobSetNotResponding)]);
    }
}

#[test]
fn an_initializer_whose_every_failure_restarts_the_jobset_stalls_too_until_it_succeeds() {
    let mut scene = Scene::placed(0);
    let end = |scene: &mut Scene, code| {
        scene.add_pod("fetch", 0);
        scene.now += 100;
        scene.crash(0, code, "");
        scene.settle();
    };
    let verdicts = [(); 5].map(|()| {
        end(&mut scene, 1);
        scene.restart();
        scene.cluster().pods.clear();
        scene.verdict()
    });
    let [looping, stalled] = [State::Restarting, State::Stalled].map(|state| (state, Some(Reason::InitCrashLoop)));
    assert_eq!(verdicts, [(State::Restarting, Some(Reason::ContainerFailed)), looping, looping, looping, stalled]);
    end(&mut scene, 0);
    scene.cluster().pods.clear();
    assert_eq!((scene.verdict().1, scene.conditions()), (None, vec![]));
}

#[test]
fn an_initializer_that_keeps_failing_stalls_but_a_long_download_does_not() {
    let mut scene = Scene::placed(0);
    scene.children[0] = ChildJob { finished: false, pods_wanted: 1, ..scene.children[0].clone() };
    scene.count("fetch", |counts| counts.active = 1);
    let mut verdicts = Vec::new();
    for pod in 0..3 {
        scene.add_pod("fetch", 0);
        scene.set_container(pod, "Running", json!({"state": {"running": {"startedAt": at(scene.now)}}}));
        verdicts.push(scene.verdict().1);
        if pod < 2 {
            scene.now += 5;
            scene.crash(pod, 1, "HfHubHTTPError: 429 Client Error");
            verdicts.push(scene.verdict().1);
            scene.now += 10;
        }
    }
    let (once, looping) = ("DownloadThrottled".parse().ok(), Some(Reason::InitCrashLoop));
    assert_eq!(verdicts, [None, once, None, looping, looping]);
    assert!(
        scene.diagnosis().message.ends_with(
            "of pod p1 exited with code 1: Hugging Face limited its rate of requests (429 Too Many Requests)"
        )
    );
    let mut downloading = scene.clone();
    assert_eq!([downloading.verdict_at(150), downloading.verdict_at(7200)], [(State::Initializing, None); 2]);

    scene.crash(2, 1, "");
    assert_eq!(scene.verdict_at(320), (State::Stalled, looping));
}

#[test]
fn a_service_is_in_the_way_only_if_the_ranks_need_names_that_it_does_not_give() {
    let own = json!({"jobset.sigs.k8s.io/jobset-name": "demo"});
    let headless = |selector| json!({"clusterIP": "None", "selector": selector});
    for (spec, address, is_in_the_way) in [
        (headless(own.clone()), "demo-node-0-0.demo", false),
        (headless(json!({"team": "a"})), "demo-node-0-0.demo", false),
        (headless(json!({"team": "b"})), "demo-node-0-0.demo", true),
        (headless(json!({"jobset.sigs.k8s.io/jobset-name": "other"})), "demo-node-0-0.demo:29500", true),
        (json!({"selector": own}), "demo-node-0-0.demo", true),
        (json!({}), "nothing of the kind", false),
    ] {
        let mut scene = Scene::placed(2);
        let container = json!({"name": "node", "env": [{"name": "ADDRESS", "value": address}]});
        let pod = json!({"metadata": {"labels": {"team": "a"}}, "spec": {"containers": [container]}});
        scene.jobset().spec.replicated_jobs[1].template.spec.template = from_value(pod).unwrap();
        scene.cluster().service = Some(json!({"spec": spec}));
        assert_eq!(scene.verdict().1, is_in_the_way.then_some(Reason::NameConflict), "{spec}");
    }
}

#[test]
fn after_a_restart_only_a_new_refusal_of_a_job_counts() {
    let mut scene = Scene::training(1);
    let jobset = scene.jobset().metadata.uid.clone().unwrap();
    scene.record(("JobSet", &jobset), "JobCreationFailed", "denied");
    scene.now = 100;
    scene.crash(0, 1, "");
    scene.restart();
    scene.children.clear();
    assert_eq!(scene.verdict(), (State::Restarting, Some(Reason::ContainerFailed)));
    scene.record(("JobSet", &jobset), "JobCreationFailed", "denied");
    assert_eq!(scene.verdict(), (State::Misconfigured, Some(Reason::JobRefused)));
}

#[test]
fn a_long_pull_stays_well_when_the_events_before_it_expire_and_then_its_own() {
    let mut scene = failing_pull();
    scene.settle();
    scene.now = 290;
    scene.record(POD, "Pulling", "");
    assert_eq!(scene.verdict_at(500), WELL);
    for now in [3600, 3890] {
        scene.cluster().events.remove(0);
        assert_eq!(scene.verdict_at(now), WELL, "{now}");
    }
}

#[test]
fn a_pull_whose_event_was_dropped_is_well_once_the_failures_have_stopped() {
    let mut scene = failing_pull();
    scene.settle();
    for (now, reason) in [(300, "ImagePullBackOff"), (600, "ErrImagePull"), (900, "ImagePullBackOff")] {
        scene.watch(0, now);
        scene.wait(0, reason, "");
        assert_eq!(scene.verdict_at(now + 299).0, State::Stalled);
    }
    assert_eq!((scene.decide().requeue_at, scene.verdict_at(1500)), (Some(at(1500).0), WELL));
}

#[test]
fn a_missing_command_is_known_in_the_words_of_each_runtime_whether_the_pod_waits_or_fails() {
    for error in [
        r#"container create failed: level=error msg="runc create failed: exec: \"tune\": executable file not found in $PATH""#,
        r#"container create failed: exec: "tune": stat tune: no such file or directory"#,
        "container create failed: executable file `tune` not found in $PATH: No such file or directory",
    ] {
        let mut waiting = Scene::placed(1);
        waiting.pod(0)["spec"]["containers"][0]["command"] = json!(["tune"]);
        let mut failed = waiting.clone();
        waiting.wait(0, "CreateContainerError", error);
        assert_eq!(waiting.verdict(), (State::Pending, Some(Reason::CommandNotFound)), "{error}");
        assert_eq!(waiting.verdict_at(300), (State::Stalled, Some(Reason::CommandNotFound)));

        failed.crash(0, 128, error);
        failed.pod(0)["status"]["containerStatuses"][0]["state"]["terminated"]["reason"] = "StartError".into();
        for mut scene in [waiting, failed] {
            assert!(scene.diagnosis().message.ends_with("there is no command \"tune\""), "{error}");
        }
    }
}
