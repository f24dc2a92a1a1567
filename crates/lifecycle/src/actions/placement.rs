//! Moves a suspended job to where its patches now want it.
//!
//! On resume, JobSet only adds its template's placement to the Jobs that exist. A Job that holds an old one must
//! therefore be made again, or a job that a queue moves to other nodes never fits there.

use trainyard_api::pod::{Placement, Placements};

use crate::observed::{ChildJob, JobSetFacts, TrainJobFacts};

/// On a pod template, the TrainJob generation that last changed its placement. It tells what is stale from what
/// another webhook adds to every JobSet or Job, which would otherwise be undone for ever.
pub const PLACEMENT_GENERATION_ANNOTATION: &str = "trainyard.dev/placement-generation";

/// The new placement of each job whose template differs from what is wanted.
pub(crate) fn changes(job: &TrainJobFacts, jobset: &JobSetFacts, wanted: &Placements) -> Placements {
    let generation = job.metadata.generation.unwrap_or_default().to_string();
    let mut changes = Placements::new();
    for replicated in &jobset.replicated_jobs {
        let Some(mut wanted) = wanted.get(&replicated.name).cloned() else { continue };
        let mut current = replicated.placement();
        let placed_at = current.annotations.remove(PLACEMENT_GENERATION_ANNOTATION);
        if current != wanted && placed_at.as_ref() != Some(&generation) {
            wanted.annotations.insert(PLACEMENT_GENERATION_ANNOTATION.into(), generation.clone());
            changes.insert(replicated.name.clone(), wanted);
        }
    }
    changes
}

/// The unfinished Jobs that hold something which their template, once `changes` are made, does not.
pub(crate) fn stale_children<'a>(
    jobset: &JobSetFacts,
    changes: &Placements,
    children: &'a [ChildJob],
) -> Vec<&'a ChildJob> {
    let mut stale = Vec::new();
    for replicated in &jobset.replicated_jobs {
        let template = changes.get(&replicated.name).cloned();
        let template = template.unwrap_or_else(|| replicated.placement());
        let own = children.iter().filter(|child| child.replicated_job == replicated.name && !child.finished);
        stale.extend(own.filter(|child| is_stale(&child.placement, &template)));
    }
    stale
}

/// Whether a Job that does not show yet could have been made from an earlier template. A resume would then merge
/// the new placement into it, annotation and all, and it could never be told from a fresh one.
pub(crate) fn may_have_unseen_stale_child(jobset: &JobSetFacts, changes: &Placements, children: &[ChildJob]) -> bool {
    jobset.replicated_jobs.iter().any(|replicated| {
        let template = replicated.placement();
        let moved = template.annotations.contains_key(PLACEMENT_GENERATION_ANNOTATION)
            || changes.get(&replicated.name).is_some_and(|new| holds_more(&template, new));
        moved && jobset.lacks_jobs_of(replicated, children)
    })
}

fn is_stale(child: &Placement, template: &Placement) -> bool {
    let [made_at, placed_at] = [child, template].map(|it| it.annotations.get(PLACEMENT_GENERATION_ANNOTATION));
    made_at != placed_at && holds_more(child, template)
}

/// Whether something of `old` would be left over if `new` were only added to it.
fn holds_more(old: &Placement, new: &Placement) -> bool {
    old.node_selector.iter().any(|(key, value)| new.node_selector.get(key) != Some(value))
        || old.tolerations.iter().any(|toleration| !new.tolerations.contains(toleration))
        || old.scheduling_gates.iter().any(|gate| !new.scheduling_gates.contains(gate))
        || old.labels.keys().any(|key| !new.labels.contains_key(key))
        || old.annotations.keys().any(|key| !new.annotations.contains_key(key))
}
