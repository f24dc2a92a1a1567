//! TrainJobs and runtimes.

use std::fs;

use serde_json::{Value, json};

use crate::{BUSYBOX, CHECKOUT, Json, Kind, Lab, OBEY, parse};

/// The spec of the trainer's Job within a shipped runtime.
pub const JOB: &str = "spec.template.spec.replicatedJobs.0.template.spec";
/// The trainer's pod within a shipped runtime.
pub const POD: &str = "spec.template.spec.replicatedJobs.0.template.spec.template.spec";

/// The object in `examples/<name>.yaml`, renamed to `j`.
pub fn example(name: &str) -> Value {
    parse(&fs::read_to_string(format!("{CHECKOUT}/examples/{name}.yaml")).unwrap()).with("metadata.name", "j")
}

/// Adds the annotation `trainyard.dev/<name>`.
pub fn with_setting(mut object: Value, name: &str, value: &str) -> Value {
    object["metadata"]["annotations"][format!("trainyard.dev/{name}")] = value.into();
    object
}

/// A list of `runtimePatches` that gives the trainer's pod these fields.
pub fn patches(pod: &str) -> String {
    let job = format!("{{name: node, template: {{spec: {{template: {{spec: {pod}}}}}}}}}");
    format!("[{{manager: example.com/test, trainingRuntimeSpec: {{template: {{spec: {{replicatedJobs: [{job}]}}}}}}}}]")
}

/// A copy of a runtime in which the trainer follows a dataset initializer, which waits to be [told](Lab::tell) to exit.
pub fn with_initializer(runtime: Value) -> Value {
    let trainer = runtime.at("spec.template.spec.replicatedJobs.0").clone();
    let initializer = parse(
        "name: dataset-initializer
template:
  metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: dataset-initializer}}
  spec: {template: {spec: {containers: [{name: dataset-initializer}]}}}",
    )
    .with("template.spec.template.spec.containers.0.image", BUSYBOX)
    .with("template.spec.template.spec.containers.0.command", &json!(["sh", "-c", OBEY]).to_string());
    let jobs = json!([initializer, trainer.with("dependsOn", "[{name: dataset-initializer, status: Complete}]")]);
    runtime.with("spec.template.spec.replicatedJobs", &jobs.to_string())
}

/// A job's conditions, each as `Type=Status/Reason`.
pub fn conditions(job: &Value) -> Vec<String> {
    let brief = |it: &Value| format!("{}={}/{}", it.text("type"), it.text("status"), it.text("reason"));
    job.items("status.conditions").iter().map(brief).collect()
}

impl Lab {
    /// A copy of a shipped runtime as the TrainingRuntime `own`, to edit and then create.
    pub fn copy_of_runtime(&self, framework: &str) -> Value {
        let shipped = self.get(Kind::ClusterTrainingRuntime, &format!("{framework}-distributed"));
        json!({"apiVersion": shipped["apiVersion"], "kind": "TrainingRuntime", "metadata": {"name": "own"}, "spec": shipped["spec"]})
    }

    /// A copy of the Torch runtime whose pods are killed soon after SIGTERM.
    pub fn quick_runtime(&self) -> Value {
        self.copy_of_runtime("torch").with(&format!("{POD}.terminationGracePeriodSeconds"), "2")
    }

    /// Creates a runtime, and then a job that uses it.
    pub fn submit_with(&self, runtime: &Value, job: Value) -> Value {
        self.try_submit_with(runtime, job).unwrap()
    }

    /// The same, or the refusal of either.
    pub fn try_submit_with(&self, runtime: &Value, job: Value) -> Result<Value, String> {
        self.try_create(runtime, false)?;
        let reference = json!({"kind": runtime["kind"], "name": runtime.at("metadata.name")});
        let job = job.with("spec.runtimeRef", &reference.to_string());
        // Kubeflow Trainer's webhook asks only its cache.
        let is_answer =
            |result: &Result<_, String>| !result.as_ref().is_err_and(|it| it.contains("must be created before"));
        self.wait("the runtime to be known", || Some(self.try_create(&job, false)).filter(is_answer))
    }

    /// Waits until the job is in this state. It gives up at once if the job has ended in another.
    pub fn wait_for_state(&self, name: &str, state: &str) -> Value {
        let is_last = |job: &Value| [state, "Complete", "Failed"].contains(&job.text("status.state"));
        let job = self.wait(&format!("{name} to be {state}"), || self.find(Kind::TrainJob, name).filter(is_last));
        assert_eq!(job.text("status.state"), state, "in {}", self.namespace);
        job
    }

    /// Waits until the job is complete or has failed.
    pub fn wait_for_end(&self, name: &str) -> Value {
        self.wait("the job to end", || {
            self.find(Kind::TrainJob, name).filter(|it| it.at("status.completionTime").is_string())
        })
    }

    /// Waits until the job's diagnosis has this reason.
    pub fn wait_for_reason(&self, name: &str, reason: &str) -> Value {
        self.wait_for(Kind::TrainJob, name, "status.diagnosis.reason", reason)
    }

    /// Waits until the job has failed and has this reason, which can come later.
    pub fn wait_for_failure(&self, name: &str, reason: &str) -> Value {
        self.wait_for_state(name, "Failed");
        self.wait_for_reason(name, reason)
    }

    /// Makes the operator reconcile a job once more, so that a test can assert what did not happen. It
    /// erases the state, which the operator writes last.
    pub fn after_another_reconcile(&self, name: &str) -> Value {
        self.patch_status(Kind::TrainJob, name, &json!({"state": null}));
        self.wait("another reconcile", || {
            self.find(Kind::TrainJob, name).filter(|job| !job.at("status.state").is_null())
        })
    }

    /// Waits until the operator has seen every TrainJob that exists now, by sending one more through.
    pub fn wait_for_the_operator(&self) {
        let marker = example("torch").with("metadata", "{generateName: marker-}").with("spec.suspend", "true");
        let marker = self.create(&marker);
        self.wait_for(Kind::TrainJob, marker.text("metadata.name"), "status.jobsStatus.0.suspended", "1");
    }

    /// Waits for the operator's Event of this reason about a job.
    pub fn wait_for_event(&self, name: &str, reason: &str) -> Value {
        let wanted = [("involvedObject.kind", "TrainJob"), ("involvedObject.name", name), ("reason", reason)];
        let is_wanted = |event: &Value| wanted.iter().all(|(path, text)| event.text(path) == *text);
        self.wait(&format!("the Event {reason}"), || self.list(Kind::Event, "").into_iter().find(is_wanted))
    }
}
