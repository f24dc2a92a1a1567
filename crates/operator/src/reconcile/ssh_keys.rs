//! An MPI job's SSH keys, for which the operator has the right to create Secrets and none to read them.
//!
//! So nothing tells who owns a Secret that exists already. A new JobSet gets one that was just made for it, and its
//! pods mount an entry that is named for the job's UID, which a Secret that later takes the name does not have.

use std::collections::BTreeMap;

use anyhow::Result;
use k8s_openapi::ByteString;
use p521::SecretKey;
use p521::elliptic_curve::Generate;
use serde_json::Value;
use ssh_key::public::{EcdsaPublicKey, KeyData};
use ssh_key::{LineEnding, PublicKey};
use trainyard_api::jobset::JobSet;
use trainyard_plan::{PRIVATE_KEY, PUBLIC_KEY};

/// The name of the Secret in a rendered JobSet, and the name under which it was created.
pub(super) struct SecretNames {
    pub rendered: String,
    pub created: String,
}

/// Returns the name to use if the rendered one is taken. No other job can have it.
pub(super) fn spare_name(rendered: &str, job_uid: &str) -> String {
    format!("{rendered}-{}", job_uid.split('-').next().unwrap_or_default())
}

/// Returns a new pair as the data of a Secret. Images are made for Kubeflow Trainer's curve and formats.
pub(super) fn generate(job_uid: &str) -> Result<BTreeMap<String, ByteString>> {
    let key = SecretKey::try_generate()?;
    let public = EcdsaPublicKey::from(p521::ecdsa::VerifyingKey::from(key.public_key()));
    let public = PublicKey::from(KeyData::from(public)).to_openssh()? + "\n";
    let entries = [
        (PRIVATE_KEY.into(), key.to_sec1_pem(LineEnding::LF)?.to_string()),
        (PUBLIC_KEY.into(), public.clone()),
        (own_entry(job_uid), public),
    ];
    Ok(entries.map(|(name, text)| (name, ByteString(text.into()))).into())
}

/// Points a new JobSet at the Secret that was made for it.
pub(super) fn mount(jobset: &mut JobSet, names: &SecretNames, job_uid: &str) {
    for volume in volumes_of(jobset, &names.rendered) {
        volume["secretName"] = names.created.clone().into();
        let items = volume.get_mut("items").and_then(Value::as_array_mut).into_iter().flatten();
        for item in items.filter(|item| item["key"] == PUBLIC_KEY) {
            item["key"] = own_entry(job_uid).into();
        }
    }
}

/// Returns the name of the Secret that an existing JobSet mounts.
pub(super) fn mounted_name(jobset: &mut JobSet, rendered: String, job_uid: &str) -> String {
    let spare = spare_name(&rendered, job_uid);
    if volumes_of(jobset, &spare).next().is_some() { spare } else { rendered }
}

/// Returns the name of the entry that holds a copy of the public key.
fn own_entry(job_uid: &str) -> String {
    format!("{PUBLIC_KEY}-of-trainjob-{job_uid}")
}

/// Returns the source of each volume that holds the Secret of this name.
fn volumes_of<'a>(jobset: &'a mut JobSet, secret: &'a str) -> impl Iterator<Item = &'a mut Value> {
    let volumes = jobset.spec.replicated_jobs.iter_mut().flat_map(|job| &mut job.template.spec.template.spec.volumes);
    volumes.filter_map(|volume| volume.source.get_mut("secret")).filter(move |source| source["secretName"] == secret)
}
