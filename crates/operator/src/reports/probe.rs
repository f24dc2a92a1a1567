//! Takes the reports of the probes. The token alone says which pod and job a report is for.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use trainyard_api::probe::{MAX_REPORT_BYTES, Report};

use super::token::{Bearer, claimed_bearer};
use super::{Delivery, Refusal, Server};

const FOREIGN: Refusal = Refusal::Forbidden("the token is not the probe's, or not that of a job's live pod");

pub(super) async fn receive(State(server): State<Arc<Server>>, request: Request) -> Result<Response, Refusal> {
    let delivery = Delivery::read(request, MAX_REPORT_BYTES).await;
    delivery.token()?;
    server.as_leader(&delivery, accept(&server, &delivery)).await
}

/// The live pod that a request comes from, and its job.
pub(super) struct Sender {
    pub pod: Bearer,
    pub job: Arc<str>,
    pub job_uid: String,
}

pub(super) async fn authenticate(server: &Server, delivery: &Delivery) -> Result<Sender, Refusal> {
    let (token, caches) = (delivery.token()?, &server.lookup.caches);
    // The claim is checked first, so that no token costs a review unless it names a live pod.
    let pod = claimed_bearer(token).ok_or(FOREIGN)?;
    let job = caches.jobset_name_of(&pod.namespace, &pod.pod_name).ok_or(FOREIGN)?;
    server.require_current_caches(&pod.namespace, &job).await?;
    let job_uid = server.job_of(&pod, &pod.namespace, &job).map_err(|_| FOREIGN)?;
    let is_genuine = server.tokens.is_probe_of(token, &pod).await;
    is_genuine
        .map_err(|error| server.refuse_unreviewed(error, Some(&job_uid)))?
        .then_some(Sender { pod, job, job_uid })
        .ok_or(FOREIGN)
}

pub(super) async fn accept(server: &Server, delivery: &Delivery) -> Result<StatusCode, Refusal> {
    let Sender { pod, job, job_uid } = authenticate(server, delivery).await?;
    let inbox = &server.inbox.probes;
    if !inbox.admits(&pod.pod_uid) {
        return Err(Refusal::TooFrequent);
    }
    let report = delivery.report(Report::check)?;
    if inbox.put(&job_uid, pod.pod_uid, report) {
        server.lookup.caches.enqueue(&pod.namespace, &job);
    }
    Ok(StatusCode::NO_CONTENT)
}
