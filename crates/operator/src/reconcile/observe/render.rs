//! Renders the objects that a job should have.

use std::sync::Arc;

use kube::ResourceExt;
use tokio::sync::SemaphorePermit;
use trainyard_api::folder;
use trainyard_api::jobset::JobSet;
use trainyard_api::pod::Placements;
use trainyard_api::podgroup::Scheduler;
use trainyard_api::reason::Reason;
use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::{TrainJob, TrainJobSpec};
use trainyard_lifecycle::actions::{Desired, Wanted};
use trainyard_lifecycle::{Cause, Event, JobSetChange, TrainJobFacts};
use trainyard_plan::{default_env_maps, owned_objects, snapshot};

use super::runtime::RuntimeSource;
use crate::client::call;
use crate::reconcile::context::Context;
use crate::reconcile::error::ReconcileError;
use crate::reconcile::job_state::{JobState, KnownPlacements};
use crate::reconcile::ssh_keys;

const MAX_INPUT_WARNINGS: usize = 5;

/// Reads the whole job and its runtime at most once, and only if they are needed.
pub(super) struct Renderer<'a> {
    context: &'a Context,
    facts: &'a TrainJobFacts,
    cached_spec: Option<&'a TrainJobSpec>,
    job: Option<Arc<TrainJob>>,
    runtime: Option<Arc<Runtime>>,
    permit: Option<SemaphorePermit<'a>>,
    desired: Desired,
}

impl<'a> Renderer<'a> {
    pub fn new(context: &'a Context, facts: &'a TrainJobFacts, cached_spec: Option<&'a TrainJobSpec>) -> Self {
        Self { context, facts, cached_spec, job: None, runtime: None, permit: None, desired: Desired::default() }
    }

    pub fn finish(self) -> (Desired, Option<SemaphorePermit<'a>>) {
        (self.desired, self.permit)
    }

    pub async fn placements(&mut self, state: &mut JobState) -> Result<Placements, ReconcileError> {
        let snapshot =
            self.context.lookup.caches.config_maps.get(self.facts.namespace(), &snapshot::name(self.facts.name()));
        let (generation, version) =
            (self.facts.metadata.generation, snapshot.and_then(|it| it.metadata.resource_version.clone()));
        if let Some(known) = &state.placements
            && (known.generation, Some(&known.snapshot_version)) == (generation, version.as_ref())
        {
            return Ok(known.placements.clone());
        }
        let placements = trainyard_plan::placements(&*self.job().await?, &*self.pinned_runtime().await?);
        if let (None, Some(snapshot_version)) = (self.cached_spec, version) {
            state.placements =
                Some(Box::new(KnownPlacements { generation, snapshot_version, placements: placements.clone() }));
        }
        Ok(placements)
    }

    pub async fn render(&mut self, wanted: Wanted, change: Option<&JobSetChange>) -> Result<(), ReconcileError> {
        if wanted.new_jobset {
            return self.render_new_jobset().await;
        }
        let has_owned_objects = wanted.owned_objects && self.pinned_runtime().await?.spec.needs_owned_objects();
        if !has_owned_objects && !wanted.default_env {
            return Ok(());
        }
        let job = self.job().await?;
        // The cached JobSet lacks its containers.
        let api = self.context.lookup.cluster.within::<JobSet>(self.facts.namespace());
        let mut jobset = call(api.get(self.facts.name())).await?;
        self.desired.default_env = default_env_maps(&job, &jobset.spec);
        if has_owned_objects {
            as_it_will_run(&mut jobset, change);
            let runtime = self.pinned_runtime().await?;
            self.add_owned_objects(&job, &runtime, &jobset);
            if let Some(secret) = &mut self.desired.ssh_keys {
                secret.metadata.name = Some(ssh_keys::mounted_name(&mut jobset, secret.name_any(), self.facts.uid()));
            }
        }
        Ok(())
    }

