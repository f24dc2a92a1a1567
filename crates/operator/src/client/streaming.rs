//! A watch that begins with the objects as they are now, which Kubernetes calls a streaming list.
//!
//! kube's watcher can do this too, but it asks for any resource version, and so may be served an outdated list.

use futures::StreamExt;
use kube::api::{WatchEvent, WatchParams};
use kube::runtime::watcher::{Config, Error, Event};
use kube::{Api, ResourceExt};

use super::raw::Raw;

/// The annotation of the bookmark that follows the last object of the list.
const END_OF_LIST: &str = "k8s.io/initial-events-end";

/// Why [`follow`] has returned.
pub(super) enum Ended {
    /// The server cannot stream a list, or did not finish it within one request.
    Unsupported,
    Failed(Error),
}

pub(super) async fn follow<const METADATA_ONLY: bool>(
    api: Api<Raw<METADATA_ONLY>>,
    config: &Config,
    apply: &mut (dyn FnMut(Event<Raw>) + Send),
) -> Ended {
    let mut params = WatchParams {
        label_selector: config.label_selector.clone(),
        field_selector: config.field_selector.clone(),
        timeout: config.timeout,
        bookmarks: true,
        send_initial_events: true,
    };
    // The empty version asks for the latest state.
    let mut version = String::new();
    apply(Event::Init);
    loop {
        let mut events = match api.watch(&params, &version).await {
            Ok(events) => events.boxed(),
            // This is the answer of a server without the feature gate `WatchList`.
            Err(kube::Error::Api(status)) if params.send_initial_events && matches!(status.code, 400 | 422) => {
                return Ended::Unsupported;
            }
            Err(error) => return Ended::Failed(Error::WatchStartFailed(error)),
        };
        while let Some(event) = events.next().await {
            let is_listing = params.send_initial_events;
            match event {
                Ok(WatchEvent::Added(object) | WatchEvent::Modified(object)) if is_listing => {
                    apply(Event::InitApply(object.into_plain()));
                }
                Ok(WatchEvent::Added(object) | WatchEvent::Modified(object)) => {
                    version = object.resource_version().unwrap_or(version);
                    apply(Event::Apply(object.into_plain()));
                }
                Ok(WatchEvent::Deleted(object)) => {
                    version = object.resource_version().unwrap_or(version);
                    apply(Event::Delete(object.into_plain()));
                }
                Ok(WatchEvent::Bookmark(bookmark)) => {
                    version = bookmark.metadata.resource_version;
                    if is_listing && bookmark.metadata.annotations.contains_key(END_OF_LIST) {
                        params.send_initial_events = false;
                        apply(Event::InitDone);
                    }
                }
                // A server whose etcd is too old accepts the request, and then sends an error.
                Ok(WatchEvent::Error(_)) if is_listing => return Ended::Unsupported,
                Ok(WatchEvent::Error(status)) => return Ended::Failed(Error::WatchError(status)),
                Err(error) => return Ended::Failed(Error::WatchFailed(error)),
            }
        }
        if params.send_initial_events {
            return Ended::Unsupported;
        }
    }
}
