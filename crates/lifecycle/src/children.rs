//! The Jobs that JobSet should have made by now, and why it has not.

use crate::observed::{JobSetFacts, ReplicatedJobFacts};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use trainyard_api::jobset::{Dependency, NAME_LABEL};
use trainyard_api::metadata::controller_uid;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::Ownership;

use crate::observed::Topic;
use crate::{Cause, ChildJob, Evidence, Observed, outage_in};

/// JobSet racing its own cache.
const ALREADY_EXISTS: &str = "already exists";

/// The Jobs of the JobSet's current attempt that are not being deleted.
pub(crate) fn current<'a>(observed: &Observed<'a>, jobset: &'a JobSetFacts) -> impl Iterator<Item = &'a ChildJob> {
    observed.children.iter().filter(|child| !child.deleting && child.attempt >= jobset.restarts())
}

/// JobSet tells of a Job, Service or claim that it cannot create only in an Event, which outlasts its cause.
pub(crate) fn refusal(observed: &Observed, evidence: Option<&Evidence>) -> Option<Cause> {
    // During a restart the Jobs are missing for a while, so an old Event would count again.
    let jobset =
        observed.live_jobset().filter(|it| is_first_attempt(observed, it) || is_refused_anew(observed, evidence))?;
    let warning =
        evidence?.events.iter().rfind(|it| it.topic == Topic::JobCreation && !it.message.contains(ALREADY_EXISTS))?;
    jobset.replicated_jobs.iter().find(|job| jobset.lacks_jobs_of(job, observed.children))?;
    Some(MissingJob::refused(&warning.message))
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

/// The first such Job of a job that should run. There is none before JobSet has come to the JobSet at all.
pub fn missing_job(observed: &Observed, evidence: &Evidence) -> Option<MissingJob> {
    let should_run = !observed.job.spec.suspend && !observed.was_finished();
    let jobset = observed.live_jobset().filter(|it| should_run && it.result().is_none() && it.is_run_by_jobset)?;
    let children = observed.children;
    let has_begun = evidence.service.is_some()
        || !children.is_empty()
        || evidence.events.iter().any(|it| it.topic == Topic::JobCreation);
    let is_restarting = children.iter().any(|it| it.failed || it.deleting || it.attempt < jobset.restarts());
    if !has_begun || is_restarting || refusal(observed, Some(evidence)).is_some() {
        return None;
    }
    let jobs = &jobset.replicated_jobs;
    // Not by JobSet's counters, which it does not store while a create fails.
    let has_enough = |job: &ReplicatedJobFacts, counts: &dyn Fn(&ChildJob) -> bool| {
        let own = children.iter().filter(|child| child.replicated_job == job.name && counts(child));
        i32::try_from(own.count()).is_ok_and(|count| count >= job.replicas)
    };
    let is_ready = |child: &ChildJob| child.ready_pods >= child.pods_wanted;
    let is_met = |Dependency { name, status }: &Dependency| {
        let has_reached = |child: &ChildJob| child.finished || (status == Dependency::READY && is_ready(child));
        jobs.iter().filter(|job| job.name == *name).all(|job| has_enough(job, &has_reached))
    };
    let unready = jobs.iter().position(|job| jobset.starts_in_order && !has_enough(job, &is_ready));
    let mut due = jobs.iter().take(unready.map_or(usize::MAX, |index| index + 1));
    let job = due.find(|job| job.depends_on.iter().all(is_met) && !has_enough(job, &|_| true))?;
    let jobset_name = jobset.metadata.name.as_ref()?;
    let mut names = (0..job.replicas).map(|index| (index, format!("{jobset_name}-{}-{index}", job.name)));
    let (index, name) = names.find(|(_, name)| children.iter().all(|child| child.name != *name))?;
    Some(MissingJob { name, replicated_job: job.name.clone(), index })
}

impl MissingJob {
    /// The API server has answered its creation with these words.
    pub fn refused(words: &str) -> Cause {
        Cause::plain(
            outage_in(words, None).unwrap_or(Reason::JobRefused),
            format!("JobSet cannot make the job's Jobs: {words}"),
        )
    }

    /// What it means that a Job of its name exists. Nothing, if that is the JobSet's own after all.
    pub fn taken_by(&self, existing: &ObjectMeta, jobset: &JobSetFacts) -> Option<Cause> {
        let (name, controller) = (&self.name, controller_uid(existing));
        if controller == jobset.metadata.uid {
            return None;
        }
        let owner = existing.labels.as_ref().and_then(|it| it.get(NAME_LABEL)).filter(|_| controller.is_some());
        if existing.deletion_timestamp.is_some() || (owner.is_some() && owner == jobset.metadata.name.as_ref()) {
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

fn is_first_attempt(observed: &Observed, jobset: &JobSetFacts) -> bool {
    jobset.restarts() == 0 && observed.job.status.as_ref().is_none_or(|status| status.recovery.is_none())
}

/// Whether JobSet has been refused since the failure or the stall that it restarts for.
fn is_refused_anew(observed: &Observed, evidence: Option<&Evidence>) -> bool {
    let Some(status) = &observed.job.status else { return false };
    let events = evidence.iter().flat_map(|evidence| &evidence.events);
    let mut refusals = events.filter(|it| it.topic == Topic::JobCreation && !it.message.contains(ALREADY_EXISTS));
    let restarts = observed.live_jobset().map(JobSetFacts::restarts);
    let failure = status.last_failure.as_ref().filter(|failure| failure.attempt.checked_add(1) == restarts);
    let began = failure.map(|it| it.time.0).max(status.recovery.as_ref().map(|it| it.start_time.0));
    began.is_some_and(|began| refusals.any(|event| event.last_seen >= began))
}
