//! Performs the action that was decided.

use std::borrow::Cow;

use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::jiff::Timestamp;
use kube::ResourceExt;
use serde_json::{Value, json};
use trainyard_api::jobset::JobSet;
use trainyard_api::pod::{Placements, PodTemplate};
use trainyard_api::podgroup::Scheduler;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::TrainJob;
use trainyard_lifecycle::{Action, ChildJob, JobSetFacts, expires_at};

use super::{Pass, Setback, View};
use crate::client::{call, parsed};

impl Pass<'_> {
    /// Leaves the JobSet in `view` as the action made it.
    pub(super) async fn perform(&mut self, action: Action, job: &TrainJob, view: &mut View<'_>) -> Result<(), Setback> {
        let refused = |doing| move |error| Setback::of_write(Reason::JobSetRefused, doing, error);
        let written: JobSet = match (action, view.jobset.as_deref()) {
            (Action::CreateJobSet, _) | (_, None) => {
                if self.pace.memory().may_have_run && !self.is_current(job).await? {
                    return Err(Setback::Outdated);
                }
                let (mut jobset, runtime) = self.prepare_jobset(job).await?;
                self.check_service(&JobSetFacts::from(&jobset))?;
                // Its groups would hold a share of the queue for as long as the JobSet is refused.
                if !jobset.is_suspended() && Scheduler::of(&runtime).is_some_and(Scheduler::reserves_for_idle_groups) {
                    self.cluster.dry_run_create(&jobset).await.map_err(refused("create the JobSet"))?;
                }
                Box::pin(self.provide(job, &runtime, &mut jobset)).await?;
                let created = self.cluster.create(&jobset).await.and_then(parsed).map_err(refused("create the JobSet"));
                self.pace.memory().may_have_run |= !matches!(created, Err(Setback::Refused(_)));
                created?
            }
            (Action::UpdateJobSet { suspend, placements }, Some(jobset)) => {
                if !suspend {
                    self.provide_to_run(job, jobset, &placements).await?;
                }
                let mut values = placement_values(jobset, placements);
                values.push(("/spec/suspend".into(), json!(suspend)));
                self.cluster.set(&jobset.metadata, values).await.map_err(refused("update the JobSet"))?
            }
            (Action::ReleaseTtl(seconds), Some(jobset)) => {
                let values = vec![("/spec/ttlSecondsAfterFinished".into(), json!(seconds))];
                self.cluster.set(&jobset.metadata, values).await?
            }
            (Action::DeleteJobs(children), Some(_)) => return self.delete_jobs(children).await,
            (Action::SuspendOrDeleteJobs(children), Some(jobset)) => {
                let suspended = self.cluster.set(&jobset.metadata, vec![("/spec/suspend".into(), json!(true))]).await;
                if suspended.as_ref().is_err_and(|error| !error.is_conflict()) {
                    self.delete_jobs(children).await?;
                }
                suspended.map_err(refused("update the JobSet"))?
            }
            (Action::DeleteJobSet, Some(jobset)) => {
                let uid = jobset.metadata.uid.clone().unwrap_or_default();
                self.cluster.delete::<JobSet>(self.namespace, self.name, &uid).await?;
                return Ok(());
            }
        };
        tracing::debug!(suspend = written.is_suspended(), "wrote the JobSet");
        self.expect_echo(&self.caches.jobsets.sync, &written);
        view.jobset = Some(Cow::Owned(JobSetFacts::from(&written)));
        Ok(())
    }

    async fn delete_jobs(&mut self, children: Vec<ChildJob>) -> Result<(), Setback> {
        let refused = |error| Setback::of_write(Reason::JobSetRefused, "delete a Job that is to be made again", error);
        for child in children {
            if let Some(job) =
                self.cluster.delete::<Job>(self.namespace, &child.name, &child.uid).await.map_err(refused)?
            {
                self.expect_echo(&self.caches.jobs.sync, &job);
            }
        }
        Ok(())
    }

    /// Deletes a finished job whose time has come, and returns whether it has.
    pub(super) async fn expire(&mut self, job: &TrainJob) -> Result<bool, Setback> {
        let Some(status) = job.status.as_ref().filter(|it| it.is_finished()) else { return Ok(false) };
        let Some(time) = expires_at(status, &self.settings(job)) else { return Ok(false) };
        if time > Timestamp::now() {
            self.look_again_at(time);
            return Ok(false);
        }
        if !self.is_current(job).await? {
            return Err(Setback::Outdated);
        }
        self.cluster.delete::<TrainJob>(self.namespace, self.name, &job.uid().unwrap_or_default()).await?;
        tracing::info!("deleted the job, as its ttl-after-finished has passed");
        Ok(true)
    }

    /// For a write that has no precondition on the job. A cache that is behind may not show that it has run or changed.
    pub(super) async fn is_current(&self, job: &TrainJob) -> Result<bool, Setback> {
        let stored = call(self.cluster.within::<TrainJob>(self.namespace).get_metadata_opt(self.name)).await?;
        Ok(stored.is_some_and(|it| it.resource_version() == job.resource_version()))
    }

    /// Pods that could never meet would only hold their GPUs.
    fn check_service(&self, jobset: &JobSetFacts) -> Result<(), Setback> {
        let service = self.caches.services.get(self.namespace, &jobset.service_name);
        service.and_then(|it| it.conflict_with(jobset)).map_or(Ok(()), |cause| Err(Setback::Refused(cause)))
    }
}

/// Names the five mutable fields and no others, so that JobSet cannot find an immutable one changed.
fn placement_values(jobset: &JobSetFacts, mut placements: Placements) -> Vec<(String, Value)> {
    let mut values = Vec::new();
    for (index, job) in jobset.replicated_jobs.iter().enumerate() {
        let Some(placement) = placements.remove(&job.name) else { continue };
        let mut pod = PodTemplate { metadata: job.pod_metadata.clone(), ..PodTemplate::default() };
        pod.place(placement);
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
