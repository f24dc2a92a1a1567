//! Finds what a job is rendered from. A cache that lacks an object proves nothing, since the object may have been
//! applied a moment ago, and nor does one whose watch has failed. Then the API server is asked.

use std::sync::Arc;
use std::time::Duration;

use k8s_openapi::api::core::v1::{ConfigMap, Namespace};
use kube::ResourceExt;
use kube::api::ApiResource;
use moka::sync::Cache;
use parking_lot::Mutex;
use tokio::time::Instant;
use trainyard_api::configuration::Defaults;
use trainyard_api::runtime::{ClusterTrainingRuntime, Runtime, RuntimeKind, TrainingRuntime};
use trainyard_api::syntax;
use trainyard_api::trainjob::RuntimeRef;
use trainyard_lifecycle::actions::{StoredConfigMap, is_kept_only_for_kueue};
use trainyard_plan::{ClusterContext, NamespaceInfo};

use super::caches::Caches;
use super::trim::{self, Parsed};
use crate::client::{CALL_TIMEOUT, CallError, Cluster, Raw, call};

/// Reads from the caches, and from the API server where a cache cannot be trusted.
pub struct Lookup {
    pub cluster: Cluster,
    pub caches: Arc<Caches>,
    pub defaults: Defaults,
    /// The recent reads of each runtime's resource version, by its UID.
    version_reads: Cache<String, Arc<VersionRead>>,
}

/// The jobs that ask for one runtime's version at the same time share one request.
#[derive(Default)]
struct VersionRead {
    in_flight: tokio::sync::Mutex<()>,
    /// When the latest request was sent, and the resource version that it found.
    latest: Mutex<Option<(Instant, Option<String>)>>,
}

impl Lookup {
    pub fn new(cluster: Cluster, caches: Arc<Caches>, defaults: Defaults) -> Self {
        Self { cluster, caches, defaults, version_reads: Cache::builder().time_to_idle(CALL_TIMEOUT).build() }
    }

    /// Returns the runtime as the API server had it no more than `max_age` ago. A job keeps its runtime for life, and
    /// a watch can fall silent with no sign of it, so the cached one is taken only if the server confirms its version.
    pub async fn runtime(
        &self,
        namespace: &str,
        wanted: &RuntimeRef,
        max_age: Duration,
    ) -> Result<Option<Parsed<Runtime>>, CallError> {
        let found = match self.cached_runtime(namespace, wanted).as_deref() {
            Some(Ok(cached)) if self.is_up_to_date(cached, max_age).await? => Some(Ok(cached.clone())),
            _ => self.stored_runtime(namespace, wanted).await?,
        };
        Ok(found.filter(|found| !found.as_ref().is_ok_and(|it| is_kept_only_for_kueue(&it.metadata))))
    }

    async fn is_up_to_date(&self, cached: &Runtime, max_age: Duration) -> Result<bool, CallError> {
        let (asked, metadata) = (Instant::now(), &cached.metadata);
        let read = self.version_reads.get_with(metadata.uid.clone().unwrap_or_default(), Arc::default);
        let known = || {
            let latest = read.latest.lock();
            let (_, version) = latest.as_ref().filter(|(sent, _)| *sent + max_age > asked)?;
            Some(*version == metadata.resource_version)
        };
        if let Some(answer) = known() {
            return Ok(answer);
        }
        call(async {
            let _guard = read.in_flight.lock().await;
            if let Some(answer) = known() {
                return Ok(answer);
            }
            let api = self.cluster.any::<Raw<true>>(&resource_of(cached.kind), metadata.namespace.as_deref());
            let sent = Instant::now();
            let stored = api.get_opt(metadata.name.as_deref().unwrap_or_default()).await?;
            let version = stored.and_then(|it| it.resource_version());
            *read.latest.lock() = Some((sent, version.clone()));
            Ok(version == metadata.resource_version)
        })
        .await
    }

    pub fn cached_runtime(&self, namespace: &str, wanted: &RuntimeRef) -> Option<Arc<Parsed<Runtime>>> {
        match wanted.known_kind()? {
            RuntimeKind::TrainingRuntime => self.caches.runtimes.get(namespace, &wanted.name),
            RuntimeKind::ClusterTrainingRuntime => self.caches.cluster_runtimes.get("", &wanted.name),
        }
    }

    pub async fn stored_runtime(
        &self,
        namespace: &str,
        wanted: &RuntimeRef,
    ) -> Result<Option<Parsed<Runtime>>, CallError> {
        let name = &wanted.name;
        // The name is free text, and must not steer a request to another path.
        if syntax::object_name(name).is_err() {
            return Ok(None);
        }
        Ok(match wanted.known_kind() {
            Some(RuntimeKind::TrainingRuntime) => {
                self.cluster.find(Some(namespace), name).await?.map(trim::runtime::<TrainingRuntime>)
            }
            Some(RuntimeKind::ClusterTrainingRuntime) => {
                self.cluster.find(None, name).await?.map(trim::runtime::<ClusterTrainingRuntime>)
            }
            None => None,
        })
    }

    /// Returns the ConfigMap of this name, whoever owns it.
    pub async fn config_map(&self, namespace: &str, name: &str) -> Result<Option<Arc<StoredConfigMap>>, CallError> {
        if let Some(cached) = self.caches.config_maps.get_if_current(namespace, name) {
            return Ok(Some(cached));
        }
        let stored = call(self.cluster.within::<ConfigMap>(namespace).get_opt(name)).await?;
        Ok(stored.map(|it| Arc::new(self.caches.config_map_contents.keep(it))))
    }

    pub async fn cluster_context(&self, namespace: &str) -> Result<ClusterContext, CallError> {
        let namespace = if let Some(cached) = self.caches.namespaces.get_if_current("", namespace) {
            cached.facts
        } else {
            let stored = call(self.cluster.all::<Namespace>().get_metadata_opt(namespace)).await?;
            stored.map(|it| NamespaceInfo::of(&it.metadata)).unwrap_or_default()
        };
        Ok(ClusterContext::new(namespace, self.defaults.clone()))
    }
}

pub fn resource_of(kind: RuntimeKind) -> ApiResource {
    match kind {
        RuntimeKind::TrainingRuntime => ApiResource::erase::<TrainingRuntime>(&()),
        RuntimeKind::ClusterTrainingRuntime => ApiResource::erase::<ClusterTrainingRuntime>(&()),
    }
}
