//! The two procedures of docs/migration.md, on Kubeflow Trainer as its own manifests install it.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use trainyard_e2e::{JOB, Json, Kind, Lab, POD, conditions, obedient, patches, time_in};

const DEPLOYMENT: &str = "deployment/kubeflow-trainer-controller-manager -n kubeflow-system";

fn job(name: &str) -> Value {
    obedient(1).with("metadata.name", name)
}

/// A copy of the installed Torch runtime, whose first failure is final.
fn runtime(lab: &Lab, name: &str) -> Value {
    lab.copy_of_runtime("torch")
        .with("metadata.name", name)
        .with(&format!("{JOB}.backoffLimit"), "0")
        .with(&format!("{POD}.restartPolicy"), "Never")
}

fn wait_for_condition(lab: &Lab, name: &str, start: &str) -> Value {
    let has_it = |job: &Value| conditions(job).iter().any(|it| it.starts_with(start));
    lab.wait(&format!("{name} to have {start}"), || lab.find(Kind::TrainJob, name).filter(has_it))
}

/// Works under either controller, since both copy the JobSet's counters.
fn start(lab: &Lab, name: &str) -> Vec<Value> {
    let pods = lab.running_pods(name, 1);
    lab.wait_for(Kind::TrainJob, name, "status.jobsStatus.0.ready", "1");
    pods
}

fn submit(lab: &Lab, job: Value) -> Vec<Value> {
    let name = job.text("metadata.name").to_owned();
    lab.submit_with(&runtime(lab, &name), job);
    start(lab, &name)
}

fn submit_all(lab: &Lab, names: &[&str]) {
    for name in names {
        lab.submit_with(&runtime(lab, name), job(name));
    }
    for name in names {
        start(lab, name);
    }
}

fn finish(lab: &Lab, name: &str, code: u8) {
    lab.tell(&lab.pods(name, "")[0], &format!("exit {code}"));
    wait_for_condition(lab, name, if code == 0 { "Complete=True" } else { "Failed=True" });
}

fn suspend(lab: &Lab, name: &str) {
    lab.set(Kind::TrainJob, name, "spec.suspend", "true");
    lab.wait("the pods to go", || lab.pods(name, "").is_empty().then_some(()));
    lab.wait_for(Kind::TrainJob, name, "status.jobsStatus.0.active", "0");
}

fn resume(lab: &Lab, name: &str) -> Vec<Value> {
    lab.set(Kind::TrainJob, name, "spec.suspend", "false");
    start(lab, name)
}

/// The UID of each pod and JobSet of these jobs.
fn identities(lab: &Lab, names: &[&str]) -> BTreeMap<String, Value> {
    let objects = names.iter().flat_map(|name| lab.pods(name, "").into_iter().chain(lab.find(Kind::JobSet, name)));
    objects.map(|it| (it.text("metadata.name").into(), it.at("metadata.uid").clone())).collect()
}

/// Runs jobs under Kubeflow Trainer, and returns the check of what Trainyard makes of them.
fn jobs_to_take_over(lab: &Lab) -> impl FnOnce() {
    submit_all(lab, &["running", "resumed", "suspended", "complete", "failed", "cleaned"]);
    suspend(lab, "resumed");
    resume(lab, "resumed");
    suspend(lab, "suspended");
    finish(lab, "complete", 0);
    finish(lab, "failed", 1);
    finish(lab, "cleaned", 0);
    lab.delete(Kind::JobSet, "cleaned");
    lab.wait("its pods to go", || lab.pods("cleaned", "").is_empty().then_some(()));
    // No node matches, so its public image is never pulled.
    let mpi = job("mpi").with("spec", "{runtimeRef: {name: deepspeed-distributed}, trainer: {numNodes: 2}}");
    lab.create(&mpi.with("spec.runtimePatches", &patches("{nodeSelector: {pool: none}}")));
    lab.wait("the MPI job's pods", || lab.pods("mpi", "").pop());
    let keys = lab.get(Kind::Secret, "mpi-mpi-ssh-auth");
    // Only its snapshot can now tell where its pods go.
    let edited = runtime(lab, "suspended").with(&format!("{POD}.nodeSelector"), "{pool: edited}");
    lab.set(Kind::TrainingRuntime, "suspended", "spec", &edited["spec"].to_string());
    let all = ["running", "resumed", "complete", "failed", "cleaned", "mpi"];
    let (before, snapshot) = (identities(lab, &all), lab.get(Kind::ConfigMap, "suspended-runtime-snapshot"));
    let arguments = lab.kubectl(&format!("get {DEPLOYMENT} -o jsonpath={{.spec.template.spec.containers[0].args}}"));

    move || {
        let states = ["Running", "Running", "Complete", "Failed", "Complete", "Pending", "Suspended"];
        for (name, state) in all.into_iter().chain(["suspended"]).zip(states) {
            lab.wait_for_state(name, state);
            assert_eq!(lab.after_another_reconcile(name).text("status.state"), state);
        }
        assert_eq!(identities(lab, &all), before);
        assert_eq!(conditions(&lab.get(Kind::TrainJob, "resumed")), [""; 0]);
        assert_eq!(resume(lab, "suspended")[0].at("spec.nodeSelector"), &Value::Null);
        assert_eq!(lab.get(Kind::ConfigMap, "suspended-runtime-snapshot")["data"], snapshot["data"]);
        finish(lab, "running", 0);
        suspend(lab, "mpi");
        lab.set(Kind::TrainJob, "mpi", "spec.suspend", "false");
        lab.wait("the MPI job's pods", || lab.pods("mpi", "").pop());
        assert_eq!(lab.get(Kind::Secret, "mpi-mpi-ssh-auth"), keys);

        // As with a chart in which only the image is changed.
        let patch = json!([{"op": "replace", "path": "/spec/template/spec/containers/0/args", "value": "ARGUMENTS"}]);
        lab.kubectl(&format!(
            "patch {DEPLOYMENT} --type=json -p {}",
            patch.to_string().replace("\"ARGUMENTS\"", &arguments)
        ));
        lab.kubectl(&format!("rollout status {DEPLOYMENT}"));
        submit(lab, job("new"));
        lab.wait_for_state("new", "Running");
    }
}

