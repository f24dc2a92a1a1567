//! Has the garbage collector remove what a deleted job of the same name has left behind.
//!
//! If a job is deleted and created again while the collector's watch is down, the collector sees one update, and never
//! removes the old job's objects. It checks an owner again when a dependent stops blocking that owner's deletion.

use std::collections::BTreeSet;

use trainyard_api::trainjob::Ownership;

use super::action::{Action, Sequence};
use crate::observed::Observed;

const FOREGROUND: &str = "foregroundDeletion";

pub(super) fn prompt_garbage_collector<'a>(observed: &Observed<'a>) -> Sequence<'a> {
    let Some(jobset) = observed.jobset else { return Sequence::empty() };
    let metadata = &jobset.metadata;
    if observed.job.ownership_of(metadata) != Ownership::Predecessor || metadata.deletion_timestamp.is_some() {
        return Sequence::empty();
    }
    let mut owners = metadata.owner_references.iter().flatten();
    let blocking = owners.position(|it| it.controller == Some(true) && it.block_owner_deletion == Some(true));
    let Some(owner_index) = blocking else { return Sequence::empty() };
    // The collector's other watches may be down too, so this finalizer keeps the name taken until the pods are gone.
    let finalizers: BTreeSet<_> =
        metadata.finalizers.iter().flatten().map(String::as_str).chain([FOREGROUND]).collect();
    let prompt = Action::PromptGarbageCollector { jobset, owner_index, finalizers: finalizers.into_iter().collect() };
    // If the cached job were the deleted one, this JobSet would be that of its successor.
    Sequence::in_background([Action::RequireCurrentJob, prompt])
}
