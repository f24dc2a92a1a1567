//! `trainyard wait`.

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::Args;
use tokio::time::timeout;
use trainyard_api::settings::{self, Timeout};

use super::follow::{self, Interrupt, Output};
use crate::input::job::JobArguments;
use crate::terminal;

/// The program `timeout` exits with this code too.
const TIMED_OUT: u8 = 124;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    job: JobArguments,
    /// Give up after this long, such as 90s or 2h, and exit with 124
    #[arg(long, value_name = "DURATION", default_value = "never")]
    timeout: String,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let limit = match settings::timeout(&options.timeout) {
        Ok(Timeout::After(limit)) => limit.unsigned_abs(),
        Ok(Timeout::Never) => Duration::MAX,
        Err(error) => bail!("--timeout: {error}"),
    };
    options.job.with_any(async |job| {
        let Ok(outcome) = timeout(limit, follow::until_end(job, Output::StatesOnly, &mut Interrupt::new()?)).await
        else {
            terminal::print(&format!("the job has not ended within {}, and goes on", options.timeout));
            return Ok(TIMED_OUT.into());
        };
        Ok(outcome?.exit_code())
    })
}
