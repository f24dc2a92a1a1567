//! A job's own copy of its runtime, so that a later edit of the runtime does not reach it.
//!
//! The format is Kubeflow Trainer's: a ConfigMap whose key `runtime` holds the whole runtime as YAML.

use k8s_openapi::api::core::v1::ConfigMap;
use trainyard_api::metadata::drop_bookkeeping;
use trainyard_api::runtime::Runtime;
use trainyard_api::trainjob::{Ownership, RuntimeRef, TrainJob};
use trainyard_api::{API_VERSION, yaml};

use crate::config_map;
use crate::jobs::names;

const KEY: &str = "runtime";
/// The limit on a snapshot's size once its YAML aliases are expanded. It is well above the 1 MiB of a ConfigMap.
const MAX_EXPANDED_BYTES: usize = 4 << 20;

/// Why a snapshot cannot be used.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unusable {
    /// The key is not there, or holds nothing.
    #[error("it has no runtime under the key {KEY:?}")]
    Empty,
    /// The key holds something that is not a runtime.
    #[error("it does not parse: {0}")]
    Malformed(String),
    /// The key holds another runtime than the one that `runtimeRef` names.
    #[error("it is a copy of {0}")]
    OtherRuntime(String),
}

/// The name of the snapshot of the job with this name.
pub fn name(job: &str) -> String {
    format!("{job}-runtime-snapshot")
}

/// Takes a snapshot.
pub fn write(job: &TrainJob, runtime: &Runtime) -> Result<ConfigMap, yaml::WriteError> {
    Ok(with_text(job, text_of(runtime)?))
}

/// The YAML that a snapshot of this runtime holds.
pub fn text_of(runtime: &Runtime) -> Result<String, yaml::WriteError> {
    let mut copy = runtime.clone();
    drop_bookkeeping(&mut copy.metadata);
    yaml::write(&copy)
}

/// The job's snapshot, from a text that [`text_of`] returned.
pub fn with_text(job: &TrainJob, text: String) -> ConfigMap {
    config_map::owned_by(&job.metadata, name(names::of(job)), [(KEY.into(), text)].into())
}

/// The runtime in a ConfigMap that has the snapshot's name, if the job owns that ConfigMap and it can be used.
pub fn read_if_own(job: &TrainJob, stored: &ConfigMap) -> Option<Runtime> {
    if job.ownership_of(&stored.metadata) != Ownership::Own {
        return None;
    }
    read(&job.spec.runtime_ref, stored).ok()
}

/// Reads the runtime out of a job's snapshot. `wanted` is the job's `runtimeRef`.
pub fn read(wanted: &RuntimeRef, snapshot: &ConfigMap) -> Result<Runtime, Unusable> {
    let text = snapshot.data.as_ref().and_then(|data| data.get(KEY)).ok_or(Unusable::Empty)?;
    let documents =
        yaml::read_within(text, MAX_EXPANDED_BYTES).map_err(|error| Unusable::Malformed(error.to_string()))?;
    let document = documents.into_iter().next().ok_or(Unusable::Empty)?;
    let runtime: Runtime =
        serde_path_to_error::deserialize(document).map_err(|error| Unusable::Malformed(error.to_string()))?;
    let name = runtime.metadata.name.as_deref().unwrap_or_default();
    if runtime.api_version != API_VERSION || Some(runtime.kind) != wanted.known_kind() || name != wanted.name {
        return Err(Unusable::OtherRuntime(format!("{} {} {name:?}", runtime.api_version, runtime.kind)));
    }
    Ok(runtime)
}
