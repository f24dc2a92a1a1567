//! The name and address of this replica.

use std::net::SocketAddr;
use std::{env, fs};

use trainyard_api::configuration::{Configuration, DEFAULT_NAMESPACE};

const NAMESPACE_FILE: &str = "/var/run/secrets/kubernetes.io/serviceaccount/namespace";

pub struct Replica {
    /// The pod's name and a random suffix, since two processes can have one host name.
    pub identity: String,
    pub namespace: String,
    /// The address to which other replicas relay progress reports while this one leads.
    pub reports_address: Option<SocketAddr>,
}

impl Replica {
    pub fn own(configuration: &Configuration) -> Self {
        let host = env::var("HOSTNAME").unwrap_or_else(|_| "trainyard".into());
        let ip = env::var("POD_IP").ok().and_then(|text| text.parse().ok());
        Self {
            identity: format!("{host}_{:016x}", fastrand::u64(..)),
            namespace: fs::read_to_string(NAMESPACE_FILE).unwrap_or_else(|_| DEFAULT_NAMESPACE.into()),
            reports_address: ip.map(|ip| SocketAddr::new(ip, configuration.status_server.port.get())),
        }
    }
}
