//! The settings that are in force for a job.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use trainyard_api::runtime::Runtime;
use trainyard_api::settings::Settings;
use trainyard_lifecycle::TrainJobFacts;
use trainyard_plan::{settings_in_force, snapshot};

use crate::cache::Lookup;
use crate::reconcile::job_state::JobState;

/// Reads only the caches. A job with no snapshot there follows `live`, its runtime as it is now.
pub(super) fn settings(lookup: &Lookup, job: &TrainJobFacts, live: Option<&Runtime>, state: &mut JobState) -> Settings {
    let stored = lookup.caches.config_maps.get(job.namespace(), &snapshot::name(job.name()));
    let version = stored.as_ref().and_then(|it| it.metadata.resource_version.clone()).unwrap_or_default();
    // The annotations are remembered, so that the snapshot is not parsed in each reconcile.
    state.runtime_annotations.take_if(|(known, _)| *known != version);
    let (_, pinned) = state.runtime_annotations.get_or_insert_with(|| {
        let runtime = stored.and_then(|it| lookup.caches.config_map_contents.read_if_own(job, &it));
        let annotations = runtime.map(|it| it.metadata.annotations.clone());
        (version, annotations.map(|annotations| Box::new(ObjectMeta { annotations, ..ObjectMeta::default() })))
    });
    settings_in_force(&job.metadata, pinned.as_deref().or(live.map(|it| &it.metadata)), &lookup.defaults)
}
