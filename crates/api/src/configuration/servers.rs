//! Where the operator listens, and with which certificate.

use std::net::{IpAddr, Ipv4Addr};
use std::num::NonZeroU16;

use serde::{Deserialize, Deserializer};

use super::{SERVICE, unless_empty};
use crate::syntax;

const SECRET: &str = "kubeflow-trainer-webhook-cert";

/// The server of the admission webhooks.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Webhook {
    port: Option<NonZeroU16>,
    #[serde(deserialize_with = "host")]
    host: Option<IpAddr>,
}

impl Webhook {
    /// The server's port.
    pub fn port(&self) -> u16 {
        self.port.map_or(9443, NonZeroU16::get)
    }

    /// The server's interface, or `None` for all.
    pub fn host(&self) -> Option<IpAddr> {
        self.host
    }
}

/// The server of the progress reports.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct StatusServer {
    /// The server's port, which is also the Service's.
    pub port: NonZeroU16,
    /// How many tokens the server may have reviewed in a second; 0 stands for the default.
    pub qps: f64,
    /// How many tokens the server may have reviewed at once after a pause; 0 stands for the default.
    pub burst: u32,
}

impl Default for StatusServer {
    fn default() -> Self {
        Self { port: const { NonZeroU16::new(10443).unwrap() }, qps: 5.0, burst: 10 }
    }
}

/// The server of the kubelet's probes.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Health {
    #[serde(rename = "healthProbeBindAddress", deserialize_with = "address")]
    address: Option<(Option<IpAddr>, u16)>,
    #[serde(deserialize_with = "endpoint")]
    readiness_endpoint_name: Option<String>,
    #[serde(deserialize_with = "endpoint")]
    liveness_endpoint_name: Option<String>,
}

impl Health {
    /// The server's port; 0 turns the server off.
    pub fn port(&self) -> u16 {
        self.address.map_or(8081, |(_, port)| port)
    }

    /// The server's interface, or `None` for all.
    pub fn host(&self) -> Option<IpAddr> {
        self.address?.0
    }

    /// The paths of the readiness probe. The default is always served, because Kubeflow Trainer v2.3 serves no other.
    pub fn readiness_paths(&self) -> [&str; 2] {
        ["readyz", self.readiness_endpoint_name.as_deref().unwrap_or("readyz")]
    }

    /// The paths of the liveness probe, among which is always the default.
    pub fn liveness_paths(&self) -> [&str; 2] {
        ["healthz", self.liveness_endpoint_name.as_deref().unwrap_or("healthz")]
    }
}

/// Where the servers' certificate comes from. Kubeflow Trainer v2.3 has the longer field names.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct CertManagement {
    enable: Option<bool>,
    #[serde(alias = "webhookServiceName", deserialize_with = "object_name")]
    service_name: Option<String>,
    #[serde(alias = "webhookSecretName", deserialize_with = "object_name")]
    secret_name: Option<String>,
}

impl CertManagement {
    /// Whether the operator issues the certificate. If not, someone else fills the Secret and the webhooks' `caBundle`.
    pub fn is_enabled(&self) -> bool {
        self.enable.unwrap_or(true)
    }

    /// The operator's Service.
    pub fn service(&self) -> &str {
        self.service_name.as_deref().unwrap_or(SERVICE)
    }

    /// The Secret that holds the certificate.
    pub fn secret(&self) -> &str {
        self.secret_name.as_deref().unwrap_or(SECRET)
    }
}

/// What the TLS servers offer.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Tls {
    /// The oldest version of TLS, from `1.0` to `1.3`. Empty means the default.
    pub min_version: String,
    /// The suites for TLS 1.2, by their IANA names. Empty means all.
    pub cipher_suites: Vec<String>,
    /// The groups for the key exchange, by their IANA numbers. Empty means all.
    pub curve_preferences: Vec<u16>,
    /// The application protocols that are offered through ALPN.
    pub next_protos: Vec<String>,
}

fn parse_host(text: &str) -> Result<IpAddr, String> {
    let parsed =
        if text == "localhost" { Ok(Ipv4Addr::LOCALHOST.into()) } else { text.trim_matches(['[', ']']).parse() };
    parsed.map_err(|_| format!("{text:?} is no IP address; leave it out to listen on all interfaces"))
}

fn host<'de, D: Deserializer<'de>>(input: D) -> Result<Option<IpAddr>, D::Error> {
    unless_empty(input, parse_host)
}

fn address<'de, D: Deserializer<'de>>(input: D) -> Result<Option<(Option<IpAddr>, u16)>, D::Error> {
    unless_empty(input, parse_address)
}

pub(super) fn parse_address(text: &str) -> Result<(Option<IpAddr>, u16), String> {
    if text == "0" {
        return Ok((None, 0));
    }
    let no_address = || format!("{text:?} is no address; write one such as \":8081\", or \"0\" for none");
    let (host, port) = text.rsplit_once(':').ok_or_else(no_address)?;
    let port = port.parse().map_err(|_| no_address())?;
    let host = if host.is_empty() { None } else { Some(parse_host(host)?) };
    Ok((host, port))
}

fn endpoint<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    unless_empty(input, |text| Ok(text.trim_start_matches('/').to_owned()))
}

fn object_name<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    unless_empty(input, |text| syntax::object_name(text).map(|()| text.to_owned()).map_err(|error| error.to_string()))
}
