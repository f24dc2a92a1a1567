//! The kubelet's probes. Neither depends on leadership, because each replica serves the webhooks.

use std::sync::Arc;

use anyhow::Result;
use axum::Router;
use axum::http::{StatusCode, Uri};
use axum::routing::get;
use futures::FutureExt;
use trainyard_api::configuration::Configuration;

use crate::cache::Lookup;
use crate::certificate::Certificate;
use crate::metrics::ServerKind;
use crate::server::Servers;

pub async fn serve(
    servers: &Servers,
    port: u16,
    configuration: &Configuration,
    lookup: Arc<Lookup>,
    certificate: Arc<Certificate>,
) -> Result<()> {
    if port == 0 {
        return Ok(());
    }
    let settings = configuration.health.clone();
    let (address, shutdown) = ((settings.host(), port), servers.shutdown.clone());
    let readiness = move || {
        let why_not = if shutdown.has_begun() {
            "the operator is stopping\n"
        } else if lookup.caches.filled().now_or_never().is_none() {
            "the caches are still filling\n"
        } else if !certificate.is_ready() {
            "the webhooks have no certificate\n"
        } else {
            return (StatusCode::OK, "ok\n");
        };
        (StatusCode::SERVICE_UNAVAILABLE, why_not)
    };
    // The configured paths are free text, which a router would take for patterns.
    let answer = async move |uri: Uri| match uri.path().trim_start_matches('/') {
        path if settings.readiness_paths().contains(&path) => readiness(),
        path if settings.liveness_paths().contains(&path) => (StatusCode::OK, "ok\n"),
        _ => (StatusCode::NOT_FOUND, ""),
    };
    servers.plain().serve(ServerKind::Health, address, Router::new().fallback(get(answer))).await
}
