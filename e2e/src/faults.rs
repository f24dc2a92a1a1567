//! Trouble that a test causes in the cluster. Each kind lasts until its value is dropped.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::client::output;
use crate::{CHECKOUT, Json, Kind, Lab, example};

/// A controller or a node that is not running.
#[must_use]
pub struct Stopped(String);

impl Drop for Stopped {
    fn drop(&mut self) {
        control("start", &self.0);
    }
}

/// A node whose kubelet does nothing, while its containers run on.
#[must_use]
pub struct Frozen(String);

impl Drop for Frozen {
    fn drop(&mut self) {
        control("thaw", &self.0);
    }
}

pub(crate) fn control(action: &str, controller: &str) {
    output(Command::new(format!("{CHECKOUT}/e2e/cluster/processes.sh")).args([action, controller]));
}

/// The operator with another configuration.
#[must_use]
pub struct Configured<'a>(&'a Lab);

impl Drop for Configured<'_> {
    fn drop(&mut self) {
        self.0.restart_with(&fs::read_to_string(format!("{CHECKOUT}/config/configuration.yaml")).unwrap());
    }
}

/// A namespace that the validating webhooks pass over.
#[must_use]
pub struct Unguarded<'a>(&'a Lab);

impl Drop for Unguarded<'_> {
    fn drop(&mut self) {
        self.0.set_guarded(true);
    }
}

/// An admission policy that refuses one operation on one resource in the namespace.
#[must_use]
pub struct Refusal<'a>(&'a Lab);

impl Refusal<'_> {
    /// What the server answers.
    pub const MESSAGE: &'static str = "refused by the test's policy";
}

impl Drop for Refusal<'_> {
    fn drop(&mut self) {
        self.0.kubectl(&format!(
            "delete validatingadmissionpolicybinding,validatingadmissionpolicy {}",
            self.0.namespace
        ));
    }
}

impl Lab {
    /// Stops `operator`, `deployment` or `jobset` with SIGTERM, or `apiserver` or `controller-manager` with SIGKILL.
    pub fn stop(&self, controller: &str) -> Stopped {
        self.halt("stop", controller)
    }

    /// Ends the operator with SIGKILL.
    pub fn crash_operator(&self) -> Stopped {
        let crashed = self.halt("kill", "operator");
        // The next one need not wait for the Lease to run out.
        self.kubectl("delete lease trainer.kubeflow.org -n kubeflow-system --ignore-not-found");
        crashed
    }

    /// Freezes the kubelet of `node1` or `node2`. The node is not ready 30 s later.
    pub fn freeze_node(&self, node: &str) -> Frozen {
        self.control("freeze", node);
        Frozen(node.into())
    }

    /// Cuts the power of `node1` or `node2`. It boots again when the value is dropped.
    pub fn kill_node(&self, node: &str) -> Stopped {
        self.halt("kill", node)
    }

    fn halt(&self, action: &str, controller: &str) -> Stopped {
        self.control(action, controller);
        Stopped(controller.into())
    }

    /// Runs `processes.sh`.
    pub fn control(&self, action: &str, controller: &str) {
        assert!(self.is_alone(), "other tests need the controllers; use Lab::alone");
        control(action, controller);
    }

    /// Lets the API server's proxy reach the operator, which is no pod here.
    pub fn expose_operator(&self) {
        control("expose", "operator");
    }

    /// Restarts the operator with this YAML as the `trainyard` part of its configuration.
    pub fn configure(&self, yaml: &str) -> Configured<'_> {
        self.configure_part(&format!("trainyard: {yaml}"))
    }

    /// Restarts the operator with its server of progress reports.
    pub fn take_reports(&self) -> Configured<'_> {
        self.configure_part("featureGates: {TrainJobStatus: true}")
    }

    /// Restarts the operator with these fields as its configuration.
    pub fn configure_part(&self, part: &str) -> Configured<'_> {
        self.restart_with(&format!("apiVersion: config.trainer.kubeflow.org/v1alpha1\nkind: Configuration\n{part}"));
        Configured(self)
    }

    fn restart_with(&self, configuration: &str) {
        let _stopped = self.stop("operator");
        fs::write(self.cluster_file("operator/configuration.yaml"), configuration).unwrap();
    }

    /// Switches validation off in the namespace, to store what a cluster can hold from before the webhooks.
    pub fn unguarded(&self) -> Unguarded<'_> {
        self.set_guarded(false);
        Unguarded(self)
    }

    fn set_guarded(&self, is_guarded: bool) {
        let patch = json!({"metadata": {"labels": {"test.trainyard.dev/unguarded": (!is_guarded).then_some("")}}});
        self.try_patch(Kind::Namespace, &self.namespace, &patch).unwrap();
        let probe = example("torch").with("spec.runtimeRef.kind", "Probe");
        self.wait("the webhooks to follow", || (self.verdict(&probe).is_err() == is_guarded).then_some(()));
    }

    /// Waits until a job would be admitted.
    pub fn wait_for_webhooks(&self) {
        self.wait("the webhooks", || self.try_create(&example("torch").with("metadata.name", "probe"), true).ok());
    }

    /// Returns once the policy is in force.
    pub fn refuse(&self, operation: &str, resource: &str) -> Refusal<'_> {
        // It also covers the creation of a LimitRange, by which it shows that it is in force.
        let rule = |operation, resource| json!({"operations": [operation], "resources": [resource], "apiGroups": ["*"], "apiVersions": ["*"]});
        let policy = json!({
            "matchConstraints": {
                "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": self.namespace}},
                "resourceRules": [rule(operation, resource), rule("CREATE", "limitranges")],
            },
            "validations": [{"expression": "false", "message": Refusal::MESSAGE}],
        });
        let binding = json!({"policyName": self.namespace, "validationActions": ["Deny"]});
        for (kind, spec) in [("ValidatingAdmissionPolicy", policy), ("ValidatingAdmissionPolicyBinding", binding)] {
            let metadata = json!({"name": self.namespace});
            self.create(&json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": metadata, "spec": spec}));
        }
        let probe = json!({"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "probe"}});
        self.wait("the policy", || self.try_create(&probe, true).err().filter(|it| it.contains(Refusal::MESSAGE)));
        Refusal(self)
    }
}
