//! The middleware of the client. It retries requests, counts each try, and lets only the leader write.

use std::sync::Arc;
use std::time::Duration;

use axum::http::{Method, Request, Response, Uri};
use futures::future::Either;
use kube::Client;
use kube::client::Body;
use kube::client::retry::RetryPolicy;
use tokio::time::Instant;
use tower::{BoxError, ServiceBuilder, ServiceExt};

use crate::metrics::Metrics;

/// Says whether this replica may write.
pub trait WriteFence: Send + Sync {
    /// Returns how long a write that starts now may take, if there is a limit, or an error if none may start.
    fn time_to_write(&self) -> Result<Option<Duration>, BoxError>;
}

/// `connection` must not retry by itself, or a second try could pass the fence.
pub fn client(connection: Client, metrics: Arc<Metrics>, fence: Option<Arc<dyn WriteFence>>) -> Client {
    let namespace = connection.default_namespace().to_owned();
    let send = move |request| {
        let (connection, metrics, fence) = (connection.clone(), Arc::clone(&metrics), fence.clone());
        async move { try_once(&connection, &metrics, fence.as_deref(), request).await }
    };
    let retrying = ServiceBuilder::new().retry(RetryPolicy::server_retry()).service_fn(send.clone());
    // Watches are not retried here, because one that fails to start would then look like a quiet one.
    let route = move |request: Request<Body>| {
        if is_watch(request.uri()) {
            Either::Left(send(request))
        } else {
            Either::Right(retrying.clone().oneshot(request))
        }
    };
    Client::new(tower::service_fn(route), namespace)
}

fn is_watch(uri: &Uri) -> bool {
    uri.query().is_some_and(|query| query.split('&').any(|it| it == "watch=true"))
}

async fn try_once(
    connection: &Client,
    metrics: &Metrics,
    fence: Option<&dyn WriteFence>,
    mut request: Request<Body>,
) -> Result<Response<Body>, BoxError> {
    if request.method() != Method::GET
        && let Some(fence) = fence
        && let Some(left) = fence.time_to_write()?
    {
        // The timeout makes the API server give up on a slow write before another replica can lead.
        let (path, query) = (request.uri().path(), request.uri().query().unwrap_or_default());
        *request.uri_mut() = format!("{path}?{query}&timeout={}ms", left.as_millis().max(1)).parse()?;
    }
    let (verb, resource) = describe(request.method(), request.uri());
    let mut call = Call { metrics, verb, resource, began: Instant::now(), code: None };
    let response = connection.send(request).await?;
    call.code = Some(response.status().as_u16());
    Ok(response)
}

/// A request is counted when this is dropped, so that one which times out is counted too.
struct Call<'a> {
    metrics: &'a Metrics,
    verb: &'static str,
    resource: String,
    began: Instant,
    code: Option<u16>,
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        self.metrics.called(self.verb, std::mem::take(&mut self.resource), self.code, self.began.elapsed());
    }
}

/// Returns the verb and the resource as RBAC names them. Neither contains the name of an object.
fn describe(method: &Method, uri: &Uri) -> (&'static str, String) {
    let path: Vec<_> = uri.path().split('/').collect();
    let within_version = match &path[..] {
        ["", "api", _, rest @ ..] | ["", "apis", _, _, rest @ ..] => rest,
        _ => &[],
    };
    let parts = match within_version {
        ["namespaces", _, rest @ ..] if !rest.is_empty() => rest,
        all => all,
    };
    let resource = match parts {
        [resource, _, part @ ("status" | "log")] => format!("{resource}/{part}"),
        _ => parts.first().copied().unwrap_or_default().into(),
    };
    let verb = match *method {
        Method::GET if parts.len() > 1 => "get",
        Method::GET if is_watch(uri) => "watch",
        Method::GET => "list",
        Method::POST => "create",
        Method::PUT => "update",
        Method::PATCH => "patch",
        _ => "delete",
    };
    (verb, resource)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_is_described_without_its_names() {
        for (method, uri, expected) in [
            (Method::GET, "/api/v1/namespaces?&watch=true", "watch namespaces"),
            (Method::GET, "/api/v1/namespaces/team", "get namespaces"),
            (Method::GET, "/api/v1/pods?limit=1", "list pods"),
            (Method::GET, "/api/v1/namespaces/status/pods/namespaces/log?", "get pods/log"),
            (Method::POST, "/api/v1/namespaces/team/events?", "create events"),
            (Method::PATCH, "/apis/g/v/namespaces/team/trainjobs/j/status", "patch trainjobs/status"),
            (Method::DELETE, "/apis/g/v/namespaces/team/jobs/status", "delete jobs"),
        ] {
            let (verb, resource) = describe(&method, &uri.parse().unwrap());
            assert_eq!(format!("{verb} {resource}"), expected);
        }
    }
}
