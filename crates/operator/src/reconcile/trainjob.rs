//! One reconcile of one TrainJob: observe, decide, apply.

use std::time::Duration;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::jiff::Timestamp;
use trainyard_api::trainjob::TrainJobStatus;
use trainyard_lifecycle::actions::{self, Action};
use trainyard_lifecycle::{
    Evidence, JobSetFacts, Observed, TrainJobFacts, decide_status, is_minor_change, is_only_a_report, unreadable,
};

use super::apply::Applier;
use super::context::Context;
use super::error::ReconcileError;
use super::job_state::JobState;
use super::observe;
use crate::cache::CachedJob;
use crate::reports::PendingReport;

/// The objects come first and the status second, so that the status says only what has happened.
pub(super) async fn reconcile(
    context: &Context,
    cached: &CachedJob,
    state: &mut JobState,
    applier: &mut Applier<'_>,
) -> Result<(), ReconcileError> {
    let job = match &cached.facts {
        Ok(job) if job.is_managed => job,
        Ok(_) => return Ok(()),
        Err(metadata) => return explain_unreadable_job(context, metadata, state, applier).await,
    };
    let stored_status = job.status.clone().unwrap_or_default();

    // First the JobSet and the job's other objects: observe, decide, apply.
    let mut objects = observe::objects(context, job, cached.spec.as_ref(), state).await?;
    let actions = actions::decide(&objects.inputs(state), Timestamp::now());
    state.schedule.requeue_at(actions.requeue_at);
    let result = applier.apply_sequences(&actions.sequences, state).await;
    if result.deleted_job {
        return Ok(());
    }
    objects.record_applied(result.jobset, result.failure);
    if let Some(error) = objects.jobset_error() {
        let status = unreadable(stored_status.clone(), "JobSet", error, Timestamp::now());
        return store_status(&stored_status, &status, None, state, applier).await.map(drop);
    }

    // Then the status: observe, decide, apply.
    let mut evidence = observe::evidence(context, &objects, state);
    // The ranks have little time to save, so this does not wait for logs to be read.
    for action in actions::for_disruptions(&objects.observed(), &evidence, Timestamp::now()) {
        if let Err(error) = applier.apply(&action, state).await {
            state.record_error(error);
        }
    }
    let obstacle = observe::obstacle(context, &objects, &evidence, state).await;
    let observed = Observed { obstacle: obstacle.as_ref(), ..objects.observed() };
    observe::logs(context, &observed, &mut evidence, state).await;
    let mut decision = decide_status(&observed, &evidence, Timestamp::now());
    observe::stall_logs(context, &observed, &mut evidence, &decision.status).await;
    keep_logs(&observed, &evidence, &mut decision.status, state, applier).await;
    observe::add_printed_objective(context, &observed, &evidence, &mut decision.status, state).await?;
    state.log_activity = evidence.log_activity;
    state.schedule.requeue_at(decision.requeue_at);
    // A request has just failed, too recently to be the diagnosis. The stored status stays until the retry.
    if objects.has_recent_request_failure() && obstacle.is_none() && !decision.status.is_finished() {
        return Ok(());
    }
    if store_status(&stored_status, &decision.status, observed.own_jobset(), state, applier).await? {
        acknowledge_report(context, job, evidence.report.as_ref(), state);
        // The warnings wait for the start, so that a job in a queue costs no more writes than it must.
        if decision.status.has_started() && !stored_status.has_started() {
            for warning in observe::input_warnings(context, job, cached.spec.as_ref()).await {
                applier.apply(&Action::RecordEvent(warning), state).await?;
            }
        }
    }
    Ok(())
}

/// Stores the logs of a new failure or stall, and enters in the status what came of that. The job goes on either way.
async fn keep_logs(
    observed: &Observed<'_>,
    evidence: &Evidence,
    status: &mut TrainJobStatus,
    state: &mut JobState,
    applier: &mut Applier<'_>,
) {
    for decide in [actions::failure_logs_to_keep, actions::stall_logs_to_keep] {
        let Some(logs) = decide(observed, evidence, status) else { continue };
        let error = applier.apply(&Action::KeepLogs(&logs.secret), state).await.err();
        logs.record(error.as_ref().map(ToString::to_string), status);
        // An outage is retried while the pods' logs are at hand. A refusal, as by a quota, would only be repeated.
        if let Some(outage @ ReconcileError::Unanswered(_)) = error {
            state.record_error(outage);
        }
    }
    state.crash_logs.iter_mut().for_each(|log| log.drop_spare_text(status));
}

/// Returns whether the job now has the new status. A minor change may be left for a later write.
async fn store_status(
    old: &TrainJobStatus,
    new: &TrainJobStatus,
    jobset: Option<&JobSetFacts>,
    state: &mut JobState,
    applier: &mut Applier<'_>,
) -> Result<bool, ReconcileError> {
    if old != new && is_minor_change(old, new) && state.schedule.defer_write(is_only_a_report(old, new)) {
        return Ok(false);
    }
    for action in actions::for_status(old, new, jobset) {
        applier.apply(&action, state).await?;
    }
    Ok(true)
}

/// Drops a progress report that is now in the status. If a later one has come meanwhile, the job is reconciled again.
fn acknowledge_report(context: &Context, job: &TrainJobFacts, report: Option<&PendingReport>, state: &mut JobState) {
    if report.is_some_and(|report| context.inbox.acknowledge(job.uid(), report)) {
        state.schedule.requeue_in(Duration::ZERO);
    }
}

/// A job that does not parse still says why it does not train.
async fn explain_unreadable_job(
    context: &Context,
    job: &ObjectMeta,
    state: &mut JobState,
    applier: &mut Applier<'_>,
) -> Result<(), ReconcileError> {
    let Some((stored_status, error)) = observe::unreadable_job(context, job).await? else { return Ok(()) };
    let status = unreadable(stored_status.clone(), "TrainJob", &error, Timestamp::now());
    store_status(&stored_status, &status, None, state, applier).await.map(drop)
}
