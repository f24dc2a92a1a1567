//! Gathers what a decision needs, from the caches wherever they can be trusted.

use std::borrow::Cow;
use std::sync::Arc;

use trainyard_api::pod::Placements;
use trainyard_api::trainjob::{Ownership, TrainJob};
use trainyard_lifecycle::{Cause, ChildJob, JobSetFacts, Observed};

use super::{Pass, Setback};
use crate::cache::trim::{self, Parsed};

/// A job's surroundings.
pub(super) struct View<'a> {
    pub jobset: Option<Cow<'a, JobSetFacts>>,
    children: Vec<ChildJob>,
    placements: Option<Placements>,
}

impl View<'_> {
    pub fn observed<'a>(&'a self, job: &'a TrainJob, obstacle: Option<&'a Cause>) -> Observed<'a> {
        let (jobset, placements) = (self.jobset.as_deref(), self.placements.as_ref());
        Observed { job, jobset, children: &self.children, placements, obstacle }
    }
}

impl Pass<'_> {
    pub(super) async fn find_jobset(&self, job: &TrainJob) -> Result<Option<Arc<Parsed<JobSetFacts>>>, Setback> {
        let cached = self.caches.jobsets.get(self.namespace, self.name);
        let is_own = matches!(cached.as_deref(), Some(Ok(it)) if job.ownership_of(&it.metadata) == Ownership::Own);
        let under_way = job.status.as_ref().is_some_and(|status| status.has_started() && !status.is_finished());
        if is_own || !under_way {
            return Ok(cached);
        }
        // The job is about to fail for good, which is too much to rest on a cache that may be behind.
        let stored = self.cluster.find(Some(self.namespace), self.name).await?;
        Ok(stored.map(trim::jobset).map(Arc::new))
    }

    pub(super) fn view<'a>(&self, job: &TrainJob, jobset: Option<&'a JobSetFacts>) -> View<'a> {
        let mut view = View { jobset: jobset.map(Cow::Borrowed), children: Vec::new(), placements: None };
        view.children =
            view.observed(job, None).own_jobset().map(|own| self.caches.children_of(own)).unwrap_or_default();
        view
    }

    /// Only a suspended JobSet can be moved, so a running job needs neither its snapshot nor its runtime.
    pub(super) async fn find_placements(&mut self, job: &TrainJob, view: &mut View<'_>) -> Result<(), Setback> {
        let observed = view.observed(job, None);
        if observed.own_jobset().is_some_and(JobSetFacts::is_suspended) && !observed.was_finished() {
            view.placements = Some(trainyard_plan::placements(job, &*self.pinned_runtime(job).await?));
        }
        Ok(())
    }
}
