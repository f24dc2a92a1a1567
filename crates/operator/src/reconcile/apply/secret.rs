//! Writes a job's Secrets: those with the ends of its logs, and that with an MPI job's SSH keys.

use k8s_openapi::api::core::v1::Secret;
use kube::ResourceExt;
use trainyard_api::reason::Reason;
use trainyard_lifecycle::Cause;

use super::Applier;
use crate::reconcile::error::ReconcileError;
use crate::reconcile::job_state::JobState;
use crate::reconcile::ssh_keys::{self, SecretNames};

impl Applier<'_> {
    pub(super) async fn keep_logs(&self, secret: &Secret) -> Result<(), ReconcileError> {
        // The update comes first, because a full quota refuses a creation even if the Secret exists.
        let written = match self.cluster.replace(secret).await {
            Err(error) if error.is_not_found() => self.cluster.create(secret).await,
            replaced => replaced,
        };
        Ok(written.map(drop)?)
    }

    pub(super) async fn create_ssh_keys(&self, secret: &Secret, state: &mut JobState) -> Result<(), ReconcileError> {
        if state.ssh_secret.is_some() {
            return Ok(());
        }
        let rendered = secret.name_any();
        let created = if self.create_secret(secret, &rendered).await? {
            rendered.clone()
        } else {
            // No other job has this name, so a Secret that exists under it is from an earlier try.
            let spare = ssh_keys::spare_name(&rendered, self.uid());
            self.create_secret(secret, &spare).await?;
            spare
        };
        state.ssh_secret = Some(Box::new(SecretNames { rendered, created }));
        Ok(())
    }

    pub(super) async fn restore_ssh_keys(&self, secret: &Secret, may_fail: bool) -> Result<(), ReconcileError> {
        match self.create_secret(secret, &secret.name_any()).await {
            Err(error) if !may_fail => Err(error),
            _ => Ok(()),
        }
    }

    /// Returns false if the name is taken.
    async fn create_secret(&self, template: &Secret, name: &str) -> Result<bool, ReconcileError> {
        let data = ssh_keys::generate(self.uid()).map_err(|error| {
            ReconcileError::Refused(Cause::plain(Reason::CompanionRefused, format!("cannot make SSH keys: {error}")))
        })?;
        let mut secret = Secret { data: Some(data), ..template.clone() };
        secret.metadata.name = Some(name.into());
        match self.cluster.create(&secret).await {
            Ok(_) => Ok(true),
            Err(error) if error.is_already_exists() => Ok(false),
            Err(error) => {
                let doing = format!("store the job's SSH keys in Secret {name:?}");
                Err(ReconcileError::of_write(Reason::CompanionRefused, &doing, error))
            }
        }
    }
}
