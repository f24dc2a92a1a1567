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
    let output = options.job.with_any(async |Job { client, kind, object }| match (kind, options.output) {
        (JobKind::Search, Format::Text) => Ok(terminal::printable(&SearchSummary::of(object)?.to_text())),
        (JobKind::Search, Format::Json) => terminal::json(&SearchSummary::of(object)?),
        (JobKind::TrainJob, Format::Text) => Ok(terminal::printable(&text::render(&summary(client, object).await?))),
        (JobKind::TrainJob, Format::Json) => terminal::json(&summary(client, object).await?),
    })?;
    terminal::output(&output)?;
    Ok(ExitCode::SUCCESS)
}

/// The cause and the fix of a job that has failed.
pub async fn failure(client: Client, job: DynamicObject) -> Result<String> {
    Ok(terminal::printable(&text::render_cause(&summary(client, job).await?)))
}

async fn summary(client: Client, job: DynamicObject) -> Result<Summary> {
    Ok(Summary::of(&Box::pin(fetch::job_objects(client, job, Timestamp::now())).await?))
}
