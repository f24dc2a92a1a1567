//! Asks the API server why JobSet has not made a Job, by a dry run of its own.

use std::time::Duration;

use k8s_openapi::api::batch::v1::Job;
use kube::api::{ApiResource, DynamicObject, ListParams};
use kube::{Resource, ResourceExt};
use serde_json::json;
use tokio::time::Instant;
use trainyard_api::jobset::{ATTEMPT_LABEL, JOB_INDEX_LABEL, JobSet, NAME_LABEL, REPLICATED_JOB_LABEL, UID_LABEL};
use trainyard_api::pod::Volume;
use trainyard_api::reason::Reason;
use trainyard_lifecycle::{Cause, Evidence, JobSetFacts, MissingJob, Observed, missing_job};

use crate::client::{CallError, Cluster, call};
use crate::reconcile::job_state::{DryRun, JobState};

/// JobSet makes a Job within moments, so a healthy job costs no call.
const PATIENCE: Duration = Duration::from_secs(5);
const INTERVAL: Duration = Duration::from_secs(30);
/// With these words the API server says that the operator itself may not create Jobs.
const NOT_ALLOWED: &str = "cannot create resource";

pub(super) async fn explain_missing_job(
    cluster: &Cluster,
    observed: &Observed<'_>,
    evidence: &Evidence,
    state: &mut JobState,
) -> Option<Cause> {
    let earlier = state.dry_run.take();
    let (job, jobset) = (missing_job(observed, evidence)?, observed.own_jobset()?);
    // A new leader must not withdraw the answer that the last one stored.
    let stored = observed.job.diagnosis().map(|it| it.reason);
    let is_stored = matches!(stored, Some(Reason::JobRefused | Reason::NameConflict));
    let next_try = Instant::now() + if is_stored { Duration::ZERO } else { PATIENCE };
    let mut dry_run = earlier.filter(|it| it.job == job).unwrap_or(Box::new(DryRun { job, next_try, cause: None }));
    if dry_run.next_try <= Instant::now() {
        match try_out(cluster, &dry_run.job, jobset).await {
            Ok(cause) => dry_run.cause = cause,
            Err(error) => tracing::info!(job = dry_run.job.name, cause = %error, "cannot try out a Job"),
        }
        dry_run.next_try = Instant::now() + INTERVAL;
    }
    state.schedule.requeue_in(dry_run.next_try.saturating_duration_since(Instant::now()));
    state.dry_run.insert(dry_run).cause.clone()
}

async fn try_out(cluster: &Cluster, missing: &MissingJob, cached: &JobSetFacts) -> Result<Option<Cause>, CallError> {
    let namespace = cached.metadata.namespace.as_deref().unwrap_or_default();
    let of_its_name = ListParams::default().fields(&format!("metadata.name={}", missing.name));
    let existing = call(cluster.within::<Job>(namespace).list_metadata(&of_its_name)).await?;
    if let Some(existing) = existing.items.first() {
        return Ok(missing.taken_by(&existing.metadata, cached));
    }
    // The cache keeps too little of a pod's template.
    let whole = cluster.find::<JobSet>(Some(namespace), cached.name()).await?.and_then(|it| it.0.ok());
    let Some(job) = whole.and_then(|jobset| as_jobset_makes_it(missing, &jobset)) else { return Ok(None) };
    match cluster.dry_run_create_as(&ApiResource::erase::<Job>(&()), &job).await {
        Err(error) if is_refusal(&error) => Ok(Some(MissingJob::refused(&error.to_string()))),
        answer => answer.map(|()| None),
    }
}

fn is_refusal(error: &CallError) -> bool {
    matches!(error.code(), Some(400 | 403 | 422)) && !error.to_string().contains(NOT_ALLOWED)
}

/// Returns the template, with as much of what JobSet adds as admission is likely to look at.
fn as_jobset_makes_it(missing: &MissingJob, jobset: &JobSet) -> Option<DynamicObject> {
    let mut job = jobset.spec.replicated_jobs.iter().find(|it| it.name == missing.replicated_job)?.template.clone();
    let labels = [
        (NAME_LABEL, jobset.name_any()),
        (UID_LABEL, jobset.uid()?),
        (REPLICATED_JOB_LABEL, missing.replicated_job.clone()),
        (JOB_INDEX_LABEL, missing.index.to_string()),
        (ATTEMPT_LABEL, jobset.restarts().to_string()),
    ];
    for metadata in [&mut job.metadata, &mut job.spec.template.metadata] {
        metadata.labels.extend(labels.iter().map(|(key, value)| ((*key).to_owned(), value.clone())));
    }
    let claims = jobset.spec.volume_claim_policies.iter().flat_map(|policy| &policy.templates);
    for name in claims.filter_map(|claim| claim.get("metadata")?["name"].as_str()) {
        let claim = json!({"claimName": format!("{name}-{}", jobset.name_any())});
        let source = [("persistentVolumeClaim".to_owned(), claim)].into_iter().collect();
        job.spec.template.spec.volumes.push(Volume { name: name.into(), source });
    }
    let mut owner = jobset.owner_ref(&())?;
    owner.controller = Some(true);
    let metadata = json!({
        "name": missing.name, "namespace": jobset.namespace(), "ownerReferences": [owner],
        "labels": job.metadata.labels, "annotations": job.metadata.annotations,
    });
    serde_json::from_value(json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": job.spec}))
        .ok()
}
