//! Opens a server's port.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use axum_server::Handle;
use axum_server::tls_rustls::RustlsConfig;
use hyper_util::rt::TokioTimer;
use rustls::ServerConfig;
use tokio::net::TcpListener;

use crate::certificate::{Certificate, provider};

const SHUTDOWN_GRACE: Duration = Duration::from_secs(5);
/// Longer than the API server keeps a connection that it does not use.
const IDLE_TIMEOUT: Duration = Duration::from_mins(2);

/// `setting` is what the user can choose another port with.
pub async fn on(port: u16, setting: &str) -> Result<TcpListener> {
    // The first serves both families, wherever the kernel has IPv6.
    let addresses: [SocketAddr; 2] = [(Ipv6Addr::UNSPECIFIED, port).into(), (Ipv4Addr::UNSPECIFIED, port).into()];
    let listener = TcpListener::bind(&addresses[..]).await;
    listener.with_context(|| format!("cannot listen on port {port}; choose another with {setting}"))
}

/// Serves until `stop`, and then finishes the requests that are under way. `field` is the port's in the configuration.
pub async fn serve_tls(
    port: u16,
    field: &str,
    routes: Router,
    certificate: Arc<Certificate>,
    stop: impl Future<Output = ()> + Send + 'static,
) -> Result<()> {
    let tls = ServerConfig::builder_with_provider(provider()).with_safe_default_protocol_versions()?;
    let tls = RustlsConfig::from_config(tls.with_no_client_auth().with_cert_resolver(certificate).into());
    let listener = on(port, &format!("{field} in the configuration file")).await?.into_std()?;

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
