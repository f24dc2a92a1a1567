//! The `trainyard` command.

mod check;
mod configuration;
mod files;
mod input;
mod render;
mod report;
mod run;
mod runtimes;
mod why;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// The exit code that clap gives too.
const BAD_CALL: u8 = 2;

/// Runs TrainJobs on Kubernetes. A job trains, or says why not.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the operator
    Run(run::Options),
    /// Print the objects that the operator would create, with no cluster
    Render(render::Options),
    /// Judge TrainJobs and runtimes as the cluster would, with no cluster
    Check(check::Options),
    /// Tell what a TrainJob is doing, why it waits or has failed, and what to do
    Why(why::Options),
}

fn main() -> ExitCode {
    let (result, on_error) = match Cli::parse().command {
        Command::Run(options) => (run::run(options), ExitCode::FAILURE),
        Command::Render(options) => (render::run(&options), ExitCode::FAILURE),
        Command::Check(options) => (check::run(&options), ExitCode::from(BAD_CALL)),
        Command::Why(options) => (why::run(&options), ExitCode::FAILURE),
    };
    result.unwrap_or_else(|error| {
        report::error(&error);
        on_error
    })
}
