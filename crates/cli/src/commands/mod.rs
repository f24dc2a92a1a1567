//! The command line, and one module for each subcommand.

mod check;
mod completions;
mod convert;
mod follow;
mod logs;
mod nodes;
mod render;
mod rollback;
mod run;
mod stacks;
mod submit;
mod wait;
mod why;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::terminal;

/// The exit code for a wrong command line, which is also clap's.
const USAGE_ERROR: u8 = 2;

/// Runs TrainJobs on Kubernetes. A job trains, or says why not.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Send this folder to the cluster, run a command in it as a TrainJob, and follow that
    Submit(Box<submit::Options>),
    /// Wait until a TrainJob or a search is complete or has failed
    Wait(wait::Options),
    /// Run the operator
    Run(run::Options),
    /// Print the objects that the operator would create, with no cluster
    Render(render::Options),
    /// Judge TrainJobs and runtimes as the cluster would, with no cluster
    Check(check::Options),
    /// Tell what a TrainJob or a search is doing, why it waits or has failed, and what to do
    Why(why::Options),
    /// Print a TrainJob's live or kept logs, each line marked with its rank
    Logs(logs::Options),
    /// Show where each rank of a TrainJob is, with equal stacks grouped
    Stacks(stacks::Options),
    /// List the nodes that TrainJobs stay off, with the jobs and causes behind each
    Nodes(nodes::Options),
    /// Turn PyTorchJobs, MPIJobs and the files of older Kubeflow Trainers into current ones, with no cluster
    Convert(convert::Options),
    /// List the TrainJobs that going back to Kubeflow Trainer could harm
    CheckRollback(rollback::Options),
    /// Print the script that completes these commands in a shell
    Completions(completions::Options),
}

fn parse(mut arguments: Vec<OsString>) -> Cli {
    // When kubectl runs this as a plugin, the help should show the words that the user typed.
    if let Some(program) = arguments.first_mut()
        && Path::new(program).file_stem() == Some("kubectl-trainyard".as_ref())
    {
        *program = "kubectl trainyard".into();
    }
    Cli::parse_from(run::normalize_arguments(arguments))
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let (result, on_error) = match parse(std::env::args_os().collect()).command {
        Command::Submit(options) => (submit::run(&options), ExitCode::from(USAGE_ERROR)),
        Command::Wait(options) => (wait::run(&options), ExitCode::from(USAGE_ERROR)),
        Command::Run(options) => (run::run(options), ExitCode::FAILURE),
        Command::Render(options) => (render::run(&options), ExitCode::FAILURE),
        Command::Check(options) => (check::run(&options), ExitCode::from(USAGE_ERROR)),
        Command::Why(options) => (why::run(&options), ExitCode::FAILURE),
        Command::Logs(options) if options.follow => (logs::follow(&options), ExitCode::from(USAGE_ERROR)),
        Command::Logs(options) => (logs::run(&options), ExitCode::FAILURE),
        Command::Stacks(options) => (stacks::run(&options), ExitCode::FAILURE),
        Command::Nodes(options) => (nodes::run(&options), ExitCode::FAILURE),
        Command::Convert(options) => (convert::run(&options), ExitCode::FAILURE),
        Command::CheckRollback(options) => (rollback::run(&options), ExitCode::from(USAGE_ERROR)),
        Command::Completions(options) => (completions::run(&options, Cli::command()), ExitCode::FAILURE),
    };
    result.unwrap_or_else(|error| {
        terminal::error(&error);
        on_error
    })
}
