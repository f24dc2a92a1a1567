//! A job that does not parse, or whose JobSet does not, still says why it does not train.

use k8s_openapi::jiff::Timestamp;
use kube::Resource;
use kube::api::ObjectMeta;
use serde::Deserialize;
use serde_json::Value;
use trainyard_api::trainjob::{CONTROLLER_NAME, TrainJob, TrainJobStatus};

use super::{Pass, Setback};
use crate::client::call;

/// A TrainJob with nothing parsed but its metadata.
#[derive(Clone, Debug, Deserialize, Resource)]
#[resource(inherit = TrainJob)]
struct RawJob {
    metadata: ObjectMeta,
    #[serde(flatten)]
    rest: Value,
}

impl Pass<'_> {
    /// The cache does not have the status of such a job.
    pub(super) async fn explain_unreadable(&mut self) -> Result<(), Setback> {
        let raw = call(self.cluster.within::<RawJob>(self.namespace).get_opt(self.name)).await?;
        let Some(RawJob { rest: mut job, .. }) = raw else { return Ok(()) };
        job["metadata"] = Value::Object(<_>::default());
        // By value, as everywhere else, or the parsers of all its types would be compiled once more.
        let Err(error) = serde_path_to_error::deserialize::<_, TrainJob>(job.clone()) else { return Ok(()) };
        if job["spec"]["managedBy"].as_str().is_some_and(|manager| manager != CONTROLLER_NAME) {
            return Ok(());
        }
        if let Ok(stored) = Option::<TrainJobStatus>::deserialize(&job["status"]) {
            return self.report_unreadable(&stored.unwrap_or_default(), "TrainJob", &error.to_string()).await;
        }
        // It may hold a final result, so it is not overwritten.
        tracing::error!(cause = error.to_string(), "the job's status cannot be read, so the job is left alone");
        Ok(())
    }

    pub(super) async fn report_unreadable(
        &mut self,
        stored: &TrainJobStatus,
        kind: &str,
        error: &str,
    ) -> Result<(), Setback> {
        let status = trainyard_lifecycle::unreadable(stored.clone(), kind, error, Timestamp::now());
        self.store_status(stored, &status).await.map(drop)
    }
}
