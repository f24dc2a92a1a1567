//! `trainyard-run`. The kernel maps a program in large pieces, so with the other commands' code an idle operator
//! would take a quarter more memory.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};
use std::{env, io};

use anyhow::Error;
use clap::Parser;

use super::{USAGE_ERROR, exit_code, run};

#[derive(Parser)]
#[command(name = "trainyard", bin_name = "trainyard")]
enum OnlyRun {
    /// Run the operator
    Run(run::Options),
}

/// Runs the operator, and leaves any other command to the `trainyard` beside this program.
pub fn run_or_delegate() -> ExitCode {
    let arguments = run::normalize_arguments(env::args_os().collect());
    if arguments.get(1).is_none_or(|command| command != "run") {
        let error = Error::new(exec_trainyard(arguments.into_iter().skip(1)));
        let error = error.context("cannot start the trainyard beside this program, which has the other commands");
        return exit_code(Err(error), ExitCode::from(USAGE_ERROR));
    }
    let OnlyRun::Run(options) = OnlyRun::parse_from(arguments);
    exit_code(run::run(options), ExitCode::FAILURE)
}

/// Replaces this process with `trainyard`, and so returns only on an error.
fn exec_trainyard(arguments: impl Iterator<Item = OsString>) -> io::Error {
    match env::current_exe() {
        Ok(own) => Command::new(own.with_file_name("trainyard")).args(arguments).exec(),
        Err(error) => error,
    }
}
