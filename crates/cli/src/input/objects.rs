//! The TrainJobs, searches, runtimes and namespaces among the objects that were read. Other kinds are passed over.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use trainyard_api::configuration::Defaults;
use trainyard_api::optimization::OptimizationJob;
use trainyard_api::runtime::Runtime;
use trainyard_api::spelling::suggestion;
use trainyard_api::trainjob::TrainJob;
use trainyard_api::{API_VERSION, GROUP};
use trainyard_plan::{ClusterContext, NamespaceInfo};

use crate::input::files::{Document, Origin};

const KINDS: [&str; 4] = ["TrainJob", "TrainingRuntime", "ClusterTrainingRuntime", "OptimizationJob"];
/// Stands for the five random characters that the API server adds to `generateName`.
const GENERATED_SUFFIX: &str = "xxxxx";
/// The API server keeps this many characters of a `generateName`.
const MAX_GENERATED_PREFIX: usize = 58;

pub struct Loaded<T> {
    pub object: T,
    pub origin: Origin,
}

/// A problem with one field that is found before rendering, such as a wrong type.
pub struct Fault {
    pub field: String,
    pub message: String,
    pub fix: String,
}

impl Fault {
    pub fn new(field: impl Into<String>, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { field: field.into(), message: message.into(), fix: fix.into() }
    }
}

#[derive(Default)]
pub struct Inputs {
    pub jobs: Vec<Loaded<TrainJob>>,
    pub searches: Vec<Loaded<OptimizationJob>>,
    pub runtimes: Vec<Loaded<Runtime>>,
    namespaces: BTreeMap<String, NamespaceInfo>,
}

impl Inputs {
    /// Returns the document if it is one of the four kinds, with the name that the API server would give it. A
    /// Namespace is remembered, and any other kind is ignored.
    pub fn select(&mut self, mut document: Document) -> Result<Option<Document>, Fault> {
        let Document { value, api_version, origin: Origin { kind, name, .. } } = &mut document;
        if kind == "Namespace" && api_version == "v1" {
            let metadata = serde_json::from_value(value["metadata"].take()).unwrap_or_default();
            self.namespaces.insert(name.clone(), NamespaceInfo::of(&metadata));
        }
        if !KINDS.contains(&kind.as_str()) {
            if api_version.split('/').next() != Some(GROUP) {
                return Ok(None);
            }
            let message = "kind must be TrainJob, TrainingRuntime, ClusterTrainingRuntime or OptimizationJob";
            return Err(Fault::new("kind", message, suggestion(kind, &KINDS)));
        }
        if api_version != API_VERSION {
            let message = format!("apiVersion must be {API_VERSION}, not {api_version:?}");
            return Err(Fault::new("apiVersion", message, "correct it"));
        }
        if name.is_empty() {
            return Err(Fault::new("metadata.name", "metadata.name is missing, or is not text", "name the object"));
        }
        if value["metadata"]["name"].as_str().is_none_or(str::is_empty) {
            let prefix = &name[..name.floor_char_boundary(MAX_GENERATED_PREFIX)];
            value["metadata"]["name"] = format!("{prefix}{GENERATED_SUFFIX}").into();
        }
        Ok(Some(document))
    }

    /// Parses and adds a document that [`Self::select`] returned.
    pub fn add(&mut self, document: Document) -> Result<(), Fault> {
        match document.origin.kind.as_str() {
            "TrainJob" => self.jobs.push(parse(document)?),
            "OptimizationJob" => self.searches.push(parse(document)?),
            _ => self.runtimes.push(parse(document)?),
        }
        Ok(())
    }

    /// A job with no namespace is assumed to go into the Namespace in the files, if they hold exactly one.
    pub fn cluster(&self, job: &TrainJob, defaults: &Defaults) -> ClusterContext {
        let namespace = match &job.metadata.namespace {
            Some(name) => self.namespaces.get(name),
            None if self.namespaces.len() == 1 => self.namespaces.values().next(),
            None => None,
        };
        ClusterContext::new(namespace.copied().unwrap_or_default(), defaults.clone())
    }
}

/// Parses a document, and refuses an unknown field as kubectl does.
pub fn parse<T: DeserializeOwned>(Document { value, origin, .. }: Document) -> Result<Loaded<T>, Fault> {
    let mut unknown = Vec::new();
    let mut note = |path: serde_ignored::Path| unknown.push(field_path(&path));
    let parsed = serde_path_to_error::deserialize(serde_ignored::Deserializer::new(&value, &mut note));
    let object = parsed.map_err(|error| Fault::new(error.path().to_string(), error.to_string(), "correct it"))?;
    // The TrainJob type implies these two, and so does not read them.
    unknown.retain(|field| field != "apiVersion" && field != "kind");
    match unknown.first() {
        Some(first) => Err(Fault::new(first, format!("unknown field {}", unknown.join(", ")), "remove it")),
        None => Ok(Loaded { object, origin }),
    }
}

fn field_path(path: &serde_ignored::Path) -> String {
    use serde_ignored::Path;
    match path {
        Path::Root => String::new(),
        Path::Seq { parent, index } => format!("{}[{index}]", field_path(parent)),
        Path::Map { parent: Path::Root, key } => key.clone(),
        Path::Map { parent, key } => format!("{}.{key}", field_path(parent)),
        Path::Some { parent } | Path::NewtypeStruct { parent } | Path::NewtypeVariant { parent } => field_path(parent),
    }
}
