//! `trainyard-run`. The kernel maps a program in large pieces, so with the other commands' code an idle operator
//! would take a quarter more memory.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};
use std::{env, io};

use anyhow::Error;
use clap::Parser;

use super::{BAD_CALL, conclude, run};

#[derive(Parser)]
#[command(name = "trainyard", bin_name = "trainyard")]
enum OnlyRun {
    /// Run the operator
    Run(run::Options),
}

/// Runs the operator, and leaves any other command to the `trainyard` beside this program.
pub fn run_or_delegate() -> ExitCode {
    let arguments = run::in_own_spelling(env::args_os().collect());
    if arguments.get(1).is_none_or(|command| command != "run") {
        let error = Error::new(become_trainyard(arguments.into_iter().skip(1)));
        let error = error.context("cannot start the trainyard beside this program, which has the other commands");
        return conclude(Err(error), ExitCode::from(BAD_CALL));
    }
    let OnlyRun::Run(options) = OnlyRun::parse_from(arguments);
    conclude(run::run(options), ExitCode::FAILURE)
}

/// Returns only if it cannot.
fn become_trainyard(arguments: impl Iterator<Item = OsString>) -> io::Error {
    env::current_exe()
        .map_or_else(|error| error, |own| Command::new(own.with_file_name("trainyard")).args(arguments).exec())
}
