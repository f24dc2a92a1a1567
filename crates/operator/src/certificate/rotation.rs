//! Issues and renews the servers' certificate, and has the API server trust it. The Secret is the only record, so
//! any number of replicas agree.

use std::fmt::Debug;
use std::pin::pin;
use std::sync::atomic::Ordering;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use futures::stream::BoxStream;
use futures::{StreamExt, future, stream};
use k8s_openapi::ByteString;
use k8s_openapi::api::admissionregistration::v1::{MutatingWebhookConfiguration, ValidatingWebhookConfiguration};
use k8s_openapi::api::core::v1::Secret;
use kube::runtime::watcher::Event;
use kube::{Api, Resource};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use trainyard_api::configuration::{CertManagement, Configuration};

use super::bundle::Bundle;
use super::serving::Certificate;
use crate::client::watch::Watch;
use crate::client::{CallError, Cluster, call, set_through};
use crate::metrics::Metrics;

const DEFAULTER: &str = "defaulter.trainer.kubeflow.org";
const VALIDATOR: &str = "validator.trainer.kubeflow.org";

const CHECK_INTERVAL: Duration = Duration::from_hours(1);
const RETRY_INTERVAL: Duration = Duration::from_secs(5);
/// Every API server gets this long to learn of a new authority before its certificate is served.
const HANDOVER: Duration = Duration::from_secs(5);

trait Object: Resource<DynamicType = ()> + Clone + Debug + Serialize + DeserializeOwned + Send + 'static {}
impl<K: Resource<DynamicType = ()> + Clone + Debug + Serialize + DeserializeOwned + Send + 'static> Object for K {}

fn changes(cluster: &Cluster, watch: &Watch) -> BoxStream<'static, ()> {
    let is_change = |event: &_| matches!(event, Ok(Event::Apply(_) | Event::Delete(_) | Event::InitDone));
    watch.events(cluster).filter(move |event| future::ready(is_change(event))).map(drop).boxed()
}

/// Keeps the certificate valid and trusted. Every replica runs one, so that none needs a leader in order to serve.
pub struct Rotator<'a> {
    cluster: &'a Cluster,
    settings: &'a CertManagement,
    namespace: &'a str,
    host: String,
    /// Whether the server of progress reports runs, which needs a certificate even if no webhook is installed.
    serves_reports: bool,
    certificate: &'a Certificate,
    served: Option<Bundle>,
}

impl<'a> Rotator<'a> {
    pub fn new(
        cluster: &'a Cluster,
        configuration: &'a Configuration,
        namespace: &'a str,
        certificate: &'a Certificate,
    ) -> Self {
        Self {
            cluster,
            settings: &configuration.cert_management,
            namespace,
            host: configuration.service_host(namespace),
            serves_reports: configuration.feature_gates.train_job_status,
            certificate,
            served: None,
        }
    }

    /// Checks the certificate periodically, and after each change to the Secret or the webhook configurations.
    /// `on_new_authorities` is told whether they replace earlier ones.
    pub async fn run(mut self, metrics: &Metrics, on_new_authorities: impl Fn(bool)) -> ! {
        let watches = [
            Watch { namespace: Some(self.namespace.into()), ..Watch::all::<Secret>() }.named(self.settings.secret()),
            Watch::all::<MutatingWebhookConfiguration>().named(DEFAULTER),
            Watch::all::<ValidatingWebhookConfiguration>().named(VALIDATOR),
        ];
        let mut changes = pin!(stream::select_all(watches.map(|it| changes(self.cluster, &it))).ready_chunks(16));
        loop {
            let wait = match self.sync(&on_new_authorities).await {
                Ok(()) => {
                    self.certificate.is_ready.store(true, Ordering::Relaxed);
                    CHECK_INTERVAL
                }
                // Another replica was first, and a watch brings what it wrote.
                Err(error) if error.downcast_ref().is_some_and(CallError::is_conflict) => RETRY_INTERVAL,
                Err(error) => {
                    let cause = format!("{error:#}");
                    tracing::warn!(cause, "the webhooks' certificate is not in order; will retry");
                    metrics.certificate_errors.inc();
                    RETRY_INTERVAL
                }
            };
            let _ = tokio::time::timeout(wait, changes.next()).await;
        }
    }

    async fn sync(&mut self, on_new_authorities: &impl Fn(bool)) -> Result<()> {
        let defaulters = self.cluster.all::<MutatingWebhookConfiguration>();
        let validators = self.cluster.all::<ValidatingWebhookConfiguration>();
        let defaulter = call(defaulters.get_opt(DEFAULTER)).await?;
        let validator = call(validators.get_opt(VALIDATOR)).await?;
        if defaulter.is_none() && validator.is_none() && !self.serves_reports {
            return Ok(());
        }
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH)?;
        self.check_service(validator.as_ref())?;
        let bundle = self.stored_or_renewed(now).await?;
        if self.settings.is_enabled() {
            trust(&defaulters, defaulter, &bundle).await?;
            trust(&validators, validator, &bundle).await?;
        }
        if self.served.as_ref() != Some(&bundle) {
            *self.certificate.authorities.write() = Some(bundle.authorities.clone());
            on_new_authorities(self.served.is_some());
            if self.served.as_ref().is_some_and(|served| served.is_trusted(&bundle.authorities, &self.host, now)) {
                tokio::time::sleep(HANDOVER).await;
            }
            *self.certificate.key.write() = Some(bundle.certified_key()?);
            self.served = Some(bundle);
        }
        Ok(())
    }

    /// Fails if the webhooks call another Service, since every review would then fail with no explanation.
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

    async fn stored_or_renewed(&self, now: Duration) -> Result<Bundle> {
        let name = self.settings.secret();
        let secrets = self.cluster.within::<Secret>(self.namespace);
        let secret = call(secrets.get_opt(name)).await?;
        let secret = secret.with_context(|| format!("there is no Secret {name}; apply config/ again"))?;
        let stored = Bundle::from_secret(secret.data.as_ref());
        if !self.settings.is_enabled() {
            let unusable = || format!("certManagement.enable is false, and Secret {name} holds no tls.crt and tls.key");
            return stored.certified_key().with_context(unusable).map(|_| stored);
        }
        if !stored.is_due(&self.host, now) {
            return Ok(stored);
        }
        let renewed = self.served.as_ref().unwrap_or(&stored).renew(&self.host, now)?;
        set_through(&secrets, &secret.metadata, vec![("/data".into(), json!(renewed.to_secret()))]).await?;
        tracing::info!("issued a certificate for {}", self.host);
        Ok(renewed)
    }
}

/// Gives each webhook of a configuration the bundle's authorities.
async fn trust<K: Object>(api: &Api<K>, configuration: Option<K>, bundle: &Bundle) -> Result<()> {
    let Some(configuration) = configuration else { return Ok(()) };
    let (written, ca_bundle) = (json!(configuration), json!(ByteString(bundle.authorities.clone().into())));
    let webhooks = written["webhooks"].as_array().into_iter().flatten().enumerate();
    let outdated = webhooks.filter(|(_, webhook)| webhook["clientConfig"]["caBundle"] != ca_bundle);
    let values: Vec<_> =
        outdated.map(|(at, _)| (format!("/webhooks/{at}/clientConfig/caBundle"), ca_bundle.clone())).collect();
    if !values.is_empty() {
        set_through(api, configuration.meta(), values).await?;
    }
    Ok(())
}
