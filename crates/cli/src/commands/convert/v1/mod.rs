//! Turns a job of the Training Operator or of the MPI Operator into a TrainJob.

mod elastic;
mod framework;
mod gang;
mod hostnames;
mod job;
mod labels;
mod mpi;
mod old_names;
mod own_name;
mod pod;
mod run_policy;
mod runtime;
mod template_cleanup;
mod trainjob;
mod variables;

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use self::framework::{FRAMEWORKS, Framework};
use self::job::Job;
pub(super) use self::old_names::OldNames;
use super::notes::Notes;
use crate::input::files::Document;

const GROUP: &str = "kubeflow.org";

pub(super) fn kinds() -> String {
    FRAMEWORKS.map(|it| it.kind).join(", ")
}

/// The API group also has kinds that are not jobs, such as notebooks, and those pass through unchanged.
pub(super) fn is_job(document: &Document) -> bool {
    let kind = &document.origin.kind;
    let is_in_group = document.api_version.split('/').next() == Some(GROUP);
    (is_in_group && kind.to_lowercase().ends_with("job")) || Framework::of(kind).is_some()
}

pub(super) fn convert(Document { value, api_version, origin }: Document, notes: &mut Notes) -> Result<Vec<Value>> {
    let Some(framework) = Framework::of(&origin.kind) else {
        bail!("this kind cannot be converted, only {}; keep it on its own operator, which can run alongside", kinds());
    };
    let versions = framework.api_versions;
    ensure!(
        versions.contains(&api_version.as_str()),
        "apiVersion must be {}, not {api_version:?}",
        versions.join(" or ")
    );
    ensure!(!origin.name.is_empty(), "metadata.name is missing, or is not text");
    trainjob::objects(Job::read(framework, value, notes)?, notes)
}
