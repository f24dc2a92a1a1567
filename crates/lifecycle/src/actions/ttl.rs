//! Deletes a job once its `ttl-after-finished` has passed.

use k8s_openapi::jiff::Timestamp;
use trainyard_api::optimization::controlling_search;
use trainyard_api::settings::{Settings, Timeout};

use super::action::{Action, Sequence};
use crate::observed::TrainJobFacts;

/// Returns when the job is due to be deleted. Only a result that is already stored counts.
pub(super) fn expires_at(job: &TrainJobFacts, settings: &Settings) -> Option<Timestamp> {
    let Timeout::After(ttl) = settings.ttl_after_finished else { return None };
    let finished = job.status.as_ref().filter(|status| status.is_finished())?;
    finished.completion_time.as_ref()?.0.checked_add(ttl).ok()
}

pub(super) fn delete_job(job: &TrainJobFacts, expires_at: Option<Timestamp>, now: Timestamp) -> Sequence<'static> {
    match expires_at {
        // The owner may have just raised the time to live. A job that cannot be deleted still has its pods stopped.
        Some(time) if time <= now => {
            let of_trial = controlling_search(&job.metadata).map(|_| Action::RequireRecordedTrial);
            Sequence::in_background(of_trial.into_iter().chain([Action::RequireCurrentJob, Action::DeleteTrainJob]))
        }
        _ => Sequence::empty(),
    }
}
