//! One look at one job: observe, decide, act, and write what differs.

mod act;
mod companions;
mod config_map;
mod confirm;
mod diagnose;
pub mod finalizer;
mod keys;
mod listen;
mod missing_job;
mod observe;
mod pacing;
mod pod_groups;
mod predecessor;
mod report;
mod setback;
mod source;
mod ssh;
#[cfg(test)]
mod tests;
mod unreadable;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use futures::{FutureExt, Stream, StreamExt, future};
use k8s_openapi::jiff::Timestamp;
use kube::runtime::controller::{self, applier};
use kube::runtime::reflector::ObjectRef;
use kube::{Resource, ResourceExt};
use tokio::time::Instant;
use tracing::Instrument;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::TrainJob;
use trainyard_lifecycle::{Cause, decide, is_managed};

use self::listen::LogBudget;
use self::observe::View;
use self::pacing::{Pace, Paces};
use self::setback::Setback;
pub use self::source::unrenderable;
use crate::cache::Lookup;
use crate::cache::{Caches, ResourceVersion, StoredJob, SyncState};
use crate::certificate::Certificate;
use crate::client::Cluster;
use crate::metrics::{Metrics, Outcome};
use crate::process::{job_span, panics};
use crate::reports::{Inbox, PendingReport};

/// How long a reconcile waits for the watches to bring back its own writes.
const ECHO_TIMEOUT: Duration = Duration::from_secs(2);
const CACHE_WAIT: Duration = Duration::from_secs(1);
/// The runtime's queue cannot hold a time that is years away.
const LONGEST_SLEEP: Duration = Duration::from_hours(24);

pub struct Reconciler {
    lookup: Arc<Lookup>,
    certificate: Arc<Certificate>,
    inbox: Option<Arc<Inbox>>,
    metrics: Arc<Metrics>,
    log_budget: LogBudget,
    paces: Paces,
}

impl Reconciler {
    pub fn new(
        lookup: Arc<Lookup>,
        certificate: Arc<Certificate>,
        inbox: Option<Arc<Inbox>>,
        metrics: Arc<Metrics>,
    ) -> Self {
        Self { lookup, certificate, inbox, metrics, log_budget: LogBudget::default(), paces: Paces::default() }
    }

    /// When `due` ends, it finishes the reconciles that are under way.
    pub async fn run(self, due: impl Stream<Item = ObjectRef<StoredJob>>, concurrency: u16) {
        let (store, context) = (self.lookup.caches.trainjobs.clone(), Arc::new(self));
        let results = applier(
            |job, context| {
                let span = job_span(job.meta().namespace.as_deref().unwrap_or_default(), &job.name_any());
                Box::pin(async move { Ok::<_, Infallible>(reconcile(&job, &context).await) }.instrument(span))
            },
            |_, never, _| match *never {},
            context,
            store,
            due.map(Ok::<_, Infallible>),
            controller::Config::default().concurrency(concurrency),
        );
        // The only error left is a change that concerns a job which does not exist.
        results.for_each(|_| future::ready(())).await;
    }
}

async fn reconcile(stored: &StoredJob, context: &Reconciler) -> controller::Action {
    let (uid, began) = (stored.uid().unwrap_or_default(), Instant::now());
    let caches = &context.lookup.caches;
    if caches.current().now_or_never().is_none() {
        // The job itself may be outdated too, so this reconcile only waits. It must not hold up a shutdown for long.
        let _ = tokio::time::timeout(CACHE_WAIT, caches.current()).await;
        return controller::Action::requeue(Duration::ZERO);
    }
    if let Some(left) = context.paces.rest_left(&uid) {
        return controller::Action::requeue(left);
    }
    let Reconciler { lookup, certificate, inbox, metrics, .. } = context;
    let mut pass = Pass {
        lookup,
        cluster: &lookup.cluster,
        caches,
        certificate,
        inbox: inbox.as_deref(),
        metrics,
        log_budget: &context.log_budget,
        stored,
        namespace: stored.meta().namespace.as_deref().unwrap_or_default(),
        name: stored.meta().name.as_deref().unwrap_or_default(),
        pace: context.paces.take(&uid),
        echoes: Vec::new(),
        outcome: Outcome::Ok,
    };
    let work = async {
        match &stored.0 {
            Ok(job) if is_managed(job) => pass.advance(job).await,
            Ok(_) => Ok(()),
            Err(_) => pass.explain_unreadable().await,
        }
    };
    match panics::contain_async(work).await {
        Some(Ok(())) => {}
        Some(Err(setback)) => _ = pass.note(&setback),
        None => pass.note_panic().await,
    }
    metrics.reconciled(pass.outcome, began.elapsed());
    // Otherwise the next look could start from a cache that lacks them, and repeat them.
    let echoes = future::join_all(pass.echoes.iter().map(|(seen, version)| seen.wait_for(*version)));
    let _ = tokio::time::timeout(ECHO_TIMEOUT, echoes).await;
    context.paces.put(uid, pass.pace).map_or(controller::Action::await_change(), controller::Action::requeue)
}

