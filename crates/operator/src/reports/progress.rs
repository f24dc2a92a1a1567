//! Takes the reports of Kubeflow Trainer's progress protocol.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Request, State};
use axum::response::Response;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use tracing::Instrument;
use trainyard_api::optimization::objective_of;
use trainyard_api::reporting::Report;

use super::token::claimed_bearer;
use super::{Delivery, Refusal, Server};
use crate::cache::CachedJob;
use crate::process::job_span;

pub(super) const MAX_BYTES: usize = 64 * 1024;

pub(super) async fn receive(
    State(server): State<Arc<Server>>,
    Path((namespace, job)): Path<(String, String)>,
    request: Request,
) -> Result<Response, Refusal> {
    let stored = server.lookup.caches.trainjobs.get(&namespace, &job);
    if server
        .lookup
        .defaults
        .status_server(stored.as_deref().map_or(&ObjectMeta::default(), CachedJob::metadata))
        .is_none()
    {
        return Err(Refusal::NotFound("only trials may report, since the feature gate TrainJobStatus is off"));
    }
    let delivery = Delivery::read(request, MAX_BYTES).await;
    delivery.token()?;
    let answer = accept(&server, &namespace, &job, &delivery);
    server.as_leader(&delivery, answer).instrument(job_span(&namespace, &job)).await
}

pub(super) async fn accept(
    server: &Server,
    namespace: &str,
    job: &str,
    delivery: &Delivery,
) -> Result<Json<Report>, Refusal> {
    let job_uid = authenticate(server, namespace, job, delivery.token()?).await?;
    let report = delivery.report(Report::check);
    let mut content = report.as_ref().map(|report| report.trainer_status.clone());
    if let (Ok(Some(content)), Some(stored)) = (&mut content, server.lookup.caches.trainjobs.get(namespace, job))
        && let Some(objective) = objective_of(stored.metadata())
        && let Some((Some(pending), _)) = server.inbox.peek(&job_uid)
    {
        content.keep_metric(objective, &pending);
    }
    if !matches!(content, Ok(None)) && server.inbox.put(job_uid, content.ok().flatten()) {
        server.lookup.caches.enqueue(namespace, job);
    }
    report.map(Json)
}

/// Returns the job's UID.
async fn authenticate(server: &Server, namespace: &str, job: &str, token: &str) -> Result<String, Refusal> {
    const FOREIGN: Refusal = Refusal::Forbidden("the token is not that of a pod, or not for this job");
    let claimed = claimed_bearer(token).ok_or(FOREIGN)?;
    let claimed_job = server.job_of(&claimed, namespace, job).ok();
    let bearer = server.tokens.bearer(token, (namespace, job), claimed_job.as_deref()).await;
    let bearer = bearer.map_err(|error| server.refuse_unreviewed(error, claimed_job.as_deref()))?.ok_or(FOREIGN)?;
    server.require_current_caches(namespace, job).await?;
    server.job_of(&bearer, namespace, job)
}
