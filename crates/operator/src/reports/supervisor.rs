//! Takes the reports of the supervisors, and answers each with its order.
//!
//! An answer with no news is held back for a while. So a pod hears of a restart at once, and the operator needs no way in
//! to the pods.

use std::collections::HashMap;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::{Request, State};
use axum::response::Response;
use k8s_openapi::jiff::Timestamp;
use moka::sync::Cache;
use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};
use trainyard_api::supervisor::{MAX_REPORT_BYTES, Order, Report, RunState};
use trainyard_lifecycle::observed::PodFacts;
use trainyard_lifecycle::{SupervisorReport, order_for};

use super::probe::{Sender, authenticate};
use super::probe_inbox::take_turn;
use super::{Delivery, Refusal, Server};

/// This is less than a follower waits for the leader.
const HELD_FOR: Duration = Duration::from_millis(3500);
/// What is decided after a crash depends on the time, and these reports are its clock.
const HELD_AFTER_CRASH: Duration = Duration::from_millis(500);
/// A pod's state changes a few times in a restart, and no honest pod changes it faster than this.
const LEAST_INTERVAL: Duration = Duration::from_millis(5);
const ELASTIC_RECONCILE_INTERVAL: Duration = Duration::from_secs(2);
const KEPT_UNREAD: Duration = Duration::from_mins(10);

pub struct SupervisorInbox {
    /// The reports by their pod's UID.
    latest: Cache<String, SupervisorReport>,
    /// When each pod last sent a report, and when each elastic job was last enqueued for one.
    turns: Cache<String, Instant>,
    /// The requests that are being held, by their job's UID.
    held: Cache<String, Arc<Notify>>,
}

impl SupervisorInbox {
    pub(super) fn new() -> Self {
        Self {
            latest: Cache::builder().time_to_idle(KEPT_UNREAD).build(),
            turns: Cache::builder().time_to_live(ELASTIC_RECONCILE_INTERVAL).build(),
            held: Cache::builder().time_to_idle(KEPT_UNREAD).build(),
        }
    }

    /// Returns whether the report tells of a change.
    fn put(&self, pod_uid: &str, report: Report) -> bool {
        let previous = self.latest.get(pod_uid);
        self.latest.insert(pod_uid.into(), SupervisorReport::new(report, Timestamp::now(), previous.as_ref()));
        previous.is_none_or(|it| (it.report.state, it.report.attempt) != (report.state, report.attempt))
    }

    pub fn of(&self, pods: &[Arc<PodFacts>]) -> HashMap<String, SupervisorReport> {
        pods.iter().filter_map(|pod| Some((pod.uid.clone(), self.latest.get(&pod.uid)?))).collect()
    }

    /// Has the job's held requests look at its status again.
    pub fn wake(&self, job_uid: &str) {
        self.held.get(job_uid).inspect(|held| held.notify_waiters());
    }

    pub(super) fn clear(&self) {
        self.latest.invalidate_all();
    }
}

pub(super) async fn receive(State(server): State<Arc<Server>>, request: Request) -> Result<Response, Refusal> {
    let delivery = Delivery::read(request, MAX_REPORT_BYTES).await;
    delivery.token()?;
    server.as_leader(&delivery, answer(&server, &delivery)).await
}

async fn answer(server: &Server, delivery: &Delivery) -> Result<Json<Order>, Refusal> {
    let began = Instant::now();
    let Sender { pod, job, job_uid } = authenticate(server, delivery).await?;
    let (caches, inbox) = (&server.lookup.caches, &server.inbox.supervisors);
    if !take_turn(&inbox.turns, &pod.pod_uid, LEAST_INTERVAL) {
        return Err(Refusal::TooFrequent);
    }
    let report: Report = delivery.report(|_| Ok(()))?;
    // The silence of one pod shows in the reconciles that the others' reports cause.
    let is_elastic = caches
        .jobsets
        .get(&pod.namespace, &job)
        .is_some_and(|it| it.as_ref().as_ref().is_ok_and(|it| it.min_nodes.is_some()));
    let has_failed = report.state == RunState::Failed;
    if inbox.put(&pod.pod_uid, report)
        || has_failed
        || (is_elastic && take_turn(&inbox.turns, &job_uid, ELASTIC_RECONCILE_INTERVAL))
    {
        caches.enqueue(&pod.namespace, &job);
    }

    let order = || {
        let (job, pod) = (caches.trainjobs.get(&pod.namespace, &job)?, caches.pods.get(&pod.namespace, &pod.pod_name)?);
        Some(order_for(job.facts.as_ref().ok()?.status.as_ref()?, &pod, report)).filter(|order| *order != Order::Keep)
    };
    let held = inbox.held.get_with(job_uid, Arc::default);
    let deadline = match report.state {
        RunState::Succeeded => began,
        RunState::Failed => began + HELD_AFTER_CRASH,
        _ => began + HELD_FOR,
    };
    loop {
        let woken = pin!(held.notified());
        if let Some(order) = order() {
            return Ok(Json(order));
        }
        if timeout_at(deadline, woken).await.is_err() {
            return Ok(Json(Order::Keep));
        }
    }
}
