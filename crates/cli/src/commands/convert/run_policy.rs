//! Converts `runPolicy`, which says when a job restarts, ends and is removed.

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use trainyard_api::JsonObject;
use trainyard_api::settings::{PREFIX, TTL_AFTER_FINISHED};

use super::Notes;
use super::v1::{Job, UNKNOWN};

const FIELD: &str = "spec.runPolicy";
const TRAINING_OPERATOR: &str = "kubeflow.org/training-operator";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct RunPolicy {
    active_deadline_seconds: Option<i64>,
    backoff_limit: Option<u32>,
    clean_pod_policy: Option<String>,
    managed_by: Option<String>,
    scheduling_policy: JsonObject,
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
        if let Some(manager) = self.managed_by.as_ref().filter(|it| *it != TRAINING_OPERATOR) {
            trainjob["spec"]["managedBy"] = json!(manager);
        }
        if self.suspend {
            trainjob["spec"]["suspend"] = json!(true);
        }
        if let Some(seconds) = self.ttl_seconds_after_finished {
            trainjob["metadata"]["annotations"][format!("{PREFIX}{TTL_AFTER_FINISHED}")] = json!(format!("{seconds}s"));
        }
        if self.clean_pod_policy.as_ref().is_some_and(|policy| policy != "Running") {
            let message = "is dropped: when the job ends, pods that still run are deleted, and finished ones are kept";
            notes.add(&format!("{FIELD}.cleanPodPolicy"), message);
        }
        let why = "a gang is set in the runtime, with podGroupPolicy; or Kueue can admit a job as a whole";
        notes.drop_all(&format!("{FIELD}.schedulingPolicy"), self.scheduling_policy.keys(), why);
        notes.drop_all(FIELD, self.rest.keys(), UNKNOWN);
    }
}

/// How often all pods may be restarted together. `shipped_limit` is the `maxRestarts` of the shipped runtime.
pub(super) fn max_restarts(job: &Job, shipped_limit: u64, notes: &mut Notes) -> Result<u64> {
    let first = &job.groups[0];
    for group in &job.groups {
        let (field, policy) = (format!("{}.restartPolicy", group.field), group.restart_policy.as_str());
        let is_known = ["Always", "ExitCode", "Never", "OnFailure"].contains(&policy);
        ensure!(is_known, "{field}: {policy:?} is not Always, ExitCode, Never or OnFailure");
        if policy != first.restart_policy {
            notes.add(&field, "is dropped: the pods restart together, as the Master's says");
        } else if ["Always", "ExitCode"].contains(&policy) {
            notes.add(
                &field,
                &format!("{policy} becomes OnFailure: each failure restarts the job, and no success does"),
            );
        }
    }
    let field = format!("{FIELD}.backoffLimit");
    Ok(match (first.restart_policy == "Never", job.run_policy.backoff_limit) {
        (true, limit) => {
            if limit.is_some_and(|limit| limit > 0) {
                notes.add(&field, "is dropped: under restartPolicy Never, its first own failure ends the job");
            }
            0
        }
        (false, Some(limit)) => limit.into(),
        (false, None) => {
            notes.add(
                &field,
                &format!("is not set, so the job fails after {shipped_limit} restarts, where v1 tried for ever"),
            );
            shipped_limit
        }
    })
}
