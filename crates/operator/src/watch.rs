//! Watches that no single object can stop. All kinds share one watcher's code, which is large.

use std::time::Duration;

use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt, future};
use kube::Resource;
use kube::api::ApiResource;
use kube::runtime::WatchStreamExt;
use kube::runtime::watcher::{self, Config, Event, watcher};
use tokio::time::{Instant, sleep};

use crate::cluster::{Cluster, WATCH_SECONDS};
use crate::raw::Raw;

/// A page is in memory three times over while it is read.
const PAGE_SIZE: u32 = 200;
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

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
        let events = self.events_with_no_backoff(cluster).default_backoff();
        events.filter(|event| future::ready(!event.as_ref().is_err_and(has_expired))).boxed()
    }

    /// For a caller that drops the stream at its first error.
    pub fn events_with_no_backoff(&self, cluster: &Cluster) -> BoxStream<'static, watcher::Result<Event<Raw>>> {
        if self.is_bare { self.events_as::<true>(cluster) } else { self.events_as::<false>(cluster) }
    }

    fn events_as<const BARE: bool>(&self, cluster: &Cluster) -> BoxStream<'static, watcher::Result<Event<Raw>>> {
        let events = watcher(cluster.any::<Raw<BARE>>(&self.kind, self.namespace.as_deref()), self.config.clone());
        events.try_filter_map(async |event| Ok(convert(event, |raw| Some(raw.into_plain())))).boxed()
    }
}

/// It is no fault, and a new list follows. A quiet watch of Events gets no bookmarks, so each compaction of etcd ends it.
pub fn has_expired(error: &watcher::Error) -> bool {
    matches!(error, watcher::Error::WatchError(status) if status.code == 410)
}

/// The pauses between the tries of a watch that keeps failing. They are short, since all jobs wait for the watch.
#[derive(Default)]
pub struct Backoff {
    /// The latest pause, and when it ended.
    latest: Option<(Duration, Instant)>,
}

impl Backoff {
    pub fn reset(&mut self) {
        self.latest = None;
    }

    pub async fn pause(&mut self) {
        let recent = self.latest.filter(|(_, ended)| ended.elapsed() < Duration::from_secs(WATCH_SECONDS.into()));
        let pause = recent.map_or(FIRST_PAUSE, |(pause, _)| LONGEST_PAUSE.min(pause * 2));
        sleep(pause).await;
        self.latest = Some((pause, Instant::now()));
    }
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
