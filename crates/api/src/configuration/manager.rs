//! The parts of the file that tune Kubeflow Trainer's controller manager. Most of them ask for what Trainyard lacks.

use std::collections::BTreeMap;
use std::num::NonZeroU16;

use serde::Deserialize;

/// How the reconcile loop runs.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Controller {
    group_kind_concurrency: BTreeMap<String, NonZeroU16>,
}

impl Controller {
    /// How many TrainJobs are reconciled at once.
    pub fn concurrency(&self) -> u16 {
        self.group_kind_concurrency.get("TrainJob.trainer.kubeflow.org").map_or(16, |it| it.get())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Metrics {
    bind_address: String,
    secure_serving: bool,
    auth: MetricsAuth,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct MetricsAuth {
    enabled: bool,
}

impl Metrics {
    pub fn shortfall(&self) -> Option<&'static str> {
        (self.bind_address != "0").then_some("metrics has no effect: Trainyard serves no metrics")
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct LeaderElection {
    leader_elect: bool,
    resource_name: String,
    resource_namespace: String,
    resource_lock: String,
    lease_duration: String,
    renew_deadline: String,
    retry_period: String,
}

impl LeaderElection {
    pub fn shortfall(&self) -> Option<&'static str> {
        self.leader_elect.then_some("leaderElection has no effect: Trainyard elects no leader, so run one replica")
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ClientConnection {
    qps: f64,
    burst: u32,
}

impl ClientConnection {
    pub fn shortfall(&self) -> Option<&'static str> {
        (self.qps > 0.0).then_some(
            "clientConnection has no effect: Trainyard does not limit its own calls, so give it a FlowSchema if they \
             must be",
        )
    }
}
