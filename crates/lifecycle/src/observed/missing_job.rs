//! The Jobs that JobSet should have made by now, and why it has not.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use trainyard_api::jobset::{Dependency, NAME_LABEL};
use trainyard_api::metadata::controller_uid;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::Ownership;

use super::{ChildJob, EventFacts, Evidence, JobSetFacts, Observed, ReplicatedJobFacts, Topic};
use crate::api_errors::outage_in;
use crate::cause::Cause;

/// JobSet reports this when its own cache is behind, which is no refusal.
const ALREADY_EXISTS: &str = "already exists";

impl Observed<'_> {
    /// The latest Event in which JobSet says why it cannot make a Job, a Service or a claim. Such an Event outlasts
    /// its cause, so it counts only while a Job is missing.
    pub(crate) fn job_refusal<'e>(&self, evidence: &'e Evidence) -> Option<&'e EventFacts> {
        let jobset = self.live_jobset()?;
        let is_refusal =
            |event: &&EventFacts| event.topic == Topic::JobCreation && !event.message.contains(ALREADY_EXISTS);
        let refusal = evidence.events.iter().map(AsRef::as_ref).rfind(is_refusal)?;
        if !jobset.replicated_jobs.iter().any(|job| jobset.lacks_jobs_of(job, self.children)) {
            return None;
        }
        let recovery = self.stored_recovery();
        if jobset.restarts() == 0 && recovery.is_none() {
            return Some(refusal);
        }
        // During a restart the Jobs are missing for a while, so only an Event since the restart began counts.
        let failure = self.job.status.as_ref()?.last_failure.as_ref();
        let failure = failure.filter(|failure| failure.attempt.checked_add(1) == Some(jobset.restarts()));
        let began = failure.map(|failure| failure.time.0).max(recovery.map(|recovery| recovery.start_time.0))?;
        (refusal.last_seen >= began).then_some(refusal)
    }
}

/// A Job that JobSet should have made, and has given no reason for.
///
/// JobSet's Event is itself refused if it has more than 1,024 bytes, and does not say whose Job has taken a name. So
/// the caller must ask the API server.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MissingJob {
    /// Its name.
    pub name: String,
    /// The replicated job that it is made from.
    pub replicated_job: String,
    /// Its index in that job.
    pub index: i32,
}

/// The first [`MissingJob`] of a job that should run. There is none before JobSet has begun its work on the JobSet.
pub fn missing_job(observed: &Observed, evidence: &Evidence) -> Option<MissingJob> {
    let (jobset, children) = (observed.live_jobset()?, observed.children);
    if observed.job.suspend || observed.was_finished() || jobset.result().is_some() || !jobset.is_run_by_jobset {
        return None;
    }
    let has_tried = evidence.events.iter().any(|event| event.topic == Topic::JobCreation);
    let has_begun = has_tried || evidence.service.is_some() || !children.is_empty();
    let is_restarting = children.iter().any(|it| it.failed || it.deleting || it.attempt < jobset.restarts());
    if !has_begun || is_restarting || observed.job_refusal(evidence).is_some() {
        return None;
    }
    let job = first_incomplete(jobset, children)?;
    let mut names = (0..job.replicas).map(|index| (index, format!("{}-{}-{index}", jobset.name(), job.name)));
    let (index, name) = names.find(|(_, name)| children.iter().all(|child| child.name != *name))?;
    Some(MissingJob { name, replicated_job: job.name.clone(), index })
}

/// The first replicated job that is due and lacks a Job. This goes by the Jobs themselves, because JobSet does not
/// store its counters while a creation fails.
fn first_incomplete<'a>(jobset: &'a JobSetFacts, children: &[ChildJob]) -> Option<&'a ReplicatedJobFacts> {
    let has_enough = |job: &ReplicatedJobFacts, counts: &dyn Fn(&ChildJob) -> bool| {
        let own = children.iter().filter(|child| child.replicated_job == job.name && counts(child));
        i32::try_from(own.count()).is_ok_and(|count| count >= job.replicas)
    };
    let is_ready = |child: &ChildJob| child.ready_pods >= child.pods_wanted;
    let is_met = |Dependency { name, status }: &Dependency| {
        let has_reached = |child: &ChildJob| child.finished || (status == Dependency::READY && is_ready(child));
        jobset.job(name).is_none_or(|job| has_enough(job, &has_reached))
    };
    for job in &jobset.replicated_jobs {
        if job.depends_on.iter().all(is_met) && !has_enough(job, &|_| true) {
            return Some(job);
        }
        if jobset.starts_in_order && !has_enough(job, &is_ready) {
            break;
        }
    }
    None
}

impl MissingJob {
    /// The cause if the API server has answered the Job's creation with this error.
    pub fn refused(error: &str) -> Cause {
        let reason = outage_in(error, None).unwrap_or(Reason::JobRefused);
        Cause::plain(reason, format!("JobSet cannot make the job's Jobs: {error}"))
    }

    /// The cause if a Job of this name exists. There is none if that Job is the JobSet's own after all.
    pub fn taken_by(&self, existing: &ObjectMeta, jobset: &JobSetFacts) -> Option<Cause> {
        let (name, controller) = (&self.name, controller_uid(existing));
        if controller == jobset.metadata.uid {
            return None;
        }
        let label = existing.labels.as_ref().and_then(|labels| labels.get(NAME_LABEL));
        let owner = controller.and(label);
        if existing.deletion_timestamp.is_some() || owner.is_some_and(|owner| owner == jobset.name()) {
            return Some(Cause::name_taken("Job", name, Ownership::Predecessor));
        }
        let Some(owner) = owner else { return Some(Cause::name_taken("Job", name, Ownership::Foreign)) };
        Some(Cause::new(
            Reason::NameConflict,
            format!("Job {name:?} exists and belongs to JobSet {owner:?}"),
            format!(
                "submit the job under another name; or delete {owner:?}, and JobSet tries again, at growing intervals"
            ),
        ))
    }
}
