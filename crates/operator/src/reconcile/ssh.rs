//! The key pair of an MPI job.

use std::collections::BTreeMap;

use anyhow::Result;
use k8s_openapi::ByteString;
use p521::SecretKey;
use p521::elliptic_curve::Generate;
use ssh_key::public::{EcdsaPublicKey, KeyData};
use ssh_key::{LineEnding, PublicKey};
use trainyard_plan::{PRIVATE_KEY, PUBLIC_KEY};

/// A new pair, as the data of a Secret. The curve and the formats are Kubeflow Trainer's, which images are made for.
pub fn new_keys() -> Result<BTreeMap<String, ByteString>> {
    let key = SecretKey::try_generate()?;
    let public = EcdsaPublicKey::from(p521::ecdsa::VerifyingKey::from(key.public_key()));
    let entries = [
        (PRIVATE_KEY, key.to_sec1_pem(LineEnding::LF)?.to_string()),
        (PUBLIC_KEY, PublicKey::from(KeyData::from(public)).to_openssh()? + "\n"),
    ];
    Ok(entries.map(|(name, text)| (name.into(), ByteString(text.into()))).into())
}
