//! `trainyard check` validates files as the API server and the webhooks would, with no cluster.

mod finding;
mod outline;

use std::collections::HashMap;
use std::process::ExitCode;
use std::rc::Rc;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use serde_json::json;
use trainyard_api::configuration::Defaults;
use trainyard_api::metadata::has_label;
use trainyard_api::optimization::OptimizationJob;
use trainyard_api::runtime::{FRAMEWORK_LABEL, UNCHECKED_LABEL};
use trainyard_api::trainjob::TrainJob;
use trainyard_plan::{Problem, Severity, Subject, admission, trial};

use self::finding::Findings;
use crate::input::configuration::ConfigFile;
use crate::input::files::{Document, Files, Origin, Source, Unreadable};
use crate::input::objects::{Fault, Inputs};
use crate::input::outdated::{self, OldField};
use crate::input::runtimes::Runtimes;
use crate::input::schema::Schemas;
use crate::terminal;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    config: ConfigFile,
    /// The objects come from a cluster: of its TrainJobs, report only what Trainyard's CRDs would lose
    #[arg(long)]
    stored: bool,
    /// Output format
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    output: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// An excerpt for each finding
    Text,
    /// One object that lists the findings
    Json,
}

/// Returns an error only for a wrong command line. What is wrong inside a file is a finding.
pub fn run(options: &Options) -> Result<ExitCode> {
    let defaults = options.config.defaults()?;
    let sources = options.files.read()?;
    ensure!(!sources.is_empty(), "the directories hold no .yaml, .yml or .json file; -R reads those within them");
    let mut check = Check::of(&sources, &defaults, if options.stored { Jobs::Stored } else { Jobs::New })?;
    // A step that failed leaves an empty pipe or file, which must not pass.
    let are_all_blank = sources.iter().all(|source| source.is_blank());
    for source in sources.iter().filter(|source| source.is_blank() && (are_all_blank || options.files.names(source))) {
        let fix = "see whether the command that wrote it has failed";
        check.findings.unreadable(source, Unreadable { message: "is empty".into(), fix, position: None });
    }
    let checked = check.objects();
    terminal::output(&match options.output {
        Format::Text => check.findings.to_text(checked),
        Format::Json => check.findings.to_json(checked)?,
    })?;
    Ok(if check.findings.errors() > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// How the TrainJobs are judged.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Jobs {
    /// Each is about to be submitted, and its runtime must be known.
    #[default]
    New,
    /// The same, but a job whose runtime is not known is judged only by its schema.
    NewOnAnyRuntime,
    /// They were admitted once, so only their schema matters.
    Stored,
}

/// Whether these files have no errors. Any findings go to standard error.
pub fn passes(sources: &[Rc<Source>], defaults: &Defaults, jobs: Jobs) -> Result<bool> {
    let check = Check::of(sources, defaults, jobs)?;
    if !check.findings.is_empty() {
        terminal::write_errors(&check.findings.to_text(check.objects()));
    }
    Ok(check.findings.errors() == 0)
}

#[derive(Default)]
struct Check {
    schemas: Schemas,
    inputs: Inputs,
    findings: Findings,
    /// The objects that the API server would refuse before any webhook saw them.
    rejected: Vec<Origin>,
    jobs: Jobs,
}

impl Check {
    fn of(sources: &[Rc<Source>], defaults: &Defaults, jobs: Jobs) -> Result<Self> {
        let mut check = Self { jobs, ..Self::default() };
        for source in sources {
            match source.documents() {
                Ok(documents) => documents.into_iter().try_for_each(|document| check.read(document))?,
                Err(error) => check.findings.unreadable(source, error),
            }
        }
        check.review_runtimes();
        if jobs != Jobs::Stored {
            check.review_jobs(defaults)?;
        }
        Ok(check)
    }

    fn objects(&self) -> usize {
        self.inputs.jobs.len() + self.inputs.searches.len() + self.inputs.runtimes.len() + self.rejected.len()
    }

    fn read(&mut self, document: Document) -> Result<()> {
        let origin = document.origin.clone();
        let faults = self.load(document)?;
        if !faults.is_empty() {
            self.rejected.push(origin.clone());
        }
        for fault in faults {
            self.findings.add(true, &origin, fault, None);
        }
        Ok(())
    }

    /// Adds a document to the inputs, or returns the faults for which the API server would refuse it.
    fn load(&mut self, mut document: Document) -> Result<Vec<Fault>> {
        // Those releases wrote this default into each runtime that they stored, and it means what no value means now.
        let is_harmless = |field, value: &_| {
            self.jobs == Jobs::Stored && field == OldField::RuntimeProcesses && value == &json!("auto")
        };
        let old_fields = outdated::take(&mut document).into_iter().filter(|(field, value)| !is_harmless(*field, value));
        let mut faults: Vec<_> = old_fields.map(|(it, _)| Fault::new(it.path(), it.message(), OldField::FIX)).collect();
        let mut document = match self.inputs.select(document) {
            Ok(Some(document)) => document,
            Ok(None) => return Ok(Vec::new()),
            Err(fault) => return Ok(vec![fault]),
        };
        faults.extend(self.schemas.check(&document.origin.kind, &mut document.value)?);
        if !faults.is_empty() {
            return Ok(faults);
        }
        Ok(Vec::from_iter(self.inputs.add(document).err()))
    }

    /// Applies the rules of the runtimes' webhook.
    fn review_runtimes(&mut self) {
        for runtime in &self.inputs.runtimes {
            let metadata = &runtime.object.metadata;
            let has_framework = metadata.labels.as_ref().is_some_and(|labels| labels.contains_key(FRAMEWORK_LABEL));
            let is_unchecked = has_label(metadata, UNCHECKED_LABEL) && !has_framework;
            for mut problem in admission::review_runtime(&runtime.object, None) {
                if is_unchecked {
                    problem.severity = Severity::Warning;
                }
                self.findings.add(problem.refuses(), &runtime.origin, fault(problem), None);
            }
        }
    }

    /// Applies the rules of the webhooks of TrainJobs and searches.
    fn review_jobs(&mut self, defaults: &Defaults) -> Result<()> {
        let Self { inputs, findings, rejected, jobs, .. } = self;
        let rejected: HashMap<_, _> = rejected.iter().map(|it| ((&it.kind, &it.name), it)).collect();
        let runtimes = Runtimes::new(&inputs.runtimes)?;
        let mut review = |job: &TrainJob, origin: &Origin, search: Option<&OptimizationJob>| {
            let wanted = &job.spec.runtime_ref;
            let runtime = match rejected.get(&(&wanted.kind, &wanted.name)) {
                Some(rejected) => {
                    Err(Fault::new("spec.runtimeRef.name", "its runtime is refused", format!("mend {rejected}")))
                }
                None => runtimes.find(job),
            };
            let runtime = match runtime {
                Ok(runtime) => runtime,
                Err(_) if *jobs == Jobs::NewOnAnyRuntime && !runtimes.has(&wanted.name) => return,
                Err(mut fault) => {
                    fault.field.insert_str(0, search.map_or("", |_| "spec.trainJobTemplate."));
                    return findings.add(true, origin, fault, None);
                }
            };
            let cluster = inputs.cluster(job, defaults);
            let problems = match search {
                Some(search) => admission::review_search(search, Some(&runtime.object), &cluster),
                None => admission::review_job(job, Some(&runtime.object), &cluster),
            };
            for problem in problems {
                let (origin, of_job) = match problem.field.subject {
                    Subject::TrainJob => (origin, None),
                    Subject::Runtime => (&runtime.origin, Some(origin)),
                };
                findings.add(problem.refuses(), origin, fault(problem), of_job);
            }
        };
        for job in &inputs.jobs {
            review(&job.object, &job.origin, None);
        }
        for search in &inputs.searches {
            review(&trial(&search.object, 0), &search.origin, Some(&search.object));
        }
        Ok(())
    }
}

fn fault(Problem { field, message, fix, .. }: Problem) -> Fault {
    Fault::new(field.path, message, fix)
}
