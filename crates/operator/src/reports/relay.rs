//! Passes a request on to the leader, which alone holds the reports.

use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use axum::http::header::{AUTHORIZATION, CONTENT_TYPE, VIA};
use axum::http::{HeaderMap, Request, StatusCode};
use axum::response::{IntoResponse, Response};
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use kube::{Client, Config};
use parking_lot::Mutex;

use super::Delivery;
use crate::certificate::{Certificate, certificates};

/// A follower answers a relayed report with this, so that two replicas cannot pass a report back and forth.
pub(super) const NOT_THE_LEADER: StatusCode = StatusCode::MISDIRECTED_REQUEST;
const MARK: &str = "1.1 trainyard";

pub(super) fn is_relayed(headers: &HeaderMap) -> bool {
    headers.get(VIA).is_some_and(|via| via == MARK)
}

pub struct Relay {
    certificate: Arc<Certificate>,
    /// The name in the leader's certificate.
    host: String,
    /// The latest client, with the address and the authorities that it was made for.
    client: Mutex<Option<(SocketAddr, String, Client)>>,
    warnings: DefaultDirectRateLimiter,
}

impl Relay {
    pub fn new(certificate: Arc<Certificate>, host: String) -> Self {
        Self {
            certificate,
            host,
            client: Mutex::default(),
            warnings: RateLimiter::direct(Quota::per_minute(NonZeroU32::MIN)),
        }
    }

    /// True once a minute, because thousands of pods may report while there is no leader.
    pub(super) fn should_warn(&self) -> bool {
        self.warnings.check().is_ok()
    }

    pub(super) async fn forward(&self, leader: Option<SocketAddr>, delivery: &Delivery) -> Result<Response> {
        // A body that could not be read still shows that its job is alive, and so does an empty one.
        let path = delivery.uri.path_and_query().map_or("/", |path| path.as_str());
        let mut request = Request::builder().method(delivery.method.clone()).uri(path).header(VIA, MARK);
        if let Some(token) = &delivery.token {
            request = request.header(AUTHORIZATION, format!("Bearer {token}"));
        }
        let request = request.body(delivery.body.clone().unwrap_or_default().into())?;
        let (head, body) = self.client(leader)?.send(request).await?.into_parts();
        ensure!(head.status != NOT_THE_LEADER, "it no longer leads");
        Ok(match &delivery.body {
            Err(refusal) if head.status == StatusCode::UNPROCESSABLE_ENTITY => refusal.clone().into_response(),
            _ => (head.status, [(CONTENT_TYPE, "application/json")], body.collect_bytes().await?).into_response(),
        })
    }

    fn client(&self, leader: Option<SocketAddr>) -> Result<Client> {
        let address = leader.context("there is none now, or its pod lacks POD_IP")?;
        let authorities = self.certificate.authorities().context("this replica has no certificate yet")?;
        let mut known = self.client.lock();
        if let Some((.., client)) = known.as_ref().filter(|it| it.0 == address && it.1 == authorities) {
            return Ok(client.clone());
        }
        let mut config = Config::new(format!("https://{address}").parse()?);
        config.root_cert = Some(certificates(&authorities)?.iter().map(|root| root.to_vec()).collect());
        config.tls_server_name = Some(self.host.clone());
        config.default_retry = false;
        Ok(known.insert((address, authorities, config.try_into()?)).2.clone())
    }
}
