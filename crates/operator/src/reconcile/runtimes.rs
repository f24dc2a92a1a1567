//! The controller of runtimes. It removes each finalizer once nothing needs it.

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use futures::{StreamExt, future};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::jiff::Timestamp;
use kube::runtime::WatchStreamExt;
use tokio::time::sleep;
use trainyard_api::runtime::{ClusterTrainingRuntime, RuntimeKind, TrainingRuntime};
use trainyard_lifecycle::actions::{RuntimeFinalizers, has_finalizer_to_release, release_runtime};

use super::apply::set_finalizers;
use crate::cache::{Caches, Lookup};
use crate::client::Raw;
use crate::client::watch::Watch;

/// A runtime that Kueue still needs is considered again after this long.
const RECHECK: Duration = Duration::from_secs(5);
const RETRIES: ExponentialBuilder =
    ExponentialBuilder::new().with_max_delay(Duration::from_mins(5)).without_max_times();

pub async fn run_runtime_controller(lookup: &Lookup) {
    let namespaced = follow(lookup, RuntimeKind::TrainingRuntime, Watch::all::<TrainingRuntime>());
    let cluster_wide = follow(lookup, RuntimeKind::ClusterTrainingRuntime, Watch::all::<ClusterTrainingRuntime>());
    future::join(namespaced, cluster_wide).await;
}

/// Only the metadata is watched, so a runtime need not parse.
async fn follow(lookup: &Lookup, kind: RuntimeKind, watch: Watch) {
    let runtimes = Watch { metadata_only: true, ..watch }.events(&lookup.cluster).applied_objects();
    let runtimes = runtimes.filter_map(|runtime| future::ready(runtime.ok().map(Raw::into_metadata)));
    runtimes.for_each_concurrent(None, |runtime| reconcile(lookup, kind, runtime)).await;
}

/// Removes one finalizer. The watch then brings the runtime again.
async fn reconcile(lookup: &Lookup, kind: RuntimeKind, runtime: ObjectMeta) {
    if !has_finalizer_to_release(&runtime) {
        return;
    }
    let change = loop {
        lookup.caches.current().await;
        match decide(&lookup.caches, kind, &runtime) {
            Some(change) => break change,
            None => sleep(RECHECK).await,
        }
    };
    let write = || set_finalizers(&lookup.cluster, &change);
    let warn = |error: &_, _| tracing::warn!(%error, runtime = runtime.name, "cannot remove a finalizer; will retry");
    let _ = write.retry(RETRIES).notify(warn).await;
}

fn decide<'a>(caches: &Caches, kind: RuntimeKind, runtime: &'a ObjectMeta) -> Option<RuntimeFinalizers<'a>> {
    let users = caches.trainjobs.users_of(runtime.name.as_deref()?, runtime.namespace.as_deref());
    let jobs: Vec<_> = users.iter().filter_map(|(namespace, name)| caches.trainjobs.get(namespace, name)).collect();
    release_runtime(kind, runtime, jobs.iter().filter_map(|job| job.facts.as_ref().ok()), Timestamp::now())
}
