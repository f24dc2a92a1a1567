//! The commands that read a cluster.

use std::path::Path;

use serde_json::Value;

use crate::Lab;

impl Lab {
    /// Its output, or its error.
    pub fn why(&self, arguments: &[&str]) -> Result<String, String> {
        self.run_command(&[&["why"], arguments].concat())
    }

    /// The logs of the job `j` in this namespace, or the error.
    pub fn logs(&self, flags: &[&str]) -> Result<String, String> {
        self.run_command(&[&["logs", "j", "--namespace", &self.namespace], flags].concat())
    }

    /// The output or the error of any command, run by the cluster's admin.
    pub fn run_command(&self, arguments: &[&str]) -> Result<String, String> {
        self.run_command_with(&self.connection.access.join("kubeconfig"), arguments)
    }

    pub(crate) fn run_command_with(&self, kubeconfig: &Path, arguments: &[&str]) -> Result<String, String> {
        let done = self.trainyard().env("KUBECONFIG", kubeconfig).args(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if done.status.success() { Ok(text(done.stdout)) } else { Err(text(done.stderr)) }
    }

    /// The report of a job in this namespace.
    pub fn why_as_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.why(&[name, "--namespace", &self.namespace, "-o", "json"]).unwrap()).unwrap()
    }
}
