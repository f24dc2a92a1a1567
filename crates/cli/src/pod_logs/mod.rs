//! The logs of a job's pods: which there are, whose each line is, and how to follow them.

pub mod follower;
pub mod marks;
mod position;
pub mod sources;
mod stream;

use anyhow::{Context, Result};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::{Api, Client};
use trainyard_api::jobset::JobSet;
use trainyard_api::trainjob::Ownership;
use trainyard_lifecycle::JobSetFacts;

use crate::input::connection::call;

/// The job's JobSet, if it has one.
pub async fn own_jobset(client: &Client, job: &ObjectMeta) -> Result<Option<JobSetFacts>> {
    let api = Api::<JobSet>::default_namespaced(client.clone());
    let jobset =
        call(api.get_opt(job.name.as_deref().unwrap_or_default())).await.context("cannot read the job's JobSet")?;
    Ok(jobset.filter(|it| Ownership::of(&it.metadata, job) == Ownership::Own).map(|it| JobSetFacts::from(&it)))
}
