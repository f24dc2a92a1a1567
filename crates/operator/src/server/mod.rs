//! What the four servers share: a port, TLS, bounds on their clients, and a shutdown that fails no request.
//!
//! The accept loop is our own, because the ready-made ones cannot close a chosen connection to make room for another.

mod connection_limit;

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use axum::http::header::{AUTHORIZATION, CONNECTION};
use axum::http::{HeaderMap, HeaderValue, Request};
use futures::TryFutureExt;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tower::ServiceExt;

use self::connection_limit::{Activity, ConnectionLimit};
use crate::metrics::{Metrics, ServerKind};
use crate::process::{Shutdown, Stage};

/// A request may take this long after its headers. The API server waits as long for a webhook.
pub const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// This is longer than the API server keeps a connection that it does not use.
const IDLE_TIMEOUT: Duration = Duration::from_mins(2);
const MAX_HEADER_BYTES: usize = 64 * 1024;
const SHUTDOWN_GRACE: Duration = Duration::from_secs(5);
/// The pause after a failed accept, which mostly means that the process is out of file descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// Each pod that can restart in place keeps a connection, which takes up to 50 KiB.
const MOST_REPORT_CONNECTIONS: u64 = 4096;
/// The other servers and the clients need fewer open files than this.
const OTHER_FILES: u64 = 624;

/// The limits add up to less than the open files that the process may have, which can be as few as 1,024.
fn max_connections(kind: ServerKind) -> usize {
    match kind {
        ServerKind::Webhook => 400,
        ServerKind::Reports => {
            // A follower needs a second connection for each that it passes on.
            let files = rlimit::increase_nofile_limit(2 * MOST_REPORT_CONNECTIONS + OTHER_FILES).unwrap_or_default();
            (files.saturating_sub(OTHER_FILES) / 2).clamp(200, MOST_REPORT_CONNECTIONS).try_into().unwrap_or(200)
        }
        ServerKind::Metrics | ServerKind::Health => 32,
    }
}

fn port_setting(kind: ServerKind) -> &'static str {
    match kind {
        ServerKind::Webhook => "webhook.port in the configuration file",
        ServerKind::Reports => "statusServer.port in the configuration file",
        ServerKind::Metrics => "metrics.bindAddress in the configuration file",
        ServerKind::Health => "--health-port",
    }
}

/// Where a request came from.
#[derive(Clone, Copy)]
pub struct Peer(pub IpAddr);

/// Starts servers.
#[derive(Clone)]
pub struct Servers {
    /// Without an acceptor, the servers speak plain HTTP.
    pub tls: Option<TlsAcceptor>,
    pub shutdown: Shutdown,
    pub metrics: Arc<Metrics>,
}

impl Servers {
    pub fn plain(&self) -> Self {
        Self { tls: None, ..self.clone() }
    }

    /// Serves until the shutdown's last stage, and then finishes the requests that are under way.
    pub async fn serve(&self, kind: ServerKind, (host, port): (Option<IpAddr>, u16), routes: Router) -> Result<()> {
        let listener = bind(host, port, port_setting(kind)).await?;
        let mut connections = ConnectionLimit::new(max_connections(kind));
        loop {
            let accepted = tokio::select! {
                accepted = listener.accept() => accepted,
                () = self.shutdown.reach(Stage::Closing) => break,
            };
            match accepted {
                Ok((stream, peer)) => {
                    if connections.make_room().await {
                        self.metrics.dropped_connection(kind);
                    }
                    connections.spawn(peer.ip(), |activity| self.clone().handshake(stream, routes.clone(), activity));
                }
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a connection on port {port}");
                    tokio::time::sleep(ACCEPT_PAUSE).await;
                }
            }
        }
        drop(listener);
        let _ = timeout(SHUTDOWN_GRACE, connections.all_closed()).await;
        Ok(())
    }

    async fn handshake(self, stream: TcpStream, routes: Router, activity: Activity) {
        let _ = stream.set_nodelay(true);
        let Some(tls) = &self.tls else { return self.serve_http(stream, routes, activity).await };
        if let Ok(Ok(stream)) = timeout(HANDSHAKE_TIMEOUT, tls.accept(stream)).await {
            self.serve_http(stream, routes, activity).await;
        }
    }

    /// Errors of the connection are not logged, since any client can cause them.
    async fn serve_http(&self, stream: impl AsyncRead + AsyncWrite + Unpin, routes: Router, activity: Activity) {
        let service = service_fn(|mut request: Request<_>| {
            activity.touch();
            request.extensions_mut().insert(Peer(activity.client));
            routes.clone().oneshot(request).map_ok(|mut response| {
                // With this header, the client does not send its next request into a closing connection.
                if self.shutdown.has_begun() {
                    response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
                }
                response
            })
        });
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIMEOUT).max_buf_size(MAX_HEADER_BYTES);
        let mut connection = pin!(http.serve_connection(TokioIo::new(stream), service));
        tokio::select! {
            _ = connection.as_mut() => return,
            () = self.shutdown.reach(Stage::Closing) => connection.as_mut().graceful_shutdown(),
        }
        let _ = connection.await;
    }
}

async fn bind(host: Option<IpAddr>, port: u16, setting: &str) -> Result<TcpListener> {
    // The IPv6 address serves both families, if the kernel has IPv6.
    let addresses: [SocketAddr; 2] = [(Ipv6Addr::UNSPECIFIED, port).into(), (Ipv4Addr::UNSPECIFIED, port).into()];
    let addresses = host.map_or(addresses.to_vec(), |host| vec![(host, port).into()]);
    let listener = TcpListener::bind(&addresses[..]).await;
    let of_host = host.map(|host| format!(" of {host}")).unwrap_or_default();
    listener.with_context(|| format!("cannot listen on port {port}{of_host}; choose another with {setting}"))
}

pub fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    Some(token.trim()).filter(|token| scheme.eq_ignore_ascii_case("bearer") && !token.is_empty())
}
