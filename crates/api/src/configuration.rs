//! The operator's configuration file. It has Kubeflow Trainer's kind, and our own part under `trainyard`.

use std::num::NonZeroU16;

use serde::{Deserialize, Deserializer};

use crate::settings::{self, Settings};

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
    /// What jobs get unless they or their runtimes say otherwise.
    #[serde(default, rename = "trainyard")]
    pub defaults: Defaults,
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
    /// Whether the operator reads the end of a crashed container's log, and has the kubelet keep it in the pod's status.
    pub read_logs: bool,
}

impl Default for Defaults {
    fn default() -> Self {
        Self { settings: Settings::default(), shared_memory_limit: "16Gi".into(), read_logs: true }
    }
}

fn size<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let text = settings::as_text(&serde_json::Value::deserialize(input)?);
    settings::size(&text).map_err(serde::de::Error::custom)?;
    Ok(text)
}
