//! Where a job's runtime comes from: its snapshot, or the cluster.

use std::sync::Arc;
use std::time::Duration;

use trainyard_api::jobset::JobSet;
use trainyard_api::reason::Reason;
use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::{ConditionType, Ownership, TrainJob};
use trainyard_lifecycle::actions::Snapshot;
use trainyard_lifecycle::{Cause, TrainJobFacts};
use trainyard_plan::{Problem, Severity, render, snapshot};

use crate::cache::Lookup;
use crate::reconcile::error::ReconcileError;

pub(super) struct RuntimeSource<'a> {
    pub lookup: &'a Lookup,
    pub facts: &'a TrainJobFacts,
    pub job: &'a TrainJob,
    /// This is set if the snapshot turns out to need a write.
    pub snapshot: &'a mut Snapshot,
}

impl RuntimeSource<'_> {
    /// Renders a new JobSet, and returns it with the runtime that it came from.
    pub async fn render(&mut self) -> Result<(JobSet, Arc<Runtime>), ReconcileError> {
        // A JobSet that was deleted comes back as it was. Otherwise a mended runtime must get its chance.
        let status = self.facts.status.as_ref();
        let had_jobset = status.is_some_and(|it| it.jobset_uid.is_some() && !it.is(ConditionType::Misconfigured));
        let live = if had_jobset { None } else { self.live().await? };
        let runtime = match &live {
            Some(runtime) => Arc::clone(runtime),
            None if had_jobset => self.pinned().await?,
            None => self.in_snapshot().await?.ok_or_else(|| self.not_found())?,
        };
        let plan = render(self.job, &runtime, &self.lookup.cluster_context(self.facts.namespace()).await?);
        let jobset = plan.jobset.ok_or_else(|| ReconcileError::Blocked(unrenderable(&plan.problems)))?;
        if live.is_some() {
            self.take_snapshot(&runtime)?;
        }
        Ok((jobset, runtime))
    }

    /// Returns the runtime in the job's snapshot. A snapshot that was lost is taken again.
    pub async fn pinned(&mut self) -> Result<Arc<Runtime>, ReconcileError> {
        if let Some(runtime) = self.in_snapshot().await? {
            return Ok(runtime);
        }
        let runtime = self.live().await?.ok_or_else(|| self.not_found())?;
        let cluster = self.lookup.cluster_context(self.facts.namespace()).await?;
        if render(self.job, &runtime, &cluster).jobset.is_some() {
            self.take_snapshot(&runtime)?;
        }
        Ok(runtime)
    }

    async fn in_snapshot(&mut self) -> Result<Option<Arc<Runtime>>, ReconcileError> {
        let (caches, namespace, name) =
            (&self.lookup.caches, self.facts.namespace(), snapshot::name(self.facts.name()));
        if self.waits_for_runtime() && caches.config_maps.get(namespace, &name).is_none() {
            return Ok(None);
        }
        let Some(stored) = self.lookup.config_map(namespace, &name).await? else { return Ok(None) };
        let ownership = self.facts.ownership_of(&stored.metadata);
        if ownership != Ownership::Own {
            return Err(ReconcileError::Refused(Cause::name_taken("ConfigMap", &name, ownership)));
        }
        if !stored.has_our_label {
            *self.snapshot = Snapshot::Unlabelled(stored.metadata.clone());
        }
        caches.config_map_contents.read(&self.facts.runtime_ref, &stored).map(Some).map_err(|error| {
            let message = format!("ConfigMap {name:?} cannot be used: {error}");
            ReconcileError::Blocked(Cause::plain(Reason::InvalidSnapshot, message))
        })
    }

    async fn live(&self) -> Result<Option<Arc<Runtime>>, ReconcileError> {
        let (namespace, wanted) = (self.facts.namespace(), &self.facts.runtime_ref);
        if self.waits_for_runtime() && self.lookup.cached_runtime(namespace, wanted).is_none() {
            return Ok(None);
        }
        let found = self.lookup.runtime(namespace, wanted, Duration::ZERO).await?;
        found.map(|parsed| parsed.map(Arc::new)).transpose().map_err(|error| {
            let message = format!("the runtime cannot be read: {error}");
            ReconcileError::Blocked(Cause::new(Reason::InvalidRuntime, message, "correct that field"))
        })
    }

    fn take_snapshot(&mut self, runtime: &Runtime) -> Result<(), ReconcileError> {
        let config_map = self.lookup.caches.config_map_contents.write(self.job, runtime).map_err(|error| {
            let message = format!("the runtime cannot be copied: {error}");
            ReconcileError::Blocked(Cause::new(Reason::InvalidRuntime, message, "simplify the runtime"))
        })?;
        *self.snapshot = Snapshot::New(config_map);
        Ok(())
    }

    fn not_found(&self) -> ReconcileError {
        ReconcileError::Blocked(Cause::runtime_not_found(&self.facts.runtime_ref))
    }

    /// Such a job has asked the API server once. From then on the watches tell it of a new runtime.
    fn waits_for_runtime(&self) -> bool {
        self.facts.diagnosis().is_some_and(|it| it.reason == Reason::RuntimeNotFound)
    }
}

/// The cause of a job that these problems keep from being rendered.
pub fn unrenderable(problems: &[Problem]) -> Cause {
    let fatal: Vec<_> = problems.iter().filter(|problem| problem.severity == Severity::Fatal).collect();
    let reason = fatal.first().map_or(Reason::InvalidTrainJob, |first| first.reason);
    let join = |text: fn(&Problem) -> String| fatal.iter().map(|it| text(it)).collect::<Vec<_>>().join(" | ");
    Cause::new(reason, join(Problem::to_string), join(|problem| problem.fix.clone()))
}
