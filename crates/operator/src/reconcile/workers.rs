//! The workers that take jobs from the queue, and reconcile them.

use std::sync::Arc;
use std::time::Duration;

use tokio::task::{JoinSet, yield_now};
use tokio::time::{Instant, timeout};
use tracing::Instrument;
use trainyard_lifecycle::Event;
use trainyard_lifecycle::actions::Action;

use super::apply::Applier;
use super::context::Context;
use super::job_state::{JobState, JobStates};
use super::trainjob::reconcile;
use crate::cache::{JobKey, Queue};
use crate::process::{job_span, panics};

/// A worker waits for outdated caches only this long at a time, so that it does not hold up a shutdown.
const CACHE_WAIT: Duration = Duration::from_secs(1);

struct Controller {
    context: Context,
    queue: Arc<Queue>,
    states: JobStates,
}

/// Runs until `stop` ends, and then finishes the reconciles that are under way. Dropping the future aborts them.
pub async fn run_trainjob_controller(context: Context, workers: u16, stop: impl Future<Output = ()>) {
    let queue = context.lookup.caches.new_queue();
    let controller = Arc::new(Controller { context, queue: Arc::clone(&queue), states: JobStates::default() });
    let workers: JoinSet<_> = (0..workers).map(|_| Arc::clone(&controller).work()).collect();
    let mut timers = JoinSet::new();
    timers.spawn(async move { controller.queue.run_timers().await });
    stop.await;
    queue.close();
    workers.join_all().await;
}

impl Controller {
    async fn work(self: Arc<Self>) {
        while let Some(job) = self.queue.next().await {
            let requeue = self.process(&job).instrument(job_span(&job.namespace, &job.name)).await;
            if let Some(delay) = requeue {
                self.queue.add_after(job.clone(), delay);
            }
            self.queue.done(job);
            // A reconcile with nothing to write never waits, so a long queue would keep the webhooks from this thread.
            yield_now().await;
        }
    }

    /// Returns the time after which the job must be reconciled again, even if nothing changes.
    async fn process(&self, job: &JobKey) -> Option<Duration> {
        let context = &self.context;
        if timeout(CACHE_WAIT, context.lookup.caches.current()).await.is_err() {
            return Some(Duration::ZERO);
        }
        let cached = context.lookup.caches.trainjobs.get(&job.namespace, &job.name)?;
        let uid = cached.metadata().uid.clone().unwrap_or_default();
        if let Some(left) = self.states.rest_left(&uid) {
            return Some(left);
        }

        let (mut state, began) = (self.states.take(&uid), Instant::now());
        let mut applier = Applier::new(context, cached.metadata());
        match panics::contain_async(Box::pin(reconcile(context, &cached, &mut state, &mut applier))).await {
            Some(Ok(())) => {}
            Some(Err(error)) => _ = state.record_error(error),
            None => report_panic(&mut state, &mut applier).await,
        }
        context.metrics.reconciled(state.outcome, began.elapsed());
        applier.wait_for_caches().await;
        context.inbox.supervisors.wake(&uid);
        self.states.put(uid, state)
    }
}

/// The status is left as it is, since nothing is known of the job now.
async fn report_panic(state: &mut JobState, applier: &mut Applier<'_>) {
    tracing::error!("the job's reconcile panicked; will retry");
    if state.record_panic() {
        let fix = "ask the cluster's admins to report the panic in the operator's log; other jobs are not affected";
        let event = Event::with_fix("InternalError", "the operator failed on this job, and keeps trying", fix);
        let _ = applier.apply(&Action::RecordEvent(event), state).await;
    }
}
