//! The objects that a job has, and those that it should have.

use std::sync::Arc;

use k8s_openapi::api::core::v1::ConfigMap;
use k8s_openapi::jiff::Timestamp;
use tokio::sync::SemaphorePermit;
use trainyard_api::pod::Placements;
use trainyard_api::podgroup::Scheduler;
use trainyard_api::runtime::Runtime;
use trainyard_api::settings::Settings;
use trainyard_api::trainjob::{Ownership, TrainJobSpec};
use trainyard_api::{StringMap, probe, reporting};
use trainyard_lifecycle::actions::{Desired, Inputs, Stored, StoredPodGroup, wanted};
use trainyard_lifecycle::{Cause, ChildJob, JobSetChange, JobSetFacts, Observed, TrainJobFacts, decide_without_pods};
use trainyard_plan::{config_map, hostfile_name, probe_files};

use super::render::Renderer;
use super::settings::settings;
use crate::cache::Caches;
use crate::cache::trim::{self, Parsed};
use crate::reconcile::context::Context;
use crate::reconcile::error::{Failure, ReconcileError};
use crate::reconcile::job_state::JobState;

pub struct Objects<'a> {
    job: &'a TrainJobFacts,
    jobset: Option<Arc<Parsed<JobSetFacts>>>,
    children: Vec<ChildJob>,
    placements: Option<Placements>,
    jobset_change: Option<JobSetChange>,
    pub(super) settings: Settings,
    live_runtime: Option<Arc<Parsed<Runtime>>>,
    stored: Stored,
    desired: Desired,
    /// This is held for as long as `desired` may hold a long script.
    permit: Option<SemaphorePermit<'a>>,
    /// The first failure that holds the job up.
    failure: Option<Failure>,
}

/// `spec` is the job's, if it is cached. Only what the next change needs is rendered.
pub async fn objects<'a>(
    context: &'a Context,
    job: &'a TrainJobFacts,
    spec: Option<&'a TrainJobSpec>,
    state: &mut JobState,
) -> Result<Objects<'a>, ReconcileError> {
    let lookup = &context.lookup;
    let jobset = find_jobset(context, job).await?;
    let live_runtime = lookup.cached_runtime(job.namespace(), &job.runtime_ref);
    let mut objects = Objects {
        job,
        jobset,
        children: Vec::new(),
        placements: None,
        jobset_change: None,
        settings: settings(lookup, job, live_runtime.as_deref().and_then(|it| it.as_ref().ok()), state),
        live_runtime,
        stored: stored(&lookup.caches, job),
        desired: Desired::default(),
        permit: None,
        failure: None,
    };
    if objects.jobset_error().is_some() {
        return Ok(objects);
    }
    if let Some(own) = objects.observed().own_jobset() {
        objects.children = lookup.caches.children_of(own);
        state.may_have_run = true;
    }

    let mut renderer = Renderer::new(context, job, spec);
    let result = objects.render(&mut renderer, state).await;
    (objects.desired, objects.permit) = renderer.finish();
    if let Err((error, blocks_job)) = result {
        objects.desired.is_incomplete = true;
        let failure = Failure { cause: state.record_error(error) };
        objects.failure = blocks_job.then_some(failure);
    }
    // Existing pods cannot start without the authority, so their JobSet counts, and not today's feature gate.
    let has_server = lookup.defaults.status_server(&job.metadata).is_some();
    objects.desired.reports_progress = objects.observed().jobset.map_or(has_server, |it| it.can_report);
    if objects.desired.reports_progress {
        objects.desired.authority = authority(context, job);
    }
    objects.desired.probe = probe(context, &objects);
    Ok(objects)
}

