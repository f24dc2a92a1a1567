//! Gives an MPI job its SSH keys, with the right to create Secrets and none to read them.
//!
//! So nothing tells whose a Secret is that exists already. A new JobSet gets one that was just made for it, and its
//! pods mount an entry that is named for the job's UID, which a Secret that later takes the name does not have.

use k8s_openapi::api::core::v1::Secret;
use kube::ResourceExt;
use serde_json::Value;
use trainyard_api::jobset::JobSet;
use trainyard_api::reason::Reason;
use trainyard_api::trainjob::TrainJob;
use trainyard_lifecycle::Cause;
use trainyard_plan::PUBLIC_KEY;

use super::ssh;
use super::{Pass, Setback};

impl Pass<'_> {
    /// Keys are never replaced: the pods that have them could not reach those that got others.
    pub(super) async fn provide_keys(
        &mut self,
        job: &TrainJob,
        secret: Secret,
        jobset: &mut JobSet,
    ) -> Result<(), Setback> {
        let usual = secret.name_any();
        let spare = format!("{usual}-{}", job.uid().unwrap_or_default().split('-').next().unwrap_or_default());
        if jobset.metadata.uid.is_some() {
            let name = if volumes_of(jobset, &spare).next().is_some() { spare } else { usual };
            return self.restore_keys(job, &secret, &name).await;
        }
        let name = match self.pace.memory().keys.clone() {
            Some(made) => made,
            None if self.create_keys(job, &secret, &usual).await? => usual.clone(),
            // No other job has this name, so one that exists is from an earlier try.
            None => self.create_keys(job, &secret, &spare).await.map(|_| spare)?,
        };
        for volume in volumes_of(jobset, &usual) {
            volume["secretName"] = name.clone().into();
            let items = volume.get_mut("items").and_then(Value::as_array_mut).into_iter().flatten();
            items.filter(|item| item["key"] == PUBLIC_KEY).for_each(|item| item["key"] = own_entry(job).into());
        }
        self.pace.memory().keys = Some(name);
        Ok(())
    }

    /// A quota or a policy refuses even a Secret that exists, so a failure counts only once a pod has missed it.
    async fn restore_keys(&self, job: &TrainJob, secret: &Secret, name: &str) -> Result<(), Setback> {
        let diagnosis = job.status.as_ref().and_then(|it| it.diagnosis.as_ref());
        match self.create_keys(job, secret, name).await {
            Err(setback) if diagnosis.is_some_and(|it| it.message.contains(name)) => Err(setback),
            _ => Ok(()),
        }
    }

    /// Returns false if the name is taken.
    async fn create_keys(&self, job: &TrainJob, template: &Secret, name: &str) -> Result<bool, Setback> {
        let mut data = ssh::new_keys().map_err(|error| {
            Setback::Refused(Cause::plain(Reason::CompanionRefused, format!("cannot make SSH keys: {error}")))
        })?;
        data.extend(data.get(PUBLIC_KEY).cloned().map(|key| (own_entry(job), key)));
        let mut secret = Secret { data: Some(data), ..template.clone() };
        secret.metadata.name = Some(name.into());
        match self.cluster.create(&secret).await {
            Ok(_) => Ok(true),
            Err(error) if error.is_already_exists() => Ok(false),
            Err(error) => {
                let doing = format!("store the job's SSH keys in Secret {name:?}");
                Err(Setback::of_write(Reason::CompanionRefused, &doing, error))
            }
        }
    }
}

/// The entry with a copy of the public key.
fn own_entry(job: &TrainJob) -> String {
    format!("{PUBLIC_KEY}-of-trainjob-{}", job.uid().unwrap_or_default())
}

/// The source of each volume that holds the Secret of this name.
fn volumes_of<'a>(jobset: &'a mut JobSet, secret: &'a str) -> impl Iterator<Item = &'a mut Value> {
    let volumes = jobset.spec.replicated_jobs.iter_mut().flat_map(|job| &mut job.template.spec.template.spec.volumes);
    volumes.filter_map(|volume| volume.source.get_mut("secret")).filter(move |source| source["secretName"] == secret)
}
