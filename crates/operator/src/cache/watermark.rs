//! How far a watch has come, so that a reconcile can wait until the cache shows its own writes.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use tokio::sync::watch;

/// The resource version of the latest change in a cache; none until the first list is complete.
#[derive(Default)]
pub struct Watermark(watch::Sender<Option<u64>>);

impl Watermark {
    /// Within one kind, versions are integers that grow. Only the number of wasted calls rests on that: each write
    /// has a precondition too.
    pub fn version_of(object: &ObjectMeta) -> u64 {
        object.resource_version.as_ref().and_then(|version| version.parse().ok()).unwrap_or(0)
    }

    pub(super) fn set(&self, version: u64) {
        self.0.send_replace(Some(version));
    }

    pub async fn reach(&self, version: u64) {
        // It fails only once the sender is dropped, and that is `self`.
        let _ = self.0.subscribe().wait_for(|seen| *seen >= Some(version)).await;
    }
}
