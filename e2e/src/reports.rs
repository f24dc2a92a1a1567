//! Progress reports, as a pod sends them.

use std::fs;

use serde_json::{Value, json};

use crate::{CHECKOUT, Json, Lab};

impl Lab {
    /// Runs `e2e/python/report.py` in a pod that has Python, and returns the code and the body of each answer.
    pub fn send_reports(&self, pod: &Value, requests: &[Value]) -> Vec<(u16, Value)> {
        let script = fs::read_to_string(format!("{CHECKOUT}/e2e/python/report.py")).unwrap();
        let answers = self.exec_with_input(pod, &["python", "-c", &script], &json!(requests).to_string());
        answers.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The audience of a token that may report for this job.
    pub fn audience_of(&self, job: &str) -> String {
        format!("trainer.kubeflow.org/v1alpha1/namespaces/{}/trainjobs/{job}/status", self.namespace)
    }

    /// A token as a kubelet asks for one.
    pub fn token_of(&self, pod: &Value, audience: &str) -> String {
        let bound = format!("--bound-object-kind=Pod --bound-object-name={}", pod.text("metadata.name"));
        self.kubectl(&format!("create token default --audience={audience} {bound}")).trim().into()
    }
}
