//! The TrainJob of one trial of a search.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use trainyard_api::folder::SENDING_ANNOTATION;
use trainyard_api::metadata::controlled_by;
use trainyard_api::optimization::{OBJECTIVE_ANNOTATION, OptimizationJob, SEARCH_LABEL, TrainJobTemplate, variable_of};
use trainyard_api::pod::{EnvVar, escape_references};
use trainyard_api::trainjob::{QUEUE_LABEL, TrainJob};

/// The trial with this index. Its parameters are its first variables, so that the others can refer to them.
pub fn trial(search: &OptimizationJob, index: usize) -> TrainJob {
    let TrainJobTemplate { mut metadata, mut spec } = search.spec.train_job_template.clone();
    let name = search.metadata.name.clone().unwrap_or_default();
    let variables = search.values(index).into_iter();
    let variables = variables.map(|it| EnvVar::literal(&variable_of(&it.name), escape_references(&it.value)));
    spec.trainer.get_or_insert_default().env.splice(..0, variables);

    // Kueue does not know searches, so a queue on one can only be meant for its trials.
    if let Some(queue) = search.metadata.labels.as_ref().and_then(|labels| labels.get(QUEUE_LABEL)) {
        metadata.labels.entry(QUEUE_LABEL.into()).or_insert_with(|| queue.clone());
    }
    // Nothing would ever take this off a trial.
    metadata.annotations.remove(SENDING_ANNOTATION);
    metadata.labels.insert(SEARCH_LABEL.into(), name);
    metadata.annotations.insert(OBJECTIVE_ANNOTATION.into(), search.spec.metric().into());
    let metadata = ObjectMeta {
        name: Some(search.trial_name(index)),
        namespace: search.metadata.namespace.clone(),
        labels: Some(metadata.labels),
        annotations: Some(metadata.annotations),
        owner_references: controlled_by::<OptimizationJob>(&search.metadata),
        ..ObjectMeta::default()
    };
    TrainJob { metadata, spec, status: None }
}
