//! The server of the admission webhooks. They have Kubeflow Trainer's paths.

mod answer;
mod review;

use std::sync::Arc;

use anyhow::Result;
use axum::extract::{DefaultBodyLimit, State};
use axum::routing::{MethodRouter, post};
use axum::{Json, Router};
use kube::core::DynamicObject;
use kube::core::admission::{AdmissionRequest, AdmissionResponse, AdmissionReview};
use rustls::ServerConfig;
use trainyard_api::configuration::Webhook;

use crate::listen;
use crate::lookup::Lookup;

/// The API server takes objects of 3 MiB, and the review of an update holds two.
const MAX_BODY_BYTES: usize = 8 << 20;

type Request = AdmissionRequest<DynamicObject>;

#[derive(Clone, Copy)]
enum Hook {
    DefaultJob,
    ValidateJob,
    ValidateRuntime,
}

/// Serves until `stop`, and then finishes the requests that are under way.
pub async fn serve(
    settings: &Webhook,
    lookup: Arc<Lookup>,
    tls: ServerConfig,
    stop: impl Future<Output = ()> + Send + 'static,
) -> Result<()> {
    let routes = Router::new()
        .route("/mutate-trainer-kubeflow-org-v1alpha1-trainjob", route(Hook::DefaultJob))
        .route("/validate-trainer-kubeflow-org-v1alpha1-trainjob", route(Hook::ValidateJob))
        .route("/validate-trainer-kubeflow-org-v1alpha1-trainingruntime", route(Hook::ValidateRuntime))
        .route("/validate-trainer-kubeflow-org-v1alpha1-clustertrainingruntime", route(Hook::ValidateRuntime))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(lookup);
    listen::serve_tls(settings.host(), settings.port(), "webhook.port", routes, tls, stop).await
}

fn route(hook: Hook) -> MethodRouter<Arc<Lookup>> {
    post(async move |State(lookup): State<Arc<Lookup>>, Json(review): Json<AdmissionReview<DynamicObject>>| {
        let response = match TryInto::<Request>::try_into(review) {
            Ok(request) => match hook {
                Hook::DefaultJob => answer::with_amendments(&request, review::amendments(&request)),
                Hook::ValidateJob => answer::with_verdict(&request, review::job(&lookup, &request).await),
                Hook::ValidateRuntime => answer::with_verdict(&request, review::runtime(&request)),
            },
            Err(error) => AdmissionResponse::invalid(error),
        };
        Json(response.into_review())
    })
}
