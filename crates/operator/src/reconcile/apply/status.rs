//! The writes that tell a job's owner: the status and Events.

use k8s_openapi::api::core::v1::{self as core, EventSource, ObjectReference};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, Time};
use k8s_openapi::jiff::Timestamp;
use kube::Resource;
use trainyard_api::trainjob::{TrainJob, TrainJobStatus};
use trainyard_lifecycle::{AcceleratorTime, Event, time_to_running};

use super::Applier;
use crate::client::COMPONENT;
use crate::reconcile::error::ReconcileError;
use crate::reconcile::job_state::JobState;

impl Applier<'_> {
    pub(super) async fn update_status(
        &mut self,
        old: &TrainJobStatus,
        new: &TrainJobStatus,
        state: &mut JobState,
    ) -> Result<(), ReconcileError> {
        let written = match self.cluster.set_status::<TrainJob>(self.job, new).await {
            Err(error) if error.is_not_found() => return Err(ReconcileError::JobGone),
            written => written?,
        };
        state.schedule.wrote_status();
        self.expect_in(&self.caches.trainjobs.sync, &written);
        if let Some(state) = new.state.filter(|_| old.state != new.state) {
            tracing::info!(cause = new.diagnosis.as_ref().map(|it| it.message.as_str()), "the job is {state}");
        }
        if let Some(time) = time_to_running(old, new, Timestamp::now()) {
            self.metrics.time_to_running.observe(time.as_secs_f64());
        }
        if let Some(time) = AcceleratorTime::in_hindsight(old, new, Timestamp::now()) {
            self.metrics.spent(time);
        }
        Ok(())
    }

    /// The SDK shows only core v1 Events that have a `firstTimestamp`.
    pub(super) async fn record_event(&self, event: &Event) {
        let now = Some(Time(Timestamp::now()));
        let event = core::Event {
            metadata: ObjectMeta {
                generate_name: Some(format!("{}-", self.name())),
                namespace: self.job.namespace.clone(),
                ..ObjectMeta::default()
            },
            involved_object: ObjectReference {
                api_version: Some(TrainJob::api_version(&()).into()),
                kind: Some(TrainJob::kind(&()).into()),
                namespace: self.job.namespace.clone(),
                name: self.job.name.clone(),
                uid: self.job.uid.clone(),
                ..ObjectReference::default()
            },
            type_: Some(if event.is_warning { "Warning" } else { "Normal" }.into()),
            reason: Some(event.reason.clone()),
            message: Some(event.message.clone()),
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
