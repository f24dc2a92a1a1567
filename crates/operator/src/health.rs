//! The kubelet's probes.

use std::sync::Arc;

use anyhow::{Context, Result};
use axum::Router;
use axum::http::{StatusCode, Uri};
use axum::routing::get;
use futures::{FutureExt, future};
use trainyard_api::configuration::Health;

use crate::cache::Caches;
use crate::certificate::Certificate;
use crate::listen;

pub async fn serve(port: u16, settings: Health, caches: Arc<Caches>, certificate: Arc<Certificate>) -> Result<()> {
    if port == 0 {
        return future::pending().await;
    }
    let listener = listen::on(settings.host(), port, "--health-port").await?;
    let readiness = move || match caches.filled().now_or_never() {
        None => (StatusCode::SERVICE_UNAVAILABLE, "the caches are still filling\n"),
        Some(()) if !certificate.is_settled() => {
            (StatusCode::SERVICE_UNAVAILABLE, "the webhooks have no certificate\n")
        }
        Some(()) => (StatusCode::OK, "ok\n"),
    };
    // The names are free text, which a router would take for patterns.
    let answer = async move |uri: Uri| match uri.path().trim_start_matches('/') {
        path if settings.readiness_paths().contains(&path) => readiness(),
        path if settings.liveness_paths().contains(&path) => (StatusCode::OK, "ok\n"),
        _ => (StatusCode::NOT_FOUND, ""),
    };
    let routes = Router::new().fallback(get(answer));
    axum::serve(listener, routes).await.context("the health server failed")
}
