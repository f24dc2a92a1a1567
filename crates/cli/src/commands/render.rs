//! `trainyard render`.

use std::process::ExitCode;

use anyhow::{Result, anyhow, bail, ensure};
use clap::{Args, ValueEnum};
use serde_json::{Value, json};
use trainyard_api::trainjob::TrainJob;
use trainyard_api::yaml;
use trainyard_plan::{ClusterContext, Problem, Subject, admission, snapshot};

use crate::input::configuration::ConfigFile;
use crate::input::files::{Files, Origin};
use crate::input::objects::{Fault, Inputs, Loaded};
use crate::input::outdated;
use crate::input::runtimes::Runtimes;
use crate::input::schema::Schemas;
use crate::terminal;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    config: ConfigFile,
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
    let defaults = options.config.defaults()?;
    let (mut inputs, written) = read(&options.files)?;
    for Loaded { object: search, origin } in &inputs.searches {
        if let Some(problem) = admission::review_parameters(search).iter().find(|it| it.refuses()) {
            bail!("{origin}: {problem}; {}", problem.fix);
        }
        inputs.jobs.push(Loaded { object: trainyard_plan::trial(search, 0), origin: origin.clone() });
    }
    ensure!(!inputs.jobs.is_empty(), "the files hold no TrainJob");
    let runtimes = Runtimes::new(&inputs.runtimes)?;
    let mut objects = Vec::new();
    let mut refused = false;
    for job in &inputs.jobs {
        match render(job, &runtimes, &inputs.cluster(&job.object, &defaults)).inspect_err(terminal::error) {
            Ok(Some(rendered)) => objects.extend(rendered),
            Ok(None) | Err(_) => refused = true,
        }
    }
    // The schema is checked second, because rendering has the better message for a problem that both find.
    if refused || !passes_schema(written)? {
        return Ok(ExitCode::FAILURE);
    }
    terminal::output(&format(&objects, options.output)?)?;
    Ok(ExitCode::SUCCESS)
}

/// Reads the inputs, and also returns each job and runtime as it was written, for the check against the schema.
fn read(files: &Files) -> Result<(Inputs, Vec<(Origin, Value)>)> {
    let (mut inputs, mut written) = (Inputs::default(), Vec::new());
    for source in files.read()? {
        for mut document in source.documents().map_err(|error| error.into_error(&source))? {
            outdated::refuse(&mut document)?;
            let origin = document.origin.clone();
            let unreadable = |fault: Fault| anyhow!("{origin}: {}", fault.message);
            let Some(document) = inputs.select(document).map_err(unreadable)? else { continue };
            written.push((origin.clone(), document.value.clone()));
            inputs.add(document).map_err(unreadable)?;
        }
    }
    Ok((inputs, written))
}

/// Reports what the API server would refuse, and returns whether there was nothing.
fn passes_schema(written: Vec<(Origin, Value)>) -> Result<bool> {
    let mut schemas = Schemas::default();
    let mut fit = true;
    for (origin, mut value) in written {
        for Fault { field, message, fix } in schemas.check(&origin.kind, &mut value)? {
            terminal::error(&anyhow!("{origin}: {field}: {message}; {fix}"));
            fit = false;
        }
    }
    Ok(fit)
}

/// Reports the job's problems, and returns its objects unless one of them is an error.
fn render(job: &Loaded<TrainJob>, runtimes: &Runtimes, cluster: &ClusterContext) -> Result<Option<Vec<Value>>> {
    let runtime =
        runtimes.find(&job.object).map_err(|fault| anyhow!("{}: {}; {}", job.origin, fault.message, fault.fix))?;
    let plan = trainyard_plan::render(&job.object, &runtime.object, cluster);
    for problem in &plan.problems {
        match problem.field.subject {
            Subject::TrainJob => print_problem(problem, &job.origin, None),
            Subject::Runtime => print_problem(problem, &runtime.origin, Some(&job.origin)),
        }
    }
    if admission::refuses(&plan.problems) {
        return Ok(None);
    }
    let Some(jobset) = plan.jobset else { return Ok(None) };
    let owned_objects = trainyard_plan::owned_objects(&job.object, &runtime.object, &jobset);
    let mut objects = vec![json!(snapshot::write(&job.object, &runtime.object)?)];
    objects.extend(owned_objects.pod_groups.iter().map(|group| json!(group)));
    objects.extend(owned_objects.ssh_keys.map(|secret| json!(secret)));
    objects.extend(owned_objects.hostfile.map(|hostfile| json!(hostfile)));
    objects.extend(trainyard_plan::default_env_maps(&job.object, &jobset.spec).iter().map(|map| json!(map)));
    objects.push(json!(jobset));
    Ok(Some(objects))
}

/// Prints a problem, with the file and the object that hold its field.
fn print_problem(problem: &Problem, origin: &Origin, while_rendering: Option<&Origin>) {
    let level = if problem.refuses() { "error" } else { "warning" };
    let context = while_rendering.map(|job| format!("\n  for: {job}")).unwrap_or_default();
    let Problem { field, message, fix, .. } = problem;
    terminal::print(&format!("{level}: {}: {message}\n   in: {origin}{context}\n  fix: {fix}", field.path));
}

fn format(objects: &[Value], format: Format) -> Result<String> {
    Ok(match format {
        Format::Yaml => objects.iter().map(yaml::write).collect::<Result<Vec<_>, _>>()?.join("---\n"),
        Format::Json => terminal::json(&json!({"apiVersion": "v1", "kind": "List", "items": objects}))?,
    })
}
