//! The real Kubeflow SDK and kubeflow-mcp, and a package index inside the cluster's network.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::client::output;
use crate::{CHECKOUT, Json, Kind, Lab, parse};

/// A pod that serves the package `tiny`.
pub struct Index {
    /// Its host and port, which pip must be told to trust.
    pub host: String,
    /// Where a pod finds it.
    pub url: String,
}

/// Someone with one role in the namespace.
pub struct User<'a> {
    pub(crate) lab: &'a Lab,
    pub(crate) kubeconfig: NamedTempFile,
}

impl User<'_> {
    /// Makes a call of `e2e/python/client.py`, which must draw no warning from the SDK.
    pub fn sdk(&self, call: &[&str]) -> Value {
        let mut python = self.python("bin", "client.py");
        let done = python.arg(self.kubeconfig.path()).arg(&self.lab.namespace).args(call).output().unwrap();
        assert!(done.status.success() && done.stderr.is_empty(), "{call:?}: {}", String::from_utf8_lossy(&done.stderr));
        serde_json::from_slice(&done.stdout).unwrap()
    }

    /// Runs a command of `trainyard` in the user's namespace, and returns its output or its error.
    pub fn trainyard(&self, arguments: &[&str]) -> Result<String, String> {
        self.lab.run_command_with(self.kubeconfig.path(), arguments)
    }

    /// Calls a tool of kubeflow-mcp.
    pub fn mcp(&self, tool: &str, arguments: &Value) -> Value {
        serde_json::from_str(&output(self.python("mcp/bin", "tool.py").args([tool, &arguments.to_string()]))).unwrap()
    }

    fn python(&self, programs: &str, script: &str) -> Command {
        let mut python = Command::new(self.lab.client_tools().join(programs).join("python"));
        python.env_clear().env("KUBECONFIG", self.kubeconfig.path()).arg(format!("{CHECKOUT}/e2e/python/{script}"));
        python
    }
}

impl Lab {
    /// Holds Python with the Kubeflow SDK and, below `mcp`, kubeflow-mcp.
    pub fn client_tools(&self) -> PathBuf {
        self.connection.access.join("client").canonicalize().unwrap()
    }

    /// Binds one of the cluster's roles in the namespace, and returns once it is in force.
    pub fn user_with(&self, role: &str) -> User<'_> {
        let account = format!("{}:{role}", self.namespace);
        self.kubectl(&format!("create serviceaccount {role}"));
        self.kubectl(&format!("create rolebinding {role} --clusterrole={role} --serviceaccount={account}"));
        let rights = format!("auth can-i --list --as system:serviceaccount:{account}");
        self.wait("the role", || self.kubectl(&rights).contains("trainjobs").then_some(()));
        let kubeconfig = NamedTempFile::new().unwrap();
        fs::write(&kubeconfig, self.kubeconfig_of(role).to_string()).unwrap();
        User { lab: self, kubeconfig }
    }

    /// It runs until the namespace goes.
    pub fn serve_index(&self) -> Index {
        let script = format!("{CHECKOUT}/e2e/python/index.py");
        let pod = parse(
            "{apiVersion: v1, kind: Pod, metadata: {name: index, labels: {app: index}}, spec: {terminationGracePeriodSeconds: 1, containers: \
             [{name: index, image: 'localhost/ml:1', readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}}]}}",
        );
        let command = json!(["python", "-c", fs::read_to_string(script).unwrap()]);
        self.create(&pod.with("spec.containers.0.command", &command.to_string()));
        let service = "{apiVersion: v1, kind: Service, metadata: {name: index}, spec: {selector: {app: index}, ports: [{port: 8080}]}}";
        self.create(&parse(service));
        self.wait_for(Kind::Pod, "index", "status.containerStatuses.0.ready", "true");
        let host = format!("index.{}.svc:8080", self.namespace);
        Index { url: format!("http://{host}/simple"), host }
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
