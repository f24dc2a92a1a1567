//! The jobs' ConfigMaps. The snapshots of one runtime are all alike, so they share their text, and the work of
//! writing and parsing it.

use std::convert::Infallible;
use std::sync::{Arc, Weak};

use k8s_openapi::api::core::v1::ConfigMap;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use trainyard_api::metadata::has_label;
use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::{Ownership, RuntimeRef, TrainJob, controlling_trainjob};
use trainyard_api::{StringMap, yaml};
use trainyard_plan::config_map;
use trainyard_plan::snapshot::{self, Unusable};

use crate::recent::Recent;

/// What matters about a ConfigMap.
pub struct KeptConfigMap {
    /// Without labels if they are just ours.
    pub metadata: ObjectMeta,
    pub has_our_label: bool,
    pub data: Arc<Option<StringMap>>,
}

struct Reading {
    data: Arc<Option<StringMap>>,
    /// What the job took it for.
    wanted: RuntimeRef,
    runtime: Arc<Runtime>,
}

struct Writing {
    runtime: Runtime,
    text: String,
}

/// What the ConfigMaps of different jobs have in common.
#[derive(Default)]
pub struct Contents {
    data: Recent<Weak<Option<StringMap>>>,
    readings: Recent<Arc<Reading>>,
    writings: Recent<Arc<Writing>>,
}

impl Contents {
    pub fn keep(&self, ConfigMap { mut metadata, data, .. }: ConfigMap) -> KeptConfigMap {
        let has_our_label = has_label(&metadata, config_map::LABEL);
        metadata.labels.take_if(|labels| has_our_label && labels.len() == 1);
        let new = Arc::new(data);
        let is_same = |known: &Weak<_>| known.upgrade().is_some_and(|known| known == new);
        let Ok(shared) = self.data.find_or_make(is_same, || Ok::<_, Infallible>(Arc::downgrade(&new)));
        // A copy has no spare room in its lists.
        KeptConfigMap { metadata: metadata.clone(), has_our_label, data: shared.upgrade().unwrap_or(new) }
    }

    /// Anyone can give one our label.
    pub(super) fn keep_if_a_jobs(&self, stored: ConfigMap) -> Option<KeptConfigMap> {
        controlling_trainjob(&stored.metadata).is_some().then(|| self.keep(stored))
    }

    /// As [`snapshot::read`].
    pub fn read(&self, job: &TrainJob, stored: &KeptConfigMap) -> Result<Arc<Runtime>, Unusable> {
        let wanted = &job.spec.runtime_ref;
        let parse = || {
            let runtime = snapshot::read(job, &ConfigMap { data: (*stored.data).clone(), ..ConfigMap::default() })?;
            Ok(Arc::new(Reading { data: Arc::clone(&stored.data), wanted: wanted.clone(), runtime: Arc::new(runtime) }))
        };
        let reading = self.readings.find_or_make(|it| it.wanted == *wanted && it.data == stored.data, parse)?;
        Ok(Arc::clone(&reading.runtime))
    }

    /// As [`snapshot::read_if_own`].
    pub fn read_if_own(&self, job: &TrainJob, stored: &KeptConfigMap) -> Option<Arc<Runtime>> {
        (job.ownership_of(&stored.metadata) == Ownership::Own).then(|| self.read(job, stored).ok())?
    }

    /// As [`snapshot::write`].
    pub fn write(&self, job: &TrainJob, runtime: &Runtime) -> Result<ConfigMap, yaml::WriteError> {
        let write = || snapshot::text_of(runtime).map(|text| Arc::new(Writing { runtime: runtime.clone(), text }));
        let written = self.writings.find_or_make(|it| it.runtime == *runtime, write)?;
        Ok(snapshot::with_text(job, written.text.clone()))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    fn job(name: &str, runtime: &str) -> TrainJob {
        let metadata = json!({"name": name, "namespace": "a", "uid": name});
        from_value(json!({"metadata": metadata, "spec": {"runtimeRef": {"name": runtime}}})).unwrap()
    }

    fn runtime(nodes: i32) -> Runtime {
        let spec = json!({"mlPolicy": {"numNodes": nodes}});
        let kind = "ClusterTrainingRuntime";
        from_value(
            json!({"apiVersion": trainyard_api::API_VERSION, "kind": kind, "metadata": {"name": "r"}, "spec": spec}),
        )
        .unwrap()
    }

    #[test]
    fn jobs_share_a_snapshot_only_while_their_runtime_is_the_same() {
        let shared = Contents::default();
        let [first, second, edited] = [("a", 1), ("b", 1), ("c", 2)].map(|(name, nodes)| {
            let (job, runtime) = (job(name, "r"), runtime(nodes));
            let written = shared.write(&job, &runtime).unwrap();
            assert_eq!(written, snapshot::write(&job, &runtime).unwrap());
            let kept = shared.keep(written);
            let read = shared.read_if_own(&job, &kept).unwrap();
            assert_eq!(*read, runtime);
            (kept.data, read)
        });
        assert!(Arc::ptr_eq(&first.0, &second.0) && Arc::ptr_eq(&first.1, &second.1));
        assert_ne!(first.0, edited.0);
    }

    #[test]
    fn what_one_job_has_read_does_not_pass_for_another() {
        let (shared, owner) = (Contents::default(), job("a", "r"));
        let kept = shared.keep(shared.write(&owner, &runtime(1)).unwrap());
        assert!(shared.read_if_own(&owner, &kept).is_some());
        assert!(shared.read_if_own(&job("b", "r"), &kept).is_none());
        assert!(matches!(shared.read(&job("a", "other"), &kept), Err(Unusable::OtherRuntime(_))));
    }
}
