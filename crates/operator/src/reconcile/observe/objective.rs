//! Reads the objective that a trial has printed.

use std::time::Duration;

use k8s_openapi::jiff::Timestamp;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::TrainJobStatus;
use trainyard_lifecycle::search::{ObjectiveRequest, objective_to_read};
use trainyard_lifecycle::{Cause, CrashLog, Evidence, Observed};

use crate::client::logs::read_last_lines;
use crate::reconcile::context::Context;
use crate::reconcile::error::ReconcileError;
use crate::reconcile::job_state::JobState;

/// The objective must be among this many lines at the end of a log.
const LINES: i64 = 1000;
/// A trial completes without its objective only if its logs stay out of reach for this long.
const PATIENCE: Duration = Duration::from_secs(30);

/// Adds it to the status in which the trial completes. After an error, that status must not be stored yet.
pub async fn add_printed_objective(
    context: &Context,
    observed: &Observed<'_>,
    evidence: &Evidence,
    status: &mut TrainJobStatus,
    state: &JobState,
) -> Result<(), ReconcileError> {
    let request = objective_to_read(observed, evidence, status).filter(|_| context.lookup.defaults.read_logs);
    let Some(request) = request else { return Ok(()) };
    let pods = context.lookup.cluster.within(observed.job.namespace());
    let mut failure = request.pods.is_empty().then(|| "its pods were gone before their logs were read".to_owned());
    for pod in &request.pods {
        match read_last_lines(&pods, pod, LINES).await {
            Ok(log) if request.record(&log, status, Timestamp::now()) => return Ok(()),
            Ok(log) if CrashLog::is_log(&log) => {}
            Ok(_) => _ = failure.get_or_insert(format!("the node of pod {pod} has removed its log")),
            Err(error) => _ = failure.get_or_insert(format!("the log of pod {pod} cannot be read: {error:#}")),
        }
    }
    match failure {
        Some(failure) if state.schedule.has_failed_for(PATIENCE) => ObjectiveRequest::record_error(failure, status),
        Some(failure) => return Err(ReconcileError::Unanswered(Cause::plain(Reason::ClusterUnavailable, failure))),
        None => {}
    }
    Ok(())
}
