//! Decides the status of an OptimizationJob, and with it which trials are due.
//!
//! A trial is entered in the status before its TrainJob is made, under a name that follows from its index. So a
//! failover can neither lose a trial nor run one twice.

mod objective;
mod trial;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use k8s_openapi::jiff::Timestamp;
use trainyard_api::folder;
use trainyard_api::optimization::{BestTrial, OptimizationJob, OptimizationJobStatus, TrialStatus};
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::State;

pub use self::objective::{ObjectiveRequest, objective_to_read};
use self::trial::NO_OBJECTIVE;
pub use self::trial::{explain, is_trial_of};
use crate::observed::TrainJobFacts;
use crate::time::whole_seconds;

/// A search stops once this many trials have ended, if all had the same bug.
const FIRST_FEW: usize = 3;
/// A large batch or a high learning rate causes these, and other values may not. So more trials must show them.
const DEPEND_ON_VALUES: [&str; 5] =
    ["OutOfMemory", "GpuOutOfMemory", "SharedMemoryExhausted", "ProcessKilled", "NumericalFailure"];
const FIRST_MANY: usize = 10;

/// The status that the search should have. `jobs` must have the TrainJob of each trial that is under way, if that
/// exists. A trial that has no state in the result is due to be made.
pub fn decide(search: &OptimizationJob, jobs: &[&TrainJobFacts], now: Timestamp) -> OptimizationJobStatus {
    let mut status = search.status.clone().unwrap_or_default();
    if status.outcome().is_some() {
        return status;
    }
    for entry in &mut status.trials {
        let job = jobs.iter().find(|job| job.name() == entry.train_job_name && is_trial_of(&job.metadata, search));
        // The cause of a failure can become more exact after the job has ended.
        let may_tell_more = entry.state == Some(State::Failed) && job.is_some_and(|job| job.is_finished());
        if !entry.is_finished() || may_tell_more {
            trial::update(entry, job.copied(), search.spec.metric());
        }
    }
    let (total, is_held) = (search.spec.total_trials(), folder::is_being_sent(&search.metadata));
    let finished = status.trials.iter().filter(|entry| entry.is_finished()).count();
    // The trials that are under way go on, since one of them may show that it is no bug.
    let shared_bug = shared_bug(&status.trials, total).cloned();
    if shared_bug.is_none() && !is_held {
        let room = usize::try_from(search.spec.parallel_trials).unwrap_or(1).saturating_add(finished);
        let new = (status.trials.len()..total.min(room)).map(|index| search.trial_name(index));
        status.trials.extend(new.map(|train_job_name| TrialStatus { train_job_name, ..TrialStatus::default() }));
    }

    status.result = best(search, &status.trials);
    status.seed = search.spec.grid_size().is_none().then(|| search.seed());
    (status.finished_trials, status.total_trials) = (finished.try_into().ok(), total.try_into().ok());
    let has_begun = status.trials.iter().any(|entry| entry.state.is_some());
    status.state = Some(if has_begun { State::Running } else { State::Pending });
    if has_begun {
        set_condition(&mut status, ("Created", true), "TrialsCreated", "the search has made its first trial", now);
    } else if is_held {
        let reason = Reason::WaitingForFolder;
        let message = format!("{}. Fix: {}", folder::SENDING_MESSAGE, reason.fix());
        set_condition(&mut status, ("Created", false), &reason.to_string(), &message, now);
    }
    if finished > 0 && finished == status.trials.len() {
        finish(search, shared_bug.as_ref(), &mut status, now);
    }
    status
}

/// The status of a search that cannot run, because it does not parse or because admission did not see it.
pub fn refused(mut status: OptimizationJobStatus, message: &str, now: Timestamp) -> OptimizationJobStatus {
    if status.outcome().is_none() {
        end(&mut status, State::Failed, "InvalidOptimizationJob", message, now);
    }
    status
}

/// The first of the trials that have ended, if they are enough and all have the same bug.
fn shared_bug(trials: &[TrialStatus], total: usize) -> Option<&TrialStatus> {
    let finished = || trials.iter().filter(|entry| entry.is_finished());
    let first = finished().next().filter(|first| first.bug.is_some())?;
    let depends_on_values = first.reason.as_deref().is_some_and(|reason| DEPEND_ON_VALUES.contains(&reason));
    let enough = if depends_on_values { FIRST_MANY } else { FIRST_FEW }.min(total);
    (finished().count() >= enough && finished().all(|entry| entry.bug == first.bug)).then_some(first)
}

/// Of equal trials, the earlier one is the best.
fn best(search: &OptimizationJob, trials: &[TrialStatus]) -> Option<BestTrial> {
    let scored = trials.iter().enumerate().filter_map(|(index, entry)| Some((search.spec.score(entry)?, index, entry)));
    let (_, index, entry) = scored.min_by(|left, right| left.0.total_cmp(&right.0))?;
    let (train_job_name, objective) = (entry.train_job_name.clone(), entry.objective.clone());
    Some(BestTrial { train_job_name, parameters: search.values(index), objective })
}

fn finish(
    search: &OptimizationJob,
    shared_bug: Option<&TrialStatus>,
    status: &mut OptimizationJobStatus,
    now: Timestamp,
) {
    let (count, metric) = (status.trials.len(), search.spec.metric());
    let completed = status.trials.iter().find(|entry| entry.state == Some(State::Complete));
    let (state, reason, message) = match (&status.result, shared_bug, completed) {
        (Some(best), ..) => {
            let (counted, value) =
                (status.trials.iter().filter_map(|it| search.spec.score(it)).count(), &best.objective);
            let best =
                format!("the best is {}, with {metric}={}", best.train_job_name, value.as_deref().unwrap_or_default());
            (State::Complete, "MaxTrialsReached", format!("{counted} of {count} trials have a result; {best}"))
        }
        (None, _, Some(first)) => (
            State::Failed,
            NO_OBJECTIVE,
            format!("none of {count} trials has a number for {metric}; {}", cause_of(first)),
        ),
        (None, Some(first), None) => (
            State::Failed,
            "RepeatedFailure",
            format!("the first {count} trials all had the same bug; {}", cause_of(first)),
        ),
        (None, None, None) => {
            (State::Failed, "AllTrialsFailed", format!("all {count} trials failed; {}", cause_of(&status.trials[0])))
        }
    };
    end(status, state, reason, &message, now);
}

fn cause_of(trial: &TrialStatus) -> String {
    let [reason, message, hint] =
        [&trial.reason, &trial.message, &trial.hint].map(|it| it.as_deref().unwrap_or_default());
    format!("in {}, {reason}: {message}. Fix: {hint}", trial.train_job_name)
}

fn end(status: &mut OptimizationJobStatus, state: State, reason: &str, message: &str, now: Timestamp) {
    status.state = Some(state);
    set_condition(status, (&state.to_string(), true), reason, message, now);
}

fn set_condition(
    status: &mut OptimizationJobStatus,
    (type_, value): (&str, bool),
    reason: &str,
    message: &str,
    now: Timestamp,
) {
    let value = if value { "True" } else { "False" };
    if status.conditions.iter().any(|it| it.type_ == type_ && it.status == value) {
        return;
    }
    status.conditions.retain(|it| it.type_ != type_);
    status.conditions.push(Condition {
        type_: type_.into(),
        status: value.into(),
        reason: reason.into(),
        message: message.into(),
        last_transition_time: Time(whole_seconds(now)),
        observed_generation: None,
    });
}
