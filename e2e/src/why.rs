//! The command `trainyard why`.

use serde_json::Value;

use crate::Lab;

impl Lab {
    /// Its output, or its error.
    pub fn why(&self, arguments: &[&str]) -> Result<String, String> {
        let mut command = self.trainyard();
        let done = command.env("KUBECONFIG", self.connection.access.join("kubeconfig")).arg("why").args(arguments);
        let done = done.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if done.status.success() { Ok(text(done.stdout)) } else { Err(text(done.stderr)) }
    }

    /// The report of a job in this namespace.
    pub fn why_as_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.why(&[name, "--namespace", &self.namespace, "-o", "json"]).unwrap()).unwrap()
    }
}
