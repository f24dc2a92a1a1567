//! A job's pods and Events, for the tests of diagnosis.

use std::collections::BTreeMap;
use std::sync::Arc;

use k8s_openapi::api::core::v1::{Pod, Secret, Service};
use serde_json::{Value, from_value, json};
use trainyard_api::reason::{Catalogue, Reason};
use trainyard_api::settings::Timeout;
use trainyard_api::trainjob::{Diagnosis, Failure, State, TrainJobStatus};
use trainyard_lifecycle::actions::{failure_logs_to_keep, stall_logs_to_keep};
use trainyard_lifecycle::observed::{EventFacts, PodFacts};
use trainyard_lifecycle::{ChildJob, CrashLog, CrashLogRequest, Evidence, crash_logs_to_read, stall_logs_to_read};

use crate::output::Output;
use crate::scene::{Scene, at};

#[derive(Clone, Debug, Default)]
pub struct Cluster {
    pub pods: Vec<Value>,
    /// Pods as a watch showed them before, and when it saw each change.
    pub earlier: Vec<(Value, i64)>,
    pub events: Vec<Value>,
    pub service: Option<Value>,
    /// By pod.
    pub logs: BTreeMap<String, String>,
    /// What the operator remembers of the logs that it has read.
    pub read: Vec<CrashLog>,
    pub catalogue: Catalogue,
    /// By name.
    pub secrets: BTreeMap<String, Secret>,
    /// Why no Secret can be written.
    pub secret_error: Option<String>,
    pub startup_timeout: Option<Timeout>,
    pub jobset_last_worked: Option<i64>,
    /// Without it, no running pod's log is read.
    pub output: Option<Output>,
}

impl Cluster {
    fn read_log(&self, request: CrashLogRequest) -> CrashLog {
        let log = self.logs.get(&request.pod);
        request.with_log(log.map(String::as_str), &self.catalogue)
    }
}

impl Scene {
    /// A job whose initializer is done, and whose training pods have a node.
    pub fn placed(pods: i32) -> Self {
        let mut scene = Self::created(false);
        scene.jobset().spec.replicated_jobs[1].template.spec.parallelism = Some(pods);
        scene.count("fetch", |counts| counts.succeeded = 1);
        scene.count("node", |counts| counts.active = 1);
        let child = |job: &str| ChildJob { uid: job.into(), replicated_job: job.into(), ..ChildJob::default() };
        scene.children =
            vec![ChildJob { finished: true, ..child("fetch") }, ChildJob { pods_wanted: pods, ..child("node") }];
        scene.cluster = Some(Cluster::default());
        (0..pods).for_each(|index| scene.add_pod("node", index));
        assert_eq!(scene.verdict(), (State::Pending, None));
        scene
    }

    /// A job whose pods have run since its start.
    pub fn training(pods: i32) -> Self {
        let mut scene = Self::placed(pods);
        scene.run_all();
        scene
    }

    pub fn run_all(&mut self) {
        for index in 0..self.cluster().pods.len() {
            if self.pod(index)["status"]["phase"] == "Pending" {
                self.set_container(index, "Running", json!({"state": {"running": {"startedAt": at(self.now)}}}));
            }
        }
        self.count("node", |counts| (counts.active, counts.ready) = (1, 1));
        assert_eq!(self.verdict(), (State::Running, None));
    }

    pub fn cluster(&mut self) -> &mut Cluster {
        self.cluster.as_mut().unwrap()
    }

    pub fn pod(&mut self, index: usize) -> &mut Value {
        &mut self.cluster().pods[index]
    }

    /// Its name is `p` and its place in the list.
    pub fn add_pod(&mut self, job: &str, index: i32) {
        let name = format!("p{}", self.cluster().pods.len());
        let labels = json!({
            "jobset.sigs.k8s.io/jobset-uid": self.jobset().metadata.uid,
            "jobset.sigs.k8s.io/replicatedjob-name": job,
            "jobset.sigs.k8s.io/restart-attempt": self.jobset().restarts().to_string(),
        });
        let container = if job == "fetch" { "dataset-initializer" } else { job };
        let pod = json!({
            "metadata": {
                "name": name, "uid": name, "creationTimestamp": at(self.now), "labels": labels,
                "annotations": {"batch.kubernetes.io/job-completion-index": index.to_string()},
                "ownerReferences": [{"uid": job, "controller": true}],
            },
            "spec": {"nodeName": "n", "restartPolicy": "Never", "containers": [{"name": container, "image": "i"}]},
            "status": {"phase": "Pending", "conditions": [{"type": "PodScheduled", "status": "True", "lastTransitionTime": at(self.now)}]},
        });
        self.cluster().pods.push(pod);
    }

    pub fn set_container(&mut self, pod: usize, phase: &str, mut status: Value) {
        status["name"] = self.pod(pod)["spec"]["containers"][0]["name"].clone();
        self.pod(pod)["status"]["phase"] = phase.into();
        self.pod(pod)["status"]["containerStatuses"] = json!([status]);
    }

    pub fn wait(&mut self, pod: usize, reason: &str, message: &str) {
        self.set_container(pod, "Pending", json!({"state": {"waiting": {"reason": reason, "message": message}}}));
    }

    /// A run from the pod's creation until now.
    pub fn run_until_now(&mut self, pod: usize, code: i32, message: &str) -> Value {
        let started = self.pod(pod)["metadata"]["creationTimestamp"].clone();
        json!({"terminated": {"exitCode": code, "message": message, "startedAt": started, "finishedAt": at(self.now)}})
    }

