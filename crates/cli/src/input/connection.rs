//! The connection to a cluster, for the commands that read one with the caller's own credentials.

use std::fmt::Debug;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use clap::Args;
use kube::api::ListParams;
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Api, Client, Config, Resource};
use serde::de::DeserializeOwned;
use trainyard_api::syntax;
use trainyard_operator::call_within;

const TIMEOUT: Duration = Duration::from_secs(20);
/// The server ends each watch after this long. A connection that is silent for longer is taken for lost.
pub const WATCH_SECONDS: u32 = 40;
const PAGE: u32 = 250;

#[derive(Args)]
pub struct Connection {
    /// The kubeconfig's context; by default the current one
    #[arg(long)]
    context: Option<String>,
    /// By default KUBECONFIG, ~/.kube/config or the pod's service account
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
}

impl Connection {
    /// Loads the kubeconfig, and runs `work` with it on a new async runtime.
    pub fn with<T>(&self, work: impl AsyncFnOnce(Config) -> Result<T>) -> Result<T> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async { work(self.config().await?).await })
    }

    /// The options that choose the same cluster in another command.
    pub fn flags(&self) -> String {
        let path = self.kubeconfig.as_ref().map(|path| path.to_string_lossy());
        let given = [("context", self.context.as_deref()), ("kubeconfig", path.as_deref())].into_iter();
        given.filter_map(|(flag, value)| Some(format!(" --{flag} {}", shlex::try_quote(value?).ok()?))).collect()
    }

    /// kube's errors already include their sources, so they are flattened here, or each source would be printed twice.
    async fn config(&self) -> Result<Config> {
        let choice = KubeConfigOptions { context: self.context.clone(), ..KubeConfigOptions::default() };
        let kubeconfig = match (&self.kubeconfig, &self.context) {
            (Some(path), _) => Kubeconfig::read_from(path),
            (None, Some(_)) => Kubeconfig::read(),
            (None, None) => {
                return Config::infer().await.map_err(|error| anyhow!("found no cluster; give --kubeconfig: {error}"));
            }
        };
        Ok(Config::from_custom_kubeconfig(kubeconfig.map_err(|error| anyhow!("{error}"))?, &choice).await?)
    }
}

/// A client whose default namespace is the given one, or else that of the context.
pub fn client_in(namespace: Option<&str>, mut config: Config) -> Result<Client> {
    config.default_namespace = namespace.map_or(config.default_namespace, Into::into);
    syntax::dns_label(&config.default_namespace).context("this is no namespace's name")?;
    // Retries would hide the API server's own words behind a timeout.
    config.default_retry = false;
    config.read_timeout = Some(Duration::from_secs(WATCH_SECONDS.into()) + TIMEOUT);
    Ok(Client::try_from(config)?)
}

pub async fn call<T>(request: impl Future<Output = kube::Result<T>>) -> Result<T> {
    Ok(call_within(TIMEOUT, request).await?)
}

/// Lists all objects, page by page.
pub async fn list<K: Resource<DynamicType = ()> + Clone + DeserializeOwned + Debug>(api: &Api<K>) -> Result<Vec<K>> {
    let (mut params, mut objects) = (ListParams::default().limit(PAGE), Vec::new());
    loop {
        let page = call(api.list(&params)).await.with_context(|| format!("cannot list {}", K::plural(&())))?;
        objects.extend(page.items);
        params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
        if params.continue_token.is_none() {
            return Ok(objects);
        }
    }
}
