//! What a search keeps of each of its TrainJobs.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use trainyard_api::optimization::{OptimizationJob, TrialStatus, controlling_search};
use trainyard_api::reason::{CauseClass, Reason};
use trainyard_api::trainjob::{ConditionType, State, TrainJobStatus};

use crate::cause::shorten;
use crate::observed::TrainJobFacts;

pub(super) const NO_OBJECTIVE: &str = "NoObjective";

/// True if the search owns the TrainJob with this metadata.
pub fn is_trial_of(job: &ObjectMeta, search: &OptimizationJob) -> bool {
    controlling_search(job).is_some_and(|owner| Some(&owner.uid) == search.metadata.uid.as_ref())
}

/// Says in a trial's entry what is wrong with it.
pub fn explain(entry: &mut TrialStatus, reason: &str, message: String, hint: &str) {
    (entry.reason, entry.message, entry.hint) = (Some(reason.into()), Some(shorten(message)), Some(hint.into()));
}

/// `job` is absent if there is no such TrainJob.
pub(super) fn update(entry: &mut TrialStatus, job: Option<&TrainJobFacts>, metric: &str) {
    let Some(job) = job else {
        if entry.state.is_some() {
            entry.state = Some(State::Failed);
            explain(
                entry,
                "TrialDeleted",
                "its TrainJob was deleted before it ended".into(),
                "run these values by hand",
            );
        }
        return;
    };
    let no_status = TrainJobStatus::default();
    let status = job.status.as_ref().unwrap_or(&no_status);
    // Under MultiKueue, the status may be that of an operator that writes only conditions.
    let ends = [(ConditionType::Complete, State::Complete), (ConditionType::Failed, State::Failed)];
    let state = ends.into_iter().find_map(|(type_, state)| status.is(type_).then_some(state)).or(status.state);
    let train_job_name = entry.train_job_name.clone();
    *entry = TrialStatus { train_job_name, state: state.or(Some(State::Pending)), ..TrialStatus::default() };
    if state == Some(State::Complete) {
        return record_objective(entry, status, metric);
    }
    if let Some(diagnosis) = &status.diagnosis {
        explain(entry, &diagnosis.reason.to_string(), diagnosis.message.clone(), &diagnosis.hint);
    }
    entry.bug = bug_of(status).filter(|_| state == Some(State::Failed));
}

fn record_objective(entry: &mut TrialStatus, status: &TrainJobStatus, metric: &str) {
    let Some(reported) = status.trainer_status.as_ref().and_then(|report| report.metric(metric)) else {
        if let Some(error) = &status.objective_error {
            let hint = "read its log with `trainyard logs` if its pods still exist, or run these values again";
            return explain(entry, "ObjectiveNotRead", format!("it completed, but {error}"), hint);
        }
        let message = format!("it completed, but neither reported {metric} nor printed it near the end of its log");
        let hint = format!("have the first rank print a line such as {metric}=0.25 when it is done");
        entry.bug = Some(NO_OBJECTIVE.into());
        return explain(entry, NO_OBJECTIVE, message, &hint);
    };
    let value = reported.value.trim().parse::<f64>().ok();
    entry.objective = value.map(|value| format!("{value:?}"));
    match value {
        Some(value) if value.is_finite() => {}
        Some(value) => {
            let hint = "the training has probably diverged with these values; try a lower learning rate";
            explain(entry, "ObjectiveNotFinite", format!("its {metric} is {value}, which is never the best"), hint);
        }
        None => {
            entry.bug = Some(NO_OBJECTIVE.into());
            explain(entry, NO_OBJECTIVE, format!("what it reported as {metric} is no number"), "report a plain number");
        }
    }
}

/// A node, a download or a deadline may well let the next trial pass.
fn bug_of(status: &TrainJobStatus) -> Option<String> {
    let reason = status.diagnosis.as_ref()?.reason;
    let failure = status.last_failure.as_ref().filter(|it| it.reason == reason || reason == Reason::InitCrashLoop)?;
    let exit_code = failure.exit_code.filter(|_| failure.class.is_none_or(|class| class == CauseClass::Bug))?;
    let [exception, location] = [&failure.exception, &failure.location].map(|it| it.as_deref().unwrap_or("-"));
    Some(format!("{} {exit_code} {exception} {location}", failure.reason))
}
