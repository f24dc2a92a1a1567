//! Makes and deletes a job's PodGroups.

use kube::ResourceExt;
use kube::api::{DeleteParams, ListParams};
use trainyard_api::podgroup::{PodGroup, Scheduler, is_named_for};
use trainyard_api::reason::Reason;
use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::{Ownership, TrainJob};
use trainyard_lifecycle::{Cause, JobSetFacts, Observed};

use super::companions::must_own;
use super::{Pass, Setback};
use crate::client::Raw;
use crate::client::{CallError, call, delete_through, set_through};

/// The job's own groups that its pods name.
pub(super) fn named_groups(jobset: &JobSetFacts) -> impl Iterator<Item = (Scheduler, &str)> {
    let pods = jobset.replicated_jobs.iter().map(|job| &job.pod_metadata);
    let named = pods.flat_map(|pod| Scheduler::ALL.into_iter().filter_map(|it| Some((it, it.group_of(pod)?))));
    named.filter(|(_, group)| is_named_for(group, jobset.metadata.name.as_deref().unwrap_or_default()))
}

fn refusal(scheduler: Scheduler, doing: &str, error: CallError) -> Setback {
    if error.code() != Some(404) {
        return Setback::of_write(Reason::CompanionRefused, doing, error);
    }
    let message =
        format!("the runtime's podGroupPolicy needs {scheduler}, and the cluster has no CRD {}", scheduler.crd_name());
    Setback::Refused(Cause::plain(Reason::GangSchedulerNotInstalled, message))
}

impl Pass<'_> {
    pub(super) async fn provide_pod_groups(
        &mut self,
        job: &TrainJob,
        runtime: &Runtime,
        groups: Vec<PodGroup>,
        is_suspended: bool,
    ) -> Result<(), Setback> {
        let Some(scheduler) = Scheduler::of(runtime) else { return Ok(()) };
        let (kind, refused) = (scheduler.resource(), |error| refusal(scheduler, "make the job's PodGroup", error));
        let api = self.cluster.any::<PodGroup>(&kind, Some(self.namespace));
        if is_suspended && scheduler.reserves_for_idle_groups() {
            // The job learns now, and not after its time in a queue, that it could not start.
            return call(api.list_metadata(&ListParams::default().limit(1))).await.map(drop).map_err(refused);
        }
        // The one with `minResources` sorts first, and must not be left alone by a refusal of another.
        for group in groups.into_iter().rev() {
            let written = if let Some(stored) = call(api.get_opt(&group.name_any())).await.map_err(refused)? {
                must_own(job, "PodGroup", &stored.metadata)?;
                let wanted = group.data["spec"].as_object().into_iter().flatten();
                let changed = wanted.filter(|(field, value)| stored.data["spec"][field] != **value);
                let values: Vec<_> = changed.map(|(field, value)| (format!("/spec/{field}"), value.clone())).collect();
                if values.is_empty() {
                    continue;
                }
                set_through(&self.cluster.any::<Raw>(&kind, Some(self.namespace)), &stored.metadata, values).await
            } else {
                self.cluster.create_as(&kind, &group).await
            };
            self.expect_echo(&self.caches.pod_groups(scheduler).sync, &written.map_err(refused)?);
        }
        Ok(())
    }

    pub(super) fn lacks_pod_group(&self, jobset: &JobSetFacts) -> bool {
        named_groups(jobset)
            .any(|(scheduler, name)| self.caches.pod_groups(scheduler).get(self.namespace, name).is_none())
    }

    /// Gives a suspended or finished job's share of its queue back.
    pub(super) async fn release_pod_groups(&self, observed: &Observed<'_>) -> Result<(), Setback> {
        let is_suspended = observed.job.spec.suspend && observed.own_jobset().is_none_or(JobSetFacts::is_suspended);
        let is_idle = is_suspended || observed.was_finished();
        for scheduler in Scheduler::ALL.into_iter().filter(|it| is_idle && it.reserves_for_idle_groups()) {
            for group in
                self.caches.pod_groups(scheduler).owned_by(self.namespace, observed.job.metadata.uid.as_deref())
            {
                let is_due = observed.job.ownership_of(&group) == Ownership::Own && group.deletion_timestamp.is_none();
                let Some((name, uid)) = group.name.as_ref().zip(group.uid.as_ref()).filter(|_| is_due) else {
                    continue;
                };
                let api = self.cluster.any::<PodGroup>(&scheduler.resource(), Some(self.namespace));
                let deleted = delete_through(&api, name, uid, DeleteParams::background()).await;
                deleted.map_err(|error| refusal(scheduler, "delete the job's PodGroup", error))?;
            }
        }
        Ok(())
    }
}
