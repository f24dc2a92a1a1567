//! Storage, in a cluster that has no provisioner.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::Lab;

impl Lab {
    /// Binds a claim to a new directory that all nodes share, and returns that.
    pub fn provide_volume(&self, claim: &str) -> PathBuf {
        let directory = self.cluster_file("volumes").join(&self.namespace);
        fs::create_dir_all(&directory).unwrap();
        let spec = json!({
            "accessModes": ["ReadWriteOnce", "ReadWriteMany"], "capacity": {"storage": "20Gi"},
            "claimRef": {"namespace": self.namespace, "name": claim}, "hostPath": {"path": directory.canonicalize().unwrap()},
        });
        self.create(&json!({"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": self.namespace}, "spec": spec}));
        directory
    }
}
