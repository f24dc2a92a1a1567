//! The TrainJob or the search that a command is about, and the logs that are kept of a job.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use k8s_openapi::api::core::v1::Secret;
use kube::api::{ApiResource, DynamicObject};
use kube::{Api, Client, ResourceExt};
use trainyard_api::optimization::OptimizationJob;
use trainyard_api::syntax;
use trainyard_api::trainjob::{KeptLogs, TrainJob};

use super::connection::{Connection, call, client_in};

#[derive(Args)]
pub struct JobArguments {
    /// The job, as NAME, trainjob/NAME or optimizationjob/NAME
    name: String,
    /// Its namespace; by default that of the context
    #[arg(short, long)]
    namespace: Option<String>,
    #[command(flatten)]
    connection: Connection,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JobKind {
    TrainJob,
    Search,
}

impl JobKind {
    pub fn resource(self) -> ApiResource {
        match self {
            Self::TrainJob => ApiResource::erase::<TrainJob>(&()),
            Self::Search => ApiResource::erase::<OptimizationJob>(&()),
        }
    }

    pub fn api(self, client: &Client) -> Api<DynamicObject> {
        Api::default_namespaced_with(client.clone(), &self.resource())
    }

    /// The name as `kubectl get` takes it.
    pub fn before(self, name: &str) -> String {
        format!("{}/{name}", self.resource().kind.to_lowercase())
    }
}

/// A job as it is stored. It is not parsed, because it may have passed the schema and still not parse.
pub struct Job {
    /// Its default namespace is the job's.
    pub client: Client,
    pub kind: JobKind,
    pub object: DynamicObject,
}

impl JobArguments {
    /// Runs `work` with a TrainJob.
    pub fn with<T>(&self, work: impl AsyncFnOnce(Client, DynamicObject) -> Result<T>) -> Result<T> {
        self.with_any(async |Job { client, kind, object }| {
            let name = object.name_any();
            ensure!(kind == JobKind::TrainJob, "{name:?} is a search; name one of its trials, such as {name}-0");
            work(client, object).await
        })
    }

    /// Runs `work` with a TrainJob or, if there is none of that name, with a search.
    pub fn with_any<T>(&self, work: impl AsyncFnOnce(Job) -> Result<T>) -> Result<T> {
        // `kubectl get -o name` prints the kind and a slash before the name.
        let (kind, may_be_search, name) = match self.name.split_once('/') {
            Some((kind, name)) if kind.starts_with("trainjob") => (JobKind::TrainJob, false, name),
            Some((kind, name)) if kind.starts_with("optimizationjob") => (JobKind::Search, false, name),
            _ => (JobKind::TrainJob, true, self.name.as_str()),
        };
        let wanted = kind.resource().kind;
        syntax::object_name(name).with_context(|| format!("this is no {wanted}'s name"))?;
        self.connection.with(async |config| {
            let client = client_in(self.namespace.as_deref(), config)?;
            let found =
                call(kind.api(&client).get_opt(name)).await.with_context(|| format!("cannot read the {wanted}"))?;
            let mut found = found.map(|object| (kind, object));
            if found.is_none() && may_be_search {
                found = call(JobKind::Search.api(&client).get(name)).await.ok().map(|object| (JobKind::Search, object));
            }
            let Some((kind, object)) = found else {
                let namespace = client.default_namespace();
                bail!("there is no {wanted} {name:?} in namespace {namespace:?}; give another with -n");
            };
            work(Job { client, kind, object }).await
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
