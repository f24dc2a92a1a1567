//! The Jobs that JobSet should have made by now, and why it has not.

use trainyard_api::jobset::{Dependency, JobSet, ReplicatedJob};
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::JobCounts;

use crate::evidence::Topic;
use crate::{Cause, ChildJob, Evidence, Observed, outage_in};

const JOBSET_CONTROLLER: &str = "jobset.sigs.k8s.io/jobset-controller";
/// JobSet racing its own cache.
const ALREADY_EXISTS: &str = "already exists";

pub(crate) fn is_run_by_jobset(jobset: &JobSet) -> bool {
    jobset.spec.managed_by.as_ref().is_none_or(|manager| manager == JOBSET_CONTROLLER)
}

/// The Jobs of the JobSet's current attempt that are not being deleted.
pub(crate) fn current<'a>(observed: &Observed<'a>, jobset: &'a JobSet) -> impl Iterator<Item = &'a ChildJob> {
    observed.children.iter().filter(|child| !child.deleting && child.attempt >= jobset.restarts())
}

/// Whether a Job of `job` is due and not among `children`.
pub(crate) fn is_incomplete(jobset: &JobSet, job: &ReplicatedJob, children: &[ChildJob]) -> bool {
    let is_met = |Dependency { name, status }: &Dependency| {
        let reached = |counts: &JobCounts| {
            counts.succeeded.saturating_add(if status == Dependency::READY { counts.ready } else { 0 })
        };
        let mut named = jobset.spec.replicated_jobs.iter().filter(|other| other.name == *name);
        named.all(|other| jobset.counts_of(other).is_some_and(|counts| reached(counts) >= other.replicas()))
    };
    let made = children.iter().filter(|child| child.replicated_job == job.name).count();
    is_run_by_jobset(jobset)
        && job.depends_on.iter().all(is_met)
        && i32::try_from(made).is_ok_and(|made| made < job.replicas())
}

/// JobSet tells of a Job, Service or claim that it cannot create only in an Event, which outlasts its cause.
pub(crate) fn refusal(observed: &Observed, evidence: Option<&Evidence>) -> Option<Cause> {
    // During a restart the Jobs are missing for a while, so an old Event would count again.
    let jobset =
        observed.live_jobset().filter(|it| is_first_attempt(observed, it) || is_refused_anew(observed, evidence))?;
    let mut latest_first = observed.jobset_warnings.iter().rev();
    let warning =
        latest_first.find(|it| it.reason.ends_with("CreationFailed") && !it.message.contains(ALREADY_EXISTS))?;
    jobset.spec.replicated_jobs.iter().find(|job| is_incomplete(jobset, job, observed.children))?;
    let reason = outage_in(&warning.message, None).unwrap_or(Reason::JobRefused);
    Some(Cause::plain(reason, format!("JobSet cannot make the job's Jobs: {}", warning.message)))
}

fn is_first_attempt(observed: &Observed, jobset: &JobSet) -> bool {
    jobset.restarts() == 0 && observed.job.status.as_ref().is_none_or(|status| status.recovery.is_none())
}

/// Whether JobSet has been refused since the failure or the stall that it restarts for.
fn is_refused_anew(observed: &Observed, evidence: Option<&Evidence>) -> bool {
    let Some(status) = &observed.job.status else { return false };
    let events = evidence.iter().flat_map(|evidence| &evidence.events);
    let mut refusals = events.filter(|it| it.topic == Topic::JobCreation && !it.message.contains(ALREADY_EXISTS));
    let restarts = observed.live_jobset().map(JobSet::restarts);
    let failure = status.last_failure.as_ref().filter(|failure| failure.attempt.checked_add(1) == restarts);
    let began = failure.map(|it| it.time.0).max(status.recovery.as_ref().map(|it| it.start_time.0));
    began.is_some_and(|began| refusals.any(|event| event.last_seen >= began))
}
