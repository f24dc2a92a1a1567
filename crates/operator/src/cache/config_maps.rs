//! The jobs' ConfigMaps. The snapshots of one runtime are all alike, so they share their text, and the work of
//! writing and parsing it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::num::NonZeroUsize;
use std::sync::{Arc, Weak};

use k8s_openapi::api::core::v1::ConfigMap;
use lru::LruCache;
use parking_lot::Mutex;
use trainyard_api::metadata::has_label;
use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::{Ownership, RuntimeRef, TrainJob};
use trainyard_api::{StringMap, yaml};
use trainyard_lifecycle::TrainJobFacts;
use trainyard_lifecycle::actions::StoredConfigMap;
use trainyard_plan::config_map;
use trainyard_plan::snapshot::{self, Unusable};

/// Thousands of jobs share a handful of runtimes. Few are remembered, since one can have megabytes.
const CAPACITY: NonZeroUsize = NonZeroUsize::new(16).unwrap();

type Data = Option<StringMap>;

struct ParsedSnapshot {
    /// Holding the data keeps its address, which is this entry's key, from being used again.
    _data: Arc<Data>,
    /// The reference that the snapshot was checked against.
    wanted: RuntimeRef,
    runtime: Arc<Runtime>,
}

/// What the ConfigMaps of different jobs have in common.
pub struct Contents {
    /// The data of recent ConfigMaps, by its hash.
    data: Mutex<LruCache<u64, Weak<Data>>>,
    /// The runtimes in recent snapshots, by the address of their shared data.
    parsed: Mutex<LruCache<usize, ParsedSnapshot>>,
    /// Recent runtimes with the text of their snapshots, by the runtime's UID.
    texts: Mutex<LruCache<Option<String>, (Runtime, String)>>,
}

impl Default for Contents {
    fn default() -> Self {
        Self {
            data: LruCache::new(CAPACITY).into(),
            parsed: LruCache::new(CAPACITY).into(),
            texts: LruCache::new(CAPACITY).into(),
        }
    }
}

impl Contents {
    pub fn keep(&self, ConfigMap { metadata, data, .. }: ConfigMap) -> StoredConfigMap {
        let has_our_label = has_label(&metadata, config_map::LABEL);
        StoredConfigMap { metadata, has_our_label, data: self.share(data) }
    }

    fn share(&self, data: Data) -> Arc<Data> {
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(&data);
        let mut recent = self.data.lock();
        if let Some(known) = recent.get(&hash).and_then(Weak::upgrade)
            && *known == data
        {
            return known;
        }
        let new = Arc::new(data);
        recent.put(hash, Arc::downgrade(&new));
        new
    }

    /// Does what [`snapshot::read`] does, but parses equal snapshots once.
    pub fn read(&self, wanted: &RuntimeRef, stored: &StoredConfigMap) -> Result<Arc<Runtime>, Unusable> {
        let address = Arc::as_ptr(&stored.data).addr();
        if let Some(known) = self.parsed.lock().get(&address)
            && known.wanted == *wanted
        {
            return Ok(Arc::clone(&known.runtime));
        }
        let config_map = ConfigMap { data: (*stored.data).clone(), ..ConfigMap::default() };
        let runtime = Arc::new(snapshot::read(wanted, &config_map)?);
        let parsed =
            ParsedSnapshot { _data: Arc::clone(&stored.data), wanted: wanted.clone(), runtime: Arc::clone(&runtime) };
        self.parsed.lock().put(address, parsed);
        Ok(runtime)
    }

    /// Returns the runtime in the snapshot, if the job owns the snapshot and can use it.
    pub fn read_if_own(&self, job: &TrainJobFacts, stored: &StoredConfigMap) -> Option<Arc<Runtime>> {
        if job.ownership_of(&stored.metadata) == Ownership::Own {
            self.read(&job.runtime_ref, stored).ok()
        } else {
            None
        }
    }

    /// Does what [`snapshot::write`] does, but serializes each version of a runtime once.
    pub fn write(&self, job: &TrainJob, runtime: &Runtime) -> Result<ConfigMap, yaml::WriteError> {
        if let Some((known, text)) = self.texts.lock().get(&runtime.metadata.uid)
            && known == runtime
        {
            return Ok(snapshot::with_text(job, text.clone()));
        }
        let text = snapshot::text_of(runtime)?;
        self.texts.lock().put(runtime.metadata.uid.clone(), (runtime.clone(), text.clone()));
        Ok(snapshot::with_text(job, text))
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
            let read = shared.read_if_own(&(&job).into(), &kept).unwrap();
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
        assert!(shared.read_if_own(&(&owner).into(), &kept).is_some());
        assert!(shared.read_if_own(&(&job("b", "r")).into(), &kept).is_none());
        assert!(matches!(shared.read(&job("a", "other").spec.runtime_ref, &kept), Err(Unusable::OtherRuntime(_))));
    }
}
