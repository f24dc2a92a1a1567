//! What Kubeflow Trainer v2.3 would do to a job, if it took the operator's place.

use trainyard_api::jobset::JobSet;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::{ConditionType, TrainJob, TrainJobStatus};

use crate::actions::PLACEMENT_GENERATION_ANNOTATION;
use crate::observed::{JobSetFacts, Observed, TrainJobFacts};
use crate::status::deadline;

/// Kubeflow Trainer's name in `managedFields`.
const FIELD_MANAGER: &str = "trainer";

/// A way in which a job would suffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Harm {
    /// It has failed, and would train again.
    Rerun,
    /// It would fail for its deadline sooner than it should.
    Expire,
    /// Suspending or resuming it could fail.
    Stuck,
    /// It would keep a condition that is no longer true.
    StaleCondition,
}

/// One harm to one job.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Risk {
    /// What would happen.
    pub harm: Harm,
    /// Why that would happen.
    pub message: String,
    /// What to do first.
    pub fix: &'static str,
}

/// The ways in which going back to Kubeflow Trainer would harm this job.
///
/// `jobset` is the one of the job's name, with its `managedFields`. `has_runtime` is true if the job's runtime itself
/// still exists.
pub fn rollback_risks(job: &TrainJob, jobset: Option<&JobSet>, has_runtime: bool) -> Vec<Risk> {
    let jobset = jobset.map(JobSetFacts::from);
    let status = job.status.clone().unwrap_or_default();
    let facts = TrainJobFacts::from(job);
    let observed = Observed { job: &facts, jobset: jobset.as_ref(), children: &[], placements: None, obstacle: None };
    let jobset = observed.live_jobset();
    if !facts.is_managed || status.is(ConditionType::Complete) {
        return Vec::new();
    }
    if status.is_finished() {
        return Vec::from_iter(rerun(&status, jobset));
    }
    [early_deadline(&facts, &status), stuck(jobset, has_runtime), stale_condition(&status)]
        .into_iter()
        .flatten()
        .collect()
}

/// Kubeflow Trainer clears `Failed` in each reconcile, except that of a deadline, and takes the result from the JobSet anew.
fn rerun(status: &TrainJobStatus, jobset: Option<&JobSetFacts>) -> Option<Risk> {
    status.condition(ConditionType::Failed).filter(|it| it.reason != Reason::DeadlineExceeded.to_string())?;
    let message = match jobset {
        None => "it has failed and its JobSet is gone, so it would run again",
        Some(jobset) if jobset.result().is_none() => "it has failed and its JobSet has not, so that would be resumed",
        Some(jobset) if jobset.ttl_seconds_after_finished.is_some() => {
            "it has failed, and would run again once its JobSet's ttlSecondsAfterFinished has passed"
        }
        Some(_) => return None,
    };
    Some(Risk { harm: Harm::Rerun, message: message.into(), fix: "save what you need of it, and delete it" })
}

/// Kubeflow Trainer keeps the time of a resume only in the condition `Suspended=False`, which a running job has lost.
fn early_deadline(job: &TrainJobFacts, status: &TrainJobStatus) -> Option<Risk> {
    if status.condition(ConditionType::Suspended).is_some() {
        return None;
    }
    let own = deadline(job, status)?;
    let theirs = deadline(job, &TrainJobStatus::default()).filter(|theirs| *theirs < own)?;
    let message = format!("its deadline would count from its creation, and pass at {theirs} in place of {own}");
    Some(Risk { harm: Harm::Expire, message, fix: "let it finish, or suspend it" })
}

fn stuck(jobset: Option<&JobSetFacts>, has_runtime: bool) -> Option<Risk> {
    let risk = |message: &str, fix| Some(Risk { harm: Harm::Stuck, message: message.into(), fix });
    if !has_runtime {
        return risk("its runtime is gone, so every edit of it would be refused", "create the runtime again");
    }
    let jobset = jobset?;
    let is_theirs =
        jobset.metadata.managed_fields.iter().flatten().any(|it| it.manager.as_deref() == Some(FIELD_MANAGER));
    let mut templates = jobset.replicated_jobs.iter().map(|job| &job.pod_metadata);
    let message = if !is_theirs {
        "Trainyard made its JobSet; to suspend or resume it, another would be laid over that, which JobSet can refuse"
    } else if templates.any(|pod| pod.annotations.contains_key(PLACEMENT_GENERATION_ANNOTATION)) {
        "Trainyard has moved it, and it would keep that placement beside the next, which may then fit no node"
    } else {
        return None;
    };
    risk(message, "let it finish, or submit it again afterwards")
}

fn stale_condition(status: &TrainJobStatus) -> Option<Risk> {
    let own = [ConditionType::Misconfigured, ConditionType::Stalled].into_iter().find(|type_| status.is(*type_))?;
    let message =
        format!("it would keep the condition {}, so the Kubeflow SDK would never call it Running", own.as_ref());
    Some(Risk { harm: Harm::StaleCondition, message, fix: "mend the cause first, or delete it" })
}
