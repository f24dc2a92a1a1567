//! The probe in real training jobs: it names the rank that hangs, and hides nothing.

use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, Launcher, assert_contains, conditions, training_job, with_setting};

/// Returns the diagnosis of a hang of the last rank, which is no stall yet.
fn hang(lab: &Lab, pod: &Value, launcher: Launcher, kind: &str, function: Option<&str>) -> Value {
    lab.order(pod, kind, launcher.last_rank());
    let job = lab.wait_for_culprit("RankBehind", pod, launcher.last_rank());
    let diagnosis = job.at("status.diagnosis").clone();
    let place = diagnosis["location"].as_str().and_then(|it| it.strip_prefix("faults.py:")?.split_once(" in "));
    assert_eq!(
        (place.map(|it| it.1), job.text("status.state"), conditions(&job)),
        (function, "Running", vec![]),
        "{diagnosis}"
    );
    diagnosis
}

#[test]
fn under_torchrun_a_rank_that_sleeps_is_named_and_a_viewer_sees_all_stacks() {
    let lab = Lab::with_busy_pods();
    let pod = lab.start_training(Launcher::Torchrun, |job| job);
    let diagnosis = hang(&lab, &pod, Launcher::Torchrun, "chatter", Some("sleep"));
    let (name, node) = (pod.text("metadata.name"), pod.text("spec.nodeName"));
    assert_contains(
        diagnosis.text("message"),
        &format!("rank 3 (pod {name}, node {node}) has kept 3 ranks waiting for "),
    );
    lab.capture("j", "RankBehind");

    lab.expose_operator();
    let stacks = lab.user_with("view").trainyard(&["stacks", "j"]).unwrap();
    let headings: Vec<_> =
        stacks.lines().filter(|it| !it.starts_with(' ')).filter_map(|it| it.split(", no step").next()).collect();
    assert_eq!(
        headings,
        [&format!("rank 3 (pod {name}): running"), "3 ranks (0-2): waiting for other ranks"],
        "{stacks}"
    );
    assert_contains(&stacks, "/scripts/ddp.py:");
    let proxy =
        "/api/v1/namespaces/kubeflow-system/services/https:kubeflow-trainer-controller-manager:status-server/proxy";
    let uid = lab.get(Kind::TrainJob, "j")["metadata"]["uid"].clone();
    let guess = format!(
        "{proxy}/probe/namespaces/{}/trainjobs/j/stacks?job={}&pod=guess",
        lab.namespace,
        uid.as_str().unwrap()
    );
    assert_contains(&String::from_utf8_lossy(&lab.try_kubectl(&format!("get --raw {guess}")).stderr), "NotFound");
    lab.release(&pod);
}

#[test]
fn a_rank_is_named_under_each_launcher_whatever_holds_it() {
    let cases = [
        (Launcher::Sdk, "read", Some("read")),
        (Launcher::Pipeline, "gil", Some("gil")),
        (Launcher::Accelerate, "stop", None),
    ];
    Lab::with_busy_pods().side_by_side(cases, |lab, (launcher, kind, function)| {
        hang(lab, &lab.start_training(launcher, |job| job), launcher, kind, function);
    });
}

#[test]
fn without_counters_the_rank_whose_stack_differs_is_named() {
    Lab::with_busy_pods().side_by_side([Launcher::Mpirun, Launcher::Jax, Launcher::Xgboost], |lab, launcher| {
        let diagnosis = hang(lab, &lab.start_training(launcher, |job| job), launcher, "sleep", Some("sleep"));
        assert_contains(diagnosis.text("message"), "has probably kept 1 rank waiting");
    });
}

#[test]
fn a_quiet_job_trains_on_with_its_straggler_named_and_its_disagreement_is_restarted_with_the_stacks_kept() {
    let lab = Lab::with_pods();
    let settings = |job| with_setting(with_setting(job, "on-stall", "restart"), "progress-timeout", "30s");
    let pod = lab.start_training(Launcher::Python, settings);
    // This takes longer than the timeout, and the job prints nothing.
    lab.order(&pod, "slow", 1);
    let job = lab.wait_for_culprit("Straggler", &pod, 1);
    assert_contains(job.text("status.diagnosis.message"), "% longer; it is most often in ");
    assert_eq!((job.at("status.restarts"), conditions(&job)), (&json!(0), vec![]));
    lab.capture("j", "Straggler");

    lab.order(&pod, "leave", 1);
    let message = lab.wait_for_culprit("RanksDisagree", &pod, 1).text("status.diagnosis.message").to_owned();
    lab.capture("j", "RanksDisagree");
    assert_contains(&message, "in barrier, at ddp.py:");
    assert_contains(&message, "but rank 0 waits in all_reduce, in train at ddp.py:");
    lab.wait_for(Kind::TrainJob, "j", "status.recovery.reason", "RanksDisagree");
    let kept = lab.user_with("edit").trainyard(&["stacks", "j", "--attempt", "0"]).unwrap();
    assert_contains(&kept, &format!("rank 1 (pod {}): waiting for other ranks", pod.text("metadata.name")));
}

