//! One look at one job: observe, decide, act, and write what differs.

mod act;
mod diagnose;
mod observe;
mod pacing;
mod report;
mod setback;
mod source;
mod unreadable;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, future};
use k8s_openapi::jiff::Timestamp;
use kube::runtime::controller::{self, applier};
use kube::{Resource, ResourceExt};
use trainyard_api::trainjob::TrainJob;
use trainyard_lifecycle::{decide, is_managed};

use self::observe::View;
use self::pacing::{Pace, Paces};
use self::setback::Setback;
pub use self::source::unrenderable;
use crate::cache::{Caches, Due, StoredJob, Watermark};
use crate::cluster::Cluster;
use crate::lookup::Lookup;

const CONCURRENCY: u16 = 16;
/// How long a reconcile waits for the watches to bring back its own writes.
const ECHO_TIMEOUT: Duration = Duration::from_secs(2);

struct Context {
    lookup: Arc<Lookup>,
    paces: Paces,
}

pub async fn run(lookup: Arc<Lookup>, due: Due, stop: impl Future<Output = ()>) {
    let store = lookup.caches.trainjobs.clone();
    let context = Arc::new(Context { lookup, paces: Paces::default() });
    let results = applier(
        |job, context| Box::pin(async move { Ok::<_, Infallible>(reconcile(&job, &context).await) }),
        |_, never, _| match *never {},
        context,
        store,
        due.map(Ok::<_, Infallible>).take_until(stop),
        controller::Config::default().concurrency(CONCURRENCY),
    );
    // The only error left is a change that concerns a job which does not exist.
    results.for_each(|_| future::ready(())).await;
}

async fn reconcile(stored: &StoredJob, context: &Context) -> controller::Action {
    let uid = stored.uid().unwrap_or_default();
    let mut pass = Pass {
        lookup: &context.lookup,
        cluster: &context.lookup.cluster,
        caches: &context.lookup.caches,
        stored,
        namespace: stored.meta().namespace.as_deref().unwrap_or_default(),
        name: stored.meta().name.as_deref().unwrap_or_default(),
        pace: context.paces.take(&uid),
        echoes: Vec::new(),
    };
    let result = match &stored.0 {
        Ok(job) if is_managed(job) => pass.advance(job).await,
        Ok(_) => Ok(()),
        Err(_) => pass.explain_unreadable().await,
    };
    if let Err(setback) = result {
        pass.note(&setback);
    }
    // Otherwise the next look could start from a cache that lacks them, and repeat them.
    let echoes = future::join_all(pass.echoes.iter().map(|(seen, version)| seen.reach(*version)));
    let _ = tokio::time::timeout(ECHO_TIMEOUT, echoes).await;
    context.paces.put(uid, pass.pace).map_or(controller::Action::await_change(), controller::Action::requeue)
}

/// What one reconcile works with.
struct Pass<'a> {
    lookup: &'a Lookup,
    cluster: &'a Cluster,
    caches: &'a Caches,
    stored: &'a StoredJob,
    namespace: &'a str,
    name: &'a str,
    pace: Pace,
    /// For each write, the cache that will show it and its resource version.
    echoes: Vec<(&'a Watermark, u64)>,
}

impl<'a> Pass<'a> {
    async fn advance(&mut self, job: &TrainJob) -> Result<(), Setback> {
        let old = job.status.clone().unwrap_or_default();
        let jobset = self.find_jobset(job).await?;
        let mut view = match jobset.as_deref().map(Result::as_ref).transpose() {
            Ok(jobset) => self.view(job, jobset),
            Err(error) => return self.report_unreadable(&old, "JobSet", error).await,
        };
        let setback = self.take_step(job, &mut view).await.err();
        let obstacle = setback.as_ref().and_then(|setback| self.note(setback));

        // Decided again, so that the status says only what has happened.
        let decision = self.diagnose(view.observed(job, obstacle)).await;
        if let Some(deadline) = decision.next_look {
            self.pace.look_again_in(deadline.duration_since(Timestamp::now()).try_into().unwrap_or_default());
        }
        // After a failure that may pass, a status without it could withdraw a diagnosis that still holds.
        if setback.is_some() && obstacle.is_none() && !decision.status.is_finished() {
            return Ok(());
        }
        // Not at creation, where a job that is queued has no write to spare.
        if self.store_status(&old, &decision.status).await? && decision.status.has_started() && !old.has_started() {
            self.warn_of_input(job).await;
        }
        Ok(())
    }

    async fn take_step(&mut self, job: &TrainJob, view: &mut View<'_>) -> Result<(), Setback> {
        self.find_placements(job, view).await?;
        match decide(&view.observed(job, None), Timestamp::now()).action {
            Some(action) => self.perform(action, job, view).await,
            None => Ok(()),
        }
    }

    fn expect_echo(&mut self, seen: &'a Watermark, written: &impl Resource) {
        self.echoes.push((seen, Watermark::version_of(written.meta())));
    }
}
