//! `trainyard logs`. It prints one attempt's logs, from its pods while they exist, and otherwise those that were kept.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use futures::{AsyncBufReadExt, AsyncReadExt};
use k8s_openapi::api::core::v1::{Pod, Secret};
use kube::api::{DynamicObject, ListParams, LogParams};
use kube::{Api, Client, ResourceExt};
use serde::Deserialize;
use trainyard_api::jobset::NAME_LABEL;
use trainyard_api::trainjob::TrainJobStatus;
use trainyard_lifecycle::{CrashLog, lines_of_attempt};

use super::follow::{self, Interrupt, Output};
use crate::input::connection::call;
use crate::input::job::{JobArguments, read_kept_logs};
use crate::pod_logs::sources::{self, Source};
use crate::pod_logs::{marks, own_jobset};
use crate::terminal;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    job: JobArguments,
    /// Only the lines of this global rank
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i32).range(0..))]
    rank: Option<i32>,
    /// The attempt, counted from 0; by default the latest that has logs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i32).range(0..))]
    attempt: Option<i32>,
    /// Print the lines of all attempts until the job ends, and exit as `wait` does
    #[arg(short, long, conflicts_with = "attempt")]
    pub follow: bool,
}

pub fn follow(options: &Options) -> Result<ExitCode> {
    let output = Output::Logs { rank: options.rank };
    options.job.with_any(async |job| Ok(follow::until_end(job, output, &mut Interrupt::new()?).await?.exit_code()))
}

pub fn run(options: &Options) -> Result<ExitCode> {
    options.job.with(async |client, job| {
        let status = TrainJobStatus::deserialize(&job.data["status"]).unwrap_or_default();
        // Someone who may not list pods can still read what was kept.
        let live = live_sources(&client, &job, &status).await.inspect_err(warn).unwrap_or_default();
        let sources = sources::select(live, &status, options.attempt, options.rank)?;
        let mut failures = 0;
        for source in &sources {
            match print(&client, &job.namespace().unwrap_or_default(), source, options.rank).await {
                Err(error) if terminal::is_closed_pipe(&error) => break,
                Err(error) => {
                    warn(&error);
                    failures += 1;
                }
                Ok(()) => {}
            }
        }
        if failures > 0 {
            bail!("{failures} of {} logs could not be read", sources.len());
        }
        Ok(ExitCode::SUCCESS)
    })
}

fn warn(error: &anyhow::Error) {
    terminal::warning(&format!("{error:#}"));
}

async fn live_sources(client: &Client, job: &DynamicObject, status: &TrainJobStatus) -> Result<Vec<Source>> {
    let (namespace, name) = (job.namespace().unwrap_or_default(), job.name_any());
    let Some(jobset) = own_jobset(client, &job.metadata).await? else { return Ok(Vec::new()) };
    let of_job = ListParams::default().labels(&format!("{NAME_LABEL}={name}"));
    let pods = call(Api::<Pod>::namespaced(client.clone(), &namespace).list(&of_job)).await;
    Ok(sources::live(&jobset, pods.context("cannot list the job's pods")?.items, status))
}

async fn print(client: &Client, namespace: &str, source: &Source, rank: Option<i32>) -> Result<()> {
    let mut output = BufWriter::new(io::stdout());
    let mut write = |text: &str| output.write_all(marks::marked(source, text, rank).as_bytes());
    let what = || format!("cannot read the log of pod {}", source.pod);
    let pods = Api::<Pod>::namespaced(client.clone(), namespace);
    let params = LogParams { container: Some(source.container.clone()), ..LogParams::default() };
    let open = async {
        ensure!(source.is_live, "it is gone");
        let (mut stream, mut line) = (call(pods.log_stream(&source.pod, &params)).await?, Vec::new());
        stream.read_until(b'\n', &mut line).await?;
        ensure!(CrashLog::is_log(&String::from_utf8_lossy(&line)), "its node has removed it");
        if let Some(latest) = source.latest_attempt {
            // A line's attempt can depend on a later line, so this log is read at once.
            stream.read_to_end(&mut line).await?;
            match lines_of_attempt(&String::from_utf8_lossy(&line), source.attempt, latest) {
                None if source.kept.is_some() => bail!("its node has dropped those lines"),
                lines => line = lines.unwrap_or_default().into(),
            }
        }
        Ok((stream, line))
    };
    match (open.await, &source.kept) {
        (Ok((mut stream, mut line)), _) => {
            while !line.is_empty() {
                write(&String::from_utf8_lossy(&line))?;
                line.clear();
                stream.read_until(b'\n', &mut line).await.with_context(what)?;
            }
        }
        // A pod can go between the list and this read.
        (Err(_), Some(kept)) => {
            let logs = read_kept_logs(&Api::<Secret>::namespaced(client.clone(), namespace), kept).await?;
            write(logs.get(&source.pod).with_context(|| format!("the kept log of pod {} is gone", source.pod))?)?;
        }
        (Err(error), None) => return Err(error.context(what())),
    }
    Ok(output.flush()?)
}
