//! Watches the cluster, serves the webhooks and the progress reports, and carries out what `trainyard-plan` and
//! `trainyard-lifecycle` decide.

mod cache;
mod certificate;
mod cluster;
mod expiring;
mod finalizer;
mod health;
mod listen;
mod logs;
mod lookup;
mod preflight;
mod reconcile;
mod reports;
mod ssh;
mod tls;
mod webhook;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use futures::{FutureExt, future};
use k8s_openapi::jiff::SignedDuration;
use tokio::signal::unix::{SignalKind, signal};
use trainyard_api::configuration::Configuration;

use crate::cache::Caches;
use crate::certificate::Certificate;
use crate::cluster::Cluster;
pub use crate::cluster::{CallError, Kind, call_within};
pub use crate::logs::{read_log, read_tail};
use crate::lookup::Lookup;
pub use crate::reconcile::unrenderable;
use crate::reports::Inbox;

/// A kubelet brings a changed ConfigMap into a pod within this time.
const VOLUME_DELAY: SignedDuration = SignedDuration::from_mins(2);

/// How the operator runs.
#[derive(Clone, Debug)]
pub struct Options {
    /// Without one, `KUBECONFIG`, `~/.kube/config` and the pod's service account are tried in turn.
    pub kubeconfig: Option<PathBuf>,
    /// Where `/healthz` and `/readyz` are served; 0 turns them off.
    pub health_port: u16,
}

/// What a configuration asks for and the operator lacks, a sentence each, or why it could not run with it.
pub fn shortfalls(configuration: &Configuration) -> Result<Vec<String>> {
    Ok([configuration.shortfalls(), tls::Offer::of(&configuration.tls)?.shortfalls].concat())
}

/// [`run_with`] the default configuration.
pub async fn run(options: &Options) -> Result<()> {
    run_with(options, Configuration::default()).await
}

/// Runs until SIGTERM or SIGINT, and then finishes the reconciles and reviews that are under way.
pub async fn run_with(options: &Options, configuration: Configuration) -> Result<()> {
    let stop = stop_signal().context("cannot listen for signals")?.shared();
    for shortfall in shortfalls(&configuration)? {
        tracing::warn!("{shortfall}");
    }
    let cluster = Cluster::connect(options.kubeconfig.as_deref()).await?;
    preflight::check(&cluster).await?;
    let (caches, feed, due) = Caches::new();
    let (caches, certificate) = (Arc::new(caches), Arc::new(Certificate::default()));
    let defaults = configuration.defaults_from(&certificate::own_namespace());
    let lookup = Arc::new(Lookup { cluster: cluster.clone(), caches: Arc::clone(&caches), defaults });
    let inbox = configuration.feature_gates.train_job_status.then(|| Arc::new(Inbox::new()));
    let tls = tls::Offer::of(&configuration.tls)?.with(Arc::clone(&certificate))?;
    let admitting = webhook::serve(&configuration.webhook, Arc::clone(&lookup), tls.clone(), stop.clone());
    let receiving = async {
        let Some(inbox) = inbox.clone() else { return Ok(()) };
        let settings = &configuration.status_server;
        reports::serve(settings, Arc::clone(&lookup), inbox, tls.clone(), stop.clone()).await
    };
    let announce_authority = |is_renewal| {
        inbox.iter().filter(|_| is_renewal).for_each(|inbox| inbox.expect_losses(VOLUME_DELAY));
        caches.look_at_all();
    };
    let reconciling = async {
        tokio::select! {
            () = caches.filled() => tracing::info!("reconciling TrainJobs in all namespaces"),
            () = stop.clone() => return Ok(()),
        }
        let concurrency = configuration.controller.concurrency();
        reconcile::run(Arc::clone(&lookup), Arc::clone(&certificate), inbox.clone(), due, concurrency, stop.clone())
            .await;
        Ok(())
    };
    let renewing = Box::pin(certificate.keep(&cluster, &configuration, &announce_authority));
    let (port, probes) = (options.health_port, configuration.health.clone());
    tokio::select! {
        result = future::try_join3(admitting, receiving, reconciling) => result.map(drop),
        () = Box::pin(feed.run(&cluster, &caches)) => anyhow::bail!("the watches ended"),
        () = renewing => anyhow::bail!("the certificate is no longer renewed"),
        () = Box::pin(finalizer::remove_from_runtimes(&cluster)) => anyhow::bail!("the watches of finalizers ended"),
        result = health::serve(port, probes, Arc::clone(&caches), Arc::clone(&certificate)) => result,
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
