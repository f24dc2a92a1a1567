//! Opens a server's port.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};

use anyhow::{Context, Result};
use tokio::net::TcpListener;

/// `setting` is what the user can choose another port with.
pub async fn on(port: u16, setting: &str) -> Result<TcpListener> {
    // The first serves both families, wherever the kernel has IPv6.
    let addresses: [SocketAddr; 2] = [(Ipv6Addr::UNSPECIFIED, port).into(), (Ipv4Addr::UNSPECIFIED, port).into()];
    let listener = TcpListener::bind(&addresses[..]).await;
    listener.with_context(|| format!("cannot listen on port {port}; choose another with {setting}"))
}
