//! Watches that yield unparsed objects, so that one object which does not parse cannot stop a watch.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt, future};
use kube::Resource;
use kube::api::ApiResource;
use kube::runtime::WatchStreamExt;
use kube::runtime::watcher::{self, Config, Event, watcher};
use tokio::time::{Instant, sleep};

use super::cluster::{Cluster, WATCH_SECONDS};
use super::raw::Raw;
use super::streaming::{self, Ended};

/// The size of a page where the server cannot stream a list. A page is in memory three times over while it is read.
const PAGE_SIZE: u32 = 100;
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
        let config = Config::default().timeout(WATCH_SECONDS).page_size(PAGE_SIZE);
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
        let events = self.paged(cluster).default_backoff();
        events.filter(|event| future::ready(!event.as_ref().is_err_and(has_expired))).boxed()
    }

    /// Lists the objects as they are now, and then follows their changes until the first error.
    ///
    /// The list is streamed, so that only one object is in memory at a time. As in client-go, a server that cannot do
    /// that is asked for pages.
    pub async fn follow(&self, cluster: &Cluster, apply: &mut (dyn FnMut(Event<Raw>) + Send)) -> watcher::Error {
        let namespace = self.namespace.as_deref();
        let streamed = if self.metadata_only {
            streaming::follow(cluster.any::<Raw<true>>(&self.kind, namespace), &self.config, apply).await
        } else {
            streaming::follow(cluster.any::<Raw>(&self.kind, namespace), &self.config, apply).await
        };
        if let Ended::Failed(error) = streamed {
            return error;
        }
        let mut events = self.paged(cluster).fuse();
        loop {
            match events.select_next_some().await {
                Ok(event) => apply(event),
                Err(error) => return error,
            }
        }
    }

    fn paged(&self, cluster: &Cluster) -> BoxStream<'static, watcher::Result<Event<Raw>>> {
        if self.metadata_only { self.paged_as::<true>(cluster) } else { self.paged_as::<false>(cluster) }
    }

    fn paged_as<const METADATA_ONLY: bool>(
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
