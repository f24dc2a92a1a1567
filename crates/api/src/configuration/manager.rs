//! The parts of the file that tune Kubeflow Trainer's controller manager.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::num::NonZeroU16;

use serde::Deserialize;

use super::servers::parse_address;

/// How the reconcile loop runs.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Controller {
    group_kind_concurrency: BTreeMap<String, NonZeroU16>,
}

impl Controller {
    /// How many TrainJobs are reconciled at once.
    pub fn concurrency(&self) -> u16 {
        self.group_kind_concurrency.get("TrainJob.trainer.kubeflow.org").map_or(32, |it| it.get())
    }
}

/// The server of the metrics.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Metrics {
    bind_address: String,
    secure_serving: Option<bool>,
    auth: MetricsAuth,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct MetricsAuth {
    enabled: bool,
}

impl Metrics {
    /// The server's interface, or `None` for all, and its port. The whole is `None` if the server is off.
    pub fn address(&self) -> Option<(Option<IpAddr>, u16)> {
        self.written_address().ok().filter(|(_, port)| *port != 0)
    }

    /// Whether the file gives an address.
    pub fn is_asked_for(&self) -> bool {
        !self.bind_address.is_empty()
    }

    /// Whether the server uses TLS.
    pub fn is_secure(&self) -> bool {
        self.secure_serving.unwrap_or(true)
    }

    /// Whether a scraper needs a token that may get `/metrics`.
    pub fn needs_token(&self) -> bool {
        self.auth.enabled
    }

    fn written_address(&self) -> Result<(Option<IpAddr>, u16), String> {
        if self.bind_address.is_empty() { Ok((None, 8443)) } else { parse_address(&self.bind_address) }
    }

    pub(super) fn warning(&self) -> Option<String> {
        self.written_address().err().map(|fault| format!("metrics has no effect, and none are served: {fault}"))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ClientConnection {
    qps: f64,
    burst: u32,
}

impl ClientConnection {
    pub fn warning(&self) -> Option<&'static str> {
        (self.qps > 0.0).then_some(
            "clientConnection has no effect: Trainyard does not limit its own calls, so give it a FlowSchema if they \
             must be",
        )
    }
}
