//! Moves a suspended job to where its patches now want it.
//!
//! On resume, JobSet only adds its template's selectors, tolerations and gates to the Jobs that exist. A Job that
//! holds an old one must therefore be made again, or a job that a queue moves to other nodes never fits there.

use trainyard_api::jobset::JobSet;
use trainyard_api::pod::{Placement, Placements};
use trainyard_api::trainjob::TrainJob;

use crate::ChildJob;

/// On a pod template, the TrainJob generation that last changed its placement. It tells what is stale from what
/// another webhook adds to every JobSet or Job, which would otherwise be undone for ever.
pub const PLACEMENT_GENERATION_ANNOTATION: &str = "trainyard.dev/placement-generation";

/// The new placement of each job whose template differs from what is wanted.
pub(crate) fn changes(job: &TrainJob, jobset: &JobSet, wanted: &Placements) -> Placements {
    let generation = job.metadata.generation.unwrap_or_default().to_string();
    let mut changes = Placements::new();
    for replicated in &jobset.spec.replicated_jobs {
        let Some(mut wanted) = wanted.get(&replicated.name).cloned() else { continue };
        let mut current = replicated.template.spec.template.placement();
        let placed_at = current.annotations.remove(PLACEMENT_GENERATION_ANNOTATION);
        if current != wanted && placed_at.as_ref() != Some(&generation) {
            wanted.annotations.insert(PLACEMENT_GENERATION_ANNOTATION.into(), generation.clone());
            changes.insert(replicated.name.clone(), wanted);
        }
    }
    changes
}

/// The unfinished Jobs that hold something which their template, once `changes` are made, does not.
pub(crate) fn stale_children<'a>(jobset: &JobSet, changes: &Placements, children: &'a [ChildJob]) -> Vec<&'a ChildJob> {
    let mut stale = Vec::new();
    for replicated in &jobset.spec.replicated_jobs {
        let template = changes.get(&replicated.name).cloned();
        let template = template.unwrap_or_else(|| replicated.template.spec.template.placement());
        let own = children.iter().filter(|child| child.replicated_job == replicated.name && !child.finished);
        stale.extend(own.filter(|child| is_stale(&child.placement, &template)));
    }
    stale
}

fn is_stale(child: &Placement, template: &Placement) -> bool {
    let [made_at, placed_at] = [child, template].map(|it| it.annotations.get(PLACEMENT_GENERATION_ANNOTATION));
    made_at != placed_at
        && (child.node_selector.iter().any(|(key, value)| template.node_selector.get(key) != Some(value))
            || child.tolerations.iter().any(|toleration| !template.tolerations.contains(toleration))
            || child.scheduling_gates.iter().any(|gate| !template.scheduling_gates.contains(gate)))
}
