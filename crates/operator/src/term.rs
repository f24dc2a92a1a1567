//! What a replica does while it leads. One that loses the lease drops that work where it stands, as a crash would,
//! and goes on serving.

use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, future};
use k8s_openapi::jiff::SignedDuration;

use crate::apart::apart;
use crate::cache::Due;
use crate::reports::Inbox;
use crate::shutdown::{Shutdown, Stage};
use crate::{Operator, finalizer, metrics, reconcile};

/// For the reconciles that are under way at a shutdown.
const GRACE: Duration = Duration::from_secs(10);

/// Until the shutdown. Returns whether the last term's writes have all ended.
pub async fn serve_each(operator: &Arc<Operator>, mut due: Due, shutdown: &Shutdown) -> bool {
    loop {
        tokio::select! {
            biased;
            () = shutdown.reach(Stage::Draining) => return true,
            () = operator.leadership.won() => {}
            () = discard(&mut due) => {}
        }
        operator.metrics.terms.inc();
        let out_of_time = async {
            shutdown.reach(Stage::Draining).await;
            tokio::time::sleep(GRACE).await;
        };
        tokio::select! {
            biased;
            () = operator.leadership.lost() => tracing::warn!("lost the lease, and stopped reconciling"),
            () = serve(operator, &mut due, shutdown) => return true,
            () = out_of_time => return false,
        }
        // They would overwrite what the next leader stores.
        operator.inbox.iter().for_each(Inbox::clear);
    }
}

/// A term begins with a look at every job.
async fn discard(due: &mut Due) {
    while due.next().await.is_some() {}
    future::pending::<()>().await;
}

async fn serve(operator: &Arc<Operator>, due: &mut Due, shutdown: &Shutdown) {
    let caches = &operator.lookup.caches;
    tokio::select! {
        () = caches.catch_up() => {}
        () = discard(due) => {}
        () = shutdown.reach(Stage::Draining) => return,
    }
    tracing::info!(identity = operator.replica.identity, "reconciling TrainJobs in all namespaces");
    // The last leader may have lost some.
    operator.inbox.iter().for_each(|inbox| inbox.expect_losses(SignedDuration::ZERO));
    caches.look_at_all();
    let chores =
        future::join(finalizer::remove_from_runtimes(&operator.lookup), metrics::count_jobs(&operator.metrics, caches));
    tokio::select! {
        () = reconcile::run(Arc::clone(operator), due.take_until(shutdown.reach(Stage::Draining))) => {}
        ((), never) = apart(chores) => never,
    }
}