/// Runs jobs under Kubeflow Trainer, and returns the rest of the test, for when Trainyard has taken over.
fn jobs_to_go_back_with(lab: &Lab) -> impl FnOnce() {
    submit_all(lab, &["theirs", "paused", "orphan"]);
    lab.submit_with(
        &runtime(lab, "early"),
        job("early").with("spec.activeDeadlineSeconds", "45").with("spec.suspend", "true"),
    );
    lab.wait_for(Kind::TrainJob, "early", "status.jobsStatus.0.suspended", "1");

    move || {
        resume(lab, "early");
        lab.wait_for_state("early", "Running");
        // As if it had waited in a queue for an hour.
        let status = json!({"status": {"lastResumeTime": time_in(3600)}});
        lab.kubectl(&format!("patch trainjob early --subresource=status --type=merge -p {status}"));
        // The two put a container's variables in different orders.
        submit(lab, job("ours").with("spec.trainer.env", "[{name: OWN, value: a}]"));
        submit(lab, job("expired").with("spec.activeDeadlineSeconds", "15"));
        submit_all(lab, &["complete", "failed", "cleaned"]);
        suspend(lab, "paused");
        finish(lab, "complete", 0);
        finish(lab, "failed", 1);
        finish(lab, "cleaned", 1);
        lab.delete(Kind::JobSet, "cleaned");
        lab.delete(Kind::TrainingRuntime, "orphan");
        lab.wait_for_failure("expired", "DeadlineExceeded");
        lab.wait("its pod to go", || lab.pods("expired", "").is_empty().then_some(()));
        let kept = ["expired", "theirs", "ours", "orphan", "complete", "failed"];
        let before = identities(lab, &kept);

        let output = lab.follow("Going back");
        let listed = output.lines().filter_map(|line| line.strip_prefix(&format!("{}/", lab.namespace)));
        let listed = listed.map(|line| line.split(": ").take(2).collect::<Vec<_>>().join(" ")).collect::<Vec<_>>();
        assert_eq!(listed, ["cleaned Rerun", "early Expire", "orphan Stuck", "ours Stuck"].repeat(2), "{output}");
        assert!(!lab.kubectl("get mutatingwebhookconfigurations -o yaml").contains("pods/status"));

        // What the listing foretold.
        lab.wait("the rerun", || lab.find(Kind::JobSet, "cleaned"));
        wait_for_condition(lab, "early", "Failed=True/DeadlineExceeded");
        assert!(lab.try_patch(Kind::TrainJob, "orphan", &json!({"spec": {"suspend": true}})).is_err());
        assert_eq!(identities(lab, &kept), before);
        lab.set(Kind::TrainJob, "ours", "spec.suspend", "true");
        assert!(
            lab.wait_for_event("ours", "TrainJobResourcesCreationFailed")
                .text("message")
                .contains("denied the request")
        );

        resume(lab, "paused");
        suspend(lab, "theirs");
        resume(lab, "theirs");
        finish(lab, "theirs", 0);
        wait_for_condition(lab, "complete", "Complete=True");
        wait_for_condition(lab, "failed", "Failed=True");
    }
}

/// It is one test, because installing either controller takes most of the time.
#[test]
fn trainyard_takes_over_every_job_as_it_stands_and_going_back_harms_only_those_that_it_lists() {
    let lab = Lab::alone_with_pods();
    let _trainer = lab.install_kubeflow_trainer();
    let other = lab.neighbour("{}");
    let (go_back, check_takeover) = (jobs_to_go_back_with(&other), jobs_to_take_over(&lab));
    lab.follow("Taking over");
    check_takeover();
    go_back();
}
