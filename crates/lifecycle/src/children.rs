//! The Jobs that JobSet should have made by now, and why it has not.

use trainyard_api::jobset::{JobSet, ReplicatedJob};
use trainyard_api::reason::Reason;

use crate::progress::counts_of;
use crate::{Cause, ChildJob, Observed};

const JOBSET_CONTROLLER: &str = "jobset.sigs.k8s.io/jobset-controller";

/// Whether a Job of `job` is due and not among `children`.
pub(crate) fn is_incomplete(jobset: &JobSet, job: &ReplicatedJob, children: &[ChildJob]) -> bool {
    let is_done = |name: &String| {
        let mut named = jobset.spec.replicated_jobs.iter().filter(|other| other.name == *name);
        named.all(|other| counts_of(jobset, other).is_some_and(|counts| counts.succeeded >= other.replicas()))
    };
    let made = children.iter().filter(|child| child.replicated_job == job.name).count();
    jobset.spec.managed_by.as_ref().is_none_or(|manager| manager == JOBSET_CONTROLLER)
        && job.depends_on.iter().all(|dependency| is_done(&dependency.name))
        && i32::try_from(made).is_ok_and(|made| made < job.replicas())
}

/// JobSet tells of a Job, Service or claim that it cannot create only in an Event, which outlasts its cause.
pub(crate) fn refusal(observed: &Observed) -> Option<Cause> {
    // During a restart the Jobs are missing for a while, so an old Event would count again.
    let jobset = observed.live_jobset().filter(|jobset| jobset.restarts() == 0)?;
    // "already exists" is JobSet racing its own cache.
    let mut latest_first = observed.jobset_warnings.iter().rev();
    let warning =
        latest_first.find(|it| it.reason.ends_with("CreationFailed") && !it.message.contains("already exists"))?;
    jobset.spec.replicated_jobs.iter().find(|job| is_incomplete(jobset, job, observed.children))?;
    let hint = "if the fault is in the TrainJob or its runtime, mend it and submit the job again; if it is in the \
        cluster, JobSet keeps trying";
    Some(Cause::new(Reason::JobRefused, format!("JobSet cannot make the job's Jobs: {}", warning.message), hint))
}
