//! Saves a job's objects for the tests of `trainyard why`, under `make capture`.

use std::{env, fs};

use kube::api::LogParams;
use serde_json::{Value, json};

use crate::{CHECKOUT, Json, Kind, Lab, time_in};

impl Lab {
    /// Waits until the job `j` has a reason, and captures it. `label` is the reason, and maybe a dash and a variant.
    pub fn diagnosed(&self, label: &str) -> Value {
        let job = self.wait_for_reason("j", label.split('-').next().unwrap());
        assert_ne!(job.text("status.diagnosis.hint"), "");
        self.capture("j", label);
        job
    }

    /// As [`Lab::diagnosed`], once the job has failed.
    pub fn diagnosed_as_failed(&self, label: &str) -> Value {
        self.wait_for_state("j", "Failed");
        self.diagnosed(label)
    }

    /// Does nothing unless `TRAINYARD_CAPTURE` is set.
    pub fn capture(&self, name: &str, label: &str) {
        if env::var_os("TRAINYARD_CAPTURE").is_none() {
            return;
        }
        let job = self.get(Kind::TrainJob, name);
        let of_job = format!("jobset.sigs.k8s.io/jobset-name={name}");
        let (jobset, pods) = (self.find(Kind::JobSet, name), self.list(Kind::Pod, &of_job));
        let wanted = job.text("spec.runtimeRef.name");
        let runtime = [Kind::TrainingRuntime, Kind::ClusterTrainingRuntime]
            .into_iter()
            .filter(|_| jobset.is_none() && !wanted.is_empty());
        let mut events = self.list(Kind::Event, "");
        events.retain(|it| {
            it["type"] == "Warning" || it["reason"] == "Pulling" || it.at("involvedObject.kind") == "TrainJob"
        });
        let parts = [
            ("runtime", json!(runtime.into_iter().find_map(|kind| self.find(kind, wanted)))),
            ("jobset", json!(jobset)),
            ("service", json!(self.find(Kind::Service, name))),
            ("jobs", json!(self.list(Kind::Job, &of_job))),
            ("logs", pods.iter().flat_map(|pod| self.logs_to_judge(pod)).collect()),
            ("tails", pods.iter().filter_map(|pod| self.tail(pod)).collect()),
            ("nodes", self.list(Kind::Node, "").into_iter().filter(|node| is_lost_with(node, &pods)).collect()),
            ("pods", json!(pods)),
            ("events", json!(events)),
            ("job", job),
            ("time", json!(time_in(0))),
        ];
        let lines = parts.map(|(key, value)| format!("{key:?}: {}", without_managed_fields(value)));
        fs::write(
            format!("{CHECKOUT}/crates/cli/tests/captured/{label}.json"),
            format!("{{\n{}\n}}\n", lines.join(",\n")),
        )
        .unwrap();
    }

    fn tail(&self, pod: &Value) -> Option<(String, Value)> {
        pod.at("status.containerStatuses.0.state.running").as_object()?;
        let params = LogParams {
            container: Some("node".into()),
            timestamps: true,
            tail_lines: Some(100),
            ..LogParams::default()
        };
        Some((pod.text("metadata.name").into(), json!({"text": self.log(pod, &params)?})))
    }

    /// The log of each run that failed, and of each container that still runs and could be its culprit.
    fn logs_to_judge(&self, pod: &Value) -> Vec<(String, String)> {
        let log = |status: &Value| {
            let has_failed = |run: &&str| status[run].at("terminated.exitCode").as_i64().is_some_and(|code| code != 0);
            let running = status.at("state.running").is_object().then_some("state");
            let previous = ["state", "lastState"].into_iter().find(has_failed).or(running)? == "lastState";
            let params = LogParams { container: Some(status.text("name").into()), previous, ..LogParams::default() };
            Some((format!("{}/{}", pod.text("metadata.name"), status.text("name")), self.log(pod, &params)?))
        };
        let statuses = pod.items("status.initContainerStatuses").iter().chain(pod.items("status.containerStatuses"));
        statuses.filter_map(log).collect()
    }
}

/// Whether the node holds one of these pods, and is not ready.
fn is_lost_with(node: &Value, pods: &[Value]) -> bool {
    let is_ready = node.items("status.conditions").iter().any(|it| it["type"] == "Ready" && it["status"] == "True");
    !is_ready && pods.iter().any(|pod| pod.at("spec.nodeName") == node.at("metadata.name"))
}

fn without_managed_fields(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(without_managed_fields).collect(),
        mut object => {
            object.get_mut("metadata").and_then(Value::as_object_mut).map(|metadata| metadata.remove("managedFields"));
            object
        }
    }
}
