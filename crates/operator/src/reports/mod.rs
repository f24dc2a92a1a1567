//! The server that training pods report to. It writes nothing itself: a request goes to the leader, and there into the
//! evidence of its job's next reconcile.

mod inbox;
mod probe;
mod probe_inbox;
mod progress;
mod refusal;
mod relay;
mod stacks;
mod supervisor;
#[cfg(test)]
mod tests;
mod token;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequest, Request};
use axum::http::{Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use serde::de::DeserializeOwned;
use tokio::time::{Instant, timeout, timeout_at};
use trainyard_api::probe::{MAX_REPORT_BYTES, REPORTS_PATH, stacks_path};
use trainyard_api::reporting::audience;
use trainyard_api::supervisor::{MAX_REPORT_BYTES as MAX_SUPERVISOR_BYTES, PATH as SUPERVISORS_PATH};
use trainyard_api::trainjob::Ownership;
use trainyard_lifecycle::TrainJobFacts;

pub use self::inbox::{Inbox, PendingReport};
use self::refusal::Refusal;
pub use self::relay::Relay;
pub use self::token::Tokens;
use self::token::{Bearer, Unreviewed};
use crate::cache::Lookup;
use crate::leader::Leadership;
use crate::metrics::ServerKind;
use crate::server::{REQUEST_TIMEOUT, Servers, bearer_token};

/// This is enough for a handover of the lease. The SDK gives up after 5 s, and holds up the training until then.
const LEADER_TIMEOUT: Duration = Duration::from_millis(4500);
const CACHE_TIMEOUT: Duration = Duration::from_secs(2);
const RELAY_PAUSE: Duration = Duration::from_millis(250);

/// The server of progress reports, of the probes' reports and of stacks.
pub struct Server {
    pub lookup: Arc<Lookup>,
    pub leadership: Arc<Leadership>,
    pub inbox: Arc<Inbox>,
    pub tokens: Tokens,
    pub relay: Relay,
}

/// One request to the server, with all that the relay must pass on.
struct Delivery {
    method: Method,
    uri: Uri,
    token: Option<String>,
    is_relayed: bool,
    body: Result<Bytes, Refusal>,
}

pub async fn serve(servers: &Servers, port: u16, server: Server) -> Result<()> {
    let no_route = async || Refusal::NotFound("there is no such path or method");
    let progress_path = format!("/apis/{}", audience("{namespace}", "{name}"));
    let routes = Router::new()
        .route(REPORTS_PATH, post(probe::receive).layer(DefaultBodyLimit::max(MAX_REPORT_BYTES)))
        .route(SUPERVISORS_PATH, post(supervisor::receive).layer(DefaultBodyLimit::max(MAX_SUPERVISOR_BYTES)))
        .route(&stacks_path("{namespace}", "{name}"), get(stacks::show).layer(DefaultBodyLimit::max(0)))
        .route(&progress_path, post(progress::receive).layer(DefaultBodyLimit::max(progress::MAX_BYTES)));
    let routes = routes.fallback(no_route).method_not_allowed_fallback(no_route).with_state(Arc::new(server));
    servers.serve(ServerKind::Reports, (None, port), routes).await
}

impl Delivery {
    /// `max_bytes` is the route's limit, for the message.
    async fn read(request: Request, max_bytes: usize) -> Self {
        let (method, uri) = (request.method().clone(), request.uri().clone());
        let token = bearer_token(request.headers()).map(str::to_owned);
        let is_relayed = relay::is_relayed(request.headers());
        let body = match timeout(REQUEST_TIMEOUT, Bytes::from_request(request, &())).await {
            Ok(Ok(body)) => Ok(body),
            Ok(Err(fault)) if fault.status() == StatusCode::PAYLOAD_TOO_LARGE => Err(Refusal::TooLarge(max_bytes)),
            Ok(Err(fault)) => Err(Refusal::Invalid(fault.body_text())),
            Err(_) => Err(Refusal::Invalid("the body did not arrive in time".into())),
        };
        Self { method, uri, token, is_relayed, body }
    }

    /// Parses the body, and applies the rules of its kind.
    fn report<T: DeserializeOwned>(&self, check: fn(&T) -> Result<(), &'static str>) -> Result<T, Refusal> {
        let report =
            serde_json::from_slice(&self.body.clone()?).map_err(|error| Refusal::Invalid(error.to_string()))?;
        check(&report).map_err(|fault| Refusal::Invalid(fault.into()))?;
        Ok(report)
    }

    fn token(&self) -> Result<&str, Refusal> {
        self.token.as_deref().ok_or(Refusal::Forbidden("there is no bearer token"))
    }
}

impl Server {
    /// Awaits `answer` if this replica leads, and otherwise has the leader answer.
    async fn as_leader<T: IntoResponse>(
        &self,
        delivery: &Delivery,
        answer: impl Future<Output = Result<T, Refusal>>,
    ) -> Result<Response, Refusal> {
        let deadline = Instant::now() + LEADER_TIMEOUT;
        loop {
            let change = self.leadership.changed();
            if self.leadership.is_leading() {
                return answer.await.map(IntoResponse::into_response);
            }
            if delivery.is_relayed {
                return Ok(relay::NOT_THE_LEADER.into_response());
            }
            let fault = match timeout_at(deadline, self.relay.forward(self.leadership.other_leader(), delivery)).await {
                Ok(Ok(response)) => return Ok(response),
                Ok(Err(error)) => format!("{error:#}"),
                Err(_) => "it did not answer in time".into(),
            };
            let _ = timeout_at(deadline.min(Instant::now() + RELAY_PAUSE), change).await;
            if Instant::now() >= deadline {
                if self.relay.should_warn() {
                    tracing::warn!(cause = fault, "cannot pass a report on to the leader");
                }
                return Err(Refusal::Internal(format!("cannot pass the report on to the leader: {fault}")));
            }
        }
    }

    /// A report that is lost for this reason excuses its job's silence.
    async fn require_current_caches(&self, namespace: &str, job: &str) -> Result<(), Refusal> {
        let caches = &self.lookup.caches;
        if timeout(CACHE_TIMEOUT, caches.current()).await.is_ok() {
            return Ok(());
        }
        if let Some(uid) = caches.trainjobs.get(namespace, job).and_then(|job| job.metadata().uid.clone()) {
            self.inbox.record_loss(uid);
        }
        Err(Refusal::Internal("the operator's caches are not current".into()))
    }

    /// Anyone can use up the limit on reviews, so only a fault of the API server's excuses the job's silence.
    fn refuse_unreviewed(&self, error: Unreviewed, job_uid: Option<&str>) -> Refusal {
        if let (Unreviewed::Call(_), Some(uid)) = (&error, job_uid) {
            self.inbox.record_loss(uid.into());
        }
        error.into()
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
