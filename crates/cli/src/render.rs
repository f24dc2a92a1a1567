//! `trainyard render`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use serde_json::{Value, json};
use trainyard_api::runtime::{Runtime, RuntimeKind};
use trainyard_api::trainjob::TrainJob;
use trainyard_api::yaml;
use trainyard_plan::{Severity, Subject, snapshot};

use crate::input::{Inputs, Loaded};
use crate::report;

/// Stands for the five random characters that the API server adds to `generateName`.
const GENERATED_SUFFIX: &str = "xxxxx";

#[derive(Args)]
pub struct Options {
    /// Files or directories that hold the TrainJobs and their runtimes; - for standard input
    #[arg(short = 'f', long = "filename", value_name = "FILE", required = true, num_args = 1..)]
    files: Vec<PathBuf>,
    /// Output format
    #[arg(short, long, value_enum, default_value_t = Format::Yaml)]
    output: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// One document for each object
    Yaml,
    /// One List
    Json,
}

/// Prints nothing unless every job renders, so that a pipe never gets half of them.
pub fn run(options: &Options) -> Result<ExitCode> {
    let inputs = Inputs::read(&options.files)?;
    ensure!(!inputs.jobs.is_empty(), "the files hold no TrainJob");
    let mut objects = Vec::new();
    let mut refused = false;
    for job in inputs.jobs {
        match render(job, &inputs.runtimes).inspect_err(report::error) {
            Ok(Some(rendered)) => objects.extend(rendered),
            Ok(None) | Err(_) => refused = true,
        }
    }
    if refused {
        return Ok(ExitCode::FAILURE);
    }
    match io::stdout().write_all(format(&objects, options.output)?.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error).context("cannot write the output"),
        _ => Ok(ExitCode::SUCCESS),
    }
}

/// Reports the job's problems, and returns its objects unless one of them is an error.
fn render(mut job: Loaded<TrainJob>, runtimes: &[Loaded<Runtime>]) -> Result<Option<[Value; 2]>> {
    let metadata = &mut job.object.metadata;
    if metadata.name.is_none() {
        metadata.name = metadata.generate_name.as_ref().map(|prefix| format!("{prefix}{GENERATED_SUFFIX}"));
    }
    let runtime = find_runtime(&job.object, runtimes).with_context(|| job.origin.to_string())?;
    let plan = trainyard_plan::render(&job.object, &runtime.object);
    for problem in &plan.problems {
        match problem.field.subject {
            Subject::TrainJob => report::problem(problem, &job.origin, None),
            Subject::Runtime => report::problem(problem, &runtime.origin, Some(&job.origin)),
        }
    }
    let acceptable = plan.problems.iter().all(|problem| problem.severity == Severity::Warning);
    let Some(jobset) = plan.jobset.filter(|_| acceptable) else { return Ok(None) };
    let snapshot = snapshot::write(&job.object, &runtime.object)?;
    Ok(Some([serde_json::to_value(snapshot)?, serde_json::to_value(jobset)?]))
}

fn find_runtime<'a>(job: &TrainJob, runtimes: &'a [Loaded<Runtime>]) -> Result<&'a Loaded<Runtime>> {
    let wanted = &job.spec.runtime_ref;
    let Some(kind) = wanted.known_kind() else {
        bail!("spec.runtimeRef: {:?} of group {:?} is not a kind of runtime", wanted.kind, wanted.api_group);
    };
    // An object with no namespace goes wherever it is applied.
    let in_reach = |runtime: &Runtime| match (&runtime.metadata.namespace, &job.metadata.namespace) {
        (Some(its), Some(jobs)) if kind == RuntimeKind::TrainingRuntime => its == jobs,
        _ => true,
    };
    let named = || runtimes.iter().filter(|it| it.object.metadata.name.as_ref() == Some(&wanted.name));
    let mut matches = named().filter(|it| it.object.kind == kind && in_reach(&it.object));
    let Some(found) = matches.next() else {
        let name = &wanted.name;
        match named().next() {
            Some(near) if near.object.kind == kind => bail!("its runtime is in another namespace: {}", near.origin),
            Some(near) => bail!("it needs a {kind}, and {name:?} is a {}; set spec.runtimeRef.kind", near.object.kind),
            None => bail!("the files hold no {kind} {name:?}; add its file with -f"),
        }
    };
    if let Some(other) = matches.find(|other| other.object.spec != found.object.spec) {
        bail!("its runtime is given twice, and differently: {}; {}", found.origin, other.origin);
    }
    Ok(found)
}

fn format(objects: &[Value], format: Format) -> Result<String> {
    Ok(match format {
        Format::Yaml => objects.iter().map(yaml::write).collect::<Result<Vec<_>, _>>()?.join("---\n"),
        Format::Json => format!("{:#}\n", json!({"apiVersion": "v1", "kind": "List", "items": objects})),
    })
}
