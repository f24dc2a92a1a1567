//! `trainyard why`. It only reads, with the caller's own credentials, and needs no operator.

mod excerpts;
mod fetch;
mod history;
mod objects;
mod ranks;
mod summary;
#[cfg(test)]
mod tests;
mod text;
mod timeline;

use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use k8s_openapi::jiff::Timestamp;

use self::summary::Summary;
use crate::input::job::JobArguments;
use crate::layout::Format;
use crate::terminal;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    job: JobArguments,
    /// The format
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    output: Format,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let summary = options.job.with(async |client, job| {
        let objects = Box::pin(fetch::job_objects(client, job, Timestamp::now())).await?;
        Ok(Summary::of(&objects))
    })?;
    terminal::output(&match options.output {
        Format::Text => terminal::printable(&text::render(&summary)),
        Format::Json => terminal::json(&summary)?,
    })?;
    Ok(ExitCode::SUCCESS)
}
