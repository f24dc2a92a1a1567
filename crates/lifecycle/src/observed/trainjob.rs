//! A TrainJob, trimmed to what decisions read. Its script can have megabytes, and only rendering needs that.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use trainyard_api::trainjob::{CONTROLLER_NAME, Diagnosis, Ownership, RuntimeRef, TrainJob, TrainJobStatus};

/// What decisions read of a TrainJob.
#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::struct_excessive_bools, reason = "each is an independent fact about the job")]
pub struct TrainJobFacts {
    /// Its whole metadata.
    pub metadata: ObjectMeta,
    /// Its stored status.
    pub status: Option<TrainJobStatus>,
    /// The runtime that it names.
    pub runtime_ref: RuntimeRef,
    /// True if its spec asks for no pods.
    pub suspend: bool,
    /// True if the operator is in charge of it. For other jobs the operator writes nothing, not even a status.
    pub is_managed: bool,
    pub(crate) active_deadline_seconds: Option<i64>,
    /// The Kueue queue that it was submitted to.
    pub(crate) queue: Option<String>,
    pub(crate) is_known_to_kueue: bool,
    pub(crate) may_have_quota: bool,
}

impl From<&TrainJob> for TrainJobFacts {
    fn from(job: &TrainJob) -> Self {
        Self {
            metadata: job.metadata.clone(),
            status: job.status.clone(),
            runtime_ref: job.spec.runtime_ref.clone(),
            suspend: job.spec.suspend,
            is_managed: job.spec.managed_by == CONTROLLER_NAME && job.metadata.deletion_timestamp.is_none(),
            active_deadline_seconds: job.spec.active_deadline_seconds,
            queue: job.queue().map(Into::into),
            is_known_to_kueue: job.is_known_to_kueue(),
            may_have_quota: job.may_have_quota(),
        }
    }
}

impl TrainJobFacts {
    /// Its namespace.
    pub fn namespace(&self) -> &str {
        self.metadata.namespace.as_deref().unwrap_or_default()
    }

    /// Its name.
    pub fn name(&self) -> &str {
        self.metadata.name.as_deref().unwrap_or_default()
    }

    /// Its UID.
    pub fn uid(&self) -> &str {
        self.metadata.uid.as_deref().unwrap_or_default()
    }

    /// Who owns the object with this metadata.
    pub fn ownership_of(&self, object: &ObjectMeta) -> Ownership {
        Ownership::of(object, &self.metadata)
    }

    /// The diagnosis in its stored status.
    pub fn diagnosis(&self) -> Option<&Diagnosis> {
        self.status.as_ref()?.diagnosis.as_ref()
    }

    /// True if its stored status has a final result.
    pub fn is_finished(&self) -> bool {
        self.status.as_ref().is_some_and(TrainJobStatus::is_finished)
    }
}
