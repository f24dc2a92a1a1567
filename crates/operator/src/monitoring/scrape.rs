//! The server of the metrics.

use std::sync::Arc;

use anyhow::Result;
use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::get;
use prometheus_client::encoding::text::encode;
use trainyard_api::configuration::Configuration;

use super::scrape_auth::{PATH, Scrapers};
use crate::client::Cluster;
use crate::metrics::ServerKind;
use crate::server::{Servers, bearer_token};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub async fn serve(servers: &Servers, cluster: &Cluster, configuration: &Configuration) -> Result<()> {
    let settings = &configuration.metrics;
    let Some(address) = settings.address() else { return Ok(()) };
    let servers = if settings.is_secure() { servers.clone() } else { servers.plain() };
    let scrapers = settings.needs_token().then(|| Arc::new(Scrapers::new(cluster)));
    let is_asked_for = settings.is_asked_for();
    let metrics = Arc::clone(&servers.metrics);
    let answer = async move |headers: HeaderMap| {
        if let Some(scrapers) = scrapers {
            scrapers.admit(bearer_token(&headers).ok_or(StatusCode::UNAUTHORIZED)?).await?;
        }
        let mut text = String::new();
        encode(&mut text, &metrics.registry).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
        Ok::<_, StatusCode>(([(CONTENT_TYPE, OPEN_METRICS)], text))
    };
    match servers.serve(ServerKind::Metrics, address, Router::new().route(PATH, get(answer))).await {
        Err(error) if !is_asked_for => tracing::warn!(cause = format!("{error:#}"), "no metrics are served"),
        result => result?,
    }
    Ok(())
}
