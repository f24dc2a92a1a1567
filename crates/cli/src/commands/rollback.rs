//! `trainyard check-rollback`: the jobs that going back to Kubeflow Trainer would harm.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use kube::core::{DeserializeGuard, PartialObjectMeta};
use kube::{Api, Client, Resource, ResourceExt};
use serde::de::DeserializeOwned;
use trainyard_api::jobset::JobSet;
use trainyard_api::runtime::{ClusterTrainingRuntime, RuntimeKind, TrainingRuntime};
use trainyard_api::trainjob::TrainJob;
use trainyard_lifecycle::{Risk, rollback_risks};

use crate::input::connection::{Connection, list};
use crate::terminal;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    connection: Connection,
}

/// Objects by their namespace and name.
type Objects<K> = BTreeMap<(String, String), K>;

pub fn run(options: &Options) -> Result<ExitCode> {
    let (checked, lines) = options.connection.with(async |config| examine(&Client::try_from(config)?).await)?;
    let harmed = lines.iter().map(|(job, _)| job).collect::<BTreeSet<_>>().len();
    let lines = lines.iter().map(|(job, line)| terminal::indented(&format!("{job}: {line}")) + "\n");
    let summary = format!("going back to Kubeflow Trainer could harm {harmed} of {checked} TrainJobs\n");
    terminal::output(&terminal::printable(&lines.chain([summary]).collect::<String>()))?;
    Ok(if harmed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Returns the number of jobs, and a line for each risk with the name of its job.
async fn examine(client: &Client) -> Result<(usize, Vec<(String, String)>)> {
    let jobs = all::<DeserializeGuard<TrainJob>>(client).await?;
    let jobsets = all::<DeserializeGuard<JobSet>>(client).await?;
    let runtimes = all::<PartialObjectMeta<TrainingRuntime>>(client).await?;
    let cluster_runtimes = all::<PartialObjectMeta<ClusterTrainingRuntime>>(client).await?;
    let mut lines = Vec::new();
    for (key @ (namespace, name), job) in &jobs {
        let mut say = |line| lines.push((format!("{namespace}/{name}"), line));
        match (&job.0, jobsets.get(key).map(|it| it.0.as_ref()).transpose()) {
            (Ok(job), Ok(jobset)) => {
                let wanted = job.spec.runtime_ref.name.clone();
                let has_runtime = match job.spec.runtime_ref.known_kind() {
                    Some(RuntimeKind::TrainingRuntime) => runtimes.contains_key(&(namespace.clone(), wanted)),
                    _ => cluster_runtimes.contains_key(&(String::new(), wanted)),
                };
                for Risk { harm, message, fix } in rollback_risks(job, jobset, has_runtime) {
                    say(format!("{harm:?}: {message}\n  fix: {fix}"));
                }
            }
            (Err(invalid), _) | (_, Err(invalid)) => {
                say(format!("Unreadable: it or its JobSet does not parse: {}\n  fix: delete it", invalid.error));
            }
        }
    }
    Ok((jobs.len(), lines))
}

async fn all<K: Resource<DynamicType = ()> + Clone + DeserializeOwned + Debug>(client: &Client) -> Result<Objects<K>> {
    let objects = list(&Api::<K>::all(client.clone())).await?;
    Ok(objects.into_iter().map(|it| ((it.namespace().unwrap_or_default(), it.name_any()), it)).collect())
}
