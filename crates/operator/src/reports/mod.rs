//! The server of Kubeflow Trainer's progress protocol. It writes nothing itself: a report goes into its job's next
//! status.

mod inbox;
mod token;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequest, Path, Request, State};
use axum::http::header::AUTHORIZATION;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use kube::ResourceExt;
use rustls::ServerConfig;
use serde_json::json;
use trainyard_api::configuration::StatusServer;
use trainyard_api::reporting::{Report, audience};
use trainyard_api::trainjob::{Ownership, TrainJob, TrainJobStatus};
use trainyard_lifecycle::is_managed;

pub use self::inbox::{Arrival, Inbox};
use self::token::{Bearer, Tokens};
use crate::listen;
use crate::lookup::Lookup;

const MAX_BODY_BYTES: usize = 64 * 1024;
const BODY_TIMEOUT: Duration = Duration::from_secs(10);

struct Server {
    lookup: Arc<Lookup>,
    inbox: Arc<Inbox>,
    tokens: Tokens,
}

/// Serves until `stop`, and then finishes the requests that are under way.
pub async fn serve(
    settings: &StatusServer,
    lookup: Arc<Lookup>,
    inbox: Arc<Inbox>,
    tls: ServerConfig,
    stop: impl Future<Output = ()> + Send + 'static,
) -> Result<()> {
    let no_route = async || Refusal::NotFound("there is no such path or method");
    let routes = Router::new()
        .route(&format!("/apis/{}", audience("{namespace}", "{name}")), post(receive))
        .fallback(no_route)
        .method_not_allowed_fallback(no_route)
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(Arc::new(Server { tokens: Tokens::new(&lookup.cluster, settings)?, lookup, inbox }));
    listen::serve_tls(None, settings.port.get(), "statusServer.port", routes, tls, stop).await
}

async fn receive(
    State(server): State<Arc<Server>>,
    Path((namespace, name)): Path<(String, String)>,
    request: Request,
) -> Result<Json<Report>, Refusal> {
    let token = bearer_token(request.headers()).ok_or(Refusal::Forbidden("there is no bearer token"))?.to_owned();
    let report = read(request).await;
    let job_uid = server.admit(&token, &namespace, &name).await?;
    let content = report.as_ref().map(|report| report.trainer_status.clone());
    if !matches!(content, Ok(None)) && server.inbox.put(job_uid, content.ok().flatten()) {
        server.lookup.caches.look_at(&namespace, &name);
    }
    report.map(Json)
}

async fn read(request: Request) -> Result<Report, Refusal> {
    let body = tokio::time::timeout(BODY_TIMEOUT, Bytes::from_request(request, &())).await;
    let body = body.map_err(|_| Refusal::Invalid("the body did not arrive in time".into()))?;
    let body = body.map_err(|fault| match fault.status() {
        StatusCode::PAYLOAD_TOO_LARGE => Refusal::TooLarge,
        _ => Refusal::Invalid(fault.body_text()),
    })?;
    let report: Report = serde_json::from_slice(&body).map_err(|error| Refusal::Invalid(error.to_string()))?;
    report.check().map_err(|fault| Refusal::Invalid(fault.into()))?;
    Ok(report)
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    Some(token.trim()).filter(|token| scheme.eq_ignore_ascii_case("bearer") && !token.is_empty())
}

impl Server {
    /// Returns the job's UID.
    async fn admit(&self, token: &str, namespace: &str, name: &str) -> Result<String, Refusal> {
        let bearer = self.tokens.bearer(token, namespace, name).await.map_err(|error| {
            tracing::debug!(cause = error.to_string(), "cannot review a token");
            if let Some(uid) = self.lookup.caches.trainjob(namespace, name).and_then(|job| job.uid()) {
                self.inbox.miss(uid);
            }
            Refusal::Internal(format!("cannot review the token: {error}"))
        })?;
        let bearer = bearer.ok_or(Refusal::Forbidden("the token is not that of a pod, or not for this job"))?;
        self.lookup.caches.filled().await;
        let stored = self.lookup.caches.trainjob(namespace, name);
        let job = stored.as_ref().and_then(|it| it.0.as_ref().ok()).ok_or(Refusal::NotFound("there is no such job"))?;
        let uid = job.uid().filter(|_| self.is_live_pod_of(job, namespace, &bearer));
        uid.ok_or(Refusal::Forbidden("the token's pod is not a live pod of this job"))
    }

    fn is_live_pod_of(&self, job: &TrainJob, namespace: &str, bearer: &Bearer) -> bool {
        let caches = &self.lookup.caches;
        let jobset = caches.jobsets.get(namespace, &job.name_any());
        let Some(Ok(jobset)) = jobset.as_deref() else { return false };
        let pod = caches.pods.get(namespace, &bearer.pod_name).filter(|pod| pod.uid == bearer.pod_uid);
        is_managed(job)
            && !job.status.as_ref().is_some_and(TrainJobStatus::is_finished)
            && job.ownership_of(&jobset.metadata) == Ownership::Own
            && pod.is_some_and(|pod| pod.is_live_in(&caches.children_of(jobset)))
    }
}

enum Refusal {
    Forbidden(&'static str),
    NotFound(&'static str),
    TooLarge,
    Invalid(String),
    Internal(String),
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (code, reason, message) = match self {
            Self::Forbidden(message) => (StatusCode::FORBIDDEN, "Forbidden", message.into()),
            Self::NotFound(message) => (StatusCode::NOT_FOUND, "NotFound", message.into()),
            Self::TooLarge => {
                let message = format!("a report may have at most {MAX_BODY_BYTES} bytes");
                (StatusCode::PAYLOAD_TOO_LARGE, "RequestEntityTooLarge", message)
            }
            Self::Invalid(message) => (StatusCode::UNPROCESSABLE_ENTITY, "Invalid", message),
            Self::Internal(message) => (StatusCode::INTERNAL_SERVER_ERROR, "InternalError", message),
        };
        let status = json!({"status": "Failure", "message": message, "reason": reason, "code": code.as_u16()});
        (code, Json(status)).into_response()
    }
}
