//! Tells the job's owner: first in the status, then in Events.

use k8s_openapi::api::core::v1::{self as core, EventSource};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, Time};
use k8s_openapi::jiff::Timestamp;
use kube::Resource;
use trainyard_api::trainjob::{TrainJob, TrainJobStatus};
use trainyard_lifecycle::{Event, events_for, is_minor_change, is_only_a_report, time_to_running};

use super::{Pass, Setback};
use crate::client::COMPONENT;
use crate::metrics::Outcome;

const MAX_INPUT_WARNINGS: usize = 5;

impl Pass<'_> {
    /// Returns whether it wrote.
    pub(super) async fn store_status(&mut self, old: &TrainJobStatus, new: &TrainJobStatus) -> Result<bool, Setback> {
        if old == new || (is_minor_change(old, new) && self.pace.defer_write(is_only_a_report(old, new))) {
            return Ok(false);
        }
        let written = match self.cluster.set_status(self.stored, new).await {
            Err(error) if error.is_not_found() => return Ok(false),
            written => written?,
        };
        self.pace.wrote();
        self.expect_echo(&self.caches.trainjobs_sync, &written);
        if let Some(state) = new.state.filter(|_| old.state != new.state) {
            tracing::info!(cause = new.diagnosis.as_ref().map(|it| it.message.as_str()), "the job is {state}");
        }
        if let Some(time) = time_to_running(old, new, Timestamp::now()) {
            self.metrics.time_to_running.observe(time.as_secs_f64());
        }
        for notice in events_for(old, new) {
            self.publish(notice).await;
        }
        Ok(true)
    }

    /// Publishes the problems that did not stop the rendering.
    pub(super) async fn warn_of_input(&mut self, job: &TrainJob) {
        let Ok(runtime) = self.pinned_runtime(job).await else { return };
        let Ok(facts) = self.lookup.facts(self.namespace).await else { return };
        for problem in trainyard_plan::render(job, &runtime, &facts).problems.iter().take(MAX_INPUT_WARNINGS) {
            self.publish(Event::with_fix("SuspectInput", problem, &problem.fix)).await;
        }
    }

    /// The status is left as it is, since nothing is known of the job now.
    pub(super) async fn note_panic(&mut self) {
        tracing::error!("the job's reconcile panicked; will retry");
        self.outcome = Outcome::Error;
        self.pace.fail();
        if !std::mem::replace(&mut self.pace.memory().has_panicked, true) {
            let fix = "ask the cluster's admins to report the panic in the operator's log; other jobs are not affected";
            self.publish(Event::with_fix("InternalError", "the operator failed on this job, and keeps trying", fix))
                .await;
        }
    }

    /// The SDK shows only core v1 Events that have a `firstTimestamp`. One that fails is not retried, since the
    /// status has what matters.
    async fn publish(&self, notice: Event) {
        let now = Some(Time(Timestamp::now()));
        let event = core::Event {
            metadata: ObjectMeta {
                generate_name: Some(format!("{}-", self.name)),
                namespace: Some(self.namespace.into()),
                ..ObjectMeta::default()
            },
            involved_object: self.stored.object_ref(&()),
            type_: Some(if notice.is_warning { "Warning" } else { "Normal" }.into()),
            reason: Some(notice.reason),
            message: Some(notice.message),
            first_timestamp: now.clone(),
            last_timestamp: now,
            count: Some(1),
            source: Some(EventSource { component: Some(COMPONENT.into()), host: None }),
            reporting_component: Some(COMPONENT.into()),
            ..core::Event::default()
        };
        if let Err(error) = self.cluster.create(&event).await {
            tracing::warn!(cause = error.to_string(), reason = event.reason, "cannot publish an Event");
        }
    }
}
