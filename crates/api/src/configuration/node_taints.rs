//! Whether and when the operator taints a node on which jobs have had faults.

use k8s_openapi::jiff::SignedDuration;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::settings::{self, Timeout};
use crate::yaml;

/// The rules for tainting nodes.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct NodeTaints {
    /// Whether the operator taints nodes at all.
    pub enabled: bool,
    /// The jobs of this many namespaces must have had a fault on the node, within `duration`.
    #[serde(deserialize_with = "several")]
    pub min_namespaces: usize,
    /// How long a taint stays.
    #[serde(deserialize_with = "duration")]
    pub duration: SignedDuration,
    /// Only the nodes that match this label selector are tainted, and count towards `max_percent`.
    pub node_selector: String,
    /// No more than this share of the nodes is tainted at a time.
    #[serde(deserialize_with = "percent")]
    pub max_percent: usize,
}

impl Default for NodeTaints {
    fn default() -> Self {
        Self {
            enabled: false,
            min_namespaces: 3,
            duration: SignedDuration::from_hours(6),
            node_selector: String::new(),
            max_percent: 10,
        }
    }
}

fn several<'de, D: Deserializer<'de>>(input: D) -> Result<usize, D::Error> {
    let too_few = || Error::custom("must be at least 2, since one tenant can print any log");
    Some(usize::deserialize(input)?).filter(|count| *count >= 2).ok_or_else(too_few)
}

fn percent<'de, D: Deserializer<'de>>(input: D) -> Result<usize, D::Error> {
    Some(usize::deserialize(input)?).filter(|it| *it <= 100).ok_or_else(|| Error::custom("must be from 0 to 100"))
}

fn duration<'de, D: Deserializer<'de>>(input: D) -> Result<SignedDuration, D::Error> {
    match settings::timeout(&yaml::as_text(&serde_json::Value::deserialize(input)?)) {
        Ok(Timeout::After(duration)) => Ok(duration),
        _ => Err(Error::custom("must be a duration with its unit, such as 6h")),
    }
}
