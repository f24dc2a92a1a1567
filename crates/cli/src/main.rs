//! The `trainyard` command.

mod input;
mod render;
mod report;
mod run;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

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
}

fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Run(options) => run::run(options),
        Command::Render(options) => render::run(&options),
    };
    result.unwrap_or_else(|error| {
        report::error(&error);
        ExitCode::FAILURE
    })
}
