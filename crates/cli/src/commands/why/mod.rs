//! `trainyard why`. It only reads, with the caller's own credentials, and needs no operator.

mod excerpts;
mod fetch;
mod objects;
mod ranks;
mod summary;
#[cfg(test)]
mod tests;
mod text;
mod timeline;

use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use k8s_openapi::jiff::Timestamp;
use kube::Client;
use trainyard_api::syntax;

use self::summary::Summary;
use crate::input::connection::Connection;
use crate::terminal;

#[derive(Args)]
pub struct Options {
    /// The TrainJob
    name: String,
    /// Its namespace; by default that of the context
    #[arg(short, long)]
    namespace: Option<String>,
    #[command(flatten)]
    connection: Connection,
    /// The format
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    output: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    // `kubectl get -o name` prints the kind and a slash before the name.
    let name = match options.name.split_once('/') {
        Some((kind, name)) if kind.starts_with("trainjob") => name,
        _ => &options.name,
    };
    syntax::object_name(name).context("this is no TrainJob's name")?;
    let summary = options.connection.with(async |config| {
        let namespace = options.namespace.clone().unwrap_or_else(|| config.default_namespace.clone());
        syntax::dns_label(&namespace).context("this is no namespace's name")?;
        let objects = fetch::job_objects(Client::try_from(config)?, &namespace, name, Timestamp::now()).await?;
        Ok(Summary::of(&objects))
    })?;
    terminal::output(&match options.output {
        Format::Text => terminal::printable(&text::render(&summary)),
        Format::Json => terminal::json(&summary)?,
    })?;
    Ok(ExitCode::SUCCESS)
}
