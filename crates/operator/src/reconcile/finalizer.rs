//! The finalizers of runtimes.
//!
//! Kueue renders each job from its live runtime. Without that, it refuses every edit of the job, and can neither
//! preempt it nor free its quota. So a runtime is held for as long as Kueue needs it.
//!
//! Kubeflow Trainer up to v2.2 put a finalizer on each runtime in use. With nobody to remove it, deleting such a
//! runtime would hang.

use std::time::Duration;

use futures::{StreamExt, future};
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use kube::api::{ApiResource, ObjectMeta};
use kube::runtime::WatchStreamExt;
use serde_json::json;
use tokio::time::sleep;
use trainyard_api::runtime::{ClusterTrainingRuntime, RuntimeKind, TrainingRuntime};
use trainyard_api::trainjob::TrainJob;

use crate::cache::Caches;
use crate::cache::{FOR_KUEUE, Lookup, kind_of};
use crate::client::Raw;
use crate::client::watch::Watch;
use crate::client::{CallError, Cluster, set_through};

const TRAINERS: &str = "trainer.kubeflow.org/resource-in-use";
/// Kueue needs the runtime once more to note that a job has finished.
const AFTER_THE_END: SignedDuration = SignedDuration::from_mins(1);
/// The time until a runtime that is held, or could not be, is considered again.
pub const RECHECK: Duration = Duration::from_secs(5);
const FIRST_RETRY: Duration = Duration::from_secs(1);
const LONGEST_RETRY: Duration = Duration::from_mins(5);

fn has(runtime: &ObjectMeta, finalizer: &str) -> bool {
    runtime.finalizers.iter().flatten().any(|name| name == finalizer)
}

fn kueue_needs_runtime(job: &TrainJob) -> bool {
    let end = job.status.as_ref().and_then(|it| it.completion_time.as_ref());
    job.is_known_to_kueue() && end.is_none_or(|end| Timestamp::now().duration_since(end.0) < AFTER_THE_END)
}

/// Puts the finalizer on the job's runtime, if it is due.
pub async fn hold_runtime(lookup: &Lookup, job: &TrainJob) -> Result<(), CallError> {
    let namespace = job.metadata.namespace.as_deref().unwrap_or_default();
    let cached = kueue_needs_runtime(job).then(|| lookup.cached_runtime(namespace, &job.spec.runtime_ref)).flatten();
    let Some(Ok(runtime)) = cached.as_deref() else { return Ok(()) };
    let metadata = &runtime.metadata;
    if has(metadata, FOR_KUEUE) || metadata.deletion_timestamp.is_some() {
        return Ok(());
    }
    let names = metadata.finalizers.iter().flatten().map(String::as_str).chain([FOR_KUEUE]);
    store(&lookup.cluster, &kind_of(runtime), metadata, names.collect()).await
}

pub async fn remove_from_runtimes(lookup: &Lookup) {
    let kinds = [Watch::all::<TrainingRuntime>(), Watch::all::<ClusterTrainingRuntime>()];
    // It goes by the metadata alone, so a runtime need not parse.
    future::join_all(kinds.map(|kind| remove_from(lookup, Watch { metadata_only: true, ..kind }))).await;
}

async fn remove_from(lookup: &Lookup, subject: Watch) {
    let runtimes = subject.events(&lookup.cluster).applied_objects();
    let release = async |runtime: ObjectMeta| {
        if has(&runtime, TRAINERS) {
            // The watch then brings the runtime again.
            remove(&lookup.cluster, &subject.kind, &runtime, TRAINERS).await;
        } else if has(&runtime, FOR_KUEUE) {
            while is_needed(&lookup.caches, &runtime).await {
                sleep(RECHECK).await;
            }
            remove(&lookup.cluster, &subject.kind, &runtime, FOR_KUEUE).await;
        }
    };
    let runtimes = runtimes.filter_map(|runtime| future::ready(runtime.ok().map(Raw::into_metadata)));
    runtimes.for_each_concurrent(None, &release).await;
}

async fn is_needed(caches: &Caches, runtime: &ObjectMeta) -> bool {
    caches.current().await;
    let uses_it = |job: &TrainJob| {
        let wanted = &job.spec.runtime_ref;
        let namespace =
            job.metadata.namespace.as_ref().filter(|_| wanted.known_kind() == Some(RuntimeKind::TrainingRuntime));
        Some(&wanted.name) == runtime.name.as_ref() && namespace == runtime.namespace.as_ref()
    };
    caches.trainjobs.find(|job| job.0.as_ref().is_ok_and(|job| uses_it(job) && kueue_needs_runtime(job))).is_some()
}

async fn remove(cluster: &Cluster, kind: &ApiResource, runtime: &ObjectMeta, finalizer: &str) {
    let others = || runtime.finalizers.iter().flatten().map(String::as_str).filter(|name| *name != finalizer).collect();
    let (name, mut pause) = (runtime.name.as_deref().unwrap_or_default(), FIRST_RETRY);
    while let Err(error) = store(cluster, kind, runtime, others()).await {
        tracing::warn!(%error, "cannot remove {finalizer} from {} {name}; will retry", kind.kind);
        sleep(pause).await;
        pause = LONGEST_RETRY.min(pause * 2);
    }
}

async fn store(cluster: &Cluster, kind: &ApiResource, runtime: &ObjectMeta, names: Vec<&str>) -> Result<(), CallError> {
    let api = cluster.any::<Raw>(kind, runtime.namespace.as_deref());
    match set_through(&api, runtime, vec![("/metadata/finalizers".into(), json!(names))]).await {
        Ok(_) => tracing::info!(runtime = runtime.name, "set the finalizers of a {} to {names:?}", kind.kind),
        // The watches bring the runtime again if it has changed.
        Err(error) if matches!(error.code(), Some(404 | 409)) => {}
        Err(error) => return Err(error),
    }
    Ok(())
}
