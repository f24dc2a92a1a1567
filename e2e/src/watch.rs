//! Follows a kind's changes as they happen, where polling would blur a time or load the server.

use std::pin::pin;
use std::time::{Duration, Instant};

use futures::StreamExt;
use kube::api::{ListParams, WatchEvent, WatchParams};
use serde_json::Value;

use crate::client::Connection;
use crate::{Json, Kind, Lab};

/// Without one change.
const PATIENCE: Duration = Duration::from_mins(2);

/// The changes in one namespace from now on. The server keeps about a minute of them, so read it from the start.
pub struct Watch {
    connection: Connection,
    namespace: String,
    kind: Kind,
    version: String,
    is_whole: bool,
}

impl Lab {
    /// Of whole objects.
    pub fn watch(&self, kind: Kind) -> Watch {
        Watch { is_whole: true, ..self.watch_names(kind) }
    }

    /// Of the objects' metadata alone.
    pub fn watch_names(&self, kind: Kind) -> Watch {
        let request = kind.collection(&self.namespace).list_metadata(&ListParams::default().limit(1)).unwrap();
        let version = self.connection.call(request).unwrap().text("metadata.resourceVersion").into();
        let (connection, namespace) = (Connection::new(), self.namespace.clone());
        Watch { connection, namespace, kind, version, is_whole: false }
    }
}

impl Watch {
    /// Returns when the first object came that `is_last` accepts. It is told whether the object is new.
    pub fn until(&mut self, mut is_last: impl FnMut(&Value, bool) -> bool) -> Instant {
        let (connection, collection) = (&self.connection, self.kind.collection(&self.namespace));
        let (params, mut last_change) = (WatchParams::default().timeout(20), Instant::now());
        connection.runtime.block_on(async {
            while last_change.elapsed() < PATIENCE {
                let request = if self.is_whole {
                    collection.watch(&params, &self.version)
                } else {
                    collection.watch_metadata(&params, &self.version)
                };
                let mut events = pin!(connection.client.request_events::<Value>(request.unwrap()).await.unwrap());
                while let Some(event) = events.next().await {
                    let (object, is_new) = match event.unwrap() {
                        WatchEvent::Added(object) => (object, true),
                        WatchEvent::Modified(object) | WatchEvent::Deleted(object) => (object, false),
                        WatchEvent::Bookmark(_) => continue,
                        WatchEvent::Error(status) => panic!("the watch of {:?} failed: {status}", self.kind),
                    };
                    (self.version, last_change) = (object.text("metadata.resourceVersion").into(), Instant::now());
                    if is_last(&object, is_new) {
                        return last_change;
                    }
                }
            }
            panic!("timed out in {}, watching {:?}", self.namespace, self.kind)
        })
    }

    /// Returns when this many new objects have come.
    pub fn until_added(&mut self, mut count: usize) -> Instant {
        self.until(|_, is_new| {
            count -= usize::from(is_new);
            count == 0
        })
    }
}
