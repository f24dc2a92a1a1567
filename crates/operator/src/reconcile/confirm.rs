//! A watch can fall silent for a minute with no sign of it. So before a job is failed or restarted on what the caches
//! show, the API server is asked whether they have missed a change.

use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::Pod;
use kube::Resource;
use kube::api::{ApiResource, ListParams};
use trainyard_api::jobset::{JobSet, NAME_LABEL};
use trainyard_api::trainjob::TrainJobStatus;
use trainyard_lifecycle::Observed;

use super::{Pass, Setback};
use crate::cache::ResourceVersion;
use crate::client::Raw;
use crate::client::call;

impl Pass<'_> {
    /// The TrainJob needs no check, since its version is the precondition of the write.
    pub(super) async fn confirm(
        &self,
        observed: &Observed<'_>,
        old: &TrainJobStatus,
        new: &TrainJobStatus,
    ) -> Result<(), Setback> {
        let is_drastic = (new.is_finished() && !old.is_finished()) || new.stall_restarts() > old.stall_restarts();
        // A result of the JobSet's own is final, and one that seems gone has been asked for already.
        if !is_drastic || observed.own_jobset().is_none_or(|jobset| jobset.result().is_some()) {
            return Ok(());
        }
        let named = ListParams::default().fields(&format!("metadata.name={}", self.name));
        let labelled = ListParams::default().labels(&format!("{NAME_LABEL}={}", self.name));
        for (kind, selector, seen) in [
            (ApiResource::erase::<JobSet>(&()), &named, &self.caches.jobsets.sync),
            (ApiResource::erase::<Job>(&()), &labelled, &self.caches.jobs.sync),
            (ApiResource::erase::<Pod>(&()), &labelled, &self.caches.pods.sync),
        ] {
            let stored = call(self.cluster.any::<Raw<true>>(&kind, Some(self.namespace)).list(selector)).await?;
            if !stored.iter().all(|object| seen.has_reached(ResourceVersion::of(object.meta()))) {
                return Err(Setback::Outdated);
            }
        }
        Ok(())
    }
}
