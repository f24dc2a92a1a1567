//! The write to a runtime's finalizers.

use serde_json::json;
use trainyard_lifecycle::actions::RuntimeFinalizers;

use crate::cache::resource_of;
use crate::client::{CallError, Cluster, Raw, set_through};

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
