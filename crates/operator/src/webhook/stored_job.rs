//! Lets a webhook wait a moment for the leader, who may be just about to store the cause of a failure.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep};
use trainyard_api::trainjob::TrainJobStatus;

use crate::cache::{CachedJob, Lookup};

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Returns the cached job once its status is ready, or as it is after `patience`.
pub(super) async fn once(
    lookup: &Lookup,
    (namespace, name): (&str, &str),
    patience: Duration,
    is_ready: impl Fn(&TrainJobStatus) -> bool,
) -> Option<Arc<CachedJob>> {
    let deadline = Instant::now() + patience;
    loop {
        let job = lookup.caches.trainjobs.get(namespace, name)?;
        if job.status().is_none_or(&is_ready) || Instant::now() >= deadline {
            return Some(job);
        }
        sleep(POLL_INTERVAL).await;
    }
}
