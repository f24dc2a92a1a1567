//! Converts `runPolicy`, which says when a job restarts, ends and is removed.

use serde::Deserialize;
use serde_json::{Value, json};
use trainyard_api::JsonObject;
use trainyard_api::settings::TTL_AFTER_FINISHED;

use super::gang::SchedulingPolicy;
use super::job::{Job, UNKNOWN};
use crate::commands::convert::json::set_default;
use crate::commands::convert::notes::Notes;

const FIELD: &str = "spec.runPolicy";
const OLD_MANAGERS: [&str; 2] = ["kubeflow.org/training-operator", "kubeflow.org/mpi-operator"];
/// The MPI Operator runs its launcher as a Job, and this is a Job's default.
const JOB_BACKOFF_LIMIT: u32 = 6;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct RunPolicy {
    active_deadline_seconds: Option<i64>,
    backoff_limit: Option<u32>,
    clean_pod_policy: Option<String>,
    managed_by: Option<String>,
    pub scheduling_policy: Option<SchedulingPolicy>,
    suspend: bool,
    ttl_seconds_after_finished: Option<u32>,
    #[serde(flatten)]
    rest: JsonObject,
}

impl RunPolicy {
    /// Sets the TrainJob's matching fields, and notes those that have no match.
    pub fn apply(&self, trainjob: &mut Value, notes: &mut Notes) {
        if let Some(seconds) = self.active_deadline_seconds {
            trainjob["spec"]["activeDeadlineSeconds"] = json!(seconds);
        }
        if let Some(manager) = self.managed_by.as_ref().filter(|it| !OLD_MANAGERS.contains(&it.as_str())) {
            trainjob["spec"]["managedBy"] = json!(manager);
        }
        if self.suspend {
            trainjob["spec"]["suspend"] = json!(true);
        }
        if let Some(seconds) = self.ttl_seconds_after_finished {
            set_default(trainjob, TTL_AFTER_FINISHED, &format!("{seconds}s"));
        }
        if self.clean_pod_policy.as_ref().is_some_and(|policy| policy != "Running") {
            let message = "is dropped: when the job ends, pods that still run are deleted, and finished ones are kept";
            notes.warn(&format!("{FIELD}.cleanPodPolicy"), message);
        }
        notes.drop_all(FIELD, self.rest.keys(), UNKNOWN);
    }
}

/// How often all pods may be restarted together.
pub(super) fn max_restarts(job: &Job, notes: &mut Notes) -> u16 {
    let (first, limit) = (&job.groups[0], job.run_policy.backoff_limit);
    let clamped = |limit: u32| limit.try_into().unwrap_or(u16::MAX);
    // mpirun does not outlive a worker, so only the launcher's policy matters.
    for group in job.groups.iter().filter(|group| group.is_master || job.mpi.is_none()) {
        let (field, policy) = (format!("{}.restartPolicy", group.field), group.restart_policy.as_str());
        let message = match policy {
            "Never" | "OnFailure" if policy == first.restart_policy => continue,
            "Never" | "OnFailure" => {
                notes.refuse(&field, "differs from the Master's, and all pods restart together", "make the two equal");
                continue;
            }
            "Always" => "Always cannot carry over, since a TrainJob that has succeeded never runs again".into(),
            "ExitCode" => "ExitCode cannot carry over, since a restart does not depend on the exit code".into(),
            _ => format!("{policy:?} is not a restart policy"),
        };
        notes.refuse(
            &field,
            &message,
            "write OnFailure, with a backoffLimit, or Never; an eviction is free under both",
        );
    }
    if job.mpi.as_ref().is_some_and(|mpi| mpi.uses_ssh) {
        return clamped(limit.unwrap_or(JOB_BACKOFF_LIMIT));
    }
    match (job.elastic.as_ref().and_then(|it| it.max_restarts), limit) {
        (Some(restarts @ 1..), _) => clamped(restarts),
        (_, limit) if first.restart_policy == "Never" => {
            if limit.is_some_and(|limit| limit > 0) {
                let message = "is dropped: under restartPolicy Never, its first own failure ends the job";
                notes.warn(&format!("{FIELD}.backoffLimit"), message);
            }
            0
        }
        (_, Some(limit)) => clamped(limit),
        (Some(0), None) => 0,
        (_, None) => {
            let text = "a job with no backoffLimit restarts without end, as it did; set trainyard.dev/max-restarts to limit that";
            notes.requirements.push(text.into());
            u16::MAX
        }
    }
}
