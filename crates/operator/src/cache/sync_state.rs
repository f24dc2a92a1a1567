//! How far a watch has come, so that a reconcile can wait until the cache is current and shows its own writes.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use tokio::sync::watch;

/// The resource version of the latest change in a cache; none until the first list is complete.
#[derive(Default)]
pub struct SyncState {
    version: watch::Sender<Option<u64>>,
    /// How often a new list was asked for, and up to which of those requests one is complete.
    lists_wanted: watch::Sender<u64>,
    lists_done: watch::Sender<u64>,
    /// True from the end of a list until the watch that follows it fails or is replaced.
    is_current: watch::Sender<bool>,
}

impl SyncState {
    /// Within one kind, versions are integers that grow. Each write has a precondition too.
    pub fn version_of(object: &ObjectMeta) -> u64 {
        object.resource_version.as_ref().and_then(|version| version.parse().ok()).unwrap_or(0)
    }

    pub(super) fn set(&self, version: u64) {
        self.version.send_replace(Some(version));
    }

    pub async fn reach(&self, version: u64) {
        // It fails only once the sender is dropped, and that is `self`.
        let _ = self.version.subscribe().wait_for(|seen| *seen >= Some(version)).await;
    }

    pub fn has_reached(&self, version: u64) -> bool {
        *self.version.borrow() >= Some(version)
    }

    pub fn is_current(&self) -> bool {
        *self.is_current.borrow()
    }

    pub(super) async fn current(&self) {
        let _ = self.is_current.subscribe().wait_for(|is_current| *is_current).await;
    }

    pub(super) fn invalidate(&self) {
        self.is_current.send_replace(false);
    }

    /// Waits until the cache holds a list that was begun after this call.
    pub(super) async fn relist(&self) {
        self.lists_wanted.send_modify(|count| *count += 1);
        let request = *self.lists_wanted.borrow();
        let _ = self.lists_done.subscribe().wait_for(|done| *done >= request).await;
    }

    /// The latest request for a list, and the wait for the next.
    pub(super) fn request(&self) -> (u64, impl Future<Output = ()>) {
        let mut requests = self.lists_wanted.subscribe();
        let latest = *requests.borrow_and_update();
        (latest, async move { _ = requests.changed().await })
    }

    pub(super) fn listed(&self, request: u64) {
        self.is_current.send_replace(true);
        self.lists_done.send_replace(request);
    }
}
