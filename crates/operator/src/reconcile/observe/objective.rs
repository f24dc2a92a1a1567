//! Reads the objective that a trial has printed.

use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::TrainJobStatus;
use trainyard_lifecycle::search::objective_to_read;
use trainyard_lifecycle::{Cause, Evidence, Observed};

use crate::client::logs::read_last_lines;
use crate::reconcile::context::Context;
use crate::reconcile::error::ReconcileError;

/// The objective must be among this many lines at the end of a log.
const LINES: i64 = 1000;

/// Adds it to the status in which the trial completes.
pub async fn add_printed_objective(
    context: &Context,
    observed: &Observed<'_>,
    evidence: &Evidence,
    status: &mut TrainJobStatus,
) -> Result<(), ReconcileError> {
    let request = objective_to_read(observed, evidence, status).filter(|_| context.lookup.defaults.read_logs);
    let Some(request) = request else { return Ok(()) };
    let pods = context.lookup.cluster.within(observed.job.namespace());
    for pod in &request.pods {
        let log = read_last_lines(&pods, pod, LINES).await.map_err(|error| {
            let message = format!("cannot read the objective in the log of pod {pod}: {error:#}");
            ReconcileError::Unanswered(Cause::plain(Reason::ClusterUnavailable, message))
        })?;
        if request.record(&log, status, Timestamp::now()) {
            break;
        }
    }
    Ok(())
}
