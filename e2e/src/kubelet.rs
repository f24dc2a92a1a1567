//! What a kubelet would report, for the control plane that has none. On the cluster with a node these do nothing, so
//! that one test serves both.

use std::fs;
use std::path::PathBuf;

use k8s_openapi::jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::{Ended, Json, Kind, Lab, POD, parse};

/// How much of a log a kubelet puts into a termination message.
const MESSAGE_BYTES: usize = 2048;

/// The time this many seconds from now, as the API writes it.
pub fn time_in(seconds: i64) -> String {
    format!("{:.0}", Timestamp::now() + SignedDuration::from_secs(seconds))
}

impl Lab {
    /// A copy of the Torch runtime whose pods get a node, and leave it without waiting for a kubelet.
    pub fn scheduled_runtime(&self) -> Value {
        let scheduler = if self.has_kubelet() { "default-scheduler" } else { "test-scheduler" };
        self.copy_of_runtime("torch")
            .with(&format!("{POD}.schedulerName"), scheduler)
            .with(&format!("{POD}.terminationGracePeriodSeconds"), "0")
    }

    /// Gives a node to this many pods of a job that names no scheduler.
    pub fn bind_pods(&self, job: &str, count: usize) -> Vec<Value> {
        if !self.has_kubelet() {
            for pod in self.wait_for_pending_pods(job, count) {
                let binding = parse("{apiVersion: v1, kind: Binding, target: {name: node0}}");
                self.create(&binding.with("metadata.name", pod.text("metadata.name")));
            }
        }
        self.placed_pods(job, count)
    }

    /// Waits until this many of the job's pods have a node.
    pub fn placed_pods(&self, job: &str, count: usize) -> Vec<Value> {
        self.wait(&format!("{count} pods of {job} to have a node"), || {
            let mut pods = self.pods(job, "");
            let is_new = |pod: &Value| self.has_kubelet() || pod.text("status.phase") == "Pending";
            pods.retain(|pod| pod.at("spec.nodeName").is_string() && is_new(pod));
            (pods.len() == count).then_some(pods)
        })
    }

    /// Where the stand-in finds the log of a container's `running`, `latest` or `previous` run.
    pub(crate) fn log_file(&self, pod: &Value, container: &Value, run: &str) -> PathBuf {
        let name = [&self.namespace, pod.text("metadata.name"), container.text("name"), run].join("_");
        self.cluster_file("pod-logs").join(name)
    }

    /// Merges this into a pod's status.
    pub fn kubelet_reports(&self, pod: &Value, status: &Value) {
        if !self.has_kubelet() {
            self.patch_status(Kind::Pod, pod.text("metadata.name"), status);
        }
    }

    /// The pod's first container to run, which is an init container if it has one, has this status. Further
    /// containers run while the pod does.
    pub fn kubelet_reports_container(&self, pod: &Value, phase: &str, status: &Value) {
        let entry = |list: &str, status: &Value| {
            let container = pod.at(&format!("spec.{list}.0"));
            let mut entry = json!({"name": container["name"], "image": container["image"], "restartCount": 0});
            entry.as_object_mut().unwrap().extend(status.as_object().unwrap().clone());
            json!([entry])
        };
        let is_ready = phase == "Running" && status.at("state.running").is_object();
        let mut whole = json!({"phase": phase, "conditions": [{"type": "Ready", "status": if is_ready { "True" } else { "False" }}]});
        whole["containerStatuses"] = entry("containers", status);
        for other in pod.items("spec.containers").iter().skip(1).filter(|_| phase == "Running") {
            let state = json!({"running": {"startedAt": pod.at("metadata.creationTimestamp")}});
            let status = json!({"name": other["name"], "image": other["image"], "restartCount": 0, "state": state});
            whole["containerStatuses"].as_array_mut().unwrap().push(status);
        }
        if pod.at("spec.initContainers").is_array() {
            whole["initContainerStatuses"] = entry("initContainers", status);
            whole["containerStatuses"] = entry("containers", &parse("state: {waiting: {reason: PodInitializing}}"));
        }
        self.kubelet_reports(pod, &whole);
    }

    /// The container cannot start.
    pub fn kubelet_waits(&self, pod: &Value, reason: &str, message: &str) {
        self.kubelet_reports_container(
            pod,
            "Pending",
            &json!({"state": {"waiting": {"reason": reason, "message": message}}}),
        );
    }

    /// The container runs.
    pub fn kubelet_starts(&self, pod: &Value) {
        self.kubelet_started(pod, 0);
    }

