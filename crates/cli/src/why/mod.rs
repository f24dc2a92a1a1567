//! `trainyard why`. It only reads, with the caller's own credentials, and needs no operator.

#[cfg(test)]
mod captured;
mod dossier;
mod fetch;
mod ranks;
mod story;
mod text;
mod timeline;
mod witness;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use clap::{Args, ValueEnum};
use k8s_openapi::jiff::Timestamp;
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Client, Config};
use trainyard_api::syntax;

use self::story::Story;
use crate::report;

#[derive(Args)]
pub struct Options {
    /// The TrainJob
    name: String,
    /// Its namespace; by default that of the context
    #[arg(short, long)]
    namespace: Option<String>,
    /// The kubeconfig's context; by default the current one
    #[arg(long)]
    context: Option<String>,
    /// By default KUBECONFIG, ~/.kube/config or the pod's service account
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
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
    // As `kubectl get -o name` prints it.
    let name = options.name.split_once('/').filter(|(kind, _)| kind.starts_with("trainjob"));
    let name = name.map_or(options.name.as_str(), |(_, name)| name);
    syntax::object_name(name).context("this is no TrainJob's name")?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let story = runtime.block_on(async {
        let config = connection(options).await?;
        let namespace = options.namespace.clone().unwrap_or_else(|| config.default_namespace.clone());
        syntax::dns_label(&namespace).context("this is no namespace's name")?;
        let dossier = fetch::dossier(Client::try_from(config)?, &namespace, name, Timestamp::now()).await?;
        anyhow::Ok(Story::of(&dossier))
    })?;
    report::output(&match options.output {
        Format::Text => report::printable(&text::render(&story)),
        Format::Json => serde_json::to_string_pretty(&story)? + "\n",
    })?;
    Ok(ExitCode::SUCCESS)
}

/// kube's errors quote their sources already, so the chain is left out.
async fn connection(options: &Options) -> Result<Config> {
    let choice = KubeConfigOptions { context: options.context.clone(), ..KubeConfigOptions::default() };
    let kubeconfig = match (&options.kubeconfig, &options.context) {
        (Some(path), _) => Kubeconfig::read_from(path),
        (None, Some(_)) => Kubeconfig::read(),
        (None, None) => {
            return Config::infer().await.map_err(|error| anyhow!("found no cluster; give --kubeconfig: {error}"));
        }
    };
    Ok(Config::from_custom_kubeconfig(kubeconfig.map_err(|error| anyhow!("{error}"))?, &choice).await?)
}
