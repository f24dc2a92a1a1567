//! Watches the cluster, serves the webhooks and the progress reports, and carries out what `trainyard-plan` and
//! `trainyard-lifecycle` decide.

mod apart;
mod cache;
mod certificate;
mod cluster;
mod expiring;
mod finalizer;
mod health;
mod leader;
mod logs;
mod lookup;
mod metrics;
mod panics;
mod preflight;
mod raw;
mod recent;
mod reconcile;
mod replica;
mod reports;
mod server;
mod shutdown;
mod ssh;
mod term;
#[cfg(test)]
mod tests;
mod tls;
mod transport;
mod watch;
mod webhook;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use k8s_openapi::jiff::SignedDuration;
use tokio::runtime::Handle;
use tracing::Span;
use trainyard_api::configuration::Configuration;

use crate::apart::apart;
use crate::cache::Caches;
use crate::certificate::Certificate;
use crate::cluster::Access;
pub use crate::cluster::{CallError, Kind, call_within};
use crate::leader::{Election, Leadership};
pub use crate::logs::{read_log, read_tail};
use crate::lookup::Lookup;
use crate::metrics::Metrics;
pub use crate::reconcile::unrenderable;
use crate::replica::Replica;
use crate::reports::Inbox;
use crate::server::{Servers, SideThread};
use crate::shutdown::{Shutdown, Stage};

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

/// What the parts of one replica share.
struct Operator {
    configuration: Configuration,
    replica: Replica,
    lookup: Lookup,
    certificate: Arc<Certificate>,
    /// Absent if no progress reports are taken.
    inbox: Option<Inbox>,
    leadership: Arc<Leadership>,
    metrics: Arc<Metrics>,
}

/// What a configuration asks for and the operator lacks, a sentence each, or why it could not run with it.
pub fn shortfalls(configuration: &Configuration) -> Result<Vec<String>> {
    Ok([configuration.warnings(), tls::Offer::of(&configuration.tls)?.shortfalls].concat())
}

/// [`run_with`] the default configuration.
pub async fn run(options: &Options) -> Result<()> {
    run_with(options, Configuration::default()).await
}

/// Runs until SIGTERM or SIGINT, and then finishes the reconciles and reviews that are under way.
pub async fn run_with(options: &Options, configuration: Configuration) -> Result<()> {
    run_behind_service(options, configuration, Duration::ZERO).await
}

/// As [`run_with`], but after the signal it goes on serving for the time that its Service needs to drop it.
pub async fn run_behind_service(options: &Options, configuration: Configuration, delay: Duration) -> Result<()> {
    let shutdown = Shutdown::on_signal(delay)?;
    for shortfall in shortfalls(&configuration)? {
        tracing::warn!("{shortfall}");
    }
    let (replica, metrics) = (Replica::own(&configuration), Arc::default());
    let leadership = Arc::new(Leadership::new(configuration.leader_election.is_enabled()));
    let Access { direct, fenced } =
        Access::connect(options.kubeconfig.as_deref(), &replica.identity, &metrics, &leadership).await?;
    preflight::check(&direct).await?;
    let (caches, feed, due) = Caches::new();
    let operator = Arc::new(Operator {
        lookup: Lookup::new(fenced, caches, configuration.defaults_from(&replica.namespace)),
        certificate: Arc::default(),
        inbox: configuration.feature_gates.train_job_status.then(Inbox::new),
        configuration,
        replica,
        leadership,
        metrics,
    });
    let Operator { configuration, replica, lookup, certificate, leadership, metrics, .. } = &*operator;
    let settings = &configuration.leader_election;
    let election = settings.is_enabled().then(|| Election::new(&direct, settings, replica, leadership));
    if let Some(election) = &election {
        election.check().await?;
    }
    let tls = Arc::new(tls::Offer::of(&configuration.tls)?.with(Arc::clone(certificate))?);
    let servers = Servers {
        tls: Some(tls.into()),
        shutdown: shutdown.clone(),
        metrics: Arc::clone(metrics),
        runtime: Handle::current(),
    };
    let side_thread = SideThread::start().context("cannot start the webhooks' thread")?;
    let on_the_side = servers.on(&side_thread);
    let leading = async {
        let terms = term::serve_each(&operator, due, &shutdown);
        match election {
            Some(mut election) => {
                election.during(terms).await;
                tokio::select! {
                    () = shutdown.reach(Stage::Closing) => {}
                    never = election.follow() => never,
                }
            }
            None => _ = terms.await,
        }
        Ok(())
    };
    let serving = async {
        tokio::try_join!(
            biased;
            apart(webhook::serve(&on_the_side, Arc::clone(&operator))),
            apart(reports::serve(&servers, &direct, Arc::clone(&operator))),
            apart(health::serve(&servers, options.health_port, Arc::clone(&operator))),
            // After the others, to which its default port gives way.
            apart(metrics::serve(&servers, &direct, Arc::clone(&operator))),
            Box::pin(leading),
        )
    };
    tokio::select! {
        result = Box::pin(serving) => result.map(drop),
        () = Box::pin(feed.run(&direct, &lookup.caches)) => bail!("the watches ended"),
        never = apart(certificate::keep(&direct, &operator)) => never,
    }
}

impl Operator {
    /// Each job that reports has a copy of them.
    fn announce_authorities(&self, is_renewal: bool) {
        self.inbox.iter().filter(|_| is_renewal).for_each(|inbox| inbox.expect_losses(VOLUME_DELAY));
        self.lookup.caches.look_at_all();
    }
}

/// Names the job on each line that is logged within, at any level.
fn job_span(namespace: &str, job: &str) -> Span {
    tracing::error_span!("trainjob", namespace, job)
}
