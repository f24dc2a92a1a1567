//! Starts the parts of one replica, and runs them until the shutdown.

mod leading;
mod preflight;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use futures::FutureExt;
use k8s_openapi::jiff::SignedDuration;
use trainyard_api::configuration::Configuration;

use crate::cache::{Lookup, run_informers};
use crate::certificate::tls::TlsOptions;
use crate::certificate::{Certificate, Rotator};
use crate::client::{Clients, Cluster};
use crate::leader::{Election, Leadership};
use crate::metrics::Metrics;
use crate::monitoring::{health, scrape};
use crate::process::{Replica, Shutdown};
use crate::reports::{self, Inbox, Relay, Tokens};
use crate::server::Servers;
use crate::webhook;

/// A kubelet brings a changed ConfigMap into a pod within this time.
const VOLUME_DELAY: SignedDuration = SignedDuration::from_mins(2);

/// How the operator runs.
#[derive(Clone, Debug)]
pub struct Options {
    /// Without a path, `KUBECONFIG`, `~/.kube/config` and the pod's service account are tried in turn.
    pub kubeconfig: Option<PathBuf>,
    /// The port of `/healthz` and `/readyz`; 0 turns them off.
    pub health_port: u16,
    /// How long to go on serving after the signal, while the Service drops this replica.
    pub shutdown_delay: Duration,
}

/// The parts of one replica.
struct Manager {
    configuration: Configuration,
    replica: Replica,
    shutdown: Shutdown,
    lookup: Arc<Lookup>,
    certificate: Arc<Certificate>,
    inbox: Arc<Inbox>,
    leadership: Arc<Leadership>,
    metrics: Arc<Metrics>,
}

/// Returns a sentence for each setting that the operator ignores, or an error if it cannot run with the configuration.
pub fn unsupported_settings(configuration: &Configuration) -> Result<Vec<String>> {
    Ok([configuration.warnings(), TlsOptions::of(&configuration.tls)?.unsupported].concat())
}

/// Runs until SIGTERM or SIGINT, and then finishes the reconciles and reviews that are under way.
pub async fn run(options: &Options, configuration: Configuration) -> Result<()> {
    let shutdown = Shutdown::on_signal(options.shutdown_delay)?;
    for warning in unsupported_settings(&configuration)? {
        tracing::warn!("{warning}");
    }
    let (replica, metrics) = (Replica::own(&configuration), Arc::default());
    let leadership = Arc::new(Leadership::new(configuration.leader_election.is_enabled()));
    let Clients { direct, fenced } =
        Clients::connect(options.kubeconfig.as_deref(), &replica.identity, &metrics, leadership.clone()).await?;
    preflight::check(&direct).await?;
    // Outside a pod there may be no such file, and the usual domain stands.
    let resolv_conf = std::fs::read_to_string("/etc/resolv.conf").unwrap_or_default();
    let defaults = configuration.defaults_from(&replica.namespace).with_domain_of(&resolv_conf);

    let manager = Manager {
        lookup: Arc::new(Lookup::new(fenced, Arc::default(), defaults)),
        certificate: Arc::default(),
        inbox: Arc::new(Inbox::new()),
        configuration,
        replica,
        shutdown,
        leadership,
        metrics,
    };
    let Manager { configuration, replica, lookup, certificate, leadership, metrics, .. } = &manager;
    let settings = &configuration.leader_election;
    let election = settings.is_enabled().then(|| Election::new(&direct, settings, replica, leadership));
    if let Some(election) = &election {
        election.check().await?;
    }
    let rotator = Rotator::new(&direct, configuration, &replica.namespace, certificate);
    let work = async {
        let leading = manager.lead(election).map(Ok);
        tokio::try_join!(biased; manager.serve(&direct, options.health_port), leading)
    };
    tokio::select! {
        result = Box::pin(work) => result.map(drop),
        () = run_informers(&direct, &lookup.caches) => bail!("the watches ended"),
        never = rotator.run(metrics, |is_renewal| manager.on_new_authorities(is_renewal)) => never,
    }
}

impl Manager {
    /// Runs the four HTTP servers until the shutdown.
    async fn serve(&self, direct: &Cluster, health_port: u16) -> Result<()> {
        let Self { configuration, lookup, certificate, .. } = self;
        let tls = Arc::new(TlsOptions::of(&configuration.tls)?.server_config(Arc::clone(certificate))?);
        let servers =
            Servers { tls: Some(tls.into()), shutdown: self.shutdown.clone(), metrics: Arc::clone(&self.metrics) };
        tokio::try_join!(
            biased;
            webhook::serve(&servers, configuration, Arc::clone(lookup)),
            self.serve_reports(&servers, direct),
            health::serve(&servers, health_port, configuration, Arc::clone(lookup), Arc::clone(certificate)),
            // The metrics server binds last, because its default port gives way to the other servers' ports.
            scrape::serve(&servers, direct, configuration),
        )?;
        Ok(())
    }

    async fn serve_reports(&self, servers: &Servers, direct: &Cluster) -> Result<()> {
        let settings = &self.configuration.status_server;
        let server = reports::Server {
            lookup: Arc::clone(&self.lookup),
            leadership: Arc::clone(&self.leadership),
            inbox: Arc::clone(&self.inbox),
            tokens: Tokens::new(direct, settings)?,
            relay: Relay::new(Arc::clone(&self.certificate), self.configuration.service_host(&self.replica.namespace)),
        };
        reports::serve(servers, settings.port.get(), server).await
    }

    /// Enqueues all jobs, because each job has a copy of the authorities.
    fn on_new_authorities(&self, is_renewal: bool) {
        if is_renewal {
            self.inbox.expect_losses(VOLUME_DELAY);
        }
        self.lookup.caches.enqueue_all();
    }
}
