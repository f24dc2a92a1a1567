//! Whether this replica may write.

use std::net::SocketAddr;
use std::time::Duration;

use futures::future;
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};
use tower::BoxError;

use crate::client::WriteFence;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    /// There is no election.
    Alone,
    /// A follower knows where the leader takes progress reports, if the leader has published that.
    Follower(Option<SocketAddr>),
    /// Another replica could take the lease at `lease_ends`.
    Leader { writes_until: Instant, lease_ends: Instant },
}

#[derive(Debug, thiserror::Error)]
#[error("this replica does not lead, and so must not write")]
struct NotLeading;

pub struct Leadership(watch::Sender<Role>);

impl Leadership {
    pub fn new(is_elected: bool) -> Self {
        Self(watch::Sender::new(if is_elected { Role::Follower(None) } else { Role::Alone }))
    }

    pub fn is_leading(&self) -> bool {
        self.time_to_write().is_ok()
    }

    pub fn other_leader(&self) -> Option<SocketAddr> {
        if let Role::Follower(address) = *self.0.borrow() { address } else { None }
    }

    /// The future ends at the first change of role after this call.
    pub fn changed(&self) -> impl Future<Output = ()> + use<> {
        let mut roles = self.0.subscribe();
        async move {
            if roles.changed().await.is_err() {
                future::pending::<()>().await;
            }
        }
    }

    pub async fn won(&self) {
        while let (change, false) = (self.changed(), self.is_leading()) {
            change.await;
        }
    }

    pub async fn lost(&self) {
        while let (change, true) = (self.changed(), self.is_leading()) {
            let Role::Leader { writes_until, .. } = *self.0.borrow() else { return future::pending().await };
            let _ = timeout_at(writes_until, change).await;
        }
    }

    pub(super) fn set(&self, role: Role) {
        self.0.send_if_modified(|current| std::mem::replace(current, role) != role);
    }
}

/// The fence goes by the clock and not by what the election last saw, so a process that was frozen cannot write.
impl WriteFence for Leadership {
    fn time_to_write(&self) -> Result<Option<Duration>, BoxError> {
        match (*self.0.borrow(), Instant::now()) {
            (Role::Alone, _) => Ok(None),
            (Role::Leader { writes_until, lease_ends }, now) if now < writes_until => Ok(Some(lease_ends - now)),
            _ => Err(NotLeading.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use axum::http::{Method, Request, Response};
    use futures::FutureExt;
    use kube::Client;
    use kube::client::Body;
    use parking_lot::Mutex;

    use super::*;
    use crate::client::Cluster;

    const SECOND: Duration = Duration::from_secs(1);

    #[tokio::test(start_paused = true)]
    async fn a_leader_that_does_not_renew_stops_before_its_lease_ends() {
        let (leadership, start) = (Leadership::new(true), Instant::now());
        assert!(leadership.time_to_write().is_err() && leadership.won().now_or_never().is_none());
        leadership.set(Role::Leader { writes_until: start + 10 * SECOND, lease_ends: start + 15 * SECOND });
        leadership.won().await;
        tokio::time::advance(9 * SECOND).await;
        assert_eq!(leadership.time_to_write().unwrap(), Some(6 * SECOND));
        leadership.lost().await;
        assert_eq!(start.elapsed(), 10 * SECOND);
        assert!(leadership.time_to_write().is_err());
    }

    /// Makes one call to a server that asks for each try to be repeated in 4 s. Returns the tries that reached it.
    async fn tries(leadership: Leadership, method: Method) -> Vec<String> {
        let sent = Arc::new(Mutex::new(Vec::new()));
        let record = Arc::clone(&sent);
        let server = tower::service_fn(move |request: Request<Body>| {
            record.lock().push(request.uri().to_string());
            async { Response::builder().status(429).header("Retry-After", 4).body(Body::empty()) }
        });
        let cluster = Cluster::through(Client::new(server, ""), Some(Arc::new(leadership)));
        let client = cluster.all::<k8s_openapi::api::core::v1::Node>().into_client();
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
        let (leadership, start) = (Leadership::new(true), Instant::now());
        leadership.set(Role::Leader { writes_until: start + 10 * SECOND, lease_ends: start + 15 * SECOND });
        let expected = [15_000, 11_000, 7000].map(|left| format!("/x?a=b&timeout={left}ms"));
        assert_eq!(tries(leadership, Method::POST).await, expected);
    }

    #[tokio::test]
    async fn with_no_election_it_always_leads() {
        let leadership = Leadership::new(false);
        assert!(leadership.time_to_write().unwrap().is_none() && leadership.lost().now_or_never().is_none());
    }
}
