//! Opens a server's port.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use axum_server::Handle;
use axum_server::tls_rustls::RustlsConfig;
use hyper_util::rt::TokioTimer;
use rustls::ServerConfig;
use tokio::net::TcpListener;

const SHUTDOWN_GRACE: Duration = Duration::from_secs(5);
/// Longer than the API server keeps a connection that it does not use.
const IDLE_TIMEOUT: Duration = Duration::from_mins(2);

/// `setting` is what the user can choose another port with.
pub async fn on(host: Option<IpAddr>, port: u16, setting: &str) -> Result<TcpListener> {
    // The first serves both families, wherever the kernel has IPv6.
    let addresses: [SocketAddr; 2] = [(Ipv6Addr::UNSPECIFIED, port).into(), (Ipv4Addr::UNSPECIFIED, port).into()];
    let addresses = host.map_or(addresses.to_vec(), |host| vec![(host, port).into()]);
    let listener = TcpListener::bind(&addresses[..]).await;
    let of_host = host.map(|host| format!(" of {host}")).unwrap_or_default();
    listener.with_context(|| format!("cannot listen on port {port}{of_host}; choose another with {setting}"))
}

/// Serves until `stop`, and then finishes the requests that are under way. `field` is the port's in the configuration.
pub async fn serve_tls(
    host: Option<IpAddr>,
    port: u16,
    field: &str,
    routes: Router,
    tls: ServerConfig,
    stop: impl Future<Output = ()> + Send + 'static,
) -> Result<()> {
    let tls = RustlsConfig::from_config(tls.into());
    let listener = on(host, port, &format!("{field} in the configuration file")).await?.into_std()?;

    let handle = Handle::new();
    let server = axum_server::from_tcp_rustls(listener, tls)?.http1_only().handle(handle.clone());
    let mut server = server.map(|tls| tls.acceptor(axum_server::accept::NoDelayAcceptor::new()));
    server.http_builder().http1().timer(TokioTimer::new()).header_read_timeout(IDLE_TIMEOUT);
    tokio::spawn(async move {
        stop.await;
        handle.graceful_shutdown(Some(SHUTDOWN_GRACE));
    });
    server.serve(routes.into_make_service()).await.with_context(|| format!("the server on port {port} failed"))
}