impl Objects<'_> {
    /// Works out the next change to the JobSet, and renders what that needs. An error comes with whether it holds the job up.
    async fn render(
        &mut self,
        renderer: &mut Renderer<'_>,
        state: &mut JobState,
    ) -> Result<(), (ReconcileError, bool)> {
        // Only a suspended JobSet can be moved, so a running job needs neither its spec nor its runtime.
        if self.observed().own_jobset().is_some_and(JobSetFacts::is_suspended) && !self.job.is_finished() {
            self.placements = Some(renderer.placements(state).await.map_err(|error| (error, true))?);
        }
        let decision = decide_without_pods(&self.observed(), Timestamp::now());
        // A clean-up that becomes due during this reconcile would otherwise be missed.
        state.schedule.requeue_at(decision.requeue_at);
        self.jobset_change = decision.jobset_change;
        let wanted = wanted(&self.observed(), self.jobset_change.as_ref(), &self.stored);
        renderer.render(wanted, self.jobset_change.as_ref()).await.map_err(|error| (error, wanted.blocks_job))
    }

    pub fn observed(&self) -> Observed<'_> {
        Observed {
            job: self.job,
            jobset: self.jobset.as_deref().and_then(|it| it.as_ref().ok()),
            children: &self.children,
            placements: self.placements.as_ref(),
            obstacle: None,
        }
    }

    pub fn inputs(&self, state: &JobState) -> Inputs<'_> {
        Inputs {
            observed: self.observed(),
            jobset_change: self.jobset_change.as_ref(),
            jobset_is_unreadable: self.jobset_error().is_some(),
            may_have_run: state.may_have_run,
            settings: &self.settings,
            live_runtime: self.live_runtime.as_deref().and_then(|it| it.as_ref().ok()),
            stored: &self.stored,
            desired: &self.desired,
        }
    }

    /// Takes in what came of the actions: the JobSet as it was written, and the first failure that holds the job up.
    pub fn record_applied(&mut self, written: Option<JobSetFacts>, failure: Option<Failure>) {
        if let Some(jobset) = written {
            self.jobset = Some(Arc::new(Ok(jobset)));
        }
        self.failure = self.failure.take().or(failure);
        (self.desired, self.permit) = (Desired::default(), None);
    }

    /// Returns why the job's JobSet does not parse.
    pub fn jobset_error(&self) -> Option<&str> {
        self.jobset.as_deref()?.as_ref().err().map(String::as_str)
    }

    pub(super) fn failure_cause(&self) -> Option<&Cause> {
        self.failure.as_ref()?.cause.as_ref()
    }

    /// True after a failure that holds the job up, but has not lasted long enough to be its diagnosis.
    pub fn has_recent_request_failure(&self) -> bool {
        self.failure.as_ref().is_some_and(|it| it.cause.is_none())
    }
}

async fn find_jobset(
    context: &Context,
    job: &TrainJobFacts,
) -> Result<Option<Arc<Parsed<JobSetFacts>>>, ReconcileError> {
    let cached = context.lookup.caches.jobsets.get(job.namespace(), job.name());
    let is_own = matches!(cached.as_deref(), Some(Ok(it)) if job.ownership_of(&it.metadata) == Ownership::Own);
    let is_under_way = job.status.as_ref().is_some_and(|status| status.has_started() && !status.is_finished());
    if is_own || !is_under_way {
        return Ok(cached);
    }
    // The job is about to fail for good, which is too much to rest on a cache that may be behind.
    let stored = context.lookup.cluster.find(Some(job.namespace()), job.name()).await?;
    Ok(stored.map(trim::jobset).map(Arc::new))
}

fn stored(caches: &Caches, job: &TrainJobFacts) -> Stored {
    let config_maps = caches.config_maps.owned_by(job.namespace(), [job.uid()]);
    let hostfile = Some(hostfile_name(job.name()));
    let pod_groups =
        Scheduler::ALL.into_iter().flat_map(|it| caches.pod_groups(it).owned_by(job.namespace(), [job.uid()]));
    Stored {
        has_hostfile: config_maps.iter().any(|it| it.metadata.name == hostfile),
        config_maps,
        pod_groups: pod_groups.map(|it| StoredPodGroup::clone(&it)).collect(),
    }
}

fn authority(context: &Context, job: &TrainJobFacts) -> Option<ConfigMap> {
    let data = [(reporting::AUTHORITY_KEY.into(), context.certificate.authorities()?)];
    Some(config_map::owned_by(&job.metadata, reporting::authority_name(job.name()), data.into()))
}

/// The files are large, so they are copied only to be written. A finished job keeps the ConfigMap without them, since
/// they would add up in the cluster's storage.
fn probe(context: &Context, objects: &Objects) -> Option<ConfigMap> {
    let (job, new_jobset) = (objects.job, objects.desired.jobset.as_ref());
    let has_probe = objects.observed().own_jobset().map(|it| it.has_probe);
    if !has_probe.or_else(|| Some(JobSetFacts::from(new_jobset?).has_probe))? {
        return None;
    }
    let name = probe::config_map_name(job.name());
    let stored = objects.stored.config_maps.iter().find(|it| it.metadata.name.as_ref() == Some(&name));
    if job.is_finished() {
        return stored.map(|_| ConfigMap { data: None, ..config_map::owned_by(&job.metadata, name, StringMap::new()) });
    }
    if job.suspend {
        return None;
    }
    let authorities = context.certificate.authorities()?;
    let files = probe_files(context.lookup.defaults.probe_url(), &authorities);
    let stored_files = stored.into_iter().flat_map(|it| it.data.iter().flatten());
    if stored_files
        .map(|(name, text)| (name.as_str(), text.as_str()))
        .eq(files.iter().map(|(name, text)| (*name, *text)))
    {
        return None;
    }
    let files = files.into_iter().map(|(name, text)| (name.into(), text.into())).collect();
    Some(config_map::owned_by(&job.metadata, name, files))
}
