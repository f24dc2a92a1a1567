//! Kubeflow Trainer's progress protocol: where a pod sends its reports, and what a report may hold.

use k8s_openapi::jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::API_VERSION;
use crate::trainjob::{MAX_METRICS, TrainerStatus};

/// The name of the volume with a pod's token and the server's CA. A number is added if the name is taken.
pub const VOLUME: &str = "kubeflow-trainer-token";
/// The key of the CA certificate in its ConfigMap, and its file name in the volume.
pub const AUTHORITY_KEY: &str = "ca.crt";

const MAX_METRIC_CHARACTERS: usize = 64;

/// The audience of a job's tokens. It is also the path of the job's reports, below `/apis`.
pub fn audience(namespace: &str, job: &str) -> String {
    format!("{API_VERSION}/namespaces/{namespace}/trainjobs/{job}/status")
}

/// The name of the ConfigMap that gives a job's pods the server's CA certificate.
pub fn authority_name(job: &str) -> String {
    format!("{job}-tls-config")
}

/// The body of a request, and of its response.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The job's progress. A report without it stores nothing.
    pub trainer_status: Option<TrainerStatus>,
}

impl Report {
    /// Applies the CRD's rules at once. A report is stored later as part of the status, and an invalid one would make
    /// the API server refuse that whole write.
    pub fn check(&self) -> Result<(), &'static str> {
        let Some(status) = &self.trainer_status else { return Ok(()) };
        let fits = |text: &String| (1..=MAX_METRIC_CHARACTERS).contains(&text.chars().count());
        let rules = [
            (status.last_updated_time.is_some(), "lastUpdatedTime is required"),
            (status.last_updated_time.iter().all(|it| it.0 >= Timestamp::UNIX_EPOCH), "lastUpdatedTime is before 1970"),
            (
                status.progress_percentage.is_none_or(|it| (0..=100).contains(&it)),
                "progressPercentage must be 0 to 100",
            ),
            (status.estimated_remaining_seconds.is_none_or(|it| it >= 0), "estimatedRemainingSeconds is negative"),
            (status.metrics.len() <= MAX_METRICS, "there are more than 256 metrics"),
            (
                status.metrics.iter().all(|it| fits(&it.name) && fits(&it.value)),
                "a metric's name and value must each have 1 to 64 characters",
            ),
        ];
        match rules.into_iter().find(|(holds, _)| !holds) {
            Some((_, fault)) => Err(fault),
            None => Ok(()),
        }
    }
}
