//! Kubeflow Trainer up to v2.2 put a finalizer on each runtime in use. With nobody to remove it, deleting such a
//! runtime would hang.

use std::time::Duration;

use futures::{StreamExt, future};
use kube::api::{ApiResource, ObjectMeta};
use kube::runtime::WatchStreamExt;
use serde_json::json;
use trainyard_api::runtime::{ClusterTrainingRuntime, TrainingRuntime};

use crate::cluster::{Cluster, set_through};
use crate::raw::Raw;
use crate::watch::Subject;

const FINALIZER: &str = "trainer.kubeflow.org/resource-in-use";
const FIRST_RETRY: Duration = Duration::from_secs(1);
const LONGEST_RETRY: Duration = Duration::from_mins(5);

pub async fn remove_from_runtimes(cluster: &Cluster) {
    let kinds = [Subject::all::<TrainingRuntime>(), Subject::all::<ClusterTrainingRuntime>()];
    // It goes by the metadata alone, so a runtime need not parse.
    future::join_all(kinds.map(|kind| remove_from(cluster, Subject { is_bare: true, ..kind }))).await;
}

async fn remove_from(cluster: &Cluster, subject: Subject) {
    let is_held = |runtime: &ObjectMeta| runtime.finalizers.iter().flatten().any(|name| name == FINALIZER);
    let runtimes = subject.events(cluster).applied_objects();
    let held = runtimes.filter_map(|runtime| future::ready(runtime.ok().map(Raw::into_metadata).filter(is_held)));
    held.for_each_concurrent(None, |runtime| remove(cluster, &subject.kind, runtime)).await;
}

async fn remove(cluster: &Cluster, kind: &ApiResource, runtime: ObjectMeta) {
    let api = cluster.any::<Raw>(kind, runtime.namespace.as_deref());
    let others: Vec<_> = runtime.finalizers.iter().flatten().filter(|name| *name != FINALIZER).collect();
    let (name, mut pause) = (runtime.name.as_deref().unwrap_or_default(), FIRST_RETRY);
    loop {
        match set_through(&api, &runtime, vec![("/metadata/finalizers".into(), json!(others))]).await {
            Ok(_) => return tracing::info!("removed {FINALIZER} from {} {name}", kind.kind),
            // The watch brings the runtime again if it has changed.
            Err(error) if matches!(error.code(), Some(404 | 409)) => return,
            Err(error) => tracing::warn!(%error, "cannot remove {FINALIZER} from {} {name}; will retry", kind.kind),
        }
        tokio::time::sleep(pause).await;
        pause = LONGEST_RETRY.min(pause * 2);
    }
}
