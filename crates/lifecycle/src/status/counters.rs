//! Copies a JobSet's counters into the status.

use trainyard_api::runtime::Step;
use trainyard_api::trainjob::{JobCounts, Launch, TrainJobStatus};

use crate::observed::{JobSetFacts, Observed, ReplicatedJobFacts};
use crate::recovery::has_failed_for_repeat;

pub(super) fn copy(observed: &Observed, status: &mut TrainJobStatus) {
    let Some(jobset) = observed.own_jobset() else {
        // Kueue holds a job's quota until nothing is active.
        for counts in &mut status.jobs_status {
            (counts.active, counts.ready, counts.suspended) = (0, 0, 0);
        }
        status.ready_nodes = status.ready_nodes.map(|_| 0);
        return;
    };
    status.jobset_uid.clone_from(&jobset.metadata.uid);
    // JobSet may count a restart that never gets a pod, before it is stopped.
    let last_attempt = status.last_failure.as_ref().filter(|_| has_failed_for_repeat(status)).map(|it| it.attempt);
    status.restarts = Some(last_attempt.unwrap_or(jobset.restarts()).saturating_add(status.own_restarts()));
    status.training_nodes = jobset.min_nodes.map(|_| training_nodes(observed, jobset, status));
    if status.has_started() || status.is_finished() || !is_making_suspended_jobs(jobset) {
        // This takes the spec's order, because that of the JobSet's counters changes from one update to the next.
        let jobs = jobset.replicated_jobs.iter();
        status.jobs_status = jobs.filter_map(|job| counts_to_show(observed, jobset, job, status)).collect();
    }

    let node_jobs = || jobset.replicated_jobs.iter().filter(|job| job.runs_ranks);
    if node_jobs().next().is_some() {
        let children = observed.children.iter().filter(|child| !child.deleting);
        let nodes = children.filter(|child| node_jobs().any(|job| job.name == child.replicated_job));
        status.ready_nodes = Some(if status.is_finished() { 0 } else { nodes.map(|child| child.ready_pods).sum() });
        status.total_nodes = Some(node_jobs().map(|job| job.total_pods).fold(0, i32::saturating_add));
    }
}

fn training_nodes(observed: &Observed, jobset: &JobSetFacts, status: &TrainJobStatus) -> i32 {
    let is_live = |uid: &str| observed.children.iter().any(|job| job.uid == uid && !job.deleting);
    match status.launch.as_ref().filter(|launch| is_live(&launch.job_uid)).and_then(Launch::members) {
        _ if status.is_finished() => 0,
        Some(pods) => pods.len().try_into().unwrap_or(i32::MAX),
        None => jobset.trainer().filter(|_| jobset.trainer_is_up()).map_or(0, |trainer| trainer.total_pods),
    }
}

/// Kueue frees the quota of each Job that counts as succeeded, and never takes it back. So one that a restart could run
/// again counts as ready, which keeps the sum that Kueue's `waitForPodsReady` reads.
fn counts_to_show(
    observed: &Observed,
    jobset: &JobSetFacts,
    job: &ReplicatedJobFacts,
    status: &TrainJobStatus,
) -> Option<JobCounts> {
    let mut counts = job.counts.clone()?;
    // Kueue's `waitForPodsReady` would evict an elastic job that lacks some of its pods.
    if job.step == Some(Step::Trainer) && counts.active > 0 && status.training_nodes > Some(0) {
        counts.ready = counts.ready.max(1);
    }
    // A restart for a stall replaces every Job of the trainer.
    let may_run_again = jobset.may_restart || (job.step == Some(Step::Trainer) && counts.succeeded < job.replicas);
    if !observed.job.may_have_quota || status.is_finished() || !may_run_again || job.total_pods == 0 {
        return Some(counts);
    }
    // Kueue stops managing a job whose count falls, so the count that it has seen stands.
    let succeeded = status.jobs_status.iter().find(|shown| shown.name == job.name).map_or(0, |shown| shown.succeeded);
    let ready = counts.ready.saturating_add(counts.succeeded).saturating_sub(succeeded).max(0);
    Some(JobCounts { ready, succeeded, ..counts })
}

/// True while a suspended JobSet is still making its Jobs. Its counters on the way there are not worth a write each.
fn is_making_suspended_jobs(jobset: &JobSetFacts) -> bool {
    // A Job of no pods completes even while it is suspended.
    let made = |counts: &JobCounts| counts.suspended.saturating_add(counts.succeeded);
    let is_incomplete = |job: &ReplicatedJobFacts| job.counts.as_ref().is_none_or(|counts| made(counts) < job.replicas);
    jobset.is_suspended() && jobset.replicated_jobs.iter().filter(|job| job.depends_on.is_empty()).any(is_incomplete)
}
