//! The commands `trainyard why` and `trainyard logs`.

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

    fn run_command(&self, arguments: &[&str]) -> Result<String, String> {
        let mut command = self.trainyard();
        let done = command.env("KUBECONFIG", self.connection.access.join("kubeconfig")).args(arguments);
        let done = done.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if done.status.success() { Ok(text(done.stdout)) } else { Err(text(done.stderr)) }
    }

    /// The report of a job in this namespace.
    pub fn why_as_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.why(&[name, "--namespace", &self.namespace, "-o", "json"]).unwrap()).unwrap()
    }
}