/// What one reconcile works with.
struct Pass<'a> {
    lookup: &'a Lookup,
    cluster: &'a Cluster,
    caches: &'a Caches,
    certificate: &'a Certificate,
    /// Absent if no progress reports are taken.
    inbox: Option<&'a Inbox>,
    metrics: &'a Metrics,
    log_budget: &'a LogBudget,
    stored: &'a StoredJob,
    namespace: &'a str,
    name: &'a str,
    pace: Pace,
    /// For each write, the cache that will show it and its resource version.
    echoes: Vec<(&'a SyncState, ResourceVersion)>,
    outcome: Outcome,
}

impl<'a> Pass<'a> {
    async fn advance(&mut self, job: &TrainJob) -> Result<(), Setback> {
        // One that cannot be deleted must still have its pods stopped.
        match self.expire(job).await {
            Ok(true) => return Ok(()),
            Ok(false) => {}
            Err(setback) => _ = self.note(&setback),
        }
        if let Err(error) = finalizer::hold_runtime(self.lookup, job).await {
            tracing::warn!(cause = error.to_string(), "cannot put a finalizer on the job's runtime");
            self.pace.look_again_in(finalizer::RECHECK);
        }
        let old = job.status.clone().unwrap_or_default();
        let jobset = self.find_jobset(job).await?;
        let mut view = match jobset.as_deref().map(Result::as_ref).transpose() {
            Ok(jobset) => self.view(job, jobset),
            Err(error) => return self.report_unreadable(&old, "JobSet", error).await,
        };
        let setback = self.take_step(job, &mut view).await.err();
        let (noted, terminating) = (setback.as_ref().and_then(|setback| self.note(setback)), self.terminating());
        let obstacle = terminating.as_ref().or(noted);

        // Decided again, so that the status says only what has happened.
        let report = self.inbox.zip(job.uid()).and_then(|(inbox, uid)| inbox.peek(&uid));
        let decision = self.diagnose(view.observed(job, obstacle), report.clone()).await;
        if let Some(time) = decision.requeue_at {
            self.look_again_at(time);
        }
        // After a failure that may pass, a status without it could withdraw a diagnosis that still holds.
        if setback.is_some() && obstacle.is_none() && !decision.status.is_finished() {
            return Ok(());
        }
        self.confirm(&view.observed(job, None), &old, &decision.status).await?;
        let wrote = self.store_status(&old, &decision.status).await?;
        if let Some(report) = report.filter(|_| wrote || old == decision.status) {
            self.settle(job, &report);
        }
        // Not at creation, where a job that is queued has no write to spare.
        if wrote && decision.status.has_started() && !old.has_started() {
            self.warn_of_input(job).await;
        }
        Ok(())
    }

    async fn take_step(&mut self, job: &TrainJob, view: &mut View<'_>) -> Result<(), Setback> {
        self.find_placements(job, view).await?;
        let observed = view.observed(job, None);
        self.pace.memory().may_have_run |= observed.own_jobset().is_some();
        if observed.jobset.is_none() || observed.own_jobset().is_some() {
            self.share_authority(job, observed.jobset).await?;
        }
        if let Some(jobset) = observed.jobset
            && let Err(setback) = self.remind_collector(job, jobset).await
        {
            self.note(&setback);
        }
        let step = match decide(&observed, Timestamp::now()).action {
            Some(action) => self.perform(action, job, view).await,
            None => self.restore_companions(&observed).await,
        };
        step.and(self.release_pod_groups(&view.observed(job, None)).await)
    }

    /// Whatever else the job lacks then, it is because the namespace's objects are being deleted.
    fn terminating(&self) -> Option<Cause> {
        self.caches.namespaces.get("", self.namespace).filter(|it| it.is_terminating)?;
        Some(Cause::plain(Reason::NamespaceTerminating, format!("namespace {:?} is being deleted", self.namespace)))
    }

    fn settle(&mut self, job: &TrainJob, stored: &PendingReport) {
        if self.inbox.zip(job.uid()).is_some_and(|(inbox, uid)| inbox.acknowledge(&uid, stored)) {
            self.pace.look_again_in(Duration::ZERO);
        }
    }

    fn look_again_at(&mut self, time: Timestamp) {
        let delay: Duration = time.duration_since(Timestamp::now()).try_into().unwrap_or_default();
        self.pace.look_again_in(delay.min(LONGEST_SLEEP));
    }

    fn expect_echo(&mut self, seen: &'a SyncState, written: &impl Resource) {
        self.echoes.push((seen, ResourceVersion::of(written.meta())));
    }
}
