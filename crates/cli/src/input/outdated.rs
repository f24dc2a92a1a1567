//! The fields of Kubeflow Trainer v2.0 and v2.1 that the API no longer has.

use serde_json::Value;
use trainyard_api::API_VERSION;

use super::files::Document;

const BOTH: &str = "v2.0 and v2.1";

#[derive(Clone, Copy, PartialEq)]
pub enum OldField {
    PodSpecOverrides,
    PodTemplateOverrides,
    Labels,
    Annotations,
    /// A TrainJob's `numProcPerNode`, where it is text.
    JobProcesses,
    RuntimeProcesses,
    ElasticPolicy,
}

impl OldField {
    pub fn path(self) -> &'static str {
        match self {
            Self::PodSpecOverrides => "spec.podSpecOverrides",
            Self::PodTemplateOverrides => "spec.podTemplateOverrides",
            Self::Labels => "spec.labels",
            Self::Annotations => "spec.annotations",
            Self::JobProcesses => "spec.trainer.numProcPerNode",
            Self::RuntimeProcesses => "spec.mlPolicy.torch.numProcPerNode",
            Self::ElasticPolicy => "spec.mlPolicy.torch.elasticPolicy",
        }
    }

    pub fn message(self) -> String {
        let (what, releases) = match self {
            Self::PodSpecOverrides => ("", "v2.0"),
            Self::PodTemplateOverrides => ("", "v2.1"),
            Self::JobProcesses => (" as text", BOTH),
            _ => ("", BOTH),
        };
        format!("{}{what} is from Kubeflow Trainer {releases}, and later releases do not have it", self.path())
    }

    pub const FIX: &str = "run `trainyard convert -f FILE`, which keeps what it sets";

    fn of(kind: &str) -> &'static [Self] {
        match kind {
            "TrainJob" => &[
                Self::Labels,
                Self::Annotations,
                Self::PodSpecOverrides,
                Self::PodTemplateOverrides,
                Self::JobProcesses,
            ],
            "TrainingRuntime" | "ClusterTrainingRuntime" => &[Self::RuntimeProcesses, Self::ElasticPolicy],
            _ => &[],
        }
    }
}

/// Takes the outdated fields out of a document, and returns them with their values.
pub fn take(document: &mut Document) -> Vec<(OldField, Value)> {
    if document.api_version != API_VERSION {
        return Vec::new();
    }
    let take = |field: &OldField| {
        let (parent, name) = field.path().rsplit_once('.')?;
        let parent = document.value.pointer_mut(&format!("/{}", parent.replace('.', "/")))?.as_object_mut()?;
        if *field == OldField::JobProcesses && !parent.get(name)?.is_string() {
            return None;
        }
        Some((*field, parent.remove(name)?))
    };
    OldField::of(&document.origin.kind).iter().filter_map(take).collect()
}

/// Returns an error that names the first outdated field, if the document has any.
pub fn refuse(document: &mut Document) -> anyhow::Result<()> {
    match take(document).first() {
        Some((field, _)) => anyhow::bail!("{}: {}; {}", document.origin, field.message(), OldField::FIX),
        None => Ok(()),
    }
}
