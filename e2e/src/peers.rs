//! Kueue, the gang schedulers, Prometheus, Helm and Kubeflow Trainer on the control plane. Each is there until its value is dropped.

use std::process::Command;

use crate::client::output;
use crate::faults::control;
use crate::{CHECKOUT, Lab, Stopped};

/// Holds the words of `processes.sh` that take it away.
#[must_use]
pub struct Peer([&'static str; 2]);

impl Drop for Peer {
    fn drop(&mut self) {
        control(self.0[0], self.0[1]);
    }
}

/// Kubeflow Trainer's controller in the operator's place.
#[must_use]
pub struct HandedOver {
    _trainer: Peer,
    _operator: Stopped,
}

impl Lab {
    /// Starts Kueue's controller and webhooks.
    pub fn start_kueue(&self) -> Peer {
        self.control("start", "kueue");
        Peer(["stop", "kueue"])
    }

    /// Installs the CRDs of `coscheduling` or `volcano`.
    pub fn install_gang_crds(&self, name: &'static str) -> Peer {
        let installed = Peer(["uninstall", name]);
        self.control("install", name);
        installed
    }

    /// Starts the scheduler that goes with those CRDs. Only `make test-schedulers` builds it.
    pub fn start_gang_scheduler(&self, name: &'static str) -> Peer {
        let started = Peer(["stop", name]);
        self.control("start", name);
        started
    }

    /// Stops the operator, and starts Kubeflow Trainer's on Trainyard's CRDs and runtimes.
    pub fn hand_over_to_kubeflow_trainer(&self) -> HandedOver {
        let operator = self.stop("operator");
        self.control("start", "trainer");
        HandedOver { _trainer: Peer(["stop", "trainer"]), _operator: operator }
    }

    /// Removes Trainyard with all jobs, and installs Kubeflow Trainer from its own manifests.
    pub fn install_kubeflow_trainer(&self) -> Peer {
        let installed = Peer(["uninstall", "trainer"]);
        self.control("install", "trainer");
        installed
    }

    /// Removes Trainyard with all jobs, and starts Kubeflow Trainer v2.1 on its own CRDs. Dropping the value deploys
    /// Trainyard over what is stored by then.
    pub fn install_older_trainer(&self) -> Peer {
        let installed = Peer(["uninstall", "older-trainer"]);
        self.control("install", "older-trainer");
        installed
    }

    /// Removes Trainyard with all jobs, to make room for its chart.
    pub fn clear_for_helm(&self) -> Peer {
        let cleared = Peer(["uninstall", "helm"]);
        self.control("install", "helm");
        cleared
    }

    /// Removes Trainyard with all jobs, and installs its last release. Dropping the value upgrades from that.
    pub fn install_last_release(&self) -> Peer {
        let installed = Peer(["uninstall", "release"]);
        self.control("install", "release");
        installed
    }

    /// Freezes Kubernetes' own controllers, the garbage collector among them.
    pub fn freeze_controller_manager(&self) -> Peer {
        self.control("freeze", "controller-manager");
        Peer(["thaw", "controller-manager"])
    }

    /// Starts a Prometheus that scrapes replicas 1 and 2.
    pub fn start_prometheus(&self) -> Peer {
        self.control("start", "prometheus");
        Peer(["stop", "prometheus"])
    }

    /// Runs the commands under a heading of `docs/migration.md`, and returns what they print.
    pub fn follow(&self, heading: &str) -> String {
        output(Command::new(format!("{CHECKOUT}/e2e/cluster/follow.sh")).arg(heading))
    }
}