    pub fn crash(&mut self, pod: usize, code: i32, message: &str) {
        let state = self.run_until_now(pod, code, message);
        self.set_container(pod, "Failed", json!({"state": state}));
        self.count("node", |counts| counts.active = 1);
    }

    /// The termination message has the log's last 2 KiB.
    pub fn exit_with_log(&mut self, pod: usize, code: i32, log: &str) {
        let name = self.pod(pod)["metadata"]["name"].as_str().unwrap().to_owned();
        self.cluster().logs.insert(name, log.into());
        self.crash(pod, code, &log[log.ceil_char_boundary(log.len().saturating_sub(2048))..]);
    }

    pub fn delete(&mut self, pod: usize) {
        self.pod(pod)["metadata"]["deletionTimestamp"] = json!(at(self.now + 30));
        self.pod(pod)["metadata"]["deletionGracePeriodSeconds"] = 30.into();
    }

    /// A watch sees the pod's next change at this time.
    pub fn watch(&mut self, pod: usize, seen: i64) {
        let before = self.pod(pod).clone();
        self.cluster().earlier.push((before, seen));
    }

    pub fn restart(&mut self) {
        self.count("node", |_| {});
        self.jobset().status.as_mut().unwrap().restarts += 1;
    }

    /// `subject` is the kind and the UID.
    pub fn record(&mut self, subject: (&str, &str), reason: &str, message: &str) {
        let event = json!({
            "metadata": {}, "involvedObject": {"kind": subject.0, "name": subject.1, "uid": subject.1},
            "reason": reason, "message": message, "firstTimestamp": at(self.now),
        });
        self.cluster().events.push(event);
    }

    pub fn evidence_without_logs(&self) -> Option<Evidence> {
        let cluster = self.cluster.as_ref()?;
        let facts = |pod: &Value| PodFacts::from(from_value::<Pod>(pod.clone()).unwrap());
        let pods = cluster.pods.iter().map(|pod| {
            let changes: Vec<_> =
                cluster.earlier.iter().filter(|(it, _)| it["metadata"]["uid"] == pod["metadata"]["uid"]).collect();
            let mut versions = changes.iter().map(|(before, _)| before).chain([pod]).map(facts);
            let first = versions.next().unwrap();
            Arc::new(
                versions.zip(&changes).fold(first, |before, (next, (_, seen))| next.updated_from(&before, at(*seen).0)),
            )
        });
        let events =
            cluster.events.iter().filter_map(|it| EventFacts::of(from_value(it.clone()).unwrap())).map(Arc::new);
        let mut evidence =
            Evidence::for_jobset(&self.jobset.as_ref()?.into(), &self.children, pods.collect(), events.collect());
        evidence.service = cluster.service.clone().map(|it| Arc::new(from_value::<Service>(it).unwrap().into()));
        evidence.settings.startup_timeout = cluster.startup_timeout;
        evidence.catalogue = cluster.catalogue.clone();
        evidence.jobset_last_worked = cluster.jobset_last_worked.map(|time| at(time).0);
        if let Some(output) = &cluster.output {
            output.add_to(&mut evidence);
            self.observe(|observed| evidence.add_supervisors(observed, &output.supervisors));
        }
        Some(evidence)
    }

    /// With the logs that are asked for.
    pub fn evidence(&self) -> Option<Evidence> {
        let mut evidence = self.evidence_without_logs()?;
        let cluster = self.cluster.as_ref()?;
        evidence.crash_logs.clone_from(&cluster.read);
        loop {
            let requests = self.observe(|observed| crash_logs_to_read(observed, &evidence));
            if requests.is_empty() {
                return Some(evidence);
            }
            evidence.crash_logs.extend(requests.into_iter().map(|request| cluster.read_log(request)));
        }
    }

    /// Stores the logs that are due to be kept, as the operator does before it stores `status`.
    pub fn keep_logs(&mut self, status: &mut TrainJobStatus) {
        let Some(mut evidence) = self.evidence() else { return };
        self.cluster().read.clone_from(&evidence.crash_logs);
        let requests = self.observe(|observed| stall_logs_to_read(observed, &evidence, status));
        evidence.crash_logs.extend(requests.into_iter().map(|request| self.cluster().read_log(request)));
        for decide in [failure_logs_to_keep, stall_logs_to_keep] {
            let Some(logs) = self.observe(|observed| decide(observed, &evidence, status)) else { continue };
            let cluster = self.cluster();
            if cluster.secret_error.is_none() {
                cluster.secrets.insert(logs.secret.metadata.name.clone().unwrap(), logs.secret.clone());
            }
            logs.record(cluster.secret_error.clone(), status);
        }
    }

    pub fn verdict(&mut self) -> (State, Option<Reason>) {
        (self.settled_state(), self.status().diagnosis.as_ref().map(|it| it.reason))
    }

    pub fn verdict_at(&mut self, now: i64) -> (State, Option<Reason>) {
        self.now = now;
        self.verdict()
    }

    pub fn diagnosis(&mut self) -> Diagnosis {
        self.settle();
        self.status().diagnosis.clone().unwrap()
    }

    pub fn failure(&mut self) -> Option<Failure> {
        self.settle();
        self.status().last_failure.clone()
    }

    /// The last failure's pod and reason.
    pub fn blame(&mut self) -> String {
        self.failure().map(|it| format!("{} {}", it.pod, it.reason)).unwrap_or_default()
    }
}
