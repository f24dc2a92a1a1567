//! `trainyard run`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

use crate::configuration::ConfigFile;

#[derive(Args)]
pub struct Options {
    /// The cluster to serve; by default that of KUBECONFIG, ~/.kube/config or the pod's service account
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The port of /healthz and /readyz
    #[arg(long, value_name = "PORT", default_value_t = 8081)]
    health_port: u16,
    #[command(flatten)]
    config: ConfigFile,
}

pub fn run(Options { kubeconfig, health_port, config }: Options) -> Result<ExitCode> {
    let configuration = config.load()?;
    let filter = EnvFilter::builder().with_default_directive(LevelFilter::INFO.into()).from_env()?;
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(io::stderr)
        .with_ansi(io::stderr().is_terminal())
        .init();
    // One thread: the work is waiting for the API server, and a GPU node would otherwise start a hundred.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(trainyard_operator::run_with(
        &trainyard_operator::Options { kubeconfig, health_port },
        configuration,
    ))?;
    Ok(ExitCode::SUCCESS)
}
