//! Several operators behind the Service, in place of the usual one. Each has a digit, which ends its name and its ports.

use std::fs;

use serde_json::Value;

use crate::faults::control;
use crate::{Json, Lab, Stopped, parse};

const DIGITS: [u8; 4] = [1, 2, 3, 4];

/// They run until this is dropped.
#[must_use]
pub struct Replicas<'a> {
    lab: &'a Lab,
    configuration: String,
    _operator: Stopped,
}

impl Lab {
    /// Starts replicas 1 and 2 with these further fields in their configuration. The first leads.
    pub fn start_replicas(&self, configuration: &str) -> Replicas<'_> {
        self.start_two(format!("leaderElection: {{retryPeriod: 300ms}}\n{configuration}"))
    }

    /// With a short lease, for many handovers. A busy machine can cause one too.
    pub fn start_restless_replicas(&self) -> Replicas<'_> {
        self.start_two("leaderElection: {leaseDuration: 4s, renewDeadline: 3s, retryPeriod: 300ms}".into())
    }

    fn start_two(&self, configuration: String) -> Replicas<'_> {
        let replicas = Replicas { lab: self, configuration, _operator: self.stop("operator") };
        control("withdraw", "operator");
        replicas.start(1);
        self.wait("its term", || replicas.has_logged(1, "reconciling").then_some(()));
        replicas.start(2);
        self.wait_for_webhooks();
        replicas
    }
}

impl Replicas<'_> {
    /// Returns once it is ready and behind the Service.
    pub fn start(&self, digit: u8) {
        let configuration = format!(
            "apiVersion: config.trainer.kubeflow.org/v1alpha1\nkind: Configuration\n\
             webhook: {{port: 945{digit}}}\nstatusServer: {{port: 1045{digit}}}\nmetrics: {{bindAddress: ':845{digit}'}}\n\
             health: {{healthProbeBindAddress: ':809{digit}'}}\n{}",
            self.configuration
        );
        fs::write(self.lab.cluster_file(&format!("operator/replica-{digit}.yaml")), configuration).unwrap();
        self.send(digit, &["start", "join"]);
    }

    /// Pods call the Service at the port in their leader's configuration, so each of those must lead to all replicas.
    pub fn take_reports_from_pods(&self) {
        self.patch_ports("{name: replica-1, port: 10451}, {name: replica-2, port: 10452}");
    }

    fn patch_ports(&self, ports: &str) {
        let patch = parse(&format!("spec: {{ports: [{ports}]}}"));
        self.lab.kubectl(&format!("patch service kubeflow-trainer-controller-manager -n kubeflow-system -p {patch}"));
    }

    /// Does each of these actions of `processes.sh` to one.
    pub fn send(&self, digit: u8, actions: &[&str]) {
        for action in actions {
            self.lab.control(action, &format!("replica-{digit}"));
        }
    }

    /// The Lease's spec.
    pub fn lease(&self) -> Value {
        parse(&self.lab.kubectl("get lease trainer.kubeflow.org -n kubeflow-system -o jsonpath={.spec}"))
    }

    /// The holder of the Lease, if it is one of these.
    pub fn leader(&self) -> Option<u8> {
        self.lease().text("holderIdentity").strip_prefix("replica-")?.get(..1)?.parse().ok()
    }

    /// Waits until this one holds the Lease.
    pub fn wait_for_leader(&self, digit: u8) {
        self.lab.wait(&format!("replica {digit} to lead"), || self.leader().filter(|leader| *leader == digit));
    }

    /// The whole lines that replicas of this digit have logged.
    pub fn log(&self, digit: u8) -> Vec<Value> {
        self.lab.json_lines(&format!("log/replica-{digit}"), "")
    }

    /// Whether one of those begins so.
    pub fn has_logged(&self, digit: u8, start: &str) -> bool {
        self.log(digit).iter().any(|line| line.text("message").starts_with(start))
    }

    /// Each write to this namespace must have come from the replica that had last written the Lease.
    pub fn assert_only_leaders_wrote(&self) {
        let mut calls = self.lab.json_lines("log/audit", "(replica-");
        calls.sort_by(|a, b| a.text("requestReceivedTimestamp").cmp(b.text("requestReceivedTimestamp")));
        let (mut leader, mut checked) = ("", 0);
        for call in calls.iter().filter(|call| !["get", "list", "watch"].contains(&call.text("verb"))) {
            if call.text("objectRef.resource") == "leases" && call.at("responseStatus.code").as_u64() < Some(300) {
                leader = call.text("userAgent");
            } else if call.text("objectRef.namespace") == self.lab.namespace {
                assert_eq!(call.text("userAgent"), leader, "{call}");
                checked += 1;
            }
        }
        assert!(checked > 0);
    }
}

impl Drop for Replicas<'_> {
    fn drop(&mut self) {
        self.patch_ports("{$patch: delete, port: 10451}, {$patch: delete, port: 10452}");
        for digit in DIGITS {
            // Only a replica that was started has a configuration.
            if fs::remove_file(self.lab.cluster_file(&format!("operator/replica-{digit}.yaml"))).is_err() {
                continue;
            }
            self.send(digit, &["kill", "withdraw"]);
            // Each test reads only its own replicas' lines.
            let log = self.lab.cluster_file(&format!("log/replica-{digit}"));
            let _ = fs::rename(&log, log.with_extension(&self.lab.namespace));
        }
        // The next leader need not wait for a dead one.
        self.lab.kubectl("delete lease trainer.kubeflow.org -n kubeflow-system --ignore-not-found");
        control("join", "operator");
    }
}
