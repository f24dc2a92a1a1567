//! The kubelet's probes.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::Router;
use axum::http::StatusCode;
use axum::routing::get;
use futures::FutureExt;
use tokio::net::TcpListener;

use crate::cache::Caches;

pub async fn serve(port: u16, caches: Arc<Caches>) -> Result<()> {
    // The first serves both families, wherever the kernel has IPv6.
    let addresses: [SocketAddr; 2] = [(Ipv6Addr::UNSPECIFIED, port).into(), (Ipv4Addr::UNSPECIFIED, port).into()];
    let listener = TcpListener::bind(&addresses[..]).await;
    let listener =
        listener.with_context(|| format!("cannot listen on port {port}; choose another with --health-port"))?;
    let ready = async move || match caches.filled().now_or_never() {
        Some(()) => (StatusCode::OK, "ok\n"),
        None => (StatusCode::SERVICE_UNAVAILABLE, "the caches are still filling\n"),
    };
    let routes = Router::new().route("/healthz", get(async || "ok\n")).route("/readyz", get(ready));
    axum::serve(listener, routes).await.context("the health server failed")
}
