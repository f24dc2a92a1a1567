//! Runs the controllers while this replica leads. A replica that loses the lease drops that work at once, as a crash
//! would, and goes on serving.

use std::sync::Arc;
use std::time::Duration;

use futures::future;
use k8s_openapi::jiff::SignedDuration;

use super::Manager;
use crate::leader::Election;
use crate::monitoring::job_gauges::count_jobs;
use crate::process::Stage;
use crate::reconcile::{
    Context, run_node_controller, run_runtime_controller, run_search_controller, run_trainjob_controller,
};

/// The reconciles that are under way at a shutdown get this long to finish.
const GRACE: Duration = Duration::from_secs(10);

impl Manager {
    /// Takes part in the election, if there is one, and reconciles while leading. Returns at the shutdown.
    pub(super) async fn lead(&self, election: Option<Election<'_>>) {
        let controllers = Box::pin(self.run_controllers_while_leading());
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
    async fn run_controllers_while_leading(&self) -> bool {
        loop {
            tokio::select! {
                biased;
                () = self.shutdown.reach(Stage::Draining) => return true,
                () = self.leadership.won() => {}
            }
            self.metrics.elections_won.inc();
            let out_of_time = async {
                self.shutdown.reach(Stage::Draining).await;
                tokio::time::sleep(GRACE).await;
            };
            tokio::select! {
                biased;
                () = self.leadership.lost() => tracing::warn!("lost the lease, and stopped reconciling"),
                () = self.run_controllers() => return true,
                () = out_of_time => return false,
            }
            // If this replica led again, its pending reports would overwrite newer ones that another leader stored.
            self.inbox.clear();
        }
    }

    async fn run_controllers(&self) {
        let Self { lookup, certificate, inbox, metrics, shutdown, .. } = self;
        tokio::select! {
            () = lookup.caches.catch_up() => {}
            () = shutdown.reach(Stage::Draining) => return,
        }
        tracing::info!(identity = self.replica.identity, "reconciling TrainJobs in all namespaces");
        // The previous leader may have lost reports that it had accepted.
        inbox.expect_losses(SignedDuration::ZERO);
        let context = Context::new(Arc::clone(lookup), Arc::clone(certificate), Arc::clone(inbox), Arc::clone(metrics));
        let (workers, stop) = (self.configuration.controller.concurrency(), shutdown.reach(Stage::Draining));
        let background = future::join4(
            run_runtime_controller(lookup),
            run_node_controller(lookup),
            Box::pin(run_search_controller(lookup)),
            count_jobs(metrics, &lookup.caches),
        );
        tokio::select! {
            () = run_trainjob_controller(context, workers, stop) => {}
            ((), (), (), never) = background => never,
        }
    }
}
