//! Performs the actions that were decided. Every write for a job goes through [`Applier::apply`].

mod checks;
mod config_map;
mod jobset;
mod pod;
mod pod_group;
mod runtime;
mod secret;
mod status;

use std::time::Duration;

use futures::future;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::Resource;
use tokio::time::timeout;
use trainyard_api::trainjob::TrainJob;
use trainyard_lifecycle::JobSetFacts;
use trainyard_lifecycle::actions::{Action, Sequence};

pub(super) use self::runtime::set_finalizers;
use super::context::Context;
use super::error::{Failure, ReconcileError};
use super::job_state::JobState;
use crate::cache::{Caches, ResourceVersion, SyncState};
use crate::client::Cluster;
use crate::metrics::Metrics;

/// A reconcile waits this long for the watches to bring back its own writes.
const CACHE_TIMEOUT: Duration = Duration::from_secs(2);

/// Writes for one job, during one reconcile.
pub(super) struct Applier<'a> {
    cluster: &'a Cluster,
    caches: &'a Caches,
    metrics: &'a Metrics,
    /// The metadata of the TrainJob as it was observed.
    job: &'a ObjectMeta,
    /// The JobSet as the latest write left it.
    written_jobset: Option<JobSetFacts>,
    /// For each write, the cache that will show it and its resource version.
    writes: Vec<(&'a SyncState, ResourceVersion)>,
}

/// What came of the sequences of actions.
#[derive(Default)]
pub(super) struct Applied {
    pub jobset: Option<JobSetFacts>,
    /// The first failure that holds the job up.
    pub failure: Option<Failure>,
    pub deleted_job: bool,
}

impl<'a> Applier<'a> {
    pub fn new(context: &'a Context, job: &'a ObjectMeta) -> Self {
        let (cluster, caches) = (&context.lookup.cluster, &context.lookup.caches);
        Self { cluster, caches, metrics: &context.metrics, job, written_jobset: None, writes: Vec::new() }
    }

    pub async fn apply(&mut self, action: &Action<'_>, state: &mut JobState) -> Result<(), ReconcileError> {
        match action {
            Action::RequireCurrentJob => self.require_current_job().await,
            Action::RequireRecordedTrial => self.require_recorded_trial().await,
            Action::RequireCurrentCaches => self.require_current_caches().await,
            Action::RequireScheduler(scheduler) => self.require_scheduler(*scheduler).await,
            Action::RequireValidJobSet(jobset) => self.require_valid_jobset(jobset).await,
            Action::CreateJobSet(jobset) => self.create_jobset(jobset, state).await,
            Action::UpdateJobSet { jobset, suspend, placements } => {
                self.update_jobset(jobset, *suspend, placements).await
            }
            Action::SuspendOrDeleteJobs(jobset, jobs) => self.suspend_or_delete_jobs(jobset, jobs).await,
            Action::SetCountedRestarts(jobset, count) => self.set_counted_restarts(jobset, *count).await,
            Action::RestartJobSet(jobset) => self.restart_jobset(jobset).await,
            Action::GiveUpPod { name, uid } => self.give_up_pod(name, uid).await,
            Action::SetJobSetTtl(jobset, seconds) => self.set_jobset_ttl(jobset, *seconds).await,
            Action::DeleteJobSet(jobset) => self.delete_jobset(jobset).await,
            Action::DeleteJobs(jobs) => self.delete_jobs(jobs).await,
            Action::PromptGarbageCollector { jobset, owner_index, finalizers } => {
                self.prompt_garbage_collector(jobset, *owner_index, finalizers).await
            }
            Action::EnsureConfigMap(kind, config_map) => self.ensure_config_map(*kind, config_map).await,
            Action::LabelSnapshot(snapshot) => self.label_snapshot(snapshot).await,
            Action::CreateSshKeys(secret) => self.create_ssh_keys(secret, state).await,
            Action::RestoreSshKeys { secret, may_fail } => self.restore_ssh_keys(secret, *may_fail).await,
            Action::KeepLogs(secret) => self.keep_logs(secret).await,
            Action::EnsurePodGroup(scheduler, group) => self.ensure_pod_group(*scheduler, group).await,
            Action::DeletePodGroup(group) => self.delete_pod_group(group).await,
            Action::SetRuntimeFinalizers(change) => {
                runtime::hold(self.cluster, change, state).await;
                Ok(())
            }
            Action::DeleteTrainJob => self.delete_trainjob().await,
            Action::UpdateStatus { old, new } => self.update_status(old, new, state).await,
            Action::RecordEvent(event) => {
                self.record_event(event).await;
                Ok(())
            }
        }
    }

    /// A failure ends its own sequence, and is recorded in `state`. The other sequences are still applied.
    pub async fn apply_sequences(&mut self, sequences: &[Sequence<'_>], state: &mut JobState) -> Applied {
        let mut failure = None;
        for sequence in sequences {
            match self.apply_sequence(sequence, state).await {
                Ok(()) if sequence.actions.contains(&Action::DeleteTrainJob) => {
                    return Applied { deleted_job: true, ..Applied::default() };
                }
                Ok(()) => {}
                Err(error) => {
                    let cause = state.record_error(error);
                    if sequence.blocks_job {
                        failure.get_or_insert(Failure { cause });
                    }
                }
            }
        }
        Applied { jobset: self.written_jobset.take(), failure, deleted_job: false }
    }

    async fn apply_sequence(&mut self, sequence: &Sequence<'_>, state: &mut JobState) -> Result<(), ReconcileError> {
        for action in &sequence.actions {
            self.apply(action, state).await?;
        }
        sequence.obstacle.clone().map_or(Ok(()), |cause| Err(ReconcileError::of_obstacle(cause)))
    }

    /// Without this wait, the next reconcile could start from caches that lack these writes, and repeat them.
    pub async fn wait_for_caches(self) {
        let waits = self.writes.iter().map(|(cache, version)| cache.wait_for(*version));
        let _ = timeout(CACHE_TIMEOUT, future::join_all(waits)).await;
    }

    fn expect_in(&mut self, cache: &'a SyncState, written: &impl Resource) {
        self.writes.push((cache, ResourceVersion::of(written.meta())));
    }

    async fn delete_trainjob(&self) -> Result<(), ReconcileError> {
        self.cluster.delete::<TrainJob>(self.namespace(), self.name(), self.uid()).await?;
        tracing::info!("deleted the job, as its ttl-after-finished has passed");
        Ok(())
    }

    fn namespace(&self) -> &'a str {
        self.job.namespace.as_deref().unwrap_or_default()
    }

    fn name(&self) -> &'a str {
        self.job.name.as_deref().unwrap_or_default()
    }

    fn uid(&self) -> &'a str {
        self.job.uid.as_deref().unwrap_or_default()
    }
}