#[test]
fn the_timeout_that_ends_a_hang_blames_the_rank_and_the_line_that_were_named() {
    let lab = Lab::with_pods();
    let impatient =
        |job: Value| with_setting(job, "max-restarts", "0").with("spec.trainer.env", "[{name: TIMEOUT, value: '40'}]");
    let pod = lab.start_training(Launcher::Python, impatient);
    let named = hang(&lab, &pod, Launcher::Python, "read", Some("read"));
    lab.wait_for_state("j", "Failed");
    assert_eq!(lab.wait_for_culprit("CollectiveTimeout", &pod, 1).at("status.diagnosis.location"), &named["location"]);
}

#[test]
fn a_job_trains_with_its_own_path_if_the_probe_cannot_be_stored_and_a_finished_one_keeps_no_files() {
    Lab::with_pods().side_by_side([true, false], |lab, is_refused| {
        if is_refused {
            lab.create(&json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "j.probe"}}));
        }
        let script = "import sys; print('trainyard_sampler' in sys.modules, [it for it in sys.path if it == '/own'])";
        lab.create(
            &training_job(1, &["python", "-c", script]).with("spec.trainer.env", "[{name: PYTHONPATH, value: /own}]"),
        );
        assert_eq!(lab.logs_of_success("j", 1), [format!("{} ['/own']\n", if is_refused { "False" } else { "True" })]);
        lab.wait_for(Kind::ConfigMap, "j.probe", "data", "null");
    });
}

#[test]
fn only_a_jobs_own_pod_can_report_and_only_within_bounds() {
    let lab = Lab::with_pods();
    let idle = |name: &str| training_job(1, &["sleep", "1000"]).with("metadata.name", name);
    lab.submit_with(&lab.quick_runtime(), idle("j"));
    lab.create(&idle("other").with("spec.runtimeRef", "{kind: TrainingRuntime, name: own}"));
    let (pod, other) = (lab.wait_until_running("j", 1).remove(0), lab.wait_until_running("other", 1).remove(0));
    // The Job controller would adopt a pod that had its label too.
    let mut labels = pod["metadata"]["labels"].clone();
    labels.as_object_mut().unwrap().retain(|name, _| !name.ends_with("controller-uid"));
    let stray = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "stray", "labels": labels},
        "spec": {"schedulerName": "none", "containers": [{"name": "node", "image": "none"}]}});
    let stray = lab.create(&stray);

    let rank = |rank| {
        json!({"rank": rank, "state": "Running", "stack": [], "stillSeconds": 0, "idleSeconds": 0,
        "usualPauseSeconds": 0, "isStepping": true, "isPreparing": false, "groups": {}})
    };
    let report = |number: i32| json!({"ranks": [rank(number)]}).to_string();
    let requests = json!([
        {"body": report(1), "token": "garbage"},
        {"body": report(1), "token": lab.token_of(&pod, "another-audience")},
        {"body": report(1), "token": lab.token_of(&stray, "trainyard.dev/probe")},
        {"body": "{"},
        {"body": report(-1)},
        {"body": " ".repeat(129 << 10)},
        {"body": report(7), "token": lab.token_of(&other, "trainyard.dev/probe")},
        {"body": report(0), "repeat": true},
    ]);
    let script = include_str!("../../python/probe_reports.py");
    let codes = lab.exec_with_input(&pod, &["python", "-c", script], &requests.to_string());
    assert_eq!(codes, "403 403 403 422 422 413 204 204 429\n");
    lab.expose_operator();
    for (job, rank) in [("j", "rank 0 "), ("other", "rank 7 ")] {
        let stacks = lab.run_command(&["stacks", job, "--namespace", &lab.namespace]).unwrap();
        assert!(stacks.starts_with(rank) && stacks.lines().count() == 1, "{stacks}");
    }
}
