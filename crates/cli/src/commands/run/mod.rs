//! `trainyard run`.

mod logging;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread::available_parallelism;
use std::time::Duration;

use anyhow::Result;
use clap::{Args, Command};
use k8s_openapi::jiff::SignedDuration;
use tokio::runtime::Builder;

use self::logging::Logging;
use crate::input::configuration::ConfigFile;

/// The operator mostly waits for the API server. A thread for each core would make a hundred on a GPU node.
const MAX_THREADS: usize = 4;
/// The threads parse and render deeply nested objects, so they get as much stack as a main thread has.
const STACK_BYTES: usize = 8 << 20;

#[derive(Args)]
#[command(args_override_self = true)]
pub struct Options {
    /// The cluster to serve; by default that of KUBECONFIG, ~/.kube/config or the pod's service account
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The port of /healthz and /readyz; by default the configuration's, or 8081
    #[arg(long, value_name = "PORT")]
    health_port: Option<u16>,
    /// How long to go on serving after SIGTERM, until the Service sends no more requests, such as 10s
    #[arg(long, value_name = "DURATION", default_value = "0s", value_parser = duration)]
    shutdown_delay: Duration,
    #[command(flatten)]
    config: ConfigFile,
    #[command(flatten)]
    logging: Logging,
}

fn duration(text: &str) -> Result<Duration> {
    Ok(text.parse::<SignedDuration>()?.try_into()?)
}

/// Accepts Kubeflow Trainer's command line, which has no `run` and whose flags may have one dash.
pub fn normalize_arguments(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let command = Options::augment_args(Command::new("run"));
    let flag = |argument: &OsString| {
        let bare = argument.to_str()?.strip_prefix('-')?.trim_start_matches('-');
        let is_known = command.get_arguments().any(|it| it.get_long() == bare.split('=').next());
        is_known.then(|| OsString::from(format!("--{bare}")))
    };
    if arguments.get(1).and_then(flag).is_some() {
        arguments.insert(1, "run".into());
    }
    if arguments.get(1).is_some_and(|first| first == "run") {
        return arguments.into_iter().map(|argument| flag(&argument).unwrap_or(argument)).collect();
    }
    arguments
}

pub fn run(Options { kubeconfig, health_port, shutdown_delay, config, logging }: Options) -> Result<ExitCode> {
    let configuration = config.load()?;
    logging.start()?;
    let health_port = health_port.unwrap_or(configuration.health.port());
    let options = trainyard_operator::Options { kubeconfig, health_port, shutdown_delay };
    let threads = available_parallelism()?.get().min(MAX_THREADS);
    let runtime =
        Builder::new_multi_thread().worker_threads(threads).thread_stack_size(STACK_BYTES).enable_all().build()?;
    runtime.block_on(trainyard_operator::run(&options, configuration))?;
    Ok(ExitCode::SUCCESS)
}
