//! The connection to a cluster, for the commands that read one with the caller's own credentials.

use std::fmt::Debug;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use clap::Args;
use kube::api::ListParams;
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Api, Config, Resource};
use serde::de::DeserializeOwned;
use trainyard_operator::call_within;

const TIMEOUT: Duration = Duration::from_secs(20);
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
