//! What is cached of a TrainJob.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::core::DeserializeGuard;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::{State, TrainJob, TrainJobSpec, TrainJobStatus};
use trainyard_lifecycle::{TrainJobFacts, is_minor_change};

/// A larger spec is read from the API server when it is needed, so that long scripts do not stay in memory.
const MAX_CACHED_SPEC_BYTES: usize = 16 << 10;

pub struct CachedJob {
    /// A job that does not parse has only its metadata.
    pub facts: Result<TrainJobFacts, Box<ObjectMeta>>,
    /// This is `None` if the spec is too large to cache.
    pub spec: Option<TrainJobSpec>,
}

impl From<DeserializeGuard<TrainJob>> for CachedJob {
    fn from(stored: DeserializeGuard<TrainJob>) -> Self {
        match stored.0 {
            Ok(job) => {
                let is_small = serde_json::to_vec(&job.spec).is_ok_and(|json| json.len() <= MAX_CACHED_SPEC_BYTES);
                Self { facts: Ok(TrainJobFacts::from(&job)), spec: is_small.then_some(job.spec) }
            }
            Err(invalid) => Self { facts: Err(Box::new(invalid.metadata)), spec: None },
        }
    }
}

impl CachedJob {
    pub fn metadata(&self) -> &ObjectMeta {
        match &self.facts {
            Ok(facts) => &facts.metadata,
            Err(metadata) => metadata,
        }
    }

    pub fn status(&self) -> Option<&TrainJobStatus> {
        self.facts.as_ref().ok()?.status.as_ref()
    }

    /// The job's search is reconciled when one of these changes.
    pub(super) fn state_and_reason(&self) -> Option<(Option<State>, Option<Reason>)> {
        self.status().map(|status| (status.state, status.diagnosis.as_ref().map(|it| it.reason)))
    }

    /// True if nothing but the counters and the wording of its status has changed since `before`.
    pub(super) fn is_minor_change_of(&self, before: &Self) -> bool {
        let (Ok(new), Ok(old)) = (&self.facts, &before.facts) else { return false };
        let resource_version = new.metadata.resource_version.clone();
        new.metadata == ObjectMeta { resource_version, ..old.metadata.clone() }
            && old.status.as_ref().zip(new.status.as_ref()).is_some_and(|(old, new)| is_minor_change(old, new))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, from_value, json};

    use super::*;

    fn cached(change: impl FnOnce(&mut Value)) -> CachedJob {
        let mut job = json!({
            "metadata": {"name": "j", "generation": 1, "resourceVersion": "1"},
            "spec": {"runtimeRef": {"name": "r"}, "trainer": {"args": ["train"]}},
            "status": {"state": "Pending", "readyNodes": 1},
        });
        change(&mut job);
        DeserializeGuard(Ok(from_value(job).unwrap())).into()
    }

    #[test]
    fn a_long_script_is_not_kept() {
        assert!(cached(|_| {}).spec.is_some());
        let long = cached(|job| job["spec"]["trainer"]["args"] = json!(["x".repeat(MAX_CACHED_SPEC_BYTES)]));
        assert!(long.spec.is_none() && long.facts == cached(|_| {}).facts);
    }

    #[test]
    fn only_a_change_of_counters_is_minor() {
        for (pointer, value, is_minor) in [
            ("/status/readyNodes", json!(2), true),
            ("/status/state", json!("Running"), false),
            ("/metadata/generation", json!(2), false),
        ] {
            let changed = cached(|job| {
                job["metadata"]["resourceVersion"] = "2".into();
                *job.pointer_mut(pointer).unwrap() = value;
            });
            assert_eq!(changed.is_minor_change_of(&cached(|_| {})), is_minor, "{pointer}");
        }
    }
}
