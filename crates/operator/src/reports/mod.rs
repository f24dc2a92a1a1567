//! The server of Kubeflow Trainer's progress protocol. It writes nothing itself: a report goes to the leader, and there
//! into its job's next status.

mod inbox;
mod refusal;
mod relay;
#[cfg(test)]
mod tests;
mod token;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequest, Path, Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use tokio::time::{Instant, timeout, timeout_at};
use tracing::Instrument;
use trainyard_api::reporting::{Report, audience};
use trainyard_api::trainjob::Ownership;
use trainyard_lifecycle::TrainJobFacts;

pub use self::inbox::{Inbox, PendingReport};
use self::refusal::Refusal;
pub use self::relay::Relay;
pub use self::token::Tokens;
use self::token::{Bearer, Unreviewed, claimed_bearer};
use crate::cache::Lookup;
use crate::leader::Leadership;
use crate::metrics::ServerKind;
use crate::process::job_span;
use crate::server::{REQUEST_TIMEOUT, Servers, bearer_token};

const MAX_BODY_BYTES: usize = 64 * 1024;
/// This is enough for a handover of the lease. The SDK gives up after 5 s, and holds up the training until then.
const LEADER_TIMEOUT: Duration = Duration::from_millis(4500);
const CACHE_TIMEOUT: Duration = Duration::from_secs(2);
const RELAY_PAUSE: Duration = Duration::from_millis(250);

/// The server of progress reports.
pub struct Server {
    pub lookup: Arc<Lookup>,
    pub leadership: Arc<Leadership>,
    pub inbox: Arc<Inbox>,
    pub tokens: Tokens,
    pub relay: Relay,
}

/// One request to the server.
struct Delivery {
    namespace: String,
    job: String,
    /// The path is kept as it was sent, for the relay.
    path: String,
    token: String,
    body: Result<Bytes, Refusal>,
}

pub async fn serve(servers: &Servers, port: u16, server: Server) -> Result<()> {
    let no_route = async || Refusal::NotFound("there is no such path or method");
    let routes = Router::new()
        .route(&format!("/apis/{}", audience("{namespace}", "{name}")), post(receive))
        .fallback(no_route)
        .method_not_allowed_fallback(no_route)
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(Arc::new(server));
    servers.serve(ServerKind::Reports, (None, port), routes).await
}

async fn receive(
    State(server): State<Arc<Server>>,
    Path((namespace, job)): Path<(String, String)>,
    request: Request,
) -> Result<Response, Refusal> {
    let token = bearer_token(request.headers()).ok_or(Refusal::Forbidden("there is no bearer token"))?.to_owned();
    let (path, span) = (request.uri().path().to_owned(), job_span(&namespace, &job));
    let is_relayed = relay::is_relayed(request.headers());
    let delivery = Delivery { namespace, job, path, token, body: read(request).await };
    server.route(&delivery, is_relayed).instrument(span).await
}

async fn read(request: Request) -> Result<Bytes, Refusal> {
    let body = timeout(REQUEST_TIMEOUT, Bytes::from_request(request, &())).await;
    let body = body.map_err(|_| Refusal::Invalid("the body did not arrive in time".into()))?;
    body.map_err(|fault| match fault.status() {
        StatusCode::PAYLOAD_TOO_LARGE => Refusal::TooLarge,
        _ => Refusal::Invalid(fault.body_text()),
    })
}

fn parse(body: &Bytes) -> Result<Report, Refusal> {
    let report: Report = serde_json::from_slice(body).map_err(|error| Refusal::Invalid(error.to_string()))?;
    report.check().map_err(|fault| Refusal::Invalid(fault.into()))?;
    Ok(report)
}

