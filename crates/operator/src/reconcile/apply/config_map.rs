//! The writes to a job's ConfigMaps.

use k8s_openapi::api::core::v1::ConfigMap;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::ResourceExt;
use serde_json::{Value, json};
use trainyard_api::metadata::has_label;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::Ownership;
use trainyard_lifecycle::Cause;
use trainyard_lifecycle::actions::ConfigMapKind;
use trainyard_plan::config_map::LABEL;

use super::Applier;
use crate::client::{CallError, Raw, call, set_through};
use crate::reconcile::error::ReconcileError;

impl Applier<'_> {
    pub(super) async fn ensure_config_map(
        &mut self,
        kind: ConfigMapKind,
        new: &ConfigMap,
    ) -> Result<(), ReconcileError> {
        let name = new.name_any();
        let cached = self.caches.config_maps.get(self.namespace(), &name);
        if let Some(own) =
            cached.as_ref().filter(|it| it.has_our_label && Ownership::of(&it.metadata, self.job) == Ownership::Own)
        {
            return self.patch_config_map(kind, &own.metadata, vec![("/data".into(), json!(new.data))]).await;
        }
        // A new job has none, so it is cheaper to try than to ask.
        if cached.is_none() {
            match self.cluster.create(new).await {
                Err(error) if error.is_conflict() => {}
                created => return self.wrote_config_map(kind, created),
            }
        }
        let Some(stored) = call(self.cluster.within::<ConfigMap>(self.namespace()).get_opt(&name)).await? else {
            let created = self.cluster.create(new).await;
            return self.wrote_config_map(kind, created);
        };
        let ownership = Ownership::of(&stored.metadata, self.job);
        if ownership != Ownership::Own {
            return Err(ReconcileError::Refused(Cause::name_taken("ConfigMap", &name, ownership)));
        }
        let mut values = Vec::new();
        if !has_label(&stored.metadata, LABEL) {
            values.push(our_label(&stored.metadata));
        }
        if stored.data != new.data {
            values.push(("/data".into(), json!(new.data)));
        }
        if values.is_empty() { Ok(()) } else { self.patch_config_map(kind, &stored.metadata, values).await }
    }

    pub(super) async fn label_snapshot(&mut self, snapshot: &ObjectMeta) -> Result<(), ReconcileError> {
        self.patch_config_map(ConfigMapKind::Snapshot, snapshot, vec![our_label(snapshot)]).await
    }

    async fn patch_config_map(
        &mut self,
        kind: ConfigMapKind,
        stored: &ObjectMeta,
        values: Vec<(String, Value)>,
    ) -> Result<(), ReconcileError> {
        let written = set_through(&self.cluster.unparsed::<ConfigMap>(Some(self.namespace())), stored, values).await;
        self.wrote_config_map(kind, written)
    }

    fn wrote_config_map(&mut self, kind: ConfigMapKind, written: Result<Raw, CallError>) -> Result<(), ReconcileError> {
        let (doing, if_refused) = match kind {
            ConfigMapKind::Snapshot => ("store the job's copy of its runtime", Reason::SnapshotRefused),
            ConfigMapKind::Authority => ("store the job's copy of the operator's authority", Reason::SnapshotRefused),
            ConfigMapKind::Probe => ("store the job's probe", Reason::CompanionRefused),
            ConfigMapKind::Hostfile => ("store the job's hostfile", Reason::CompanionRefused),
            ConfigMapKind::DefaultEnv => ("store the job's default variables", Reason::CompanionRefused),
        };
        let written = written.map_err(|error| ReconcileError::of_write(if_refused, doing, error))?;
        self.expect_in(&self.caches.config_maps.sync, &written);
        Ok(())
    }
}

/// Kubeflow Trainer's ConfigMaps lack the label by which the operator watches its own.
fn our_label(stored: &ObjectMeta) -> (String, Value) {
    let mut labels = stored.labels.clone().unwrap_or_default();
    labels.insert(LABEL.0.into(), LABEL.1.into());
    ("/metadata/labels".into(), json!(labels))
}
