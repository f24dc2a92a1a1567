//! The server of the admission webhooks. They have Kubeflow Trainer's paths.

mod answer;
mod review;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::extract::{DefaultBodyLimit, State};
use axum::routing::{MethodRouter, post};
use axum::{Json, Router};
use axum_server::Handle;
use axum_server::tls_rustls::RustlsConfig;
use kube::core::DynamicObject;
use kube::core::admission::{AdmissionRequest, AdmissionResponse, AdmissionReview};
use rustls::ServerConfig;

use crate::certificate::{Certificate, provider};
use crate::listen;
use crate::lookup::Lookup;

/// The API server takes objects of 3 MiB, and the review of an update holds two.
const MAX_BODY_BYTES: usize = 8 << 20;
const SHUTDOWN_GRACE: Duration = Duration::from_secs(5);

type Request = AdmissionRequest<DynamicObject>;

#[derive(Clone, Copy)]
enum Hook {
    DefaultJob,
    ValidateJob,
    ValidateRuntime,
}

/// Serves until `stop`, and then finishes the requests that are under way.
pub async fn serve(
    port: u16,
    lookup: Arc<Lookup>,
    certificate: Arc<Certificate>,
    stop: impl Future<Output = ()> + Send + 'static,
) -> Result<()> {
    let routes = Router::new()
        .route("/mutate-trainer-kubeflow-org-v1alpha1-trainjob", route(Hook::DefaultJob))
        .route("/validate-trainer-kubeflow-org-v1alpha1-trainjob", route(Hook::ValidateJob))
        .route("/validate-trainer-kubeflow-org-v1alpha1-trainingruntime", route(Hook::ValidateRuntime))
        .route("/validate-trainer-kubeflow-org-v1alpha1-clustertrainingruntime", route(Hook::ValidateRuntime))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(lookup);
    let tls = ServerConfig::builder_with_provider(provider()).with_safe_default_protocol_versions()?;
    let tls = RustlsConfig::from_config(tls.with_no_client_auth().with_cert_resolver(certificate).into());
    let listener = listen::on(port, "webhook.port in the configuration file").await?.into_std()?;

    let handle = Handle::new();
    let server = axum_server::from_tcp_rustls(listener, tls)?.http1_only().handle(handle.clone());
    let server = server.map(|tls| tls.acceptor(axum_server::accept::NoDelayAcceptor::new()));
    tokio::spawn(async move {
        stop.await;
        handle.graceful_shutdown(Some(SHUTDOWN_GRACE));
    });
    server.serve(routes.into_make_service()).await.context("the webhook server failed")
}

fn route(hook: Hook) -> MethodRouter<Arc<Lookup>> {
    post(async move |State(lookup): State<Arc<Lookup>>, Json(review): Json<AdmissionReview<DynamicObject>>| {
        let response = match TryInto::<Request>::try_into(review) {
            Ok(request) => match hook {
                Hook::DefaultJob => answer::with_times(&request, review::patch_times(&request)),
                Hook::ValidateJob => answer::with_verdict(&request, review::job(&lookup, &request).await),
                Hook::ValidateRuntime => answer::with_verdict(&request, review::runtime(&request)),
            },
            Err(error) => AdmissionResponse::invalid(error),
        };
        Json(response.into_review())
    })
}
