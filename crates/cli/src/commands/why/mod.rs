//! `trainyard why`. It only reads, with the caller's own credentials, and needs no operator.

mod excerpts;
mod fetch;
mod history;
mod objects;
mod ranks;
mod search;
mod summary;
#[cfg(test)]
mod tests;
mod text;
mod timeline;

use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use k8s_openapi::jiff::Timestamp;
use kube::Client;
use kube::api::DynamicObject;

pub use self::search::{SearchSummary, trial_news};
use self::summary::Summary;
use crate::input::job::{Job, JobArguments, JobKind};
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
    let (text, json) = options.job.with_any(async |Job { client, kind, object }| {
        if kind == JobKind::Search {
            let summary = SearchSummary::of(object)?;
            return Ok((summary.to_text(), terminal::json(&summary)?));
        }
        let summary = summary(client, object).await?;
        Ok((text::render(&summary), terminal::json(&summary)?))
    })?;
    terminal::output(&match options.output {
        Format::Text => terminal::printable(&text),
        Format::Json => json,
    })?;
    Ok(ExitCode::SUCCESS)
}

/// The cause and the fix of a job that has failed.
pub async fn failure(client: Client, job: DynamicObject) -> Result<String> {
    Ok(terminal::printable(&text::render_cause(&summary(client, job).await?)))
}

async fn summary(client: Client, job: DynamicObject) -> Result<Summary> {
    Ok(Summary::of(&Box::pin(fetch::job_objects(client, job, Timestamp::now())).await?))
}
