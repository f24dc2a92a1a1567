//! Bounds a server's connections. A full server that refused new ones could be locked by anyone, so it closes an old
//! one instead: the longest idle of the client that has the most.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::Instant;

#[derive(Clone)]
pub(super) struct Activity {
    pub client: IpAddr,
    /// When the connection was made, or last brought a request.
    latest: Arc<Mutex<Instant>>,
}

impl Activity {
    pub fn touch(&self) {
        *self.latest.lock() = Instant::now();
    }
}

struct Connection {
    activity: Activity,
    task: AbortHandle,
}

pub(super) struct ConnectionLimit {
    capacity: usize,
    open: Vec<Connection>,
    tasks: JoinSet<()>,
}

impl ConnectionLimit {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, open: Vec::new(), tasks: JoinSet::new() }
    }

    /// Closes one connection if the server is full, and returns whether it did.
    pub async fn make_room(&mut self) -> bool {
        while self.tasks.try_join_next().is_some() {}
        // Doing this for each new connection would cost the square of their number.
        if self.open.len() >= self.capacity.min(2 * self.tasks.len()) {
            self.open.retain(|it| !it.task.is_finished());
        }
        if self.open.len() < self.capacity {
            return false;
        }
        let mut counts = HashMap::<IpAddr, usize>::new();
        for connection in &self.open {
            *counts.entry(connection.activity.client).or_default() += 1;
        }
        let evicted =
            self.open.iter().min_by_key(|it| (Reverse(counts[&it.activity.client]), *it.activity.latest.lock()));
        if let Some(connection) = evicted {
            connection.task.abort();
        }
        // The socket closes only when the aborted task is dropped, so this waits for that.
        self.tasks.join_next().await;
        true
    }

    pub fn spawn<F: Future<Output = ()> + Send + 'static>(
        &mut self,
        client: IpAddr,
        serve: impl FnOnce(Activity) -> F,
    ) {
        let activity = Activity { client, latest: Arc::new(Instant::now().into()) };
        let task = self.tasks.spawn(serve(activity.clone()));
        self.open.push(Connection { activity, task });
    }

    pub async fn all_closed(self) {
        let mut tasks = self.tasks;
        while tasks.join_next().await.is_some() {}
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use futures::future;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_greedy_client_loses_its_own_idle_connections_and_nobody_elses() {
        let mut limit = ConnectionLimit::new(4);
        let mut connections = Vec::new();
        for (index, client) in [1, 2, 2, 2, 2, 2, 3].into_iter().enumerate() {
            assert_eq!(limit.make_room().await, index >= 4);
            limit.spawn([10, 0, 0, client].into(), |activity| {
                connections.push(Arc::downgrade(&activity.latest));
                future::pending()
            });
            tokio::time::advance(Duration::from_secs(1)).await;
            limit.open.get(1).inspect(|busy| busy.activity.touch());
        }
        limit.open.retain(|it| !it.task.is_finished());
        let open: Vec<_> = connections.iter().map(|activity| activity.strong_count() > 0).collect();
        assert_eq!(open, [true, true, false, false, false, true, true]);
    }
}
