//! Issues and renews the servers' certificate, and has the API server trust it. The Secret is the one record, so
//! any number of processes agree.

mod identity;

use std::fmt::Debug;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use futures::stream::BoxStream;
use futures::{StreamExt, future, stream};
use k8s_openapi::ByteString;
use k8s_openapi::api::admissionregistration::v1::{MutatingWebhookConfiguration, ValidatingWebhookConfiguration};
use k8s_openapi::api::core::v1::Secret;
use kube::runtime::watcher::Event;
use kube::{Api, Resource};
use parking_lot::RwLock;
use rustls::crypto::CryptoProvider;
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use trainyard_api::configuration::CertManagement;

use self::identity::Identity;
pub use self::identity::certificates;
use crate::Operator;
use crate::cluster::{CallError, Cluster, call, set_through};
use crate::watch::Subject;

const DEFAULTER: &str = "defaulter.trainer.kubeflow.org";
const VALIDATOR: &str = "validator.trainer.kubeflow.org";

const CHECK_INTERVAL: Duration = Duration::from_hours(1);
const RETRY_INTERVAL: Duration = Duration::from_secs(5);
/// For every API server to learn of a new authority, before its certificate is served.
const HANDOVER: Duration = Duration::from_secs(5);

#[expect(deprecated, reason = "it lacks post-quantum key exchange, but kube's client uses it, and one is enough")]
pub fn provider() -> Arc<CryptoProvider> {
    rustls::crypto::ring::default_provider().into()
}

/// The certificate that is served now.
#[derive(Debug, Default)]
pub struct Certificate {
    key: RwLock<Option<Arc<CertifiedKey>>>,
    authorities: RwLock<Option<String>>,
    is_settled: AtomicBool,
}

impl Certificate {
    /// Whether it is served and trusted, or no webhook is installed that would need it.
    pub fn is_settled(&self) -> bool {
        self.is_settled.load(Ordering::Relaxed)
    }

    /// What a client must trust, in PEM.
    pub fn authorities(&self) -> Option<String> {
        self.authorities.read().clone()
    }
}

/// Looks again after each change to the Secret or the webhook configurations, and as time passes. Each replica does,
/// so that none needs a leader to serve.
pub async fn keep(cluster: &Cluster, operator: &Operator) -> ! {
    let Operator { configuration, replica, certificate, metrics, .. } = operator;
    let mut keeper = Keeper {
        operator,
        settings: &configuration.cert_management,
        host: configuration.service_host(&replica.namespace),
        secrets: cluster.within(&replica.namespace),
        defaulters: cluster.all(),
        validators: cluster.all(),
        served: None,
    };
    let watches = [
        Subject { namespace: Some(replica.namespace.clone()), ..Subject::all::<Secret>() }
            .named(keeper.settings.secret()),
        Subject::all::<MutatingWebhookConfiguration>().named(DEFAULTER),
        Subject::all::<ValidatingWebhookConfiguration>().named(VALIDATOR),
    ]
    .map(|subject| changes(cluster, &subject));
    let mut changes = pin!(stream::select_all(watches).ready_chunks(16));
    loop {
        let wait = match keeper.settle().await {
            Ok(()) => {
                certificate.is_settled.store(true, Ordering::Relaxed);
                CHECK_INTERVAL
            }
            // Another replica was first, and a watch brings what it wrote.
            Err(error) if error.downcast_ref().is_some_and(CallError::is_conflict) => RETRY_INTERVAL,
            Err(error) => {
                tracing::warn!(cause = format!("{error:#}"), "the webhooks' certificate is not in order; will retry");
                metrics.certificate_errors.inc();
                RETRY_INTERVAL
            }
        };
        let _ = tokio::time::timeout(wait, changes.next()).await;
    }
}

impl ResolvesServerCert for Certificate {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        self.key.read().clone()
    }
}

trait Object: Resource<DynamicType = ()> + Clone + Debug + Serialize + DeserializeOwned + Send + 'static {}
impl<K: Resource<DynamicType = ()> + Clone + Debug + Serialize + DeserializeOwned + Send + 'static> Object for K {}

