//! The kubelet's probes.

use std::sync::Arc;

use anyhow::{Context, Result};
use axum::Router;
use axum::http::StatusCode;
use axum::routing::get;
use futures::FutureExt;

use crate::cache::Caches;
use crate::certificate::Certificate;
use crate::listen;

pub async fn serve(port: u16, caches: Arc<Caches>, certificate: Arc<Certificate>) -> Result<()> {
    let listener = listen::on(port, "--health-port").await?;
    let ready = async move || match caches.filled().now_or_never() {
        None => (StatusCode::SERVICE_UNAVAILABLE, "the caches are still filling\n"),
        Some(()) if !certificate.is_settled() => {
            (StatusCode::SERVICE_UNAVAILABLE, "the webhooks have no certificate\n")
        }
        Some(()) => (StatusCode::OK, "ok\n"),
    };
    let routes = Router::new().route("/healthz", get(async || "ok\n")).route("/readyz", get(ready));
    axum::serve(listener, routes).await.context("the health server failed")
}
