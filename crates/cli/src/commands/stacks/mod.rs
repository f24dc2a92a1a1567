//! `trainyard stacks`. It shows where each rank is now, or where each was when its attempt stalled.

mod text;

use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::Args;
use k8s_openapi::api::core::v1::{Pod, Secret};
use kube::api::{DynamicObject, ListParams};
use kube::{Api, Client, ResourceExt};
use serde::Deserialize;
use trainyard_api::configuration::DEFAULT_NAMESPACE;
use trainyard_api::jobset::NAME_LABEL;
use trainyard_api::probe::{KEPT_STACKS_KEY, Stacks, stacks_path};
use trainyard_api::syntax;
use trainyard_api::trainjob::{KeptLogs, TrainJobStatus};

use crate::input::connection::call;
use crate::input::job::{JobArguments, read_kept_logs};
use crate::layout::Format;
use crate::terminal;

/// This is how the API server's proxy names the port of the operator's Service.
const SERVICE: &str = "https:kubeflow-trainer-controller-manager:status-server";
const NO_REPORT: &str = "no rank has reported; the probe starts only in Python, in a job whose command is in its spec, \
    and its pod must reach the operator";

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    job: JobArguments,
    /// Show the stacks that were kept of this attempt, counted from 0
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i32).range(0..))]
    attempt: Option<i32>,
    /// Show every group and every frame
    #[arg(long)]
    all: bool,
    #[arg(short, long, value_enum, default_value_t = Format::Text)]
    output: Format,
    /// The namespace that Trainyard is installed in
    #[arg(long, value_name = "NAMESPACE", env = "TRAINYARD_NAMESPACE", default_value = DEFAULT_NAMESPACE)]
    operator_namespace: String,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    syntax::dns_label(&options.operator_namespace).context("this is no namespace's name")?;
    let stacks = options.job.with(async |client, job| {
        let status = TrainJobStatus::deserialize(&job.data["status"]).unwrap_or_default();
        if options.attempt.is_none()
            && !status.is_finished()
            && let Some(pod_uid) = running_pod(&client, &job).await?
        {
            return live(&client, &job, &pod_uid, &options.operator_namespace).await;
        }
        kept(&Api::namespaced(client, &job.namespace().unwrap_or_default()), &status.kept_logs, options.attempt).await
    })?;
    if stacks.groups.is_empty() {
        bail!(NO_REPORT);
    }
    terminal::output(&match options.output {
        Format::Text => terminal::printable(&text::describe(&stacks, options.all)),
        Format::Json => terminal::json(&stacks)?,
    })?;
    Ok(ExitCode::SUCCESS)
}

/// The UID of any pod of the job that runs.
async fn running_pod(client: &Client, job: &DynamicObject) -> Result<Option<String>> {
    let params = ListParams::default().labels(&format!("{NAME_LABEL}={}", job.name_any()));
    let params = params.fields("status.phase=Running").limit(1);
    let pods = Api::<Pod>::namespaced(client.clone(), &job.namespace().unwrap_or_default());
    let pods = call(pods.list_metadata(&params)).await.context("cannot list the job's pods")?;
    Ok(pods.items.first().and_then(ResourceExt::uid))
}

async fn live(client: &Client, job: &DynamicObject, pod_uid: &str, operator_namespace: &str) -> Result<Stacks> {
    let path = stacks_path(&job.namespace().unwrap_or_default(), &job.name_any());
    let query = format!("job={}&pod={pod_uid}", job.uid().unwrap_or_default());
    let url = format!("/api/v1/namespaces/{operator_namespace}/services/{SERVICE}/proxy{path}?{query}");
    call(client.request(http::Request::get(url).body(Vec::new())?)).await.with_context(|| {
        format!("cannot ask the operator in namespace {operator_namespace:?}; give another with --operator-namespace")
    })
}

/// The latest stacks that were kept, of this attempt or else of any.
async fn kept(secrets: &Api<Secret>, all: &[KeptLogs], attempt: Option<i32>) -> Result<Stacks> {
    for kept in all.iter().rev().filter(|it| it.error.is_none() && attempt.is_none_or(|wanted| it.attempt == wanted)) {
        if let Some(text) = read_kept_logs(secrets, kept).await?.get(KEPT_STACKS_KEY) {
            terminal::note(&format!("these stacks were kept of attempt {}, at {}", kept.attempt, kept.time.0));
            return serde_json::from_str(text).context("the kept stacks do not parse");
        }
    }
    match attempt {
        Some(attempt) => bail!("no stacks are kept of attempt {attempt}; they are kept when an attempt is Stalled"),
        None => bail!("no pod of the job runs, and no stacks are kept; `trainyard why` tells what it is doing"),
    }
}
