//! `trainyard submit`. It sends a folder, makes a TrainJob or a search that runs in it, and follows that.

mod flags;
mod job;
mod send;
mod sweep;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use kube::{Api, Client, ResourceExt};
use serde_json::json;
use trainyard_api::folder::DIRECTORY;
use trainyard_api::runtime::{ClusterTrainingRuntime, Runtime, RuntimeKind, TrainingRuntime};
use trainyard_api::settings::{FOLDER, PREFIX, REQUIREMENTS};
use trainyard_api::trainjob::TrainJob;
use trainyard_api::yaml;

use self::flags::JobFlags;
use self::send::Submission;
use self::sweep::SweepFlags;
use super::follow::{self, Interrupt, Outcome, Output};
use crate::input::connection::{Connection, call, client_in};
use crate::input::folder::Folder;
use crate::input::job::JobKind;
use crate::input::runtimes;
use crate::layout::size;
use crate::terminal;

#[derive(Args)]
pub struct Options {
    /// The folder to send
    #[arg(long, value_name = "DIR", default_value = ".")]
    dir: PathBuf,
    /// Send no folder, and run in the image's own working directory
    #[arg(long, conflicts_with_all = ["dir", "requirements"])]
    no_folder: bool,
    /// Have pip install the packages in this file before the command starts
    #[arg(long, value_name = "FILE")]
    requirements: Option<PathBuf>,
    #[command(flatten)]
    job: JobFlags,
    #[command(flatten)]
    sweep: SweepFlags,
    /// Print the job's name and return, without following it
    #[arg(short, long)]
    detach: bool,
    /// Only print the files and the job; with =server, also ask the cluster whether it would take the job
    #[arg(long, value_enum, value_name = "WHERE", num_args = 0..=1, require_equals = true, default_missing_value = "client")]
    dry_run: Option<DryRun>,
    /// The namespace; by default that of the context
    #[arg(short, long)]
    namespace: Option<String>,
    #[command(flatten)]
    connection: Connection,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum DryRun {
    Client,
    Server,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let mut folder = (!options.no_folder).then(|| Folder::open(&options.dir)).transpose()?;
    let mut job = job::from_flags(&options.job, folder.as_ref().map(Folder::name))?;
    if let (Some(given), Some(written)) = (&options.namespace, job.namespace()) {
        ensure!(*given == written, "the file's job is in namespace {written:?}, and not in {given:?}; leave out -n");
    }
    job.metadata.namespace = job.namespace().or(options.namespace.clone());
    if let Some((folder, file)) = folder.as_mut().zip(options.requirements.as_ref()) {
        job.annotations_mut().insert(format!("{PREFIX}{REQUIREMENTS}"), folder.include_requirements(file)?);
    }
    if let Some(folder) = &folder {
        note_missing_files(folder, &options.job);
    }
    let parts = send::parts(&job.name_any(), &folder.as_ref().map(Folder::pack).transpose()?.unwrap_or_default());
    if !parts.is_empty() {
        let names: Vec<_> = parts.iter().map(ResourceExt::name_any).collect();
        job.annotations_mut().insert(format!("{PREFIX}{FOLDER}"), names.join(","));
    }
    let complete = |mut job: TrainJob, runtime: Option<Runtime>| {
        job::add_mounts(&mut job, &options.job.mounts, runtime.as_ref())?;
        let (kind, object) = match options.sweep.search(&job)? {
            Some(search) => (JobKind::Search, json!(search)),
            None => (JobKind::TrainJob, json!(job)),
        };
        anyhow::Ok(Submission { kind, object: serde_json::from_value(object)?, parts })
    };
    if options.dry_run == Some(DryRun::Client) {
        let runtime = runtimes::shipped(&job.spec.runtime_ref.name).ok().and_then(|it| serde_json::from_value(it).ok());
        return show(&complete(job, runtime)?, folder.as_ref());
    }
    options.connection.with(async |config| {
        let client = client_in(job.metadata.namespace.as_deref(), config)?;
        let runtime = find_runtime(&client, &mut job, options.job.chooses_runtime()).await?;
        let submission = complete(job, runtime)?;
        if options.dry_run.is_some() {
            submission.dry_run(&client).await?;
            return show(&submission, folder.as_ref());
        }
        if let Some(folder) = &folder {
            let (count, bytes) = (folder.files().count(), size(folder.bytes()));
            terminal::print(&format!("sending {count} file{} ({bytes})", if count == 1 { "" } else { "s" }));
        }
        if let Some(variables) = options.sweep.variables() {
            terminal::print(&format!("each trial has its values in {variables}"));
        }
        Box::pin(submit(options, &client, &submission)).await
    })
}

/// Names the files that the user has here and may count on, and that the ranks will not see.
fn note_missing_files(folder: &Folder, flags: &JobFlags) {
    for word in flags.command.iter().filter(|word| folder.leaves_out(Path::new(word))) {
        terminal::warning(&format!("the command names {word}, which is not sent"));
    }
    for (claim, path) in &flags.mounts {
        if let Ok(inside) = Path::new(path).strip_prefix(DIRECTORY)
            && folder.files().any(|(file, _)| file.starts_with(inside))
        {
            terminal::note(&format!("the claim {claim:?} hides the folder's own {}", inside.display()));
        }
    }
}

async fn submit(options: &Options, client: &Client, submission: &Submission) -> Result<ExitCode> {
    let mut interrupt = Interrupt::new()?;
    let job = submission.send(client, &mut interrupt).await?;
    let name = job.kind.before(&job.object.name_any());
    let target = format!("{name} -n {}{}", client.default_namespace(), options.connection.flags());
    let how_to_go_on = || {
        terminal::print(&format!(
            "{name} goes on\n  to follow it: trainyard logs --follow {target}\n  to stop it:   kubectl delete {target}"
        ));
    };
    if options.detach {
        terminal::output(&format!("{name}\n"))?;
        how_to_go_on();
        return Ok(ExitCode::SUCCESS);
    }
    terminal::print(&format!("{name} created; Ctrl-C leaves it running"));
    let outcome = follow::until_end(job, Output::Logs { rank: None }, &mut interrupt).await;
    if !matches!(outcome, Ok(Outcome::Complete | Outcome::Failed)) {
        how_to_go_on();
    }
    Ok(outcome?.exit_code())
}

/// With `may_be_local`, a runtime in the namespace comes before the cluster's of that name, as in the Kubeflow SDK.
/// One that cannot be read is left to admission, which has the words for it.
async fn find_runtime(client: &Client, job: &mut TrainJob, may_be_local: bool) -> Result<Option<Runtime>> {
    let wanted = &mut job.spec.runtime_ref;
    trainyard_api::syntax::object_name(&wanted.name).context("this is no runtime's name")?;
    if may_be_local || wanted.known_kind() == Some(RuntimeKind::TrainingRuntime) {
        let local = call(Api::<TrainingRuntime>::default_namespaced(client.clone()).get_opt(&wanted.name)).await;
        if let Some(local) = local.context("cannot look for the runtime in the namespace")? {
            wanted.kind = RuntimeKind::TrainingRuntime.to_string();
            return Ok(Some(local.into()));
        }
    }
    Ok(call(Api::<ClusterTrainingRuntime>::all(client.clone()).get(&wanted.name)).await.ok().map(Into::into))
}

fn show(submission: &Submission, folder: Option<&Folder>) -> Result<ExitCode> {
    // The quoted form keeps a name with a line break within its comment.
    let line = |(path, bytes): (&Path, u64)| format!("# sends {:?}, {}\n", path.to_string_lossy(), size(bytes));
    let files: String = folder.into_iter().flat_map(Folder::files).map(line).collect();
    terminal::output(&(files + &yaml::write(&submission.object)?))?;
    Ok(ExitCode::SUCCESS)
}
