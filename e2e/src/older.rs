//! The files in `e2e/files`, which have the shapes of those that were written for other operators.

use std::fs;

use serde_json::{Value, json};
use trainyard_api::yaml;

use crate::{CHECKOUT, Lab};

/// The script that those files' Torch jobs run.
pub const PEERS_SCRIPT: &str = include_str!("../python/training/peers.py");

/// The objects in `e2e/files/<name>.yaml`. The job is named `j`.
pub fn older_file(name: &str) -> Vec<Value> {
    yaml::read(fs::File::open(format!("{CHECKOUT}/e2e/files/{name}.yaml")).unwrap()).unwrap()
}

impl Lab {
    /// Runs `trainyard` on a file of these objects.
    pub fn run_on(&self, arguments: &[&str], objects: &[Value]) -> std::process::Output {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, json!({"kind": "List", "items": objects}).to_string()).unwrap();
        self.trainyard().args(arguments).arg("-f").arg(file.path()).output().unwrap()
    }

    /// Creates what `trainyard convert` makes of these objects.
    pub fn create_converted(&self, objects: &[Value]) {
        let converted = self.run_on(&["convert"], objects);
        assert!(converted.status.success(), "{}", String::from_utf8_lossy(&converted.stderr));
        for object in yaml::read(&converted.stdout[..]).unwrap() {
            self.create(&object);
        }
    }

    /// Creates the ConfigMap `code`, with [`PEERS_SCRIPT`].
    pub fn provide_code(&self) {
        let data = json!({"peers.py": PEERS_SCRIPT});
        self.create(&json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "code"}, "data": data}));
    }

    /// Waits until each of this many pods of the job `j` has met the ranks with these labels.
    pub fn wait_until_met(&self, count: usize, labels: &str) -> Vec<Value> {
        let pods = self.running_pods("j", count);
        for pod in &pods {
            self.wait_for_log(pod, &format!("met {labels}."));
        }
        pods
    }
}
