//! Lists and watches one kind, for as long as the operator runs.

use futures::FutureExt;
use futures::future::BoxFuture;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::Resource;
use kube::runtime::watcher::Event;
use trainyard_api::metadata::drop_bookkeeping;
use trainyard_api::trainjob::controlling_trainjob;

use super::caches::Caches;
use super::queue::JobKey;
use super::sync_state::{ResourceVersion, SyncState};
use super::table::Table;
use crate::client::watch::{self, Backoff, Watch};
use crate::client::{Cluster, Raw};
use crate::process::panics;

/// A future that keeps one cache filled. It retries by itself, and never ends.
pub(super) type Informer<'a> = BoxFuture<'a, ()>;

#[derive(Clone, Copy)]
pub(super) struct InformerFactory<'a> {
    pub cluster: &'a Cluster,
    pub caches: &'a Caches,
}

impl<'a> InformerFactory<'a> {
    /// Returns an informer that stores each change, and then enqueues the jobs that `affected` names.
    pub fn enqueuing<K: Resource + 'a>(
        self,
        watch: Watch,
        parse: fn(Raw) -> Option<K>,
        sync: &'a SyncState,
        mut store: impl FnMut(Event<K>) + Send + 'a,
        affected: impl Fn(&ObjectMeta) -> Vec<JobKey> + Send + 'a,
    ) -> Informer<'a> {
        self.enqueuing_all_after_list(watch, parse, sync, move |event| {
            let (Event::Apply(object) | Event::Delete(object)) = &event else { return store(event) };
            let jobs = affected(object.meta());
            store(event);
            for job in jobs {
                self.caches.enqueue(&job.namespace, &job.name);
            }
        })
    }

    /// Does what [`Self::enqueuing`] does, for a kind whose objects each concern one job. A change for which
    /// `is_minor` holds, given the cached object before and after it, is batched with the job's next ones.
    pub fn batching<K: Resource + 'a, T: Send + Sync>(
        self,
        watch: Watch,
        parse: fn(Raw) -> Option<K>,
        table: &'a Table<T>,
        mut store: impl FnMut(Event<K>) + Send + 'a,
        job_of: fn(&ObjectMeta) -> Option<&String>,
        is_minor: fn(Option<&T>, &T) -> bool,
    ) -> Informer<'a> {
        self.enqueuing_all_after_list(watch, parse, &table.sync, move |event| {
            let (Event::Apply(object) | Event::Delete(object)) = &event else { return store(event) };
            let metadata = object.meta();
            let [namespace, name] = [&metadata.namespace, &metadata.name].map(|it| it.clone().unwrap_or_default());
            let (job, before) = (job_of(metadata).cloned().unwrap_or_default(), table.get(&namespace, &name));
            store(event);
            if table.get(&namespace, &name).is_some_and(|after| is_minor(before.as_deref(), &after)) {
                self.caches.enqueue_batched(&namespace, &job);
            } else {
                self.caches.enqueue(&namespace, &job);
            }
        })
    }

    /// A list does not tell what was deleted while no watch ran, so every job is enqueued once it has been stored.
    fn enqueuing_all_after_list<K: Resource + 'a>(
        self,
        watch: Watch,
        parse: fn(Raw) -> Option<K>,
        sync: &'a SyncState,
        mut store: impl FnMut(Event<K>) + Send + 'a,
    ) -> Informer<'a> {
        self.storing(watch, parse, sync, move |event| {
            let ends_list = matches!(event, Event::InitDone);
            store(event);
            if ends_list {
                self.caches.enqueue_all();
            }
        })
    }

    /// Returns an informer that only passes each change to `store`.
    pub fn storing<K: Resource + 'a>(
        self,
        watch: Watch,
        parse: fn(Raw) -> Option<K>,
        sync: &'a SyncState,
        mut store: impl FnMut(Event<K>) + Send + 'a,
    ) -> Informer<'a> {
        let apply = move |event| {
            if let Some(event) = watch::convert(event, parse) {
                store(event.modify(|object| drop_bookkeeping(object.meta_mut())));
            }
        };
        run(self.cluster, watch, sync, Box::new(apply)).boxed()
    }
}

/// A watch that has failed is not resumed, because nothing would tell when it has caught up. The kind is listed again.
async fn run(cluster: &Cluster, watch: Watch, sync: &SyncState, mut apply: Box<dyn FnMut(Event<Raw>) + Send + '_>) {
    let (kind, group, mut backoff) = (&watch.kind.kind, &watch.kind.group, Backoff::default());
    loop {
        let (request, next_request) = sync.relist_requests();
        let mut version = ResourceVersion::default();
        let mut on_event = |event: Event<Raw>| {
            if let Event::Apply(it) | Event::Delete(it) | Event::InitApply(it) = &event {
                version = version.max(ResourceVersion::of(it.meta()));
            }
            let ends_list = matches!(event, Event::InitDone);
            let is_change = matches!(event, Event::Apply(_) | Event::Delete(_));
            if panics::contain(|| apply(event)).is_none() {
                tracing::error!(group, "skipped a {kind} after a panic");
            }
            if ends_list {
                sync.set_version(version);
                sync.finish_list(request);
            } else if is_change {
                sync.set_version(version);
                backoff.reset();
            }
        };
        let failure = tokio::select! {
            biased;
            () = next_request => None,
            error = watch.follow(cluster, &mut on_event) => Some(error),
        };
        sync.invalidate();
        if let Some(error) = failure {
            if !watch::has_expired(&error) {
                tracing::warn!(%error, group, "the watch of {kind}s failed");
            }
            backoff.pause().await;
        }
    }
}

/// Returns the job of this name in the object's namespace.
pub(super) fn job_named(object: &ObjectMeta, name: Option<&String>) -> Vec<JobKey> {
    let (Some(namespace), Some(name)) = (&object.namespace, name) else { return Vec::new() };
    vec![JobKey::new(namespace, name)]
}

/// Returns the job that controls the object.
pub(super) fn owner(object: &ObjectMeta) -> Vec<JobKey> {
    job_named(object, controlling_trainjob(object).map(|owner| &owner.name))
}
