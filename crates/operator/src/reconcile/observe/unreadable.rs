//! Reads what can be read of a TrainJob that does not parse.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde_json::Value;
use trainyard_api::trainjob::{CONTROLLER_NAME, TrainJob, TrainJobStatus};

use crate::client::{CallError, call};
use crate::reconcile::context::Context;

/// Returns the job's stored status and why the job does not parse, or `None` if the job must be left alone.
pub async fn unreadable_job(
    context: &Context,
    job: &ObjectMeta,
) -> Result<Option<(TrainJobStatus, String)>, CallError> {
    let api = context.lookup.cluster.unparsed::<TrainJob>(job.namespace.as_deref());
    let Some(raw) = call(api.get_opt(job.name.as_deref().unwrap_or_default())).await? else { return Ok(None) };
    let spec = raw.field::<Value>("spec").ok().flatten().unwrap_or_default();
    if spec["managedBy"].as_str().is_some_and(|manager| manager != CONTROLLER_NAME) {
        return Ok(None);
    }
    let status = raw.field::<TrainJobStatus>("status");
    let Err(invalid) = raw.parse::<TrainJob>() else { return Ok(None) };
    // A status that does not parse may hold a final result, so it is not overwritten.
    let Ok(status) = status else {
        tracing::error!(cause = invalid.error, "the job's status cannot be read, so the job is left alone");
        return Ok(None);
    };
    Ok(Some((status.unwrap_or_default(), invalid.error)))
}
