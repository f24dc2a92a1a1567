//! What happens to each try of a call: it is counted, and a write is held to the lease.

use std::sync::Arc;

use axum::http::{Method, Request, Response, Uri};
use futures::future::Either;
use kube::Client;
use kube::client::Body;
use kube::client::retry::RetryPolicy;
use tokio::time::Instant;
use tower::{BoxError, ServiceBuilder, ServiceExt};

use crate::leader::Leadership;
use crate::metrics::Metrics;

/// `connection` must not retry by itself, or a second try could pass the fence.
pub fn client(connection: Client, metrics: Arc<Metrics>, fence: Option<Arc<Leadership>>) -> Client {
    let namespace = connection.default_namespace().to_owned();
    let send = move |request| {
        let (connection, metrics, fence) = (connection.clone(), Arc::clone(&metrics), fence.clone());
        async move { try_once(&connection, &metrics, fence.as_deref(), request).await }
    };
    let retrying = ServiceBuilder::new().retry(RetryPolicy::server_retry()).service_fn(send.clone());
    // Behind retries, a watch that does not start would look like one with no news.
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
    fence: Option<&Leadership>,
    mut request: Request<Body>,
) -> Result<Response<Body>, BoxError> {
    let fence = fence.filter(|_| request.method() != Method::GET);
    if let Some(left) = fence.map(Leadership::permit).transpose()?.flatten() {
        // So the API server gives up on a write that it is slow with, before another replica can lead.
        let (path, query) = (request.uri().path(), request.uri().query().unwrap_or_default());
        *request.uri_mut() = format!("{path}?{query}&timeout={}ms", left.as_millis().max(1)).parse()?;
    }
    let (verb, resource) = describe(request.method(), request.uri());
    let mut call = Call { metrics, verb, resource, began: Instant::now(), code: None };
    let response = connection.send(request).await?;
    call.code = Some(response.status().as_u16());
    Ok(response)
}

/// Counted when it is dropped, as one that times out is.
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

/// The verb and the resource, as RBAC names them. No name of an object gets into either.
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
    use parking_lot::Mutex;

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

    /// Of the tries of one call, those that reach a server which asks for each to be repeated in 4 s.
    async fn tries(leadership: Leadership, method: Method) -> Vec<String> {
        let sent = Arc::new(Mutex::new(Vec::new()));
        let record = Arc::clone(&sent);
        let server = tower::service_fn(move |request: Request<Body>| {
            record.lock().push(request.uri().to_string());
            async { Response::builder().status(429).header("Retry-After", 4).body(Body::empty()) }
        });
        let client = client(Client::new(server, ""), Arc::default(), Some(Arc::new(leadership)));
        let _ = client.send(Request::builder().method(method).uri("/x?a=b").body(Body::empty()).unwrap()).await;
        sent.lock().clone()
    }

    #[tokio::test(start_paused = true)]
    async fn a_follower_can_read_and_not_write() {
        for method in [Method::POST, Method::PUT, Method::PATCH, Method::DELETE] {
            assert_eq!(tries(Leadership::new(true), method).await, [""; 0]);
        }
        assert_eq!(tries(Leadership::new(true), Method::GET).await[0], "/x?a=b");
    }

    #[tokio::test(start_paused = true)]
    async fn each_try_of_a_write_ends_with_the_lease_and_none_begins_after_the_deadline() {
        let expected = [15_000, 11_000, 7000].map(|left| format!("/x?a=b&timeout={left}ms"));
        assert_eq!(tries(Leadership::renewed(), Method::POST).await, expected);
    }
}
