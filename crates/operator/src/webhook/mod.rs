//! The server of the admission webhooks. The webhooks that Kubeflow Trainer also has are served at the same paths.

mod answer;
mod budget;
mod new_pods;
mod pods;
mod review;
mod stored_job;

use std::sync::Arc;

use anyhow::Result;
use axum::extract::{DefaultBodyLimit, State};
use axum::middleware::from_fn_with_state;
use axum::routing::{MethodRouter, post};
use axum::{Json, Router};
use kube::core::DynamicObject;
use kube::core::admission::{AdmissionRequest, AdmissionResponse, AdmissionReview};
use tokio::time::Instant;
use tracing::{Instrument, Span};
use trainyard_api::configuration::Configuration;

use crate::cache::Lookup;
use crate::metrics::{Hook, Metrics, ReviewResult, ServerKind};
use crate::process::job_span;
use crate::server::Servers;

type Request = AdmissionRequest<DynamicObject>;

#[derive(Clone)]
struct Webhooks {
    lookup: Arc<Lookup>,
    metrics: Arc<Metrics>,
}

pub async fn serve(servers: &Servers, configuration: &Configuration, lookup: Arc<Lookup>) -> Result<()> {
    let address = (configuration.webhook.host(), configuration.webhook.port());
    let routes = Router::new()
        .route("/mutate-trainer-kubeflow-org-v1alpha1-trainjob", route(Hook::DefaultJob))
        .route("/validate-trainer-kubeflow-org-v1alpha1-trainjob", route(Hook::ValidateJob))
        .route("/validate-trainer-kubeflow-org-v1alpha1-trainingruntime", route(Hook::ValidateRuntime))
        .route("/validate-trainer-kubeflow-org-v1alpha1-clustertrainingruntime", route(Hook::ValidateRuntime))
        .route("/validate-trainer-kubeflow-org-v1alpha1-optimizationjob", route(Hook::ValidateSearch))
        .route("/mutate--v1-pod", route(Hook::NewPod))
        .route("/mutate--v1-pod-status", route(Hook::PodStatus))
        .layer(DefaultBodyLimit::max(budget::MAX_BODY_BYTES as usize))
        .layer(from_fn_with_state(Arc::default(), budget::enforce))
        .with_state(Webhooks { lookup, metrics: Arc::clone(&servers.metrics) });
    servers.serve(ServerKind::Webhook, address, routes).await
}

fn route(hook: Hook) -> MethodRouter<Webhooks> {
    post(async move |State(webhooks): State<Webhooks>, Json(review): Json<AdmissionReview<DynamicObject>>| {
        let mut timer = Timer { metrics: &webhooks.metrics, hook, began: Instant::now(), result: ReviewResult::Error };
        let response = match TryInto::<Request>::try_into(review) {
            Ok(request) => respond(&webhooks.lookup, hook, &request).instrument(span_of(hook, &request)).await,
            Err(error) => AdmissionResponse::invalid(error),
        };
        timer.result = answer::result_of(&response);
        Json(response.into_review())
    })
}

async fn respond(lookup: &Lookup, hook: Hook, request: &Request) -> AdmissionResponse {
    match hook {
        Hook::DefaultJob => answer::with_patch(request, review::mutations(request)),
        Hook::ValidateJob => answer::with_verdict(request, Box::pin(review::job(lookup, request)).await),
        Hook::ValidateRuntime => answer::with_verdict(request, review::runtime(request)),
        Hook::ValidateSearch => answer::with_verdict(request, Box::pin(review::search(lookup, request)).await),
        Hook::NewPod => answer::with_patch(request, new_pods::mutations(lookup, request).await.unwrap_or_default()),
        Hook::PodStatus => match pods::mutations(lookup, request).await {
            Ok(values) => answer::with_patch(request, values),
            Err(error) => answer::with_verdict(request, Err(error.into())),
        },
    }
}

fn span_of(hook: Hook, request: &Request) -> Span {
    match hook {
        Hook::DefaultJob | Hook::ValidateJob => {
            job_span(request.namespace.as_deref().unwrap_or_default(), &request.name)
        }
        Hook::ValidateRuntime | Hook::ValidateSearch | Hook::NewPod | Hook::PodStatus => Span::none(),
    }
}

/// A review is counted when this is dropped, so one that runs out of time counts as an error.
struct Timer<'a> {
    metrics: &'a Metrics,
    hook: Hook,
    began: Instant,
    result: ReviewResult,
}

impl Drop for Timer<'_> {
    fn drop(&mut self) {
        self.metrics.reviewed(self.hook, self.result, self.began.elapsed());
    }
}
