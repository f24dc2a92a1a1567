//! Watches that yield unparsed objects, so that one object which does not parse cannot stop a watch.

use std::convert::Infallible;
use std::pin::pin;
use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt, future};
use kube::api::{ApiResource, ListParams, WatchEvent, WatchParams};
use kube::runtime::WatchStreamExt;
use kube::runtime::watcher::{self, Config, Event, watcher};
use kube::{Resource, ResourceExt};
use tokio::time::{Instant, sleep};

use super::cluster::{Cluster, WATCH_SECONDS};
use super::list::list;
use super::raw::Raw;

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

/// What to watch.
pub struct Watch {
    pub kind: ApiResource,
    /// Without a namespace, the whole cluster is watched.
    pub namespace: Option<String>,
    /// Whether the objects' metadata is enough.
    pub metadata_only: bool,
    pub config: Config,
}

impl Watch {
    pub fn all<K: Resource<DynamicType = ()>>() -> Self {
        Self::all_of::<K>(&())
    }

    pub fn all_of<K: Resource>(kind: &K::DynamicType) -> Self {
        let config = Config::default().timeout(WATCH_SECONDS);
        Self { kind: ApiResource::erase::<K>(kind), namespace: None, metadata_only: K::metadata_api(), config }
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

    /// The stream retries by itself, so its errors only need to be logged. It is for kinds with few objects.
    pub fn events(&self, cluster: &Cluster) -> BoxStream<'static, watcher::Result<Event<Raw>>> {
        let events =
            if self.metadata_only { self.events_as::<true>(cluster) } else { self.events_as::<false>(cluster) };
        events.default_backoff().filter(|event| future::ready(!event.as_ref().is_err_and(has_expired))).boxed()
    }

    /// Lists the objects, and then follows their changes until the first error. Unlike kube's watcher, this never has
    /// a whole page in memory.
    pub async fn follow(&self, cluster: &Cluster, apply: &mut (dyn FnMut(Event<Raw>) + Send)) -> watcher::Error {
        let Err(error) = if self.metadata_only {
            self.follow_as::<true>(cluster, apply).await
        } else {
            self.follow_as::<false>(cluster, apply).await
        };
        error
    }

    async fn follow_as<const METADATA_ONLY: bool>(
        &self,
        cluster: &Cluster,
        apply: &mut (dyn FnMut(Event<Raw>) + Send),
    ) -> watcher::Result<Infallible> {
        let api = cluster.any::<Raw<METADATA_ONLY>>(&self.kind, self.namespace.as_deref());
        let Config { label_selector, field_selector, timeout, .. } = self.config.clone();
        let selectors = ListParams {
            label_selector: label_selector.clone(),
            field_selector: field_selector.clone(),
            ..ListParams::default()
        };
        apply(Event::Init);
        let listed = list(&api, selectors, |object| apply(Event::InitApply(object))).await;
        let mut version = listed.map_err(watcher::Error::InitialListFailed)?;
        apply(Event::InitDone);

        let params = WatchParams { label_selector, field_selector, timeout, ..WatchParams::default() };
        loop {
            let mut events = pin!(api.watch(&params, &version).await.map_err(watcher::Error::WatchStartFailed)?);
            while let Some(event) = events.try_next().await.map_err(watcher::Error::WatchFailed)? {
                match event {
                    WatchEvent::Added(object) | WatchEvent::Modified(object) => {
                        version = object.resource_version().ok_or(watcher::Error::NoResourceVersion)?;
                        apply(Event::Apply(object.into_plain()));
                    }
                    WatchEvent::Deleted(object) => {
                        version = object.resource_version().ok_or(watcher::Error::NoResourceVersion)?;
                        apply(Event::Delete(object.into_plain()));
                    }
                    WatchEvent::Bookmark(bookmark) => version = bookmark.metadata.resource_version,
                    WatchEvent::Error(status) => return Err(watcher::Error::WatchError(status)),
                }
            }
        }
    }

    fn events_as<const METADATA_ONLY: bool>(
        &self,
        cluster: &Cluster,
    ) -> BoxStream<'static, watcher::Result<Event<Raw>>> {
        let events =
            watcher(cluster.any::<Raw<METADATA_ONLY>>(&self.kind, self.namespace.as_deref()), self.config.clone());
        events.try_filter_map(async |event| Ok(convert(event, |raw| Some(raw.into_plain())))).boxed()
    }
}

/// Whether the watch's resource version is too old, which is routine and leads to a new list. A quiet watch of Events
/// gets no bookmarks, so each compaction of etcd ends it in this way.
pub fn has_expired(error: &watcher::Error) -> bool {
    matches!(error, watcher::Error::WatchError(status) if status.code == 410)
}

/// Returns the pauses between the tries of a watch that keeps failing. They are short, since all jobs wait for it.
fn pauses() -> ExponentialBackoff {
    ExponentialBuilder::new().with_min_delay(FIRST_PAUSE).with_max_delay(LONGEST_PAUSE).without_max_times().build()
}

/// The backoff of one watch. It starts again from the shortest pause once a watch has run for its full time.
pub struct Backoff {
    pauses: ExponentialBackoff,
    last_try: Instant,
}

impl Default for Backoff {
    fn default() -> Self {
        Self { pauses: pauses(), last_try: Instant::now() }
    }
}

impl Backoff {
    pub fn reset(&mut self) {
        self.pauses = pauses();
    }

    pub async fn pause(&mut self) {
        if self.last_try.elapsed() >= Duration::from_secs(WATCH_SECONDS.into()) {
            self.reset();
        }
        sleep(self.pauses.next().unwrap_or(LONGEST_PAUSE)).await;
        self.last_try = Instant::now();
    }
}

/// Converts the event's object, and drops the event if `make` returns `None`.
pub fn convert<A, B>(event: Event<A>, make: impl FnOnce(A) -> Option<B>) -> Option<Event<B>> {
    match event {
        Event::Apply(object) => make(object).map(Event::Apply),
        Event::Delete(object) => make(object).map(Event::Delete),
        Event::Init => Some(Event::Init),
        Event::InitApply(object) => make(object).map(Event::InitApply),
        Event::InitDone => Some(Event::InitDone),
    }
}
