//! Decides a TrainJob's status and the writes that are due, from what was observed and the time.
//!
//! Everything here is pure. A caller decides, applies the actions, and decides again with what came of it, so a
//! status only ever says what has happened. Data flows one way, and each module imports only from those before it:
//!
//! | Module | Holds |
//! |---|---|
//! | `logs` | What the text of a log shows |
//! | [`observed`] | The objects, trimmed to plain data |
//! | `attempt` | The current try at training: which pods count, what each rank does, and what failed first |
//! | `detect` | The detectors, each of which turns an attempt into findings |
//! | `diagnosis` | The table that ranks the findings |
//! | `recovery` | The choice between waiting, restarting and failing |
//! | `status`, [`actions`] | What to store, and what to change in the cluster |
//!
//! The other modules answer questions of their own: [`disruption`] and `new_pods` for webhooks, `orders` for a pod,
//! [`suspects`] about nodes, [`search`] about OptimizationJobs, and `rollback` for the command line.

pub mod actions;
mod api_errors;
mod attempt;
mod cause;
mod detect;
mod diagnosis;
pub mod disruption;
mod logs;
mod new_pods;
pub mod observed;
mod orders;
mod recovery;
mod rollback;
pub mod search;
mod status;
pub mod suspects;
mod time;

use k8s_openapi::jiff::Timestamp;
use trainyard_api::probe::Stacks;
use trainyard_api::trainjob::TrainJobStatus;

pub use crate::actions::{JobSetChange, PLACEMENT_GENERATION_ANNOTATION};
pub use crate::api_errors::outage_in;
use crate::attempt::Attempt;
pub use crate::attempt::{crash_logs_to_read, stall_logs_to_read};
pub use crate::cause::Cause;
pub use crate::logs::{LogMatch, is_users_frame, lines_of_attempt, rank_of_line, shown_lines};
pub use crate::new_pods::{excluded_nodes, node_affinity};
pub use crate::observed::{
    ChildJob, CrashLog, CrashLogRequest, Evidence, JobSetFacts, LogActivity, LogActivityByPod, LogTail, LogTailRequest,
    MissingJob, Observed, ProbeReport, SupervisorReport, TrainJobFacts, missing_job,
};
pub use crate::orders::order_for;
pub use crate::rollback::{Harm, Risk, rollback_risks};
pub use crate::status::{
    AcceleratorTime, Event, events_for, goodput, held_accelerators, is_minor_change, is_only_a_report, time_to_running,
    unreadable,
};
use crate::time::{next_whole_second, whole_seconds};

/// The result of one reconcile's decision.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// The status that the job should have.
    pub status: TrainJobStatus,
    /// The change that the JobSet needs. [`actions::decide`] turns it into writes.
    pub jobset_change: Option<JobSetChange>,
    /// When to reconcile the job again, even if no object changes.
    pub requeue_at: Option<Timestamp>,
}

/// Decides about a job without looking at its pods. The change to the JobSet does not depend on them, because
/// what is to be done about a stall is first stored in the status.
pub fn decide_without_pods(observed: &Observed, now: Timestamp) -> Decision {
    decide_from(observed, None, now)
}

/// Decides about a job, with a diagnosis of its pods.
pub fn decide_status(observed: &Observed, evidence: &Evidence, now: Timestamp) -> Decision {
    decide_from(observed, Some(evidence), now)
}

fn decide_from(observed: &Observed, evidence: Option<&Evidence>, now: Timestamp) -> Decision {
    let (status, recheck_at) = next_status(observed, evidence, whole_seconds(now));
    let jobset_change = actions::jobset::next_change(observed, &status, now);
    let times =
        [status::deadline(observed.job, &status), actions::jobset::next_change_at(observed, &status, now), recheck_at];
    let requeue_at = times.into_iter().flatten().min();
    Decision { status, jobset_change, requeue_at }
}

/// Also returns when the diagnosis could change, though no object does.
fn next_status(
    observed: &Observed,
    evidence: Option<&Evidence>,
    now: Timestamp,
) -> (TrainJobStatus, Option<Timestamp>) {
    let current = status::refreshed(observed, evidence, now);
    let attempt = Attempt::new(observed, evidence, &current, now);
    let ranked = diagnosis::diagnose(&attempt, now);
    let response = recovery::decide(&attempt, ranked.winner.as_ref(), now);
    let status = status::next(&attempt, ranked.winner, response, now);
    let recheck_at = if status.is_finished() { None } else { ranked.recheck_at.map(next_whole_second) };
    (status, recheck_at)
}

/// The logs of running ranks that are due to be read, to see whether the job makes progress. Their results go into
/// [`Evidence::log_activity`], and may make more due.
pub fn log_tails_to_read(observed: &Observed, evidence: &Evidence, now: Timestamp) -> Vec<LogTailRequest> {
    let now = whole_seconds(now);
    let current = status::refreshed(observed, Some(evidence), now);
    Attempt::new(observed, Some(evidence), &current, now).log_tails_due(now)
}

/// Where the job's ranks are, by the probes' latest reports.
pub fn stacks(observed: &Observed, evidence: &Evidence, now: Timestamp) -> Stacks {
    let current = status::refreshed(observed, Some(evidence), now);
    Attempt::new(observed, Some(evidence), &current, now).probes.stacks()
}
