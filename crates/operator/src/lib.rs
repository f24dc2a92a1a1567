//! Watches the cluster, and carries out what `trainyard-plan` and `trainyard-lifecycle` decide.

mod cache;
mod cluster;
mod health;
mod preflight;
mod reconcile;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use futures::FutureExt;
use tokio::signal::unix::{SignalKind, signal};

use crate::cache::Caches;
use crate::cluster::Cluster;

/// How the operator runs.
#[derive(Clone, Debug)]
pub struct Options {
    /// Without one, `KUBECONFIG`, `~/.kube/config` and the pod's service account are tried in turn.
    pub kubeconfig: Option<PathBuf>,
    /// Where `/healthz` and `/readyz` are served.
    pub health_port: u16,
}

/// Runs until SIGTERM or SIGINT, and then finishes the reconciles that are under way.
pub async fn run(options: &Options) -> Result<()> {
    let stop = stop_signal().context("cannot listen for signals")?.shared();
    let cluster = Cluster::connect(options.kubeconfig.as_deref()).await?;
    preflight::check(&cluster).await?;
    let (caches, feed, due) = Caches::new();
    let caches = Arc::new(caches);
    let reconciling = async {
        tokio::select! {
            () = caches.filled() => tracing::info!("reconciling TrainJobs in all namespaces"),
            () = stop.clone() => return,
        }
        reconcile::run(cluster.clone(), Arc::clone(&caches), due, stop).await;
    };
    tokio::select! {
        () = reconciling => Ok(()),
        () = feed.run(&cluster, &caches) => anyhow::bail!("the watches ended"),
        result = health::serve(options.health_port, Arc::clone(&caches)) => result,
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
