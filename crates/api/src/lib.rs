//! The resources that Trainyard reads and writes.
//!
//! A doc comment on a field of a custom resource is also its `kubectl explain` text.

pub mod configuration;
pub mod crd;
pub mod device;
pub mod folder;
pub mod jobset;
pub mod line_ends;
pub mod metadata;
pub mod optimization;
pub mod pod;
pub mod podgroup;
pub mod probe;
pub mod quantity;
pub mod reason;
pub mod reporting;
pub mod runtime;
mod schema;
pub mod settings;
pub mod spelling;
mod step;
pub mod supervisor;
pub mod syntax;
pub mod trainjob;
pub mod yaml;

pub use self::schema::Enabled;

/// The API group of the four custom resources.
pub const GROUP: &str = "trainer.kubeflow.org";
/// Their one version, with the group.
pub const API_VERSION: &str = "trainer.kubeflow.org/v1alpha1";

/// A JSON object that is passed on without being interpreted.
pub type JsonObject = serde_json::Map<String, serde_json::Value>;
/// Labels, annotations or a node selector.
pub type StringMap = std::collections::BTreeMap<String, String>;
