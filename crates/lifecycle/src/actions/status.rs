//! Decides the writes that tell a job's owner of a change: first the status, and then the Events.

use trainyard_api::trainjob::TrainJobStatus;

use super::action::Action;
use crate::observed::JobSetFacts;
use crate::status::events_for;

/// Returns the actions that replace `old` with `new`, of which each needs those before it. `jobset` is the job's own.
pub fn for_status<'a>(
    old: &'a TrainJobStatus,
    new: &'a TrainJobStatus,
    jobset: Option<&JobSetFacts>,
) -> Vec<Action<'a>> {
    if old == new {
        return Vec::new();
    }
    let mut actions = Vec::new();
    let cannot_be_undone = (new.is_finished() && !old.is_finished()) || new.recoveries() > old.recoveries();
    // A JobSet's own result is final, and the caller has already asked the API server about one that seems gone.
    // The TrainJob needs no check, since its version is the precondition of the write.
    if cannot_be_undone && jobset.is_some_and(|it| it.result().is_none()) {
        actions.push(Action::RequireCurrentCaches);
    }
    actions.push(Action::UpdateStatus { old, new });
    actions.extend(events_for(old, new).into_iter().map(Action::RecordEvent));
    actions
}
