//! The server of the admission webhooks. Those that Kubeflow Trainer has too have its paths.

mod answer;
mod budget;
mod pods;
mod review;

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

use crate::lookup::Lookup;
use crate::metrics::Judgement;
use crate::server::{Purpose, Servers};
use crate::{Operator, job_span};

type Request = AdmissionRequest<DynamicObject>;

#[derive(Clone, Copy, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "kebab-case")]
pub enum Hook {
    DefaultJob,
    ValidateJob,
    ValidateRuntime,
    PodStatus,
}

pub async fn serve(servers: &Servers, operator: Arc<Operator>) -> Result<()> {
    let address = (operator.configuration.webhook.host(), operator.configuration.webhook.port());
    let routes = Router::new()
        .route("/mutate-trainer-kubeflow-org-v1alpha1-trainjob", route(Hook::DefaultJob))
        .route("/validate-trainer-kubeflow-org-v1alpha1-trainjob", route(Hook::ValidateJob))
        .route("/validate-trainer-kubeflow-org-v1alpha1-trainingruntime", route(Hook::ValidateRuntime))
        .route("/validate-trainer-kubeflow-org-v1alpha1-clustertrainingruntime", route(Hook::ValidateRuntime))
        .route("/mutate--v1-pod-status", route(Hook::PodStatus))
        .layer(DefaultBodyLimit::max(budget::MAX_BODY_BYTES as usize))
        .layer(from_fn_with_state(Arc::default(), budget::enforce))
        .with_state(operator);
    servers.serve(Purpose::Webhook, address, routes).await
}

fn route(hook: Hook) -> MethodRouter<Arc<Operator>> {
    post(async move |State(operator): State<Arc<Operator>>, Json(review): Json<AdmissionReview<DynamicObject>>| {
        let mut timer = Timer { operator: &operator, hook, began: Instant::now(), result: Judgement::Error };
        let response = match TryInto::<Request>::try_into(review) {
            Ok(request) => respond(&operator.lookup, hook, &request).instrument(span_of(hook, &request)).await,
            Err(error) => AdmissionResponse::invalid(error),
        };
        timer.result = answer::judgement(&response);
        Json(response.into_review())
    })
}

async fn respond(lookup: &Lookup, hook: Hook, request: &Request) -> AdmissionResponse {
    match hook {
        Hook::DefaultJob => answer::with_amendments(request, review::amendments(request)),
        Hook::ValidateJob => answer::with_verdict(request, review::job(lookup, request).await),
        Hook::ValidateRuntime => answer::with_verdict(request, review::runtime(request)),
        Hook::PodStatus => match pods::amendments(lookup, request).await {
            Ok(values) => answer::with_amendments(request, values),
            Err(error) => answer::with_verdict(request, Err(error.into())),
        },
    }
}

fn span_of(hook: Hook, request: &Request) -> Span {
    match hook {
        Hook::DefaultJob | Hook::ValidateJob => {
            job_span(request.namespace.as_deref().unwrap_or_default(), &request.name)
        }
        Hook::ValidateRuntime | Hook::PodStatus => Span::none(),
    }
}

/// Counted when it is dropped, so a review that runs out of time counts as an error.
struct Timer<'a> {
    operator: &'a Operator,
    hook: Hook,
    began: Instant,
    result: Judgement,
}

impl Drop for Timer<'_> {
    fn drop(&mut self) {
        self.operator.metrics.reviewed(self.hook, self.result, self.began.elapsed());
    }
}
