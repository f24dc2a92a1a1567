//! Runs the controllers while this replica leads. A replica that loses the lease drops that work at once, as a crash
//! would, and goes on serving.

use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, future};
use k8s_openapi::jiff::SignedDuration;

use super::Manager;
use crate::cache::Queue;
use crate::leader::Election;
use crate::monitoring::job_gauges::count_jobs;
use crate::process::{Stage, apart};
use crate::reconcile::{Reconciler, finalizer};

/// The reconciles that are under way at a shutdown get this long to finish.
const GRACE: Duration = Duration::from_secs(10);

impl Manager {
    /// Takes part in the election, if there is one, and reconciles while leading. Returns at the shutdown.
    pub(super) async fn lead(&self, election: Option<Election<'_>>, queue: Queue) {
        let controllers = self.run_controllers_while_leading(queue);
        let Some(mut election) = election else {
            controllers.await;
            return;
        };
        election.during(controllers).await;
        tokio::select! {
            () = self.shutdown.reach(Stage::Closing) => {}
            never = election.follow() => never,
        }
    }

    /// Runs until the shutdown, and returns whether all writes have ended by then.
    async fn run_controllers_while_leading(&self, mut queue: Queue) -> bool {
        loop {
            tokio::select! {
                biased;
                () = self.shutdown.reach(Stage::Draining) => return true,
                () = self.leadership.won() => {}
                () = discard(&mut queue) => {}
            }
            self.metrics.elections_won.inc();
            let out_of_time = async {
                self.shutdown.reach(Stage::Draining).await;
                tokio::time::sleep(GRACE).await;
            };
            tokio::select! {
                biased;
                () = self.leadership.lost() => tracing::warn!("lost the lease, and stopped reconciling"),
                () = self.run_controllers(&mut queue) => return true,
                () = out_of_time => return false,
            }
            // If this replica led again, its pending reports would overwrite newer ones that another leader stored.
            if let Some(inbox) = &self.inbox {
                inbox.clear();
            }
        }
    }

    async fn run_controllers(&self, queue: &mut Queue) {
        let Self { lookup, certificate, inbox, metrics, shutdown, .. } = self;
        tokio::select! {
            () = lookup.caches.catch_up() => {}
            () = discard(queue) => {}
            () = shutdown.reach(Stage::Draining) => return,
        }
        tracing::info!(identity = self.replica.identity, "reconciling TrainJobs in all namespaces");
        // The previous leader may have lost reports that it had accepted.
        if let Some(inbox) = inbox {
            inbox.expect_losses(SignedDuration::ZERO);
        }
        lookup.caches.enqueue_all();
        let reconciler =
            Reconciler::new(Arc::clone(lookup), Arc::clone(certificate), inbox.clone(), Arc::clone(metrics));
        let queue = queue.take_until(shutdown.reach(Stage::Draining));
        let background = future::join(finalizer::remove_from_runtimes(lookup), count_jobs(metrics, &lookup.caches));
        tokio::select! {
            () = reconciler.run(queue, self.configuration.controller.concurrency()) => {}
            ((), never) = apart(background) => never,
        }
    }
}

/// Drains the queue for ever. Nothing is lost, since a new leader enqueues every job.
async fn discard(queue: &mut Queue) {
    while queue.next().await.is_some() {}
    future::pending::<()>().await;
}
