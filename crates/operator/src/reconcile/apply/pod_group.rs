//! The writes to a job's PodGroups.

use kube::api::{DeleteParams, ListParams};
use kube::{Api, ResourceExt};
use trainyard_api::podgroup::{PodGroup, Scheduler};
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::Ownership;
use trainyard_lifecycle::Cause;
use trainyard_lifecycle::actions::StoredPodGroup;

use super::Applier;
use crate::client::{CallError, Raw, call, delete_through, set_through};
use crate::reconcile::error::ReconcileError;

const MAKING: &str = "make the job's PodGroup";

impl Applier<'_> {
    pub(super) async fn require_scheduler(&self, scheduler: Scheduler) -> Result<(), ReconcileError> {
        let listed = call(self.pod_groups(scheduler).list_metadata(&ListParams::default().limit(1))).await;
        listed.map(drop).map_err(|error| refusal(scheduler, MAKING, error))
    }

    pub(super) async fn ensure_pod_group(
        &mut self,
        scheduler: Scheduler,
        group: &PodGroup,
    ) -> Result<(), ReconcileError> {
        let (kind, name) = (scheduler.resource(), group.name_any());
        let refused = |error| refusal(scheduler, MAKING, error);
        let written = if let Some(stored) = call(self.pod_groups(scheduler).get_opt(&name)).await.map_err(refused)? {
            // A group that is being deleted is of no more use than someone else's.
            let ownership = Ownership::of(&stored.metadata, self.job);
            if ownership != Ownership::Own || stored.metadata.deletion_timestamp.is_some() {
                return Err(ReconcileError::Refused(Cause::name_taken("PodGroup", &name, ownership)));
            }
            let wanted = group.data["spec"].as_object().into_iter().flatten();
            let changed = wanted.filter(|(field, value)| stored.data["spec"][field] != **value);
            let values: Vec<_> = changed.map(|(field, value)| (format!("/spec/{field}"), value.clone())).collect();
            if values.is_empty() {
                return Ok(());
            }
            set_through(&self.cluster.any::<Raw>(&kind, Some(self.namespace())), &stored.metadata, values).await
        } else {
            self.cluster.create_as(&kind, group).await
        };
        self.expect_in(&self.caches.pod_groups(scheduler).sync, &written.map_err(refused)?);
        Ok(())
    }

    pub(super) async fn delete_pod_group(&self, group: &StoredPodGroup) -> Result<(), ReconcileError> {
        let api = self.pod_groups(group.scheduler);
        let deleted = delete_through(&api, &group.name, &group.uid, DeleteParams::background()).await;
        deleted.map(drop).map_err(|error| refusal(group.scheduler, "delete the job's PodGroup", error))
    }

    fn pod_groups(&self, scheduler: Scheduler) -> Api<PodGroup> {
        self.cluster.any(&scheduler.resource(), Some(self.namespace()))
    }
}

fn refusal(scheduler: Scheduler, doing: &str, error: CallError) -> ReconcileError {
    if !error.is_not_found() {
        return ReconcileError::of_write(Reason::CompanionRefused, doing, error);
    }
    let message =
        format!("the runtime's podGroupPolicy needs {scheduler}, and the cluster has no CRD {}", scheduler.crd_name());
    ReconcileError::Refused(Cause::plain(Reason::GangSchedulerNotInstalled, message))
}
