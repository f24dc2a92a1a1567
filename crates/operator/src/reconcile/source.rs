//! Where a job's runtime comes from: its snapshot, or the cluster.

use std::sync::Arc;
use std::time::Duration;

use trainyard_api::jobset::JobSet;
use trainyard_api::reason::Reason;
use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::{ConditionType, TrainJob};
use trainyard_lifecycle::Cause;
use trainyard_plan::{ClusterContext, Problem, Severity, render, snapshot};

use super::config_map::Content;
use super::{Pass, Setback};

const CONTENT: Content = Content { what: "the job's copy of its runtime", if_refused: Reason::SnapshotRefused };

impl Pass<'_> {
    /// Renders the JobSet, and makes sure that the snapshot holds the runtime which it came from.
    pub(super) async fn prepare_jobset(&mut self, job: &TrainJob) -> Result<(JobSet, Arc<Runtime>), Setback> {
        let facts = self.lookup.facts(self.namespace).await?;
        // A JobSet that was deleted comes back as it was. Otherwise a mended runtime must get its chance.
        let again =
            job.status.as_ref().is_some_and(|it| it.jobset_uid.is_some() && !it.is(ConditionType::Misconfigured));
        if again {
            return rendered(job, self.pinned_runtime(job).await?, &facts);
        }
        let Some(runtime) = self.live_runtime(job).await? else {
            return rendered(job, self.runtime_in_snapshot(job).await?.ok_or_else(|| not_found(job))?, &facts);
        };
        let (jobset, runtime) = rendered(job, runtime, &facts)?;
        self.store_snapshot(job, &runtime).await?;
        Ok((jobset, runtime))
    }

    /// The runtime in the job's snapshot. A snapshot that was lost is taken again.
    pub(super) async fn pinned_runtime(&mut self, job: &TrainJob) -> Result<Arc<Runtime>, Setback> {
        if let Some(runtime) = self.runtime_in_snapshot(job).await? {
            return Ok(runtime);
        }
        let runtime = self.live_runtime(job).await?.ok_or_else(|| not_found(job))?;
        if render(job, &runtime, &self.lookup.facts(self.namespace).await?).jobset.is_some() {
            self.store_snapshot(job, &runtime).await?;
        }
        Ok(runtime)
    }

    async fn runtime_in_snapshot(&mut self, job: &TrainJob) -> Result<Option<Arc<Runtime>>, Setback> {
        if waits_for_runtime(job) && self.caches.config_maps.get(self.namespace, &snapshot::name(job)).is_none() {
            return Ok(None);
        }
        let Some(stored) = self.own_config_map(job, &snapshot::name(job), CONTENT).await? else { return Ok(None) };
        self.caches.config_map_contents.read(job, &stored).map(Some).map_err(|error| {
            let message = format!("ConfigMap {:?} cannot be used: {error}", snapshot::name(job));
            Setback::Blocked(Cause::plain(Reason::InvalidSnapshot, message))
        })
    }

    async fn live_runtime(&self, job: &TrainJob) -> Result<Option<Arc<Runtime>>, Setback> {
        let wanted = &job.spec.runtime_ref;
        if waits_for_runtime(job) && self.lookup.cached_runtime(self.namespace, wanted).is_none() {
            return Ok(None);
        }
        let found = self.lookup.runtime(self.namespace, wanted, Duration::ZERO).await?;
        found.map(|parsed| parsed.map(Arc::new)).transpose().map_err(|error| {
            let message = format!("the runtime cannot be read: {error}");
            Setback::Blocked(Cause::new(Reason::InvalidRuntime, message, "correct that field"))
        })
    }

    async fn store_snapshot(&mut self, job: &TrainJob, runtime: &Runtime) -> Result<(), Setback> {
        let new = self.caches.config_map_contents.write(job, runtime).map_err(|error| {
            let message = format!("the runtime cannot be copied: {error}");
            Setback::Blocked(Cause::new(Reason::InvalidRuntime, message, "simplify the runtime"))
        })?;
        self.store_config_map(job, new, CONTENT).await
    }
}

fn not_found(job: &TrainJob) -> Setback {
    Setback::Blocked(Cause::runtime_not_found(&job.spec.runtime_ref))
}

/// Such a job has asked the server once; from then on the watches tell it.
fn waits_for_runtime(job: &TrainJob) -> bool {
    job.status.as_ref().and_then(|it| it.diagnosis.as_ref()).is_some_and(|it| it.reason == Reason::RuntimeNotFound)
}

fn rendered(job: &TrainJob, runtime: Arc<Runtime>, facts: &ClusterContext) -> Result<(JobSet, Arc<Runtime>), Setback> {
    let plan = render(job, &runtime, facts);
    plan.jobset.map(|jobset| (jobset, runtime)).ok_or_else(|| Setback::Blocked(unrenderable(&plan.problems)))
}

/// The cause of a job that these problems keep from being rendered.
pub fn unrenderable(problems: &[Problem]) -> Cause {
    let fatal: Vec<_> = problems.iter().filter(|problem| problem.severity == Severity::Fatal).collect();
    let reason = fatal.first().map_or(Reason::InvalidTrainJob, |first| first.reason);
    let join = |text: fn(&Problem) -> String| fatal.iter().map(|it| text(it)).collect::<Vec<_>>().join(" | ");
    Cause::new(reason, join(Problem::to_string), join(|problem| problem.fix.clone()))
}
