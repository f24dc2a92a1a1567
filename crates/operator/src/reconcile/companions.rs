//! Sees to it that a job has its SSH keys, its hostfile and its PodGroups before its pods need them.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use trainyard_api::jobset::{JobSet, NODE_JOBS_ANNOTATION};
use trainyard_api::pod::Placements;
use trainyard_api::reason::Reason;
use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::{Ownership, State, TrainJob};
use trainyard_lifecycle::{Cause, JobSetFacts, Observed};
use trainyard_plan::{default_env_maps, hostfile_name, owned_objects};

use super::config_map::Content;
use super::pod_groups::named_groups;
use super::{Pass, Setback};
use crate::client::call;

const HOSTFILE: Content = Content { what: "the job's hostfile", if_refused: Reason::CompanionRefused };
const DEFAULT_ENV: Content = Content { what: "the job's default variables", if_refused: Reason::CompanionRefused };

fn is_mpi(jobset: &JobSetFacts) -> bool {
    jobset.metadata.annotations.as_ref().is_some_and(|it| it.contains_key(NODE_JOBS_ANNOTATION))
}

impl Pass<'_> {
    /// `jobset` is whole, and as it is about to be. One that is yet to be created is pointed at the job's keys.
    pub(super) async fn provide(
        &mut self,
        job: &TrainJob,
        runtime: &Runtime,
        jobset: &mut JobSet,
    ) -> Result<(), Setback> {
        let companions = owned_objects(job, runtime, jobset);
        if let Some(secret) = companions.ssh_keys {
            self.provide_keys(job, secret, jobset).await?;
        }
        if let Some(hostfile) = companions.hostfile {
            self.store_config_map(job, hostfile, HOSTFILE).await?;
        }
        self.provide_default_env(job, jobset).await?;
        // Last, as they may hold a share of a queue.
        self.provide_pod_groups(job, runtime, companions.pod_groups, jobset.is_suspended()).await
    }

    async fn provide_default_env(&mut self, job: &TrainJob, whole: &JobSet) -> Result<(), Setback> {
        for config_map in default_env_maps(job, &whole.spec) {
            self.store_config_map(job, config_map, DEFAULT_ENV).await?;
        }
        Ok(())
    }

    /// For a JobSet that exists, and is to run with these new placements.
    pub(super) async fn provide_to_run(
        &mut self,
        job: &TrainJob,
        cached: &JobSetFacts,
        placements: &Placements,
    ) -> Result<(), Setback> {
        if !is_mpi(cached) && named_groups(cached).next().is_none() {
            return Ok(());
        }
        let runtime = self.pinned_runtime(job).await?;
        if !runtime.spec.needs_owned_objects() {
            return Ok(());
        }
        // The cached one lacks its containers.
        let mut jobset = call(self.cluster.within::<JobSet>(self.namespace).get(self.name)).await?;
        jobset.spec.suspend = Some(false);
        for replicated in &mut jobset.spec.replicated_jobs {
            if let Some(placement) = placements.get(&replicated.name) {
                replicated.template.spec.template.place(placement.clone());
            }
        }
        // Boxed, so that the many looks which never get here stay small.
        Box::pin(self.provide(job, &runtime, &mut jobset)).await
    }

    /// Makes again what was deleted from under a job that is free to run.
    pub(super) async fn restore_companions(&mut self, observed: &Observed<'_>) -> Result<(), Setback> {
        let is_free = |it: &&JobSetFacts| !it.is_suspended() && it.result().is_none() && !observed.was_finished();
        let (job, Some(jobset)) = (observed.job, observed.own_jobset().filter(is_free)) else { return Ok(()) };
        let status = job.status.as_ref();
        // Secrets are not watched. A pod that lacks one brings the first reason, and a failure to make it the others.
        let reason = status.and_then(|it| it.diagnosis.as_ref()).map(|it| it.reason);
        if reason == Some(Reason::ConfigMapNotFound) {
            let whole = call(self.cluster.within::<JobSet>(self.namespace).get(self.name)).await?;
            Box::pin(self.provide_default_env(job, &whole)).await?;
        }
        let may_lack_files = || {
            matches!(
                reason,
                Some(
                    Reason::SecretNotFound
                        | Reason::CompanionRefused
                        | Reason::NameConflict
                        | Reason::ClusterUnavailable
                )
            ) || self.caches.config_maps.get(self.namespace, &hostfile_name(job)).is_none()
        };
        if !((is_mpi(jobset) && may_lack_files()) || self.lacks_pod_group(jobset)) {
            return Ok(());
        }
        match self.provide_to_run(job, jobset, &Placements::new()).await {
            // Pods that run have no more need of them.
            Err(setback) if status.is_some_and(|it| it.state == Some(State::Running)) => _ = self.note(&setback),
            other => other?,
        }
        Ok(())
    }
}

/// An object that is being deleted is of no more use than someone else's.
pub(super) fn must_own(job: &TrainJob, kind: &str, stored: &ObjectMeta) -> Result<(), Setback> {
    match job.ownership_of(stored) {
        Ownership::Own if stored.deletion_timestamp.is_none() => Ok(()),
        ownership => {
            Err(Setback::Refused(Cause::name_taken(kind, stored.name.as_deref().unwrap_or_default(), ownership)))
        }
    }
}
