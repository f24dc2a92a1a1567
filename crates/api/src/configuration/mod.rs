//! The operator's configuration file. It has Kubeflow Trainer's kind, and our own part under `trainyard`.

mod election;
mod gates;
mod manager;
mod node_taints;
mod servers;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::{Deserialize, Deserializer};
use serde_with::{DefaultOnNull, DeserializeAs, Same};

pub use self::election::{LeaderElection, LeaseTimes};
pub use self::gates::{DEVICE_CLAIMS_GATE, FeatureGates, SEARCHES_GATE};
use self::manager::ClientConnection;
pub use self::manager::{Controller, Metrics};
pub use self::node_taints::NodeTaints;
pub use self::servers::{CertManagement, Health, StatusServer, Tls, Webhook};
use crate::optimization::objective_of;
use crate::reason::Catalogue;
use crate::settings::{self, Settings};
use crate::yaml;

/// The operator's Service, unless the file names another.
pub const SERVICE: &str = "kubeflow-trainer-controller-manager";
/// Where the shipped manifests put the operator.
pub const DEFAULT_NAMESPACE: &str = "kubeflow-system";

/// The whole file. Every field has a default.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Configuration {
    api_version: Version,
    kind: Kind,
    /// The server of the admission webhooks.
    #[serde(default)]
    pub webhook: Webhook,
    /// The server of the progress reports.
    #[serde(default)]
    pub status_server: StatusServer,
    /// The server of the kubelet's probes.
    #[serde(default)]
    pub health: Health,
    /// Where the servers' certificate comes from.
    #[serde(default)]
    pub cert_management: CertManagement,
    /// What the TLS servers offer.
    #[serde(default)]
    pub tls: Tls,
    /// How the reconcile loop runs.
    #[serde(default)]
    pub controller: Controller,
    /// The server of the metrics.
    #[serde(default, deserialize_with = "unless_null")]
    pub metrics: Metrics,
    /// How the replicas choose their leader.
    #[serde(default, deserialize_with = "unless_null")]
    pub leader_election: LeaderElection,
    client_connection: Option<ClientConnection>,
    /// The optional features that are switched on.
    #[serde(default)]
    pub feature_gates: FeatureGates,
    /// What jobs get unless they or their runtimes say otherwise.
    #[serde(default, rename = "trainyard")]
    pub defaults: Defaults,
}

impl Configuration {
    /// The defaults for jobs under an operator that runs in this namespace.
    pub fn defaults_from(&self, namespace: &str) -> Defaults {
        let server = format!("https://{}:{}", self.service_host(namespace), self.status_server.port);
        let FeatureGates { train_job_status, device_claims, searches_are_off, .. } = self.feature_gates;
        let probe_url = format!("{server}{}", crate::probe::REPORTS_PATH);
        Defaults {
            status_server: server,
            all_jobs_report: train_job_status,
            searches_are_off,
            probe_url,
            device_claims,
            ..self.defaults.clone()
        }
    }

    /// The DNS name of an operator that runs in this namespace.
    pub fn service_host(&self, namespace: &str) -> String {
        format!("{}.{namespace}.svc", self.cert_management.service())
    }

    /// A warning for each thing that the file asks for and Trainyard ignores. None of them stops the operator.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::from_iter(self.metrics.warning());
        warnings.extend(self.leader_election.warnings().into_iter().map(String::from));
        warnings.extend(self.client_connection.as_ref().and_then(ClientConnection::warning).map(String::from));
        warnings.extend(self.feature_gates.warnings());
        warnings
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
enum Version {
    #[default]
    #[serde(rename = "config.trainer.kubeflow.org/v1alpha1")]
    V1Alpha1,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
enum Kind {
    #[default]
    Configuration,
}

/// The cluster's defaults for jobs.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "each is a switch of its own")]
pub struct Defaults {
    /// The settings, by their names without the prefix.
    pub settings: Settings,
    /// The size of `/dev/shm` in a training pod that has no memory limit, and could otherwise fill its node.
    #[serde(deserialize_with = "size")]
    pub shared_memory_limit: String,
    /// Whether the operator reads the ends of logs and keeps those of failures, and has the kubelet keep a crashed
    /// container's in the pod's status.
    pub read_logs: bool,
    /// The cluster's own causes of crashes, which come before the shipped ones.
    #[serde(deserialize_with = "unless_null")]
    pub causes: Catalogue,
    /// Whether and when the operator taints a node on which jobs have had faults.
    #[serde(deserialize_with = "unless_null")]
    pub node_taints: NodeTaints,
    #[serde(skip)]
    status_server: String,
    #[serde(skip)]
    all_jobs_report: bool,
    #[serde(skip)]
    searches_are_off: bool,
    #[serde(skip)]
    probe_url: String,
    #[serde(skip)]
    device_claims: bool,
    #[serde(skip)]
    cluster_domain: String,
}

impl Defaults {
    /// The start of the URL that this job's pods report their progress to, if they can. A trial always can.
    pub fn status_server(&self, job: &ObjectMeta) -> Option<&str> {
        (self.all_jobs_report || objective_of(job).is_some()).then_some(&self.status_server)
    }

    /// Whether OptimizationJobs are run.
    pub fn runs_searches(&self) -> bool {
        !self.searches_are_off
    }

    /// The URL that the probes report to.
    pub fn probe_url(&self) -> &str {
        &self.probe_url
    }

    /// The domain below which the cluster's DNS has its Services.
    pub fn cluster_domain(&self) -> &str {
        &self.cluster_domain
    }

    /// Takes the cluster's domain from a pod's `resolv.conf`, in which the kubelet writes `svc.<domain>`.
    #[must_use]
    pub fn with_domain_of(self, resolv_conf: &str) -> Self {
        let mut searched =
            resolv_conf.lines().filter(|line| line.starts_with("search")).flat_map(str::split_whitespace);
        match searched.find_map(|name| name.strip_prefix("svc.")) {
            Some(domain) => Self { cluster_domain: domain.into(), ..self },
            None => self,
        }
    }

    /// Whether a TrainJob may have device claims of its own.
    pub fn allows_device_claims(&self) -> bool {
        self.device_claims
    }
}

impl Default for Defaults {
    fn default() -> Self {
        Self {
            settings: Settings::default(),
            shared_memory_limit: "16Gi".into(),
            read_logs: true,
            causes: Catalogue::default(),
            node_taints: NodeTaints::default(),
            status_server: String::new(),
            all_jobs_report: false,
            searches_are_off: false,
            probe_url: String::new(),
            device_claims: false,
            cluster_domain: "cluster.local".into(),
        }
    }
}

fn size<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let text = yaml::as_text(&serde_json::Value::deserialize(input)?);
    settings::size(&text).map_err(serde::de::Error::custom)?;
    Ok(text)
}

fn unless_null<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(input: D) -> Result<T, D::Error> {
    DefaultOnNull::<Same>::deserialize_as(input)
}

/// Parses a string unless it is empty, which to Kubeflow Trainer means the default.
fn unless_empty<'de, D: Deserializer<'de>, T>(
    input: D,
    parse: impl FnOnce(&str) -> Result<T, String>,
) -> Result<Option<T>, D::Error> {
    let text = String::deserialize(input)?;
    if text.is_empty() {
        return Ok(None);
    }
    parse(&text).map(Some).map_err(serde::de::Error::custom)
}
