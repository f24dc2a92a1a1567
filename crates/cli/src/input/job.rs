//! The TrainJob that a command is about, and the logs that are kept of it.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use clap::Args;
use k8s_openapi::api::core::v1::Secret;
use kube::api::{ApiResource, DynamicObject};
use kube::{Api, Client};
use trainyard_api::syntax;
use trainyard_api::trainjob::{KeptLogs, TrainJob};

use super::connection::{Connection, call};

#[derive(Args)]
pub struct JobArguments {
    /// The TrainJob
    name: String,
    /// Its namespace; by default that of the context
    #[arg(short, long)]
    namespace: Option<String>,
    #[command(flatten)]
    connection: Connection,
}

impl JobArguments {
    /// Runs `work` with the job. That is not parsed, because it may have passed the schema and still not parse.
    pub fn with<T>(&self, work: impl AsyncFnOnce(Client, DynamicObject) -> Result<T>) -> Result<T> {
        // `kubectl get -o name` prints the kind and a slash before the name.
        let name = match self.name.split_once('/') {
            Some((kind, name)) if kind.starts_with("trainjob") => name,
            _ => &self.name,
        };
        syntax::object_name(name).context("this is no TrainJob's name")?;
        self.connection.with(async |mut config| {
            let namespace = self.namespace.clone().unwrap_or_else(|| config.default_namespace.clone());
            syntax::dns_label(&namespace).context("this is no namespace's name")?;
            // Retries would hide the API server's own words behind a timeout.
            config.default_retry = false;
            let client = Client::try_from(config)?;
            let jobs = Api::namespaced_with(client.clone(), &namespace, &ApiResource::erase::<TrainJob>(&()));
            let Some(job) = call(jobs.get_opt(name)).await.context("cannot read the TrainJob")? else {
                bail!("there is no TrainJob {name:?} in namespace {namespace:?}; give another with -n");
            };
            work(client, job).await
        })
    }
}

/// Each pod's log, by the pod's name.
pub async fn read_kept_logs(secrets: &Api<Secret>, kept: &KeptLogs) -> Result<BTreeMap<String, String>> {
    if let Some(error) = &kept.error {
        bail!("the logs of attempt {} could not be kept: {error}", kept.attempt);
    }
    let what = || format!("cannot read the kept logs of attempt {}", kept.attempt);
    syntax::object_name(&kept.secret).with_context(what)?;
    let secret = call(secrets.get(&kept.secret)).await.with_context(what)?;
    // Whoever may write the status must not be able to have another Secret printed.
    if secret.type_.as_deref() != Some(KeptLogs::SECRET_TYPE) {
        bail!("{}: Secret {:?} is not of the type {}", what(), kept.secret, KeptLogs::SECRET_TYPE);
    }
    Ok(secret.data.into_iter().flatten().map(|(pod, log)| (pod, String::from_utf8_lossy(&log.0).into())).collect())
}
