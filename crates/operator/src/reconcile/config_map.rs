//! The ConfigMaps that the operator keeps for a job.

use std::sync::Arc;

use k8s_openapi::api::core::v1::ConfigMap;
use kube::{Resource, ResourceExt};
use serde_json::json;
use trainyard_api::reason::Reason;
use trainyard_api::reporting;
use trainyard_api::trainjob::{Ownership, TrainJob, TrainJobStatus};
use trainyard_lifecycle::{Cause, JobSetFacts};
use trainyard_plan::config_map;

use super::{Pass, Setback};
use crate::cache::KeptConfigMap;
use crate::client::{CallError, set_through};

/// What a ConfigMap is for.
#[derive(Clone, Copy)]
pub(super) struct Content {
    pub what: &'static str,
    pub if_refused: Reason,
}

const AUTHORITY: Content =
    Content { what: "the job's copy of the operator's authority", if_refused: Reason::SnapshotRefused };

impl Pass<'_> {
    /// One that lacks our label, as Kubeflow Trainer's do, gets it, and is cached from then on.
    pub(super) async fn own_config_map(
        &mut self,
        job: &TrainJob,
        name: &str,
        content: Content,
    ) -> Result<Option<Arc<KeptConfigMap>>, Setback> {
        let Some(stored) = self.lookup.config_map(self.namespace, name).await? else { return Ok(None) };
        let ownership = job.ownership_of(&stored.metadata);
        if ownership != Ownership::Own {
            return Err(Setback::Refused(Cause::name_taken("ConfigMap", name, ownership)));
        }
        if stored.has_our_label {
            return Ok(Some(stored));
        }
        let mut labels = stored.metadata.labels.clone().unwrap_or_default();
        labels.insert(config_map::LABEL.0.into(), config_map::LABEL.1.into());
        let labelled = self.cluster.set(&stored.metadata, vec![("/metadata/labels".into(), json!(labels))]).await;
        Ok(Some(Arc::new(self.caches.config_map_contents.keep(self.wrote_config_map(labelled, content)?))))
    }

    pub(super) async fn store_config_map(
        &mut self,
        job: &TrainJob,
        new: ConfigMap,
        content: Content,
    ) -> Result<(), Setback> {
        // A new job has none, so it is cheaper to try than to ask.
        if self.caches.config_maps.get(self.namespace, &new.name_any()).is_none() {
            match self.cluster.create(&new).await {
                Err(error) if error.is_conflict() => {}
                created => return self.wrote_config_map(created, content).map(drop),
            }
        }
        let written = match self.own_config_map(job, &new.name_any(), content).await? {
            Some(old) if *old.data == new.data => return Ok(()),
            Some(old) => {
                let api = self.cluster.unparsed::<ConfigMap>(Some(self.namespace));
                set_through(&api, &old.metadata, vec![("/data".into(), json!(new.data))]).await
            }
            None => self.cluster.create(&new).await,
        };
        self.wrote_config_map(written, content).map(drop)
    }

    fn wrote_config_map<K: Resource>(&mut self, written: Result<K, CallError>, content: Content) -> Result<K, Setback> {
        let refused = |error| Setback::of_write(content.if_refused, &format!("store {}", content.what), error);
        written.map_err(refused).inspect(|written| self.expect_echo(&self.caches.config_maps.sync, written))
    }

    /// Lets pods that report their progress trust the operator. They cannot start without it, so it goes by the JobSet
    /// and not by the feature gate, which may have changed since.
    pub(super) async fn share_authority(
        &mut self,
        job: &TrainJob,
        jobset: Option<&JobSetFacts>,
    ) -> Result<(), Setback> {
        let is_needed = jobset.map_or(self.lookup.defaults.status_server().is_some(), |it| it.can_report);
        if !is_needed || job.spec.suspend || job.status.as_ref().is_some_and(TrainJobStatus::is_finished) {
            return Ok(());
        }
        let shared = match self.certificate.authorities() {
            Some(authorities) => {
                let data = (reporting::AUTHORITY_KEY, authorities);
                let new =
                    config_map::owned_by(job, reporting::authority_name(self.name), [(data.0.into(), data.1)].into());
                self.store_config_map(job, new, AUTHORITY).await
            }
            None => Err(Setback::Unanswered(Cause::new(
                Reason::ClusterUnavailable,
                "the operator has no certificate yet for the job's progress reports",
                "ask the cluster's admins to read the operator's log",
            ))),
        };
        // A job that runs has graver things to be done for it.
        match shared {
            Err(setback) if jobset.is_some_and(|it| !it.is_suspended()) => _ = self.note(&setback),
            other => other?,
        }
        Ok(())
    }
}
