//! `trainyard completions`.

use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Command};
use clap_complete::{Shell, generate};

use crate::terminal;

#[derive(Args)]
pub struct Options {
    /// The shell
    shell: Shell,
}

pub fn run(options: &Options, mut command: Command) -> Result<ExitCode> {
    // The script goes through a buffer, because the generator panics on a closed pipe.
    let mut script = Vec::new();
    generate(options.shell, &mut command, "trainyard", &mut script);
    terminal::output(&String::from_utf8(script)?)?;
    Ok(ExitCode::SUCCESS)
}