    /// The container has run for this many seconds.
    pub fn kubelet_started(&self, pod: &Value, ago: i64) {
        self.kubelet_reports_container(pod, "Running", &json!({"state": {"running": {"startedAt": time_in(-ago)}}}));
    }

    /// The container has exited with 0.
    pub fn kubelet_succeeds(&self, pod: &Value) {
        let ended = json!({"exitCode": 0, "startedAt": pod.at("metadata.creationTimestamp"), "finishedAt": time_in(0)});
        let sidecars = &pod.items("spec.containers")[1..];
        self.kubelet_reports_container(
            pod,
            if sidecars.is_empty() { "Succeeded" } else { "Running" },
            &json!({"state": {"terminated": ended}}),
        );
    }

    /// The container has failed, and these fields are laid over the usual ones.
    pub fn kubelet_fails(&self, pod: &Value, ended: &Ended, fields: &Value) {
        let terminated = self.termination(pod, ended, fields, "latest");
        self.kubelet_reports_container(pod, "Failed", &json!({"state": {"terminated": terminated}}));
    }

    /// The container has failed this many times, and waits to be restarted in place.
    pub fn kubelet_backs_off(&self, pod: &Value, ended: &Ended, failures: i32) {
        let status = json!({
            "restartCount": failures - 1,
            "state": {"waiting": {"reason": "CrashLoopBackOff"}},
            "lastState": {"terminated": self.termination(pod, ended, &json!({}), "previous")},
        });
        self.kubelet_reports_container(
            pod,
            if pod.at("spec.initContainers").is_array() { "Pending" } else { "Running" },
            &status,
        );
    }

    /// Waits for the pod's deletion, and ends it as a kubelet does: the container exits, and a later, final delete
    /// moves the time of the deletion to after that.
    pub fn kubelet_stops(&self, pod: &Value, ended: &Ended) {
        if self.has_kubelet() {
            return;
        }
        let name = pod.text("metadata.name");
        self.wait("the deletion", || {
            self.get(Kind::Pod, name).at("metadata.deletionTimestamp").is_string().then_some(())
        });
        self.kubelet_fails(pod, ended, &json!({}));
        let exited = time_in(0);
        self.wait("the next second", || (time_in(0) > exited).then_some(()));
        self.kubelet_removes(pod);
    }

    /// The final delete.
    pub fn kubelet_removes(&self, pod: &Value) {
        let name = pod.text("metadata.name");
        self.kubectl(&format!("delete pod {name} --force --grace-period=0 --wait=false --ignore-not-found"));
    }

    /// Runs the pod's command, which must fail, as a plain process.
    pub fn kubelet_runs(&self, pod: &Value) {
        if !self.has_kubelet() {
            let ended = self.run_as_process(pod, "");
            assert_ne!(ended.code, 0, "{}", ended.log);
            self.kubelet_fails(pod, &ended, &json!({}));
        }
    }

    /// Also stores the log.
    fn termination(&self, pod: &Value, ended: &Ended, fields: &Value, run: &str) -> Value {
        let container = pod.items("spec.initContainers").first().unwrap_or(pod.at("spec.containers.0"));
        if !self.has_kubelet() {
            fs::write(self.log_file(pod, container, run), &ended.log).unwrap();
        }
        let started = pod.at("metadata.creationTimestamp");
        let mut terminated =
            json!({"exitCode": ended.code, "reason": "Error", "startedAt": started, "finishedAt": time_in(0)});
        if container["terminationMessagePolicy"] == "FallbackToLogsOnError" {
            terminated["message"] =
                ended.log[ended.log.ceil_char_boundary(ended.log.len().saturating_sub(MESSAGE_BYTES))..].into();
        }
        terminated.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        terminated
    }

    /// Records an Event about a pod. Only `Pulling` is no warning.
    pub fn kubelet_records(&self, pod: &Value, reason: &str, message: &str) {
        if self.has_kubelet() {
            return;
        }
        let (name, now) = (pod.text("metadata.name"), time_in(0));
        self.create(&json!({
            "apiVersion": "v1", "kind": "Event",
            "metadata": {"name": format!("{name}.{:x}", Timestamp::now().as_nanosecond())},
            "involvedObject": {"kind": "Pod", "namespace": self.namespace, "name": name, "uid": pod.at("metadata.uid")},
            "type": if reason == "Pulling" { "Normal" } else { "Warning" },
            "reason": reason, "message": message, "firstTimestamp": now, "lastTimestamp": now, "count": 1,
            "source": {"component": "kubelet"},
        }));
    }
}
