//! How far a cache has come, so that a reconcile can wait until the cache is current and shows its own writes.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use tokio::sync::watch;

/// Within one kind, resource versions are integers that grow.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ResourceVersion(u64);

impl ResourceVersion {
    /// A version that is no integer counts as zero. That is safe, because each write also has a precondition.
    pub fn of(object: &ObjectMeta) -> Self {
        Self(object.resource_version.as_ref().and_then(|version| version.parse().ok()).unwrap_or(0))
    }
}

/// The state of one cache's watch. The waits below cannot fail, since `self` holds each sender.
#[derive(Default)]
pub struct SyncState {
    /// The version of the latest change in the cache. It is `None` until the first list is complete.
    version: watch::Sender<Option<ResourceVersion>>,
    /// The number of the latest request for a new list.
    relists_requested: watch::Sender<u64>,
    /// The number of the latest request that a complete list has answered.
    relists_done: watch::Sender<u64>,
    /// This is true from the end of a list until the watch that follows it fails or is replaced.
    is_current: watch::Sender<bool>,
}

impl SyncState {
    pub(super) fn set_version(&self, version: ResourceVersion) {
        self.version.send_replace(Some(version));
    }

    pub async fn wait_for(&self, version: ResourceVersion) {
        let _ = self.version.subscribe().wait_for(|seen| *seen >= Some(version)).await;
    }

    pub(super) async fn wait_for_first_list(&self) {
        self.wait_for(ResourceVersion::default()).await;
    }

    pub fn has_reached(&self, version: ResourceVersion) -> bool {
        *self.version.borrow() >= Some(version)
    }

    pub fn is_current(&self) -> bool {
        *self.is_current.borrow()
    }

    pub(super) async fn wait_until_current(&self) {
        let _ = self.is_current.subscribe().wait_for(|is_current| *is_current).await;
    }

    pub(super) fn invalidate(&self) {
        self.is_current.send_replace(false);
    }

    /// Waits until the cache holds a list that was begun after this call.
    pub(super) async fn relist(&self) {
        self.relists_requested.send_modify(|count| *count += 1);
        let request = *self.relists_requested.borrow();
        let _ = self.relists_done.subscribe().wait_for(|done| *done >= request).await;
    }

    /// Returns the number of the latest request for a list, and a future that ends at the next request.
    pub(super) fn relist_requests(&self) -> (u64, impl Future<Output = ()>) {
        let mut requests = self.relists_requested.subscribe();
        let latest = *requests.borrow_and_update();
        (latest, async move { _ = requests.changed().await })
    }

    pub(super) fn finish_list(&self, request: u64) {
        self.is_current.send_replace(true);
        self.relists_done.send_replace(request);
    }
}
