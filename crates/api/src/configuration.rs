//! The operator's configuration file. It has Kubeflow Trainer's kind, and our own part under `trainyard`.

use std::num::NonZeroU16;

use serde::{Deserialize, Deserializer};

use crate::settings::{self, Settings};

/// The operator's Service.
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
    /// What is switched on.
    #[serde(default)]
    pub feature_gates: FeatureGates,
    /// What jobs get unless they or their runtimes say otherwise.
    #[serde(default, rename = "trainyard")]
    pub defaults: Defaults,
}

impl Configuration {
    /// The defaults for jobs, from an operator that runs in this namespace.
    pub fn defaults_from(&self, namespace: &str) -> Defaults {
        let server = format!("https://{SERVICE}.{namespace}.svc:{}", self.status_server.port);
        Defaults { status_server: self.feature_gates.train_job_status.then_some(server), ..self.defaults.clone() }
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

/// The server of the admission webhooks.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Webhook {
    port: Option<NonZeroU16>,
}

impl Webhook {
    /// Where it listens.
    pub fn port(&self) -> u16 {
        self.port.map_or(9443, NonZeroU16::get)
    }
}

/// The server of the progress reports.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct StatusServer {
    /// Where it listens, and the port of the Service.
    pub port: NonZeroU16,
    /// How many tokens it may have reviewed in a second.
    pub qps: f64,
    /// How many at once, after a pause.
    pub burst: u32,
}

impl Default for StatusServer {
    fn default() -> Self {
        Self { port: const { NonZeroU16::new(10443).unwrap() }, qps: 5.0, burst: 10 }
    }
}

/// Kubeflow Trainer's feature gates.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "PascalCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct FeatureGates {
    /// Whether jobs can report their progress.
    pub train_job_status: bool,
}

impl FeatureGates {
    /// Sets one gate from `Name=true` or `Name=false`.
    pub fn set(&mut self, text: &str) -> Result<(), String> {
        match text.split_once('=').map(|(name, value)| (name.trim(), value.trim().parse())) {
            Some(("TrainJobStatus", Ok(value))) => self.train_job_status = value,
            _ => return Err(format!("{text:?} is no feature gate; write TrainJobStatus=true or TrainJobStatus=false")),
        }
        Ok(())
    }
}

/// The cluster's defaults for jobs.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Defaults {
    /// The settings, by their names without the prefix.
    pub settings: Settings,
    /// The size of `/dev/shm` in a training pod that has no memory limit, and could otherwise fill its node.
    #[serde(deserialize_with = "size")]
    pub shared_memory_limit: String,
    /// Whether the operator reads the ends of logs, and has the kubelet keep a crashed container's in the pod's status.
    pub read_logs: bool,
    #[serde(skip)]
    status_server: Option<String>,
}

impl Defaults {
    /// The start of the URL that pods report their progress to, if they can.
    pub fn status_server(&self) -> Option<&str> {
        self.status_server.as_deref()
    }
}

impl Default for Defaults {
    fn default() -> Self {
        Self { settings: Settings::default(), shared_memory_limit: "16Gi".into(), read_logs: true, status_server: None }
    }
}

fn size<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let text = settings::as_text(&serde_json::Value::deserialize(input)?);
    settings::size(&text).map_err(serde::de::Error::custom)?;
    Ok(text)
}
