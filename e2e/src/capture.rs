//! Saves a job's objects for the tests of `trainyard why`, under `make capture`.

use std::{env, fs};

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
            ("logs", pods.iter().flat_map(|pod| self.stored_logs(pod)).collect()),
            ("tails", pods.iter().filter_map(|pod| self.tail(pod)).collect()),
            ("nodes", pods.iter().filter_map(|pod| self.own_node(pod)).collect()),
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
        let name = pod.text("metadata.name");
        let read = || json!({"text": self.kubectl(&format!("logs {name} --container=node --timestamps --tail=100"))});
        self.log_file(pod, pod.at("spec.containers.0"), "running").exists().then(|| (name.into(), read()))
    }

    /// A node that a test made has the name of its namespace.
    fn own_node(&self, pod: &Value) -> Option<Value> {
        (pod.text("spec.nodeName") == self.namespace).then(|| self.get(Kind::Node, &self.namespace))
    }

    fn stored_logs(&self, pod: &Value) -> Vec<(String, String)> {
        let name = pod.text("metadata.name");
        let log = |container: &Value| {
            let read = |run| fs::read_to_string(self.log_file(pod, container, run)).ok();
            Some((format!("{name}/{}", container.text("name")), read("latest").or_else(|| read("previous"))?))
        };
        pod.items("spec.initContainers").iter().chain(pod.items("spec.containers")).filter_map(log).collect()
    }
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
