//! A job's pods. The control plane has no kubelet, so there a test reports their phases itself.

use serde_json::{Value, json};

use crate::{Json, Kind, Lab};

/// What a kubelet would report.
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

    /// Writes the status of each pod.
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

    /// Takes the two pods of a job to Running, and waits until the job says so.
    pub fn start_both_pods(&self, job: &str) -> Vec<Value> {
        let pods = self.wait_for_pending_pods(job, 2);
        self.report(&pods, Phase::Running);
        self.wait_for_state(job, "Running");
        pods
    }
}
