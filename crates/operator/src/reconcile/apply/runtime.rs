//! The write to a runtime's finalizers.

use std::time::Duration;

use serde_json::json;
use trainyard_lifecycle::actions::RuntimeFinalizers;

use crate::cache::resource_of;
use crate::client::{CallError, Cluster, Raw, set_through};
use crate::reconcile::job_state::JobState;

const RETRY: Duration = Duration::from_secs(5);

/// A failure does not count as the job's, which would slow the writes of its status.
pub(super) async fn hold(cluster: &Cluster, change: &RuntimeFinalizers<'_>, state: &mut JobState) {
    if let Err(error) = set_finalizers(cluster, change).await {
        tracing::warn!(cause = error.to_string(), "cannot put a finalizer on the job's runtime; will retry");
        state.schedule.requeue_in(RETRY);
    }
}

pub async fn set_finalizers(cluster: &Cluster, change: &RuntimeFinalizers<'_>) -> Result<(), CallError> {
    let RuntimeFinalizers { kind, runtime, finalizers } = change;
    let api = cluster.any::<Raw>(&resource_of(*kind), runtime.namespace.as_deref());
    match set_through(&api, runtime, vec![("/metadata/finalizers".into(), json!(finalizers))]).await {
        Ok(_) => tracing::info!(runtime = runtime.name, "set the finalizers of a {kind} to {finalizers:?}"),
        // The watches bring the runtime again if it has changed.
        Err(error) if error.is_not_found() || error.is_conflict() => {}
        Err(error) => return Err(error),
    }
    Ok(())
}