impl Server {
    async fn route(&self, delivery: &Delivery, is_relayed: bool) -> Result<Response, Refusal> {
        let deadline = Instant::now() + LEADER_TIMEOUT;
        loop {
            let change = self.leadership.changed();
            if self.leadership.is_leading() {
                return Ok(Json(self.accept(delivery).await?).into_response());
            }
            if is_relayed {
                return Ok(relay::NOT_THE_LEADER.into_response());
            }
            let fault = match timeout_at(deadline, self.relay.forward(self.leadership.other_leader(), delivery)).await {
                Ok(Ok(response)) => return Ok(response),
                Ok(Err(error)) => format!("{error:#}"),
                Err(_) => "it did not answer in time".into(),
            };
            let _ = timeout_at(deadline.min(Instant::now() + RELAY_PAUSE), change).await;
            if Instant::now() >= deadline {
                tracing::warn!(cause = fault, "cannot pass a report on to the leader");
                return Err(Refusal::Internal(format!("cannot pass the report on to the leader: {fault}")));
            }
        }
    }

    async fn accept(&self, delivery: &Delivery) -> Result<Report, Refusal> {
        let job_uid = self.authenticate(delivery).await?;
        let report = delivery.body.clone().and_then(|body| parse(&body));
        let content = report.as_ref().map(|report| report.trainer_status.clone());
        if !matches!(content, Ok(None)) && self.inbox.put(job_uid, content.ok().flatten()) {
            self.lookup.caches.enqueue(&delivery.namespace, &delivery.job);
        }
        report
    }

    /// Returns the job's UID.
    async fn authenticate(&self, Delivery { namespace, job, token, .. }: &Delivery) -> Result<String, Refusal> {
        const FOREIGN: Refusal = Refusal::Forbidden("the token is not that of a pod, or not for this job");
        let caches = &self.lookup.caches;
        let claimed = claimed_bearer(token).ok_or(FOREIGN)?;
        let claimed_job = self.job_of(&claimed, namespace, job).ok();
        let bearer = self.tokens.bearer(token, (namespace, job), claimed_job.as_deref()).await.map_err(|error| {
            tracing::debug!(cause = error.to_string(), "cannot review a token");
            // Anyone can use up the limit, so only a fault of the API server's excuses the job's silence.
            if let (Unreviewed::Call(_), Some(uid)) = (&error, &claimed_job) {
                self.inbox.record_loss(uid.clone());
            }
            Refusal::Internal(format!("cannot review the token: {error}"))
        })?;
        let bearer = bearer.ok_or(FOREIGN)?;
        if timeout(CACHE_TIMEOUT, caches.current()).await.is_err() {
            if let Some(uid) = caches.trainjobs.get(namespace, job).and_then(|job| job.metadata().uid.clone()) {
                self.inbox.record_loss(uid);
            }
            return Err(Refusal::Internal("the operator's caches are not current".into()));
        }
        self.job_of(&bearer, namespace, job)
    }

    /// Returns the UID of the job of this name, if the bearer is one of its live pods.
    fn job_of(&self, bearer: &Bearer, namespace: &str, job: &str) -> Result<String, Refusal> {
        let stored = self.lookup.caches.trainjobs.get(namespace, job);
        let job =
            stored.as_ref().and_then(|it| it.facts.as_ref().ok()).ok_or(Refusal::NotFound("there is no such job"))?;
        match job.metadata.uid.clone() {
            Some(uid) if self.is_live_pod_of(job, namespace, bearer) => Ok(uid),
            _ => Err(Refusal::Forbidden("the token's pod is not a live pod of this job")),
        }
    }

    fn is_live_pod_of(&self, job: &TrainJobFacts, namespace: &str, bearer: &Bearer) -> bool {
        let caches = &self.lookup.caches;
        let jobset = caches.jobsets.get(namespace, job.name());
        let Some(Ok(jobset)) = jobset.as_deref() else { return false };
        let pod = caches.pods.get(namespace, &bearer.pod_name).filter(|pod| pod.uid == bearer.pod_uid);
        job.is_managed
            && !job.is_finished()
            && job.ownership_of(&jobset.metadata) == Ownership::Own
            && pod.is_some_and(|pod| pod.is_live_in(&caches.children_of(jobset)))
    }
}
