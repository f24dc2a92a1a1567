//! The real Kubeflow SDK, and a package index inside the cluster's network.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::json;

use crate::client::output;
use crate::{CHECKOUT, Json, Kind, Lab, parse};

/// An index that serves the package `tiny` until it is dropped.
pub struct Index {
    /// Where a pod finds it.
    pub url: String,
    process: Option<Child>,
}

impl Drop for Index {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.process.as_mut().map(Child::wait);
    }
}

impl Lab {
    /// A pod and its Service or, with no kubelet, a process.
    pub fn serve_index(&self) -> Index {
        let script = format!("{CHECKOUT}/e2e/python/index.py");
        if !self.has_kubelet() {
            let mut command = self.in_cluster(self.client_tools().join("bin/python"));
            command
                .args([&script, "--until-input-ends"])
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::null());
            let mut process = command.spawn().unwrap();
            let port = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
            return Index { url: format!("http://127.0.0.1:{port}/simple"), process: Some(process) };
        }
        let pod = parse(
            "{apiVersion: v1, kind: Pod, metadata: {name: index, labels: {app: index}}, spec: {containers: \
             [{name: index, image: 'localhost/ml:1', readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}}]}}",
        );
        let command = json!(["python", "-c", fs::read_to_string(script).unwrap(), "--port=8080"]);
        self.create(&pod.with("spec.containers.0.command", &command.to_string()));
        let service = "{apiVersion: v1, kind: Service, metadata: {name: index}, spec: {selector: {app: index}, ports: [{port: 8080}]}}";
        self.create(&parse(service));
        self.wait_for(Kind::Pod, "index", "status.containerStatuses.0.ready", "true");
        Index { url: format!("http://index.{}.svc:8080/simple", self.namespace), process: None }
    }

    /// Submits `e2e/python/submit.py`'s function as the job `j`, lengthened by `padding` bytes.
    pub fn submit_through_sdk(&self, runtime: &str, index: &Index, padding: usize) {
        let mut python = Command::new(self.client_tools().join("bin/python"));
        python
            .env_clear()
            .arg(format!("{CHECKOUT}/e2e/python/submit.py"))
            .arg(self.connection.access.join("kubeconfig"));
        output(python.args([&self.namespace, runtime, &index.url, &padding.to_string()]));
    }
}
