//! The writes to a JobSet and to its Jobs.

use std::borrow::Cow;

use k8s_openapi::api::batch::v1::Job;
use serde_json::{Value, json};
use trainyard_api::jobset::JobSet;
use trainyard_api::pod::{Placements, PodTemplate};
use trainyard_api::reason::Reason;
use trainyard_lifecycle::{ChildJob, JobSetFacts};

use super::Applier;
use crate::client::{CallError, parsed};
use crate::reconcile::error::ReconcileError;
use crate::reconcile::job_state::JobState;
use crate::reconcile::ssh_keys;

fn refused(doing: &str) -> impl FnOnce(CallError) -> ReconcileError {
    move |error| ReconcileError::of_write(Reason::JobSetRefused, doing, error)
}

/// The tests of a patch which must fail if the JobSet has been replaced or has restarted.
fn same_attempt(jobset: &JobSetFacts) -> [(&'static str, Value); 2] {
    [("/metadata/uid", json!(jobset.metadata.uid)), ("/status/restarts", json!(jobset.restarts()))]
}

impl Applier<'_> {
    pub(super) async fn require_valid_jobset(&self, jobset: &JobSet) -> Result<(), ReconcileError> {
        self.cluster.dry_run_create(jobset).await.map_err(refused("create the JobSet"))
    }

    pub(super) async fn create_jobset(&mut self, jobset: &JobSet, state: &mut JobState) -> Result<(), ReconcileError> {
        let mut jobset = Cow::Borrowed(jobset);
        if let Some(names) = &state.ssh_secret {
            ssh_keys::mount(jobset.to_mut(), names, self.uid());
        }
        let created = self.cluster.create(&*jobset).await.and_then(parsed).map_err(refused("create the JobSet"));
        // A request that went unanswered may still have been carried out.
        state.may_have_run |= !matches!(created, Err(ReconcileError::Refused(_)));
        self.wrote_jobset(&created?);
        Ok(())
    }

    pub(super) async fn update_jobset(
        &mut self,
        jobset: &JobSetFacts,
        suspend: bool,
        placements: &Placements,
    ) -> Result<(), ReconcileError> {
        let mut values = placement_values(jobset, placements);
        values.push(("/spec/suspend".into(), json!(suspend)));
        let written = self.cluster.set(&jobset.metadata, values).await.map_err(refused("update the JobSet"))?;
        self.wrote_jobset(&written);
        Ok(())
    }

    pub(super) async fn suspend_or_delete_jobs(
        &mut self,
        jobset: &JobSetFacts,
        jobs: &[ChildJob],
    ) -> Result<(), ReconcileError> {
        let suspended = self.update_jobset(jobset, true, &Placements::new()).await;
        if !matches!(suspended, Ok(()) | Err(ReconcileError::Outdated)) {
            self.delete_jobs(jobs).await?;
        }
        suspended
    }

    pub(super) async fn set_counted_restarts(
        &mut self,
        jobset: &JobSetFacts,
        count: i32,
    ) -> Result<(), ReconcileError> {
        let tests = same_attempt(jobset);
        let values = [("/status/restartsCountTowardsMax", json!(count))];
        let written = self.cluster.set_in_status((self.namespace(), jobset.name()), &tests, &values).await;
        // If this write fails, JobSet restarts the job once more, and is then suspended.
        self.wrote_jobset(&written.map_err(ReconcileError::Incidental)?);
        Ok(())
    }

    /// If this write fails, JobSet restarts the job once the pod has ended.
    pub(super) async fn restart_jobset(&mut self, jobset: &JobSetFacts) -> Result<(), ReconcileError> {
        let tests = same_attempt(jobset);
        let values = [("/status/restarts", json!(jobset.restarts().saturating_add(1)))];
        let written = self.cluster.set_in_status((self.namespace(), jobset.name()), &tests, &values).await;
        self.wrote_jobset(&written.map_err(ReconcileError::Incidental)?);
        Ok(())
    }

    pub(super) async fn set_jobset_ttl(&mut self, jobset: &JobSetFacts, seconds: i32) -> Result<(), ReconcileError> {
        let values = vec![("/spec/ttlSecondsAfterFinished".into(), json!(seconds))];
        let written = self.cluster.set(&jobset.metadata, values).await?;
        self.wrote_jobset(&written);
        Ok(())
    }

    pub(super) async fn delete_jobset(&self, jobset: &JobSetFacts) -> Result<(), ReconcileError> {
        let uid = jobset.metadata.uid.as_deref().unwrap_or_default();
        self.cluster.delete::<JobSet>(self.namespace(), jobset.name(), uid).await?;
        Ok(())
    }

    pub(super) async fn delete_jobs(&mut self, jobs: &[ChildJob]) -> Result<(), ReconcileError> {
        for job in jobs {
            let deleted = self.cluster.delete::<Job>(self.namespace(), &job.name, &job.uid).await;
            if let Some(job) = deleted.map_err(refused("delete a Job that is to be made again"))? {
                self.expect_in(&self.caches.jobs.sync, &job);
            }
        }
        Ok(())
    }

    pub(super) async fn prompt_garbage_collector(
        &mut self,
        jobset: &JobSetFacts,
        owner_index: usize,
        finalizers: &[&str],
    ) -> Result<(), ReconcileError> {
        let values = vec![
            (format!("/metadata/ownerReferences/{owner_index}/blockOwnerDeletion"), json!(false)),
            ("/metadata/finalizers".into(), json!(finalizers)),
        ];
        match self.cluster.set::<JobSet>(&jobset.metadata, values).await {
            Err(error) if error.is_not_found() => {}
            written => self.expect_in(&self.caches.jobsets.sync, &written?),
        }
        Ok(())
    }

    fn wrote_jobset(&mut self, written: &JobSet) {
        tracing::debug!(suspend = written.is_suspended(), "wrote the JobSet");
        self.expect_in(&self.caches.jobsets.sync, written);
        self.written_jobset = Some(written.into());
    }
}

/// Names the five mutable fields and no others, so that JobSet cannot find an immutable one changed.
fn placement_values(jobset: &JobSetFacts, placements: &Placements) -> Vec<(String, Value)> {
    let mut values = Vec::new();
    for (index, job) in jobset.replicated_jobs.iter().enumerate() {
        let Some(placement) = placements.get(&job.name) else { continue };
        let mut pod = PodTemplate { metadata: job.pod_metadata.clone(), ..PodTemplate::default() };
        pod.place(placement.clone());
        let fields = [
            ("metadata", json!(pod.metadata)),
            ("spec/nodeSelector", json!(pod.spec.node_selector)),
            ("spec/tolerations", json!(pod.spec.tolerations)),
            ("spec/schedulingGates", json!(pod.spec.scheduling_gates)),
        ];
        let template = format!("/spec/replicatedJobs/{index}/template/spec/template");
        values.extend(fields.map(|(field, value)| (format!("{template}/{field}"), value)));
    }
    values
}