fn changes(cluster: &Cluster, subject: &Subject) -> BoxStream<'static, ()> {
    let is_change = |event: &_| matches!(event, Ok(Event::Apply(_) | Event::Delete(_) | Event::InitDone));
    subject.events(cluster).filter(move |event| future::ready(is_change(event))).map(drop).boxed()
}

struct Keeper<'a> {
    operator: &'a Operator,
    settings: &'a CertManagement,
    host: String,
    secrets: Api<Secret>,
    defaulters: Api<MutatingWebhookConfiguration>,
    validators: Api<ValidatingWebhookConfiguration>,
    served: Option<Identity>,
}

impl Keeper<'_> {
    async fn settle(&mut self) -> Result<()> {
        let defaulter = call(self.defaulters.get_opt(DEFAULTER)).await?;
        let validator = call(self.validators.get_opt(VALIDATOR)).await?;
        if defaulter.is_none() && validator.is_none() && self.operator.inbox.is_none() {
            return Ok(());
        }
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH)?;
        self.check_service(validator.as_ref())?;
        let identity = self.stored_or_renewed(now).await?;
        if self.settings.is_enabled() {
            trust(&self.defaulters, defaulter, &identity).await?;
            trust(&self.validators, validator, &identity).await?;
        }
        if self.served.as_ref() != Some(&identity) {
            *self.operator.certificate.authorities.write() = Some(identity.authorities.clone());
            self.operator.announce_authorities(self.served.is_some());
            if self.served.as_ref().is_some_and(|served| served.is_trusted(&identity.authorities, &self.host, now)) {
                tokio::time::sleep(HANDOVER).await;
            }
            *self.operator.certificate.key.write() = Some(identity.certified_key()?);
            self.served = Some(identity);
        }
        Ok(())
    }

    /// A certificate for another Service would fail every review, with no word of why.
    fn check_service(&self, validator: Option<&ValidatingWebhookConfiguration>) -> Result<()> {
        let webhooks = validator.into_iter().flat_map(|it| it.webhooks.iter().flatten());
        for service in webhooks.filter_map(|it| it.client_config.service.as_ref()) {
            let (called, own) = (&service.name, self.settings.service());
            ensure!(
                called == own || !self.settings.is_enabled(),
                "the webhooks call Service {called}, but certManagement names {own}; correct the configuration"
            );
        }
        Ok(())
    }

    async fn stored_or_renewed(&self, now: Duration) -> Result<Identity> {
        let name = self.settings.secret();
        let secret = call(self.secrets.get_opt(name)).await?;
        let secret = secret.with_context(|| format!("there is no Secret {name}; apply config/ again"))?;
        let stored = Identity::from_secret(secret.data.as_ref());
        if !self.settings.is_enabled() {
            let unusable = || format!("certManagement.enable is false, and Secret {name} holds no tls.crt and tls.key");
            return stored.certified_key().with_context(unusable).map(|_| stored);
        }
        if !stored.is_due(&self.host, now) {
            return Ok(stored);
        }
        let renewed = self.served.as_ref().unwrap_or(&stored).successor(&self.host, now)?;
        set_through(&self.secrets, &secret.metadata, vec![("/data".into(), json!(renewed.to_secret()))]).await?;
        tracing::info!("issued a certificate for {}", self.host);
        Ok(renewed)
    }
}

/// Gives each webhook of a configuration the identity's authorities.
async fn trust<K: Object>(api: &Api<K>, configuration: Option<K>, identity: &Identity) -> Result<()> {
    let Some(configuration) = configuration else { return Ok(()) };
    let (written, bundle) = (json!(configuration), json!(ByteString(identity.authorities.clone().into())));
    let webhooks = written["webhooks"].as_array().into_iter().flatten().enumerate();
    let outdated = webhooks.filter(|(_, webhook)| webhook["clientConfig"]["caBundle"] != bundle);
    let values: Vec<_> =
        outdated.map(|(at, _)| (format!("/webhooks/{at}/clientConfig/caBundle"), bundle.clone())).collect();
    if !values.is_empty() {
        set_through(api, configuration.meta(), values).await?;
    }
    Ok(())
}
