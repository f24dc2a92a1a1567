//! Finds what a job is rendered from. A cache that lacks an object proves nothing, since the object may have been
//! applied a moment ago, so then the API server is asked.

use std::sync::Arc;

use k8s_openapi::api::core::v1::{ConfigMap, Namespace};
use trainyard_api::configuration::Defaults;
use trainyard_api::runtime::{ClusterTrainingRuntime, Runtime, RuntimeKind, TrainingRuntime};
use trainyard_api::syntax;
use trainyard_api::trainjob::RuntimeRef;
use trainyard_plan::{Facts, NamespaceFacts};

use crate::cache::trim::{self, Parsed};
use crate::cache::{Caches, KeptConfigMap};
use crate::cluster::{CallError, Cluster, call};

/// What the reconciler and the webhooks share.
pub struct Lookup {
    pub cluster: Cluster,
    pub caches: Caches,
    pub defaults: Defaults,
}

impl Lookup {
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
        Ok(match wanted.known_kind().filter(|_| syntax::object_name(name).is_ok()) {
            Some(RuntimeKind::TrainingRuntime) => {
                self.cluster.find(Some(namespace), name).await?.map(trim::runtime::<TrainingRuntime>)
            }
            Some(RuntimeKind::ClusterTrainingRuntime) => {
                self.cluster.find(None, name).await?.map(trim::runtime::<ClusterTrainingRuntime>)
            }
            None => None,
        })
    }

    /// The ConfigMap of a snapshot's name, whoever owns it.
    pub async fn snapshot(&self, namespace: &str, name: &str) -> Result<Option<Arc<KeptConfigMap>>, CallError> {
        if let Some(cached) = self.caches.snapshots.get(namespace, name) {
            return Ok(Some(cached));
        }
        let stored = call(self.cluster.within::<ConfigMap>(namespace).get_opt(name)).await?;
        Ok(stored.map(|it| Arc::new(self.caches.config_map_contents.keep(it))))
    }

    pub async fn facts(&self, namespace: &str) -> Result<Facts, CallError> {
        let namespace = if let Some(cached) = self.caches.namespaces.get("", namespace) {
            *cached
        } else {
            let stored = call(self.cluster.all::<Namespace>().get_metadata_opt(namespace)).await?;
            stored.map(|it| NamespaceFacts::of(&it.metadata)).unwrap_or_default()
        };
        Ok(Facts::new(namespace, self.defaults.clone()))
    }
}
