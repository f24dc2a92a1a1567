//! `trainyard convert`: Training Operator v1 jobs become TrainJobs.

mod framework;
mod pod;
mod run_policy;
mod template_cleanup;
mod trainjob;
mod v1;
mod variables;

use std::collections::BTreeSet;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde_json::Value;
use trainyard_api::configuration::Defaults;
use trainyard_api::yaml;

use self::framework::{FRAMEWORKS, Framework};
use super::check;
use crate::input::files::{Document, Files, Source};
use crate::terminal;

const GROUP: &str = "kubeflow.org";

#[derive(Args)]
#[command(mut_arg("paths", |it| it.help("Files or directories that hold the jobs; - for standard input")))]
pub struct Options {
    #[command(flatten)]
    files: Files,
}

/// The warnings about fields that are dropped or changed.
#[derive(Default)]
struct Notes(Vec<String>);

impl Notes {
    fn add(&mut self, field: &str, message: &str) {
        self.0.push(format!("{field}: {message}"));
    }

    /// Notes that each of these fields below `parent` is dropped.
    fn drop_all<'a>(&mut self, parent: &str, fields: impl IntoIterator<Item = &'a String>, why: &str) {
        for field in fields {
            self.add(format!("{parent}.{field}").trim_start_matches('.'), &format!("is dropped: {why}"));
        }
    }
}

/// Prints nothing unless every job converts, so that a pipe never gets half of them.
pub fn run(options: &Options) -> Result<ExitCode> {
    let mut output = Vec::new();
    let mut converted = Vec::new();
    let mut is_refused = false;
    let mut requirements = BTreeSet::new();
    for source in options.files.read()? {
        for document in source.documents().map_err(|error| error.into_error(&source))? {
            let origin = document.origin.clone();
            if !is_v1_job(&document) {
                output.push(yaml::write(&document.value)?);
                continue;
            }
            let mut notes = Notes::default();
            let Ok(objects) = convert(document, &mut notes).context(origin.to_string()).inspect_err(terminal::error)
            else {
                is_refused = true;
                continue;
            };
            for note in notes.0 {
                terminal::warning(&format!("{note}\n   in: {origin}"));
            }
            requirements.insert(requirement_of(&objects[0]));
            let text = objects.iter().map(yaml::write).collect::<Result<Vec<_>, _>>()?.join("---\n");
            converted.push(Source::read(&format!("{origin}, converted"), text.as_bytes())?);
            output.push(text);
        }
    }
    ensure!(is_refused || !converted.is_empty(), "the files hold no PyTorchJob, XGBoostJob or JAXJob");
    if !check::passes(&converted, &Defaults::default())? || is_refused {
        return Ok(ExitCode::FAILURE);
    }
    for requirement in requirements {
        terminal::note(&requirement);
    }
    terminal::output(&output.join("---\n"))?;
    Ok(ExitCode::SUCCESS)
}

/// What the cluster must have for a converted job. `first` is its runtime if it has its own, and else the TrainJob.
fn requirement_of(first: &Value) -> String {
    match first["spec"]["runtimeRef"]["name"].as_str() {
        Some(runtime) => {
            format!("the restarts come from {runtime}, which must be Trainyard's and not Kubeflow Trainer's")
        }
        None => "creating a TrainingRuntime takes the role admin in its namespace".into(),
    }
}

/// The API group also has kinds that are not jobs, such as notebooks, and those pass through unchanged.
fn is_v1_job(document: &Document) -> bool {
    let kind = &document.origin.kind;
    let is_in_group = document.api_version.split('/').next() == Some(GROUP);
    (is_in_group && kind.to_lowercase().ends_with("job")) || Framework::of(kind).is_some()
}

fn convert(Document { value, api_version, origin }: Document, notes: &mut Notes) -> Result<Vec<Value>> {
    let Some(framework) = Framework::of(&origin.kind) else {
        let kinds = FRAMEWORKS.map(|it| it.kind).join(", ");
        bail!("this kind cannot be converted, only {kinds}; keep it on the Training Operator, which can run alongside");
    };
    ensure!(api_version == format!("{GROUP}/v1"), "apiVersion must be {GROUP}/v1, not {api_version:?}");
    ensure!(!origin.name.is_empty(), "metadata.name is missing, or is not text");
    trainjob::objects(&v1::Job::read(framework, value, notes)?, notes)
}
