//! `trainyard nodes`: the nodes that jobs stay off, and the faults behind each.

use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::jiff::Timestamp;
use kube::{Api, Client, Resource};
use serde::Deserialize;
use trainyard_api::trainjob::{AvoidedNode, TrainJob};
use trainyard_lifecycle::suspects::{Suspect, suspects};

use crate::input::connection::{Connection, list};
use crate::layout::{Format, ago, table};
use crate::terminal;

const MAX_JOBS: usize = 5;

#[derive(Args)]
pub struct Options {
    /// Read only the jobs of this namespace
    #[arg(short, long)]
    namespace: Option<String>,
    #[command(flatten)]
    connection: Connection,
    /// The format
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    output: Format,
}

/// The rest of a TrainJob can have megabytes, and need not parse.
#[derive(Clone, Debug, Deserialize, Resource)]
#[resource(inherit = TrainJob)]
struct JobNodes {
    metadata: ObjectMeta,
    #[serde(default)]
    status: Status,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    #[serde(default)]
    avoided_nodes: Vec<AvoidedNode>,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let jobs = options.connection.with(async |config| {
        let client = Client::try_from(config)?;
        let api = match &options.namespace {
            Some(namespace) => Api::<JobNodes>::namespaced(client, namespace),
            None => Api::all(client),
        };
        list(&api).await
    })?;
    let found = suspects(jobs.iter().filter_map(|JobNodes { metadata, status }| {
        Some((metadata.namespace.as_deref()?, metadata.name.as_deref()?, &*status.avoided_nodes))
    }));
    terminal::output(&match options.output {
        Format::Json => terminal::json(&found)?,
        Format::Text if found.is_empty() => format!("none of {} TrainJobs stays off a node\n", jobs.len()),
        Format::Text => terminal::printable(&render(&found, Timestamp::now())),
    })?;
    Ok(ExitCode::SUCCESS)
}

fn render(suspects: &[Suspect], now: Timestamp) -> String {
    let mut rows = vec![["NODE", "NAMESPACES", "JOB", "CAUSE", "WHEN"].map(String::from).to_vec()];
    for suspect in suspects {
        let mut head = [suspect.node.clone(), suspect.namespaces_since(Timestamp::MIN).to_string()];
        for job in suspect.jobs.iter().take(MAX_JOBS) {
            let fault = [format!("{}/{}", job.namespace, job.name), job.reason.clone(), ago(job.time, now)];
            rows.push(std::mem::take(&mut head).into_iter().chain(fault).collect());
        }
        if let more @ 1.. = suspect.jobs.len().saturating_sub(MAX_JOBS) {
            rows.push(["", "", &format!("({more} more with -o json)"), "", ""].map(String::from).to_vec());
        }
    }
    table(&rows).join("\n") + "\n"
}
