//! A job's pods.

use serde_json::{Value, json};

use crate::{Json, Kind, Lab};

/// How a pod's training container ended.
#[derive(Debug, PartialEq)]
pub struct Ended {
    /// Its exit code.
    pub code: i64,
    /// Its output and its errors.
    pub log: String,
}

/// What a kubelet would report of a pod that does not really run.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    /// Running and ready.
    Running,
    /// Exited with 0.
    Succeeded,
    /// Exited with something else.
    Failed,
    /// Failed because it was evicted or preempted.
    Disrupted,
}

impl Lab {
    /// The job's pods that match a label selector and are not being deleted, in the order of their names.
    pub fn pods(&self, job: &str, selector: &str) -> Vec<Value> {
        let of_job = format!("jobset.sigs.k8s.io/jobset-name={job},{selector}");
        let mut pods = self.list(Kind::Pod, of_job.trim_end_matches(','));
        pods.retain(|pod| pod.at("metadata.deletionTimestamp").is_null());
        pods
    }

    /// Waits until exactly this many of the job's pods are pending.
    pub fn wait_for_pending_pods(&self, job: &str, count: usize) -> Vec<Value> {
        self.wait_for_pods(job, "", "Pending", count)
    }

    /// Waits until exactly this many of the job's pods run.
    pub fn running_pods(&self, job: &str, count: usize) -> Vec<Value> {
        self.wait_for_pods(job, "", "Running", count)
    }

    /// The same for the pods after this many restarts.
    pub fn running_pods_of_attempt(&self, job: &str, attempt: usize, count: usize) -> Vec<Value> {
        self.wait_for_pods(job, &format!("jobset.sigs.k8s.io/restart-attempt={attempt}"), "Running", count)
    }

    /// Waits until exactly this many of the job's pods match a label selector and are in this phase.
    pub fn wait_for_pods(&self, job: &str, selector: &str, phase: &str, count: usize) -> Vec<Value> {
        self.wait(&format!("{count} pods of {job} to be {phase} {selector}"), || {
            let mut pods = self.pods(job, selector);
            pods.retain(|pod| pod.text("status.phase") == phase);
            (pods.len() == count).then_some(pods)
        })
    }

    /// Waits until this many of the job's pods have a node and have not ended.
    pub fn placed_pods(&self, job: &str, count: usize) -> Vec<Value> {
        self.wait(&format!("{count} pods of {job} to have a node"), || {
            let mut pods = self.pods(job, "");
            let is_live = |pod: &Value| ["Pending", "Running"].contains(&pod.text("status.phase"));
            pods.retain(|pod| pod.at("spec.nodeName").is_string() && is_live(pod));
            (pods.len() == count).then_some(pods)
        })
    }

    /// Waits until this many of the job's pods run, and the job says so.
    pub fn wait_until_running(&self, job: &str, count: usize) -> Vec<Value> {
        let pods = self.running_pods(job, count);
        self.wait_for_state(job, "Running");
        pods
    }

    /// Waits for the end of a job of this many pods. The results are in the order of the ranks.
    pub fn run_to_the_end(&self, job: &str, pods: usize) -> Vec<Ended> {
        self.wait_for_end(job);
        let ended = |pod: &Value| Ended {
            code: pod.at("status.containerStatuses.0.state.terminated.exitCode").as_i64().unwrap(),
            log: self.log_of(pod),
        };
        let results: Vec<_> = self.pods(job, "").iter().map(ended).collect();
        assert_eq!(results.len(), pods, "{results:#?}");
        results
    }

    /// The logs of a job that must complete.
    pub fn logs_of_success(&self, job: &str, pods: usize) -> Vec<String> {
        let results = self.run_to_the_end(job, pods);
        assert!(results.iter().all(|ended| ended.code == 0), "{results:#?}");
        self.wait_for_state(job, "Complete");
        results.into_iter().map(|ended| ended.log).collect()
    }

    /// Writes the status of each pod, where there are too many to run them or no kubelet would take them.
    pub fn report(&self, pods: &[Value], phase: Phase) {
        let condition = |type_, value| json!({"type": type_, "status": if value { "True" } else { "False" }});
        let conditions =
            [condition("Ready", phase == Phase::Running), condition("DisruptionTarget", phase == Phase::Disrupted)];
        let phase = match phase {
            Phase::Running => "Running",
            Phase::Succeeded => "Succeeded",
            Phase::Failed | Phase::Disrupted => "Failed",
        };
        let status = json!({"phase": phase, "conditions": conditions});
        for pod in pods {
            self.patch_status(Kind::Pod, pod.text("metadata.name"), &status);
        }
    }

    /// Reports the two pods of a job as running, and waits until the job says so.
    pub fn start_both_pods(&self, job: &str) -> Vec<Value> {
        let pods = self.wait_for_pending_pods(job, 2);
        self.report(&pods, Phase::Running);
        self.wait_for_state(job, "Running");
        pods
    }
}
