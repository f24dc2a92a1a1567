//! Asks the API server whether the caches have missed a change, before a write that cannot be undone.

use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::Pod;
use kube::Resource;
use kube::api::{ApiResource, ListParams};
use trainyard_api::jobset::{JobSet, NAME_LABEL};
use trainyard_api::optimization::{OptimizationJob, controlling_search};
use trainyard_api::trainjob::TrainJob;

use super::Applier;
use crate::cache::ResourceVersion;
use crate::client::{Raw, call};
use crate::reconcile::error::ReconcileError;

impl Applier<'_> {
    pub(super) async fn require_recorded_trial(&self) -> Result<(), ReconcileError> {
        let Some(owner) = controlling_search(self.job) else { return Ok(()) };
        let search = self.cluster.find::<OptimizationJob>(Some(self.namespace()), &owner.name).await?;
        let status = search.and_then(|search| search.0.ok()?.status);
        if status.is_some_and(|status| status.awaits(self.name())) { Err(ReconcileError::Outdated) } else { Ok(()) }
    }

    pub(super) async fn require_current_job(&self) -> Result<(), ReconcileError> {
        let stored = call(self.cluster.within::<TrainJob>(self.namespace()).get_metadata_opt(self.name())).await?;
        let is_current = stored.is_some_and(|it| it.metadata.resource_version == self.job.resource_version);
        if is_current { Ok(()) } else { Err(ReconcileError::Outdated) }
    }

    pub(super) async fn require_current_caches(&self) -> Result<(), ReconcileError> {
        let named = ListParams::default().fields(&format!("metadata.name={}", self.name()));
        let labelled = ListParams::default().labels(&format!("{NAME_LABEL}={}", self.name()));
        for (kind, selector, cache) in [
            (ApiResource::erase::<JobSet>(&()), &named, &self.caches.jobsets.sync),
            (ApiResource::erase::<Job>(&()), &labelled, &self.caches.jobs.sync),
            (ApiResource::erase::<Pod>(&()), &labelled, &self.caches.pods.sync),
        ] {
            let stored = call(self.cluster.any::<Raw<true>>(&kind, Some(self.namespace())).list(selector)).await?;
            if !stored.iter().all(|object| cache.has_reached(ResourceVersion::of(object.meta()))) {
                return Err(ReconcileError::Outdated);
            }
        }
        Ok(())
    }
}
