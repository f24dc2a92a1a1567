//! Watches the cluster, serves the webhooks, and carries out what `trainyard-plan` and `trainyard-lifecycle` decide.

mod cache;
mod certificate;
mod cluster;
mod health;
mod listen;
mod logs;
mod lookup;
mod preflight;
mod reconcile;
mod webhook;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use futures::{FutureExt, future};
use tokio::signal::unix::{SignalKind, signal};
use trainyard_api::configuration::Configuration;

use crate::cache::Caches;
use crate::certificate::Certificate;
use crate::cluster::Cluster;
pub use crate::cluster::{CallError, Kind, call_within};
pub use crate::logs::read_log;
use crate::lookup::Lookup;
pub use crate::reconcile::unrenderable;

/// How the operator runs.
#[derive(Clone, Debug)]
pub struct Options {
    /// Without one, `KUBECONFIG`, `~/.kube/config` and the pod's service account are tried in turn.
    pub kubeconfig: Option<PathBuf>,
    /// Where `/healthz` and `/readyz` are served.
    pub health_port: u16,
}

/// [`run_with`] the default configuration.
pub async fn run(options: &Options) -> Result<()> {
    run_with(options, Configuration::default()).await
}

/// Runs until SIGTERM or SIGINT, and then finishes the reconciles and reviews that are under way.
pub async fn run_with(options: &Options, configuration: Configuration) -> Result<()> {
    let stop = stop_signal().context("cannot listen for signals")?.shared();
    let cluster = Cluster::connect(options.kubeconfig.as_deref()).await?;
    preflight::check(&cluster).await?;
    let (caches, feed, due) = Caches::new();
    let (caches, certificate) = (Arc::new(caches), Arc::new(Certificate::default()));
    let lookup =
        Arc::new(Lookup { cluster: cluster.clone(), caches: Arc::clone(&caches), defaults: configuration.defaults });
    let admitting =
        webhook::serve(configuration.webhook.port(), Arc::clone(&lookup), Arc::clone(&certificate), stop.clone());
    let reconciling = async {
        tokio::select! {
            () = caches.filled() => tracing::info!("reconciling TrainJobs in all namespaces"),
            () = stop.clone() => return Ok(()),
        }
        reconcile::run(lookup, due, stop).await;
        Ok(())
    };
    tokio::select! {
        result = future::try_join(admitting, reconciling) => result.map(drop),
        () = Box::pin(feed.run(&cluster, &caches)) => anyhow::bail!("the watches ended"),
        () = Box::pin(certificate.keep(&cluster)) => anyhow::bail!("the certificate is no longer renewed"),
        result = health::serve(options.health_port, Arc::clone(&caches), Arc::clone(&certificate)) => result,
    }
}

fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
        tracing::info!("stopping");
    })
}
