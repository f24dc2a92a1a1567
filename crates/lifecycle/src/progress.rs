//! How far a job has come, read from its JobSet's counters.

use crate::observed::{JobSetFacts, ReplicatedJobFacts};
use trainyard_api::runtime::Step;
use trainyard_api::trainjob::{JobCounts, State, TrainJobStatus};

use crate::{ChildJob, Observed, recovery};

/// Copies the JobSet's counters into the status.
pub(crate) fn mirror(observed: &Observed, status: &mut TrainJobStatus) {
    let Some(jobset) = observed.own_jobset() else {
        // Kueue holds a job's quota until nothing is active.
        for counts in &mut status.jobs_status {
            (counts.active, counts.ready, counts.suspended) = (0, 0, 0);
        }
        status.ready_nodes = status.ready_nodes.map(|_| 0);
        return;
    };
    status.jobset_uid.clone_from(&jobset.metadata.uid);
    status.restarts = Some(jobset.restarts().saturating_add(status.stall_restarts()));
    if status.has_started() || status.is_finished() || !is_settling(jobset) {
        // The JobSet's own order changes from one update to the next.
        let in_spec_order = jobset.replicated_jobs.iter().filter_map(|job| shown(observed, jobset, job, status));
        status.jobs_status = in_spec_order.collect();
    }
    let node_jobs = || jobset.replicated_jobs.iter().filter(|job| job.runs_ranks);
    if node_jobs().next().is_some() {
        let is_node = |child: &&ChildJob| node_jobs().any(|job| job.name == child.replicated_job) && !child.deleting;
        let children = observed.children.iter().filter(is_node);
        status.ready_nodes = Some(if status.is_finished() { 0 } else { children.map(|it| it.ready_pods).sum() });
        status.total_nodes = Some(node_jobs().fold(0, |sum, job| job.total_pods.saturating_add(sum)));
    }
}

/// Kueue frees the quota of each Job that counts as succeeded, and never takes it back. So one that a restart could run
/// again counts as ready, which keeps the sum that Kueue's `waitForPodsReady` reads.
fn shown(
    observed: &Observed,
    jobset: &JobSetFacts,
    job: &ReplicatedJobFacts,
    status: &TrainJobStatus,
) -> Option<JobCounts> {
    let counts = job.counts.as_ref()?.clone();
    // A restart for a stall replaces every Job of the trainer.
    let may_run_again = jobset.may_restart || (job.step == Some(Step::Trainer) && counts.succeeded < job.replicas);
    if !observed.job.may_have_quota() || status.is_finished() || !may_run_again || job.total_pods == 0 {
        return Some(counts);
    }
    // Kueue stops managing a job whose count falls, so what it has seen stands.
    let succeeded = status.jobs_status.iter().find(|it| it.name == job.name).map_or(0, |it| it.succeeded);
    let ready = counts.ready.saturating_add(counts.succeeded).saturating_sub(succeeded).max(0);
    Some(JobCounts { ready, succeeded, ..counts })
}

/// Whether a suspended JobSet is still making its Jobs. Its counters on the way there are not worth a write each.
fn is_settling(jobset: &JobSetFacts) -> bool {
    let mut first_jobs = jobset.replicated_jobs.iter().filter(|job| job.depends_on.is_empty());
    // A Job of no pods completes even so.
    let made = |counts: &JobCounts| counts.suspended.saturating_add(counts.succeeded);
    jobset.is_suspended() && first_jobs.any(|job| job.counts.as_ref().is_none_or(|it| made(it) < job.replicas))
}

/// The state of a job that is free to run.
pub(crate) fn state(observed: &Observed, jobset: &JobSetFacts) -> State {
    let previous = observed.job.status.as_ref();
    let was = |state| previous.is_some_and(|it| it.state == Some(state));
    let restarted = jobset.restarts() > previous.and_then(TrainJobStatus::jobset_restarts).unwrap_or(0);
    let is_initializer = |job: &&ReplicatedJobFacts| job.is_initializer();
    let mut initializers = jobset.replicated_jobs.iter().filter(is_initializer);
    if is_being_replaced(observed) {
        State::Restarting
    } else if jobset.trainer_is_up() {
        State::Running
    } else if restarted || was(State::Restarting) {
        State::Restarting
    } else if was(State::Running) {
        // A pod that exits stops being ready before it counts as succeeded; that is no step back.
        State::Running
    } else if initializers.any(|job| job.counts.as_ref().is_some_and(|counts| counts.active > 0)) {
        State::Initializing
    } else {
        State::Pending
    }
}

/// Whether JobSet's counters may still be those of the Jobs that a restart for a stall replaces.
fn is_being_replaced(observed: &Observed) -> bool {
    let Some((status, recovery)) = observed.job.status.as_ref().and_then(|it| Some((it, it.recovery.as_ref()?))) else {
        return false;
    };
    let is_up = |child: &ChildJob| {
        let has_run = child.ready_pods > 0 || child.finished_at >= Some(recovery.start_time.0);
        has_run && !recovery.job_uids.contains(&child.uid)
    };
    recovery::is_under_way(status) || (status.state == Some(State::Restarting) && !observed.children.iter().any(is_up))
}
