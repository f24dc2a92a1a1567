//! Serves the stacks of a job's ranks.
//!
//! A request comes through the API server's proxy, which does not say who sent it. So it must show that its sender can
//! read the job and its pods, by giving their UIDs.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Query, Request, State};
use axum::response::Response;
use k8s_openapi::jiff::Timestamp;
use serde::Deserialize;
use trainyard_api::probe::Stacks;
use trainyard_lifecycle::{Evidence, Observed};

use super::{Delivery, Refusal, Server};

/// The answer is the same for a job that does not exist, so that nobody learns of another's.
const UNKNOWN: Refusal = Refusal::NotFound("there is no job with such a pod");

/// The UIDs of the job and of one of its pods.
#[derive(Deserialize)]
pub(super) struct Proof {
    pub job: String,
    pub pod: String,
}

pub(super) async fn show(
    State(server): State<Arc<Server>>,
    Path((namespace, job)): Path<(String, String)>,
    Query(proof): Query<Proof>,
    request: Request,
) -> Result<Response, Refusal> {
    let delivery = Delivery::read(request, 0).await;
    server.as_leader(&delivery, async { find(&server, &namespace, &job, &proof).map(Json) }).await
}

pub(super) fn find(server: &Server, namespace: &str, name: &str, proof: &Proof) -> Result<Stacks, Refusal> {
    let caches = &server.lookup.caches;
    let (job, jobset) = (caches.trainjobs.get(namespace, name), caches.jobsets.get(namespace, name));
    let job = job.as_ref().and_then(|it| it.facts.as_ref().ok()).filter(|job| job.uid() == proof.job).ok_or(UNKNOWN)?;
    let jobset = jobset.as_deref().and_then(|it| it.as_ref().ok()).ok_or(UNKNOWN)?;
    let children = caches.children_of(jobset);
    let mut evidence = Evidence::for_jobset(jobset, &children, caches.pods_of(jobset, &children), Vec::new());
    if !evidence.pods.iter().any(|pod| pod.uid == proof.pod) {
        return Err(UNKNOWN);
    }
    evidence.probe_reports = server.inbox.probes.of(&evidence.pods);
    let observed = Observed { job, jobset: Some(jobset), children: &children, placements: None, obstacle: None };
    evidence.add_supervisors(&observed, &server.inbox.supervisors.of(&evidence.pods));
    Ok(trainyard_lifecycle::stacks(&observed, &evidence, Timestamp::now()))
}