    async fn render_new_jobset(&mut self) -> Result<(), ReconcileError> {
        if folder::is_being_sent(&self.facts.metadata) {
            return Err(ReconcileError::Blocked(Cause::plain(Reason::WaitingForFolder, folder::SENDING_MESSAGE)));
        }
        let job = self.job().await?;
        let (jobset, runtime) = self.runtime_source(&job).render().await?;
        let services = &self.context.lookup.caches.services;
        self.desired.existing_service = services.get(self.facts.namespace(), jobset.service_name());
        self.desired.default_env = default_env_maps(&job, &jobset.spec);
        self.add_owned_objects(&job, &runtime, &jobset);
        self.desired.jobset = Some(jobset);
        Ok(())
    }

    fn add_owned_objects(&mut self, job: &TrainJob, runtime: &Runtime, jobset: &JobSet) {
        let owned = owned_objects(job, runtime, jobset);
        self.desired.ssh_keys = owned.ssh_keys;
        self.desired.hostfile = owned.hostfile;
        self.desired.pod_groups = owned.pod_groups;
        self.desired.scheduler = Scheduler::of(runtime);
    }

    async fn pinned_runtime(&mut self) -> Result<Arc<Runtime>, ReconcileError> {
        if let Some(runtime) = &self.runtime {
            return Ok(Arc::clone(runtime));
        }
        let job = self.job().await?;
        let runtime = self.runtime_source(&job).pinned().await?;
        Ok(Arc::clone(self.runtime.insert(runtime)))
    }

    fn runtime_source<'b>(&'b mut self, job: &'b TrainJob) -> RuntimeSource<'b> {
        RuntimeSource { lookup: &self.context.lookup, facts: self.facts, job, snapshot: &mut self.desired.snapshot }
    }

    async fn job(&mut self) -> Result<Arc<TrainJob>, ReconcileError> {
        if let Some(job) = &self.job {
            return Ok(Arc::clone(job));
        }
        let spec = match self.cached_spec {
            Some(spec) => spec.clone(),
            None => self.stored_spec().await?,
        };
        let job = TrainJob { metadata: self.facts.metadata.clone(), spec, status: self.facts.status.clone() };
        Ok(Arc::clone(self.job.insert(Arc::new(job))))
    }

    async fn stored_spec(&mut self) -> Result<TrainJobSpec, ReconcileError> {
        // A worker that waited for a permit would keep other tenants' jobs waiting too.
        if self.permit.is_none() {
            self.permit = Some(self.context.large_jobs.try_acquire().map_err(|_| ReconcileError::Busy)?);
        }
        let (cluster, cached) = (&self.context.lookup.cluster, &self.facts.metadata);
        let stored = cluster.find::<TrainJob>(Some(self.facts.namespace()), self.facts.name()).await?;
        match stored.ok_or(ReconcileError::JobGone)?.0 {
            Ok(job) if job.metadata.uid == cached.uid && job.metadata.generation == cached.generation => Ok(job.spec),
            _ => Err(ReconcileError::Outdated),
        }
    }
}

fn as_it_will_run(jobset: &mut JobSet, change: Option<&JobSetChange>) {
    jobset.spec.suspend = Some(false);
    let Some(JobSetChange::Update { placements, .. }) = change else { return };
    for replicated in &mut jobset.spec.replicated_jobs {
        if let Some(placement) = placements.get(&replicated.name) {
            replicated.template.spec.template.place(placement.clone());
        }
    }
}

/// Returns an Event for each of the first problems that did not stop the rendering, and none if a read fails.
pub async fn input_warnings(context: &Context, facts: &TrainJobFacts, spec: Option<&TrainJobSpec>) -> Vec<Event> {
    let mut renderer = Renderer::new(context, facts, spec);
    // There is no second try at the warnings, so this waits for its permit.
    if spec.is_none() {
        renderer.permit = context.large_jobs.acquire().await.ok();
    }
    let Ok(job) = renderer.job().await else { return Vec::new() };
    let Ok(runtime) = renderer.pinned_runtime().await else { return Vec::new() };
    let Ok(cluster) = context.lookup.cluster_context(facts.namespace()).await else { return Vec::new() };
    let problems = trainyard_plan::render(&job, &runtime, &cluster).problems;
    problems.iter().take(MAX_INPUT_WARNINGS).map(|it| Event::with_fix("SuspectInput", it, &it.fix)).collect()
}
