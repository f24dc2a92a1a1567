//! Watches that no single object can stop. All kinds share one watcher's code, which is large.

use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt, future};
use kube::Resource;
use kube::api::ApiResource;
use kube::runtime::WatchStreamExt;
use kube::runtime::watcher::{self, Config, Event, watcher};

use crate::cluster::{Cluster, WATCH_SECONDS};
use crate::raw::Raw;

/// A page is in memory three times over while it is read.
const PAGE_SIZE: u32 = 200;

/// What to watch.
pub struct Subject {
    pub kind: ApiResource,
    /// Without one, the whole cluster.
    pub namespace: Option<String>,
    /// Whether the objects' metadata is enough.
    pub is_bare: bool,
    pub config: Config,
}

impl Subject {
    pub fn all<K: Resource<DynamicType = ()>>() -> Self {
        Self::all_of::<K>(&())
    }

    pub fn all_of<K: Resource>(kind: &K::DynamicType) -> Self {
        let config = Config::default().timeout(WATCH_SECONDS).page_size(PAGE_SIZE);
        Self { kind: ApiResource::erase::<K>(kind), namespace: None, is_bare: K::metadata_api(), config }
    }

    pub fn labels(self, selector: &str) -> Self {
        Self { config: self.config.labels(selector), ..self }
    }

    pub fn fields(self, selector: &str) -> Self {
        Self { config: self.config.fields(selector), ..self }
    }

    pub fn named(self, name: &str) -> Self {
        self.fields(&format!("metadata.name={name}"))
    }

    /// It retries by itself, and its errors are only for the log.
    pub fn events(&self, cluster: &Cluster) -> BoxStream<'static, watcher::Result<Event<Raw>>> {
        if self.is_bare { self.events_as::<true>(cluster) } else { self.events_as::<false>(cluster) }
    }

    fn events_as<const BARE: bool>(&self, cluster: &Cluster) -> BoxStream<'static, watcher::Result<Event<Raw>>> {
        let api = cluster.any::<Raw<BARE>>(&self.kind, self.namespace.as_deref());
        let events =
            watcher(api, self.config.clone()).default_backoff().filter(|event| future::ready(!has_expired(event)));
        events.try_filter_map(async |event| Ok(convert(event, |raw| Some(raw.into_plain())))).boxed()
    }
}

/// It is no fault, and a new list follows. A quiet watch of Events gets no bookmarks, so each compaction of etcd ends it.
fn has_expired<T>(event: &watcher::Result<T>) -> bool {
    matches!(event, Err(watcher::Error::WatchError(status)) if status.code == 410)
}

/// The same event about what is made of its object, unless that is nothing.
pub fn convert<A, B>(event: Event<A>, make: impl FnOnce(A) -> Option<B>) -> Option<Event<B>> {
    match event {
        Event::Apply(object) => make(object).map(Event::Apply),
        Event::Delete(object) => make(object).map(Event::Delete),
        Event::Init => Some(Event::Init),
        Event::InitApply(object) => make(object).map(Event::InitApply),
        Event::InitDone => Some(Event::InitDone),
    }
}
