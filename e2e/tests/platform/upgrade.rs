//! What the last release has stored and started goes on under this one.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use trainyard_e2e::{Json, Kind, Lab, obedient, with_setting};

/// Each job with the state that it has at the upgrade.
const JOBS: [(&str, &str); 7] = [
    ("running", "Running"),
    ("restarted", "Running"),
    ("suspended", "Suspended"),
    ("queued", "Suspended"),
    ("failed", "Failed"),
    ("complete", "Complete"),
    ("mpi", "Running"),
];

fn job(name: &str) -> Value {
    obedient(1).with("metadata.name", name)
}

fn submit_all(lab: &Lab) {
    // These were the defaults, and must keep their meaning now that the default is `auto`.
    let settings = [("on-stall", "report"), ("progress-timeout", "30m"), ("startup-timeout", "5m")];
    let running = settings.iter().fold(job("running"), |job, (name, value)| with_setting(job, name, value));
    let waiting = json!({"numNodes": 1, "command": ["sleep", "600"]}).to_string();
    let mpi = job("mpi").with("spec.runtimeRef.name", "deepspeed-distributed").with("spec.trainer", &waiting);
    for job in
        [running, job("restarted"), job("suspended"), job("queued").with("spec.suspend", "true"), job("complete"), mpi]
    {
        lab.create(&job);
    }
    lab.submit_with(&lab.quick_runtime().with("spec.template.spec.failurePolicy", "null"), job("failed"));

    let pod_of = |name| lab.wait_until_running(name, 1).remove(0);
    lab.tell(&pod_of("restarted"), "exit 3");
    lab.tell(&pod_of("failed"), r#"echo "ModuleNotFoundError: No module named 'absent'"; exit 1"#);
    lab.tell(&pod_of("complete"), "exit 0");
    pod_of("suspended");
    lab.set(Kind::TrainJob, "suspended", "spec.suspend", "true");
    lab.wait_for(Kind::TrainJob, "suspended", "status.jobsStatus.0.active", "0");
    lab.wait_for(Kind::TrainJob, "queued", "status.jobsStatus.0.suspended", "1");
    lab.running_pods_of_attempt("restarted", 1, 1);
    lab.wait_for(Kind::TrainJob, "restarted", "status.restarts", "1");
    lab.wait_for_failure("failed", "MissingPythonModule");
    lab.wait("the suspended job's pod to go", || lab.pods("suspended", "").is_empty().then_some(()));
    for (name, state) in JOBS {
        lab.wait_for_state(name, state);
        lab.after_another_reconcile(name);
    }
}

/// Returns all that the upgrade must leave as it is.
fn stored(lab: &Lab) -> BTreeMap<String, Value> {
    let mut all = BTreeMap::new();
    for (kind, paths) in [
        (Kind::TrainJob, &["metadata.annotations", "spec", "status"][..]),
        (Kind::TrainingRuntime, &["spec"]),
        (Kind::JobSet, &["spec"]),
        (Kind::ConfigMap, &["data"]),
        (Kind::Secret, &["data"]),
        (Kind::Pod, &["metadata.deletionTimestamp", "status.containerStatuses"]),
    ] {
        for object in lab.list(kind, "") {
            for path in paths.iter().chain(&["metadata.uid"]) {
                all.insert(format!("{kind:?} {} {path}", object.text("metadata.name")), object.at(path).clone());
            }
        }
    }
    all
}

#[test]
fn an_upgrade_from_the_last_release_restarts_no_pod_and_changes_no_object() {
    let lab = Lab::alone_with_pods();
    let release = lab.install_last_release();
    submit_all(&lab);
    let before = stored(&lab);

    drop(release);
    for (name, state) in JOBS {
        assert_eq!(lab.after_another_reconcile(name).text("status.state"), state, "{name}");
    }
    let mut after = stored(&lab);
    // A status gains what the release did not keep.
    for status in
        after.iter_mut().filter(|(what, _)| what.ends_with(" status")).filter_map(|(_, it)| it.as_object_mut())
    {
        status.retain(|field, _| !["attempts", "timeSpent", "chargedRestarts"].contains(&field.as_str()));
        status.get_mut("lastFailure").and_then(Value::as_object_mut).map(|failure| failure.remove("node"));
    }
    for (what, value) in &before {
        assert_eq!(after.get(what), Some(value), "{what}");
    }
    assert_eq!(after.keys().collect::<Vec<_>>(), before.keys().collect::<Vec<_>>());
    assert_eq!(lab.why_as_json("failed").text("diagnosis.reason"), "MissingPythonModule");

    // The jobs that were suspended resume from the release's snapshots, and a second crash counts on from the first.
    for name in ["suspended", "queued"] {
        lab.set(Kind::TrainJob, name, "spec.suspend", "false");
    }
    lab.tell(&lab.pods("restarted", "")[0], "exit 3");
    lab.create(&job("new"));
    lab.running_pods_of_attempt("restarted", 2, 1);
    lab.wait_for(Kind::TrainJob, "restarted", "status.restarts", "2");
    let unfinished = ["running", "suspended", "queued", "restarted", "new"];
    for name in unfinished {
        lab.finish(&lab.wait_until_running(name, 1));
    }
    for name in unfinished {
        lab.wait_for_state(name, "Complete");
    }
}
